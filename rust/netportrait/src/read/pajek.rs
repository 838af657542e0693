//! Pajek's `.net`: `*Vertices`, then any of `*Edges`, `*Arcs`, their `list` forms and `*Matrix`.

use std::borrow::Cow;

use super::ReadOptions;
use super::content::{Content, Edges, Entries, Nodes};
use super::fault::{Parsed, Quoted, invalid};
use super::labels::Labels;
use super::numbers::{Decimal, count, is_number, node_index};
use super::records::{BLANKS, Records};
use super::text::check_declared;
use crate::Progress;

#[derive(Clone, Copy, PartialEq)]
enum Section {
    Title,
    Vertices,
    Pairs {
        directed: bool,
    },
    Lists {
        directed: bool,
    },
    Matrix {
        row: usize,
    },
    /// The partitions and vectors of a project file, which follow its network.
    Other,
}

struct Reader<'a> {
    options: &'a ReadOptions,
    /// How many sections have edges, and how many of those are matrices.
    sections: [usize; 2],
    section: Section,
    /// The number of nodes and, in a two-mode network, of those in the first mode.
    size: Option<(usize, usize)>,
    names: Vec<String>,
    weighted: bool,
    edges: Edges,
}

pub(super) fn read(text: &str, options: &ReadOptions, progress: Progress) -> Parsed<Content> {
    let mut reader = Reader {
        options,
        sections: [0; 2],
        section: Section::Title,
        size: None,
        names: Vec::new(),
        weighted: options.weight.unnamed("a Pajek file")? || options.is_probe,
        edges: Edges::default(),
    };
    let mut records = Records::new(text, BLANKS, "%#").starting(0, progress);
    records.has_backslashes = true;
    while records.advance()? {
        match records.row.fields[0].strip_prefix('*') {
            Some(keyword) => {
                reader.open(keyword, &records.row.fields[1..], text, records.row.at)?
            }
            None => reader.row(&records.row.fields, records.row.at)?,
        }
    }
    reader.close(records.row.at)?;
    let (nodes, first_mode) = reader.size.ok_or_else(|| invalid(0, "expected *Vertices"))?;
    let sides =
        (first_mode > 0).then(|| (0..nodes).map(|node| node >= first_mode).collect::<Vec<_>>());
    let labels = Labels::if_complete(reader.names, nodes, sides.as_deref());
    let (labels, edges) = (labels.unwrap_or_else(|| Labels::counting_from(1, nodes)), reader.edges);
    if reader.sections == [1, 1]
        && sides.is_none()
        && options.weight.is_wanted()
        && options.bipartite != Some(true)
    {
        // The diagonal of a matrix tells what its weights are.
        let entries = Entries {
            positions: edges.ends,
            values: edges.weights,
            directed: true,
            ..Entries::default()
        };
        return Ok(Content::Matrix(entries, labels));
    }
    Ok(edges.with_nodes(Nodes { labels, sides }))
}

