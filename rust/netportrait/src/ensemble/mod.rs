//! Four configuration models of a graph: their sizes, and the description lengths that they give.
//!
//! The models are those of Hébert-Dufresne, Young, Daniels, Kirkley and Allard, "Network
//! compression with configuration models and the minimum description length", Phys. Rev. E 110,
//! 034305 (2024). Each fixes every node's degree `k`, puts the nodes into groups, and fixes the
//! number `e(s,t)` of edges between groups `s` and `t`. The layered ones also fix every node's
//! [onion layer](crate::onion). The size of an ensemble is the number of stub matchings that meet
//! these [`Constraints`], divided by `Π k!`:
//!
//! ```text
//! Ω = Π_s F_s / ( Π_{s<t} e(s,t)! · Π_s 2^e(s,s) · e(s,s)! )
//!
//! without layers:  F_s = (Σ k)! / Π k!
//! with layers:     F_s = R! · B! · G! · W,   W = Σ Π 1 / (r! b! g!)
//! ```
//!
//! `R`, `B` and `G` are the group's totals of red, black and green stubs, and `W` sums over the ways
//! to give each of its nodes counts `(r, b, g)` that keep it in its layer and add up to the totals.
//! Matchings with loops and repeated edges count too, so `Ω` is a fraction, and `1/Ω` is the chance
//! that a random matching gives the observed graph.
//!
//! The formula is written once, in `formula.rs`, as a ratio of factorials times some sums `W`.
//! [`ensemble_size`] evaluates it in whole numbers and [`description_length`] in logarithms.

mod colourings;
mod constraints;
mod exact;
mod factorials;
mod formula;
mod fourier;
mod length;
mod matrices;
mod mean_field;
mod recurrence;
#[cfg(test)]
mod tests;
mod tilt;

use strum::{Display, EnumString, VariantNames};

pub(crate) use constraints::most_stubs;
pub use constraints::{Block, Colour, Constraints, Group, NodeType};
pub use exact::{DEFAULT_MAX_SECONDS, EnsembleSize, ensemble_size};
pub use length::{DescriptionLength, Method, Selection, description_length, select_model};

/// A family of random graphs that share some features of a given one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Display, EnumString, VariantNames)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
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

/// The numbers of node pairs and of edges in a graph whose edges all go both ways.
fn pairs_and_edges(graph: &crate::Graph) -> (u64, u64) {
    let nodes = graph.num_nodes() as u64;
    let arcs = graph.adjacency().values().len() as u64;
    (nodes * (nodes - 1) / 2, arcs / 2)
}
