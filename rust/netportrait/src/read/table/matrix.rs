//! An adjacency matrix or a two-mode matrix as a table, with or without names.

use foldhash::{HashMap, HashSet};

use super::header::{are_default, heads_row_names};
use super::roles::{is_weight, simplified};
use super::{Body, MAX_TITLES, Table};
use crate::Progress;
use crate::error::Hint;
use crate::read::Format;
use crate::read::content::{Content, Entries};
use crate::read::fault::{Fault, Parsed, Quoted, ambiguous, invalid};
use crate::read::labels::{Labels, are_distinct};
use crate::read::missing::Missing;
use crate::read::numbers::{Decimal, any_number, is_missing, is_number, whole_number};
use crate::read::records::Row;

pub(super) struct Shape {
    /// The row of the head that holds the first entries.
    first: usize,
    has_row_names: bool,
    columns: usize,
    column_names: Option<Vec<String>>,
    /// The row of each column's node, where names put the columns in another order.
    order: Option<Vec<u32>>,
}

fn is_entry(field: &str) -> bool {
    is_number(field) || is_missing(field)
}

/// What spreadsheets, R and pandas call the margins of a table.
fn is_total(name: &str) -> bool {
    name == "All" || ["total", "totals", "grandtotal", "sum"].contains(&&*simplified(name))
}

/// Whether the fields from `column` on are numbers, but for a few that reading will point out.
fn are_entries(rows: &[Row], column: usize) -> bool {
    let fields = || rows.iter().flat_map(|row| row.fields.iter().skip(column));
    let strays = fields().filter(|field| !is_entry(field)).count();
    20 * strays <= fields().count() && fields().any(|field| is_number(field))
}

impl Shape {
    /// The matrix that the table is, below any titles, if it is one.
    pub fn find(table: &Table, progress: Progress) -> Parsed<Option<Self>> {
        let tops = (0..table.head.len().min(MAX_TITLES)).filter(|&top| table.are_titles(top));
        let mut tops = tops.filter(|&top| table.head[top].width + 1 >= table.width);
        let is_header = |&top: &usize| table.head[top].fields.len() + 1 >= table.width.max(3);
        for top in [tops.clone().find(is_header), tops.next()].into_iter().flatten() {
            let shape = match table.options.bipartite {
                Some(true) => Self::two_mode(table, top)?,
                _ => Self::square(table, top, progress)?,
            };
            // Only a header shows that what stands above it is titles.
            if let Some(shape) = shape.filter(|shape| top == 0 || shape.first > top) {
                return Ok(Some(shape));
            }
        }
        Ok(None)
    }

    fn new(table: &Table, top: usize, has_header: bool, has_row_names: bool) -> Self {
        let columns = table.width - usize::from(has_row_names);
        let row = &table.head[top];
        let skipped = usize::from(has_row_names && row.width >= table.width);
        let names = (0..columns).map(|column| row.get(skipped + column).to_owned());
        let column_names = has_header.then(|| names.collect());
        Self {
            first: top + usize::from(has_header),
            has_row_names,
            columns,
            column_names,
            order: None,
        }
    }

    fn square(table: &Table, top: usize, progress: Progress) -> Parsed<Option<Self>> {
        let (row, below, width) = (&table.head[top], &table.head[top + 1..], table.width);
        let (header, is_stated) =
            (table.has_header(), table.options.format == Some(Format::Matrix));
        if width < 2 || below.is_empty() || !(is_stated || are_entries(below, 1)) {
            return Ok(None);
        }
        let mut starts = Vec::new();
        table.scan(top + 1, &[0], progress.part(0.0), |row| {
            starts.push(row.get(0).to_owned());
            Ok(starts.len() <= width)
        })?;
        let (rows, start_with_entries) = (
            starts.len(),
            are_entries(&table.head[top + 1..], 0) && starts.iter().all(|start| is_entry(start)),
        );
        let named = Self::new(table, top, true, true);
        let names = named.column_names.as_deref().unwrap_or_default();
        let has_corner = !is_number(row.get(0)) || row.width < width || header == Some(true);
        let has_header = header != Some(false) && has_corner;
        let order = (has_header && rows == width - 1 && rows > 1)
            .then(|| matching(names, &starts))
            .flatten();
        let top_is_names = header.unwrap_or_else(|| {
            let counts = are_default(&row.fields)
                || row.fields.iter().zip(1..).all(|(name, n)| whole_number(name) == Some(n));
            !row.fields.iter().any(|field| is_entry(field)) || (counts && width > 3)
        });
        let top_is_entries = header != Some(true)
            && are_entries(&table.head[top..], 1)
            && row.fields.iter().skip(1).all(|field| is_entry(field));

        let shape = if order.is_some() {
            Self { order, ..named }
        } else if rows == width
            && top_is_names
            && start_with_entries
            && row.fields.len() == width
            && !row.get(0).is_empty()
        {
            Self::new(table, top, true, false)
        } else if rows + 1 == width
            && top_is_entries
            && start_with_entries
            && is_entry(row.get(0))
            && table.fits(row)
        {
            Self::new(table, top, false, false)
        } else if rows + 2 == width
            && top_is_entries
            && (is_stated || width > 3)
            && !starts.iter().any(|start| is_entry(start))
        {
            Self::new(table, top, false, true)
        } else if has_header
            && (is_stated || has_two_kinds_of_name(row, names, &starts))
            && !top_is_entries
        {
            return match table.options.bipartite {
                None if width > 2 && !start_with_entries => Err(two_kinds(table, top, names)),
                _ => Ok((is_stated && rows + 1 == width).then_some(named)),
            };
        } else {
            return Ok(None);
        };
        let has_text_names = shape.has_row_names && !start_with_entries;
        if shape.columns <= 3 && !is_stated && !has_text_names {
            return Err(matrix_or_edges(
                row,
                format!("this {0} by {0} block of numbers", shape.columns),
            ));
        }
        Ok(Some(shape))
    }

