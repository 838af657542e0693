//! The shells of every source of an unweighted graph, by breadth-first search.
//!
//! Three kernels search a [`batch`] of up to 512 sources. [`flood`] and [`wave`] run all its searches
//! at once, with a bit for each: the first suits graphs of small diameter and the second those of
//! large diameter. Searches that would not run in step go one by one through a plain [`queue`].
//!
//! A [`sample`] of a few sources searches the graph as it is. For many sources the graph is divided
//! into components. A [`small`] one needs no more, and a large [`component`] first shrinks to its
//! [`quotient`], without hanging [`trees`] and [`twins`].
//!
//! The time is O(N·E) at worst, and about O(N·E·D / 512) for diameter D. A table of bits takes 128
//! bytes a node. In a large graph the threads share one; in a small or wide one each has its own.

mod bands;
mod batch;
mod component;
mod counters;
mod flood;
mod lanes;
mod layout;
mod pull;
mod push;
mod queue;
mod quotient;
mod reach;
mod recorder;
mod sample;
mod schedule;
mod search;
mod small;
#[cfg(test)]
mod tests;
mod trees;
mod twins;
mod wave;

use self::search::{Search, WHAT};
use super::{Cell, listing::Listing, sources::count_sources, tally::Tally};
use crate::graph::{Adjacency, Rows, Traversal};
use crate::memory::check_room;
use crate::parallel::share_out;
use crate::{Graph, Progress, Result};

/// Components of up to this many nodes go to the threads in lots of as many.
const LOT: usize = 64;

/// What a node takes while components are found, and what a component takes.
const NODE_BYTES: usize = 16;
const COMPONENT_BYTES: usize = 64;

/// The cells for the nodes that are `chosen`. Any `listing` receives the shells of each.
pub(super) fn search(
    graph: &Graph,
    chosen: &[bool],
    listing: Option<&Listing>,
    progress: Progress,
) -> Result<Rows<Cell>> {
    let search = Search::new(listing, progress.each_of(count_sources(chosen)));
    if small::suits(graph.adjacency()) {
        return small::search(search, graph.adjacency(), chosen);
    }
    match sample::kernel_for(graph, chosen, progress)? {
        Some(kernel) => sample::search(search, graph, chosen, kernel),
        None => by_component(search, graph, chosen),
    }
}

fn by_component(search: Search, graph: &Graph, chosen: &[bool]) -> Result<Rows<Cell>> {
    let (arcs, progress) = (graph.adjacency(), search.progress);
    let reversed = graph.is_directed().then(|| arcs.try_reversed(progress)).transpose()?;
    let incoming = reversed.filter(|reversed| reversed != arcs);
    let layers: Vec<_> = [arcs].into_iter().chain(&incoming).collect();
    let Components { members, position } = Components::find(&layers, chosen, progress)?;
    if members.len() == 1 && members.values().len() == arcs.len() {
        drop((members, position));
        return component::search(search, arcs, incoming.as_ref(), chosen);
    }

    let (small, large): (Vec<_>, Vec<_>) = members.iter().partition(|nodes| nodes.len() <= LOT);
    let lots: Vec<_> = large.chunks(1).chain(small.chunks(LOT)).collect();
    let search_component = |nodes: &[u32]| {
        let search = Search { nodes: Some(nodes), ..search };
        let num_arcs: usize = nodes.iter().map(|&node| arcs.span(node).len()).sum();
        check_room(layers.len() * size_of::<u32>() * (2 * nodes.len() + num_arcs), WHAT)?;
        let renumbered = |arcs: &Adjacency| arcs.renumbered(nodes, &position, progress);
        let arcs = renumbered(arcs)?;
        let chosen: Vec<bool> = nodes.iter().map(|&node| chosen[node as usize]).collect();
        if small::suits(&arcs) {
            return small::search(search, &arcs, &chosen);
        }
        let incoming = incoming.as_ref().map(renumbered).transpose()?;
        component::search(search, &arcs, incoming.as_ref(), &chosen)
    };
    let mut tallies = share_out(lots.len(), usize::MAX, Tally::default, |tally, lot| {
        lots[lot]
            .iter()
            .try_for_each(|nodes| search_component(nodes).map(|cells| tally.add_cells(&cells)))
    })?;
    tallies.push(tally_isolated(search, &layers, chosen)?);
    Ok(Tally::sum(tallies).into_cells(0))
}

/// The weakly connected components that have an arc and a source.
struct Components {
    members: Adjacency,
    /// Each node's place among the members of its component.
    position: Vec<u32>,
}

impl Components {
    fn find(layers: &[&Adjacency], chosen: &[bool], progress: Progress) -> Result<Self> {
        let num_nodes = chosen.len();
        let most = layers[0].values().len().min(num_nodes / 2);
        check_room(NODE_BYTES * num_nodes + COMPONENT_BYTES * most, WHAT)?;
        let mut traversal = Traversal::new(num_nodes);
        let mut members = Adjacency::with_capacity(1, num_nodes);
        let mut position = vec![0; num_nodes];
        for start in (0..num_nodes as u32).filter(|&node| chosen[node as usize]) {
            if is_isolated(layers, start) {
                continue;
            }
            let met = traversal.visit(start, layers, progress)?;
            (0..).zip(met).for_each(|(place, &node)| position[node as usize] = place);
            if !met.is_empty() {
                members.push_row(met.iter().copied());
            }
        }
        Ok(Self { members, position })
    }
}

fn is_isolated(layers: &[&Adjacency], node: u32) -> bool {
    layers.iter().all(|arcs| arcs.span(node).is_empty())
}

/// A source without arcs reaches itself alone. Graphs with gaps in their numbering have millions.
fn tally_isolated(search: Search, layers: &[&Adjacency], chosen: &[bool]) -> Result<Tally> {
    let sources =
        (0..chosen.len() as u32).filter(|&node| chosen[node as usize] && is_isolated(layers, node));
    let (mut tally, count) = (Tally::default(), sources.clone().count() as u32);
    tally.add(0, 1, count);
    if let Some(mut lists) = search.new_lists() {
        lists.push(sources, [1].into_iter())?;
        search.deliver(lists);
    }
    search.progress.advance(count.into())?;
    Ok(tally)
}
