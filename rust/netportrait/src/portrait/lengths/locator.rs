//! Finding a length among sorted thresholds in a few instructions.

/// So many cells for each threshold that few cells hold two.
const CELLS_PER_THRESHOLD: usize = 16;
const MAX_CELLS: usize = 1 << 16;

/// A table over the bits of non-negative floats, which order as the floats do.
pub struct Locator {
    /// With one more that no length reaches.
    thresholds: Vec<u64>,
    /// How many thresholds lie at or below the start of each cell.
    cells: Vec<u32>,
    low: u64,
    shift: u32,
}

impl Locator {
    /// `thresholds` must be in order and not negative.
    pub fn new(thresholds: impl IntoIterator<Item = f64>) -> Self {
        let mut thresholds: Vec<u64> = thresholds.into_iter().map(f64::to_bits).collect();
        let mut inner =
            thresholds.iter().copied().filter(|bits| (2..f64::INFINITY.to_bits()).contains(bits));
        let first = inner.next().unwrap_or(2);
        let (low, span) = (first - 1, inner.next_back().unwrap_or(first) - first + 1);
        let wanted = (thresholds.len() * CELLS_PER_THRESHOLD).clamp(1, MAX_CELLS) as u64;
        let shift = span.div_ceil(wanted).next_power_of_two().ilog2();
        thresholds.push(u64::MAX);

        let mut cells = vec![0; (span >> shift) as usize + 2];
        let (mut filled, finite) =
            (0, thresholds.partition_point(|&bits| bits <= f64::MAX.to_bits()));
        for (below, &bits) in thresholds[..finite].iter().enumerate() {
            // The first cell starts at 0, and each other at `low` and so many widths.
            let first_above =
                bits.saturating_sub(low).div_ceil(1 << shift).max(bits.min(1)) as usize;
            cells[filled..first_above].fill(below as u32);
            filled = first_above;
        }
        cells[filled..].fill(finite as u32);
        Self { cells, thresholds, low, shift }
    }

    /// How many thresholds lie at or below `length`.
    #[inline(always)]
    pub fn locate(&self, length: f64) -> usize {
        let bits = length.to_bits();
        let cell = (bits.saturating_sub(self.low) >> self.shift).min(self.cells.len() as u64 - 1);
        let mut below = self.cells[cell as usize] as usize;
        below += usize::from(self.thresholds[below] <= bits);
        if self.thresholds[below] <= bits { self.locate_slowly(bits) } else { below }
    }

    #[cold]
    fn locate_slowly(&self, bits: u64) -> usize {
        self.thresholds.partition_point(|&threshold| threshold <= bits)
    }
}