    fn two_mode(table: &Table, top: usize) -> Parsed<Option<Self>> {
        let (row, below) = (&table.head[top], &table.head[top + 1..]);
        let is_stated = table.options.format == Some(Format::Matrix);
        let lacks_corner = heads_row_names(table, top);
        let has_names = !below.iter().any(|row| is_number(row.get(0)));
        let has_header = table.has_header().unwrap_or_else(|| {
            lacks_corner
                || row.fields.iter().skip(1).any(|field| !is_entry(field))
                || (row.get(0).is_empty() && below.iter().all(|row| !row.get(0).is_empty()))
                || (!has_names && !is_entry(row.get(0)))
                || (table.width > 3 && are_default(&row.fields))
        });
        let body = &table.head[top + usize::from(has_header)..];
        let numbers: Option<Vec<_>> = body.iter().map(|row| whole_number(row.get(0))).collect();
        let is_corner = has_header && !is_number(row.get(0));
        let numbers_columns = is_corner && row.fields.iter().skip(1).all(|name| is_number(name));
        let has_row_names = !body.iter().all(|row| is_entry(row.get(0)))
            || lacks_corner
            || (has_header && row.get(0).is_empty())
            || numbers_columns
            || (is_corner
                && table.width > 3
                && body.len() > 2
                && numbers.is_some_and(|n| n.is_sorted_by(|a, b| a < b)));
        let shape = Self::new(table, top, has_header, has_row_names);
        if body.is_empty() || shape.columns == 0 || is_stated {
            return Ok((!body.is_empty() && shape.columns > 0).then_some(shape));
        }
        let names = shape.column_names.as_deref().unwrap_or_default();
        if !are_entries(body, usize::from(has_row_names))
            || names.iter().any(|name| is_weight(name))
            || (has_row_names && !are_distinct(body.iter().map(|row| row.get(0))))
        {
            return Ok(None);
        }
        // Up to three columns of numbers are edges, unless zeros abound or all are 0 or 1.
        let is_named = numbers_columns
            || (has_row_names && has_header && body.iter().all(|row| !is_number(row.get(0))));
        let cells =
            || body.iter().flat_map(|row| row.fields.iter().skip(usize::from(has_row_names)));
        let zeros = cells().filter(|cell| any_number(cell) == Some(0.0)).count();
        let is_binary = cells().all(|cell| matches!(any_number(cell), Some(0.0 | 1.0)));
        let is_sparse = (is_binary || 3 * zeros > cells().count())
            && !are_distinct(
                body.iter().map(|row| [0, 1].map(|end| row.get(usize::from(has_row_names) + end))),
            );
        match shape.columns {
            _ if shape.columns > 3 || (is_named && shape.columns > 1) => Ok(Some(shape)),
            3 if has_row_names && !has_header => Ok(Some(shape)),
            2 | 3 if is_sparse || (body.len() == shape.columns && !has_row_names) => {
                Err(matrix_or_edges(row, "this block of numbers".into()))
            }
            _ => Ok(None),
        }
    }

