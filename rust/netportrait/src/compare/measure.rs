//! The measures, and the portraits that each can compare.

use strum::{Display, EnumString, VariantNames};

use super::distribution::{Catalogue, Distribution};
use super::pairs::{Grid, Pairs};
use super::{cramer, ks, terms};
use crate::error::Hint;
use crate::portrait::{Item, Sources, check_alike};
use crate::{Error, Graph, Portrait, PortraitOptions, Progress, Result};

/// Pairs of portraits between two looks for cancellation, and in one task.
const PAIRS_PER_TASK: usize = 512;

/// How far apart two portraits are. `P(l, k)` is the chance that a random connected pair of nodes
/// lies at distance `l`, with `k` nodes at that distance from the first (Eq. 13).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumString, VariantNames)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Measure {
    /// The Portrait Divergence: the Jensen-Shannon divergence of `P` and `Q` in bits, from 0 to 1.
    #[default]
    Js,
    /// Its square root, a metric.
    JsDistance,
    /// The divergence that the authors' code computed until July 2019, and that the paper prints.
    #[strum(serialize = "js-2018")]
    Js2018,
    /// The weighted mean of the rows' Kolmogorov-Smirnov statistics (Eqs. 3 to 5).
    Ks,
    /// `sqrt(½ Σ (√P − √Q)²)`.
    Hellinger,
    /// `−ln Σ √(PQ)`, infinite where no cell is shared.
    Bhattacharyya,
    /// `½ Σ |P − Q|`.
    TotalVariation,
    /// Cramér's distance between the distributions of `ln(1 + k)`, row by row. It knows that close
    /// shell sizes are alike, has no upper bound, and is a Euclidean metric.
    Cramer,
}

/// A measure, and how finely it tells shell sizes apart. A pair of portraits costs time in proportion
/// to their occupied cells.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Comparison {
    /// What to compute.
    pub measure: Measure,
    /// Merges the columns with the same `floor(resolution · log2 k)`, which removes most of the noise
    /// in large graphs. Portraits from a sample of sources need it.
    pub resolution: Option<f64>,
}

impl From<Measure> for Comparison {
    fn from(measure: Measure) -> Self {
        Self { measure, ..Self::default() }
    }
}

impl Comparison {
    /// Sets [`resolution`](Self::resolution).
    #[must_use]
    pub fn with_resolution(self, resolution: f64) -> Self {
        Self { resolution: Some(resolution), ..self }
    }

    /// The measure between two portraits.
    pub fn divergence(self, a: &Portrait, b: &Portrait) -> Result<f64> {
        self.check_portraits(&[a, b])?;
        if self.measure == Measure::Ks {
            return Ok(ks::divergence(a, b));
        }
        if self.measure == Measure::Cramer {
            return Ok(cramer::divergence(a, b));
        }
        let (p, q) = (Distribution::new(a, self), Distribution::new(b, self));
        Ok(terms::divergence(self.measure, &p.overlap(&q, None, &mut Vec::new())))
    }

    /// Shows at which scale two portraits differ, with one value a row: the terms of the sum for the
    /// Jensen-Shannon measures and the total variation, and the statistic `K` for [`Measure::Ks`].
    pub fn by_distance(self, a: &Portrait, b: &Portrait) -> Result<Vec<f64>> {
        self.check_portraits(&[a, b])?;
        let rows = 0..a.num_rows().max(b.num_rows());
        let measure = match self.measure {
            Measure::Ks => return Ok(rows.map(|row| ks::statistic(a, b, row)).collect()),
            Measure::Cramer => return Ok(cramer::terms(a, b).collect()),
            Measure::Hellinger | Measure::Bhattacharyya => {
                return Err(Error::invalid(format!(
                    "the measure {} is not a sum over distances; use js, cramer, total-variation or ks",
                    self.measure
                )));
            }
            Measure::JsDistance => Measure::Js,
            measure => measure,
        };
        let (p, q) = (Distribution::new(a, self), Distribution::new(b, self));
        let mut shared = Vec::new();
        Ok(rows
            .map(|row| terms::divergence(measure, &p.overlap(&q, Some(row), &mut shared)))
            .collect())
    }

    /// The measure for many pairs, each with the very bits that [`divergence`](Self::divergence) gives.
    pub fn pairwise(
        self,
        portraits: &[&Portrait],
        pairs: Pairs,
        progress: Progress,
    ) -> Result<Vec<f64>> {
        self.check_portraits(portraits)?;
        let mut grid = Grid::new(pairs, portraits.len())?;
        let all = 0..portraits.len();
        if matches!(self.measure, Measure::Ks | Measure::Cramer) {
            let value =
                if self.measure == Measure::Ks { ks::divergence } else { cramer::divergence };
            grid.fill(
                [&all, &all],
                PAIRS_PER_TASK,
                progress,
                || (),
                |(), i, j| progress.check().map(|()| value(portraits[i], portraits[j])),
            )?;
        } else {
            let catalogue = Catalogue::new(portraits, self, progress)?;
            grid.fill(
                [&all, &all],
                PAIRS_PER_TASK,
                progress,
                || catalogue.matcher(),
                |matcher, i, j| {
                    progress
                        .check()
                        .map(|()| terms::divergence(self.measure, &matcher.overlap(i, j)))
                },
            )?;
        }
        grid.finish(progress)
    }

    /// Refuses a resolution that makes no sense, or its absence where portraits are `sampled`.
    pub(crate) fn check(self, sampled: bool) -> Result<()> {
        let is_on_pairs = !matches!(self.measure, Measure::Ks | Measure::Js2018 | Measure::Cramer);
        let problem = match self.resolution {
            Some(resolution) if !(resolution > 0.0 && resolution <= 1e6) => {
                format!("resolution must be above 0 and at most 1000000, not {resolution}")
            }
            Some(_) if !is_on_pairs => format!("the measure {} takes no resolution", self.measure),
            None if self.measure == Measure::Cramer => return Ok(()),
            None if sampled && !is_on_pairs => {
                format!("the measure {} needs portraits from all sources", self.measure)
            }
            None if sampled => return Err(Error::invalid("portraits from a sample of sources do not estimate the divergence at exact shell sizes").advise("pass a resolution, such as {}", [Hint::number("resolution", 8.0)])),
            _ => return Ok(()),
        };
        Err(Error::invalid(problem))
    }

    /// Refuses before the search what would be refused after it.
    pub(crate) fn check_for(self, graphs: &[&Graph], options: &PortraitOptions) -> Result<()> {
        let is_sampled = |graph: &&Graph| matches!(options.sources, Sources::Sample { count, .. } if count < graph.num_nodes());
        self.check(graphs.iter().any(is_sampled))
    }

    fn check_portraits(self, portraits: &[&Portrait]) -> Result<()> {
        self.check(portraits.iter().any(|portrait| portrait.num_sources() < portrait.num_nodes()))?;
        check_alike(portraits.iter().copied().map(Item::Portrait)).map(drop)
    }
}
