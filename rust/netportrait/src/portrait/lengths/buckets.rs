//! Numbered ranges of path lengths, for searches that need their nodes only roughly in order.

/// Buckets divide the bits of the lengths evenly. They widen with the length, like a logarithmic
/// scale, which suits weights of any spread.
#[derive(Clone, Copy)]
pub struct Buckets {
    low: u64,
    shift: u32,
    pub count: usize,
}

impl Buckets {
    /// From half to all of the `wanted` number, for positive lengths from `shortest` to `longest`.
    pub fn new(wanted: usize, [shortest, longest]: [f64; 2]) -> Self {
        let (low, span) =
            (shortest.to_bits(), longest.to_bits().saturating_sub(shortest.to_bits()));
        let shift = span.div_ceil(wanted as u64).next_power_of_two().ilog2();
        Self { low, shift, count: (span >> shift) as usize + 1 }
    }

    #[inline(always)]
    pub fn of(self, length: f64) -> usize {
        ((length.to_bits().saturating_sub(self.low) >> self.shift) as usize).min(self.count - 1)
    }
}
