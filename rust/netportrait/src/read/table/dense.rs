//! An adjacency matrix as a table, with or without names for its rows and columns.

use std::borrow::Cow;

use foldhash::{HashMap, HashSet};

use super::roles::simplified;
use super::{Row, Table};
use crate::Progress;
use crate::read::Format;
use crate::read::content::{Content, Entries};
use crate::read::fault::{Fault, Parsed, Quoted, ambiguous, invalid};
use crate::read::labels::Labels;
use crate::read::numbers::{Decimal, any_number, is_missing, is_number};
use crate::read::records::BLANKS;

pub(super) struct Shape {
    size: usize,
    has_header: bool,
    has_row_names: bool,
    names: Option<Vec<String>>,
    /// The row of each column's node, where names put the columns in another order.
    order: Option<Vec<u32>>,
}

/// The shape of the matrix that starts at row `first` of the sample, if one does.
pub(super) fn shape(table: &Table, first: usize, progress: Progress) -> Parsed<Option<Shape>> {
    let (top, below) = (&table.sample[first], &table.sample[first + 1..]);
    let stated = table.options.format == Some(Format::Matrix);
    let has_entries =
        |row: &Row| row.fields[1..].iter().all(|field| is_number(field) || is_missing(field));
    let width = top.fields.len();
    if below.len() > width
        || !(stated || (width > 1 && !below.is_empty() && below.iter().all(has_entries)))
    {
        return Ok(None);
    }
    // The first field of each row below the top, and the most fields that one has.
    let (mut starts, mut widest) = (Vec::new(), 0);
    let mut records = table.records.starting(top.end, progress.part(0.0));
    while starts.len() <= width && records.advance()? {
        widest = widest.max(records.fields.len());
        starts.push(records.fields[0].to_string());
    }
    let rows = starts.len();
    let header = table.options.header;
    let names =
        |fields: &[Cow<str>]| fields.iter().map(|name| name.to_string()).collect::<Vec<_>>();
    let plain = |size, has_header, names| Shape {
        size,
        has_header,
        has_row_names: false,
        names,
        order: None,
    };

    let has_corner = width == rows + 1 && (header == Some(true) || !is_number(top.get(0)));
    if header != Some(false) && rows > 1 && (has_corner || (width == rows && widest == rows + 1)) {
        let order = matching(&top.fields[width - rows..], &starts);
        if order.is_some() || (stated && !top.fields[1..].iter().all(|field| is_number(field))) {
            let named = plain(rows, true, Some(starts));
            return Ok(Some(Shape { has_row_names: true, order, ..named }));
        }
    }
    let is_entry = |field: &str| is_number(field) || is_missing(field);
    let starts_are_entries = starts.iter().all(|start| is_entry(start));
    let counts_up =
        |from: usize| top.fields.iter().zip(from..).all(|(name, n)| *name == n.to_string());
    let is_names = header.unwrap_or_else(|| {
        !top.fields.iter().any(|field| is_entry(field))
            || (width > 2 && (counts_up(0) || counts_up(1)))
    });
    let (shape, body) = if widest > width {
        return Ok(None);
    } else if rows == width && is_names && starts_are_entries {
        (plain(width, true, Some(names(&top.fields))), below)
    } else if header == Some(true) || !has_entries(top) {
        return Ok(None);
    } else if rows + 1 == width && starts_are_entries && is_entry(top.get(0)) {
        (plain(width, false, None), &table.sample[first..])
    } else if rows + 2 == width
        && (stated || width > 3)
        && !starts.iter().any(|start| is_number(start))
    {
        starts.insert(0, top.get(0).into());
        return Ok(Some(Shape { has_row_names: true, ..plain(rows + 1, false, Some(starts)) }));
    } else {
        return Ok(None);
    };
    Ok((stated || is_matrix(&shape, body, top)?).then_some(shape))
}

/// For each column the row of the same name, if the two sets of names are the same.
fn matching(columns: &[Cow<str>], rows: &[String]) -> Option<Vec<u32>> {
    // R turns the names 1 and "a b" into X1 or V1 and a.b when it makes columns of them.
    let plain = |name: &str| simplified(name).trim_start_matches(['x', 'v']).to_owned();
    let mut position: HashMap<&str, u32> = rows.iter().map(String::as_str).zip(0..).collect();
    let exact = columns.iter().map(|name| position.remove(&**name)).collect::<Option<_>>();
    let in_order = || columns.iter().zip(rows).all(|(column, row)| plain(column) == plain(row));
    exact.or_else(|| in_order().then(|| (0..rows.len() as u32).collect()))
}

