//! The measures as sums over shared cells.
//!
//! A cell that only one distribution occupies adds half its mass to each of these sums, so the strips
//! that are not shared count in one step. Every term is symmetric, and exactly 0 for equal shares. The
//! order of operations is fixed, so every processor gives the same bits.

use std::f64::consts::LN_2;

use fearless_simd::{Level, Simd, dispatch, f64x4, f64x8, prelude::*};

use super::Measure;
use super::logarithm::{SumOfLogs, ln_ratio};
use super::strips::{Overlap, Strip};

/// A difference of entropies is good to about 1e-15. A divergence below this is summed term by term.
const NEAR_ZERO: f64 = 1e-3;

/// The joint and the separate entropies nearly cancel, so they meet after this many strips.
const SUMMED: usize = 128;

/// The entropies of two distributions, at most 44 together, fit 64 bits in this unit.
const ENTROPY_UNIT: f64 = 1.0 / (1u64 << 58) as f64;

pub fn divergence(measure: Measure, overlap: &Overlap) -> f64 {
    divergence_at(Level::new(), measure, overlap)
}

pub fn divergence_at(level: Level, measure: Measure, overlap: &Overlap) -> f64 {
    dispatch!(level, simd => evaluate(simd, measure, overlap))
}

pub fn set_entropies(strips: &mut [Strip], total: f64) {
    dispatch!(Level::new(), simd => for strip in strips {
        let p = f64x4::load_array(simd, strip.masses) / total;
        let entropy = -sum(p * ln_ratio(p, f64x4::splat(simd, 1.0)));
        strip.entropy = (entropy / ENTROPY_UNIT).round() as u64;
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
        Measure::Ks | Measure::Cramer => unreachable!("these compare rows, not distributions"),
    }
}

/// With the entropies known, a shared cell costs one logarithm; without cancellation, two.
#[inline(always)]
fn jensen_shannon<S: Simd>(simd: S, overlap: &Overlap) -> f64 {
    let [p, q] = overlap.sides;
    let (p_scale, q_scale) = (p.total.recip(), q.total.recip());
    let mut saved = 0.0;
    for shared in overlap.shared.chunks(SUMMED) {
        let (mut joint, mut apart) = (SumOfLogs::new(simd), 0);
        for two in shared.chunks(2) {
            let strips = |&[i, j]: &[u32; 2]| [&p.strips[i as usize], &q.strips[j as usize]];
            let ([p, q], [r, s]) = (strips(&two[0]), two.get(1).map_or([&Strip::EMPTY; 2], strips));
            joint.add(join(simd, p, r) * p_scale + join(simd, q, s) * q_scale);
            apart += p.entropy + q.entropy + r.entropy + s.entropy;
        }
        let (low, high) = joint.total().split();
        saved += sum(low + high) + apart as f64 * ENTROPY_UNIT;
    }
    let bits = 0.5 * (p.mass / p.total + q.mass / q.total - saved / LN_2);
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
fn join<S: Simd>(simd: S, low: &Strip, high: &Strip) -> f64x8<S> {
    f64x4::load_array(simd, low.masses).combine(f64x4::load_array(simd, high.masses))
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
