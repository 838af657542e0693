//! One large component: its quotient, its batches of sources, and the kernel for each batch.

use fearless_simd::dispatch;

use super::flood::{self, Flood};
use super::lanes::{LANES, Quad, in_quads};
use super::{Batch, Reach, Search, queue::Queue, quotient::Quotient, wave::Wave};
use crate::Result;
use crate::graph::{Adjacency, Landmarks, Rows, Traversal};
use crate::parallel::share_out;
use crate::portrait::{Cell, listing::Listing, tally::Tally};

/// A graph whose nodes lie this far from its hub on average is wide enough for a wave.
const WAVE_DISTANCE: usize = 12;

/// A wave visits a node once for each hop of a batch's spread, and a queue once for each source, at
/// about this many times the cost.
const QUEUE_COST: usize = 2;

/// Sources that are searched one by one go to the threads in lots of this many.
const QUEUE_LOT: usize = 16;

/// After a flood whose searches did not run in step, a worker gives this many batches to the queue.
const BACK_OFF: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kernel {
    Flood,
    Wave,
    Queue,
}

/// The arcs, as the graph's main kernel wants them.
enum Layout {
    Flood(flood::Layout),
    Wave(Rows<Quad>),
}

#[derive(Default)]
struct Worker {
    tally: Tally,
    reach: Reach,
    flood: Flood,
    wave: Wave,
    queue: Queue,
    back_off: usize,
}

/// The component is undirected unless its `incoming` arcs are given.
pub(super) fn search(
    search: Search,
    arcs: &Adjacency,
    incoming: Option<&Adjacency>,
    chosen: &[bool],
) -> Result<Rows<Cell>> {
    let Search { level, kernel, progress, listing, .. } = search;
    let quotient = match incoming {
        Some(incoming) => Quotient::directed(arcs, incoming, chosen),
        None => Quotient::undirected(arcs, chosen),
    };
    progress.check()?;
    let (arcs, weights) = (&*quotient.arcs, &quotient.weights[..]);
    let incoming = incoming.map(|_| arcs.reversed());
    let survey = survey(incoming.as_ref().unwrap_or(arcs));
    progress.check()?;

    let is_wanted = |&node: &u32| quotient.has_sources(node);
    let mut sources: Vec<u32> = survey.order.iter().copied().filter(is_wanted).collect();
    let total_distance: usize = survey.distance.iter().map(|&hops| hops as usize).sum();
    let is_wide = kernel
        .map_or(total_distance >= WAVE_DISTANCE * arcs.len(), |kernel| kernel == Kernel::Wave);
    let (layout, batches) = if is_wide && incoming.is_none() {
        let landmarks = Landmarks::new(arcs, &survey, sources.len() / LANES);
        landmarks.group(&mut sources, LANES);
        let mut batches = Vec::new();
        for sources in sources.chunks(LANES) {
            if kernel.is_some() || landmarks.spread(sources) as usize <= QUEUE_COST * sources.len()
            {
                batches.push((sources, Kernel::Wave));
            } else {
                batches.extend(sources.chunks(QUEUE_LOT).map(|sources| (sources, Kernel::Queue)));
            }
        }
        (Layout::Wave(in_quads(arcs, 0..arcs.len() as u32, |node| node)), batches)
    } else {
        // Sinks reach nothing, so they should not take lanes from sources that do.
        sources.sort_by_key(|&node| arcs[node].is_empty());
        let batches =
            sources.chunks(LANES).map(|sources| (sources, kernel.unwrap_or(Kernel::Flood)));
        (
            Layout::Flood(flood::Layout::new(arcs, incoming.as_ref(), weights, survey.order)),
            batches.collect(),
        )
    };

    let workers = share_out(batches.len(), usize::MAX, Worker::default, |worker, index| {
        let Worker { tally, reach, flood, wave, queue, back_off } = worker;
        let (sources, planned) = batches[index];
        let mut lists = listing.map(Listing::new_lists);
        let mut batch = Batch::new(sources, &quotient, tally, lists.as_mut(), progress);
        match &layout {
            _ if planned == Kernel::Queue || *back_off > 0 => {
                *back_off = back_off.saturating_sub(1);
                queue.search(arcs, weights, &mut batch)?;
            }
            Layout::Wave(layout) => {
                dispatch!(level, simd => wave.search(simd, layout, weights, reach, &mut batch))?
            }
            Layout::Flood(layout) => {
                let paid = dispatch!(level, simd => flood.search(simd, layout, reach, &mut batch))?;
                *back_off = if paid || kernel.is_some() { 0 } else { BACK_OFF };
            }
        }
        batch.finish(chosen)?;
        lists.into_iter().for_each(|lists| search.deliver(lists));
        Ok(())
    })?;
    Ok(Tally::sum(workers.into_iter().map(|worker| worker.tally)).into_cells(0))
}

/// Goes backwards from a hub, so that nodes that come together have like distances to the rest.
fn survey(incoming: &Adjacency) -> Traversal {
    let mut survey = Traversal::from(incoming.hub(), incoming);
    for start in 0..incoming.len() as u32 {
        survey.visit(start, &[incoming]);
    }
    survey
}
