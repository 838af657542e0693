//! Preparing one large component for many sources: its quotient, its numbering, its batches of
//! sources, and the kernel for each batch.

use super::lanes::LANES;
use super::layout::{Layout, Renumbered};
use super::quotient::Quotient;
use super::schedule::{Task, run};
use super::search::{Kernel, Search, WHAT};
use crate::graph::{Adjacency, Landmarks, Rows, Traversal};
use crate::memory::check_room;
use crate::portrait::Cell;
use crate::portrait::sources::{are_few, count_sources};
use crate::{Progress, Result};

/// The most that the preparation takes for a node, and for an arc.
const NODE_BYTES: usize = 160;
const ARC_BYTES: usize = 16;

/// A graph whose nodes lie this far from its hub on average is wide enough for a wave.
const WAVE_DISTANCE: usize = 12;

/// A wave visits a node once for each hop of a batch's spread, and a queue once for each source, at
/// about this many times the cost.
const QUEUE_COST: usize = 2;

/// The table of a flood stays in the cache up to about this many nodes a thread. Past that, threads
/// gain by sharing one.
const NODES_PER_THREAD: usize = 1 << 16;

/// The component is undirected unless its `incoming` arcs are given.
pub(super) fn search(
    search: Search,
    arcs: &Adjacency,
    incoming: Option<&Adjacency>,
    chosen: &[bool],
) -> Result<Rows<Cell>> {
    let Search { kernel, progress, .. } = search;
    check_room(NODE_BYTES * arcs.len() + ARC_BYTES * arcs.values().len(), WHAT)?;
    let are_scattered = are_few(count_sources(chosen), arcs.len());
    let quotient = match incoming {
        Some(incoming) => Quotient::directed(arcs, incoming, chosen, progress)?,
        None => Quotient::undirected(arcs, chosen, progress)?,
    };
    let arcs = &*quotient.arcs;
    let incoming = incoming.map(|_| arcs.try_reversed(progress)).transpose()?;
    let survey = survey(incoming.as_ref().unwrap_or(arcs), progress)?;

    let is_wanted = |&node: &u32| quotient.has_sources(node);
    let mut sources: Vec<u32> = survey.order.iter().copied().filter(is_wanted).collect();
    let is_wide =
        kernel.map_or(survey.mean_distance() >= WAVE_DISTANCE, |kernel| kernel == Kernel::Wave);
    let floods = !is_wide || (incoming.is_some() && !are_scattered);
    let tasks = if floods {
        // Sinks reach nothing, so they should not take lanes from sources that do.
        sources.sort_by_key(|&node| arcs[node].is_empty());
        Task::list(&sources, kernel.filter(|_| !is_wide).unwrap_or(Kernel::Flood))
    } else if incoming.is_some() {
        Task::list(&sources, Kernel::Queue)
    } else {
        let landmarks = Landmarks::new(arcs, &survey, sources.len() / LANES, progress)?;
        landmarks.group(&mut sources, LANES, progress)?;
        let tasks = sources.chunks(LANES).flat_map(|sources| {
            let waves = kernel.is_some()
                || landmarks.spread(sources) as usize <= QUEUE_COST * sources.len();
            Task::list(sources, if waves { Kernel::Wave } else { Kernel::Queue })
        });
        tasks.collect()
    };

    let Traversal { order, distance, .. } = survey;
    // The sources that lie furthest from the hub start first.
    let leads = (is_wide && floods).then_some(distance);
    let copy =
        Renumbered::new(arcs, incoming.as_ref(), &quotient.weights, order, floods, progress)?;
    drop(incoming);
    let tables = (rayon::current_num_threads() * NODES_PER_THREAD).div_ceil(arcs.len());
    let layout = Layout { leads: leads.as_deref(), ..copy.layout() };
    run(search, &layout, Some(&quotient), &tasks, if is_wide { usize::MAX } else { tables })
}

/// Goes backwards from a hub, so that nodes that come together have like distances to the rest.
fn survey(incoming: &Adjacency, progress: Progress) -> Result<Traversal> {
    let mut survey = Traversal::from(incoming.hub(), incoming, progress)?;
    for start in 0..incoming.len() as u32 {
        survey.visit(start, &[incoming], progress)?;
    }
    Ok(survey)
}
