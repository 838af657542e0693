//! What the formats with named attributes and declared nodes have in common.

use std::borrow::Cow;

use super::ReadOptions;
use super::content::{Content, Edges};
use super::fault::{Parsed, Quoted, invalid, listed};
use super::labels::{Indices, Labels};
use super::numbers::Decimal;

/// How many attribute names are kept for a message.
const REMEMBERED: usize = 32;

/// The attributes that the caller asked for.
#[derive(Clone, Default)]
struct Picked<'a> {
    weight: Option<Cow<'a, str>>,
    /// Newman's GML files, and the tools that follow them, call the weight "value".
    value: Option<Cow<'a, str>>,
    group: Option<Cow<'a, str>>,
}

/// Picks the weight and the group from the attributes of one edge after another.
pub(super) struct Picker<'a> {
    options: &'a ReadOptions,
    defaults: Picked<'a>,
    current: Picked<'a>,
    seen: Vec<String>,
}

impl<'a> Picker<'a> {
    pub fn new(options: &'a ReadOptions) -> Self {
        Self { options, defaults: Picked::default(), current: Picked::default(), seen: Vec::new() }
    }

    /// Whether any attribute matters.
    pub fn is_needed(&self) -> bool {
        self.options.weight.is_wanted() || self.options.by.is_some()
    }

    /// Shows it an attribute of the current edge, and returns whether that was asked for. A later
    /// value replaces an earlier one.
    pub fn offer(&mut self, name: &str, value: Cow<'a, str>) -> bool {
        if self.seen.len() < REMEMBERED && !self.seen.iter().any(|seen| seen == name) {
            self.seen.push(name.into());
        }
        let is = |wanted: &str| wanted.eq_ignore_ascii_case(name);
        let is_group = self.options.by.as_deref().is_some_and(is);
        if is_group {
            self.current.group = Some(value.clone());
        }
        match self.options.weight.name() {
            wanted if is(wanted.unwrap_or("weight")) => self.current.weight = Some(value),
            None if is("value") => self.current.value = Some(value),
            _ => return is_group,
        }
        is_group || self.options.weight.is_wanted()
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
        let Picked { weight, value, group } =
            std::mem::replace(&mut self.current, self.defaults.clone());
        // In a file that has weights, a value is something else.
        let has_weights = || self.seen.iter().any(|name| name.eq_ignore_ascii_case("weight"));
        let weight = weight.or_else(|| value.filter(|_| !has_weights()));
        let absent = |name: &str| {
            let ([source, target], name) = (ends.map(Quoted), Quoted(name));
            invalid(
                at,
                format!(
                    "edge ({source}, {target}) has no attribute {name}; the edges so far have {}",
                    listed(&self.seen)
                ),
            )
        };
        if self.options.weight.is_wanted() {
            if weight.is_none() && ends[0] != ends[1] {
                return Err(absent(self.options.weight.name().unwrap_or("weight")));
            }
            edges.push_weight(weight.unwrap_or_default().trim(), Decimal::Point, ends, at)?;
        }
        if let Some(by) = &self.options.by {
            edges.push_group(group.ok_or_else(|| absent(by))?.trim(), by, at)?;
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
}

impl<'a> Declared<'a> {
    pub fn new(options: &'a ReadOptions) -> Self {
        Self {
            edges: Edges::default(),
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
    }

    /// Names the last node, unless one before it has no name.
    pub fn name_node(&mut self, name: &str) {
        if self.names.len() + 1 == self.ids.len() {
            self.names.push(name.trim().into());
        }
    }

    /// Adds an edge with the attributes offered to the picker since the last one.
    pub fn push_edge(&mut self, ends: [&str; 2], directed: Option<bool>, at: usize) -> Parsed<()> {
        self.edges.push(ends[0], ends[1]);
        self.edges.directions.push(directed);
        self.edge_places.push(at);
        self.picker.assign(&mut self.edges, ends, at)
    }

    /// Nodes come in the order of the file. Their names are the labels if they tell all of them
    /// apart, and else their ids are.
    pub fn finish(mut self) -> Parsed<Content> {
        let names = &self.edges.names;
        let mut indices = Indices::new(names, &self.ids);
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
        let labels = Labels::if_complete(self.names, self.ids.len()).unwrap_or_else(|| {
            Labels::from_names(self.ids.iter().map(|&id| names.name(id).into()).collect())
        });
        Ok(self.edges.with_labels(labels))
    }
}

/// Whether a word such as Gephi's `Directed` means that an edge goes one way.
pub(super) fn direction(word: &str) -> Option<bool> {
    let is = |known: &str| known.eq_ignore_ascii_case(word);
    (is("directed") || is("undirected") || is("mutual")).then(|| is("directed"))
}
