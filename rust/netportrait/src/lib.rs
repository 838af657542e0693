#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]
#![warn(missing_docs, missing_debug_implementations)]

pub mod compare;
#[doc(hidden)]
pub mod distributed;
pub mod ensemble;
pub mod error;
pub mod graph;
pub mod groups;
mod memory;
pub mod null;
pub mod onion;
mod parallel;
pub mod portrait;
mod progress;
#[cfg(feature = "read")]
pub mod read;
pub mod sample;
mod scan;
#[cfg(test)]
mod testing;

pub use compare::{
    Comparison, DivergenceMatrix, Measure, divergence, divergence_matrix, portrait_divergence,
};
pub use ensemble::{Model, best_model, description_length, ensemble_size, select_model};
pub use error::{Error, Result};
pub use graph::{Combine, Graph, GraphBuilder};
use memory::try_filled;
pub use null::NullTest;
pub use onion::onion_decomposition;
pub use portrait::{Collection, Portrait, PortraitOptions, portrait, portraits};
pub use progress::{Monitor, Progress};
pub use sample::{Sampler, rewire};
