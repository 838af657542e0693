//! `W` in whole numbers.
//!
//! Scaled to integers, `W` is a coefficient of `Q = Π P_j^(n_j)`, where the polynomial `P_j` lists
//! the colourings of the `n_j` nodes of one degree. Multiplying node by node would cost a pass over
//! the table of coefficients for every node. Differentiating costs one for every distinct degree:
//! with `Q_j = Q / P_j`, and `|u|` for the sum of the two exponents in `u`,
//!
//! ```text
//! |u| · Q[u]      = Σ_j n_j Σ_{v≠0} |v| · P_j[v] · Q_j[u - v]
//! P_j[0] · Q_j[u] = Q[u] - Σ_{v≠0} P_j[v] · Q_j[u - v]
//! ```
//!
//! Both divisions are exact. Exponents count from whichever corner of the nodes' rectangles is
//! nearest to the totals, and only the last few rows of each `Q_j` are kept.

use std::collections::VecDeque;

use dashu_int::UBig;
use dashu_int::ops::Gcd;

use super::colourings::{Choices, Colourings, GREEN, RED};
use super::factorials::{Factorials, ln_factorial};
use crate::{Progress, Result};

/// The fixed cost of one term of the recurrence, in multiplications of two words.
const TERM_OVERHEAD: f64 = 60.0;

/// A number that is not yet multiplied out.
#[derive(Debug, Default)]
pub(super) struct Product {
    pub factorials: Factorials,
    pub integers: Vec<UBig>,
}

/// The plan for one sum. Its pairs are `[row, column]` of the table, with rows along the longer side.
pub(super) struct Recurrence<'a> {
    sum: &'a Colourings,
    /// Which of red and green each side counts.
    axes: [usize; 2],
    /// Whether it counts down from the most.
    descends: [bool; 2],
    target: [usize; 2],
}

impl<'a> Recurrence<'a> {
    pub fn new(sum: &'a Colourings) -> Self {
        let above = |axis: usize| sum.totals[axis] - sum.sum(|node| node.least[axis]);
        let below = |axis: usize| sum.sum(|node| node.most[axis]) - sum.totals[axis];
        let distance = |axis: usize| above(axis).min(below(axis)) as usize;
        let axes = if distance(RED) < distance(GREEN) { [GREEN, RED] } else { [RED, GREEN] };
        Self {
            sum,
            axes,
            descends: axes.map(|axis| below(axis) < above(axis)),
            target: axes.map(distance),
        }
    }

    /// An estimate of the work, in multiplications of two words.
    pub fn cost(&self) -> f64 {
        let words = |bits: f64| 1.0 + bits / 64.0;
        let coefficient = words(self.bits());
        let costs = self.sum.nodes.iter().map(|node| {
            // How many pairs of a cell and a term there are, along one side.
            let pairs = |side: usize| {
                let (cells, terms) =
                    (self.target[side] as f64 + 1.0, self.sides(node)[side] as f64);
                terms * (cells - (terms - 1.0) / 2.0)
            };
            pairs(0) * pairs(1) * (TERM_OVERHEAD + coefficient * (2.0 + words(term_bits(node))))
        });
        costs.sum()
    }

    /// About how long the coefficient is.
    pub fn bits(&self) -> f64 {
        let bits = |node: &Choices| f64::from(node.count) * term_bits(node);
        self.sum.nodes.iter().map(bits).sum()
    }

    /// Computes `W`.
    pub fn evaluate(&self, progress: Progress) -> Result<Product> {
        let mut product = Product::default();
        let mut factors = Vec::new();
        for node in &self.sum.nodes {
            factors.push(self.factor(node, &mut product, progress)?);
        }
        let mut coefficient: UBig =
            factors.iter().map(|f| f.terms[0][0].pow(f.count as usize)).product();
        let mut known_parts = vec![UBig::ZERO; factors.len()];

        let [last_row, last_column] = self.target;
        let each = progress.each_of((last_row + 1) * (last_column + 1));
        for row in 0..=last_row {
            factors.iter_mut().for_each(Factor::start_row);
            for column in 0..=last_column {
                if row + column > 0 {
                    let mut derivative = UBig::ZERO;
                    for (factor, known) in factors.iter().zip(&mut known_parts) {
                        progress.check()?;
                        let (plain, weighted) = factor.convolve(column);
                        *known = plain;
                        derivative += weighted * factor.count;
                    }
                    coefficient = derivative / (row + column);
                }
                for (factor, known) in factors.iter_mut().zip(&known_parts) {
                    factor.quotient[0].push((&coefficient - known) / &factor.terms[0][0]);
                }
                each.advance(1.0)?;
            }
        }
        product.integers.push(coefficient);
        Ok(product)
    }

