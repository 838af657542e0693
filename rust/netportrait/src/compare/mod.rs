//! Comparing portraits, and the graphs behind them (Bagrow and Bollt, 2019).

mod by_pair;
mod collection;
mod comparison;
mod cramer;
mod distribution;
mod embed;
pub(crate) mod estimate;
mod jackknife;
mod ks;
mod logarithm;
mod matrix;
mod measure;
pub(crate) mod pairs;
mod panels;
mod sampling_bias;
mod strips;
mod terms;
#[cfg(test)]
mod tests;

pub use collection::Binning;
pub use comparison::Comparison;
pub(crate) use cramer::row_weights;
pub use embed::{Column, Columns, Embedding, embed};
pub use estimate::{Estimate, EstimateOptions, estimate_divergence};
pub use matrix::DivergenceMatrix;
pub use measure::Measure;
pub use pairs::Pairs;

use crate::{Collection, Graph, PortraitOptions, Progress, Result, portraits};

/// The Portrait Divergence of two graphs, from 0 for equal portraits to 1. It takes a search from
/// every node of each, so O(N·E) time at worst. [`portrait_divergence`] has the options.
///
/// ```
/// use netportrait::{Graph, divergence};
///
/// let path = Graph::from_edges(3, &[[0, 1], [1, 2]])?;
/// let triangle = Graph::from_edges(3, &[[0, 1], [1, 2], [2, 0]])?;
/// assert!((divergence(&path, &triangle)? - 0.306099).abs() < 1e-6);
/// # Ok::<(), netportrait::Error>(())
/// ```
pub fn divergence(a: &Graph, b: &Graph) -> Result<f64> {
    portrait_divergence(a, b, &PortraitOptions::default(), Comparison::default(), Progress::NONE)
}

/// The [`divergence`] of all pairs of `graphs`. [`Collection::matrix`] has the options.
///
/// ```
/// use netportrait::{Graph, divergence, divergence_matrix};
///
/// let path = Graph::from_edges(3, &[[0, 1], [1, 2]])?;
/// let graphs = [path.clone(), Graph::from_edges(3, &[[0, 1]])?, path];
/// let matrix = divergence_matrix(&graphs)?;
/// assert_eq!(matrix[(0, 1)], divergence(&graphs[0], &graphs[1])?);
/// assert_eq!(matrix[(0, 2)], 0.0);
/// # Ok::<(), netportrait::Error>(())
/// ```
pub fn divergence_matrix<'a>(
    graphs: impl IntoIterator<Item = &'a Graph>,
) -> Result<DivergenceMatrix> {
    let (graphs, options) = (Vec::from_iter(graphs), PortraitOptions::default());
    Collection::new(graphs, &options)?.matrix(Comparison::default(), Progress::NONE)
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

/// [`Collection::divergences`] of these graphs. Unweighted ones have no use for `binning`.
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
    let collection = Collection::new(graphs.iter().copied(), options)?;
    collection.divergences(pairs, collection.weighted.then_some(binning), comparison, progress)
}
