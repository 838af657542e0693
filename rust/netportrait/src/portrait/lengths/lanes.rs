//! One node's distances from a batch of sources, a vector lane for each.

use bytemuck::{Pod, Zeroable};
use fearless_simd::{f64x8, mask64x8, prelude::*};

pub const LANES: usize = 32;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Lanes(pub [[f64; 8]; LANES / 8]);

impl Lanes {
    pub const UNREACHED: Self = Self([[f64::INFINITY; 8]; LANES / 8]);
}

/// [`Lanes`] held in registers: the shortest ways to a node that have been tried.
#[derive(Clone, Copy)]
pub struct Best<S: Simd>([f64x8<S>; LANES / 8]);

impl<S: Simd> Best<S> {
    #[inline(always)]
    pub fn new(simd: S, lanes: &Lanes) -> Self {
        let mut best = [f64x8::splat(simd, 0.0); LANES / 8];
        for (best, lengths) in best.iter_mut().zip(&lanes.0) {
            *best = f64x8::load_array_ref(simd, lengths);
        }
        Self(best)
    }

    /// Tries an arc of this `length`.
    #[inline(always)]
    pub fn relax(&mut self, from: &Lanes, length: f64) {
        for (best, from) in self.0.iter_mut().zip(&from.0) {
            *best = best.min(f64x8::load_array_ref(best.simd, from) + length);
        }
    }

    /// Returns whether any of the `lanes` got shorter.
    #[inline(always)]
    pub fn improve(self, lanes: &mut Lanes) -> bool {
        let mut shorter = mask64x8::splat(self.0[0].simd, false);
        for (best, lengths) in self.0.iter().zip(&mut lanes.0) {
            let old = f64x8::load_array_ref(best.simd, lengths);
            shorter |= best.simd_lt(old);
            best.min(old).store_array(lengths);
        }
        shorter.any_true()
    }

    #[inline(always)]
    pub fn longest(self) -> f64 {
        let [a, b, c, d] = self.0;
        a.max(b).max(c.max(d)).reduce_max()
    }

    /// The least of the lengths that are shorter than in `lanes`; infinite if none is.
    #[inline(always)]
    pub fn least_below(self, lanes: &Lanes) -> f64 {
        let mut least = f64x8::splat(self.0[0].simd, f64::INFINITY);
        for (&best, lengths) in self.0.iter().zip(&lanes.0) {
            let is_shorter = best.simd_lt(f64x8::load_array_ref(best.simd, lengths));
            least = is_shorter.select(best.min(least), least);
        }
        least.reduce_min()
    }
}
