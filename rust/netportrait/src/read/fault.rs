//! Errors that carry a byte offset, which becomes a line number only once a read has failed.

use std::fmt::{self, Display};

use crate::Error;
use crate::error::Hint;

pub(super) type Parsed<T> = Result<T, Fault>;

#[derive(Debug)]
pub(super) struct Fault {
    pub at: Option<usize>,
    pub error: Box<Error>,
    /// The name of a node at fault, for whoever can find its place.
    pub name: Option<Box<str>>,
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self { at: None, error: Box::new(error), name: None }
    }
}

impl Fault {
    #[cold]
    pub fn new(at: usize, error: Error) -> Self {
        Self { at: Some(at), error: Box::new(error), name: None }
    }

    /// Adds a way out, with one of `hints` for each `{}`.
    #[cold]
    pub fn advise<const N: usize>(self, advice: &'static str, hints: [Hint; N]) -> Self {
        Self { error: Box::new(self.error.advise(advice, hints)), ..self }
    }

    /// Names the file, unless the failure is not the file's.
    pub fn in_file(self, file: &str, line: Option<usize>) -> Error {
        match *self.error {
            Error::Interrupted | Error::OutOfMemory { .. } => *self.error,
            _ => Error::InFile { file: file.into(), line, source: self.error },
        }
    }
}

#[cold]
pub(super) fn invalid(at: usize, message: impl Into<String>) -> Fault {
    Fault::new(at, Error::invalid(message.into()))
}

#[cold]
pub(super) fn ambiguous(at: usize, message: impl Into<String>) -> Fault {
    Fault::new(at, Error::ambiguous(message.into()))
}

/// A user's text as a message shows it: quoted, escaped and cut short.
pub(super) struct Quoted<'a>(pub &'a str);

impl Display for Quoted<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.0.char_indices().nth(60) {
            Some((end, _)) => write!(out, "{:?}...", &self.0[..end]),
            None => write!(out, "{:?}", self.0),
        }
    }
}

/// The first few of `names`, for a message.
pub(super) fn listed(names: &[impl AsRef<str>]) -> String {
    const SHOWN: usize = 20;
    let shown = names.iter().take(SHOWN);
    let mut parts: Vec<_> = shown.map(|n| Quoted(n.as_ref()).to_string()).collect();
    if names.len() > SHOWN {
        parts.push("...".into());
    }
    if parts.is_empty() {
        return "none".into();
    }
    parts.join(", ")
}