    fn sides(&self, node: &Choices) -> [usize; 2] {
        [0, 1].map(|side| node.side(self.axes[side]).min(self.target[side] + 1))
    }

    /// The polynomial of some nodes in the smallest integers, with its scale put into `product`.
    fn factor(&self, node: &Choices, product: &mut Product, progress: Progress) -> Result<Factor> {
        let most = [node.most[RED], node.most[GREEN], node.black(node.least)];
        let term = |exponents: [usize; 2]| -> UBig {
            let mut point = [0; 2];
            for (side, axis) in self.axes.into_iter().enumerate() {
                let steps = exponents[side] as u32;
                point[axis] = if self.descends[side] {
                    node.most[axis] - steps
                } else {
                    node.least[axis] + steps
                };
            }
            let counts = [point[RED], point[GREEN], node.black(point)];
            let ratios = counts.into_iter().zip(most).flat_map(|(count, most)| count + 1..=most);
            ratios.map(UBig::from).product()
        };
        let [rows, columns] = self.sides(node);
        let mut terms = vec![Vec::new(); rows];
        let mut common = UBig::ZERO;
        for (row, terms) in terms.iter_mut().enumerate() {
            for column in 0..columns {
                progress.check()?;
                terms.push(term([row, column]));
                common = common.gcd(&terms[column]);
            }
        }
        terms.iter_mut().flatten().for_each(|term| *term /= &common);
        most.into_iter().for_each(|most| product.factorials.divide(most, node.count));
        product.integers.push(common.pow(node.count as usize));
        Ok(Factor { count: node.count, terms, quotient: VecDeque::new() })
    }
}

/// About how long the terms of a node's polynomial are. They are at most the multinomial
/// coefficients, and at most the ratios of factorials across the rectangle.
fn term_bits(node: &Choices) -> f64 {
    let ratio = |least: u32, most: u32| ln_factorial(most) - ln_factorial(least);
    let ratios = ratio(node.least[RED], node.most[RED])
        + ratio(node.least[GREEN], node.most[GREEN])
        + ratio(node.black(node.most), node.black(node.least));
    (ratios / 2.0).min(f64::from(node.degree) * 0.8) / std::f64::consts::LN_2
}

/// `P_j^(n_j)`, with as much of `Q_j` as the recurrence still needs.
struct Factor {
    count: u32,
    terms: Vec<Vec<UBig>>,
    /// The row being filled, and then the ones before it.
    quotient: VecDeque<Vec<UBig>>,
}

impl Factor {
    fn start_row(&mut self) {
        self.quotient.truncate(self.terms.len() - 1);
        self.quotient.push_front(Vec::new());
    }

    /// `Σ P_j[v] · Q_j[u - v]` over `v ≠ 0`, and the same with the weights `|v|`, for the next cell.
    fn convolve(&self, column: usize) -> (UBig, UBig) {
        // Adding up the running sum, from the highest `|v|` down, counts each term `|v|` times.
        let (mut plain, mut weighted) = (UBig::ZERO, UBig::ZERO);
        let (most_up, most_left) = (self.quotient.len() - 1, column.min(self.terms[0].len() - 1));
        for order in (1..=most_up + most_left).rev() {
            for up in order.saturating_sub(most_left)..=order.min(most_up) {
                let left = order - up;
                plain += &self.terms[up][left] * &self.quotient[up][column - left];
            }
            weighted += &plain;
        }
        (plain, weighted)
    }
}
