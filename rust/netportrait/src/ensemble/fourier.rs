//! `ln W` to rounding error, for groups of any size.
//!
//! After the [tilt](super::tilt), `W` needs the chance that independent nodes add up to the totals.
//! The Fourier transform of a sum is the product of its terms' transforms, so the chance is a sum
//! over a grid of frequencies, to which each distinct degree contributes one transform, raised to
//! its number of nodes. A grid of `L` points a side adds in the chances of totals that are off by
//! multiples of `L`, so `L` must reach past the tails. The more nodes there are, the fewer of the
//! frequencies survive the product, and the work does not grow with their number.

use std::f64::consts::{PI, TAU};

use num_complex::Complex64 as Complex;

use super::colourings::{Colourings, GREEN, RED};
use super::tilt::{Patch, Tilt, first_failure};
use crate::{Error, Progress, Result};

/// Frequencies at which the product is provably below `exp(-NEGLIGIBLE)` are left out.
const NEGLIGIBLE: f64 = 32.0;

pub(super) fn ln_sum(sum: &Colourings, progress: Progress) -> Result<f64> {
    let tilt = Tilt::solve(sum, progress)?;
    let chance = chance_of_totals(sum, &tilt, progress)?;
    if chance > 0.0 && chance < 1.0 + 1e-9 {
        Ok(tilt.ln_bound + chance.ln())
    } else {
        Err(Error::NoConvergence("the count of stub colourings"))
    }
}

fn chance_of_totals(sum: &Colourings, tilt: &Tilt, progress: Progress) -> Result<f64> {
    let mut patch = Patch::default();
    let mut outlines = [Vec::new(), Vec::new()];
    for node in &sum.nodes {
        progress.check()?;
        patch.fill(node, tilt.theta);
        for (axis, outlines) in outlines.iter_mut().enumerate() {
            outlines.push(Outline::of(&patch, axis, node.count));
        }
    }
    let [red, green] = [RED, GREEN].map(|axis| Axis::new(sum, tilt, axis, &outlines[axis]));

    // The chances are real, so negative red frequencies only repeat the positive ones.
    let red_roots: Vec<_> = (0..=red.highest).map(|step| red.root(step)).collect();
    let green_steps = -green.highest..=green.highest;
    let green_roots: Vec<_> = (0..=green.highest).map(|step| green.root(step)).collect();
    let start: Vec<_> = green_steps.map(|step| green.root(-step * green.target)).collect();
    let mut product = start.repeat(red_roots.len());

    let (mut rows, mut line) = (Vec::new(), start);
    for node in &sum.nodes {
        patch.fill(node, tilt.theta);
        rows.clear();
        for row in patch.rows().rev() {
            progress.check()?;
            push_transform(row, &green_roots, &mut rows);
        }
        for (&root, product) in red_roots.iter().zip(product.chunks_mut(line.len())) {
            progress.check()?;
            line.fill(Complex::ZERO);
            for row in rows.chunks(line.len()) {
                line.iter_mut().zip(row).for_each(|(sum, term)| *sum = *sum * root + term);
            }
            multiply_by_power(product, &mut line, node.count);
        }
    }

    let lines = (0..).zip(product.chunks(line.len())).map(|(step, line)| {
        let repeats = if step == 0 { 1.0 } else { 2.0 };
        repeats * (line.iter().sum::<Complex>() * red.root(-step * red.target)).re
    });
    Ok(lines.sum::<f64>() / (red.period * green.period) as f64)
}

/// Appends the polynomial `row` at the conjugates of `roots`, backwards, and then at the `roots`.
/// The first root is 1, and comes once.
fn push_transform(row: &[f64], roots: &[Complex], out: &mut Vec<Complex>) {
    let start = out.len();
    out.resize(start + 2 * roots.len() - 1, Complex::ZERO);
    let (negative, positive) = out[start..].split_at_mut(roots.len() - 1);
    for &chance in row.iter().rev() {
        positive.iter_mut().zip(roots).for_each(|(sum, root)| *sum = *sum * root + chance);
    }
    for (mirror, value) in negative.iter_mut().zip(positive.iter().rev()) {
        *mirror = value.conj();
    }
}

fn multiply_by_power(product: &mut [Complex], base: &mut [Complex], mut exponent: u32) {
    loop {
        if exponent % 2 == 1 {
            product.iter_mut().zip(&*base).for_each(|(value, factor)| *value *= factor);
        }
        exponent /= 2;
        if exponent == 0 {
            return;
        }
        base.iter_mut().for_each(|value| *value *= *value);
    }
}

/// What the grid needs to know of some nodes' patch, along one axis.
struct Outline {
    count: u32,
    start: u32,
    side: usize,
    /// The sum, over the lines that run along the axis, of each line's largest chance.
    peaks: f64,
}

impl Outline {
    fn of(patch: &Patch, axis: usize, count: u32) -> Self {
        let strides = [patch.sides[GREEN], 1];
        let peak = |line: usize| {
            let chances = patch.chances[line * strides[1 - axis]..].iter().step_by(strides[axis]);
            chances.take(patch.sides[axis]).copied().fold(0.0, f64::max)
        };
        Self {
            count,
            start: patch.corner[axis],
            side: patch.sides[axis],
            peaks: (0..patch.sides[1 - axis]).map(peak).sum(),
        }
    }

    /// A bound on the logarithm of these nodes' transform at the frequency `2 · angle`, whatever
    /// the frequency on the other axis. Each line has a single peak, so all but `peaks` of the mass
    /// pairs up with a neighbour, which gives the first bound; summing by parts gives the second.
    fn ln_bound(&self, (sin, cos): (f64, f64)) -> f64 {
        let bound = (self.peaks + (1.0 - self.peaks) * cos).min(self.peaks / sin);
        f64::from(self.count) * bound.ln()
    }
}

/// One side of the grid.
struct Axis {
    /// The odd number of frequencies round the circle.
    period: i64,
    /// The last one that matters, counted from zero.
    highest: i64,
    /// The total, counted from the corners of the patches.
    target: i64,
}

impl Axis {
    fn new(sum: &Colourings, tilt: &Tilt, axis: usize, outlines: &[Outline]) -> Self {
        let total = |value: fn(&Outline) -> i64| -> i64 {
            outlines.iter().map(|nodes| i64::from(nodes.count) * value(nodes)).sum()
        };
        let target = i64::from(sum.totals[axis]) - total(|nodes| nodes.start.into());
        let whole_range = target.max(total(|nodes| nodes.side as i64 - 1) - target) + 1;
        // The three terms reach past a normal tail, a Poisson tail, and the geometric tail of a hub
        // that is pressed against its bound.
        let tails =
            8.0 * tilt.variance[axis].sqrt() + 10.0 + 20.0 * tilt.node_variance[axis].sqrt();
        let period = whole_range.min(tails as i64) | 1;

        let matters = |step: u32| {
            let angle = (PI * f64::from(step) / period as f64).sin_cos();
            outlines.iter().map(|nodes| nodes.ln_bound(angle)).sum::<f64>() > -NEGLIGIBLE
        };
        let highest = i64::from(first_failure(1, period as u32 / 2 + 1, matters)) - 1;
        Self { period, highest, target }
    }

    fn root(&self, step: i64) -> Complex {
        Complex::cis(TAU * (step % self.period) as f64 / self.period as f64)
    }
}
