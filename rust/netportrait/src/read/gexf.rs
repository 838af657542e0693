//! Gephi's GEXF. Nested nodes are flattened, and an edge without a weight weighs 1.

use foldhash::HashMap;

use super::ReadOptions;
use super::attributes::{Declared, direction};
use super::content::Content;
use super::fault::{Parsed, invalid};
use super::xml::{Element, Xml};
use crate::Progress;

struct Reader<'a> {
    graph: Declared<'a>,
    /// The title of each attribute that edges can have.
    titles: HashMap<String, String>,
    /// The ids of the attributes that hold the sides of nodes.
    side_ids: Vec<String>,
}

pub(super) fn read(text: &str, options: &ReadOptions, progress: Progress) -> Parsed<Content> {
    let mut reader =
        Reader { graph: Declared::new(options), titles: HashMap::default(), side_ids: Vec::new() };
    reader.graph.picker.usual_weight = Some("1");
    Xml::new(text, progress).document(|xml, element| {
        if element.name() != "graph" {
            return xml.skip();
        }
        let [default] = element.get(["defaultedgetype"])?;
        reader.graph.edges.directed = default.and_then(|word| is_directed(&word)).or(Some(false));
        reader.children(xml)
    })?;
    reader.graph.finish()
}

/// Version 1.1 calls a mutual edge "double".
fn is_directed(kind: &str) -> Option<bool> {
    direction(kind).or((kind == "double").then_some(false))
}

impl<'a> Reader<'a> {
    fn children(&mut self, xml: &mut Xml<'a>) -> Parsed<()> {
        while let Some(child) = xml.child()? {
            match child.name() {
                "edge" => self.edge(xml, &child)?,
                "node" => {
                    let [id, label] = child.get(["id", "label"])?;
                    self.graph.push_node(&child.need("id", id)?, child.at);
                    if let Some(label) = label {
                        self.graph.name_node(&label);
                    }
                    self.children(xml)?;
                }
                "attribute" => {
                    if let [Some(id), Some(title)] = child.get(["id", "title"])?
                        && self.graph.is_side(&title)
                    {
                        self.side_ids.push(id.into());
                    }
                    xml.skip()?;
                }
                "attvalue" => {
                    if let [Some(key), Some(value)] = child.get(["for", "value"])?
                        && self.side_ids.iter().any(|id| *id == key)
                    {
                        self.graph.set_side(&value);
                    }
                    xml.skip()?;
                }
                "attvalues" if !self.side_ids.is_empty() => self.children(xml)?,
                "nodes" | "edges" => self.children(xml)?,
                "attributes" if child.get(["class"])?[0].as_deref() == Some("edge") => {
                    self.attributes(xml)?;
                }
                "attributes" => self.children(xml)?,
                _ => xml.skip()?,
            }
        }
        Ok(())
    }

    fn attributes(&mut self, xml: &mut Xml<'a>) -> Parsed<()> {
        while let Some(attribute) = xml.child()? {
            let [Some(id), Some(title)] = attribute.get(["id", "title"])? else {
                xml.skip()?;
                continue;
            };
            while let Some(child) = xml.child()? {
                if child.name() == "default" {
                    self.graph.picker.set_default(&title, xml.text()?);
                } else {
                    xml.skip()?;
                }
            }
            self.titles.insert(id.into(), title.into());
        }
        Ok(())
    }

    fn edge(&mut self, xml: &mut Xml<'a>, element: &Element) -> Parsed<()> {
        let [source, target, kind] = element.get(["source", "target", "type"])?;
        let ends = [element.need("source", source)?, element.need("target", target)?];
        if self.graph.picker.is_needed() {
            self.offer_attributes(xml, element)?;
        } else {
            xml.skip()?;
        }
        let directed = kind.and_then(|word| is_directed(&word));
        self.graph.push_edge([&ends[0], &ends[1]], directed, element.at)
    }

    fn offer_attributes(&mut self, xml: &mut Xml<'a>, edge: &Element) -> Parsed<()> {
        let picker = &mut self.graph.picker;
        let names = ["weight", "label", "kind", "start", "timestamp"];
        for (name, value) in names.into_iter().zip(edge.get(names)?) {
            if let Some(value) = value {
                picker.offer(name, value.into_owned().into());
            }
        }
        while xml.child()?.is_some() {
            while let Some(child) = xml.child()? {
                let [key, id, value, times @ ..] = child.get([
                    "for",
                    "id",
                    "value",
                    "start",
                    "startopen",
                    "end",
                    "endopen",
                    "timestamp",
                ])?;
                if child.name() == "attvalue"
                    && let (Some(key), Some(value)) = (key.or(id), value)
                {
                    let title = self.titles.get(&*key).map_or(&*key, |title| title);
                    if picker.offer(title, value.into_owned().into())
                        && times.iter().any(Option::is_some)
                    {
                        return Err(invalid(
                            child.at,
                            "values that change over time are not supported",
                        ));
                    }
                }
                xml.skip()?;
            }
        }
        Ok(())
    }
}
