//! Sums of squares from a matrix of distances.
//!
//! If the graphs were points at these distances, Gower's matrix G would hold the inner products of
//! their residuals. Its trace is then the total sum of squares, and `xᵀ G x` is the part that a unit
//! column `x` explains. Neither needs the points, so the distances need not be Euclidean.

use fearless_simd::{Level, Simd, dispatch, f64x8, prelude::*};
use rayon::prelude::*;

use super::design::Factor;
use super::permutations::{BATCH, Order};
use super::regression::Span;
use crate::error::{Message, Part};
use crate::memory::try_filled_in_parallel;
use crate::{Error, Progress, Result};

/// Permutations in a vector, and rows that share each load of one. Their sums fill 12 of AVX2's 16
/// registers.
const LANES: usize = 8;
const ROWS: usize = 6;

/// What single precision can do to a distance, as a share of the largest.
const ROUNDING: f64 = 1e-5;

/// A square matrix that is known to hold distances.
pub(super) struct Distances<'a> {
    values: &'a [f64],
    count: usize,
    /// Sums of squares are in this unit, squared, so they neither overflow nor vanish.
    unit: f64,
}

impl<'a> Distances<'a> {
    pub fn new(values: &'a [f64], count: usize, progress: Progress) -> Result<Self> {
        let finite = values.par_iter().copied().filter(|value| value.is_finite());
        let largest = finite.reduce(|| 0.0, f64::max);
        let slack = ROUNDING * largest;
        let fault = |i: usize, j: usize| {
            let (there, back) = (values[i * count + j], values[j * count + i]);
            let rule = if !there.is_finite() || there < -slack {
                "a test needs finite distances of 0 or more".into()
            } else if i == j && there > slack {
                "a matrix of distances has zeros on its diagonal".into()
            } else if (there - back).abs() > slack || back.is_nan() {
                format!("the other way it is {back}, and the matrix must be symmetric")
            } else {
                return None;
            };
            let pair = Message::fill("the distance from {} to {}", [i, j].map(Part::Graph));
            Some(Error::invalid(pair.then(format!(" is {there}; {rule}"))))
        };
        let in_row = |i| progress.check().err().or_else(|| (i..count).find_map(|j| fault(i, j)));
        match (0..count).into_par_iter().find_map_first(in_row) {
            Some(error) => Err(error),
            None => Ok(Self { values, count, unit: if largest > 0.0 { largest } else { 1.0 } }),
        }
    }

    fn squared(&self, i: usize, j: usize) -> f64 {
        (self.values[i * self.count + j] / self.unit).powi(2)
    }

    /// The sum of squares of all graphs about their centroid.
    pub fn total(&self) -> f64 {
        let above = |i| (i + 1..self.count).map(|j| self.squared(i, j)).sum::<f64>();
        let rows: Vec<_> = (0..self.count).into_par_iter().map(above).collect();
        rows.iter().sum::<f64>() / self.count as f64
    }

    /// The distance of each graph from the centroid of its group.
    pub fn to_centroids(&self, groups: &Factor) -> Vec<f64> {
        let peers = |i: usize| &groups.members[groups.levels[i]];
        let mean =
            |i| peers(i).iter().map(|&j| self.squared(i, j)).sum::<f64>() / peers(i).len() as f64;
        let means: Vec<_> = (0..self.count).into_par_iter().map(mean).collect();
        let variance = |members: &Vec<usize>| {
            members.iter().map(|&i| means[i]).sum::<f64>() / (2 * members.len()) as f64
        };
        let variances: Vec<_> = groups.members.iter().map(variance).collect();
        let distance = |(mean, &group): (&f64, &usize)| (mean - variances[group]).max(0.0).sqrt();
        means.iter().zip(&groups.levels).map(|pair| distance(pair) * self.unit).collect()
    }

