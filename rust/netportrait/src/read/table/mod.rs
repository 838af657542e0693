//! Tables, in text or in memory, which hold a list of edges or a matrix.
//!
//! The options and the head of the table decide its [`Layout`], once. The rows are then held to
//! that layout. What is left in doubt becomes one of the [`questions`].

mod dialect;
mod dicts;
mod edge_list;
mod ends;
mod header;
mod matrix;
mod questions;
mod roles;

use dialect::Dialect;
use header::Header;
use matrix::Shape;
use roles::Roles;

use super::content::Content;
use super::fault::Parsed;
use super::frame::Frame;
use super::records::{Records, Row};
use super::{Format, ReadOptions, Reading};
use crate::error::Hint;
use crate::{Error, Progress};

/// The head holds this many rows, unless they are so wide as to fill `HEAD_FIELDS` first.
pub(super) const HEAD_ROWS: usize = 500;
const HEAD_FIELDS: usize = 1 << 15;

/// The most rows that may stand above the header without `skip_rows`.
const MAX_TITLES: usize = 30;

enum Layout {
    Matrix(Shape),
    Edges(Header, Roles),
}

enum Body<'a> {
    Text(Box<Records<'a>>),
    Frame(&'a Frame<'a>),
}

struct Table<'a> {
    options: &'a ReadOptions,
    body: Body<'a>,
    dialect: Dialect<'a>,
    /// The first rows, of which there is at least one. That of a frame is its names.
    head: Vec<Row<'a>>,
    /// The most common number of fields in the head.
    width: usize,
}

pub(super) fn read_text(
    text: &str,
    options: &ReadOptions,
    progress: Progress,
) -> Parsed<Reading<Content>> {
    let dialect = Dialect::of(text, options)?;
    let records = dialect.records(text, options);
    let mut cursor = records.starting(dialect.start, Progress::NONE);
    let head = take_head(|_| Ok(cursor.advance()?.then(|| cursor.row.clone())))?;
    if head.is_empty() {
        return Err(match text[dialect.start..].trim() {
            "" => Error::invalid("the file is empty"),
            _ => Error::invalid("the file has no rows but comments")
                .advise("if names start with # or %, pass {}", [Hint::text("comments", "")]),
        }
        .into());
    }
    let kind = dialect.name();
    Table::new(options, Body::Text(Box::new(records)), dialect, head).read(&kind, progress)
}

pub(super) fn read_frame(
    frame: &Frame,
    options: &ReadOptions,
    progress: Progress,
) -> Parsed<Reading<Content>> {
    options.check_only(
        &["decimal", "header", "columns", "source", "missing", "case"],
        "a table in memory",
    )?;
    if let Some(format) =
        options.format.filter(|format| !matches!(format, Format::EdgeList | Format::Matrix))
    {
        return Err(Error::bad_option(
            "format",
            format!("cannot be {format} for a table in memory"),
        )
        .into());
    }
    let len = frame.len()?;
    let head = take_head(|index| Ok((index <= len).then(|| frame.row(index))))?;
    Table::new(options, Body::Frame(frame), Dialect::default(), head).read("", progress)
}

fn take_head<'a>(mut next: impl FnMut(usize) -> Parsed<Option<Row<'a>>>) -> Parsed<Vec<Row<'a>>> {
    let (mut head, mut fields) = (Vec::new(), 0);
    while head.len() < HEAD_ROWS
        && (head.len() < 8 || fields < HEAD_FIELDS)
        && let Some(row) = next(head.len())?
    {
        fields += row.width;
        head.push(row);
    }
    Ok(head)
}

/// The most common of `widths` above 1, and how often it occurs.
fn usual_width(mut widths: Vec<usize>) -> (usize, usize) {
    widths.sort_unstable();
    let runs = widths.chunk_by(|a, b| a == b).map(|run| (run[0], run.len()));
    runs.max_by_key(|&(width, count)| (width > 1, count)).unwrap_or_default()
}

impl<'a> Table<'a> {
    fn new(
        options: &'a ReadOptions,
        body: Body<'a>,
        dialect: Dialect<'a>,
        head: Vec<Row<'a>>,
    ) -> Self {
        // A delimiter at the end of every line makes no column.
        let filled = head.iter().map(|row| row.fields.len()).max().unwrap_or(0);
        let (width, _) = usual_width(head.iter().map(|row| row.width.min(filled)).collect());
        Self { options, body, dialect, head, width }
    }

    fn layout(&self, progress: Progress) -> Parsed<Layout> {
        let options = self.options;
        if options.format == Some(Format::Matrix) {
            options.check_only(
                &["delimiter", "decimal", "comments", "skip_rows", "header", "missing"],
                "a matrix",
            )?;
            let shape = Shape::find(self, progress)?;
            return shape.map(Layout::Matrix).ok_or_else(|| matrix::not_square(self));
        }
        let header = Header::find(self)?;
        let lists_edges = options.format.is_some()
            || options.names_columns()
            || self.dialect.declares_edges()
            || header.names_ends;
        if !lists_edges && let Some(shape) = Shape::find(self, progress)? {
            return Ok(Layout::Matrix(shape));
        }
        let roles = Roles::of(self, &header)?;
        Ok(Layout::Edges(header, roles))
    }

    fn read(&self, kind: &str, progress: Progress) -> Parsed<Reading<Content>> {
        Ok(match self.layout(progress)? {
            Layout::Matrix(shape) => {
                Reading::new(shape.read(self, progress)?, format!("{kind}matrix"))
            }
            Layout::Edges(header, roles) => {
                let value = edge_list::read(self, &header, &roles, progress)?;
                let used = roles.used_names();
                let shown: Vec<_> = used.iter().map(|n| n.escape_debug().to_string()).collect();
                let description = format!("{kind}edge list ({})", shown.join(", "));
                let columns = if roles.are_named { used } else { Vec::new() };
                Reading { value, description, columns }
            }
        })
    }

    /// Whether the first row is known to be a header, or known not to be.
    fn has_header(&self) -> Option<bool> {
        match self.body {
            Body::Text(_) => self.options.header,
            Body::Frame(_) => Some(true),
        }
    }

    /// Whether a row has a field for each column, and no value past them.
    fn fits(&self, row: &Row) -> bool {
        (row.fields.len()..=row.width).contains(&self.width)
    }

    /// Visits the rows from that at `first` of the head on, while `visit` returns true. Only the
    /// fields in `columns` need be there.
    #[inline]
    fn scan(
        &self,
        first: usize,
        columns: &[usize],
        progress: Progress,
        mut visit: impl FnMut(&Row) -> Parsed<bool>,
    ) -> Parsed<()> {
        match (&self.body, self.head.get(first)) {
            (_, None) => {}
            (Body::Frame(frame), _) => frame.scan(first, columns, progress, visit)?,
            (Body::Text(records), Some(row)) => {
                let mut records = records.starting(row.at, progress);
                while records.advance()? && visit(&records.row)? {}
            }
        }
        Ok(())
    }
}