impl Reader<'_> {
    fn open(&mut self, keyword: &str, rest: &[Cow<str>], text: &str, at: usize) -> Parsed<()> {
        self.close(at)?;
        self.section = match (&*keyword.to_ascii_lowercase(), self.size) {
            ("network", None) => Section::Title,
            ("vertices", _) if self.section == Section::Other => Section::Other,
            ("vertices", None) => {
                let size = |text: &str| count(text, at, "the number of vertices");
                let nodes = size(rest.first().map_or("", |nodes| nodes))?;
                check_declared(nodes, text, at)?;
                let first_mode = rest.get(1).and_then(|first| size(first).ok());
                self.size = Some((nodes, first_mode.filter(|&first| first < nodes).unwrap_or(0)));
                Section::Vertices
            }
            ("network" | "vertices", Some(_)) => {
                return Err(invalid(at, "a second network starts here; save each in its own file"));
            }
            ("partition" | "vector" | "permutation" | "cluster" | "hierarchy", _) => Section::Other,
            (_, None) => return Err(invalid(at, "expected *Vertices")),
            ("edges", _) => Section::Pairs { directed: false },
            ("arcs", _) => Section::Pairs { directed: true },
            ("edgeslist", _) => Section::Lists { directed: false },
            ("arcslist", _) => Section::Lists { directed: true },
            ("matrix", _) => Section::Matrix { row: 0 },
            _ => return Err(invalid(at, format!("unknown section {}", Quoted(keyword)))),
        };
        let is_matrix = matches!(self.section, Section::Matrix { .. });
        self.sections[0] += usize::from(
            is_matrix || matches!(self.section, Section::Pairs { .. } | Section::Lists { .. }),
        );
        self.sections[1] += usize::from(is_matrix);
        Ok(())
    }

    /// The rows and columns of a `*Matrix`.
    fn shape(&self) -> (usize, usize) {
        match self.size.unwrap_or_default() {
            (nodes, 0) => (nodes, nodes),
            (nodes, first_mode) => (first_mode, nodes - first_mode),
        }
    }

    fn close(&self, at: usize) -> Parsed<()> {
        match (self.section, self.shape()) {
            (Section::Matrix { row }, (rows, _)) if row != rows => {
                Err(invalid(at, format!("the matrix ends after {row} of its {rows} rows")))
            }
            _ => Ok(()),
        }
    }

    fn row(&mut self, fields: &[Cow<str>], at: usize) -> Parsed<()> {
        let (nodes, first_mode) = self.size.unwrap_or_default();
        let index = |text: &str| node_index(text, nodes, at);
        match (self.section, fields) {
            (Section::Title | Section::Other, _) | (_, []) => {}
            (Section::Vertices, [node, rest @ ..]) => {
                let node = index(node)? as usize;
                self.names.resize(self.names.len().max(node + 1), String::new());
                self.names[node] = rest.first().map(|name| name.to_string()).unwrap_or_default();
            }
            (Section::Pairs { directed }, [source, target, rest @ ..]) => {
                // Without a weight, what follows is a drawing option such as `c Blue`.
                let is_option =
                    |text: &str| text.starts_with(char::is_alphabetic) && !is_number(text);
                let weight = rest.first().filter(|weight| rest.len() == 1 || !is_option(weight));
                self.push(
                    [index(source)?, index(target)?],
                    directed,
                    weight.map_or("1", |w| w),
                    at,
                )?;
            }
            (Section::Pairs { .. }, _) => return Err(invalid(at, "expected two vertices")),
            (Section::Lists { directed }, [source, targets @ ..]) => {
                // Pajek disregards the sign of a number in a list.
                let index = |text: &str| index(text.strip_prefix('-').unwrap_or(text));
                for target in targets {
                    self.push([index(source)?, index(target)?], directed, "1", at)?;
                }
            }
            (Section::Matrix { row }, entries) => {
                let (rows, columns) = self.shape();
                if row >= rows || entries.len() != columns {
                    return Err(invalid(at, format!("expected {rows} rows of {columns} entries")));
                }
                for (column, entry) in (first_mode as u32..).zip(entries) {
                    if Decimal::Point.parse(entry, at, || "the entry".into())? != 0.0 {
                        self.push([row as u32, column], first_mode == 0, entry, at)?;
                    }
                }
                self.section = Section::Matrix { row: row + 1 };
            }
        }
        Ok(())
    }

    fn push(&mut self, ends: [u32; 2], directed: bool, weight: &str, at: usize) -> Parsed<()> {
        self.edges.push_ends(ends)?;
        self.edges.directions.push(Some(directed));
        if self.weighted {
            let [source, target] = ends.map(|end| (end + 1).to_string());
            self.edges.push_weight(weight, Decimal::Point, [&source, &target], self.options, at)?;
        }
        Ok(())
    }
}