    pub fn read(self, table: &Table, progress: Progress) -> Parsed<Content> {
        let (options, skipped) = (table.options, usize::from(self.has_row_names));
        let is_two_mode = options.bipartite == Some(true);
        let samples = table.head[self.first..].iter().flat_map(|row| &row.fields);
        let decimal = Decimal::of(options, samples.map(|field| &**field));
        let missing = Missing::new(options, true);
        let node = |column: usize| self.order.as_ref().map_or(column as u32, |order| order[column]);
        let (mut entries, mut row_names, mut gaps) = (Entries::default(), Vec::new(), Vec::new());

        // A frame's columns of numbers need not go through text.
        let mut spelled: Vec<_> = (0..skipped).collect();
        for column in 0..self.columns {
            let push = |row, value| entries.push([row, node(column)], value);
            match table.body {
                Body::Frame(frame)
                    if !missing.is_stated() && frame.numbers(skipped + column, push)? =>
                {
                    progress.check()?
                }
                _ => spelled.push(skipped + column),
            }
        }
        let mut rows = 0;
        table.scan(self.first, &spelled, progress, |row| {
            if !table.fits(row) {
                let found = row.width.min(row.fields.len().max(table.width)) - skipped;
                return Err(invalid(
                    row.at,
                    format!("expected {} entries, but found {found}", self.columns),
                ));
            }
            row_names.extend(self.has_row_names.then(|| row.get(0).to_owned()));
            for &column in &spelled[skipped..] {
                let (position, field) = ([rows, node(column - skipped)], row.get(column));
                let is_diagonal = !is_two_mode && position[0] == position[1];
                let field = if field.is_empty() && matches!(table.body, Body::Frame(_)) {
                    "nan"
                } else {
                    field
                };
                if matches!(field, "" | "0") {
                } else if is_diagonal && decimal.value(field).is_none_or(f64::is_nan) {
                    gaps.push(position);
                } else if !missing.is_entry(
                    field,
                    decimal,
                    matches!(table.body, Body::Frame(_)),
                    row.at,
                )? {
                    entries.push(position, decimal.parse(field, row.at, || "the entry".into())?)?;
                }
            }
            rows += 1;
            Ok(true)
        })?;
        let last_names = [row_names.last(), self.column_names.iter().flatten().last()];
        if let Some(name) = last_names.into_iter().flatten().find(|name| is_total(name))
            && options.format != Some(Format::Matrix)
        {
            let cause = format!("the last row or column, {}, looks like totals", Quoted(name));
            return Err(ambiguous(table.head[0].at, cause).advise(
                "remove it, or pass {} if it is a node",
                [Hint::choice("format", Format::Matrix)],
            ));
        }
        // A region without data must not hide that the others are correlations.
        if gaps.len() < self.columns {
            gaps.into_iter().try_for_each(|position| entries.push(position, 1.0))?;
        }

        let rows = rows as usize;
        let complete = |names: Option<Vec<String>>, len| Labels::if_complete(names?, len, None);
        let row_names = self.has_row_names.then_some(row_names);
        let labels = if is_two_mode {
            entries.shape = Some([rows, self.columns]);
            let names = self.column_names.filter(|names| self.has_row_names || !are_default(names));
            match (complete(row_names, rows), complete(names, self.columns)) {
                (None, None) => Labels::counting_from(0, rows + self.columns),
                (first, second) => first
                    .unwrap_or_else(|| Labels::counting_from(0, rows))
                    .then(second.unwrap_or_else(|| Labels::counting_from(0, self.columns))),
            }
        } else {
            complete(row_names.or(self.column_names), rows)
                .unwrap_or_else(|| Labels::counting_from(0, rows))
        };
        Ok(Content::Matrix(entries, labels))
    }
}

/// For each column the row of the same name, if the two sets of names are the same.
fn matching(columns: &[String], rows: &[String]) -> Option<Vec<u32>> {
    // R turns the names 1 and "a b" into X1 or V1 and a.b when it makes columns of them.
    let plain = |name: &str| simplified(name).trim_start_matches(['x', 'v']).to_owned();
    let mut position: HashMap<&str, u32> = rows.iter().map(String::as_str).zip(0..).collect();
    let exact = columns.iter().map(|name| position.remove(&**name)).collect::<Option<_>>();
    let in_order = || columns.iter().zip(rows).all(|(column, row)| plain(column) == plain(row));
    exact.or_else(|| in_order().then(|| (0..rows.len() as u32).collect()))
}

/// Whether a header and a first column name the columns and the rows of a block of numbers.
fn has_two_kinds_of_name(top: &Row, columns: &[String], rows: &[String]) -> bool {
    top.fields.len() >= columns.len()
        && are_distinct(rows.iter())
        && !columns.iter().any(|name| is_weight(name))
}

fn two_kinds(table: &Table, top: usize, columns: &[String]) -> Fault {
    let (names, below): (HashSet<_>, _) =
        (columns.iter().map(String::as_str).collect(), &table.head[top + 1..]);
    let odd = below.iter().find(|row| !names.contains(row.get(0)));
    let (at, cause) = match odd {
        Some(row) => {
            (row.at, format!("the matrix has a row {} but no such column", Quoted(row.get(0))))
        }
        None => (table.head[top].at, "the matrix does not have one row for each column".into()),
    };
    ambiguous(at, cause).advise(
        "pass {} if its rows and columns are two kinds of node, or {} and {} if the table lists edges",
        [Hint::flag("bipartite", true), Hint::any("source"), Hint::any("target")],
    )
}

fn matrix_or_edges(top: &Row, what: String) -> Fault {
    ambiguous(top.at, format!("{what} could be a matrix or a list of edges")).advise(
        "pass {} or {}",
        [Format::Matrix, Format::EdgeList].map(|format| Hint::choice("format", format)),
    )
}

pub(super) fn not_square(table: &Table) -> Fault {
    let cause = format!(
        "expected a square matrix of numbers, but the rows do not match the {} columns",
        table.width
    );
    invalid(table.head[0].at, cause)
        .advise("for rows against columns, pass {}", [Hint::flag("bipartite", true)])
}
