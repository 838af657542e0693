//! Random graphs from the [models](crate::ensemble) of a graph, and small random changes to one.
//!
//! The four configuration models share one Markov chain of double-edge swaps, whose limit is uniform
//! on the simple graphs that it can reach. For the plain and the correlated model those are all that
//! meet the constraints. For the layered ones no proof is known. The Erdős-Rényi model is drawn
//! directly. A running chain takes about 40 bytes an edge, or up to 140 where a bit for each pair of
//! nodes is faster.

mod pairs;
mod rewire;
mod sampler;

pub(crate) use pairs::stream;
pub use rewire::{Rewiring, rewire};
pub use sampler::Sampler;
