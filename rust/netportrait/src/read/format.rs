//! Which format a text is in.

use strum::{Display, EnumString, VariantNames};

use super::content::Content;
use super::fault::{Parsed, invalid};
use super::text::{Text, lines};
use super::{ReadOptions, Reading, gexf, gml, graphml, matrix_market, pajek, sif, table, xml};
use crate::error::Hint;
use crate::{Error, Progress};

/// A file format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, VariantNames)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
#[non_exhaustive]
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

/// A format that would pass for a table of edges: its name, its extensions, and a way to convert it.
type Unsupported = (&'static str, &'static [&'static str], &'static str);

const GRAPH6: Unsupported =
    ("graph6", &["g6", "s6", "d6", "graph6", "sparse6"], "NetworkX's read_graph6");
const DOT: Unsupported = ("Graphviz DOT", &["dot", "gv"], "Graphviz's gv2gml");
const JSON: Unsupported = ("JSON", &["json", "cyjs"], "NetworkX's node_link_graph");
const ADJACENCY: Unsupported = ("adjacency list", &["adjlist"], "NetworkX's read_adjlist");
const METIS: Unsupported = ("METIS", &["metis"], "NetworKit's convertGraph");
const TNTP: Unsupported =
    ("TNTP", &["tntp"], "a spreadsheet, keeping init_node and term_node as source and target");
const UNSUPPORTED: [Unsupported; 8] = [
    GRAPH6,
    DOT,
    JSON,
    ADJACENCY,
    METIS,
    TNTP,
    ("DIMACS", &["gr", "dimacs", "clq"], "igraph's Read_DIMACS"),
    ("of this extension", &["gdf", "lgl", "dl", "gw", "tgf"], "igraph or Gephi"),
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
    type Reader = fn(&str, &ReadOptions, Progress) -> Parsed<Content>;
    let (read, name): (Reader, _) = match format {
        None | Some(Format::EdgeList | Format::Matrix) => {
            return table::read_text(text, options, progress);
        }
        Some(Format::Sif) => (sif::read, "SIF"),
        Some(Format::Mtx) => (matrix_market::read, "Matrix Market"),
        Some(Format::Pajek) => (pajek::read, "Pajek"),
        Some(Format::Gml) => (gml::read, "GML"),
        Some(Format::GraphMl) => (graphml::read, "GraphML"),
        Some(Format::Gexf) => (gexf::read, "GEXF"),
    };
    options.check_only(
        if format == Some(Format::Sif) { &["delimiter", "comments", "case"] } else { &[] },
        name,
    )?;
    Ok(Reading::new(read(text, options, progress)?, name))
}

/// The format that the content or else the extension shows; none for a delimited table.
fn detect(text: &Text) -> Parsed<Option<Format>> {
    let content = text.content.trim_start();
    let end = (0..=OPENING).rfind(|&end| content.is_char_boundary(end)).unwrap_or(0);
    let opening = content[..end].to_ascii_lowercase();
    let name = text.name.to_ascii_lowercase();
    let packed = [".gz", ".bz2", ".xz", ".zst"].iter().find_map(|ending| name.strip_suffix(ending));
    let extension = packed.unwrap_or(&name).rsplit_once('.').map_or("", |(_, last)| last);
    let statements = lines(&opening).filter(|line| !line.starts_with(['#', '%']));
    let first = statements.clone().next().unwrap_or("");

    if let Some(tag) =
        opening.strip_prefix('<').and_then(|rest| rest.split([' ', '>', '\r', '\n']).next())
        && (tag.starts_with(['?', '!'])
            || matches!(tag.rsplit(':').next(), Some("graphml" | "gexf")))
    {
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
        } else if statements.take(100).any(|line| line.starts_with("*vertices")) {
            Some(Format::Pajek)
        } else if gml::opens(&opening) {
            Some(Format::Gml)
        } else if let Some((format, _, tool)) = unsupported(content, &opening, first, extension) {
            let cause =
                format!("the format {format} is not supported; convert the file with {tool}");
            return Err(Error::invalid(cause)
                .advise("if it is in another format, name that with {}", [Hint::any("format")])
                .into());
        } else {
            // Without its banner, the size line of a Matrix Market file would pass for an edge.
            [("sif", Format::Sif), ("gml", Format::Gml), ("mtx", Format::Mtx)]
                .into_iter()
                .find_map(|(known, format)| (known == extension).then_some(format))
        },
    )
}

/// Whether a text gives its numbers of nodes and edges, and then has about a line for each node.
fn is_metis(text: &str, first_line: &str) -> bool {
    let counts: Vec<_> =
        first_line.split_whitespace().map_while(|word| word.parse::<usize>().ok()).collect();
    let rows = || text.lines().filter(|line| !line.starts_with('%'));
    matches!(counts[..], [nodes, _, ..] if rows().count() >= nodes && rows().filter(|row| !row.trim().is_empty()).count() <= nodes + 1)
}

fn unsupported(
    text: &str,
    opening: &str,
    first_line: &str,
    extension: &str,
) -> Option<Unsupported> {
    let starts = |words: &[&str]| words.iter().any(|word| first_line.starts_with(word));
    let is_graph6 = first_line.bytes().all(|byte| (63..=126).contains(&byte))
        && first_line.contains(['?', '@', '{', '}', '~', '\\', '^']);
    // NetworkX dates its adjacency lists, as in `# GMT Mon Jan  1 12:00:00 2024`, and nothing else.
    let is_networkx_stamp =
        |line: &str| line.starts_with("# gmt ") && line.split_whitespace().count() == 7;
    if starts(&["digraph", "graph", "strict "]) && first_line.contains('{') {
        Some(DOT)
    } else if starts(&["{\"", "[{", "[["]) || ["{", "["].contains(&first_line) {
        Some(JSON)
    } else if starts(&[">>graph6", ">>sparse6"]) || (is_graph6 && !first_line.contains('|')) {
        Some(GRAPH6)
    } else if lines(opening).nth(1).is_some_and(is_networkx_stamp) {
        Some(ADJACENCY)
    } else if starts(&["<number of "]) {
        Some(TNTP)
    } else if extension == "graph" && is_metis(text, first_line) {
        Some(METIS)
    } else {
        UNSUPPORTED.into_iter().find(|(_, extensions, _)| extensions.contains(&extension))
    }
}
