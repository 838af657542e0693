//! The one error type of the crate.

mod message;

use std::fmt::{self, Display};
use std::{io, path::PathBuf, str::FromStr};

pub use message::{Hint, Message, Part, Value};
use strum::VariantNames;

/// The result of every call that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call failed: a [kind](Self::kind), a [place](Self::place), and [hints](Self::hints) at the
/// options that would mend it. It prints as one line with all three.
///
/// ```
/// use netportrait::error::ErrorKind;
/// use netportrait::graph::{Matrix, MatrixOptions};
///
/// let matrix = Matrix::from_dense(2, &[0.0, 0.5, 0.5, 0.0])?;
/// let error = matrix.to_graph(MatrixOptions::default()).unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::Ambiguous);
/// assert_eq!(error.hints()[0].option, "weight");
/// # Ok::<(), netportrait::Error>(())
/// ```
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// The caller cancelled the work through its [`Monitor`](crate::Monitor).
    Interrupted,

    /// An allocation whose size follows from the input was refused.
    OutOfMemory {
        /// What the memory was for.
        what: &'static str,
        /// How much was asked for.
        bytes: u128,
    },

    /// The graph has no nodes.
    EmptyGraph,

    /// An argument is out of range, or does not fit the others.
    Invalid(Message),

    /// The input has two readings, and the caller must pick one.
    Ambiguous(Message),

    /// The input is past a stated limit.
    TooLarge(Message),

    /// A numerical method did not reach its tolerance.
    NoConvergence(&'static str),

    /// A weight cannot be a length.
    BadWeight {
        /// The names of the edge's nodes.
        ends: [String; 2],
        /// The weight as given.
        weight: f64,
        /// The rule that it breaks.
        rule: Message,
    },

    /// One graph of a collection is at fault.
    InCollection {
        /// Its position, from 0.
        index: usize,
        /// What is wrong with it.
        source: Box<Error>,
    },

    /// The content of a file is at fault.
    InFile {
        /// The file's name.
        file: String,
        /// The line, from 1, if the fault has one.
        line: Option<usize>,
        /// What is wrong there.
        source: Box<Error>,
    },

    /// A file could not be opened, read or written.
    Io {
        /// The file.
        path: PathBuf,
        /// The system's reason.
        source: io::Error,
    },
}

/// What went wrong, wherever it did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The work was cancelled.
    Interrupted,
    /// Memory was refused.
    OutOfMemory,
    /// The input or an option is wrong.
    Invalid,
    /// The input has two readings.
    Ambiguous,
    /// The input is past a stated limit.
    TooLarge,
    /// A numerical method failed.
    NoConvergence,
    /// The system could not open, read or write a file.
    Io(io::ErrorKind),
}

/// Where it went wrong, as far as that is known.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Place {
    /// The position of the graph in its collection, from 0.
    pub graph: Option<usize>,
    /// The name of the file.
    pub file: Option<String>,
    /// The line in that file, from 1.
    pub line: Option<usize>,
}

impl Error {
    /// The kind of fault.
    pub fn kind(&self) -> ErrorKind {
        match self {
            Self::Interrupted => ErrorKind::Interrupted,
            Self::OutOfMemory { .. } => ErrorKind::OutOfMemory,
            Self::EmptyGraph | Self::Invalid(_) | Self::BadWeight { .. } => ErrorKind::Invalid,
            Self::Ambiguous(_) => ErrorKind::Ambiguous,
            Self::TooLarge(_) => ErrorKind::TooLarge,
            Self::NoConvergence(_) => ErrorKind::NoConvergence,
            Self::InCollection { source, .. } | Self::InFile { source, .. } => source.kind(),
            Self::Io { source, .. } => ErrorKind::Io(source.kind()),
        }
    }

    /// The graph, file and line at fault.
    pub fn place(&self) -> Place {
        match self {
            Self::InCollection { index, source } => Place { graph: Some(*index), ..source.place() },
            Self::InFile { file, line, source } => {
                Place { file: Some(file.clone()), line: *line, ..source.place() }
            }
            Self::Io { path, .. } => {
                Place { file: Some(path.display().to_string()), ..Place::default() }
            }
            _ => Place::default(),
        }
    }

