//! Turns a sum over colourings into the chance of a likely event.
//!
//! Let each node draw its colouring with a chance in proportion to `exp(θ·(r, g)) / (r! b! g!)`,
//! and call the sum of those weights `Z`. For any tilt `θ`,
//!
//! ```text
//! W = P(the totals are R and G) · exp(-θ·(R, G)) · Π Z
//! ```
//!
//! Newton's method finds the tilt at which `R` and `G` are the expected totals. The chance is then
//! far above rounding error, and all but a small patch of each node's colourings are negligible.

use super::colourings::{Choices, Colourings, GREEN, RED};
use super::factorials::ln_factorial;
use crate::{Error, Progress, Result};

/// Colourings this many nats less likely than a node's likeliest are dropped.
const NEGLIGIBLE: f64 = 34.0;
/// The tilt is good enough with the totals this many standard deviations from their mean.
const TOLERANCE: f64 = 0.3;
/// The longest Newton step, for where the variance is nearly zero.
const LONGEST_STEP: f64 = 3.0;
const MAX_TRIALS: usize = 500;

/// One node's colourings under a tilt.
struct Tilted<'a> {
    node: &'a Choices,
    theta: [f64; 2],
    /// `exp(θ)`.
    odds: [f64; 2],
}

impl Tilted<'_> {
    fn ln_weight(&self, point: [u32; 2]) -> f64 {
        let term =
            |axis: usize| self.theta[axis] * f64::from(point[axis]) - ln_factorial(point[axis]);
        term(RED) + term(GREEN) - ln_factorial(self.node.black(point))
    }

    /// The likeliest colouring with `value` on `axis`. The other stubs split binomially.
    fn ridge(&self, axis: usize, value: u32) -> [u32; 2] {
        let (other, mut point) = (1 - axis, [value; 2]);
        let chance = self.odds[other] / (1.0 + self.odds[other]);
        let mode = (f64::from(self.node.degree - value + 1) * chance) as u32;
        point[other] = mode.clamp(self.node.least[other], self.node.most[other]);
        point
    }

    /// The weights are log-concave, so the ridge rises to a single peak.
    fn peak(&self) -> [u32; 2] {
        let height = |red| self.ln_weight(self.ridge(RED, red));
        let rises = |red| height(red + 1) > height(red);
        self.ridge(RED, first_failure(self.node.least[RED], self.node.most[RED], rises))
    }
}

/// The first of `low..high` for which `holds` is false, or `high`. It stays false from there.
pub(super) fn first_failure(mut low: u32, mut high: u32, holds: impl Fn(u32) -> bool) -> u32 {
    while low < high {
        let middle = low.midpoint(high);
        (low, high) = if holds(middle) { (middle + 1, high) } else { (low, middle) };
    }
    low
}

/// The chances of those colourings of one node that matter.
#[derive(Default)]
pub(super) struct Patch {
    /// The least red and green counts.
    pub corner: [u32; 2],
    pub sides: [usize; 2],
    /// A row for each red count.
    pub chances: Vec<f64>,
    /// `ln Z`.
    pub ln_sum: f64,
}

impl Patch {
    pub fn fill(&mut self, node: &Choices, theta: [f64; 2]) {
        let odds = theta.map(f64::exp);
        let tilted = Tilted { node, theta, odds };
        let peak = tilted.peak();
        let top = tilted.ln_weight(peak);
        for axis in [RED, GREEN] {
            let matters = |value| tilted.ln_weight(tilted.ridge(axis, value)) > top - NEGLIGIBLE;
            let start = first_failure(node.least[axis], peak[axis], |value| !matters(value));
            let end = first_failure(peak[axis] + 1, node.most[axis] + 1, matters);
            (self.corner[axis], self.sides[axis]) = (start, (end - start) as usize);
        }

        let (first, width) = (self.corner[GREEN], self.sides[GREEN]);
        self.chances.resize(self.sides[RED] * width, 0.0);
        for (red, row) in (self.corner[RED]..).zip(self.chances.chunks_mut(width)) {
            // Outwards from the ridge, by the ratio of each weight to the one before it.
            let ratio = |column: usize| {
                let green = first + column as u32;
                odds[GREEN] * f64::from(node.black([red, green]) + 1) / f64::from(green)
            };
            let ridge = tilted.ridge(RED, red)[GREEN].clamp(first, first + width as u32 - 1);
            let start = (ridge - first) as usize;
            row[start] = (tilted.ln_weight([red, ridge]) - top).exp();
            (start + 1..width).for_each(|column| row[column] = row[column - 1] * ratio(column));
            (0..start).rev().for_each(|column| row[column] = row[column + 1] / ratio(column + 1));
        }
        let sum: f64 = self.chances.iter().sum();
        self.chances.iter_mut().for_each(|chance| *chance *= sum.recip());
        self.ln_sum = top + sum.ln();
    }

