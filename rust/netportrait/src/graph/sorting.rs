//! Putting one row in order, with its repeats merged.

use crate::scan::move_to_front;

/// Rows of up to this many nodes are sorted by counting.
const SHORT_ROW: usize = 16;

/// Moves the distinct nodes of a row to its front in increasing order, and returns their number.
pub(super) fn sort_distinct(row: &mut [u32]) -> usize {
    if row.is_sorted_by(|a, b| a < b) {
        return row.len();
    }
    if row.len() > SHORT_ROW {
        row.sort_unstable();
        return merge_runs(row, |kept, next| *kept == next);
    }
    // A node's place is the number of smaller ones, which vectors count without a branch. Repeats
    // share a place and leave gaps. Every processor compares signed vectors, and nodes fit those.
    let nodes: [i32; SHORT_ROW] =
        std::array::from_fn(|i| row.get(i).map_or(i32::MAX, |&node| node as i32));
    let mut places = [0; SHORT_ROW];
    for &node in &nodes[..row.len()] {
        places.iter_mut().zip(nodes).for_each(|(place, other)| *place += u32::from(node < other));
    }
    row.fill(u32::MAX);
    (0..row.len()).for_each(|index| row[places[index] as usize] = nodes[index] as u32);
    if row.contains(&u32::MAX) { move_to_front(row, |node| node != u32::MAX) } else { row.len() }
}

/// Moves to the front each value that `absorb` does not merge into the one kept before it, and
/// returns their number.
pub(super) fn merge_runs<T: Copy>(row: &mut [T], absorb: impl Fn(&mut T, T) -> bool) -> usize {
    let mut kept = row.len().min(1);
    for index in 1..row.len() {
        let next = row[index];
        if !absorb(&mut row[kept - 1], next) {
            row[kept] = next;
            kept += 1;
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn rows_come_out_as_sets(mut row in prop::collection::vec(0..40u32, 0..24)) {
            let expected = BTreeSet::from_iter(row.clone());
            let len = sort_distinct(&mut row);
            prop_assert!(row[..len].iter().eq(&expected));
        }
    }
}
