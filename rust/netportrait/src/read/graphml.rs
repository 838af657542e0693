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
}

pub(super) fn read(text: &str, options: &ReadOptions, progress: Progress) -> Parsed<Content> {
    let mut reader =
        Reader { graph: Declared::new(options), edge_keys: HashMap::default(), name_key: None };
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
        let mut nameable = self.name_key.is_some();
        while let Some(child) = xml.child()? {
            match child.name() {
                "graph" => {
                    nameable = false;
                    self.graph(xml, &child)?;
                }
                "data"
                    if nameable
                        && child.get(["key"])?[0].as_deref() == self.name_key.as_deref() =>
                {
                    self.graph.name_node(&xml.text()?);
                }
                _ => xml.skip()?,
            }
        }
        Ok(())
    }

    fn edge(&mut self, xml: &mut Xml<'a>, element: &Element, default: Option<bool>) -> Parsed<()> {
        let [source, target, directed] = element.get(["source", "target", "directed"])?;
        let ends = [element.need("source", source)?, element.need("target", target)?];
        let picker = &mut self.graph.picker;
        while let Some(child) = xml.child()? {
            if picker.is_needed()
                && child.name() == "data"
                && let [Some(key)] = child.get(["key"])?
            {
                let name = self.edge_keys.get(&*key).map_or(&*key, |name| name);
                picker.offer(name, xml.text()?);
            } else {
                xml.skip()?;
            }
        }
        let directed = directed.map(|flag| flag.eq_ignore_ascii_case("true") || flag == "1");
        self.graph.push_edge([&ends[0], &ends[1]], directed.or(default), element.at)
    }
}