    pub fn rows(&self) -> impl DoubleEndedIterator<Item = &[f64]> {
        self.chances.chunks(self.sides[GREEN])
    }

    /// The mean, the variances and the covariance.
    fn moments(&self) -> ([f64; 2], [f64; 2], f64) {
        let [mut r, mut g, mut rr, mut gg, mut rg] = [0.0; 5];
        for (red, row) in (0u32..).map(f64::from).zip(self.rows()) {
            let [mut mass, mut first] = [0.0; 2];
            for (green, chance) in (0u32..).map(f64::from).zip(row) {
                mass += chance;
                first += chance * green;
                gg += chance * green * green;
            }
            r += red * mass;
            rr += red * red * mass;
            g += first;
            rg += red * first;
        }
        let mean = [r + f64::from(self.corner[RED]), g + f64::from(self.corner[GREEN])];
        (mean, [(rr - r * r).max(0.0), (gg - g * g).max(0.0)], rg - r * g)
    }
}

/// A tilt, and what it makes of a group's totals.
#[derive(Default)]
pub(super) struct Tilt {
    pub theta: [f64; 2],
    /// `ln(exp(-θ·(R, G)) · Π Z)`: convex in `θ`, and least at the wanted tilt.
    pub ln_bound: f64,
    /// The variances of the totals.
    pub variance: [f64; 2],
    /// The largest variances of any one node.
    pub node_variance: [f64; 2],
    covariance: f64,
    /// The expected totals less the wanted ones, which is the gradient of `ln_bound`.
    excess: [f64; 2],
}

impl Tilt {
    /// Finds the tilt by Newton's method, halving any step that does not lower the bound.
    pub fn solve(sum: &Colourings, progress: Progress) -> Result<Self> {
        let mut patch = Patch::default();
        let mut best = Self::at(first_guess(sum), sum, &mut patch, progress)?;
        let mut damping: f64 = 1.0;
        for _ in 0..MAX_TRIALS {
            let step = best.newton_step();
            let slope = step[RED] * best.excess[RED] + step[GREEN] * best.excess[GREEN];
            if slope.abs() < TOLERANCE * TOLERANCE {
                return Ok(best);
            }
            let scale = damping * (LONGEST_STEP / step[RED].hypot(step[GREEN])).min(1.0);
            let theta = [RED, GREEN].map(|axis| best.theta[axis] + scale * step[axis]);
            let trial = Self::at(theta, sum, &mut patch, progress)?;
            if trial.ln_bound < best.ln_bound + 0.1 * scale * slope {
                (best, damping) = (trial, 1.0);
            } else {
                damping /= 2.0;
            }
        }
        Err(Error::NoConvergence("the count of stub colourings"))
    }

    fn at(
        theta: [f64; 2],
        sum: &Colourings,
        patch: &mut Patch,
        progress: Progress,
    ) -> Result<Self> {
        let totals = sum.totals.map(f64::from);
        let mut tilt = Self {
            theta,
            ln_bound: -theta[RED] * totals[RED] - theta[GREEN] * totals[GREEN],
            excess: totals.map(|total| -total),
            ..Self::default()
        };
        for node in &sum.nodes {
            progress.check()?;
            patch.fill(node, theta);
            let (mean, variance, covariance) = patch.moments();
            let count = f64::from(node.count);
            tilt.ln_bound += count * patch.ln_sum;
            tilt.covariance += count * covariance;
            for axis in [RED, GREEN] {
                tilt.excess[axis] += count * mean[axis];
                tilt.variance[axis] += count * variance[axis];
                tilt.node_variance[axis] = tilt.node_variance[axis].max(variance[axis]);
            }
        }
        Ok(tilt)
    }

    fn newton_step(&self) -> [f64; 2] {
        // An axis without choices has no variance, and no excess either.
        let variance = self.variance.map(|variance| variance + 1e-9);
        let determinant = variance[RED] * variance[GREEN] - self.covariance * self.covariance;
        [(RED, GREEN), (GREEN, RED)].map(|(axis, other)| {
            (self.covariance * self.excess[other] - variance[other] * self.excess[axis])
                / determinant
        })
    }
}

/// Without bounds, the odds of a colour against black would be the ratio of their totals. A bound
/// that is on average `d` away adds the `1 + 1/d` of a geometric distribution.
fn first_guess(sum: &Colourings) -> [f64; 2] {
    let nodes = f64::from(sum.sum(|_| 1));
    let black = f64::from(sum.sum(|node| node.degree) - sum.totals[RED] - sum.totals[GREEN]);
    [RED, GREEN].map(|axis| match sum.sum(|node| node.most[axis]) - sum.totals[axis] {
        0 => 0.0,
        spare => (f64::from(sum.totals[axis]) / black * (1.0 + nodes / f64::from(spare))).ln(),
    })
}
