//! The description length of a graph under one model.

use std::f64::consts::LN_2;

use super::constraints::{Constraints, Group, NodeType};
use super::factorials::{Factorials, ln_choose};
use super::formula::{Formula, add_up, without_colourings};
use super::model::{Model, pairs_and_edges};
use super::simple::{Counter, Estimate, SimpleCount};
use super::{matrices, mean_field};
use crate::onion::Onion;
use crate::{Graph, Progress, Result};

/// How to count graphs and edge matrices.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Method {
    /// The exact size of the ensemble, and the maximum-entropy estimate of the matrices.
    #[default]
    Exact,
    /// The paper's approximations, reconstructed from its prose. They undercount the layered
    /// ensembles, so the total is not the length of any code.
    MeanField,
    /// As [`Exact`](Self::Exact), but of the simple graphs alone, without the matchings that have
    /// loops or repeated edges. Their number is estimated by a Markov chain.
    Simple(SimpleCount),
}

/// The bits that it takes to send a graph by way of a model.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct DescriptionLength {
    /// The model.
    pub model: Model,
    /// `log Ω`: the bits that pick the graph out of its ensemble.
    pub entropy: f64,
    /// The standard error of the entropy under [`Method::Simple`], and otherwise 0.
    pub standard_error: f64,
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

/// The length under [`Model::Er`].
pub(super) fn baseline(graph: &Graph) -> DescriptionLength {
    let (pairs, edges) = pairs_and_edges(graph);
    DescriptionLength {
        model: Model::Er,
        entropy: ln_choose(pairs, edges) / LN_2,
        standard_error: 0.0,
        type_bits: 0.0,
        matrix_bits: 0.0,
        edge_list_bits: 2.0 * edges as f64 * (graph.num_nodes() as f64).log2(),
    }
}

/// The length of a graph under one model, given its `onion` if that has layers. A count of simple
/// graphs stops early at a length that `is_enough`.
pub(super) fn describe(
    graph: &Graph,
    model: Model,
    onion: Option<&Onion>,
    method: Method,
    is_enough: impl Fn(&DescriptionLength) -> bool,
    progress: Progress,
) -> Result<DescriptionLength> {
    if model == Model::Er {
        return progress.advance(1.0).map(|()| baseline(graph));
    }
    let first = if matches!(method, Method::Simple(_)) { 0.01 } else { 0.5 };
    let (setup, count) = (progress.part(first), progress.part(1.0 - first));
    let onion = onion.filter(|_| model.is_layered());
    let constraints = Constraints::with_onion(graph, model, onion, setup)?;
    let ln_matrices = match (matrices::equal_rows(constraints.groups()), method) {
        (None, _) => 0.0,
        (Some(rows), Method::MeanField) => mean_field::ln_matrices(&rows),
        (Some(rows), _) => matrices::ln_count(&rows, progress)?,
    };
    let parameters = DescriptionLength {
        model,
        type_bits: ln_type_assignments(&constraints) / LN_2,
        matrix_bits: ln_matrices / LN_2,
        ..baseline(graph)
    };
    let exactly = |nats: f64| Estimate { bits: nats / LN_2, error: 0.0 };
    let with_size = |size: Estimate| DescriptionLength {
        entropy: size.bits,
        standard_error: size.error,
        ..parameters
    };
    Ok(with_size(match method {
        Method::Exact => exactly(Formula::new(&constraints).ln(count)?),
        Method::MeanField => {
            let ln_colouring = |group: &Group| mean_field::ln_colouring(&constraints, group, count);
            let ln_colourings = add_up(constraints.groups(), count, ln_colouring)?;
            exactly(without_colourings(&constraints).ln() + ln_colourings)
        }
        Method::Simple(settings) => {
            let counter = Counter::new(graph, model, &constraints, onion, count.part(0.0))?;
            counter.estimate(&settings, |size| is_enough(&with_size(size)), count)?
        }
    }))
}

/// The ways to pick the `T` occupied types among all pairs of a degree and a layer, then their
/// sizes `N_t`, and then which nodes have which:
/// `C((k_max + 1) l_max, T) · C(N + T - 1, N) · N! / Π N_t!`. Each side has its own.
fn ln_type_assignments(constraints: &Constraints) -> f64 {
    let group = |kind: &NodeType| &constraints.groups()[kind.group as usize];
    let of_side = |side: Option<bool>| {
        let types = constraints.types().iter().filter(|kind| group(kind).side == side);
        let layers = group(types.clone().next_back()?).layer;
        let degrees = types.clone().map(|kind| kind.degree + 1).max()?;
        let (nodes, occupied) = (types.clone().map(|kind| kind.count).sum(), types.clone().count());
        let mut assignments = Factorials::default();
        assignments.multiply(nodes, 1);
        types.for_each(|kind| assignments.divide(kind.count, 1));
        let (nodes, occupied) = (u64::from(nodes), occupied as u64);
        let choices = ln_choose(u64::from(degrees) * u64::from(layers), occupied);
        Some(choices + ln_choose(nodes + occupied - 1, nodes) + assignments.ln())
    };
    [None, Some(false), Some(true)].into_iter().filter_map(of_side).sum()
}
