//! What a sample of sources adds to the measures on `P`, on average.
//!
//! Each measure sums a convex term over the cells, so noise in `P` raises it. For the smooth terms, the
//! jackknife estimates by how much. A source has one shell in a row, so leaving one out gives a cell
//! one of only two values. The total variation has a kink, at which the jackknife is very noisy, so
//! there the variance is taken from each squared gap.

use std::f64::consts::LN_2;

use super::Measure;
use super::cramer::variance_factor;
use super::strips::column;
use crate::Portrait;

/// The cells of `P`, with the number of sources behind each.
pub struct Sample {
    /// By row, and then by column.
    cells: Vec<Merged>,
    sources: f64,
    /// As [`variance_factor`] gives it; 0 for a portrait from all sources.
    factor: f64,
}

#[derive(Clone, Copy)]
struct Merged {
    key: (usize, u32),
    share: f64,
    sources: f64,
}

impl Sample {
    pub fn new(portrait: &Portrait, resolution: Option<f64>) -> Self {
        let mut cells = Vec::<Merged>::new();
        for row in 0..portrait.num_rows() {
            for cell in portrait.shells(row) {
                let key = (row, column(cell.size, resolution));
                let (share, sources) = (cell.pairs() as f64, f64::from(cell.count));
                match cells.last_mut().filter(|last| last.key == key) {
                    Some(last) => {
                        (last.share, last.sources) = (last.share + share, last.sources + sources)
                    }
                    None => cells.push(Merged { key, share, sources }),
                }
            }
        }
        let total: f64 = cells.iter().map(|cell| cell.share).sum();
        cells.iter_mut().for_each(|cell| cell.share /= total);
        let factor = variance_factor(portrait.num_sources(), portrait.num_nodes());
        Self { cells, sources: portrait.num_sources() as f64, factor }
    }

    /// The `value` of a measure, less its bias.
    pub fn correct(&self, other: &Self, measure: Measure, value: f64) -> f64 {
        let bias = self.biases(other, measure).fold(0.0, |sum, (_, bias)| sum + bias);
        let corrected = match measure {
            _ if bias <= 0.0 => value,
            Measure::JsDistance | Measure::Hellinger => (value * value - bias).max(0.0).sqrt(),
            Measure::Bhattacharyya => -libm::log(libm::exp(-value) + bias),
            _ => value - bias,
        };
        if corrected > 0.0 { corrected } else { 0.0 }
    }

    /// The row of each shared cell, and the bias of its term. Any other term is linear, and has none.
    pub fn biases(&self, other: &Self, measure: Measure) -> impl Iterator<Item = (usize, f64)> {
        let mut others = other.cells.iter().peekable();
        self.cells.iter().filter_map(move |p| {
            while others.next_if(|q| q.key < p.key).is_some() {}
            let q = others.next_if(|q| q.key == p.key)?;
            let both = |term| self.jackknife(p, q, term) + other.jackknife(q, p, term);
            let bias = match measure {
                Measure::TotalVariation => {
                    let (gap, noise) = (p.share - q.share, self.variance(p) + other.variance(q));
                    0.5 * (gap.abs() - (gap * gap - noise).max(0.0).sqrt())
                }
                Measure::Hellinger | Measure::Bhattacharyya => both(squared_hellinger),
                _ => both(jensen_shannon),
            };
            Some((p.key.0, bias))
        })
    }

    fn variance(&self, cell: &Merged) -> f64 {
        self.factor * cell.share * cell.share * (self.sources / cell.sources - 1.0)
    }

    fn jackknife(&self, own: &Merged, other: &Merged, term: fn(f64, f64) -> f64) -> f64 {
        if self.factor == 0.0 || self.sources == 1.0 {
            return 0.0;
        }
        let (rest, inside) = (self.sources - 1.0, own.sources / self.sources);
        let without_outsider = own.share * self.sources / rest;
        let without_insider = without_outsider * (1.0 - 1.0 / own.sources);
        let mean = inside * term(without_insider, other.share)
            + (1.0 - inside) * term(without_outsider, other.share);
        self.factor * rest * rest * (mean - term(own.share, other.share))
    }
}

fn jensen_shannon(p: f64, q: f64) -> f64 {
    let half = |x: f64| if x > 0.0 { x * libm::log(2.0 * x / (p + q)) } else { 0.0 };
    (half(p) + half(q)) / (2.0 * LN_2)
}

fn squared_hellinger(p: f64, q: f64) -> f64 {
    0.5 * (p.sqrt() - q.sqrt()).powi(2)
}
