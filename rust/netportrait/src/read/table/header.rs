//! Which row, if any, names the columns.

use super::roles::{known_pairs, simplified};
use super::{Body, MAX_TITLES, Table};
use crate::error::Hint;
use crate::read::fault::{Parsed, ambiguous};
use crate::read::labels::are_distinct;
use crate::read::numbers::{is_missing, is_number, small_integer};
use crate::read::records::{BLANKS, Records, Row};
use crate::read::text::lines;

#[derive(Default)]
pub(super) struct Header {
    /// Empty if there is no header. A column of row names is called "".
    pub names: Vec<String>,
    /// Whether the names hold a known pair.
    pub names_ends: bool,
    /// The row of the head that holds the first edge.
    pub first_edge: usize,
    /// The header as it comes again where files were joined, unless such a row could be an edge.
    pub repeat: Option<Vec<String>>,
}

impl Header {
    pub fn find(table: &Table) -> Parsed<Self> {
        let stated = table.has_header();
        if matches!(table.body, Body::Frame(_)) {
            return Ok(Self::at(table, 0));
        } else if stated == Some(false) || (stated.is_none() && table.dialect.declares_edges()) {
            return Ok(Self::default());
        }
        let rows = 0..table.head.len().min(MAX_TITLES);
        let is_named = |&row: &usize| {
            let (top, below) = (&table.head[row], &table.head[row + 1..]);
            let fits = top.fields.len() + 1 >= table.width && top.fields.len() <= table.width;
            (fits || table.dialect.delimiter != BLANKS) && names_columns(table, top, below)
        };
        match rows.clone().find(is_named) {
            Some(row) if table.are_titles(row) => return Ok(Self::at(table, row)),
            Some(row) if stated.is_none() => {
                let cause = "this line looks like a header, but the rows above it could be edges";
                return Err(ambiguous(table.head[row].at, cause).advise(
                    "skip them with {}, or pass {}",
                    [Hint::any("skip_rows"), Hint::flag("header", false)],
                ));
            }
            _ => {}
        }
        if let Some(header) = Self::commented(table, |top| names_columns(table, top, &table.head)) {
            return Ok(header);
        }
        let is_header = |&row: &usize| {
            table.are_titles(row) && (heads_numbers(table, row) || is_written_so(table, row))
        };
        let is_tabbed = |top: &Row| table.dialect.delimiter == b'\t' && is_text(top, &table.head);
        let is_full = |&row: &usize| table.head[row].fields.len() > 1;
        let first_full = stated.map(|_| rows.clone().find(is_full).unwrap_or(0));
        Ok(match rows.rev().find(is_header).or(first_full) {
            Some(row) => Self::at(table, row),
            None => Self::commented(table, is_tabbed).unwrap_or_default(),
        })
    }

    fn at(table: &Table, row: usize) -> Self {
        let (top, below) = (&table.head[row], &table.head[row + 1..]);
        let mut names: Vec<_> = top.fields.iter().map(|name| name.to_string()).collect();
        let others = || below.iter().filter(|row| row.fields != top.fields);
        let is_node = |name: &String| {
            let is_alike = |other: &str| other == name || (is_number(name) && is_number(other));
            others().any(|row| is_alike(row.get(0)) || is_alike(row.get(1)))
        };
        let repeat = Some(names.clone()).filter(|names| !names.iter().take(2).all(is_node));
        if heads_row_names(table, row) {
            names.insert(0, String::new());
        }
        names.resize(names.len().max(table.width.min(top.width)), String::new());
        let repeat = repeat.filter(|_| matches!(table.body, Body::Text(_)));
        Self { names_ends: !known_pairs(&names).is_empty(), names, first_edge: row + 1, repeat }
    }

    /// The last comment above the rows that has their width, and passes `is_header`.
    fn commented(table: &Table, is_header: impl Fn(&Row) -> bool) -> Option<Self> {
        let comments = lines(table.dialect.preamble).filter_map(|line| {
            let line = line.trim_start_matches(|mark| table.options.comment_marks().contains(mark));
            let mut records = Records::new(line.trim_start(), table.dialect.delimiter, "");
            if !records.advance().ok()? || records.row.width == 1 {
                records = Records::new(line, BLANKS, "");
                records.advance().ok()?;
                known_pairs(&records.row.fields).first()?;
            }
            (records.row.fields.len() == table.width && is_header(&records.row))
                .then_some(records.row)
        });
        let names: Vec<_> = comments.last()?.fields.iter().map(|name| name.to_string()).collect();
        Some(Self { names_ends: !known_pairs(&names).is_empty(), names, ..Self::default() })
    }
}

impl Table<'_> {
    /// Whether the rows above this one can be no edges, or an empty line sets them apart.
    pub(super) fn are_titles(&self, row: usize) -> bool {
        let (Body::Text(records), Some(last)) = (&self.body, self.head[..row].last()) else {
            return row == 0;
        };
        let gap = &records.text()[last.end..self.head[row].at];
        let is_set_apart = gap.trim_start_matches('\n').contains(['\n', '\r'])
            || (gap.starts_with('\n') && !records.text()[..last.end].ends_with('\r'));
        let could_be_edge = |above: &Row| {
            above.fields.len() == self.width && !above.get(0).is_empty() && !above.get(1).is_empty()
        };
        (is_set_apart && self.options.header.is_none())
            || !self.head[..row].iter().any(could_be_edge)
    }
}

