//! The measures as sums over shared cells.
//!
//! A cell that only one distribution occupies adds half its mass to each of these sums, so the strips
//! that are not shared count in one step. Every term is symmetric, and exactly 0 for equal shares. No
//! operation is fused, so every processor gives the same bits.

use std::f64::consts::LN_2;

use fearless_simd::{Level, Simd, dispatch, f64x4, prelude::*, u64x4};

use super::Measure;
use super::distribution::{Overlap, Strip};

/// The cells in a strip.
pub const STRIP: usize = 4;

/// A difference of entropies is good to about 1e-15. A divergence below this is summed term by term.
const NEAR_ZERO: f64 = 1e-3;

pub fn divergence(measure: Measure, overlap: &Overlap) -> f64 {
    divergence_at(Level::new(), measure, overlap)
}

pub fn divergence_at(level: Level, measure: Measure, overlap: &Overlap) -> f64 {
    dispatch!(level, simd => evaluate(simd, measure, overlap))
}

pub fn set_entropies(strips: &mut [Strip], total: f64) {
    dispatch!(Level::new(), simd => for strip in strips {
        strip.entropy = -sum(p_ln_p(simd, f64x4::load_array(simd, strip.masses) / total));
    });
}

#[inline(always)]
fn evaluate<S: Simd>(simd: S, measure: Measure, overlap: &Overlap) -> f64 {
    match measure {
        Measure::Js | Measure::Js2018 => jensen_shannon(simd, overlap),
        Measure::JsDistance => jensen_shannon(simd, overlap).sqrt(),
        Measure::TotalVariation => half_sum(
            simd,
            overlap,
            #[inline(always)]
            |p, q| (p - q).abs(),
        ),
        Measure::Hellinger => squared_hellinger(simd, overlap).sqrt(),
        // Σ √(PQ) = 1 − H², and each side is accurate where the other is not.
        Measure::Bhattacharyya => match squared_hellinger(simd, overlap) {
            near @ ..0.5 => -(-near).ln_1p(),
            _ => -sum_terms(
                simd,
                overlap,
                #[inline(always)]
                |p, q| (p * q).sqrt(),
            )
            .0
            .ln(),
        },
        Measure::Ks => unreachable!("KS compares rows, not distributions"),
    }
}

/// With the entropies known, a shared cell costs one logarithm; without cancellation, two.
#[inline(always)]
fn jensen_shannon<S: Simd>(simd: S, overlap: &Overlap) -> f64 {
    let [p, q] = overlap.sides;
    let (mut joint, mut apart) = (f64x4::splat(simd, 0.0), 0.0);
    let (p_scale, q_scale) = (p.total.recip(), q.total.recip());
    for &[i, j] in overlap.shared {
        let (p, q) = (&p.strips[i as usize], &q.strips[j as usize]);
        joint += p_ln_p(
            simd,
            f64x4::load_array(simd, p.masses) * p_scale
                + f64x4::load_array(simd, q.masses) * q_scale,
        );
        apart += p.entropy + q.entropy;
    }
    let bits = 0.5 * (p.mass / p.total + q.mass / q.total - (sum(joint) + apart) / LN_2);
    if bits >= NEAR_ZERO {
        return bits.min(1.0);
    }
    half_sum(
        simd,
        overlap,
        #[inline(always)]
        |p, q| {
            let mean = (p + q) * 0.5;
            (p * ln_ratio(p, mean) + q * ln_ratio(q, mean)) / LN_2
        },
    )
}

#[inline(always)]
fn squared_hellinger<S: Simd>(simd: S, overlap: &Overlap) -> f64 {
    half_sum(
        simd,
        overlap,
        #[inline(always)]
        |p, q| {
            let difference = p.sqrt() - q.sqrt();
            difference * difference
        },
    )
}

