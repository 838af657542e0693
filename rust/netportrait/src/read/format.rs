//! Which format a text is in.

use strum::{Display, EnumString, VariantNames};

use super::content::Content;
use super::fault::{Parsed, invalid};
use super::text::{Text, lines};
use super::{ReadOptions, Reading, gexf, gml, graphml, matrix_market, pajek, sif, table, xml};
use crate::{Error, Progress};

/// A file format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, VariantNames)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Format {
    /// A delimited table with an edge on each line.
    EdgeList,
    /// A delimited adjacency matrix, with or without names.
    Matrix,
    /// Cytoscape's simple interaction format.
    Sif,
    /// Matrix Market.
    Mtx,
    /// Pajek's `.net`.
    Pajek,
    /// The Graph Modelling Language.
    Gml,
    /// GraphML.
    GraphMl,
    /// Gephi's GEXF.
    Gexf,
}

/// Formats that would pass for a table of edges, by their extensions.
const UNSUPPORTED: [(&[&str], &str); 7] = [
    (&["g6", "s6", "d6", "graph6", "sparse6"], "graph6"),
    (&["dot", "gv"], "Graphviz DOT"),
    (&["json", "cyjs"], "JSON"),
    (&["adjlist"], "adjacency list"),
    (&["metis"], "METIS"),
    (&["gr", "dimacs", "clq"], "DIMACS"),
    (&["gdf", "lgl", "dl", "gw", "tgf"], "of this extension"),
];

/// How much of a text is looked at to tell its format.
const OPENING: usize = 1 << 16;

pub(super) fn parse(
    text: &Text,
    options: &ReadOptions,
    progress: Progress,
) -> Parsed<Reading<Content>> {
    let format = options.format.map_or_else(|| detect(text), |format| Ok(Some(format)))?;
    let text = &*text.content;
    let (value, description) = match format {
        None | Some(Format::EdgeList | Format::Matrix) => {
            return table::read(text, options, progress);
        }
        Some(Format::Sif) => (sif::read(text, options, progress)?, "SIF"),
        Some(Format::Mtx) => (matrix_market::read(text, options, progress)?, "Matrix Market"),
        Some(Format::Pajek) => (pajek::read(text, options, progress)?, "Pajek"),
        Some(Format::Gml) => (gml::read(text, options, progress)?, "GML"),
        Some(Format::GraphMl) => (graphml::read(text, options, progress)?, "GraphML"),
        Some(Format::Gexf) => (gexf::read(text, options, progress)?, "GEXF"),
    };
    Ok(Reading { value, description: description.into() })
}

/// The format that the content or else the extension shows; none for a delimited table.
fn detect(text: &Text) -> Parsed<Option<Format>> {
    let content = text.content.trim_start();
    let end = (0..=OPENING).rfind(|&end| content.is_char_boundary(end)).unwrap_or(0);
    let opening = content[..end].to_ascii_lowercase();
    let name = text.name.to_ascii_lowercase();
    let extension = name.trim_end_matches(".gz").rsplit_once('.').map_or("", |(_, last)| last);
    let mut statements = lines(&opening).filter(|line| !line.starts_with(['#', '%']));
    let first = statements.clone().next().unwrap_or("");

    if ["<?xml", "<!", "<graphml", "<gexf"].iter().any(|tag| opening.starts_with(tag)) {
        return match &*xml::root(&text.content)? {
            "graphml" => Ok(Some(Format::GraphMl)),
            "gexf" => Ok(Some(Format::Gexf)),
            _ => Err(invalid(0, "this XML is neither GraphML nor GEXF")),
        };
    }
    Ok(
        if opening.starts_with('%')
            && opening.trim_start_matches(['%', ' ']).starts_with("matrixmarket")
        {
            Some(Format::Mtx)
        } else if statements.by_ref().take(5).any(|line| line.starts_with("*vertices")) {
            Some(Format::Pajek)
        } else if gml::opens(&opening) {
            Some(Format::Gml)
        } else if is_portrait_cells(first) {
            let message = "the file lists the cells of a portrait, not edges; save the portrait \
                           as .portrait to use it again";
            return Err(Error::invalid(message).into());
        } else if let Some(format) = unsupported(&opening, first, extension) {
            return Err(Error::invalid(format!(
                "the format {format} is not supported; convert the file, or name its format with \
             format= if it is one of {}",
                Format::VARIANTS.join(", ")
            ))
            .into());
        } else {
            // Without its banner, the size line of a Matrix Market file would pass for an edge.
            [("sif", Format::Sif), ("gml", Format::Gml), ("mtx", Format::Mtx)]
                .into_iter()
                .find_map(|(known, format)| (known == extension).then_some(format))
        },
    )
}

/// Whether this is the header that `netportrait portrait` writes.
fn is_portrait_cells(first_line: &str) -> bool {
    let names = first_line.split([',', '\t', ' ']).filter(|name| !name.is_empty());
    matches!(names.collect::<Vec<_>>()[..], ["distance" | "bin", "k", "nodes"])
}

fn unsupported(opening: &str, first_line: &str, extension: &str) -> Option<&'static str> {
    let starts = |words: &[&str]| words.iter().any(|word| first_line.starts_with(word));
    let is_graph6 = first_line.bytes().all(|byte| (63..=126).contains(&byte))
        && first_line.contains(['?', '@', '{', '}', '~', '\\', '^']);
    // NetworkX dates its adjacency lists, as in `# GMT Mon Jan  1 12:00:00 2024`, and nothing else.
    let is_networkx_stamp =
        |line: &str| line.starts_with("# gmt ") && line.split_whitespace().count() == 7;
    if starts(&["digraph", "graph", "strict "]) && first_line.contains('{') {
        Some("Graphviz DOT")
    } else if starts(&["{\"", "[{", "[["]) || ["{", "["].contains(&first_line) {
        Some("JSON")
    } else if starts(&[">>graph6", ">>sparse6"]) || (is_graph6 && !first_line.contains('|')) {
        Some("graph6")
    } else if lines(opening).nth(1).is_some_and(is_networkx_stamp) {
        Some("adjacency list")
    } else {
        let known = UNSUPPORTED.iter().find(|(extensions, _)| extensions.contains(&extension));
        known.map(|&(_, format)| format)
    }
}