    /// Gower's matrix of the residuals of a `model`.
    pub fn gower(&self, model: &Span, progress: Progress) -> Result<Gower> {
        let count = self.count;
        let mut values = try_filled_in_parallel(0.0, (count as u128).pow(2), "a test of groups")?;
        values.par_chunks_mut(count).enumerate().try_for_each(|(i, row)| {
            row.iter_mut().enumerate().for_each(|(j, value)| *value = -0.5 * self.squared(i, j));
            model.take_out(row);
            progress.check()
        })?;
        for i in 0..count {
            (0..i).for_each(|j| values.swap(i * count + j, j * count + i));
            progress.check()?;
        }
        values.par_chunks_mut(count).try_for_each(|row| {
            model.take_out(row);
            progress.check()
        })?;
        Ok(Gower { values, count })
    }
}

pub(super) struct Gower {
    values: Vec<f64>,
    count: usize,
}

impl Gower {
    pub fn trace(&self) -> f64 {
        self.values.iter().step_by(self.count + 1).sum()
    }

    fn row(&self, i: usize) -> &[f64] {
        &self.values[i * self.count..][..self.count]
    }

    /// What `groups` explain under one permutation, from the pairs within them alone.
    pub fn by_groups(&self, groups: &Factor, order: &Order, progress: Progress) -> Result<f64> {
        let of_group = |places: &Vec<usize>| {
            let graphs: Vec<_> = places.iter().map(|&place| order[place]).collect();
            let of_row = |(before, &i): (usize, &usize)| {
                let row = self.row(i);
                row[i] + 2.0 * graphs[..before].iter().map(|&j| row[j]).sum::<f64>()
            };
            let sum: f64 = graphs.iter().enumerate().map(of_row).sum();
            progress.check().map(|()| sum / graphs.len() as f64)
        };
        groups.members.iter().map(of_group).sum()
    }

    /// What orthonormal `columns` explain under each of a batch of permutations.
    pub fn by_columns(
        &self,
        columns: &[Vec<f64>],
        orders: &[Order],
        progress: Progress,
    ) -> Result<[f64; BATCH]> {
        let mut sums = [[0.0; LANES]; BATCH / LANES];
        let mut panels = vec![vec![[0.0; LANES]; self.count]; orders.len().div_ceil(LANES)];
        let level = Level::new();
        for column in columns {
            for (index, order) in orders.iter().enumerate() {
                let (panel, lane) = (&mut panels[index / LANES], index % LANES);
                order.iter().zip(column).for_each(|(&graph, &x)| panel[graph][lane] = x);
            }
            for top in (0..self.count).step_by(ROWS) {
                for (panel, sums) in panels.iter().zip(&mut sums) {
                    dispatch!(level, simd => self.add_rows(simd, top, panel, sums));
                }
                progress.check()?;
            }
        }
        Ok(std::array::from_fn(|index| sums[index / LANES][index % LANES]))
    }

    /// Adds the terms of `xᵀ G x` in [`ROWS`] rows from `top`, for the `x` in each lane. G is
    /// symmetric, so the terms left of these rows' square count twice, and those right of it never.
    #[inline(always)]
    fn add_rows<S: Simd>(&self, simd: S, top: usize, x: &[[f64; LANES]], sums: &mut [f64; LANES]) {
        let end = self.count.min(top + ROWS);
        let rows: [&[f64]; ROWS] =
            std::array::from_fn(|r| &self.row((top + r).min(end - 1))[..top]);
        let mut left = [f64x8::splat(simd, 0.0); ROWS];
        for (j, &x) in x[..top].iter().enumerate() {
            let x = f64x8::load_array(simd, x);
            for (left, row) in left.iter_mut().zip(rows) {
                *left += x * row[j];
            }
        }
        let mut total = f64x8::load_array(simd, *sums);
        for (i, left) in (top..end).zip(left) {
            let mut product = left * 2.0;
            for (&x, &entry) in x[top..end].iter().zip(&self.row(i)[top..end]) {
                product += f64x8::load_array(simd, x) * entry;
            }
            total += product * f64x8::load_array(simd, x[i]);
        }
        *sums = total.into();
    }
}
