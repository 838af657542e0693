//! The Cramér distance between two portraits.
//!
//! With `S(l, k)` the share of sources that have at least `k` nodes in row `l`, it is
//! `D² = Σ_l w_l Σ_k (S_a − S_b)² ln(1 + 1/k)`. Summation by parts turns each row into
//! `Σ_k (p_a − p_b)(F_a − F_b)`, where `p(k)` is the share with exactly `k` nodes and the *potential*
//! `F(k)` is the mean of `ln(1 + min(k, k'))` over the sources' sizes `k'`. Only occupied cells have a
//! `p`, so the cost follows them.
//!
//! The sum is taken in two halves, one over the cells of each portrait. That makes it symmetric to
//! the last bit, and exactly 0 for equal shares.

use crate::Portrait;
use crate::portrait::Cell;

/// The weight `w_l` of each row: `1/l²` for hops, and shares in proportion to `1/(l + 1)` for bins.
pub fn row_weights(portrait: &Portrait) -> impl Fn(usize) -> f64 + Copy + use<> {
    let bins = portrait.bin_edges().map(|_| portrait.num_rows());
    let total = bins.map(|bins| (1..=bins).map(|rank| 1.0 / rank as f64).sum::<f64>());
    move |row| match total {
        Some(total) => 1.0 / ((row + 1) as f64 * total),
        None if row == 0 => 0.0,
        None => 1.0 / (row as f64 * row as f64),
    }
}

/// `ln(1 + k)`, the scale on which shell sizes are compared.
pub fn log_size(size: u32) -> f64 {
    libm::log(f64::from(size) + 1.0)
}

/// `p`, the share of the sources that a cell holds.
pub fn share(portrait: &Portrait, cell: &Cell) -> f64 {
    f64::from(cell.count) / portrait.num_sources() as f64
}

/// The share of the sources that have any node in a row.
pub fn occupied(portrait: &Portrait, row: usize) -> f64 {
    let sources: u32 = portrait.shells(row).iter().map(|cell| cell.count).sum();
    f64::from(sources) / portrait.num_sources() as f64
}

/// The potential of one row, on the way through increasing sizes.
#[derive(Clone, Copy)]
pub struct Potential {
    /// `Σ p ln(1 + k)` over the sizes passed.
    pub below: f64,
    /// `Σ p` over those to come.
    pub above: f64,
}

impl Potential {
    pub fn new(portrait: &Portrait, row: usize) -> Self {
        Self { below: 0.0, above: occupied(portrait, row) }
    }

    /// `F` at the next size. A size without a `share` leaves no trace, so stops at the sizes of other
    /// portraits change no bit.
    #[inline(always)]
    pub fn pass(&mut self, log_size: f64, share: f64) -> f64 {
        self.below += share * log_size;
        self.above -= share;
        self.below + self.above * log_size
    }
}

pub fn divergence(a: &Portrait, b: &Portrait) -> f64 {
    let add = |sum: [f64; 2], row: [f64; 2]| [sum[0] + row[0], sum[1] + row[1]];
    let [of_a, of_b] = halves(a, b).fold([0.0; 2], add);
    root(of_a + of_b, noise(a) + noise(b))
}

/// `D`, from the plain sum and what sampling has added to it.
#[inline(always)]
pub fn root(squared: f64, noise: f64) -> f64 {
    (squared - noise).max(0.0).sqrt()
}

/// The terms of `D²`, row by row.
pub fn terms(a: &Portrait, b: &Portrait) -> Vec<f64> {
    let weight = row_weights(a);
    let term = |(row, [of_a, of_b]): (usize, [f64; 2])| {
        (of_a + of_b).max(0.0) - weight(row) * (row_noise(a, row) + row_noise(b, row))
    };
    halves(a, b).enumerate().map(term).collect()
}

/// For each row, `w Σ p_a (F_a − F_b)` and `w Σ p_b (F_b − F_a)`.
fn halves(a: &Portrait, b: &Portrait) -> impl Iterator<Item = [f64; 2]> {
    let weight = row_weights(a);
    (0..a.num_rows().max(b.num_rows())).map(move |row| {
        let mut sides = [a, b].map(|side| (side, side.shells(row), Potential::new(side, row)));
        let mut sums = [0.0; 2];
        while let Some(size) = sides.iter().filter_map(|side| Some(side.1.first()?.size)).min() {
            let log_size = log_size(size);
            let [(p_a, f_a), (p_b, f_b)] = sides.each_mut().map(|(portrait, cells, potential)| {
                let cell = cells.first().filter(|cell| cell.size == size);
                let share = cell.map_or(0.0, |cell| share(portrait, cell));
                *cells = &cells[usize::from(cell.is_some())..];
                (share, potential.pass(log_size, share))
            });
            sums = [sums[0] + p_a * (f_a - f_b), sums[1] + p_b * (f_b - f_a)];
        }
        sums.map(|sum| weight(row) * sum)
    })
}

/// What a portrait's sample of sources adds to `D²` on average, or 0 if it has all sources.
pub fn noise(portrait: &Portrait) -> f64 {
    if !portrait.is_sampled() {
        return 0.0;
    }
    let weight = row_weights(portrait);
    (0..portrait.num_rows()).map(|row| weight(row) * row_noise(portrait, row)).sum()
}

fn row_noise(portrait: &Portrait, row: usize) -> f64 {
    if !portrait.is_sampled() {
        return 0.0;
    }
    let (mut beyond, mut previous, mut sum) = (occupied(portrait, row), 0.0, 0.0);
    for cell in portrait.shells(row) {
        let log_size = log_size(cell.size);
        sum += beyond * (1.0 - beyond) * (log_size - previous);
        (beyond, previous) = (beyond - share(portrait, cell), log_size);
    }
    sum * variance_factor(portrait.num_sources(), portrait.num_nodes())
}

/// Times `S(1 − S)`, this estimates without bias the variance of a share `S` of `sources` that were
/// drawn without replacement from `nodes`.
pub fn variance_factor(sources: usize, nodes: usize) -> f64 {
    (1.0 - sources as f64 / nodes as f64) / (sources as f64 - 1.0).max(1.0)
}
