//! A TUDataset folder: all edges in `NAME_A.txt`, and each node's graph in
//! `NAME_graph_indicator.txt`.

use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::content::Edges;
use super::fault::{Parsed, invalid};
use super::labels::{Labels, Names};
use super::numbers::node_index;
use super::records::Records;
use super::text::Text;
use super::{Collection, ReadOptions, Reading};
use crate::error::Hint;
use crate::graph::Rows;
use crate::memory::try_reserve;
use crate::{Error, Progress, Result};

/// The files of edges and of indicators.
fn files(folder: &Path) -> Option<[PathBuf; 2]> {
    folder.read_dir().ok()?.flatten().find_map(|entry| {
        let name = entry.file_name().into_string().ok()?;
        let (dataset, ending) = name.rsplit_once("_graph_indicator")?;
        Some([folder.join(format!("{dataset}_A{ending}")), entry.path()])
    })
}

/// Whether `folder` holds a dataset for [`read_tudataset`].
pub fn is_tudataset(folder: &Path) -> bool {
    files(folder).is_some()
}

/// Reads the graphs of a TUDataset, isolated nodes included. They are undirected unless
/// [`directed`](ReadOptions::directed) says otherwise.
pub fn read_tudataset(
    folder: &Path,
    options: &ReadOptions,
    progress: Progress,
) -> Result<Reading<Collection>> {
    let refuse = |why: &str| Error::invalid(format!("{}: {why}", folder.display()));
    let [edges, indicator] = files(folder).ok_or_else(|| refuse("this is no TUDataset"))?;
    options.check()?;
    options.check_only(&[], "a TUDataset")?;
    if options.weight.is_wanted() || options.by.is_some() {
        return Err(refuse("a TUDataset has no weights or layers")
            .advise("leave out {} and {}", ["weight", "by"].map(Hint::any)));
    }
    let step = progress.each_of(5);

    let text = Text::open(&indicator, options, step)?;
    let (labels, graph_of) = read_indicator(&text.content, step).map_err(|f| text.locate(f))?;
    let text = Text::open(&edges, options, step)?;
    let ends = read_edges(&text.content, &graph_of, step).map_err(|f| text.locate(f))?;

    let members = Rows::group(labels.len(), graph_of.iter().copied().zip(0..));
    let mut position = vec![0; graph_of.len()];
    for nodes in members.iter() {
        nodes.iter().zip(0..).for_each(|(&node, index)| position[node as usize] = index);
    }
    let local =
        |&ends: &[u32; 2]| (graph_of[ends[0] as usize], ends.map(|end| position[end as usize]));
    let edges = Rows::group(labels.len(), ends.iter().map(local));
    let networks = (0..labels.len() as u32).into_par_iter().map(|graph| {
        step.each_of(labels.len()).advance(1.0)?;
        let nodes = members[graph].iter().map(|&node| i64::from(node) + 1).collect();
        let mut own = Edges::default();
        own.ends = edges[graph].to_vec();
        own.build(Labels::Integers(nodes).into(), options.directed == Some(true), options, progress)
    });
    let networks = networks.collect::<Result<_>>()?;
    Ok(Reading::new(Collection { labels, networks }, "TUDataset"))
}

/// The graphs' labels, and the index of each node's graph.
fn read_indicator(text: &str, progress: Progress) -> Parsed<(Labels, Vec<u32>)> {
    let mut records = Records::new(text, b',', "").starting(0, progress);
    let (mut names, mut graphs) = (Names::default(), Vec::new());
    while records.advance()? {
        let [graph] = &records.row.fields[..] else {
            return Err(invalid(records.row.at, "expected the number of one graph"));
        };
        try_reserve(&mut graphs, 1, "the nodes")?;
        graphs.push(names.key(graph));
    }
    Ok((names.number(&mut graphs, progress)?, graphs))
}

fn read_edges(text: &str, graph_of: &[u32], progress: Progress) -> Parsed<Vec<[u32; 2]>> {
    let mut records = Records::new(text, b',', "").starting(0, progress);
    let mut edges = Vec::new();
    while records.advance()? {
        let index = |text: &str| node_index(text, graph_of.len(), records.row.at);
        let [source, target] = &records.row.fields[..] else {
            return Err(invalid(records.row.at, "expected two nodes with a comma between them"));
        };
        let ends = [index(source)?, index(target)?];
        if graph_of[ends[0] as usize] != graph_of[ends[1] as usize] {
            return Err(invalid(records.row.at, "the edge joins nodes of two different graphs"));
        }
        try_reserve(&mut edges, 1, "the list of edges")?;
        edges.push(ends);
    }
    Ok(edges)
}
