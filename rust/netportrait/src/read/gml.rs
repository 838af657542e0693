//! The Graph Modelling Language: nested lists of `key value` pairs.

use std::borrow::Cow;

use super::attributes::Declared;
use super::content::Content;
use super::fault::{Fault, Parsed, Quoted, invalid};
use super::text::{Pace, line_end};
use super::{MAX_DEPTH, ReadOptions};
use crate::{Error, Progress};

/// Whether this lower-case text starts as GML does: a few pairs at most, then `graph [`.
pub(super) fn opens(text: &str) -> bool {
    let mut lexer = Lexer::new(text, Progress::NONE);
    let pairs = std::iter::from_fn(|| lexer.pair().ok().flatten());
    pairs.take(8).any(|pair| matches!(pair, ("graph", Value::List)))
}

pub(super) fn read(text: &str, options: &ReadOptions, progress: Progress) -> Parsed<Content> {
    let mut lexer = Lexer::new(text, progress);
    let mut graph = None;
    while let Some((key, value)) = lexer.pair()? {
        match value {
            Value::List if !key.eq_ignore_ascii_case("graph") => lexer.skip_list()?,
            Value::List if graph.is_none() => graph = Some(read_graph(&mut lexer, options)?),
            Value::List => {
                return Err(invalid(
                    lexer.at,
                    "a second graph starts here; save each in its own file",
                ));
            }
            Value::Scalar(_) => {}
        }
    }
    graph.ok_or_else(|| invalid(0, "expected \"graph [\""))?.finish()
}

fn read_graph<'a>(lexer: &mut Lexer<'a>, options: &'a ReadOptions) -> Parsed<Declared<'a>> {
    let mut graph = Declared::new(options);
    while let Some((key, value)) = lexer.pair()? {
        let at = lexer.at;
        match value {
            Value::List if key.eq_ignore_ascii_case("edge") => {
                let [mut source, mut target] = [None; 2];
                lexer.scalars(|key, value| match key {
                    _ if key.eq_ignore_ascii_case("source") => source = Some(value),
                    _ if key.eq_ignore_ascii_case("target") => target = Some(value),
                    _ if graph.picker.is_needed() => _ = graph.picker.offer(key, unescaped(value)),
                    _ => {}
                })?;
                let ends = source.zip(target);
                let ends =
                    ends.ok_or_else(|| invalid(at, "an edge needs a source and a target"))?;
                graph.push_edge(ends.into(), None, at)?;
            }
            Value::List if key.eq_ignore_ascii_case("node") => {
                let [mut id, mut label, mut name] = [None; 3];
                lexer.scalars(|key, value| match key {
                    _ if key.eq_ignore_ascii_case("id") => id = Some(value),
                    _ if key.eq_ignore_ascii_case("label") => label = Some(value),
                    _ if key.eq_ignore_ascii_case("name") => name = Some(value),
                    _ => {}
                })?;
                graph.push_node(id.ok_or_else(|| invalid(at, "a node needs an id"))?, at);
                if let Some(name) = label.or(name) {
                    graph.name_node(&unescaped(name));
                }
            }
            Value::List => lexer.skip_list()?,
            Value::Scalar(flag) if key.eq_ignore_ascii_case("directed") => {
                graph.edges.directed = Some(match flag {
                    "0" => false,
                    "1" => true,
                    _ => {
                        return Err(invalid(
                            at,
                            format!("directed is {}, not 0 or 1", Quoted(flag)),
                        ));
                    }
                });
            }
            Value::Scalar(_) => {}
        }
    }
    Ok(graph)
}

/// GML writes special characters as XML does, but many files have a bare `&`.
fn unescaped(text: &str) -> Cow<'_, str> {
    quick_xml::escape::unescape(text).unwrap_or(text.into())
}

enum Value<'a> {
    /// A number, or a string without its quotes.
    Scalar(&'a str),
    /// The start of a list, whose pairs come next.
    List,
}

struct Lexer<'a> {
    text: &'a str,
    at: usize,
    depth: usize,
    pace: Pace<'a>,
}

impl<'a> Lexer<'a> {
    fn new(text: &'a str, progress: Progress<'a>) -> Self {
        Self { text, at: 0, depth: 0, pace: Pace::new(progress, 0, text.len()) }
    }

    /// The next pair, or none at the end of the current list.
    #[inline]
    fn pair(&mut self) -> Parsed<Option<(&'a str, Value<'a>)>> {
        self.pace.reach(self.at)?;
        match self.peek() {
            None if self.depth == 0 => return Ok(None),
            None => {
                return Err(invalid(self.at, "the file ends inside a list; is it cut short?"));
            }
            Some(b']') if self.depth > 0 => {
                (self.at, self.depth) = (self.at + 1, self.depth - 1);
                return Ok(None);
            }
            Some(first) if first.is_ascii_alphabetic() || first == b'_' => {}
            Some(_) => {
                let rest = &self.text[self.at..line_end(self.text, self.at)];
                return Err(invalid(
                    self.at,
                    format!("expected a key, but found {}", Quoted(rest)),
                ));
            }
        }
        let key = self.word();
        let value = match self.peek() {
            None | Some(b']') => {
                return Err(invalid(self.at, format!("{} has no value", Quoted(key))));
            }
            Some(b'[') if self.depth == MAX_DEPTH => {
                let message = format!("lists nest past the limit of {MAX_DEPTH} levels");
                return Err(Fault::new(self.at, Error::too_large(message)));
            }
            Some(b'[') => {
                (self.at, self.depth) = (self.at + 1, self.depth + 1);
                Value::List
            }
            Some(b'"') => Value::Scalar(self.string()?),
            Some(_) => Value::Scalar(self.word()),
        };
        Ok(Some((key, value)))
    }

    /// Visits the plain pairs of the current list, and leaves it.
    #[inline]
    fn scalars(&mut self, mut visit: impl FnMut(&'a str, &'a str)) -> Parsed<()> {
        while let Some((key, value)) = self.pair()? {
            match value {
                Value::Scalar(value) => visit(key, value),
                Value::List => self.skip_list()?,
            }
        }
        Ok(())
    }

    fn skip_list(&mut self) -> Parsed<()> {
        let depth = self.depth;
        while self.depth >= depth {
            self.pair()?;
        }
        Ok(())
    }

    /// Moves to the next byte that is no space or comment.
    #[inline(always)]
    fn peek(&mut self) -> Option<u8> {
        loop {
            match *self.text.as_bytes().get(self.at)? {
                0..=b' ' => self.at += 1,
                b'#' => self.at = line_end(self.text, self.at),
                byte => return Some(byte),
            }
        }
    }

    #[inline(always)]
    fn word(&mut self) -> &'a str {
        let rest = &self.text[self.at..];
        let end = rest.bytes().position(|byte| matches!(byte, 0..=b' ' | b'[' | b']' | b'"'));
        let word = &rest[..end.unwrap_or(rest.len())];
        self.at += word.len();
        word
    }

    fn string(&mut self) -> Parsed<&'a str> {
        let rest = &self.text[self.at + 1..];
        // Some writers escape a quote with a backslash; others end a string in one.
        let closes = |&end: &usize| {
            !rest[..end].ends_with('\\') || rest[end + 1..].starts_with(['\n', '\r'])
        };
        let end = memchr::memchr_iter(b'"', rest.as_bytes()).find(closes);
        let end = end.ok_or_else(|| invalid(self.at, "a string opens here but never closes"))?;
        self.at += end + 2;
        Ok(&rest[..end])
    }
}
