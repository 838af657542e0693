//! Where a list of edges starts, and what its columns are called.

use std::borrow::Cow;

use super::doubts::ENOUGH;
use super::roles::{known_ends, simplified};
use super::{MAX_TITLES, Row, Table};
use crate::read::fault::{Parsed, ambiguous};
use crate::read::labels::are_distinct;
use crate::read::numbers::{is_missing, is_number, small_integer};
use crate::read::records::{BLANKS, Records, is_rule};
use crate::read::text::lines;

#[derive(Default)]
pub(super) struct Header {
    pub names: Option<Vec<String>>,
    /// The row of the sample that holds the first edge.
    pub first_edge: usize,
}

impl Header {
    fn at(table: &Table, row: usize) -> Self {
        let mut names: Vec<String> =
            table.sample[row].fields.iter().map(|n| n.to_string()).collect();
        if heads_row_names(table, row) {
            names.insert(0, String::new());
        }
        Self { names: Some(names), first_edge: row + 1 }
    }
}

/// Whether a row is a header as R writes it and pandas prints it, with no name for the first
/// column, which names the rows.
fn heads_row_names(table: &Table, row: usize) -> bool {
    let (header, below) = (&table.sample[row], &table.sample[row + 1..]);
    let is_quoted = |row: &Row| table.text[row.at..].starts_with('"');
    let has_default_names = header.fields.iter().zip(1..).all(|(name, number)| {
        name.strip_prefix(['V', 'X']).and_then(small_integer) == Some(number)
    });
    let is_from_r = !header.fields.iter().any(|name| is_number(name))
        && (has_default_names || (is_quoted(header) && below.iter().all(is_quoted)));
    let is_from_pandas = header.counts_from(0) && below.len() >= ENOUGH && counts_rows(below);
    (is_from_r || is_from_pandas)
        && header.fields.len() > 1
        && !below.is_empty()
        && below.iter().all(|row| row.fields.len() == header.fields.len() + 1)
        && are_distinct(below.iter().map(|row| row.get(0)))
}

/// Whether the first column is 0, 1, 2, ... or 1, 2, 3, ...
fn counts_rows(rows: &[Row]) -> bool {
    let counts_from =
        |first| rows.iter().zip(first..).all(|(row, n)| small_integer(row.get(0)) == Some(n));
    !rows.is_empty() && (counts_from(0) || counts_from(1))
}

/// The names of a header, without the `0` that pandas gives to the values of a stacked table.
pub(super) fn without_series_name<T: AsRef<str>>(fields: &[T]) -> &[T] {
    match fields {
        [names @ .., last] if names.len() >= 2 && last.as_ref() == "0" => names,
        names => names,
    }
}

/// Whether a rule with a stroke for each field follows this row, as in Markdown.
fn is_underlined(table: &Table, row: usize) -> bool {
    let (header, next) = (&table.sample[row], table.sample.get(row + 1));
    let gap = &table.text[header.end..next.map_or(table.text.len(), |next| next.at)];
    lines(gap).next().is_some_and(|line| {
        let strokes = line.split(|mark| !"-=".contains(mark)).filter(|part| !part.is_empty());
        // Dashes under every row are a grid.
        is_rule(line)
            && strokes.count() == header.fields.len()
            && (line.contains(['|', '=']) || !is_set_apart(table, row + 1))
    })
}

/// A header that its names give away, in a row or in a comment above the rows.
pub(super) fn find_named(table: &Table) -> Parsed<Option<Header>> {
    if table.options.header == Some(false) {
        return Ok(None);
    }
    let mut rows = 0..table.sample.len().min(MAX_TITLES);
    let names =
        |&row: &usize| names_columns(table, &table.sample[row].fields, &table.sample[row + 1..]);
    let Some(row) = rows.find(names) else {
        return Ok(commented(table));
    };
    let header = &table.sample[row];
    let could_be_edge = |above: &Row| {
        above.fields.len() == header.fields.len()
            && above.fields.iter().all(|field| !field.is_empty())
    };
    if row > 0 && !is_set_apart(table, row - 1) && table.sample[..row].iter().any(could_be_edge) {
        return Err(ambiguous(
            header.at,
            "this line looks like a header, but the rows above it \
            could be edges; skip them with skip_rows=, or pass header=False",
        ));
    }
    Ok(Some(Header::at(table, row)))
}

fn commented(table: &Table) -> Option<Header> {
    let comment = lines(table.preamble).filter_map(|line| {
        let line = line.trim_start_matches(|mark| table.options.comment_marks().contains(mark));
        [table.delimiter, BLANKS].into_iter().find_map(|delimiter| {
            let mut records = Records::new(line.trim_start(), delimiter, "");
            let fits = records.advance().ok()? && records.fields.len() == table.width;
            (fits && names_columns(table, &records.fields, &table.sample)).then_some(records.fields)
        })
    });
    let names = comment.last()?.iter().map(|name| name.to_string()).collect();
    Some(Header { names: Some(names), first_edge: 0 })
}

