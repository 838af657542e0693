//! How many edge matrices fit the groups' stub totals.
//!
//! `M` counts the symmetric matrices of non-negative integers with an even diagonal and the row
//! sums `m_i`. It has no closed form. The maximum-entropy estimate of Barvinok and Hartigan draws
//! each entry from a geometric distribution, with the parameters `t` that minimise `f`:
//!
//! ```text
//! f(t) = Σ_i t_i m_i - Σ_{i≤j} ln(1 - exp(-t_i - t_j))
//! ln M ≈ min f + ln 2 - (n/2) ln 2π - ½ ln det ∇²f
//! ```
//!
//! We solve for `y = 1 / (exp(t) - 1)`, in which the expected entry `z_ij = y_i y_j / (1 + y_i + y_j)`
//! is free of cancellation. Rows with equal sums share one `y`, and `E` edges allow at most `2√E`
//! distinct sums. The Hessian is a diagonal plus a matrix of low numerical rank, so a Newton step
//! takes `O(E)` time and no dense matrix is ever stored.
//!
//! In a two-mode graph only the entries between the two sides count. The sides' totals are equal, so
//! one row's sum follows from the others: the determinant leaves out a row, `n` is one less, and
//! there is no `ln 2` for an even total.

use std::f64::consts::{LN_2, TAU};

use super::constraints::Group;
use super::factorials::accurate_sum;
use crate::{Error, Progress, Result};

/// The largest relative error left in any expected row sum.
const TOLERANCE: f64 = 1e-12;
/// The longest step in `ln y`.
const LONGEST_STEP: f64 = 3.0;
const MAX_TRIALS: usize = 200;

/// `count` rows of the edge matrix that each add up to `sum`.
#[derive(Clone, Copy, Debug)]
pub(super) struct EqualRows {
    pub sum: f64,
    pub count: f64,
    /// Their side, in a two-mode graph.
    pub side: Option<bool>,
}

impl EqualRows {
    /// 1 and -1 for the two sides, and 0 without sides.
    fn sign(&self) -> f64 {
        self.side.map_or(0.0, |side| if side { -1.0 } else { 1.0 })
    }

    /// How many of the `others` each of these rows has an entry in.
    fn entries_in(&self, others: &Self) -> f64 {
        if self.side.is_none() || self.side != others.side { others.count } else { 0.0 }
    }
}

/// Gathers equal sums, by side and in increasing order, and leaves out zeros. `None` if fewer than
/// two rows remain on a side, so that `M = 1`.
pub(super) fn equal_rows(groups: &[Group]) -> Option<Vec<EqualRows>> {
    let sums = groups.iter().map(|group| (group.side, group.stubs()));
    let mut sums: Vec<_> = sums.filter(|&(_, sum)| sum > 0).collect();
    sums.sort_unstable();
    let fewest = sums.chunk_by(|a, b| a.0 == b.0).map(<[_]>::len).min()?;
    let rows = sums.chunk_by(PartialEq::eq).map(|run| EqualRows {
        sum: run[0].1.into(),
        count: run.len() as f64,
        side: run[0].0,
    });
    (fewest > 1).then(|| rows.collect())
}

/// In a two-mode matrix, the rows with the largest sum on each side. Raising `t` on one side and
/// lowering it on the other changes nothing, so these two are given the same.
fn anchors(rows: &[EqualRows]) -> Option<[usize; 2]> {
    Some([rows.iter().rposition(|row| row.side == Some(false))?, rows.len() - 1])
}

/// The estimate of `ln M`.
pub(super) fn ln_count(rows: &[EqualRows], progress: Progress) -> Result<f64> {
    let total: f64 = rows.iter().map(|row| row.count * row.sum).sum();
    let start = |row: &EqualRows| match anchors(rows) {
        None => row.sum / total.sqrt(),
        Some(anchors) => {
            let [first, second] = anchors.map(|anchor| rows[anchor].sum);
            let ratio = if row.side == Some(true) { first / second } else { second / first };
            row.sum * (2.0 * ratio / total).sqrt()
        }
    };
    let sparse_limit = rows.iter().map(start).collect();
    let mut fit = Fit::at(sparse_limit, rows, progress)?;
    let mut step = fit.newton_step();
    for _ in 0..MAX_TRIALS {
        if fit.errors().all(|error| error.abs() < TOLERANCE) {
            return fit.ln_count(progress);
        }
        let y = fit.y.iter().zip(&step).map(|(y, step)| y * step.exp());
        let trial = Fit::at(y.collect(), rows, progress)?;
        if trial.misfit() < fit.misfit() {
            fit = trial;
            step = fit.newton_step();
        } else {
            step.iter_mut().for_each(|step| *step /= 2.0);
        }
    }
    Err(Error::NoConvergence("the count of edge matrices"))
}

