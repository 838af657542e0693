//! A set of small numbers, to be walked while it changes.

#[derive(Default)]
pub struct Bits(Vec<u64>);

impl Bits {
    pub fn new(len: usize) -> Self {
        Self(vec![0; len.div_ceil(64)])
    }

    #[inline(always)]
    pub fn set(&mut self, index: usize) {
        self.0[index / 64] |= 1 << (index % 64);
    }

    #[inline(always)]
    pub fn clear_if(&mut self, index: usize, condition: bool) {
        self.0[index / 64] &= !(u64::from(condition) << (index % 64));
    }

    /// The first member from `start` on, in either direction.
    #[inline(always)]
    pub fn next(&self, start: usize, forwards: bool) -> Option<usize> {
        let (mut index, bit) = (start / 64, start % 64);
        let mut word = self.0[index] & if forwards { !0 << bit } else { !0 >> (63 - bit) };
        while word == 0 {
            index = if forwards { index + 1 } else { index.wrapping_sub(1) };
            word = *self.0.get(index)?;
        }
        Some(64 * index + if forwards { word.trailing_zeros() } else { word.ilog2() } as usize)
    }
}
