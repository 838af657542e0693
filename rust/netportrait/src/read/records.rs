//! Lines split into fields, for every format that is written in rows.

use std::borrow::Cow;

use super::MAX_FIELDS;
use super::fault::{Fault, Parsed, invalid};
use super::numbers::leading_integer;
use super::text::{Pace, line_end};
use crate::{Error, Progress};

/// The delimiter that stands for any run of spaces and tabs.
pub(super) const BLANKS: u8 = b' ';

/// A cursor on the rows of a text that are neither empty nor comments. Fields come trimmed and
/// unquoted, and a third field in braces takes the rest of its line.
#[derive(Clone)]
pub(super) struct Records<'a> {
    text: &'a str,
    next: usize,
    delimiter: u8,
    classes: [u8; 256],
    /// Whether the table is drawn with rules and bars, which are then no part of its rows.
    pub is_drawn: bool,
    pace: Pace<'a>,
    /// The current row, without its empty fields at the end.
    pub fields: Vec<Cow<'a, str>>,
    /// Where the current row starts.
    pub at: usize,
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
            fields: Vec::new(),
            at: 0,
        }
    }

    /// A cursor on the lines from `start` to `end`, which reports them as their share of the text.
    pub fn between(&self, start: usize, end: usize, progress: Progress<'a>) -> Self {
        Self {
            text: &self.text[..end],
            next: start,
            pace: Pace::new(progress, start, self.text.len()),
            fields: Vec::new(),
            ..*self
        }
    }

    /// A cursor on the lines from `start` on.
    pub fn starting(&self, start: usize, progress: Progress<'a>) -> Self {
        self.between(start, self.text.len(), progress)
    }

    /// Where the current row ends.
    pub fn end(&self) -> usize {
        self.next
    }

    /// Moves to the next row, if there is one.
    #[inline]
    pub fn advance(&mut self) -> Parsed<bool> {
        self.fields.clear();
        while self.fields.is_empty() {
            self.pace.reach(self.next)?;
            self.at = self.skip_blanks(self.next);
            self.next = match self.text.as_bytes().get(self.at) {
                None => return Ok(false),
                Some(b'\n' | b'\r') => self.at + 1,
                Some(&first) if self.is(first, COMMENT) => line_end(self.text, self.at),
                Some(_) if self.is_drawn => self.split_drawn()?,
                Some(_) => self.split(self.at)?,
            };
        }
        Ok(true)
    }

    /// Passes over the next rows while they are two small integers and nothing else, as most rows of
    /// most large files are, and adds them to `pairs`.
    #[inline]
    pub fn take_pairs(&mut self, pairs: &mut Vec<[u32; 2]>) -> Parsed<()> {
        let bytes = self.text.as_bytes();
        let field = |at: usize| {
            let word = *bytes.get(at..)?.first_chunk()?;
            let (value, len) = leading_integer(word)?;
            Some((value, word[len], at + len + 1))
        };
        while let Some((source, between, next)) = field(self.next)
            && between == self.delimiter
            && let Some((target, end @ (b'\n' | b'\r'), next)) = field(next)
            && !self.is(bytes[self.next], COMMENT)
        {
            pairs.push([source, target]);
            self.next = next + usize::from(end == b'\r' && bytes.get(next) == Some(&b'\n'));
            self.pace.reach(self.next)?;
        }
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
        let end = line_end(self.text, self.at);
        match &self.text[self.at..end] {
            line if is_rule(line) => Ok(end),
            line if self.delimiter == b'|' && line.starts_with('|') => {
                self.split(self.skip_blanks(self.at + 1))
            }
            _ => self.split(self.at),
        }
    }

    /// Splits the row from `start` on, and returns where it ends.
    #[inline(always)]
    fn split(&mut self, mut start: usize) -> Parsed<usize> {
        let bytes = self.text.as_bytes();
        let end = loop {
            let (field, end) = match bytes.get(start) {
                Some(b'"') => self.quoted(start)?,
                Some(b'{') if self.fields.len() == 2 => self.braced(start),
                _ => self.plain(start),
            };
            self.fields.push(field);
            if matches!(bytes.get(end), None | Some(b'\n' | b'\r')) {
                break (end + 1).min(bytes.len());
            }
            if self.fields.len() >= MAX_FIELDS {
                let message = format!("the line is past the limit of {MAX_FIELDS} fields");
                return Err(Fault::new(self.at, Error::too_large(message)));
            }
            start = self.skip_blanks(end + 1);
        };
        while self.fields.pop_if(|field| field.is_empty()).is_some() {}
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
        let bytes = self.text.as_bytes();
        let unclosed = || invalid(start, "a quote opens here but does not close its field");
        // A backslash keeps a quote open only where the field could not end there.
        let (mut close, mut escaped) = (start, false);
        let end = loop {
            close += 1 + memchr::memchr(b'"', &bytes[close + 1..]).ok_or_else(unclosed)?;
            let end = match self.delimiter {
                BLANKS => close + 1,
                _ => self.skip_blanks(close + 1),
            };
            if bytes.get(end).is_none_or(|&next| self.is(next, ENDS_FIELD)) {
                break end;
            } else if bytes[close - 1] == b'\\' {
                escaped = true;
            } else if bytes[close + 1] == b'"' {
                (close, escaped) = (close + 1, true);
            } else {
                // The quotes are part of a name, as in `"Weird Al" Yankovic`.
                let plain = self.plain(start);
                return if plain.1 > close { Ok(plain) } else { Err(unclosed()) };
            }
        };
        let field = &self.text[start + 1..close];
        if self.delimiter == BLANKS && field.contains(['\n', '\r']) {
            return Err(unclosed());
        }
        let field = match field.trim() {
            field if escaped => field.replace("\\\"", "\"\"").replace("\"\"", "\"").into(),
            field => field.into(),
        };
        Ok((field, end))
    }
}
