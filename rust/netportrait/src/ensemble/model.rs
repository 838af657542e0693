//! The five models.

use strum::{Display, EnumString, VariantNames};

use crate::{Graph, GraphBuilder};

/// A family of random graphs that share some features of a given one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Display, EnumString, VariantNames)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
#[non_exhaustive]
pub enum Model {
    /// The configuration model keeps each node's degree.
    Cm,
    /// The correlated configuration model also keeps the number of edges between any two degrees.
    Ccm,
    /// The layered configuration model keeps each node's degree and onion layer, and the number of
    /// edges between any two layers.
    Lcm,
    /// The layered and correlated model keeps each node's degree and layer, and the number of edges
    /// between any two such pairs.
    Lccm,
    /// The baseline of Erdős and Rényi keeps only the numbers of nodes and edges.
    Er,
}

impl Model {
    /// The four configuration models, from the simplest.
    pub const CONFIGURATION: [Self; 4] = [Self::Cm, Self::Ccm, Self::Lcm, Self::Lccm];

    /// Whether the model keeps onion layers.
    pub fn is_layered(self) -> bool {
        matches!(self, Self::Lcm | Self::Lccm)
    }

    /// Whether nodes of different degrees are in different groups.
    pub fn is_correlated(self) -> bool {
        matches!(self, Self::Ccm | Self::Lccm)
    }
}

/// The numbers of node pairs that may be joined and of edges, in a graph whose edges go both ways.
pub(super) fn pairs_and_edges(graph: &Graph) -> (u64, u64) {
    let ways = 1 + u64::from(graph.is_directed());
    (graph.num_pairs() / ways, graph.num_edges() as u64 / ways)
}

/// A builder of graphs with the nodes, sides and kind of edges that `graph` has.
pub(crate) fn builder_like(graph: &Graph) -> GraphBuilder<'_> {
    GraphBuilder::new(graph.num_nodes()).directed(graph.is_directed()).sides(graph.sides())
}
