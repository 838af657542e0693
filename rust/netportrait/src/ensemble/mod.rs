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
//! [`Method::Simple`] estimates the number of simple graphs alone.
//!
//! In a two-mode graph, a node's [side](crate::Graph::sides) is part of its group and of its type.

pub(crate) mod chain;
mod colourings;
mod constraints;
mod exact;
mod factorials;
mod formula;
mod fourier;
mod length;
mod limit;
mod matrices;
mod mean_field;
mod model;
mod recurrence;
mod selection;
mod simple;
mod tally;
#[cfg(test)]
mod tests;
mod tilt;

pub use constraints::{Block, Colour, Constraints, Group, NodeType};
pub use exact::{EnsembleSize, ensemble_size};
pub use length::{DescriptionLength, Method};
pub use limit::DEFAULT_MAX_SECONDS;
pub use model::Model;
pub(crate) use model::builder_like;
pub use selection::{Selection, best_model, description_length, select_model};
pub use simple::SimpleCount;
