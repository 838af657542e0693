//! The Cramér distance between samples of sources, with its sampling error.

use std::f64::consts::PI;

use super::cramer::{log_size, row_weights, variance_factor};
use crate::{Portrait, Progress, Result};

/// Each graph's sources are dealt into this many groups, and one group at a time is left out.
pub const GROUPS: usize = 16;

/// An estimate of `D²`.
pub struct Squared {
    /// Without bias, so it may be negative.
    pub value: f64,
    pub variance: f64,
    /// `D²` between the samples as they are.
    pub plain: f64,
    /// Each graph's `D²` from a graph without nodes in any row.
    pub norms: [f64; 2],
}

/// The portraits of a graph's sources. The one at `index` belongs to group `index % GROUPS`.
type Sample<'a> = &'a [Portrait];

/// One graph's part in the sweep over the sizes of a row.
struct Side {
    /// The sources that remain when each group is left out, and last when none is.
    sources: [f64; GROUPS + 1],
    factors: [f64; GROUPS + 1],
    /// How many of those have reached the size at hand.
    beyond: [f64; GROUPS + 1],
    /// The share of the nodes that are not sources.
    unseen: f64,
}

impl Side {
    fn new(sample: Sample) -> Self {
        let (nodes, mut counts) = (sample[0].num_nodes(), [0; GROUPS + 1]);
        for (index, part) in sample.iter().enumerate() {
            counts[index % GROUPS] += part.num_sources();
        }
        let total: usize = counts.iter().sum();
        let kept = counts.map(|count| (total - count).max(1));
        Self {
            sources: kept.map(|count| count as f64),
            factors: kept.map(|count| variance_factor(count, nodes)),
            beyond: [0.0; GROUPS + 1],
            unseen: 1.0 - total as f64 / nodes as f64,
        }
    }

    fn add(&mut self, group: usize, count: u32) {
        for (left_out, beyond) in self.beyond.iter_mut().enumerate() {
            *beyond += if left_out == group { 0.0 } else { f64::from(count) };
        }
    }

    /// `S` and the estimate of its variance, without one group.
    fn share(&self, left_out: usize) -> (f64, f64) {
        let share = self.beyond[left_out] / self.sources[left_out];
        (share, share * (1.0 - share) * self.factors[left_out])
    }
}

/// Takes time in proportion to the cells of the samples, times their logarithm.
pub fn estimate(samples: [Sample; 2], progress: Progress) -> Result<Squared> {
    let mut sides = samples.map(Side::new);
    let weight = row_weights(&samples[0][0]);
    let num_rows = samples.into_iter().flatten().map(Portrait::num_rows).max().unwrap_or(0);
    let (mut replicates, mut norms) = ([[0.0; GROUPS + 1]; 2], [0.0; 2]);
    let (mut plain, mut cells) = (0.0, Vec::new());
    for row in 0..num_rows {
        progress.check()?;
        cells.clear();
        for (side, sample) in samples.iter().enumerate() {
            sides[side].beyond.fill(0.0);
            for (index, part) in sample.iter().enumerate() {
                let shells = part.shells(row).iter();
                cells.extend(shells.map(|cell| (cell.size, side, index % GROUPS, cell.count)));
            }
        }
        cells.sort_unstable_by_key(|&(size, ..)| size);
        while let Some((size, side, group, count)) = cells.pop() {
            sides[side].add(group, count);
            let next = cells.last().map_or(0, |&(size, ..)| size);
            if next == size {
                continue;
            }
            let width = weight(row) * (log_size(size) - log_size(next));
            plain += width * (sides[0].share(GROUPS).0 - sides[1].share(GROUPS).0).powi(2);
            for side in 0..2 {
                let (other, other_noise) = sides[1 - side].share(GROUPS);
                for (left_out, sum) in replicates[side].iter_mut().enumerate() {
                    let (own, noise) = sides[side].share(left_out);
                    *sum += width * ((own - other).powi(2) - noise - other_noise);
                }
                norms[1 - side] += width * other * other;
            }
        }
    }
    let variance = |side: usize| {
        let values = &replicates[side][..GROUPS];
        let mean = values.iter().sum::<f64>() / GROUPS as f64;
        let scatter: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
        scatter * (1.0 - 1.0 / GROUPS as f64) * sides[side].unseen
    };
    Ok(Squared { value: replicates[0][GROUPS], variance: variance(0) + variance(1), plain, norms })
}

/// The `t` within which Student's distribution on `GROUPS − 1` degrees of freedom has the
/// probability `level`.
pub fn student_t(level: f64) -> f64 {
    // For odd degrees, the probability is a finite series in the angle atan(t / √degrees).
    let degrees = GROUPS - 1;
    let within = |angle: f64| {
        let (sin, cos) = libm::sincos(angle);
        let (mut term, mut series) = (cos, 0.0);
        for odd in (3..=degrees).step_by(2) {
            series += term;
            term *= cos * cos * (odd - 1) as f64 / odd as f64;
        }
        (angle + sin * series) * 2.0 / PI
    };
    let (mut low, mut high) = (0.0, PI / 2.0);
    for _ in 0..f64::MANTISSA_DIGITS {
        let middle = f64::midpoint(low, high);
        *(if within(middle) < level { &mut low } else { &mut high }) = middle;
    }
    libm::tan(low) * (degrees as f64).sqrt()
}
