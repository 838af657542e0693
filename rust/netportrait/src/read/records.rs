//! Lines split into fields, for every format that is written in rows.

use std::borrow::Cow;

use super::MAX_FIELDS;
use super::content::Edges;
use super::fault::{Fault, Parsed, invalid};
use super::numbers::leading_integer;
use super::text::{Pace, line_end};
use crate::{Error, Progress};

/// The delimiter that stands for any run of spaces and tabs.
pub(super) const BLANKS: u8 = b' ';

/// One row of a table.
#[derive(Clone, Default)]
pub(super) struct Row<'a> {
    /// Trimmed and unquoted. In a text, the empty ones at the end are left out.
    pub fields: Vec<Cow<'a, str>>,
    /// How many fields there are, with those.
    pub width: usize,
    /// A bit for each of the first fields that stands in quotes.
    pub quoted: u64,
    /// Where the row starts and ends.
    pub at: usize,
    pub end: usize,
}

impl Row<'_> {
    #[inline(always)]
    pub fn get(&self, column: usize) -> &str {
        self.fields.get(column).map_or("", |field| field)
    }

    #[inline(always)]
    pub fn is_quoted(&self, column: usize) -> bool {
        self.quoted >> column.min(63) & 1 == 1
    }
}

/// What follows the two ends in the rows that [`Records::take_numbered`] takes.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Third {
    Absent,
    /// A number.
    Ignored,
    Weight,
}

/// A cursor on the rows of a text that are neither empty nor comments. Quoting is that of RFC 4180
/// or, where that does not parse, by backslashes.
#[derive(Clone)]
pub(super) struct Records<'a> {
    text: &'a str,
    next: usize,
    delimiter: u8,
    classes: [u8; 256],
    /// Whether the table is drawn with rules and bars, which are then no part of its rows.
    pub is_drawn: bool,
    /// Whether a third field in braces takes the rest of its line.
    pub has_dicts: bool,
    /// Whether to try quoting by backslashes first.
    pub has_backslashes: bool,
    pace: Pace<'a>,
    /// The current row.
    pub row: Row<'a>,
}

/// Whether a line only rules a table, as `|---|:-:|` does in Markdown and `+====+` in a terminal,
/// or fences it.
pub(super) fn is_rule(line: &str) -> bool {
    if line.starts_with("```") {
        return true;
    }
    line.bytes().all(|byte| b"-=:+|,; \t".contains(&byte))
        && (line.contains("---")
            || line.contains("===")
            || (line.contains('|') && line.contains('-')))
}

const BLANK: u8 = 1;
const ENDS_FIELD: u8 = 2;
const COMMENT: u8 = 4;

impl<'a> Records<'a> {
    pub fn new(text: &'a str, delimiter: u8, comments: &str) -> Self {
        let mut classes = [0; 256];
        for blank in *b" \t" {
            if delimiter == BLANKS {
                classes[usize::from(blank)] = BLANK | ENDS_FIELD;
            } else if delimiter != blank {
                classes[usize::from(blank)] = BLANK;
            }
        }
        for end in [b'\n', b'\r', delimiter] {
            classes[usize::from(end)] |= ENDS_FIELD;
        }
        for mark in comments.bytes() {
            classes[usize::from(mark)] |= COMMENT;
        }
        Self {
            text,
            next: 0,
            delimiter,
            classes,
            is_drawn: false,
            pace: Pace::new(Progress::NONE, 0, text.len()),
            has_dicts: false,
            has_backslashes: false,
            row: Row::default(),
        }
    }

    /// A cursor on the lines from `start` to `end`, which reports them as their share of the text.
    pub fn between(&self, start: usize, end: usize, progress: Progress<'a>) -> Self {
        Self {
            text: &self.text[..end],
            next: start,
            pace: Pace::new(progress, start, self.text.len()),
            row: Row::default(),
            ..*self
        }
    }

    /// A cursor on the lines from `start` on.
    pub fn starting(&self, start: usize, progress: Progress<'a>) -> Self {
        self.between(start, self.text.len(), progress)
    }

