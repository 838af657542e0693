//! One graph for each layer or time window of a list of edges.

use rayon::prelude::*;

use super::content::{Content, Edges, Nodes};
use super::fault::{Fault, Parsed};
use super::labels::Names;
use super::{Case, Collection, MAX_CUMULATIVE_EDGES, Network, ReadOptions, check_memory, windows};
use crate::error::{Hint, Message};
use crate::graph::Rows;
use crate::{Error, Progress, Result};

pub(super) fn split(
    content: Content,
    options: &ReadOptions,
    progress: Progress,
) -> Parsed<Collection> {
    let (mut edges, nodes) = match content {
        Content::Edges(edges, nodes) if edges.groups.len() == edges.ends.len() => (edges, nodes),
        _ => {
            return Err(Error::invalid(Message::fill(
                "this format has no columns for {}",
                [Hint::any("by")],
            ))
            .into());
        }
    };
    let mut groups = std::mem::take(&mut edges.groups);
    let values = edges.group_names.number(&mut groups, progress)?;
    let place = |value: &str| {
        let mut places = edges.group_names.texts().zip(&edges.group_places);
        places.find_map(|(name, &at)| (name == value).then_some(at))
    };
    // Short codes, such as the genotypes `Aa` and `aa`, differ by their case.
    let are_codes = edges.group_names.texts().all(|name| name.chars().count() <= 2);
    let case = options.case.or(are_codes.then_some(Case::Keep));
    let values = values
        .with_case(case, &mut groups)
        .map_err(|fault| Fault { at: fault.name.as_deref().and_then(place), ..fault })?;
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
             {MAX_CUMULATIVE_EDGES}",
            labels.len()
        ))
        .advise("pass a wider {}", [Hint::any("window")])
        .into());
    }
    let (len, node_bytes) = (nodes.labels.len(), 4 + nodes.labels.bytes_each());
    let edge_bytes = if options.weight.is_wanted() { 24 } else { 8 };
    let bytes =
        |rows: usize| 512 + len.min(2 * rows) * node_bytes + rows.min(len * len) * edge_bytes;
    check_memory(
        graphs.clone().map(|graph| bytes(rows_of(graph).len()) as u128).sum(),
        "the set of graphs",
    )?;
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
    nodes: &Nodes,
    directed: bool,
    options: &ReadOptions,
    progress: Progress,
) -> Result<Network> {
    let active = Names::default().rank(edges.ends.as_flattened_mut(), progress)?;
    edges.build(nodes.select(&active), directed, options, progress)
}
