//! Description lengths, and the model that gives the shortest.

use std::f64::consts::LN_2;

use rayon::prelude::*;

use super::factorials::{Factorials, accurate_sum, ln_choose};
use super::formula::{Formula, without_colourings};
use super::{Constraints, Group, Model, fourier, matrices, mean_field, pairs_and_edges};
use crate::onion::{Onion, peel, require_undirected};
use crate::{Error, Graph, Progress, Result};

/// Totals this close, relative to their size, are a tie.
const TIE: f64 = 1e-9;

/// How to count graphs and edge matrices.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Method {
    /// The exact size of the ensemble, and the maximum-entropy estimate of the matrices.
    #[default]
    Exact,
    /// The paper's approximations, reconstructed from its prose. They undercount the layered
    /// ensembles, so the total is not the length of any code.
    MeanField,
}

/// The bits that it takes to send a graph by way of a model.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DescriptionLength {
    /// The model.
    pub model: Model,
    /// `log Ω`: the bits that pick the graph out of its ensemble.
    pub entropy: f64,
    /// The bits for every node's type.
    pub type_bits: f64,
    /// The bits for the edge matrix.
    pub matrix_bits: f64,
    /// `2E log N`: the bits of a plain list of edges, for comparison.
    pub edge_list_bits: f64,
}

impl DescriptionLength {
    /// The bits that specify the ensemble.
    pub fn parameter_bits(&self) -> f64 {
        self.type_bits + self.matrix_bits
    }

    /// The whole length.
    pub fn total(&self) -> f64 {
        self.entropy + self.parameter_bits()
    }

    /// The total as a share of the list of edges; NaN for a graph without edges.
    pub fn compression_factor(&self) -> f64 {
        if self.edge_list_bits > 0.0 { self.total() / self.edge_list_bits } else { f64::NAN }
    }
}

/// The result of [`select_model`].
#[derive(Clone, Debug, PartialEq)]
pub struct Selection {
    /// The candidate with the least total. Of those that tie, it is the first in [`Model`]'s order.
    pub best: Model,
    /// One length for each candidate, in [`Model`]'s order.
    pub lengths: Vec<DescriptionLength>,
    /// The length under [`Model::Er`], which can be shorter than the best candidate's.
    pub baseline: DescriptionLength,
}

/// The description length of a graph under one model, in time close to `O(N + E)`.
///
/// ```
/// use netportrait::ensemble::Method;
/// use netportrait::{Graph, Model, Progress, description_length};
///
/// // The inner nodes of this path can trade ends: two graphs, one bit.
/// let path = Graph::from_edges(4, &[[0, 1], [1, 2], [2, 3]])?;
/// let length = description_length(&path, Model::Lcm, Method::Exact, Progress::NONE)?;
/// assert!((length.entropy - 1.0).abs() < 1e-12);
/// # Ok::<(), netportrait::Error>(())
/// ```
///
/// # Errors
/// If the graph has no nodes or has an edge that goes one way only, or if a solver fails.
pub fn description_length(
    graph: &Graph,
    model: Model,
    method: Method,
    progress: Progress,
) -> Result<DescriptionLength> {
    Ok(select_model(graph, &[model], method, progress)?.lengths[0])
}

/// Finds which of `models` describes a graph in the fewest bits.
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
    require_undirected(graph)?;
    let mut models = models.to_vec();
    models.sort_unstable();
    models.dedup();
    let layered = models.iter().any(|model| model.is_layered());
    let onion = layered.then(|| peel(graph, progress.part(0.1))).transpose()?;
    let each = progress.part(0.9).each_of(models.len());
    let describe = |&model: &Model| describe(graph, model, onion.as_ref(), method, each);
    let lengths: Vec<_> = models.par_iter().map(describe).collect::<Result<_>>()?;

    let totals = lengths.iter().map(DescriptionLength::total);
    let least = totals.fold(f64::INFINITY, f64::min);
    let best = lengths.iter().find(|length| length.total() - least <= TIE * least.abs());
    let none = || Error::invalid("models is empty; name at least one");
    Ok(Selection { best: best.ok_or_else(none)?.model, lengths, baseline: baseline(graph) })
}

fn baseline(graph: &Graph) -> DescriptionLength {
    let (pairs, edges) = pairs_and_edges(graph);
    DescriptionLength {
        model: Model::Er,
        entropy: ln_choose(pairs, edges) / LN_2,
        type_bits: 0.0,
        matrix_bits: 0.0,
        edge_list_bits: 2.0 * edges as f64 * (graph.num_nodes() as f64).log2(),
    }
}

fn describe(
    graph: &Graph,
    model: Model,
    onion: Option<&Onion>,
    method: Method,
    progress: Progress,
) -> Result<DescriptionLength> {
    if model == Model::Er {
        return Ok(baseline(graph));
    }
    let constraints = Constraints::with_onion(graph, model, onion, progress.part(0.5))?;
    let rows = matrices::equal_rows(constraints.groups().iter().map(Group::stubs));
    let ln_matrices = match (rows, method) {
        (None, _) => 0.0,
        (Some(rows), Method::Exact) => matrices::ln_count(&rows, progress)?,
        (Some(rows), Method::MeanField) => mean_field::ln_matrices(&rows),
    };
    Ok(DescriptionLength {
        model,
        entropy: ln_size(&constraints, method, progress.part(0.5))? / LN_2,
        type_bits: ln_type_assignments(&constraints) / LN_2,
        matrix_bits: ln_matrices / LN_2,
        ..baseline(graph)
    })
}

fn ln_size(constraints: &Constraints, method: Method, progress: Progress) -> Result<f64> {
    match method {
        Method::Exact => {
            let Formula { factorials, sums } = Formula::new(constraints);
            let ln_sums = add_up(&sums, progress, |sum| fourier::ln_sum(sum, progress))?;
            // Ω is at least 1, whatever rounding says.
            Ok((factorials.ln() + ln_sums).max(0.0))
        }
        Method::MeanField => {
            let ln_colouring =
                |group: &Group| mean_field::ln_colouring(constraints, group, progress);
            let ln_colourings = add_up(constraints.groups(), progress, ln_colouring)?;
            Ok(without_colourings(constraints).ln() + ln_colourings)
        }
    }
}

/// Evaluates the terms in parallel and adds them in order.
fn add_up<T: Sync>(
    items: &[T],
    progress: Progress,
    term: impl Fn(&T) -> Result<f64> + Sync,
) -> Result<f64> {
    let each = progress.each_of(items.len());
    let terms = items.par_iter().map(|item| each.advance(1.0).and_then(|()| term(item)));
    Ok(accurate_sum(terms.collect::<Result<Vec<_>>>()?))
}

/// The ways to pick the `T` occupied types among all pairs of a degree and a layer, then their
/// sizes `N_t`, and then which nodes have which:
/// `C((k_max + 1) l_max, T) · C(N + T - 1, N) · N! / Π N_t!`.
fn ln_type_assignments(constraints: &Constraints) -> f64 {
    let types = constraints.types();
    let (nodes, occupied) = (constraints.node_types().len() as u64, types.len() as u64);
    let degrees = types.iter().map(|kind| kind.degree + 1).max().unwrap_or(1);
    let layers = constraints.groups().last().map_or(1, |group| group.layer);
    let mut assignments = Factorials::default();
    assignments.multiply(nodes as u32, 1);
    types.iter().for_each(|kind| assignments.divide(kind.count, 1));
    ln_choose(u64::from(degrees) * u64::from(layers), occupied)
        + ln_choose(nodes + occupied - 1, nodes)
        + assignments.ln()
}