    pub fn text(&self) -> &'a str {
        self.text
    }

    /// How many lines are left.
    pub fn lines_left(&self) -> usize {
        1 + memchr::memchr_iter(b'\n', &self.text.as_bytes()[self.next..]).count()
    }

    /// Where the current row ends.
    pub fn end(&self) -> usize {
        self.next
    }

    /// Moves to the next row, if there is one.
    #[inline]
    pub fn advance(&mut self) -> Parsed<bool> {
        self.row.fields.clear();
        while self.row.fields.is_empty() {
            self.pace.reach(self.next)?;
            self.row.at = self.skip_blanks(self.next);
            self.next = match self.text.as_bytes().get(self.row.at) {
                None => return Ok(false),
                Some(b'\n' | b'\r') => self.row.at + 1,
                Some(&first) if self.is(first, COMMENT) => line_end(self.text, self.row.at),
                Some(_) if self.is_drawn => self.split_drawn()?,
                Some(_) => self.split(self.row.at)?,
            };
        }
        self.row.end = self.next;
        Ok(true)
    }

    /// Passes over the next rows while they are two small integers and a `third` field, as most rows
    /// of most large files are, and adds them to `edges`.
    #[inline]
    pub fn take_numbered(&mut self, third: Third, edges: &mut Edges) -> Parsed<()> {
        let bytes = self.text.as_bytes();
        let integer = |at: usize| {
            let (value, len) = leading_integer(*bytes.get(at..)?.first_chunk()?)?;
            match *bytes.get(at + len)? {
                digit @ b'0'..=b'9' => Some((10 * value + u32::from(digit - b'0'), at + len + 1)),
                _ => Some((value, at + len)),
            }
        };
        let delimiter = self.delimiter;
        let after = |at: usize| (bytes.get(at) == Some(&delimiter)).then_some(at + 1);
        let row = |at: usize| {
            let (source, end) = integer(at)?;
            let (target, end) = integer(after(end)?)?;
            let (weight, len) = match third {
                Third::Absent => return Some(([source, target], 0.0, end)),
                _ => fast_float2::parse_partial::<f64, _>(&bytes[after(end)?..]).ok()?,
            };
            (weight >= 0.0).then_some(([source, target], weight, end + 1 + len))
        };
        let mut next = self.next;
        while let Some((ends, weight, end)) = row(next)
            && let Some(&last @ (b'\n' | b'\r')) = bytes.get(end)
            && !self.is(bytes[next], COMMENT)
        {
            edges.push_ends(ends)?;
            if third == Third::Weight {
                edges.weights.push(weight);
            }
            next = end + 1 + usize::from(last == b'\r' && bytes.get(end + 1) == Some(&b'\n'));
            self.pace.reach(next)?;
        }
        self.next = next;
        Ok(())
    }

    #[inline(always)]
    fn is(&self, byte: u8, class: u8) -> bool {
        self.classes[usize::from(byte)] & class != 0
    }

    #[inline(always)]
    fn skip_blanks(&self, mut at: usize) -> usize {
        let bytes = self.text.as_bytes();
        while at < bytes.len() && self.is(bytes[at], BLANK) {
            at += 1;
        }
        at
    }

    #[cold]
    fn split_drawn(&mut self) -> Parsed<usize> {
        let end = line_end(self.text, self.row.at);
        match &self.text[self.row.at..end] {
            line if is_rule(line) => Ok(end),
            line if self.delimiter == b'|' && line.starts_with('|') => {
                self.split(self.skip_blanks(self.row.at + 1))
            }
            _ => self.split(self.row.at),
        }
    }

    /// Splits the row from `start` on, and returns where it ends.
    #[inline(always)]
    fn split(&mut self, mut start: usize) -> Parsed<usize> {
        let bytes = self.text.as_bytes();
        self.row.quoted = 0;
        let end = loop {
            let (field, end) = match bytes.get(start) {
                Some(b'"') => {
                    self.row.quoted |= 1 << self.row.fields.len().min(63);
                    self.quoted(start)?
                }
                Some(b'{') if self.has_dicts && self.row.fields.len() == 2 => self.braced(start),
                _ => self.plain(start),
            };
            self.row.fields.push(field);
            if matches!(bytes.get(end), None | Some(b'\n' | b'\r')) {
                break (end + 1).min(bytes.len());
            }
            if self.row.fields.len() >= MAX_FIELDS {
                let message = format!("the line is past the limit of {MAX_FIELDS} fields");
                return Err(Fault::new(self.row.at, Error::too_large(message)));
            }
            start = self.skip_blanks(end + 1);
            if self.delimiter == BLANKS && matches!(bytes.get(start), None | Some(b'\n' | b'\r')) {
                break (start + 1).min(bytes.len());
            }
        };
        self.row.width = self.row.fields.len();
        while self.row.fields.pop_if(|field| field.is_empty()).is_some() {}
        Ok(end)
    }

    #[inline(always)]
    fn plain(&self, start: usize) -> (Cow<'a, str>, usize) {
        let bytes = self.text.as_bytes();
        let mut end = start;
        while end < bytes.len() && !self.is(bytes[end], ENDS_FIELD) {
            end += 1;
        }
        let field = &self.text[start..end];
        let is_trim = end > start && bytes[start].is_ascii() && bytes[end - 1].is_ascii_graphic();
        (if is_trim { field } else { field.trim() }.into(), end)
    }

    #[cold]
    fn braced(&self, start: usize) -> (Cow<'a, str>, usize) {
        let end = line_end(self.text, start);
        match self.text[start..end].trim_end() {
            rest if rest.ends_with('}') => (rest.into(), end),
            _ => self.plain(start),
        }
    }

    fn quoted(&self, start: usize) -> Parsed<(Cow<'a, str>, usize)> {
        let first = self.has_backslashes;
        let field = self.closed(start, first).or_else(|| self.closed(start, !first));
        // The quotes may be part of a name, as in `"Weird Al" Yankovic`.
        let name = || Some(self.plain(start)).filter(|(name, _)| name[1..].contains('"'));
        field
            .or_else(name)
            .ok_or_else(|| invalid(start, "a quote opens here but does not close its field"))
    }

    /// The field that opens at `start`, if the first quote that is not escaped ends it.
    #[inline]
    fn closed(&self, start: usize, by_backslash: bool) -> Option<(Cow<'a, str>, usize)> {
        let bytes = self.text.as_bytes();
        let escape = if by_backslash { b'\\' } else { b'"' };
        let (mut close, mut is_escaped) = (start + 1, false);
        loop {
            close += memchr::memchr2(b'"', escape, bytes.get(close..)?)?;
            match (bytes[close], bytes.get(close + 1)) {
                (b'\\', _) => {}
                (_, Some(b'"')) if !by_backslash => {}
                _ => break,
            }
            (close, is_escaped) = (close + 2, true);
        }
        let end = if self.delimiter == BLANKS { close + 1 } else { self.skip_blanks(close + 1) };
        let field = self.text[start + 1..close].trim();
        if bytes.get(end).is_some_and(|&next| !self.is(next, ENDS_FIELD))
            || (self.delimiter == BLANKS && field.contains(['\n', '\r']))
        {
            return None;
        }
        let field = match is_escaped {
            false => field.into(),
            true if by_backslash => field.replace("\\\"", "\"").replace("\\\\", "\\").into(),
            true => field.replace("\"\"", "\"").into(),
        };
        Some((field, end))
    }
}
