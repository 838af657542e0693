//! The one error type of the crate.

use std::{io, path::PathBuf, str::FromStr};

use strum::VariantNames;

/// The result of every call that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call failed. Each message names the cause, the place and, where there is one, the fix.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The caller cancelled the work through its [`Monitor`](crate::Monitor).
    #[error("interrupted")]
    Interrupted,

    /// An allocation whose size follows from the input was refused.
    #[error("{what} needs {:.1} GB of memory, which is not available", *bytes as f64 / 1e9)]
    OutOfMemory {
        /// What the memory was for.
        what: &'static str,
        /// How much was asked for.
        bytes: u128,
    },

    /// The graph has no nodes.
    #[error("the graph has no nodes; it needs at least one")]
    EmptyGraph,

    /// A weight cannot be a length.
    #[error("edge ({}, {}) has the weight {weight:?}; {rule}", ends[0], ends[1])]
    BadWeight {
        /// The names of the edge's nodes.
        ends: [String; 2],
        /// The weight as given.
        weight: f64,
        /// The rule that it breaks.
        rule: &'static str,
    },

    /// An argument is out of range, or does not fit the others.
    #[error("{0}")]
    Invalid(String),

    /// The input has two readings, and the caller must pick one.
    #[error("{0}")]
    Ambiguous(String),

    /// The input is past a stated limit.
    #[error("{0}")]
    TooLarge(String),

    /// A numerical method did not reach its tolerance.
    #[error("{0} did not converge; please report this graph")]
    NoConvergence(&'static str),

    /// One graph of a collection is at fault.
    #[error("graph {index}: {source}")]
    InCollection {
        /// Its position, from 0.
        index: usize,
        /// What is wrong with it.
        source: Box<Error>,
    },

    /// The content of a file is at fault.
    #[error("{file}{}: {source}", line.map(|line| format!(", line {line}")).unwrap_or_default())]
    InFile {
        /// The file's name.
        file: String,
        /// The line, from 1, if the fault has one.
        line: Option<usize>,
        /// What is wrong there.
        source: Box<Error>,
    },

    /// A file could not be opened, read or written.
    #[error("{}: {source}", path.display())]
    Io {
        /// The file.
        path: PathBuf,
        /// The system's reason.
        source: io::Error,
    },
}

impl Error {
    /// Blames the graph at `index` of a collection, unless the failure is no graph's fault.
    pub fn in_collection(self, index: usize) -> Self {
        match self {
            Self::Interrupted | Self::OutOfMemory { .. } => self,
            _ => Self::InCollection { index, source: Box::new(self) },
        }
    }

    /// Drops the position, for a collection that the caller never saw.
    pub(crate) fn alone(self) -> Self {
        match self {
            Self::InCollection { source, .. } => *source,
            _ => self,
        }
    }
}

/// Reads the value of an option such as `measure`; the error lists the choices.
pub fn parse_option<T: FromStr + VariantNames>(option: &str, value: &str) -> Result<T> {
    value.parse().map_err(|_| {
        let choices = T::VARIANTS.join(", ");
        Error::Invalid(format!("unknown {option} {value:?}; choose from {choices}"))
    })
}
