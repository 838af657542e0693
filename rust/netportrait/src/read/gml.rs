//! The Graph Modelling Language: nested lists of `key value` pairs.

use std::borrow::Cow;

use super::attributes::{Best, Declared, Match};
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
                let [source, target, directed] =
                    lexer.scalars(["source", "target", "directed"], |key, value| {
                        if graph.picker.is_needed() {
                            graph.picker.offer(key, unescaped(value));
                        }
                    })?;
                let ends = source
                    .zip(target)
                    .ok_or_else(|| invalid(at, "an edge needs a source and a target"))?;
                let directed =
                    directed.filter(|flag| ["0", "1"].contains(flag)).map(|flag| flag == "1");
                graph.push_edge(ends.into(), directed, at)?;
            }
            Value::List if key.eq_ignore_ascii_case("node") => {
                let [id, label, name, sides @ ..] =
                    lexer.scalars(["id", "label", "name", "type", "bipartite"], |_, _| {})?;
                // No edge can name a node that has no id.
                graph.push_node(
                    &id.map_or_else(|| Cow::from(format!("node at byte {at}")), Cow::from),
                    at,
                );
                if let Some(name) = label.or(name) {
                    graph.name_node(&unescaped(name));
                }
                sides.into_iter().flatten().for_each(|side| graph.set_side(side));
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

/// The names of the characters from U+00A0 to U+00FF, which GML takes from HTML.
const LATIN_1: &str = "nbsp iexcl cent pound curren yen brvbar sect uml copy ordf laquo not shy reg \
    macr deg plusmn sup2 sup3 acute micro para middot cedil sup1 ordm raquo frac14 frac12 frac34 \
    iquest Agrave Aacute Acirc Atilde Auml Aring AElig Ccedil Egrave Eacute Ecirc Euml Igrave Iacute \
    Icirc Iuml ETH Ntilde Ograve Oacute Ocirc Otilde Ouml times Oslash Ugrave Uacute Ucirc Uuml \
    Yacute THORN szlig agrave aacute acirc atilde auml aring aelig ccedil egrave eacute ecirc euml \
    igrave iacute icirc iuml eth ntilde ograve oacute ocirc otilde ouml divide oslash ugrave uacute \
    ucirc uuml yacute thorn yuml";

/// GML writes special characters as entities, but many files also have a bare `&`.
fn unescaped(text: &str) -> Cow<'_, str> {
    let Some((start, rest)) = text.split_once('&') else { return text.into() };
    let resolved = |piece: &str| {
        let (name, rest) = piece.split_once(';')?;
        let latin = LATIN_1.split(' ').zip('\u{a0}'..).find(|&(known, _)| known == name);
        let xml = || quick_xml::escape::unescape(&format!("&{name};")).ok().map(String::from);
        Some(latin.map(|(_, letter)| letter.into()).or_else(xml)? + rest)
    };
    let pieces =
        rest.split('&').map(|piece| resolved(piece).unwrap_or_else(|| format!("&{piece}")));
    (start.to_owned() + &pieces.collect::<String>()).into()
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

    /// Leaves the current list, and returns the values of these `keys`, which are in lower case. It
    /// visits the plain pairs with any other key.
    #[inline]
    fn scalars<const N: usize>(
        &mut self,
        keys: [&str; N],
        mut visit: impl FnMut(&'a str, &'a str),
    ) -> Parsed<[Option<&'a str>; N]> {
        let mut values: [Best<&str>; N] = std::array::from_fn(|_| Best::default());
        while let Some((key, value)) = self.pair()? {
            let Value::Scalar(value) = value else {
                self.skip_list()?;
                continue;
            };
            match keys.iter().position(|&wanted| wanted == key) {
                Some(index) => _ = values[index].offer(Some(Match::Exact), || value),
                None => {
                    values.iter_mut().zip(keys).for_each(|(best, wanted)| {
                        _ = best.offer(Match::of(key, wanted), || value)
                    });
                    visit(key, value);
                }
            }
        }
        Ok(values.map(Best::value))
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
        // Some writers escape a quote with a backslash; others end a string in one. Then a space
        // follows it, and the next quote opens a string.
        let closes = |&end: &usize| {
            let after = &rest[end + 1..];
            let is_last =
                || after.find('"').is_none_or(|next| after[..next].ends_with([' ', '\t']));
            !rest[..end].ends_with('\\')
                || after.starts_with(['\n', '\r'])
                || (after.starts_with([' ', '\t', ']']) && is_last())
        };
        let end = memchr::memchr_iter(b'"', rest.as_bytes()).find(closes);
        let end = end.ok_or_else(|| invalid(self.at, "a string opens here but never closes"))?;
        self.at += end + 2;
        Ok(&rest[..end])
    }
}
