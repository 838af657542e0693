//! What separates a table's fields, and what its comments declare.

use super::usual_width;
use crate::error::Hint;
use crate::read::ReadOptions;
use crate::read::attributes::direction;
use crate::read::fault::{Parsed, ambiguous};
use crate::read::numbers::{float, is_number};
use crate::read::records::{BLANKS, Records, Row, is_rule};
use crate::read::text::{line_end, lines};

/// The delimiter is found from this many rows, or from those in this many bytes.
const SAMPLE_ROWS: usize = 60;
const SAMPLE_BYTES: usize = 1 << 16;

#[derive(Default)]
pub(super) struct Dialect<'a> {
    /// Where the table starts, below the skipped lines.
    pub start: usize,
    pub delimiter: u8,
    /// The comments above the first row.
    pub preamble: &'a str,
    /// Whether each line ends in one of NetworkX's dicts.
    pub has_dicts: bool,
}

impl<'a> Dialect<'a> {
    pub fn of(text: &'a str, options: &ReadOptions) -> Parsed<Self> {
        let mut start = 0;
        for _ in 0..options.skip_rows.min(text.len()) {
            let end = line_end(text, start);
            start = (end + 1 + usize::from(text[end..].starts_with("\r\n"))).min(text.len());
        }
        let is_comment =
            |line: &&str| line.starts_with(|mark| options.comment_marks().contains(mark));
        let first =
            lines(&text[start..]).find(|line| !is_comment(line)).unwrap_or(&text[text.len()..]);
        let at = first.as_ptr().addr() - text.as_ptr().addr();
        let dict = ["{'", "{\"", "{}"].iter().filter_map(|opening| first.find(opening)).min();
        let before_dict = dict
            .filter(|_| first.ends_with('}') && options.columns.is_none())
            .and_then(|dict| first[..dict].bytes().next_back())
            .filter(|byte| b" \t,;|".contains(byte));

        let (preamble, has_dicts) = (&text[start..at], before_dict.is_some());
        let dialect = Self { start, delimiter: BLANKS, preamble, has_dicts };
        let delimiter = match options.delimiter.map(|mark| mark as u8).or(before_dict) {
            Some(delimiter) => delimiter,
            None if dialect.konect().is_some() => BLANKS,
            None => find_delimiter(text, at, options)?,
        };
        Ok(Self { delimiter, ..dialect })
    }

