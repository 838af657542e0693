//! What a caller can say about a file.

use strum::{Display, EnumString, VariantNames};

use super::Format;
use crate::error::{Hint, Message, Part};
use crate::graph::Weighting;
use crate::{Combine, Error, Result};

/// Which values are the weights.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Weight {
    /// None. It is then an error if the network lies in the weights: in a matrix with entries other
    /// than 0 and 1, or in a complete graph.
    #[default]
    Unstated,
    /// None, for work that has no use for lengths. A table with a row for every pair of nodes is
    /// still asked about its zeros.
    Unused,
    /// None, whatever the file holds.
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

    pub(super) fn name(&self) -> Option<&str> {
        if let Self::Named(name) = self { Some(name) } else { None }
    }

    /// Whether weights are wanted from a format whose weights have no name but "weight".
    pub(super) fn unnamed(&self, format: &str) -> Result<bool> {
        match self.name() {
            Some(name) if !name.eq_ignore_ascii_case("weight") => {
                Err(Error::invalid(format!("{format} has no attribute {name:?}"))
                    .advise("pass {} for its own weights", [Hint::flag("weight", true)]))
            }
            _ => Ok(self.is_wanted()),
        }
    }
}

/// What becomes of names in a table that differ only in letter case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, VariantNames)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Case {
    /// They are different.
    Keep,
    /// They are the same, and spelled as the first of them is.
    Fold,
}

/// What a time that is a number counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, VariantNames)]
#[non_exhaustive]
pub enum TimeUnit {
    /// Seconds.
    #[strum(serialize = "s")]
    Seconds,
    /// Thousandths of a second.
    #[strum(serialize = "ms")]
    Milliseconds,
    /// Millionths.
    #[strum(serialize = "us")]
    Microseconds,
    /// Billionths.
    #[strum(serialize = "ns")]
    Nanoseconds,
}

/// How to read a file. Whatever is left out is found from the content.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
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
    /// Whether the graph has two kinds of node: the rows and the columns of a matrix, the two end
    /// columns of a table, or the values of the node attribute `bipartite` or `type`.
    pub bipartite: Option<bool>,
    /// What a table writes for "no edge". The other node of such a row stays. Without this, markers
    /// such as `NA` are an error; an empty list takes them for names.
    pub missing: Option<Vec<String>>,
    /// Without this, names in a table that differ only in letter case are an error.
    pub case: Option<Case>,
    /// The column or attribute that holds each edge's layer or time.
    pub by: Option<String>,
    /// The width of a time window: a number, or a duration such as `15m`, `7d` or `1 month`.
    pub window: Option<String>,
    /// Whether each graph also has the edges of those before it.
    pub cumulative: bool,
    /// The layout of dates other than ISO 8601, as for `strptime`.
    pub date_format: Option<String>,
    /// The unit of times that are numbers, if the window is a duration. By default it is the second,
    /// and times too large for that are an error.
    pub time_unit: Option<TimeUnit>,
    /// Whether the weights are read only to see if they differ.
    pub(super) is_probe: bool,
}

impl ReadOptions {
    pub(super) fn check(&self) -> Result<()> {
        let separates = |mark: char| {
            mark.is_ascii() && !mark.is_ascii_alphanumeric() && !"\"\r\n".contains(mark)
        };
        let of_times = [
            ("window", self.window.is_some()),
            ("cumulative", self.cumulative),
            ("date_format", self.date_format.is_some()),
            ("time_unit", self.time_unit.is_some()),
        ];
        Err(if !self.delimiter.is_none_or(separates) {
            Error::bad_option(
                "delimiter",
                "must be an ASCII character other than a letter, a digit, a quote or a line end",
            )
        } else if !matches!(self.decimal, None | Some('.' | ',')) {
            Error::bad_option("decimal", "must be a point or a comma")
        } else if !self.comment_marks().is_ascii() {
            Error::bad_option("comments", "must be ASCII characters")
        } else if self.source.is_some() != self.target.is_some() {
            Error::invalid(Message::fill(
                "pass {} and {} together",
                ["source", "target"].map(Hint::any),
            ))
        } else if let (Some(option), None) = (first_given(of_times), &self.by) {
            Error::bad_option(option, "needs a column of times")
                .advise("name it with {}", [Hint::any("by")])
        } else if self.weighting.combine == Combine::Count && self.weight.is_wanted() {
            return self.weighting.check(true);
        } else {
            return Ok(());
        })
    }

    /// Refuses the options for tables that are not among those which `what` `takes`.
    pub(super) fn check_only(&self, takes: &[&str], what: &str) -> Result<()> {
        let given = [
            ("delimiter", self.delimiter.is_some()),
            ("decimal", self.decimal.is_some()),
            ("comments", self.comments.is_some()),
            ("skip_rows", self.skip_rows > 0),
            ("header", self.header.is_some()),
            ("columns", self.columns.is_some()),
            ("source", self.source.is_some()),
            ("missing", self.missing.is_some()),
            ("case", self.case.is_some()),
        ];
        match first_given(given.into_iter().filter(|(option, _)| !takes.contains(option))) {
            None => Ok(()),
            Some(option) => {
                let parts = [Part::Hint(Hint::any(option)), Part::Text(what.into())];
                Err(Error::invalid(Message::fill("{} does not apply to {}; leave it out", parts)))
            }
        }
    }

    pub(super) fn reads_weights(&self) -> bool {
        self.is_probe || self.weight.is_wanted()
    }

    #[inline(always)]
    pub(super) fn takes_weight(&self, weight: f64) -> bool {
        weight >= 0.0 || (weight < 0.0 && (self.is_probe || self.weighting.negative.is_some()))
    }

    pub(super) fn comment_marks(&self) -> &str {
        self.comments.as_deref().unwrap_or("#%")
    }

    /// Whether the caller speaks of columns, which a matrix does not have.
    pub(super) fn names_columns(&self) -> bool {
        self.columns.is_some()
            || self.source.is_some()
            || self.by.is_some()
            || self.weight.unnamed("").is_err()
    }
}

fn first_given(options: impl IntoIterator<Item = (&'static str, bool)>) -> Option<&'static str> {
    options.into_iter().find_map(|(option, is_given)| is_given.then_some(option))
}
