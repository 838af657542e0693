//! How close two path lengths must be to count as one.
//!
//! Weights that were rounded, to single precision or in a text file, split each true length into a
//! tight cluster of sums. That shows as many tiny gaps between the distinct lengths, then a range of
//! sizes with hardly any. Real-valued weights have no such range, and keep the finest tolerance.

use rayon::prelude::*;

use crate::portrait::matrix::MAX_ROUNDING;

/// Covers the errors of summing in double precision.
pub const FINEST: f64 = 1e-13;

/// Covers weights in single precision, or with seven significant digits.
pub const SINGLE: f64 = 1e-6;

/// The tolerances that gaps are counted against; each after the second is ten times the one before.
const STEPS: [f64; 4] = [FINEST, SINGLE, MAX_ROUNDING, 10.0 * MAX_ROUNDING];

/// The tolerance that the rounding of these lengths calls for, if it is above the finest. `pieces`
/// hold their bits, in increasing order, and none is empty.
pub fn of_rounding(pieces: &[Vec<u64>]) -> Option<f64> {
    let between = pieces.array_windows().map(|[a, b]| gaps_above(&[a[a.len() - 1], b[0]]));
    let add = |a: [usize; 4], b: [usize; 4]| std::array::from_fn(|step| a[step] + b[step]);
    let within = pieces.par_iter().map(|piece| gaps_above(piece)).reduce(|| [0; 4], add);
    let above = between.fold(within, add);
    let fits = |&step: &usize| {
        let (tiny, middling) = (above[0] - above[step], above[step] - above[step + 1]);
        let is_clustered = tiny > 0 && 10 * tiny >= above[0] && 10 * middling <= tiny;
        // Without this, a dense continuum of lengths would collapse into one.
        is_clustered && runs_are_narrow(pieces, STEPS[step], STEPS[step + 1])
    };
    (1..=2).find(fits).map(|step| STEPS[step])
}

/// How many gaps between neighbours are wider than each of the steps.
fn gaps_above(sorted: &[u64]) -> [usize; 4] {
    let lengths: &[f64] = bytemuck::cast_slice(sorted);
    let neighbours = lengths.iter().zip(&lengths[1..]);
    STEPS.map(|step| neighbours.clone().filter(|&(low, &high)| high > low * (1.0 + step)).count())
}

/// Whether no run of lengths, each within `rtol` of the one before, spans more than `width`.
fn runs_are_narrow(pieces: &[Vec<u64>], rtol: f64, width: f64) -> bool {
    let (mut first, mut previous) = (0.0, 0.0);
    pieces.iter().flatten().map(|&bits| f64::from_bits(bits)).all(|length| {
        if length > std::mem::replace(&mut previous, length) * (1.0 + rtol) {
            first = length;
        }
        length <= first * (1.0 + width)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tolerance(lengths: impl Iterator<Item = f64>) -> Option<f64> {
        let bits: Vec<u64> = lengths.map(f64::to_bits).collect();
        of_rounding(&bits.chunks(7).map(<[u64]>::to_vec).collect::<Vec<_>>())
    }

    #[test]
    fn clusters_are_merged_and_a_continuum_is_not() {
        let twins = |gap: f64| (1..50).flat_map(move |n| [n as f64, n as f64 * (1.0 + gap)]);
        assert_eq!(tolerance(twins(1e-15)), None);
        assert_eq!(tolerance(twins(1e-7)), Some(1e-6));
        assert_eq!(tolerance(twins(5e-6)), Some(1e-5));
        assert_eq!(tolerance(twins(5e-5)), None);
        assert_eq!(tolerance((0..5000).map(|n| 1.0 + n as f64 * 1e-7)), None);
    }
}
