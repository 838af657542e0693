//! Sorting a cache-sized list of positive lengths, several times faster than by comparisons.
//!
//! Two radix passes order the lengths by the leading bits of their range. Few share those bits, and a
//! last pass puts these right.

use crate::scan::move_to_front;

const DIGIT_BITS: u32 = 11;

/// Outside these sizes, comparisons are faster or need less memory.
const RADIX_SIZES: std::ops::Range<usize> = 256..1 << 18;

/// Sorts the bits of lengths and drops exact repeats.
pub fn sort_distinct(values: &mut Vec<u64>, scratch: &mut Vec<u64>) {
    if RADIX_SIZES.contains(&values.len()) {
        scratch.resize(values.len(), 0);
        radix_sort(values, scratch);
    } else {
        values.sort_unstable();
    }
    let mut previous = 0;
    keep_if(values, |bits| std::mem::replace(&mut previous, bits) != bits);
}

/// `Vec::retain` without a branch on the answer.
#[inline(always)]
pub fn keep_if(values: &mut Vec<u64>, keep: impl FnMut(u64) -> bool) {
    let kept = move_to_front(values, keep);
    values.truncate(kept);
}

fn radix_sort(values: &mut [u64], scratch: &mut [u64]) {
    let (low, high) =
        values.iter().fold((u64::MAX, 0), |(low, high), &bits| (bits.min(low), bits.max(high)));
    let digit_bits = (values.len().ilog2() / 2 + 4).min(DIGIT_BITS);
    let shift = (u64::BITS - (high - low).leading_zeros()).saturating_sub(2 * digit_bits);
    let mask = (1 << digit_bits) - 1;
    let key = |bits: u64| ((bits - low) >> shift) as usize;
    let digit =
        |bits: u64, place: u32| ((key(bits) >> (place * digit_bits)) & mask) % (1 << DIGIT_BITS);

    let mut starts = [[0u32; 1 << DIGIT_BITS]; 2];
    for &bits in &*values {
        starts[0][digit(bits, 0)] += 1;
        starts[1][digit(bits, 1)] += 1;
    }
    let mut scatter = |from: &[u64], to: &mut [u64], place: u32| {
        let starts = &mut starts[place as usize];
        let mut total = 0;
        starts[..=mask].iter_mut().for_each(|start| total += std::mem::replace(start, total));
        for &bits in from {
            let cursor = &mut starts[digit(bits, place)];
            to[*cursor as usize] = bits;
            *cursor += 1;
        }
    };
    scatter(values, scratch, 0);
    scatter(scratch, values, 1);

    // d(u, v) and d(v, u) often differ in their last bit, so pairs are swapped without a branch.
    let (mut second, mut largest, mut index) = (0, values[0], 1);
    while index < values.len() {
        let smaller = values[index].min(largest);
        largest = values[index].max(largest);
        (values[index - 1], values[index]) = (smaller, largest);
        if smaller < std::mem::replace(&mut second, smaller) {
            let is_tied = |&&bits: &&u64| key(bits) == key(smaller);
            let start = index - values[..index].iter().rev().take_while(is_tied).count();
            index += values[index + 1..].iter().take_while(is_tied).count();
            values[start..=index].sort_unstable();
            (second, largest) = (values[index - 1], values[index]);
        }
        index += 1;
    }
}
