//! Searching from a few sources, in the graph as it is.
//!
//! Components, a quotient and a better numbering each cost about as much as a batch of searches in a
//! graph of small diameter, and take memory. So a few batches go without them.

use super::layout::Layout;
use super::schedule::{Task, run};
use super::search::{Kernel, Search, WHAT};
use crate::graph::{Rows, Traversal};
use crate::memory::check_room;
use crate::portrait::Cell;
use crate::portrait::sources::{are_few, count_sources, listed};
use crate::{Graph, Progress, Result};

/// So many searches through a queue cost less than one flood.
const SOURCES_PER_FLOOD: usize = 2;

/// So many searches of a wide graph cost less than they would save by preparing it.
const SOURCES_PER_PREPARATION: usize = 32;

/// A graph's width is judged from the nodes that the first sources meet: one in this many, but no
/// fewer than so many. It is wide if their mean distance is at least this.
const PROBED_SHARE: usize = 32;
const MIN_PROBED: usize = 4096;
const WIDE_DISTANCE: usize = 20;

/// The kernel that should search the graph as it is; `None` if preparing it pays.
pub fn kernel_for(graph: &Graph, chosen: &[bool], progress: Progress) -> Result<Option<Kernel>> {
    let (arcs, num_sources) = (graph.adjacency(), count_sources(chosen));
    if !are_few(num_sources, arcs.len()) {
        return Ok(None);
    }
    if num_sources <= SOURCES_PER_FLOOD {
        return Ok(Some(Kernel::Queue));
    }
    check_room(2 * size_of::<u32>() * arcs.len(), WHAT)?;
    let mut probe = Traversal::new(arcs.len());
    probe.limit = (arcs.len() / PROBED_SHARE).max(MIN_PROBED).min(arcs.len() / 2);
    for source in listed(chosen)? {
        if probe.order.len() < probe.limit {
            probe.visit(source, &[arcs], progress)?;
        }
    }
    // Sources that reach little of the graph do not need a table for all of it.
    let floods = probe.order.len() >= probe.limit && probe.mean_distance() < WIDE_DISTANCE;
    let queues = num_sources <= SOURCES_PER_PREPARATION;
    Ok(floods.then_some(Kernel::Flood).or(queues.then_some(Kernel::Queue)))
}

/// The cells for the nodes that are `chosen`, by a flood or a queue.
pub fn search(
    search: Search,
    graph: &Graph,
    chosen: &[bool],
    kernel: Kernel,
) -> Result<Rows<Cell>> {
    let (arcs, sources) = (graph.adjacency(), listed(chosen)?);
    // Turning the arcs round would cost more than pulling along them saves.
    let incoming = (!graph.is_directed()).then_some(arcs);
    let layout = Layout {
        outgoing: arcs,
        incoming,
        num_targets: arcs.len(),
        weights: None,
        position: None,
        leads: None,
    };
    let max_workers = if kernel == Kernel::Flood { 1 } else { usize::MAX };
    run(search, &layout, None, &Task::list(&sources, kernel), max_workers)
}
