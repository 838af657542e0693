//! Comparing portraits, and the graphs behind them (Bagrow and Bollt, 2019).

mod by_pair;
mod cramer;
mod distribution;
mod ks;
mod logarithm;
mod measure;
mod pairs;
mod terms;
#[cfg(test)]
mod tests;

pub use measure::{Comparison, Measure};
pub use pairs::Pairs;
use strum::{EnumString, VariantNames};

use crate::portrait::{Bins, are_weighted};
use crate::{Graph, Portrait, PortraitOptions, Progress, Result, portraits};

/// Where the bins of a collection of weighted graphs come from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, EnumString, VariantNames)]
#[strum(serialize_all = "lowercase")]
pub enum Binning {
    /// Each pair has its own, so each value is the [`portrait_divergence`] of that pair.
    #[default]
    Pair,
    /// One set serves all. That is faster, and makes [`Measure::JsDistance`] a metric.
    Shared,
}

/// The Portrait Divergence of two graphs, or another [`Measure`].
///
/// ```
/// use netportrait::{Comparison, Graph, PortraitOptions, Progress, portrait_divergence};
///
/// let path = Graph::from_edges(3, &[[0, 1], [1, 2]])?;
/// let triangle = Graph::from_edges(3, &[[0, 1], [1, 2], [2, 0]])?;
/// let (options, comparison) = (PortraitOptions::default(), Comparison::default());
/// let divergence = portrait_divergence(&path, &triangle, &options, comparison, Progress::NONE)?;
/// assert!((divergence - 0.306099).abs() < 1e-6);
/// # Ok::<(), netportrait::Error>(())
/// ```
pub fn portrait_divergence(
    a: &Graph,
    b: &Graph,
    options: &PortraitOptions,
    comparison: Comparison,
    progress: Progress,
) -> Result<f64> {
    comparison.check_for(&[a, b], options)?;
    let both = portraits(&[a, b], options, progress)?;
    comparison.divergence(&both[0], &both[1])
}

/// The divergences of many pairs of graphs, laid out as `pairs` says. Each graph is searched once
/// where memory allows.
///
/// ```
/// use netportrait::compare::{Binning, Pairs, pairwise_divergence};
/// use netportrait::{Graph, Progress};
///
/// let path = Graph::from_edges(3, &[[0, 1], [1, 2]])?;
/// let triangle = Graph::from_edges(3, &[[0, 1], [1, 2], [2, 0]])?;
/// let graphs = [&path, &triangle, &path];
/// let (options, comparison) = Default::default();
/// let values =
///     pairwise_divergence(&graphs, Pairs::Condensed, Binning::Pair, &options, comparison, Progress::NONE)?;
/// assert_eq!(values, [values[0], 0.0, values[0]]);
/// # Ok::<(), netportrait::Error>(())
/// ```
pub fn pairwise_divergence(
    graphs: &[&Graph],
    pairs: Pairs,
    binning: Binning,
    options: &PortraitOptions,
    comparison: Comparison,
    progress: Progress,
) -> Result<Vec<f64>> {
    comparison.check_for(graphs, options)?;
    if are_weighted(graphs)? && binning == Binning::Pair && !matches!(options.bins, Bins::Edges(_))
    {
        return by_pair::divergences(graphs, pairs, options, comparison, progress);
    }
    let portraits = portraits(graphs, options, progress.part(0.8))?;
    comparison.pairwise(&portraits.iter().collect::<Vec<&Portrait>>(), pairs, progress.part(0.2))
}
