//! GraphML. Nested graphs are flattened.

use foldhash::HashMap;

use super::ReadOptions;
use super::attributes::{Declared, direction};
use super::content::Content;
use super::fault::{Parsed, invalid};
use super::xml::{Element, Xml};
use crate::Progress;

struct Reader<'a> {
    graph: Declared<'a>,
    /// The name of each key that edges can have.
    edge_keys: HashMap<String, String>,
    /// The key of the nodes' names.
    name_key: Option<String>,
    /// Those of their sides.
    side_keys: Vec<String>,
}

pub(super) fn read(text: &str, options: &ReadOptions, progress: Progress) -> Parsed<Content> {
    let mut reader = Reader {
        graph: Declared::new(options),
        edge_keys: HashMap::default(),
        name_key: None,
        side_keys: Vec::new(),
    };
    Xml::new(text, progress).document(|xml, element| match element.name() {
        "key" => reader.key(xml, element),
        "graph" => reader.graph(xml, element),
        _ => xml.skip(),
    })?;
    reader.graph.finish()
}

impl<'a> Reader<'a> {
    fn key(&mut self, xml: &mut Xml<'a>, element: &Element) -> Parsed<()> {
        let [id, domain, name] = element.get(["id", "for", "attr.name"])?;
        let id = element.need("id", id)?;
        let name = name.unwrap_or_else(|| id.clone());
        let applies = |kind| domain.as_deref().is_none_or(|domain| [kind, "all"].contains(&domain));
        if applies("node") && (name == "name" || (name == "label" && self.name_key.is_none())) {
            self.name_key = Some(id.to_string());
        }
        if applies("node") && self.graph.is_side(&name) {
            self.side_keys.push(id.to_string());
        }
        while let Some(child) = xml.child()? {
            if child.name() == "default" && applies("edge") {
                self.graph.picker.set_default(&name, xml.text()?);
            } else {
                xml.skip()?;
            }
        }
        if applies("edge") {
            self.edge_keys.insert(id.into(), name.into());
        }
        Ok(())
    }

    fn graph(&mut self, xml: &mut Xml<'a>, element: &Element) -> Parsed<()> {
        let [default] = element.get(["edgedefault"])?;
        let directed = default.and_then(|word| direction(&word));
        self.graph.edges.directed = self.graph.edges.directed.or(directed);
        while let Some(child) = xml.child()? {
            match child.name() {
                "edge" => self.edge(xml, &child, directed)?,
                "node" => self.node(xml, &child)?,
                "hyperedge" => return Err(invalid(child.at, "hyperedges are not supported")),
                _ => xml.skip()?,
            }
        }
        Ok(())
    }

    fn node(&mut self, xml: &mut Xml<'a>, element: &Element) -> Parsed<()> {
        let [id] = element.get(["id"])?;
        self.graph.push_node(&element.need("id", id)?, element.at);
        // The data of a node that holds a graph could be taken for that of the last node in it.
        let mut is_last = self.name_key.is_some() || !self.side_keys.is_empty();
        while let Some(child) = xml.child()? {
            match (child.name(), is_last) {
                ("graph", _) => {
                    is_last = false;
                    self.graph(xml, &child)?;
                }
                ("data", true) => match &child.get(["key"])?[0] {
                    Some(key) if self.name_key.as_deref() == Some(key) => {
                        self.graph.name_node(&xml.text()?)
                    }
                    Some(key) if self.side_keys.iter().any(|side| side == key) => {
                        self.graph.set_side(&xml.text()?)
                    }
                    _ => xml.skip()?,
                },
                _ => xml.skip()?,
            }
        }
        Ok(())
    }

    fn edge(&mut self, xml: &mut Xml<'a>, element: &Element, default: Option<bool>) -> Parsed<()> {
        let [source, target, directed] = element.get(["source", "target", "directed"])?;
        let ends = [element.need("source", source)?, element.need("target", target)?];
        let directed = directed.map(|flag| flag.eq_ignore_ascii_case("true") || flag == "1");
        let push = |graph: &mut Declared| {
            graph.push_edge([&ends[0], &ends[1]], directed.or(default), element.at)
        };
        let mut is_pushed = false;
        while let Some(child) = xml.child()? {
            if child.name() == "graph" {
                // It comes after the edge's data, and has edges of its own.
                if !std::mem::replace(&mut is_pushed, true) {
                    push(&mut self.graph)?;
                }
                self.graph(xml, &child)?;
            } else if self.graph.picker.is_needed()
                && child.name() == "data"
                && !is_pushed
                && let [Some(key)] = child.get(["key"])?
            {
                let name = self.edge_keys.get(&*key).map_or(&*key, |name| name);
                self.graph.picker.offer(name, xml.text()?);
            } else {
                xml.skip()?;
            }
        }
        if is_pushed { Ok(()) } else { push(&mut self.graph) }
    }
}
