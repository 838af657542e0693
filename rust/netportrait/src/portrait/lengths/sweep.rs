//! Shortest lengths from many neighbouring sources at once, one vector lane each.
//!
//! Nodes relax the arcs from neighbours that changed, in sweeps back and forth along one Dijkstra order,
//! until nothing changes. Rounded addition is monotone, so this fixed point has the very bits that
//! Dijkstra's algorithm gives.
//!
//! A forward sweep steps back to a node just behind it, so that an error is put right before it spreads.
//! On roads and grids, one such sweep does nearly all the work.

use fearless_simd::Simd;
use prefetch_index::prefetch_index;

use super::bits::Bits;
use super::dijkstra::Arcs;
use super::lanes::{Best, Effort, LANES, Lanes};
use super::order::Order;
use crate::{Progress, Result};

/// A sweep steps back by at most one part in this many of the order. Longer steps repeat much work in
/// random graphs, and shorter ones miss the neighbours in a grid.
const STEP_BACK: usize = 32;

/// Past this many nodes the table leaves the cache, and is fetched this many nodes ahead.
const CACHED_NODES: usize = 8192;
const LOOK_AHEAD: usize = 4;

const FEW_ARCS: usize = 6;

/// What a search knows of a node. Times count the visits so far.
#[derive(Clone, Copy, Default)]
struct Mark {
    /// In the order of the sweeps.
    place: u32,
    /// When its lengths last changed; 0 if it has none.
    changed: u32,
}

pub struct Sweep {
    pub order: Order,
    /// By node.
    marks: Vec<Mark>,
    /// These two by place.
    visited: Vec<u32>,
    stale: Bits,
}

impl Sweep {
    pub fn new(order: Order) -> Self {
        Self { order, marks: Vec::new(), visited: Vec::new(), stale: Bits::default() }
    }

    /// Fills `table` with the lengths to each node that the sources reach, in their [`Order`].
    #[inline(always)]
    pub fn search<S: Simd>(
        &mut self,
        simd: S,
        [outgoing, incoming]: [&Arcs; 2],
        table: &mut Vec<Lanes>,
        sources: &[u32],
        progress: Progress,
    ) -> Result<Effort> {
        self.order.find(outgoing, sources, progress)?;
        let mut effort = self.start(outgoing, table, sources);
        let order = &self.order.nodes[..];
        let (marks, table, stale) = (&mut self.marks[..], &mut table[..], &mut self.stale);
        let (mut time, mut forwards) = (1, true);
        while !effort.is_too_much() && stale.next(0, true).is_some() {
            let (mut cursor, mut front) = (if forwards { 0 } else { order.len() - 1 }, 0);
            while let Some(place) = stale.next(cursor, forwards).filter(|_| !effort.is_too_much()) {
                progress.check()?;
                let ahead = |by| if forwards { place + by } else { place.wrapping_sub(by) };
                if let Some(&node) = order.get(ahead(2 * LOOK_AHEAD)) {
                    prefetch_arcs(incoming, node);
                }
                if order.len() > CACHED_NODES
                    && let Some(&node) = order.get(ahead(LOOK_AHEAD))
                {
                    prefetch_lanes(table, marks, &incoming[node], self.visited[ahead(LOOK_AHEAD)]);
                }
                stale.clear_if(place, true);
                (cursor, front, time) = (place, front.max(place), time + 1);
                let (node, since) =
                    (order[place], std::mem::replace(&mut self.visited[place], time));
                let row = &incoming[node];
                let (best, relaxed) = gather(simd, table, marks, row, since);
                effort.work += 1 + (relaxed + row.len()) / 2;
                if best.improve(&mut table[place]) {
                    marks[node as usize].changed = time;
                    let floor = if forwards {
                        front.saturating_sub(order.len() / STEP_BACK)
                    } else {
                        place
                    };
                    cursor = wake(&outgoing[node], marks, stale, order.len(), floor).min(place);
                }
            }
            effort.work += order.len() / 64;
            forwards = !forwards;
        }
        order.iter().for_each(|&node| marks[node as usize].changed = 0);
        Ok(effort)
    }

