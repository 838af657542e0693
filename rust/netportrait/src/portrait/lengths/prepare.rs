//! From a weighted graph and its sources to a [`Network`].

use super::batches::in_batches;
use super::lanes::Lanes;
use super::network::{Network, WHAT};
use super::prune::useful_arcs;
use crate::graph::Rows;
use crate::memory::check_room;
use crate::portrait::sources::{count_sources, listed};
use crate::{Graph, Progress, Result};

/// What the order of the sources takes for a node while it is found.
const ORDER_BYTES: usize = 64;

/// In a graph with fewer arcs a node than this, such as a road network, searches share their paths
/// only if their sources lie close together: one in at most so many nodes (see `weighted_sampled`).
const SPARSE_DEGREE: usize = 5;
const NODES_PER_SOURCE: usize = 256;

/// Prepares the search from the nodes that are `chosen`, whose tables may take `memory` bytes.
pub fn prepare(
    graph: &Graph,
    chosen: &[bool],
    memory: usize,
    progress: Progress,
) -> Result<Network> {
    let (num_nodes, num_arcs) = (graph.num_nodes(), graph.adjacency().values().len());
    check_room(size_of::<u32>() * num_nodes + size_of::<(u32, f64)>() * num_arcs, WHAT)?;
    let mut arcs = Rows::with_capacity(num_nodes, num_arcs);
    for node in 0..num_nodes as u32 {
        progress.check()?;
        let lengths = graph.lengths(node).unwrap_or_default().iter().copied();
        arcs.push_row(graph.neighbors(node).iter().copied().zip(lengths));
    }
    let num_sources = count_sources(chosen);
    let useful = useful_arcs(&arcs, num_sources, memory, progress)?;
    let is_symmetric = useful.is_none() && !graph.is_directed();
    let arcs = useful.unwrap_or(arcs);

    let are_scattered =
        num_arcs < SPARSE_DEGREE * num_nodes && NODES_PER_SOURCE * num_sources < num_nodes;
    if are_scattered || memory < size_of::<Lanes>() * num_nodes {
        let mut network = Network::new(arcs, is_symmetric, listed(chosen)?);
        network.one_by_one = true;
        return Ok(network);
    }
    check_room(ORDER_BYTES * num_nodes, WHAT)?;
    let mut sources = in_batches(&arcs, progress)?;
    sources.retain(|&node| chosen[node as usize]);
    Ok(Network::new(arcs, is_symmetric, sources))
}
