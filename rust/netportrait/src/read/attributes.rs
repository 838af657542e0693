//! What the formats with named attributes and declared nodes have in common.

use std::borrow::Cow;

use super::ReadOptions;
use super::content::{Content, Edges, Nodes};
use super::fault::{Parsed, Quoted, invalid, listed};
use super::labels::{Indices, Labels, Names};
use super::numbers::Decimal;

/// How many attribute names are kept for a message.
const REMEMBERED: usize = 32;

/// How well the name of an attribute matches one that is wanted, best first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Match {
    Exact,
    ButForCase,
    /// Newman's GML files, and the tools that follow them, call the weight "value".
    StandIn,
}

impl Match {
    pub fn of(name: &str, wanted: &str) -> Option<Self> {
        let is_match = name.eq_ignore_ascii_case(wanted);
        is_match.then(|| if name == wanted { Self::Exact } else { Self::ButForCase })
    }
}

/// The value of the best match so far.
#[derive(Clone, Default)]
pub(super) struct Best<T>(Option<(Match, T)>);

impl<T> Best<T> {
    /// A later value replaces an earlier one that matches as well.
    pub fn offer(&mut self, found: Option<Match>, value: impl FnOnce() -> T) -> bool {
        let found = found.filter(|found| self.0.as_ref().is_none_or(|(best, _)| found <= best));
        found.map(|found| self.0 = Some((found, value()))).is_some()
    }

    pub fn value(self) -> Option<T> {
        self.0.map(|(_, value)| value)
    }
}

/// Picks the weight and the group from the attributes of one edge after another.
pub(super) struct Picker<'a> {
    options: &'a ReadOptions,
    defaults: [Best<Cow<'a, str>>; 2],
    current: [Best<Cow<'a, str>>; 2],
    /// How the first edge's matched. All must match alike, or they are different attributes.
    matches: [Option<Match>; 2],
    /// The format's own weight for an edge that has none.
    pub usual_weight: Option<&'static str>,
    seen: Vec<String>,
}

impl<'a> Picker<'a> {
    pub fn new(options: &'a ReadOptions) -> Self {
        let (defaults, current) = Default::default();
        Self {
            options,
            defaults,
            current,
            matches: [None; 2],
            usual_weight: None,
            seen: Vec::new(),
        }
    }

    /// Whether any attribute matters.
    pub fn is_needed(&self) -> bool {
        self.options.reads_weights() || self.options.by.is_some()
    }

    /// Shows it an attribute of the current edge, and returns whether that was asked for.
    pub fn offer(&mut self, name: &str, value: Cow<'a, str>) -> bool {
        if self.seen.len() < REMEMBERED && !self.seen.iter().any(|seen| seen == name) {
            self.seen.push(name.into());
        }
        let [weight, group] = &mut self.current;
        let is_group = group
            .offer(self.options.by.as_ref().and_then(|by| Match::of(name, by)), || value.clone());
        let found = match self.options.weight.name() {
            _ if !self.options.reads_weights() => None,
            None if self.usual_weight.is_none() && name.eq_ignore_ascii_case("value") => {
                Some(Match::StandIn)
            }
            wanted => Match::of(name, wanted.unwrap_or("weight")),
        };
        weight.offer(found, || value) || is_group
    }

    /// Sets what an attribute is for the edges that do not have it.
    pub fn set_default(&mut self, name: &str, value: Cow<'a, str>) {
        self.offer(name, value);
        self.defaults = self.current.clone();
    }

    /// Gives the last of `edges` what was picked, and starts afresh.
    #[inline]
    pub fn assign(&mut self, edges: &mut Edges, ends: [&str; 2], at: usize) -> Parsed<()> {
        if !self.is_needed() {
            return Ok(());
        }
        let options = self.options;
        let [weight, group] = std::mem::replace(&mut self.current, self.defaults.clone());
        let mut take = |slot: usize,
                        Best(picked): Best<Cow<'a, str>>,
                        name: &str,
                        otherwise: Option<&'static str>| {
            let is_unlike = picked
                .as_ref()
                .zip(self.matches[slot])
                .is_some_and(|((found, _), first)| *found < first);
            let value = match picked {
                Some((found, value)) if *self.matches[slot].get_or_insert(found) == found => {
                    Some(value)
                }
                Some(_) if ends[0] != ends[1] => None,
                _ => otherwise.map(Cow::from),
            };
            value.ok_or_else(|| {
                let ([source, target], name, seen) = (ends.map(Quoted), Quoted(name), listed(&self.seen));
                let subject = if is_unlike { "an edge before " } else { "edge " };
                invalid(at, format!("{subject}({source}, {target}) has no attribute {name}; the edges so far have {seen}"))
            })
        };
        if options.reads_weights() {
            let name = options.weight.name().unwrap_or("weight");
            let usual = self.usual_weight.filter(|_| name.eq_ignore_ascii_case("weight"));
            let weight = take(
                0,
                weight,
                name,
                usual.or((ends[0] == ends[1] || options.is_probe).then_some("nan")),
            )?;
            let weight = if ends[0] == ends[1] && weight == "nan" { "0" } else { weight.trim() };
            edges.push_weight(weight, Decimal::Point, ends, options, at)?;
        }
        if let Some(by) = &options.by {
            edges.push_group(take(1, group, by, None)?.trim(), by, at)?;
        }
        Ok(())
    }
}