fn mean_entry(a: f64, b: f64) -> f64 {
    a * b / (1.0 + a + b)
}

fn variance(mean: f64) -> f64 {
    mean * (1.0 + mean)
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn subtract(from: &mut [f64], scale: f64, vector: &[f64]) {
    from.iter_mut().zip(vector).for_each(|(a, b)| *a -= scale * b);
}

/// The random matrix at one value of `y`.
struct Fit<'a> {
    rows: &'a [EqualRows],
    y: Vec<f64>,
    expected_sums: Vec<f64>,
    /// `D` in `∇²f = D + V`, where `V` holds the variances of the entries.
    diagonal: Vec<f64>,
}

impl<'a> Fit<'a> {
    fn at(y: Vec<f64>, rows: &'a [EqualRows], progress: Progress) -> Result<Self> {
        // A group's own edges count twice in its sum, and four times in the variance.
        let own = y.iter().map(|&y| if rows[0].side.is_none() { mean_entry(y, y) } else { 0.0 });
        let mut expected_sums: Vec<f64> = own.clone().collect();
        let mut diagonal: Vec<f64> = own.map(|mean| 2.0 * variance(mean)).collect();
        for (&other, columns) in y.iter().zip(rows) {
            progress.check()?;
            let totals = expected_sums.iter_mut().zip(&mut diagonal);
            for ((&y, row), (sum, diagonal)) in y.iter().zip(rows).zip(totals) {
                let (mean, count) = (mean_entry(y, other), row.entries_in(columns));
                *sum += count * mean;
                *diagonal += count * variance(mean);
            }
        }
        Ok(Self { rows, y, expected_sums, diagonal })
    }

    fn errors(&self) -> impl Iterator<Item = f64> {
        let sums = self.expected_sums.iter().zip(self.rows);
        sums.map(|(expected, row)| (expected / row.sum).ln())
    }

    fn misfit(&self) -> f64 {
        self.errors().map(|error| error * error).sum()
    }

    /// The step in `ln y` towards zero [`errors`](Self::errors), which are nearly linear in it.
    fn newton_step(&self) -> Vec<f64> {
        let scales = self.scales();
        // No step changes the difference between the two sides' totals, so none may aim to.
        let signs = self.rows.iter().map(EqualRows::sign);
        let weights = self.rows.iter().zip(&self.expected_sums).map(|(row, sum)| row.count * sum);
        let total: f64 = weights.clone().sum();
        let terms = self.errors().zip(signs.clone()).zip(weights);
        let imbalance: f64 = terms.map(|((e, sign), weight)| e * sign * weight / total).sum();
        let errors = self.errors().zip(signs).map(|(e, sign)| e - sign * imbalance);
        let gradient = errors.zip(&self.expected_sums).zip(&scales);
        let gradient: Vec<f64> = gradient.map(|((e, sum), scale)| e * sum * scale).collect();
        let mut step = self.coupling().solve(&gradient);
        for (index, step) in step.iter_mut().enumerate() {
            *step *= -(1.0 + self.y[index]) * scales[index] / self.rows[index].count;
        }
        let longest = step.iter().fold(LONGEST_STEP, |most, step| step.abs().max(most));
        step.iter().map(|step| step * LONGEST_STEP / longest).collect()
    }

    fn scales(&self) -> Vec<f64> {
        let rows = self.rows.iter().zip(&self.diagonal);
        rows.map(|(row, diagonal)| (row.count / diagonal).sqrt()).collect()
    }

