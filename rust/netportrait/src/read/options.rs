//! What a caller can say about a file.

use super::Format;
use crate::graph::Weighting;
use crate::{Combine, Error, Result};

/// Which values are the weights.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Weight {
    /// None. A matrix with entries other than 0 and 1 is then an error.
    #[default]
    Unstated,
    /// None, even in a matrix.
    Ignored,
    /// The file's own: its weight column or attribute, or the entries of a matrix.
    Own,
    /// Those of this column or attribute.
    Named(String),
}

impl Weight {
    pub(super) fn is_wanted(&self) -> bool {
        matches!(self, Self::Own | Self::Named(_))
    }

    /// The name asked for. "weight" is no name of its own: it stands for the file's weights.
    pub(super) fn name(&self) -> Option<&str> {
        match self {
            Self::Named(name) if !name.eq_ignore_ascii_case("weight") => Some(name),
            _ => None,
        }
    }

    /// Whether weights are wanted from a format whose weights have no name.
    pub(super) fn unnamed(&self, format: &str) -> Result<bool> {
        match self.name() {
            None => Ok(self.is_wanted()),
            Some(name) => Err(Error::invalid(format!(
                "{format} has no attribute {name:?}; pass weight=True for its own weights"
            ))),
        }
    }
}

/// How to read a file. Whatever is left out is found from the content.
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    /// The format.
    pub format: Option<Format>,
    /// The encoding, such as `windows-1252`, of a file that is not UTF-8 and has no byte-order mark.
    pub encoding: Option<String>,
    /// What separates fields. A space stands for any run of spaces and tabs.
    pub delimiter: Option<char>,
    /// The decimal mark: a point or a comma.
    pub decimal: Option<char>,
    /// The characters that make a line a comment; `#` and `%` by default.
    pub comments: Option<String>,
    /// How many lines to skip above a table.
    pub skip_rows: usize,
    /// Whether the first row of a table names its columns.
    pub header: Option<bool>,
    /// Names for the first columns of a table, in place of any header.
    pub columns: Option<Vec<String>>,
    /// The column in which edges start.
    pub source: Option<String>,
    /// The column in which edges end.
    pub target: Option<String>,
    /// Which values are the weights.
    pub weight: Weight,
    /// How those become lengths, and how repeated edges merge.
    pub weighting: Weighting,
    /// Whether the graph is directed, whatever the file declares. In a directed graph, an edge
    /// that the file declares undirected goes both ways.
    pub directed: Option<bool>,
    /// The column or attribute that holds each edge's layer or time.
    pub by: Option<String>,
    /// The width of a time window: a number, or a duration such as `15m`, `7d` or `1 month`.
    pub window: Option<String>,
    /// Whether each graph also has the edges of those before it.
    pub cumulative: bool,
    /// The layout of dates other than ISO 8601, as for `strptime`.
    pub date_format: Option<String>,
}

impl ReadOptions {
    pub(super) fn check(&self) -> Result<()> {
        let separates = |mark: char| mark.is_ascii() && !"\"\r\n".contains(mark);
        let problem = if !self.delimiter.is_none_or(separates) {
            "the delimiter must be an ASCII character other than a quote or a line end"
        } else if !matches!(self.decimal, None | Some('.' | ',')) {
            "the decimal mark must be a point or a comma"
        } else if !self.comment_marks().is_ascii() {
            "comment marks must be ASCII characters"
        } else if self.source.is_some() != self.target.is_some() {
            "pass source= and target= together"
        } else if self.weighting.combine == Combine::Count && self.weight.is_wanted() {
            "combine=\"count\" takes its weights from the repeats of each edge; leave out weight="
        } else {
            return Ok(());
        };
        Err(Error::invalid(problem))
    }

    pub(super) fn comment_marks(&self) -> &str {
        self.comments.as_deref().unwrap_or("#%")
    }

    /// Whether the caller speaks of columns, which a matrix does not have.
    pub(super) fn names_columns(&self) -> bool {
        self.columns.is_some() || self.source.is_some() || self.by.is_some()
    }
}
