//! The model that gives the shortest description.

use std::borrow::Cow;

use rayon::prelude::*;

use super::length::{DescriptionLength, Method, baseline, describe};
use super::model::{Model, builder_like};
use super::simple::SimpleCount;
use crate::onion::{peel, require_undirected};
use crate::{Error, Graph, Progress, Result};

/// Totals this close, relative to their size, are a tie.
const TIE: f64 = 1e-9;
/// A lead of less than this many standard errors is not settled.
const SETTLED: f64 = 2.0;
/// A rough count may stop this many standard errors from the baseline. That is past what its way up
/// or its way down would give alone, and the true count lies between those.
const BEYOND_DOUBT: f64 = 6.0;

/// The result of [`select_model`] or [`best_model`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Selection {
    /// The candidate with the least total. Of those that tie, it is the first in [`Model`]'s order.
    pub best: Model,
    /// The candidates that trail the best by less than two standard errors of the difference.
    pub rivals: Vec<Model>,
    /// One length for each model that was asked for, in [`Model`]'s order.
    pub lengths: Vec<DescriptionLength>,
    /// The length under [`Model::Er`].
    pub baseline: DescriptionLength,
    /// If [`best_model`] had to check a lead of the baseline, the rough lengths by simple counts.
    pub simple_lengths: Vec<DescriptionLength>,
}

/// The description length of a graph under one model.
///
/// The time is close to `O(N + E)`. [`Method::Simple`] takes some hundreds or thousands of steps of a
/// Markov chain for each edge, and four times as many for half the tolerance, in `O(N + E)` memory.
///
/// ```
/// use netportrait::ensemble::{Method, SimpleCount};
/// use netportrait::{Graph, Model, Progress, description_length};
///
/// // The inner nodes of this path can trade ends: two graphs, one bit.
/// let path = Graph::from_edges(4, &[[0, 1], [1, 2], [2, 3]])?;
/// let length = description_length(&path, Model::Lcm, Method::Exact, Progress::NONE)?;
/// assert!((length.entropy - 1.0).abs() < 1e-12);
///
/// // Six nodes of degree 2 make 70 simple graphs.
/// let ring = Graph::from_edges(6, &[[0, 1], [1, 2], [2, 3], [3, 4], [4, 5], [5, 0]])?;
/// let method = Method::Simple(SimpleCount::default().with_tolerance(0.02));
/// let length = description_length(&ring, Model::Cm, method, Progress::NONE)?;
/// assert!((length.entropy - 70f64.log2()).abs() < 4.0 * length.standard_error);
/// # Ok::<(), netportrait::Error>(())
/// ```
///
/// # Errors
/// If the graph has no nodes or has an edge that goes one way only, if a solver fails, or if a count
/// of simple graphs would take too long.
pub fn description_length(
    graph: &Graph,
    model: Model,
    method: Method,
    progress: Progress,
) -> Result<DescriptionLength> {
    Ok(describe_all(graph, &[model], method, |_| false, progress)?[0])
}

/// Finds which of `models` describes a graph in the fewest bits. They are described in parallel, each
/// at the cost of [`description_length`].
///
/// ```
/// use netportrait::ensemble::Method;
/// use netportrait::{Graph, Model, Progress, select_model};
///
/// let edges: Vec<_> = (1..1023).map(|child| [(child - 1) / 2, child]).collect();
/// let tree = Graph::from_edges(1023, &edges)?;
/// let selection = select_model(&tree, &Model::CONFIGURATION, Method::Exact, Progress::NONE)?;
/// assert_eq!(selection.best, Model::Lcm);
/// # Ok::<(), netportrait::Error>(())
/// ```
///
/// # Errors
/// If `models` is empty, and as [`description_length`].
pub fn select_model(
    graph: &Graph,
    models: &[Model],
    method: Method,
    progress: Progress,
) -> Result<Selection> {
    if models.is_empty() {
        return Err(Error::bad_option("models", "is empty; name at least one"));
    }
    let mut models = models.to_vec();
    models.sort_unstable();
    models.dedup();
    let lengths = describe_all(graph, &models, method, |_| false, progress)?;
    let (best, rivals) = rank(&lengths);
    Ok(Selection { best, rivals, lengths, baseline: baseline(graph), simple_lengths: Vec::new() })
}