/// ½ Σ `term(P, Q)` over all cells.
#[inline(always)]
fn half_sum<S: Simd>(
    simd: S,
    overlap: &Overlap,
    term: impl Fn(f64x4<S>, f64x4<S>) -> f64x4<S>,
) -> f64 {
    let (shared, alone) = sum_terms(simd, overlap, term);
    (0.5 * (shared + alone)).clamp(0.0, 1.0)
}

/// Σ `term(P, Q)` over the shared strips, and Σ (P + Q) over the others. The term must scale as its
/// arguments do: masses are cross-multiplied instead of divided, so that equal shares stay equal.
#[inline(always)]
fn sum_terms<S: Simd>(
    simd: S,
    overlap: &Overlap,
    term: impl Fn(f64x4<S>, f64x4<S>) -> f64x4<S>,
) -> (f64, f64) {
    let [p, q] = overlap.sides;
    let [mut terms, mut p_shared, mut q_shared] = [f64x4::splat(simd, 0.0); 3];
    for &[i, j] in overlap.shared {
        let p_masses = f64x4::load_array(simd, p.strips[i as usize].masses);
        let q_masses = f64x4::load_array(simd, q.strips[j as usize].masses);
        terms += term(p_masses * q.total, q_masses * p.total);
        p_shared += p_masses;
        q_shared += q_masses;
    }
    let [p_alone, q_alone] = [(p, sum(p_shared)), (q, sum(q_shared))].map(|(side, shared)| {
        if side.strips.len() == overlap.shared.len() {
            0.0
        } else {
            (side.mass - shared) / side.total
        }
    });
    (sum(terms) / (p.total * q.total), p_alone + q_alone)
}

#[inline(always)]
fn sum<S: Simd>(lanes: f64x4<S>) -> f64 {
    let [a, b, c, d] = lanes.to_array();
    (a + b) + (c + d)
}

#[inline(always)]
fn p_ln_p<S: Simd>(simd: S, p: f64x4<S>) -> f64x4<S> {
    p * ln_ratio(p, f64x4::splat(simd, 1.0))
}

/// `ln(a / b)` for positive `a` and `b`, to a relative error near 1e-16 even where they are close.
/// For `a = 0` it is finite.
///
/// A power of two brings `b` within a factor of 1.5 of `a`. What is left is `2 atanh(z)` with
/// `z = (a − b) / (a + b)` at most 0.2, whose series is short.
#[inline(always)]
fn ln_ratio<S: Simd>(a: f64x4<S>, b: f64x4<S>) -> f64x4<S> {
    const MANTISSA_BITS: u32 = 52;
    const BIAS: u64 = 1024;
    const WHOLE: f64 = (1u64 << MANTISSA_BITS) as f64;

    let (a_bits, b_bits): (u64x4<S>, u64x4<S>) = (a.bitcast(), b.bitcast());
    let biased = (a_bits - b_bits + ((2 * BIAS + 1) << (MANTISSA_BITS - 1))) >> MANTISSA_BITS;
    let near: f64x4<S> = (b_bits + ((biased - BIAS) << MANTISSA_BITS)).bitcast();
    // Placed in the mantissa of 2^52, a small integer reads as a float.
    let shifted: f64x4<S> = (biased | WHOLE.to_bits()).bitcast();
    let exponent = shifted - (WHOLE + BIAS as f64);

    let z = (a - near) / (a + near).max(f64::MIN_POSITIVE);
    let c = |term: u32| 2.0 / f64::from(2 * term + 1);
    // Estrin's scheme: a short chain of dependent steps matters more than a few operations.
    let z2 = z * z;
    let z4 = z2 * z2;
    let z8 = z4 * z4;
    let low = (z2 * c(1) + c(0)) + z4 * (z2 * c(3) + c(2));
    let middle = (z2 * c(5) + c(4)) + z4 * (z2 * c(7) + c(6));
    let high = (z2 * c(9) + c(8)) + z4 * c(10);
    exponent * LN_2 + z * (low + z8 * (middle + z8 * high))
}
