//! Cytoscape's simple interaction format: `source type target [target ...]`, or a lone node.

use super::content::{Content, Edges};
use super::fault::{Parsed, invalid};
use super::records::{BLANKS, Records};
use super::{Case, ReadOptions};
use crate::error::Hint;
use crate::{Error, Progress};

pub(super) fn read(text: &str, options: &ReadOptions, progress: Progress) -> Parsed<Content> {
    if options.weight.is_wanted() {
        return Err(Error::invalid("a SIF file has no weights")
            .advise("leave out {}", [Hint::any("weight")])
            .into());
    }
    if options.by.as_ref().is_some_and(|by| by != "type" && by != "interaction") {
        let error = Error::invalid("the layers of a SIF file are its kinds of interaction");
        return Err(error.advise("pass {}", [Hint::text("by", "type")]).into());
    }
    // The format's own rule: one tab anywhere, and spaces belong to the names.
    let delimiter = if text.contains('\t') { b'\t' } else { BLANKS };
    let delimiter = options.delimiter.map_or(delimiter, |mark| mark as u8);
    let comments = options.comments.as_deref().unwrap_or("#");
    let mut records = Records::new(text, delimiter, comments).starting(0, progress);
    let mut edges = Edges::default();
    while records.advance()? {
        match &records.row.fields[..] {
            // A loop declares its node, and is dropped.
            [node] if options.by.is_none() => {
                edges.push(node, node)?;
                edges.set_sides([false; 2]);
            }
            [_] => {}
            [source, kind, targets @ ..] if !source.is_empty() && !targets.is_empty() => {
                for target in targets.iter().filter(|target| !target.is_empty()) {
                    edges.push(source, target)?;
                    if let Some(by) = &options.by {
                        edges.push_group(kind, by, records.row.at)?;
                    }
                }
            }
            _ => {
                return Err(invalid(records.row.at, "expected a source, a type and a target"));
            }
        }
    }
    let nodes = edges.number(
        options.bipartite == Some(true),
        options.case.or(Some(Case::Keep)),
        progress,
    )?;
    Ok(edges.with_nodes(nodes))
}
