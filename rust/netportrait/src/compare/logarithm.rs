//! Logarithms in vector lanes. Each takes out a power of two, and finds the rest as `2 atanh(z)`.

use std::f64::consts::{FRAC_1_SQRT_2, LN_2};

use fearless_simd::{Simd, f64x4, f64x8, prelude::*};

const MANTISSA_BITS: u32 = 52;

/// Placed in the mantissa of this number, a small integer reads as a float.
const WHOLE: f64 = (1u64 << MANTISSA_BITS) as f64;

/// `Σ x ln x` in each lane, for `x` of 0 or more. Each logarithm is good to about 1e-16.
pub struct SumOfLogs<S: Simd> {
    /// The parts in powers of two, and the rest.
    whole: f64x8<S>,
    rest: f64x8<S>,
}

impl<S: Simd> SumOfLogs<S> {
    /// `2 atanh(z) / z` in powers of `z²`, interpolated at Chebyshev's nodes for `|z| ≤ 3 − 2√2`.
    const SERIES: [f64; 7] = [
        2.0000000000000004,
        0.6666666666655292,
        0.40000000061741614,
        0.2857141602110767,
        0.22223434547517906,
        0.18121934431215214,
        0.16837659970680485,
    ];

    #[inline(always)]
    pub fn new(simd: S) -> Self {
        Self { whole: f64x8::splat(simd, 0.0), rest: f64x8::splat(simd, 0.0) }
    }

    #[inline(always)]
    pub fn add(&mut self, x: f64x8<S>) {
        // The mantissa is brought between 1/√2 and √2.
        let (one, lowest) = (1f64.to_bits(), FRAC_1_SQRT_2.to_bits());
        let bits = x.to_bits() + (one - lowest);
        let mantissa = f64x8::from_bits((bits & ((1 << MANTISSA_BITS) - 1)) + lowest);
        let biased = f64x8::from_bits((bits >> MANTISSA_BITS) | WHOLE.to_bits());
        let exponent = biased - (WHOLE + (one >> MANTISSA_BITS) as f64);
        let z = (mantissa - 1.0) / (mantissa + 1.0);
        let (square, mut series) = (z * z, f64x8::splat(x.simd, Self::SERIES[6]));
        for &factor in Self::SERIES[..6].iter().rev() {
            series = series.mul_add_precise(square, factor);
        }
        self.whole = x.mul_add_precise(exponent, self.whole);
        self.rest = (x * z).mul_add_precise(series, self.rest);
    }

    #[inline(always)]
    pub fn total(self) -> f64x8<S> {
        self.whole * LN_2 + self.rest
    }
}

/// `ln(a / b)` for positive `a` and `b`, to a relative error near 1e-16 even where they are close.
/// Where one is 0 it is still finite.
#[inline(always)]
pub fn ln_ratio<S: Simd>(a: f64x4<S>, b: f64x4<S>) -> f64x4<S> {
    const TINY: f64 = 1e-100;
    const BIAS: u64 = 1024;

    // A power of two brings `b` within a factor of 1.5 of `a`, so that `z` is at most 0.2.
    let (a, b) = (a.max(TINY), b.max(TINY));
    let (a_bits, b_bits) = (a.to_bits(), b.to_bits());
    let biased = (a_bits - b_bits + ((2 * BIAS + 1) << (MANTISSA_BITS - 1))) >> MANTISSA_BITS;
    let near = f64x4::from_bits(b_bits + ((biased - BIAS) << MANTISSA_BITS));
    let exponent = f64x4::from_bits(biased | WHOLE.to_bits()) - (WHOLE + BIAS as f64);
    exponent * LN_2 + twice_atanh((a - near) / (a + near))
}

/// The series for `|z| ≤ 0.2`, in Estrin's scheme, whose chain of dependent steps is short.
#[inline(always)]
fn twice_atanh<S: Simd>(z: f64x4<S>) -> f64x4<S> {
    let c = |term: u32| 2.0 / f64::from(2 * term + 1);
    let z2 = z * z;
    let z4 = z2 * z2;
    let z8 = z4 * z4;
    let [c01, c23, c45, c67, c89] = [
        z2.mul_add_precise(c(1), c(0)),
        z2.mul_add_precise(c(3), c(2)),
        z2.mul_add_precise(c(5), c(4)),
        z2.mul_add_precise(c(7), c(6)),
        z2.mul_add_precise(c(9), c(8)),
    ];
    let upper = z8.mul_add_precise(z4.mul_add_precise(c(10), c89), z4.mul_add_precise(c67, c45));
    z * z8.mul_add_precise(upper, z4.mul_add_precise(c23, c01))
}
