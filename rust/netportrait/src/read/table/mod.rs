//! Delimited text, which holds a list of edges or an adjacency matrix.
//!
//! The first rows decide the delimiter, the titles and header, and which of the two it is. The
//! rest is then held to that layout, so that a wrong guess ends in an error and not in a graph.

mod columns;
mod dense;
mod dialect;
mod dicts;
mod doubts;
mod edge_list;
mod first_row;
mod header;
mod numbered_columns;
mod roles;

use std::borrow::Cow;

pub(super) use roles::Roles;

use super::content::Content;
use super::fault::Parsed;
use super::numbers::{is_number, small_integer};
use super::records::Records;
use super::text::line_end;
use super::{Format, ReadOptions, Reading};
use crate::{Error, Progress};

/// The sample holds this many rows, unless they are so wide as to fill `SAMPLE_BYTES` first.
const SAMPLE_ROWS: usize = 500;
const SAMPLE_BYTES: usize = 1 << 17;

/// The most rows that may stand above the header without `skip_rows`.
const MAX_TITLES: usize = 30;

struct Row<'a> {
    at: usize,
    end: usize,
    fields: Vec<Cow<'a, str>>,
}

struct Table<'a> {
    text: &'a str,
    options: &'a ReadOptions,
    delimiter: u8,
    records: Records<'a>,
    /// Where the table starts, and the comments above its first row.
    start: usize,
    preamble: &'a str,
    /// The first rows, of which there is at least one.
    sample: Vec<Row<'a>>,
    /// The most common number of fields in the sample.
    width: usize,
}

pub(super) fn read(
    text: &str,
    options: &ReadOptions,
    progress: Progress,
) -> Parsed<Reading<Content>> {
    let table = Table::new(text, options)?;
    let separator = dialect::name(table.delimiter);
    let is_matrix = options.format == Some(Format::Matrix);
    let mut header = if is_matrix { None } else { header::find_named(&table)? };
    let may_be_matrix = is_matrix
        || (options.format.is_none()
            && !options.names_columns()
            && !dialect::declares_edges(table.preamble));
    let mut first = 0;
    while header.is_none() {
        if may_be_matrix && let Some(shape) = dense::shape(&table, first, progress)? {
            let value = dense::read(&table, first, shape, progress)?;
            return Ok(Reading { value, description: format!("{separator} matrix") });
        }
        if first < MAX_TITLES && header::is_title(&table, first) {
            first += 1;
        } else if may_be_matrix && let Some(flaw) = dense::flaw(&table, first) {
            return Err(flaw);
        } else if is_matrix {
            return Err(dense::not_square(&table, first));
        } else {
            header = Some(header::guess(&table, first));
        }
    }
    let (value, columns) = edge_list::read(&table, header.unwrap_or_default(), progress)?;
    Ok(Reading { value, description: format!("{separator} edge list ({columns})") })
}

impl<'a> Table<'a> {
    fn new(text: &'a str, options: &'a ReadOptions) -> Parsed<Self> {
        let mut start = 0;
        for _ in 0..options.skip_rows.min(text.len()) {
            let end = line_end(text, start);
            start = (end + 1 + usize::from(text[end..].starts_with("\r\n"))).min(text.len());
        }
        let comments = options.comment_marks();
        let delimiter = options
            .delimiter
            .map_or_else(|| dialect::delimiter(&text[start..], comments), |mark| mark as u8);
        let mut records = Records::new(text, delimiter, comments);
        records.is_drawn = dialect::is_drawn(&text[start..]);

        let mut sample: Vec<Row> = Vec::new();
        let mut cursor = records.starting(start, Progress::NONE);
        while sample.len() < SAMPLE_ROWS
            && (sample.len() < 8 || cursor.end() < sample[0].at + SAMPLE_BYTES)
            && cursor.advance()?
        {
            let fields = std::mem::take(&mut cursor.fields);
            sample.push(Row { at: cursor.at, end: cursor.end(), fields });
        }
        let Some(first) = sample.first() else {
            let message = match text[start..].trim() {
                "" => "the file is empty",
                _ => {
                    "the file has no rows but comments; if names start with # or %, pass comments=\"\""
                }
            };
            return Err(Error::invalid(message).into());
        };
        let mut widths: Vec<_> = sample.iter().map(|row| row.fields.len()).collect();
        widths.sort_unstable();
        let runs = widths.chunk_by(|a, b| a == b);
        let width = runs.max_by_key(|run| (run[0] > 1, run.len())).map_or(0, |run| run[0]);
        let preamble = &text[start..first.at];
        Ok(Self { text, options, delimiter, records, start, preamble, sample, width })
    }
}

impl Row<'_> {
    /// Whether the fields from `column` on are 0, 1, ..., as pandas names columns by default.
    fn counts_from(&self, column: usize) -> bool {
        let mut names = self.fields.iter().skip(column).zip(0..);
        self.fields.len() >= column + 2
            && names.all(|(name, number)| small_integer(name) == Some(number))
    }

    /// Whether the first two fields are numbers.
    fn is_numbered(&self) -> bool {
        is_number(self.get(0)) && is_number(self.get(1))
    }

    fn get(&self, column: usize) -> &str {
        self.fields.get(column).map_or("", |field| field)
    }
}
