//! Compare networks by their portraits, and describe them by configuration models.
//!
//! Long calls run on the current rayon pool and take a [`Progress`], through which another thread
//! can watch or cancel them. Results never depend on the number of threads.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod error;
pub mod graph;
mod memory;
mod progress;

pub use error::{Error, Result, parse_option};
pub use graph::{Combine, Graph, GraphBuilder};
pub use memory::try_filled;
pub use progress::{Monitor, Progress};