/// Whether `fields` hold names that the caller gave, or that are usual for the ends of edges.
fn names_columns(table: &Table, fields: &[impl AsRef<str>], below: &[Row]) -> bool {
    let options = table.options;
    if options.source.is_none() && fields.iter().take(4).all(|field| is_number(field.as_ref())) {
        return false;
    }
    let names: Vec<_> = fields.iter().map(|field| simplified(field.as_ref())).collect();
    let has = |name: &str| names.contains(&simplified(name));
    if let (Some(source), Some(target), None) = (&options.source, &options.target, &options.columns)
    {
        return has(source) && has(target);
    }
    let Some(ends) = known_ends(&names) else {
        return false;
    };
    // In `u v`, `v w` and in `node1 node2`, `node3 node4`, the names are those of nodes.
    let stem = |name: &str| simplified(name).trim_end_matches(char::is_numeric).to_owned();
    let stems = ends.map(|end| stem(&names[end]));
    let is_node = |row: &Row| {
        let alike = |end: &usize| stems.contains(&stem(row.get(*end)));
        !row.fields.iter().map(AsRef::as_ref).eq(fields.iter().map(AsRef::<str>::as_ref))
            && ends.iter().any(alike)
    };
    let is_letter = |name: &str| name.chars().count() == 1 && !is_number(name);
    let among_letters = is_letter(&names[ends[0]])
        && fields.len() == 2
        && below.iter().all(|row| is_letter(row.get(0)));
    // `u v 0` is as likely an edge.
    let words = if is_letter(&names[ends[0]]) { fields } else { without_series_name(fields) };
    let is_certain = names[ends[0]] == "source";
    is_certain
        || !(among_letters
            || words.iter().any(|field| is_number(field.as_ref()))
            || below.iter().any(is_node))
}

/// Whether an empty line follows this row.
pub(super) fn is_set_apart(table: &Table, row: usize) -> bool {
    table.sample.get(row + 1).is_some_and(|next| {
        let gap = &table.text[table.sample[row].end - 1..next.at];
        gap.replace("\r\n", "\n").matches(['\n', '\r']).count() > 1
    })
}

/// Whether a row is a title: words that do not fit the table below them.
pub(super) fn is_title(table: &Table, row: usize) -> bool {
    let (title, below) = (&table.sample[row], &table.sample[row + 1..]);
    let Some(last) = below.last().filter(|_| !heads_row_names(table, row)) else {
        return false;
    };
    let width = title.fields.len();
    let has_words = !is_number(title.get(0)) && !title.get(0).is_empty();
    let above_numbers = last.is_numbered();
    if width == table.width {
        // Details such as `Exported by,Ann`, then an empty line, a header and numbered nodes.
        let is_words =
            |&row: &usize| !table.sample[row].fields.iter().take(2).any(|field| is_number(field));
        let block: Vec<_> =
            (row..table.sample.len()).take(MAX_TITLES).take_while(is_words).collect();
        let rest = &table.sample[row + block.len()..];
        let above_header = block.split_last().map_or(&[][..], |(_, above)| above);
        return above_numbers
            && rest.iter().all(Row::is_numbered)
            && above_header.iter().any(|&row| is_set_apart(table, row));
    }
    has_words && table.width > 1 && (width == 1 || above_numbers || is_set_apart(table, row))
}

/// Takes a row for a header if the caller says so, if it holds a name that the caller gave, if it
/// is laid out as one, or if it has words where the rows below have numbers.
pub(super) fn guess(table: &Table, row: usize) -> Header {
    let options = table.options;
    let (first, below) = (&table.sample[row], &table.sample[row + 1..]);
    let heads_numbers = |column: usize| {
        let mut values =
            below.iter().map(|row| row.get(column)).filter(|value| !is_missing(value)).peekable();
        !is_missing(first.get(column)) && values.peek().is_some() && values.all(is_number)
    };
    let asked = [options.weight.name(), options.by.as_deref()].map(|name| name.map(simplified));
    let is_header = options.header.unwrap_or_else(|| {
        let is_asked = |field: &str| asked.contains(&Some(simplified(field)));
        // One odd value does not make a header of `a b oops` above `b c 2`.
        let recurs = |field: &str| {
            !field.is_empty() && below.iter().any(|row| [row.get(0), row.get(1)].contains(&field))
        };
        let are_words = |fields: &[Cow<str>]| fields.iter().all(|field| !is_number(field));
        let heads_index =
            || first.counts_from(1) || (are_words(&first.fields) && counts_rows(below));
        first.fields.iter().any(|field| is_asked(field))
            || heads_row_names(table, row)
            || is_underlined(table, row)
            || (first.get(0).is_empty() && heads_index())
            || (first.counts_from(0) && above_no_integers(first, below))
            || (are_words(&first.fields)
                && !first.fields.iter().take(2).any(|field| recurs(field))
                && (0..first.fields.len()).any(heads_numbers))
    });
    if is_header { Header::at(table, row) } else { Header { names: None, first_edge: row } }
}

/// Whether a column of ends has only names, or numbers such as `3.0`, below its first row.
fn above_no_integers(first: &Row, below: &[Row]) -> bool {
    let edges = below.iter().filter(|row| row.fields != first.fields);
    let lacks_integers = |&column: &usize| {
        edges.clone().map(|row| row.get(column)).all(|name| !is_number(name) || name.contains('.'))
    };
    match [0, 1].into_iter().filter(lacks_integers).count() {
        0 => false,
        1 => edges.count() >= ENOUGH,
        _ => edges.count() > 0,
    }
}