/// Finds the best of the four configuration models, or the baseline if that is shorter than all.
///
/// The baseline counts simple graphs, so it wins only against counts of simple graphs. If it leads
/// under [`Method::Exact`], those are estimated with a fixed seed until the lead is settled.
/// [`Method::MeanField`] follows the paper, in which the baseline does not compete.
///
/// ```
/// use netportrait::ensemble::{Method, best_model};
/// use netportrait::{Graph, Model, Progress};
///
/// let edges: Vec<_> = (0..30).flat_map(|a| (0..a).map(move |b| [a, b])).collect();
/// let complete = Graph::from_edges(30, &edges)?;
/// assert_eq!(best_model(&complete, Method::Exact, Progress::NONE)?.best, Model::Er);
/// # Ok::<(), netportrait::Error>(())
/// ```
///
/// # Errors
/// As [`description_length`].
pub fn best_model(graph: &Graph, method: Method, progress: Progress) -> Result<Selection> {
    let first = if method == Method::Exact { 0.5 } else { 1.0 };
    let mut selection = select_model(graph, &Model::CONFIGURATION, method, progress.part(first))?;
    let baseline = selection.baseline;
    let against_baseline = |lengths: &[DescriptionLength]| rank(&[lengths, &[baseline]].concat());
    match method {
        Method::Simple(_) => {
            (selection.best, selection.rivals) = against_baseline(&selection.lengths)
        }
        Method::Exact if against_baseline(&selection.lengths).0 == Model::Er => {
            let is_enough = |length: &DescriptionLength| {
                (length.total() - baseline.total()).abs() > BEYOND_DOUBT * length.standard_error
            };
            let method = Method::Simple(SimpleCount::without_limit());
            let lengths =
                describe_all(graph, &Model::CONFIGURATION, method, is_enough, progress.part(0.5))?;
            if let (Model::Er, rivals) = against_baseline(&lengths) {
                (selection.best, selection.rivals) = (Model::Er, rivals);
            }
            selection.simple_lengths = lengths;
        }
        Method::Exact => progress.advance(0.5)?,
        Method::MeanField => {}
    }
    Ok(selection)
}

fn describe_all(
    graph: &Graph,
    models: &[Model],
    method: Method,
    is_enough: impl Fn(&DescriptionLength) -> bool + Sync,
    progress: Progress,
) -> Result<Vec<DescriptionLength>> {
    require_undirected(graph)?;
    let mut graph = Cow::Borrowed(graph);
    if let Method::Simple(settings) = method {
        settings.check()?;
        if graph.is_directed() {
            let edges: Vec<_> = graph.edges().collect();
            graph = Cow::Owned(builder_like(&graph).directed(false).build(&edges)?);
        }
    }
    let layered = models.iter().any(|model| model.is_layered());
    let onion = layered.then(|| peel(&graph, progress.part(0.05))).transpose()?;
    let each = progress.part(0.95).each_of(models.len());
    let describe = |&model| describe(&graph, model, onion.as_ref(), method, &is_enough, each);
    // All are kept before the first error is picked, so that it does not depend on the threads.
    let lengths: Vec<_> = models.par_iter().with_max_len(1).map(describe).collect();
    lengths.into_iter().collect()
}

/// The best of some lengths, and its rivals.
fn rank(lengths: &[DescriptionLength]) -> (Model, Vec<Model>) {
    let least = lengths.iter().map(DescriptionLength::total).fold(f64::INFINITY, f64::min);
    let ties = |length: &&DescriptionLength| length.total() - least <= TIE * least.abs();
    let best = lengths.iter().find(ties).unwrap_or(&lengths[0]);
    let is_close = |length: &&DescriptionLength| {
        length.total() - least < SETTLED * length.standard_error.hypot(best.standard_error)
    };
    let rivals = lengths.iter().filter(|length| is_close(length) && !ties(length));
    (best.model, rivals.map(|length| length.model).collect())
}
