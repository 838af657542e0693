//! The elements of an XML document, for GraphML and GEXF.
//!
//! Only XML's five own entities and character references are resolved. A document type is never
//! looked at, so nothing outside the file is reached and no entity can multiply the text.

use std::borrow::Cow;
use std::fmt::Display;

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion, escape};

use super::MAX_DEPTH;
use super::fault::{Fault, Parsed, invalid};
use super::text::Pace;
use crate::{Error, Progress};

/// The name of the outermost element.
pub(super) fn root(text: &str) -> Parsed<String> {
    let root = Xml::new(text, Progress::NONE).child()?;
    Ok(root.map(|root| root.name().into()).unwrap_or_default())
}

pub(super) struct Element<'a> {
    tag: BytesStart<'a>,
    pub at: usize,
}

impl Element<'_> {
    pub fn name(&self) -> &str {
        self.tag.local_name().into_inner()
    }

    /// The values of the attributes with these names.
    #[inline]
    pub fn get<const N: usize>(&self, names: [&str; N]) -> Parsed<[Option<Cow<'_, str>>; N]> {
        let mut values = [const { None }; N];
        for attribute in self.tag.attributes().with_checks(false) {
            let attribute = attribute.map_err(|error| malformed(self.at, error))?;
            if let Some(index) = names.iter().position(|&name| name == attribute.key.0) {
                let value = attribute.normalized_value(XmlVersion::Implicit1_0);
                values[index] = Some(value.map_err(|error| malformed(self.at, error))?);
            }
        }
        Ok(values)
    }

    /// The value of an attribute that must be there.
    pub fn need<'v>(&self, name: &str, value: Option<Cow<'v, str>>) -> Parsed<Cow<'v, str>> {
        value.ok_or_else(|| {
            invalid(self.at, format!("<{}> needs the attribute {name}", self.name()))
        })
    }
}

/// A cursor that descends into each element that it returns.
pub(super) struct Xml<'a> {
    text: &'a str,
    reader: Reader<&'a [u8]>,
    depth: usize,
    /// Whether the current element is one like `<node/>`, whose end has no event.
    is_empty: bool,
    pace: Pace<'a>,
}

impl<'a> Xml<'a> {
    pub fn new(text: &'a str, progress: Progress<'a>) -> Self {
        let mut reader = Reader::from_str(text);
        reader.config_mut().trim_text_start = true;
        Self { text, reader, depth: 0, is_empty: false, pace: Pace::new(progress, 0, text.len()) }
    }

    fn at(&self) -> usize {
        self.reader.buffer_position() as usize
    }

    /// Enters the next child of the current element or, if there is none, leaves the element.
    #[inline]
    pub fn child(&mut self) -> Parsed<Option<Element<'a>>> {
        if std::mem::take(&mut self.is_empty) {
            self.depth -= 1;
            return Ok(None);
        }
        let tag = loop {
            self.pace.reach(self.at())?;
            match self.reader.read_event() {
                Ok(Event::Start(tag)) => break tag,
                Ok(Event::Empty(tag)) => {
                    self.is_empty = true;
                    break tag;
                }
                Ok(Event::End(_)) => {
                    self.depth -= 1;
                    return Ok(None);
                }
                Ok(Event::Eof) if self.depth == 0 => return Ok(None),
                Ok(Event::Eof) => {
                    return Err(invalid(
                        self.at(),
                        "the file ends inside an element; is it cut short?",
                    ));
                }
                Ok(_) => {}
                Err(error) => return Err(malformed(self.reader.error_position() as usize, error)),
            }
        };
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            let message = format!("elements nest past the limit of {MAX_DEPTH} levels");
            return Err(Fault::new(self.at(), Error::too_large(message)));
        }
        Ok(Some(Element { tag, at: self.at() }))
    }

    /// Leaves the current element.
    #[inline]
    pub fn skip(&mut self) -> Parsed<()> {
        let depth = self.depth;
        while self.depth >= depth {
            self.child()?;
        }
        Ok(())
    }

    /// Leaves the element just entered, and returns its text. One that holds markup has none.
    pub fn text(&mut self) -> Parsed<Cow<'a, str>> {
        let start = self.at();
        self.skip()?;
        let inside = self.text.get(start..self.at()).unwrap_or("");
        let inside = inside[..inside.rfind('<').unwrap_or(0)].trim();
        match inside.strip_prefix("<![CDATA[") {
            Some(literal) => Ok(literal.trim_end_matches("]]>").into()),
            None if inside.contains('<') => Ok("".into()),
            None => escape::unescape(inside).map_err(|error| malformed(start, error)),
        }
    }

    /// Enters the root element and calls `visit` on each child, which it must leave. Exactly one
    /// of them is a graph.
    pub fn document(
        mut self,
        mut visit: impl FnMut(&mut Self, &Element<'a>) -> Parsed<()>,
    ) -> Parsed<()> {
        let mut graphs = 0;
        while self.child()?.is_some() {
            while let Some(element) = self.child()? {
                graphs += usize::from(element.name() == "graph");
                if graphs > 1 {
                    return Err(invalid(
                        element.at,
                        "a second graph starts here; save each in its own file",
                    ));
                }
                visit(&mut self, &element)?;
            }
        }
        match graphs {
            0 => Err(invalid(self.at(), "the file has no <graph> element")),
            _ => Ok(()),
        }
    }
}

#[cold]
fn malformed(at: usize, error: impl Display) -> Fault {
    let reason: String = error.to_string().chars().take(200).collect();
    invalid(at, format!("the XML is not valid: {}", reason.escape_debug()))
}
