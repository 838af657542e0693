//! The measures as sums over shared cells.
//!
//! A cell that only one distribution occupies adds half its mass to each of these sums, so those cells
//! count in one step. Every term is computed without cancellation, is symmetric, and is exactly 0
//! for equal masses. No operation is fused, so every processor gives the same bits.

use std::f64::consts::LN_2;

use fearless_simd::{Level, Simd, dispatch, f64x8, prelude::*, u64x8};

use super::Measure;
use super::distribution::Overlap;

const WIDTH: usize = 8;

pub fn divergence(measure: Measure, overlap: &Overlap) -> f64 {
    divergence_at(Level::new(), measure, overlap)
}

pub fn divergence_at(level: Level, measure: Measure, overlap: &Overlap) -> f64 {
    dispatch!(level, simd => evaluate(simd, measure, overlap))
}

#[inline(always)]
fn evaluate<S: Simd>(simd: S, measure: Measure, overlap: &Overlap) -> f64 {
    let shared = overlap.shared();
    let alone =
        |side: usize| (overlap.looked_at[side] - sum(shared[side])).max(0.0) / overlap.totals[side];
    let alone = alone(0) + alone(1);
    let half_sum = |shared: f64| (0.5 * (shared + alone)).clamp(0.0, 1.0);
    let squared_hellinger = || {
        half_sum(sum_terms(
            simd,
            overlap,
            #[inline(always)]
            |p, q| {
                let difference = p.sqrt() - q.sqrt();
                difference * difference
            },
        ))
    };

    match measure {
        Measure::Js | Measure::Js2018 | Measure::JsDistance => {
            let nats = sum_terms(
                simd,
                overlap,
                #[inline(always)]
                |p, q| {
                    let mean = (p + q) * 0.5;
                    p * ln_ratio(p, mean) + q * ln_ratio(q, mean)
                },
            );
            let bits = half_sum(nats / LN_2);
            if measure == Measure::JsDistance {
                bits.sqrt()
            } else {
                bits
            }
        }
        Measure::TotalVariation => half_sum(sum_terms(
            simd,
            overlap,
            #[inline(always)]
            |p, q| (p - q).abs(),
        )),
        Measure::Hellinger => squared_hellinger().sqrt(),
        // Σ √(PQ) = 1 − H², and each side is accurate where the other is not.
        Measure::Bhattacharyya => match squared_hellinger() {
            near @ ..0.5 => -(-near).ln_1p(),
            _ => -sum_terms(
                simd,
                overlap,
                #[inline(always)]
                |p, q| (p * q).sqrt(),
            )
            .ln(),
        },
        Measure::Ks => unreachable!("KS compares rows, not distributions"),
    }
}

/// Σ `term(P, Q)` over the shared cells, for a term that scales as its arguments do. Masses are
/// cross-multiplied instead of divided, so that equal shares give equal arguments.
#[inline(always)]
fn sum_terms<S: Simd>(
    simd: S,
    overlap: &Overlap,
    term: impl Fn(f64x8<S>, f64x8<S>) -> f64x8<S>,
) -> f64 {
    let [total_p, total_q] = overlap.totals;
    let [(p, p_rest), (q, q_rest)] = overlap.shared().map(<[f64]>::as_chunks::<WIDTH>);
    let mut sums = f64x8::splat(simd, 0.0);
    for (p, q) in p.iter().zip(q) {
        sums += term(
            f64x8::load_array_ref(simd, p) * total_q,
            f64x8::load_array_ref(simd, q) * total_p,
        );
    }
    // Every term is 0 where both masses are.
    let [p, q] = [p_rest, q_rest].map(padded);
    sums += term(
        f64x8::load_array(simd, p) * total_q,
        f64x8::load_array(simd, q) * total_p,
    );
    sums.to_array().iter().sum::<f64>() / (total_p * total_q)
}

#[inline(always)]
fn padded(rest: &[f64]) -> [f64; WIDTH] {
    std::array::from_fn(|lane| rest.get(lane).copied().unwrap_or(0.0))
}

/// A sum in a fixed order that vectorises.
#[inline(always)]
pub fn sum(masses: &[f64]) -> f64 {
    let (chunks, rest) = masses.as_chunks::<WIDTH>();
    let mut sums = padded(rest);
    for chunk in chunks {
        (0..WIDTH).for_each(|lane| sums[lane] += chunk[lane]);
    }
    sums.iter().fold(0.0, |total, sum| total + sum)
}

/// `ln(a / b)` for positive `a` and `b`, to a relative error near 1e-16 even where they are close.
///
/// A power of two brings `b` within a factor of 1.5 of `a`. What is left is `2 atanh(z)` with
/// `z = (a − b) / (a + b)` at most 0.2, whose series is short.
#[inline(always)]
fn ln_ratio<S: Simd>(a: f64x8<S>, b: f64x8<S>) -> f64x8<S> {
    const MANTISSA_BITS: u32 = 52;
    const BIAS: u64 = 1024;
    const WHOLE: f64 = (1u64 << MANTISSA_BITS) as f64;

    let (a_bits, b_bits): (u64x8<S>, u64x8<S>) = (a.bitcast(), b.bitcast());
    let biased = (a_bits - b_bits + ((2 * BIAS + 1) << (MANTISSA_BITS - 1))) >> MANTISSA_BITS;
    let near: f64x8<S> = (b_bits + ((biased - BIAS) << MANTISSA_BITS)).bitcast();
    // Placed in the mantissa of 2^52, a small integer reads as a float.
    let shifted: f64x8<S> = (biased | WHOLE.to_bits()).bitcast();
    let exponent = shifted - (WHOLE + BIAS as f64);

    let z = (a - near) / (a + near).max(f64::MIN_POSITIVE);
    let (z2, c) = (z * z, |term: u32| 2.0 / f64::from(2 * term + 1));
    let z4 = z2 * z2;
    let even = ((((z4 * c(10) + c(8)) * z4 + c(6)) * z4 + c(4)) * z4 + c(2)) * z4 + c(0);
    let odd = (((z4 * c(9) + c(7)) * z4 + c(5)) * z4 + c(3)) * z4 + c(1);
    exponent * LN_2 + z * (even + z2 * odd)
}
