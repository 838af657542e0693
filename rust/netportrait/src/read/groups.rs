//! One graph for each layer or time window of a list of edges.

use rayon::prelude::*;

use super::content::{Content, Edges};
use super::fault::Parsed;
use super::labels::{Labels, Names};
use super::{Collection, MAX_CUMULATIVE_EDGES, Network, ReadOptions, windows};
use crate::graph::Rows;
use crate::{Error, Progress, Result};

pub(super) fn split(
    content: Content,
    options: &ReadOptions,
    progress: Progress,
) -> Parsed<Collection> {
    let (mut edges, nodes) = match content {
        Content::Edges(edges, nodes) if edges.groups.len() == edges.ends.len() => (edges, nodes),
        _ => return Err(Error::invalid("this format has no columns for by=").into()),
    };
    let mut groups = std::mem::take(&mut edges.groups);
    let values = edges.group_names.number(&mut groups, progress)?;
    let place = |value: &str| {
        let mut places = edges.group_names.texts().zip(&edges.group_places);
        places.find_map(|(name, &at)| (name == value).then_some(at))
    };
    let (labels, graph_of) = windows::arrange(values, options, place, progress)?;
    let rows = groups.iter().map(|&value| graph_of[value as usize]).zip(0..);
    let rows = Rows::<u32>::group(labels.len(), rows);

    let rows_of = |graph: u32| match rows.span(graph) {
        span if options.cumulative => &rows.values()[..span.end],
        span => &rows.values()[span],
    };
    let graphs = 0..labels.len() as u32;
    let total: usize = graphs.clone().map(|graph| rows_of(graph).len()).sum();
    if options.cumulative && total > MAX_CUMULATIVE_EDGES {
        return Err(Error::too_large(format!(
            "the {} cumulative graphs would hold {total} edges, and the limit is \
             {MAX_CUMULATIVE_EDGES}; pass a wider window=",
            labels.len()
        ))
        .into());
    }
    let directed = edges.is_directed(options);
    let networks = graphs.into_par_iter().map(|graph| {
        let rows = rows_of(graph);
        progress.advance(rows.len() as f64 / total as f64)?;
        on_own_nodes(edges.select(rows), &nodes, directed, options, progress)
    });
    let networks = networks.collect::<Result<_>>()?;
    Ok(Collection { labels, networks })
}

fn on_own_nodes(
    mut edges: Edges,
    nodes: &Labels,
    directed: bool,
    options: &ReadOptions,
    progress: Progress,
) -> Result<Network> {
    let active = Names::default().rank(edges.ends.as_flattened_mut(), progress)?;
    edges.build(nodes.select(&active), directed, options, progress)
}
