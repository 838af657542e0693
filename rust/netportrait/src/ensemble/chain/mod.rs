//! The Markov chain of double-edge swaps, which both draws and counts the graphs of an ensemble.
//!
//! | Step | File |
//! | --- | --- |
//! | Split the nodes where their degrees force edges | `bands` |
//! | Set aside what every graph of the ensemble shares | `free` |
//! | Pick two stubs to exchange, and keep the onion layers | `moves` |
//! | Make the move in a simple graph | `swaps`, `edges` |
//! | Pick it with more care where most would be refused | `trades` |
//! | Run those for long enough to draw a sample | `walk` |
//! | Make the move in a multigraph, to count the simple graphs | `multigraph` |

mod bands;
mod edges;
mod free;
mod moves;
mod multigraph;
mod swaps;
mod trades;
mod walk;

pub(crate) use bands::bands;
pub(crate) use edges::Edges;
pub(crate) use free::FreePart;
pub(crate) use moves::{BATCH, Moves};
pub(crate) use multigraph::Multigraph;
pub(crate) use swaps::Swaps;
pub(crate) use walk::Walk;
