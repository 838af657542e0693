//! A first row `0,1` or `0,1,2`, which is how pandas names columns and how many lists start.
//!
//! Only the rows below can tell the two apart. Ends are still keys here, so a small integer is
//! its own value.

use foldhash::HashSet;

use super::Table;
use super::doubts::{ENOUGH, MANY};
use super::first_row::may_be;
use super::header::Header;
use crate::Combine;
use crate::read::fault::{Parsed, ambiguous, listed};
use crate::read::labels::are_distinct;
use crate::read::records::BLANKS;

const EDGE: [u32; 2] = [0, 1];
const REVERSE: [u32; 2] = [1, 0];

/// How many rows show whether a list is sorted. Later ones may belong to another layer.
const OPENING: usize = 100;

pub(super) fn check(table: &Table, header: &Header, ends: &[[u32; 2]]) -> Parsed<()> {
    let is_header = header.names.is_some();
    let Some(index) = header.first_edge.checked_sub(usize::from(is_header)) else {
        return Ok(());
    };
    let row = &table.sample[index];
    if !row.counts_from(0) {
        return Ok(());
    }
    let rest = &ends[usize::from(!is_header)..];
    // pandas' own separator is the comma, and who asks it for blanks seldom keeps such a header.
    if table.delimiter == BLANKS && row.fields.len() == 2 {
        return Ok(());
    }
    let copies = rest.iter().filter(|&&ends| ends == EDGE).count();
    if table.delimiter != BLANKS && heads_joined_files(rest, copies) {
        let message = format!(
            "the row {} comes again below, and may be the header of files that pandas joined; \
             remove those rows, or pass header=False if they are edges",
            listed(&row.fields)
        );
        return Err(ambiguous(row.at, message));
    }
    let is_doubtful = || match row.fields.len() {
        2 => pair_is_doubtful(table, rest, copies > 0),
        _ => triple_is_doubtful(table, index, rest, copies > 0),
    };
    if !is_header && !rest.is_empty() && is_doubtful() {
        return Err(may_be(row, "the numbers that pandas gives to columns"));
    }
    Ok(())
}

/// Whether `0,1` interrupts a sorted list, recurs in one where nothing else does, or joins two
/// nodes that no other row has.
fn heads_joined_files(rest: &[[u32; 2]], copies: usize) -> bool {
    if copies == 0 || rest.len() < MANY {
        return false;
    }
    let interrupts = || !sources_rise(rest.iter()) && sources_rise(others(rest));
    let stands_alone = || rest[0] != EDGE && others(rest).flatten().all(|&end| end > 1);
    interrupts() || stands_alone() || (copies > 1 && are_distinct(others(rest)))
}

fn pair_is_doubtful(table: &Table, rest: &[[u32; 2]], is_repeated: bool) -> bool {
    if rest.len() < ENOUGH {
        return false;
    }
    let has_habits = rest.len() >= MANY;
    if is_repeated {
        return has_habits
            && table.options.weighting.combine == Combine::Count
            && are_distinct(rest.iter());
    }
    (table.delimiter == b',' && brings_own_node(rest)) || (has_habits && breaks_a_habit(rest))
}

fn triple_is_doubtful(table: &Table, row: usize, rest: &[[u32; 2]], is_repeated: bool) -> bool {
    let (options, below) = (table.options, &table.sample[row + 1..]);
    if !is_repeated && !rest.contains(&REVERSE) {
        let above_fractions = below.iter().all(|row| row.get(2).contains(['.', ',']));
        return table.delimiter == b',' || above_fractions || brings_own_node(rest);
    }
    let is_mirrored = !is_repeated && below.iter().any(|row| row.fields == ["1", "0", "2"]);
    let changes_graph = (options.directed == Some(true) && !is_repeated)
        || options.weight.is_wanted()
        || options.weighting.combine == Combine::Count;
    changes_graph && !is_mirrored
}

/// Whether no other row has a node 0, unless they are the rest of a path.
fn brings_own_node(rest: &[[u32; 2]]) -> bool {
    let is_path = || rest.iter().zip(1..).all(|(&ends, node)| ends == [node, node + 1]);
    !rest.as_flattened().contains(&0) && !is_path()
}

/// Whether all other rows are listed in a way that an edge `0,1` above them is not.
fn breaks_a_habit(rest: &[[u32; 2]]) -> bool {
    let larger_end_first = rest.iter().all(|[source, target]| source >= target);
    larger_end_first || starts_anywhere(rest) || lacks_the_only_reverse(rest)
}

/// A list that starts with `0,1` for a reason is sorted, soon goes on with node 0, 1 or 2, or
/// walks along its edges.
fn starts_anywhere(rest: &[[u32; 2]]) -> bool {
    let opening = &rest[..rest.len().min(OPENING)];
    let keys: [fn(&[u32; 2]) -> u32; 4] =
        [|ends| ends[0], |ends| ends[1], |&[a, b]| a.min(b), |&[a, b]| a.max(b)];
    let is_sorted = keys.iter().any(|key| opening.iter().is_sorted_by_key(key));
    let goes_on = opening[..2].as_flattened().iter().any(|&end| end <= 2);
    let steps = opening.windows(2).filter(|rows| rows[0][1] == rows[1][0]).count();
    !is_sorted && !goes_on && 5 * steps < opening.len()
}

/// Whether every edge is listed both ways, but `1,0` is absent.
fn lacks_the_only_reverse(rest: &[[u32; 2]]) -> bool {
    let reverses = || rest.iter().map(|&[source, target]| [target, source]);
    // A few scans spare most lists the set.
    reverses().take(ENOUGH).all(|reverse| rest.contains(&reverse)) && !rest.contains(&REVERSE) && {
        let listed: HashSet<_> = rest.iter().collect();
        reverses().all(|reverse| listed.contains(&reverse))
    }
}

fn others(rest: &[[u32; 2]]) -> impl Iterator<Item = &[u32; 2]> + Clone {
    rest.iter().filter(|&&ends| ends != EDGE)
}

fn sources_rise<'a>(edges: impl Iterator<Item = &'a [u32; 2]>) -> bool {
    edges.is_sorted_by_key(|[source, _]| source)
}
