//! Applying a measure to portraits, and the portraits that each can compare.

use rayon::prelude::*;

use super::distribution::{Catalogue, Distribution};
use super::pairs::{Grid, Pairs};
use super::sampling_bias::Sample;
use super::{Measure, cramer, ks, panels, terms};
use crate::error::Hint;
use crate::portrait::{Item, Sources, check_alike};
use crate::{Error, Graph, Portrait, PortraitOptions, Progress, Result};

/// Pairs of portraits in one task.
const PAIRS_PER_TASK: usize = 512;

/// Panels pay for their catalogue from this many pairs for each portrait.
const PAIRS_FOR_PANELS: usize = 2;

/// A measure, and how finely it tells shell sizes apart. A pair of portraits costs time in proportion
/// to their occupied cells.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Comparison {
    /// What to compute.
    pub measure: Measure,
    /// Merges the columns with the same `floor(resolution · log2 k)`, which removes most of the noise
    /// in large graphs. Portraits from a sample of sources need it, except with [`Measure::Cramer`].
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

    /// The measure between two portraits. If they come from independent samples of sources, the
    /// estimate of what the sampling adds is taken off.
    pub fn divergence(self, a: &Portrait, b: &Portrait) -> Result<f64> {
        self.check_portraits(&[a, b])?;
        let Self { measure, resolution } = self;
        Ok(match measure {
            Measure::Ks => ks::divergence(a, b),
            Measure::Cramer => cramer::divergence(a, b),
            _ => {
                let [p, q] = [a, b].map(|each| Distribution::new(each, measure, resolution));
                let value = terms::divergence(measure, &p.overlap(&q, None, &mut Vec::new()));
                self.samples(a, b).map_or(value, |[p, q]| p.correct(&q, measure, value))
            }
        })
    }

    /// Shows at which scale two portraits differ, with one value a row: the terms of the sum for the
    /// Jensen-Shannon measures and the total variation, those of the square for [`Measure::Cramer`],
    /// and the statistic `K` for [`Measure::Ks`]. Terms from samples of sources can fall below 0.
    pub fn by_distance(self, a: &Portrait, b: &Portrait) -> Result<Vec<f64>> {
        self.check_portraits(&[a, b])?;
        let rows = 0..a.num_rows().max(b.num_rows());
        let measure = match self.measure {
            Measure::Ks => return Ok(rows.map(|row| ks::statistic(a, b, row)).collect()),
            Measure::Cramer => return Ok(cramer::terms(a, b)),
            Measure::Hellinger | Measure::Bhattacharyya => {
                return Err(Error::invalid(format!(
                    "the measure {} is not a sum over distances; use js, cramer, total-variation or ks",
                    self.measure
                )));
            }
            Measure::JsDistance => Measure::Js,
            measure => measure,
        };
        let [p, q] = [a, b].map(|each| Distribution::new(each, measure, self.resolution));
        let mut shared = Vec::new();
        let term = |row| terms::divergence(measure, &p.overlap(&q, Some(row), &mut shared));
        let mut terms: Vec<f64> = rows.map(term).collect();
        if let Some([p, q]) = self.samples(a, b) {
            p.biases(&q, measure).for_each(|(row, bias)| terms[row] -= bias);
        }
        Ok(terms)
    }

    /// The measure for many pairs, each with the very bits that [`divergence`](Self::divergence) gives.
    pub fn pairwise(
        self,
        portraits: &[&Portrait],
        pairs: Pairs,
        progress: Progress,
    ) -> Result<Vec<f64>> {
        self.check_portraits(portraits)?;
        let mut grid = Grid::new(pairs, portraits.len(), progress)?;
        let all = 0..portraits.len();
        let one_by_one = |grid: &mut Grid, value: fn(&Portrait, &Portrait) -> f64| {
            let value = |(): &mut (), i: usize, j: usize| Ok(value(portraits[i], portraits[j]));
            grid.fill([&all, &all], PAIRS_PER_TASK, progress, || (), value)
        };
        match self.measure {
            Measure::Ks => one_by_one(&mut grid, ks::divergence)?,
            Measure::Cramer if grid.num_pairs() <= PAIRS_FOR_PANELS * portraits.len() => {
                one_by_one(&mut grid, cramer::divergence)?;
            }
            Measure::Cramer => {
                panels::fill(portraits, grid.lines([&all, &all]).collect(), progress)?
            }
            _ => self.fill_by_overlap(&mut grid, portraits, progress)?,
        }
        grid.finish(progress)
    }

    fn fill_by_overlap(
        self,
        grid: &mut Grid,
        portraits: &[&Portrait],
        progress: Progress,
    ) -> Result<()> {
        let (Self { measure, resolution }, all) = (self, 0..portraits.len());
        let catalogue = Catalogue::new(portraits, measure, resolution, progress)?;
        let sample = |each: &&Portrait| progress.check().map(|()| Sample::new(each, resolution));
        let any_sampled = portraits.iter().any(|portrait| portrait.is_sampled());
        let samples =
            any_sampled.then(|| portraits.par_iter().map(sample).collect::<Result<Vec<_>>>());
        let samples = samples.transpose()?;
        grid.fill(
            [&all, &all],
            PAIRS_PER_TASK,
            progress,
            || catalogue.matcher(),
            |matcher, i, j| {
                let value = terms::divergence(measure, &matcher.overlap(i, j));
                Ok(samples.as_ref().map_or(value, |all| all[i].correct(&all[j], measure, value)))
            },
        )
    }

    /// What the correction needs, if either portrait is from a sample of sources.
    fn samples(self, a: &Portrait, b: &Portrait) -> Option<[Sample; 2]> {
        (a.is_sampled() || b.is_sampled()).then(|| [a, b].map(|p| Sample::new(p, self.resolution)))
    }

    /// Refuses before the search what would be refused after it.
    pub(crate) fn check_for(self, graphs: &[&Graph], options: &PortraitOptions) -> Result<()> {
        let sample = |graph: &&Graph| match options.sources {
            Sources::Sample { count, .. } if count < graph.num_nodes() => Some(count),
            _ => None,
        };
        self.check(graphs.iter().find_map(sample))
    }

    fn check_portraits(self, portraits: &[&Portrait]) -> Result<()> {
        let sampled = portraits.iter().filter(|portrait| portrait.is_sampled());
        self.check(sampled.map(|portrait| portrait.num_sources()).min())?;
        check_alike(portraits.iter().copied().map(Item::Portrait)).map(drop)
    }

    /// Refuses a resolution that makes no sense, and samples that the measure cannot use.
    fn check(self, smallest_sample: Option<usize>) -> Result<()> {
        let measure = self.measure;
        let is_on_pairs = !matches!(measure, Measure::Ks | Measure::Js2018 | Measure::Cramer);
        Err(match (self.resolution, smallest_sample) {
            (Some(resolution), _) if !(resolution > 0.0 && resolution <= 1e6) => {
                let rule = format!("must be above 0 and at most 1000000, not {resolution}");
                Error::bad_option("resolution", rule)
            }
            (Some(_), _) if !is_on_pairs => {
                Error::invalid(format!("the measure {measure} takes no resolution"))
            }
            (_, Some(_)) if matches!(measure, Measure::Ks | Measure::Js2018) => {
                Error::invalid(format!("the measure {measure} needs portraits from all sources"))
            }
            (None, Some(_)) if is_on_pairs => Error::invalid(
                "portraits from a sample of sources do not estimate the divergence at exact shell sizes",
            )
            .advise(
                "pass a resolution, such as {}, or {}",
                [Hint::number("resolution", 8.0), Hint::choice("measure", Measure::Cramer)],
            ),
            (_, Some(1)) if measure == Measure::Cramer => Error::invalid("one source says nothing of the error of a sample")
                .advise("pass at least {}", [Hint::number("sources", 2.0)]),
            _ => return Ok(()),
        })
    }
}
