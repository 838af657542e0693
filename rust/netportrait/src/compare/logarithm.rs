//! Logarithms in vector lanes.

use std::f64::consts::LN_2;

use fearless_simd::{Simd, prelude::*};

/// `ln(a / b)` for positive `a` and `b`, to a relative error near 1e-16 even where they are close.
/// Where one is 0 it is still finite.
#[inline(always)]
pub fn ln_ratio<S: Simd, V: SimdFloat<S, Element = f64>>(a: V, b: V) -> V {
    let (whole, z) = split_ln_ratio(a, b);
    whole + twice_atanh(z)
}

/// `ln(a / b)` as `whole + 2 atanh(z)`. A power of two brings `b` within a factor of 1.5 of `a`, so
/// that `z = (a − b) / (a + b)` is at most 0.2.
#[inline(always)]
pub fn split_ln_ratio<S: Simd, V: SimdFloat<S, Element = f64>>(a: V, b: V) -> (V, V) {
    const MANTISSA_BITS: u32 = 52;
    const TINY: f64 = 1e-100;
    const BIAS: u64 = 1024;
    const WHOLE: f64 = (1u64 << MANTISSA_BITS) as f64;

    let (a, b) = (a.max(TINY), b.max(TINY));
    let (a_bits, b_bits) = (a.to_bits(), b.to_bits());
    let biased = (a_bits - b_bits + ((2 * BIAS + 1) << (MANTISSA_BITS - 1))) >> MANTISSA_BITS;
    let near = V::from_bits(b_bits + ((biased - BIAS) << MANTISSA_BITS));
    // Placed in the mantissa of 2^52, a small integer reads as a float.
    let shifted = V::from_bits(biased | WHOLE.to_bits());
    let exponent = shifted - (WHOLE + BIAS as f64);
    (exponent * LN_2, (a - near) / (a + near))
}

/// The series for `|z| ≤ 0.2`, in Estrin's scheme, whose chain of dependent steps is short.
#[inline(always)]
pub fn twice_atanh<S: Simd, V: SimdFloat<S, Element = f64>>(z: V) -> V {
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
