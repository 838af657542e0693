//! The divergences within a collection, and which bins each of its pairs gets.

use strum::{EnumString, VariantNames};

use super::pairs::{Grid, Pairs};
use super::{Comparison, DivergenceMatrix, Measure, by_pair};
use crate::portrait::{Collection, needs_weights};
use crate::{Portrait, Progress, Result};

/// The share of the work that goes to searching when all items are graphs, roughly.
const SEARCHING: f64 = 0.8;

/// Where the bins of a collection of weighted graphs come from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, EnumString, VariantNames)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Binning {
    /// Each pair has its own, so each value is the divergence of that pair alone.
    #[default]
    Pair,
    /// One set serves all. That is faster, and keeps a metric a metric.
    Shared,
}

impl Comparison {
    fn default_binning(self) -> Binning {
        if self.measure == Measure::Cramer { Binning::Shared } else { Binning::Pair }
    }
}

impl Collection<'_> {
    /// The divergences of all pairs, with bins for each pair, or shared ones for [`Measure::Cramer`].
    pub fn matrix(&self, comparison: Comparison, progress: Progress) -> Result<DivergenceMatrix> {
        let values = self.divergences(Pairs::Square, None, comparison, progress)?;
        Ok(DivergenceMatrix { len: self.items.len(), values })
    }

    /// The divergences of many pairs, laid out as `pairs` says. Each graph is searched once where
    /// memory allows.
    pub fn divergences(
        &self,
        pairs: Pairs,
        binning: Option<Binning>,
        comparison: Comparison,
        progress: Progress,
    ) -> Result<Vec<f64>> {
        self.check_comparison(binning, comparison)?;
        if !self.is_by_pair(binning, comparison) {
            return self.on_shared_rows(pairs, comparison, progress);
        }
        let (positions, graphs) = self.graphs();
        let by_pair = |pairs, progress| {
            by_pair::divergences(&graphs, pairs, self.options, comparison, progress)
                .map_err(|error| error.renumbered(|index| positions[index]))
        };
        if graphs.len() == self.items.len() {
            return by_pair(pairs, progress);
        }
        // A pair with a ready portrait has that portrait's bins, and a pair of graphs has its own.
        let (half, all) = (progress.part(0.5), Vec::from_iter(0..self.items.len()));
        let mut grid = Grid::new(pairs, all.len(), progress)?;
        grid.place(&all, pairs, &self.on_shared_rows(pairs, comparison, half)?);
        grid.place(&positions, pairs.among(&positions), &by_pair(pairs.among(&positions), half)?);
        grid.finish(progress)
    }

    /// Refuses before any search what would be refused after it.
    #[doc(hidden)]
    pub fn check_comparison(&self, binning: Option<Binning>, comparison: Comparison) -> Result<()> {
        if binning.is_some() && !self.weighted && !self.items.is_empty() {
            return Err(needs_weights("binning"));
        }
        comparison.check_for(&self.graphs().1, self.options)
    }

    /// Whether there are pairs of graphs that get bins of their own.
    pub(crate) fn is_by_pair(&self, binning: Option<Binning>, comparison: Comparison) -> bool {
        self.weighted
            && binning.unwrap_or(comparison.default_binning()) == Binning::Pair
            && self.options.edges().is_none()
            && self.items.iter().filter_map(|item| item.graph()).count() > 1
    }

    fn on_shared_rows(
        &self,
        pairs: Pairs,
        comparison: Comparison,
        progress: Progress,
    ) -> Result<Vec<f64>> {
        let searching = SEARCHING * self.graphs().1.len() as f64 / self.items.len().max(1) as f64;
        let portraits = self.portraits(progress.part(searching))?;
        let portraits: Vec<&Portrait> = portraits.iter().map(|portrait| &**portrait).collect();
        comparison.pairwise(&portraits, pairs, progress.part(1.0 - searching))
    }
}