/// Whether a square table of numbers is a matrix. A small one could also be a few edges.
fn is_matrix(shape: &Shape, body: &[Row], top: &Row) -> Parsed<bool> {
    let size = shape.size;
    let value = |row: usize, column: usize| any_number(body[row].get(column)).unwrap_or(0.0);
    let cells = || (0..size).flat_map(|row| (0..size).map(move |column| (row, column)));
    let is_whole = |(row, column)| value(row, column).fract() == 0.0;
    if size > 4 || !cells().filter(|&(_, column)| column < 2).all(is_whole) {
        return Ok(true);
    }
    let zero_diagonal = (0..size).all(|node| value(node, node) == 0.0);
    let binary = cells().all(|(row, column)| [0.0, 1.0].contains(&value(row, column)));
    match size {
        4 => Ok(zero_diagonal || binary),
        _ if zero_diagonal
            || binary
            || (size == 3 && !shape.has_header && cells().all(is_whole)) =>
        {
            Err(ambiguous(
                top.at,
                format!(
                    "this {size} by {size} table could be an adjacency matrix or a list of {size} \
                 edges; pass format=\"matrix\" or format=\"edgelist\""
                ),
            ))
        }
        _ => Ok(false),
    }
}

/// What is wrong with a table whose rows repeat the names of its columns, but which is no matrix.
pub(super) fn flaw(table: &Table, first: usize) -> Option<Fault> {
    let (top, below) = (&table.sample[first], &table.sample[first + 1..]);
    let names =
        top.fields.iter().map(|name| &**name).filter(|name| !is_number(name) && !name.is_empty());
    let names: HashSet<_> = names.collect();
    let matches: HashSet<_> =
        below.iter().map(|row| row.get(0)).filter(|name| names.contains(name)).collect();
    if matches.len() < 4
        || 2 * matches.len() < names.len().min(below.len())
        || !below.iter().any(|row| is_number(row.get(2)))
    {
        return None;
    }
    let in_row = below.iter().find_map(|row| {
        let text = row.fields[1..].iter().find(|field| !is_number(field) && !is_missing(field));
        let message = match text {
            _ if !names.contains(row.get(0)) => {
                format!("the matrix has a row {} but no such column", Quoted(row.get(0)))
            }
            Some(text) => format!("the entry {} is not a plain number", Quoted(text)),
            None => return None,
        };
        Some(invalid(row.at, message))
    });
    Some(in_row.unwrap_or_else(|| invalid(top.at, "the matrix must have one row for each column")))
}

pub(super) fn not_square(table: &Table, first: usize) -> Fault {
    invalid(
        table.sample[first].at,
        format!(
            "expected a square matrix of numbers, with or without names, but this row has {} fields \
         and the rows do not match that",
            table.sample[first].fields.len()
        ),
    )
}

pub(super) fn read(
    table: &Table,
    first: usize,
    shape: Shape,
    progress: Progress,
) -> Parsed<Content> {
    let top = &table.sample[first];
    let size = shape.size;
    let samples = table.sample[first..].iter().flat_map(|row| &row.fields);
    let decimal = Decimal::of(table.options, samples.map(|field| &**field));
    let mut records =
        table.records.starting(if shape.has_header { top.end } else { top.at }, progress);
    let mut entries = Entries::default();
    let mut row = 0;
    while records.advance()? {
        let (at, fields) = (records.at, &records.fields[usize::from(shape.has_row_names)..]);
        // Empty cells at the end of a row leave their delimiters behind.
        let line = &table.text.as_bytes()[at..records.end()];
        let cells = || {
            memchr::memchr_iter(table.delimiter, line).count() + usize::from(!shape.has_row_names)
        };
        if fields.len() > size
            || (fields.len() < size && (table.delimiter == BLANKS || cells() < size))
        {
            return Err(invalid(
                at,
                format!("expected {size} entries, but found {}", fields.len()),
            ));
        }
        for (column, field) in (0..).zip(fields) {
            let column = shape.order.as_ref().map_or(column, |order| order[column as usize]);
            if column != row && !matches!(&**field, "" | "0") {
                let value = decimal.parse(field, at, || format!("entry {}", column + 1))?;
                if value.is_nan() {
                    let message =
                        format!("an entry is {}; write 0 where there is no edge", Quoted(field));
                    return Err(invalid(at, message));
                }
                entries.push([row, column], value);
            }
        }
        row += 1;
    }
    let labels = shape.names.and_then(|names| Labels::if_complete(names, size));
    Ok(Content::Matrix(entries, labels.unwrap_or_else(|| Labels::counting_from(0, size))))
}