    /// The options that the message advises on, in its order.
    pub fn hints(&self) -> Vec<Hint> {
        let hint = |part| if let Part::Hint(hint) = part { Some(hint) } else { None };
        self.message().into_iter().filter_map(hint).collect()
    }

    /// The whole line in parts, for a front end that spells options and graphs in its own way.
    pub fn message(&self) -> Message {
        match self {
            Self::Interrupted => "interrupted".into(),
            Self::OutOfMemory { what, bytes } => {
                let gigabytes = *bytes as f64 / 1e9;
                format!("{what} needs {gigabytes:.1} GB of memory, which is not available").into()
            }
            Self::EmptyGraph => "the graph has no nodes; it needs at least one".into(),
            Self::Invalid(message) | Self::Ambiguous(message) | Self::TooLarge(message) => {
                message.clone()
            }
            Self::NoConvergence(what) => {
                format!("{what} did not converge; please report this graph").into()
            }
            Self::BadWeight { ends: [from, to], weight, rule } => {
                Message::from(format!("edge ({from}, {to}) has the weight {weight:?}; "))
                    .then(rule.clone())
            }
            Self::InCollection { index, source } => {
                Message::fill("{}: ", [Part::Graph(*index)]).then(source.message())
            }
            Self::InFile { file, line, source } => {
                let line = line.map(|line| format!(", line {line}")).unwrap_or_default();
                Message::from(format!("{file}{line}: ")).then(source.message())
            }
            Self::Io { path, source } => format!("{}: {source}", path.display()).into(),
        }
    }

    pub(crate) fn invalid(cause: impl Into<Message>) -> Self {
        Self::Invalid(cause.into())
    }

    pub(crate) fn ambiguous(cause: impl Into<Message>) -> Self {
        Self::Ambiguous(cause.into())
    }

    pub(crate) fn too_large(cause: impl Into<Message>) -> Self {
        Self::TooLarge(cause.into())
    }

    /// An option whose value breaks a `rule`, such as "must be above 0, not -1".
    pub(crate) fn bad_option(option: &'static str, rule: impl Into<Message>) -> Self {
        Self::Invalid(Message::fill("{} ", [Part::Option(option)]).then(rule))
    }

    /// Adds a way out after the cause. Each `{}` of `advice` stands for one of `hints`.
    #[must_use]
    pub(crate) fn advise<const N: usize>(mut self, advice: &'static str, hints: [Hint; N]) -> Self {
        if let Self::Invalid(message)
        | Self::Ambiguous(message)
        | Self::TooLarge(message)
        | Self::BadWeight { rule: message, .. } = &mut self
        {
            *message = std::mem::take(message).then("; ").then(Message::fill(advice, hints));
        }
        self
    }

    /// Blames the graph at `index` of a collection, unless the failure is no graph's fault.
    pub(crate) fn in_collection(self, index: usize) -> Self {
        match self {
            Self::Interrupted | Self::OutOfMemory { .. } => self,
            _ => Self::InCollection { index, source: Box::new(self) },
        }
    }

    /// Turns a position among some graphs of a collection into one among all.
    pub(crate) fn renumbered(self, position: impl Fn(usize) -> usize) -> Self {
        match self {
            Self::InCollection { index, source } => source.in_collection(position(index)),
            _ => self,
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

impl Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.message().fmt(out)
    }
}

// The message holds that of any source, so a chain would repeat it.
impl std::error::Error for Error {}

/// An enum whose variants have names.
#[doc(hidden)]
pub trait Choice: FromStr + VariantNames {}

impl<T: FromStr + VariantNames> Choice for T {}

/// Reads the name of a choice such as a measure, in any letter case; the error lists the choices.
#[doc(hidden)]
pub fn parse_option<T: Choice>(option: &str, value: &str) -> Result<T> {
    value.parse().or_else(|_| value.to_lowercase().parse()).map_err(|_| {
        let choices = T::VARIANTS.join(", ");
        Error::invalid(format!("unknown {option} {value:?}; choose from {choices}"))
    })
}