    /// `I + K`, where `K` is `V` between the [`scales`](Self::scales).
    ///
    /// The entries between two sides are half of all entries, less half of all with the signs of
    /// their sides. That matrix is singular. The outer product that ties the [`anchors`] together
    /// mends it, and leaves a known multiple of the determinant without one row.
    fn coupling(&self) -> Coupling {
        let (columns, mut coupling) = (self.factors(), Coupling::default());
        let Some([first, second]) = anchors(self.rows) else {
            columns.iter().for_each(|column| coupling.add_outer_product(column, 1.0));
            return coupling;
        };
        let unit = |row: usize| (self.rows[row].count * self.diagonal[row]).sqrt();
        let weight = unit(first).min(unit(second));
        let mut tie = vec![0.0; self.y.len()];
        (tie[first], tie[second]) = (weight / unit(first), -weight / unit(second));
        coupling.add_outer_product(&tie, 1.0);
        coupling.ln_determinant -= 2.0 * (2.0 * weight).ln();
        columns.iter().for_each(|column| coupling.add_outer_product(column, 0.5));
        for mut column in columns {
            column.iter_mut().zip(self.rows).for_each(|(value, row)| *value *= row.sign());
            coupling.add_outer_product(&column, -0.5);
        }
        coupling
    }

    /// Columns whose outer products add up to `K` for a matrix with all entries. That is positive
    /// semidefinite, and a Cholesky factorisation with pivots exhausts it in a few dozen.
    fn factors(&self) -> Vec<Vec<f64>> {
        let (scales, indices) = (self.scales(), 0..self.y.len());
        let entry =
            |a: usize, b: usize| scales[a] * scales[b] * variance(mean_entry(self.y[a], self.y[b]));
        let mut left: Vec<f64> = indices.clone().map(|a| entry(a, a)).collect();
        let mut columns: Vec<Vec<f64>> = Vec::new();
        while let Some(pivot) = indices.clone().max_by(|&a, &b| left[a].total_cmp(&left[b]))
            && left[pivot] > 1e-13
        {
            let mut column: Vec<f64> = indices.clone().map(|a| entry(a, pivot)).collect();
            for earlier in &columns {
                subtract(&mut column, earlier[pivot], earlier);
            }
            let root = left[pivot].sqrt();
            for (value, left) in column.iter_mut().zip(&mut left) {
                *value /= root;
                *left -= *value * *value;
            }
            left[pivot] = 0.0;
            columns.push(column);
        }
        columns
    }

    fn ln_count(&self, progress: Progress) -> Result<f64> {
        let is_one_mode = self.rows[0].side.is_none();
        let constant = if is_one_mode { LN_2 } else { 0.5 * TAU.ln() };
        let mut terms = vec![constant, -0.5 * self.coupling().ln_determinant];
        for (index, (row, &y)) in self.rows.iter().zip(&self.y).enumerate() {
            progress.check()?;
            let entry = |other: f64| mean_entry(y, other).ln_1p();
            let earlier = self.rows[..index].iter().zip(&self.y);
            let own = if is_one_mode { (row.count + 1.0) / 2.0 * entry(y) } else { 0.0 };
            let earlier = earlier.map(|(columns, &other)| row.entries_in(columns) * entry(other));
            let entries = earlier.sum::<f64>() + own;
            let normal = 0.5 * (TAU * self.diagonal[index]).ln();
            terms.push(row.count * (row.sum * y.recip().ln_1p() + entries - normal));
        }
        Ok(accurate_sum(terms).max(0.0))
    }
}

/// The identity plus some outer products, kept as its inverse `I - Σ c w wᵀ` (Sherman and Morrison).
#[derive(Default)]
struct Coupling {
    corrections: Vec<(f64, Vec<f64>)>,
    ln_determinant: f64,
}

impl Coupling {
    fn solve(&self, vector: &[f64]) -> Vec<f64> {
        let mut solution = vector.to_vec();
        for (scale, correction) in &self.corrections {
            subtract(&mut solution, scale * dot(correction, vector), correction);
        }
        solution
    }

    fn add_outer_product(&mut self, column: &[f64], scale: f64) {
        let correction = self.solve(column);
        let growth = 1.0 + scale * dot(column, &correction);
        self.corrections.push((scale / growth, correction));
        self.ln_determinant += growth.ln();
    }
}