/// A graph whose nodes are declared, before or after the edges that name them.
pub(super) struct Declared<'a> {
    pub edges: Edges,
    pub picker: Picker<'a>,
    /// The key of each node's id, and where it is declared.
    ids: Vec<u32>,
    id_places: Vec<usize>,
    edge_places: Vec<usize>,
    names: Vec<String>,
    /// The side of each node so far, if sides are wanted.
    sides: Option<Vec<Option<bool>>>,
}

impl<'a> Declared<'a> {
    pub fn new(options: &'a ReadOptions) -> Self {
        let mut edges = Edges::default();
        edges.names = Names::exact();
        Self {
            edges,
            sides: (options.bipartite == Some(true)).then(Vec::new),
            picker: Picker::new(options),
            ids: Vec::new(),
            id_places: Vec::new(),
            edge_places: Vec::new(),
            names: Vec::new(),
        }
    }

    pub fn push_node(&mut self, id: &str, at: usize) {
        self.ids.push(self.edges.names.key(id));
        self.id_places.push(at);
        self.sides.iter_mut().for_each(|sides| sides.push(None));
    }

    /// Whether the nodes' attribute of this name is wanted as their side.
    pub fn is_side(&self, name: &str) -> bool {
        self.sides.is_some() && ["bipartite", "type"].contains(&name)
    }

    /// Gives the last node its side. A value that is none may be that of another attribute.
    pub fn set_side(&mut self, value: &str) {
        if let Some(last) = self.sides.as_mut().and_then(|sides| sides.last_mut()) {
            *last = side(value.trim(), 0).ok().or(*last);
        }
    }

    /// Names the last node, unless one before it has no name.
    pub fn name_node(&mut self, name: &str) {
        if self.names.len() + 1 == self.ids.len() {
            self.names.push(name.trim().into());
        }
    }

    /// Adds an edge with the attributes offered to the picker since the last one.
    pub fn push_edge(&mut self, ends: [&str; 2], directed: Option<bool>, at: usize) -> Parsed<()> {
        self.edges.push(ends[0], ends[1])?;
        crate::memory::try_reserve(&mut self.edge_places, 1, "the list of edges")?;
        self.edges.directions.push(directed);
        self.edge_places.push(at);
        self.picker.assign(&mut self.edges, ends, at)
    }

    /// Nodes come in the order of the file. Their names are the labels if they tell all of them
    /// apart, and else their ids are.
    pub fn finish(mut self) -> Parsed<Content> {
        let names = &self.edges.names;
        let mut indices = Indices::new(names, &self.ids)?;
        for ((index, &id), &at) in (0..).zip(&self.ids).zip(&self.id_places) {
            if std::mem::replace(indices.of(id), index) != Indices::NONE {
                let message = format!("node {} is declared twice", Quoted(&names.name(id)));
                return Err(invalid(at, message));
            }
        }
        for (ends, &at) in self.edges.ends.iter_mut().zip(&self.edge_places) {
            for end in ends {
                let id = std::mem::replace(end, *indices.of(*end));
                if *end == Indices::NONE {
                    return Err(invalid(
                        at,
                        format!("no node has the id {}", Quoted(&names.name(id))),
                    ));
                }
            }
        }
        let known = |(index, side): (usize, Option<bool>)| {
            side.ok_or_else(|| {
                let node = Quoted(&names.name(self.ids[index])).to_string();
                invalid(
                    self.id_places[index],
                    format!(
                        "node {node} needs the attribute \"bipartite\" or \"type\" to be 0 or 1"
                    ),
                )
            })
        };
        let sides = self
            .sides
            .map(|sides| sides.into_iter().enumerate().map(known).collect::<Parsed<Vec<_>>>())
            .transpose()?;
        let labels = Labels::if_complete(self.names, self.ids.len(), sides.as_deref())
            .unwrap_or_else(|| {
                Labels::from_names(self.ids.iter().map(|&id| names.name(id).into()).collect())
            });
        Ok(self.edges.with_nodes(Nodes { labels, sides }))
    }
}

/// Whether a value puts a node on the second side.
pub(super) fn side(value: &str, at: usize) -> Parsed<bool> {
    match &*value.to_ascii_lowercase() {
        "0" | "0.0" | "false" => Ok(false),
        "1" | "1.0" | "true" => Ok(true),
        _ => Err(invalid(at, format!("the side {} is neither 0 nor 1", Quoted(value)))),
    }
}

/// Whether a word such as Gephi's `Directed` means that an edge goes one way.
pub(super) fn direction(word: &str) -> Option<bool> {
    let is = |known: &str| known.eq_ignore_ascii_case(word);
    (is("directed") || is("undirected") || is("mutual")).then(|| is("directed"))
}