/// Whether names are those that pandas, Polars and R give to columns that have none.
pub(super) fn are_default(names: &[impl AsRef<str>]) -> bool {
    let count = |prefix: &str, first: u32| {
        let number = |name: &str| name.strip_prefix(prefix).and_then(small_integer);
        names.iter().zip(first..).all(|(name, n)| number(name.as_ref()) == Some(n))
    };
    let schemes = [("", 0), ("column_", 0), ("column_", 1), ("V", 1), ("X", 1)];
    names.len() > 1 && schemes.iter().any(|&(prefix, first)| count(prefix, first))
}

/// Whether a row holds a name that the caller gave, or a known pair that is not two of the nodes.
fn names_columns(table: &Table, top: &Row, below: &[Row]) -> bool {
    let options = table.options;
    if options.source.is_none() && top.fields.iter().take(4).all(|field| is_number(field)) {
        return false;
    }
    let has = |name: &str| top.fields.iter().any(|field| simplified(field) == simplified(name));
    if let (Some(source), Some(target), None) = (&options.source, &options.target, &options.columns)
    {
        return has(source) && has(target);
    }
    let Some(&ends) = known_pairs(&top.fields).first() else {
        let given = [options.weight.name(), options.by.as_deref()];
        let is_top = table.head.len() == below.len() + 1 || top.fields.len() == table.width;
        return is_top && given.into_iter().flatten().any(has) && is_text(top, below);
    };
    let is_letter = |name: &str| name.chars().count() == 1 && !is_number(name);
    let among_letters = is_letter(top.get(ends[0]))
        && top.width == 2
        && below.iter().all(|row| is_letter(row.get(0)));
    simplified(top.get(ends[0])) == "source"
        || !(among_letters || has_number(top) || is_like_nodes(top, ends, below))
}

/// Whether a row has a number, other than the 0 by which pandas calls the values of a stacked table.
pub(super) fn has_number(row: &Row) -> bool {
    let is_series = row.fields.len() > 2 && row.fields.last().is_some_and(|last| last == "0");
    let words = row.fields.len() - usize::from(is_series && row.get(0).len() > 1);
    row.fields[..words].iter().any(|field| is_number(field))
}

/// As `node1 node2` is above `node3 node4`.
fn is_like_nodes(top: &Row, ends: [usize; 2], below: &[Row]) -> bool {
    let stem = |name: &str| name.trim_end_matches(char::is_numeric).to_owned();
    let stems = ends.map(|end| stem(top.get(end)));
    let mut others = below.iter().filter(|row| row.fields != top.fields);
    others.any(|row| ends.iter().any(|&end| stems.contains(&stem(row.get(end)))))
}

/// Whether a row is words, of which the first two are not nodes below.
fn is_text(top: &Row, below: &[Row]) -> bool {
    let is_node = |name: &str| {
        let mut others = below.iter().filter(|row| row.fields != top.fields);
        !name.is_empty() && others.any(|row| row.get(0) == name || row.get(1) == name)
    };
    !has_number(top) && !is_node(top.get(0)) && !is_node(top.get(1))
}

/// Whether a row is text above a column of numbers, among which a few may be flawed.
fn heads_numbers(table: &Table, row: usize) -> bool {
    let (top, below) = (&table.head[row], &table.head[row + 1..]);
    let holds_numbers = |column: usize| {
        let values = below.iter().map(|row| row.get(column)).filter(|value| !is_missing(value));
        let is_word = !is_number(top.get(column)) && !is_missing(top.get(column));
        (is_word || (column == 0 && top.get(0).is_empty()))
            && 4 * values.clone().filter(|value| is_number(value)).count() > 3 * values.count()
    };
    top.fields.len() == table.width && is_text(top, below) && (0..table.width).any(holds_numbers)
}

/// Whether a row is a header as pandas, Polars and R write it for a table of their own.
fn is_written_so(table: &Table, row: usize) -> bool {
    let (top, below) = (&table.head[row], &table.head[row + 1..]);
    let has_index = top.get(0).is_empty();
    if !are_default(&top.fields[usize::from(has_index)..]) {
        return top.is_quoted(0) && !has_number(top) && heads_row_names(table, row);
    }
    let mut others = below.iter().filter(|row| row.fields != top.fields).peekable();
    let is_numbered = |row: &Row| (0..2).any(|end| small_integer(row.get(end)).is_some());
    match top.get(0) {
        "0" => heads_row_names(table, row) || (others.peek().is_some() && !others.any(is_numbered)),
        _ => has_index || !is_like_nodes(top, [0, 1], below),
    }
}

/// Whether a header lacks a name for a first column that names the rows, as R's does.
pub(super) fn heads_row_names(table: &Table, row: usize) -> bool {
    let (top, below) = (&table.head[row], &table.head[row + 1..]);
    top.width > 1
        && top.width + 1 == table.width
        && are_distinct(below.iter().map(|row| row.get(0)))
}