    pub fn records(&self, text: &'a str, options: &ReadOptions) -> Records<'a> {
        let mut records = Records::new(text, self.delimiter, options.comment_marks());
        records.has_dicts = self.has_dicts;
        records.is_drawn = options.header != Some(false)
            && lines(&text[self.start..]).take(SAMPLE_ROWS).any(is_rule);
        records
    }

    pub fn name(&self) -> String {
        match self.delimiter {
            BLANKS => "space-separated ".into(),
            b'\t' => "tab-separated ".into(),
            b',' => "comma-separated ".into(),
            b';' => "semicolon-separated ".into(),
            other => format!("{:?}-separated ", char::from(other)),
        }
    }

    /// The first line of a KONECT file: `sym`, `asym` or `bip`, and the kind of weights.
    pub fn konect(&self) -> Option<[&str; 2]> {
        let mut words = lines(self.preamble).next()?.strip_prefix('%')?.split_whitespace();
        let kind = words.next().filter(|kind| ["sym", "asym", "bip"].contains(kind))?;
        Some([kind, words.next().unwrap_or("")])
    }

    /// Whether KONECT's first line, or SNAP's `# Directed graph`, says that edges go one way.
    pub fn direction(&self) -> Option<bool> {
        self.konect().map(|[kind, _]| kind == "asym").or_else(|| {
            lines(self.preamble).find_map(|comment| {
                let mut words = comment.trim_start_matches(['#', '%']).split_whitespace();
                let directed = direction(words.next()?)?;
                let noun = words.next().unwrap_or("graph").to_lowercase();
                (noun.starts_with("graph") || noun.starts_with("network")).then_some(directed)
            })
        })
    }

    /// Whether every row is declared to be an edge.
    pub fn declares_edges(&self) -> bool {
        self.has_dicts || self.konect().is_some()
    }
}

/// The first of tab, semicolon and comma that splits the most rows alike; else blanks.
fn find_delimiter(text: &str, start: usize, options: &ReadOptions) -> Parsed<u8> {
    let opening = &text[start..text.floor_char_boundary(start + SAMPLE_BYTES)];
    let split = |delimiter: u8| {
        let mut records = Records::new(text, delimiter, options.comment_marks());
        records.is_drawn = true;
        let (mut records, mut rows) = (records.starting(start, crate::Progress::NONE), Vec::new());
        while (delimiter == BLANKS || opening.contains(char::from(delimiter)))
            && rows.len() < SAMPLE_ROWS
            && (rows.len() < 4 || records.end() < start + SAMPLE_BYTES)
            && records.advance().unwrap_or(false)
        {
            rows.push(records.row.clone());
        }
        rows
    };
    let splits = (*b",;\t").map(|delimiter| (delimiter, split(delimiter)));
    let (delimiter, rows) = splits.iter().max_by_key(|(_, rows)| agreeing(rows)).expect("three");
    let (by_blanks, by_bars) = (|| split(BLANKS), split(b'|'));
    let is_spaced = |row: &Row| match delimiter {
        b',' => has_decimal_commas_only(&text[row.at..row.end]),
        b'\t' => row.width == 1 || row.fields.iter().take(2).any(|field| is_two_numbers(field)),
        _ => false,
    };
    if agreeing(rows) > 0 {
        let is_only_quoted = |row: &Row| {
            let is_bare =
                |column: usize| !row.is_quoted(column) || row.get(column).starts_with('"');
            !(0..row.width)
                .any(|column| is_bare(column) && row.get(column).contains(char::from(*delimiter)))
        };
        let blanks_win = match delimiter {
            b'\t' => rows.iter().any(is_spaced) && agreeing(&by_blanks()) == rows.len(),
            b',' if rows.iter().all(is_spaced) => true,
            _ if opening.contains('"') => Some(by_blanks())
                .is_some_and(|rows| agreeing(&rows) > 0 && rows.iter().all(is_only_quoted)),
            _ => false,
        };
        return Ok(if blanks_win { BLANKS } else { *delimiter });
    }
    if agreeing(&by_bars) > 0
        && (agreeing(&by_bars) > agreeing(&by_blanks()) || opening.contains(" | "))
    {
        return Err(ambiguous(start, "the rows have bars, which may separate their fields")
            .advise(
                "pass {}, or {} if they belong to the names",
                ["|", " "].map(|mark| Hint::text("delimiter", mark)),
            ));
    }
    Ok(BLANKS)
}

/// How many rows have the usual number of fields, two or more. None count unless most of those in
/// the lower half do, where no title stands.
fn agreeing(rows: &[Row]) -> usize {
    let (width, count) = usual_width(rows.iter().map(|row| row.width).collect());
    let lower = &rows[(rows.len() / 2).min(rows.len().saturating_sub(3))..];
    let split = lower.iter().filter(|row| row.width > 1).count();
    if width > 1 && 2 * split > lower.len() { count } else { 0 }
}

/// As the first field of `1 2<tab>0.5`.
fn is_two_numbers(field: &str) -> bool {
    field.contains(' ') && field.split_whitespace().all(|word| float(word).is_some())
}

/// As in `a b 0,5`.
fn has_decimal_commas_only(line: &str) -> bool {
    let words = line.split_whitespace();
    let mut with_commas = words.clone().filter(|word| word.contains(','));
    let is_decimal = |word: &str| is_number(word) && !word.starts_with(',') && !word.ends_with(',');
    (words.count() > 2 || with_commas.clone().count() != 1) && with_commas.all(is_decimal)
}