    fn start(&mut self, outgoing: &Arcs, table: &mut Vec<Lanes>, sources: &[u32]) -> Effort {
        let order = &self.order.nodes;
        self.marks.resize(outgoing.len(), Mark::default());
        (0..).zip(order).for_each(|(place, &node)| self.marks[node as usize].place = place);
        refill(table, order.len(), Lanes::UNREACHED);
        refill(&mut self.visited, order.len(), 0);
        self.stale = Bits::new(order.len());
        for (lane, &source) in sources.iter().enumerate() {
            let mark = &mut self.marks[source as usize];
            mark.changed = 1;
            table[mark.place as usize].0.as_flattened_mut()[lane] = 0.0;
            wake(&outgoing[source], &self.marks, &mut self.stale, order.len(), 0);
        }
        // Its arcs, then its heap.
        let scan: usize = order.iter().map(|&node| outgoing.span(node).len()).sum();
        let heap_levels = (self.order.widest / sources.len() + 1).ilog2() as usize;
        Effort { work: 0, one_search: scan / 2 + order.len() * (1 + 2 * heap_levels) }
    }
}

fn refill<T: Clone>(buffer: &mut Vec<T>, len: usize, value: T) {
    buffer.clear();
    buffer.resize(len, value);
}

/// Makes the far ends of `arcs` stale, and returns the first of their places from `floor` on.
#[inline(always)]
fn wake(
    arcs: &[(u32, f64)],
    marks: &[Mark],
    stale: &mut Bits,
    places: usize,
    floor: usize,
) -> usize {
    // Waking a node needlessly costs a look at its arcs, and in a dense graph there are few such.
    if 2 * arcs.len() > places {
        stale.fill(places);
        return places;
    }
    arcs.iter().fold(places, |first, &(next, _)| {
        let place = marks[next as usize].place as usize;
        stale.set(place);
        first.min(if place >= floor { place } else { places })
    })
}

#[inline(always)]
fn prefetch_arcs(arcs: &Arcs, node: u32) {
    let first = arcs.span(node).start;
    // Four arcs fill a cache line.
    (0..3).for_each(|line| prefetch_index(arcs.values(), first + 4 * line));
}

#[inline(always)]
fn prefetch_lanes(table: &[Lanes], marks: &[Mark], arcs: &[(u32, f64)], since: u32) {
    let lines: &[[f64; 8]] = bytemuck::cast_slice(table);
    for &(from, _) in arcs.iter().take(LANES) {
        let mark = marks[from as usize];
        let place = if mark.changed > since { mark.place as usize } else { 0 };
        (0..LANES / 8).for_each(|line| prefetch_index(lines, place * (LANES / 8) + line));
    }
}

/// The best lengths by way of those `arcs` whose far end changed `since` a time, and their number.
#[inline(always)]
fn gather<S: Simd>(
    simd: S,
    table: &[Lanes],
    marks: &[Mark],
    arcs: &[(u32, f64)],
    since: u32,
) -> (Best<S>, usize) {
    let (mut best, mut relaxed) = (Best::new(simd, &Lanes::UNREACHED), 0);
    // Among a few arcs, relaxing all that lead anywhere is cheaper than a mispredicted choice.
    if arcs.len() <= FEW_ARCS {
        for &(from, length) in arcs {
            let mark = marks[from as usize];
            if mark.changed > 0 {
                best.relax(&table[mark.place as usize], length);
            }
        }
        return (best, arcs.len());
    }
    for arcs in arcs.chunks(64) {
        let is_news = |&(from, _): &(u32, f64)| u64::from(marks[from as usize].changed > since);
        let mut news = arcs.iter().rev().fold(0, |news, arc| 2 * news + is_news(arc));
        relaxed += news.count_ones() as usize;
        while news != 0 {
            let (from, length) = arcs[news.trailing_zeros() as usize];
            news &= news - 1;
            best.relax(&table[marks[from as usize].place as usize], length);
        }
    }
    (best, relaxed)
}
