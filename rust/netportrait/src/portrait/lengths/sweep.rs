//! Shortest lengths from many neighbouring sources at once, one vector lane each.
//!
//! Nodes relax the arcs from neighbours that changed, in sweeps back and forth along one Dijkstra order,
//! until nothing changes. Rounded addition is monotone, so this fixed point has the very bits that
//! Dijkstra's algorithm gives.

use bytemuck::{Pod, Zeroable};
use fearless_simd::{f64x8, mask64x8, prelude::*};
use prefetch_index::prefetch_index;

use super::dijkstra::Arcs;
use crate::{Progress, Result};

pub const LANES: usize = 32;

/// Past this many nodes the table leaves the cache, and is fetched this many nodes ahead.
const CACHED_NODES: usize = 8192;
const LOOK_AHEAD: usize = 4;

const FEW_ARCS: usize = 6;

/// A node's distance from each source.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Lanes([[f64; 8]; LANES / 8]);

/// What a search knows of a node. Times count the visits so far.
#[derive(Clone, Copy, Default)]
struct Mark {
    /// In the order of the sweeps.
    place: u32,
    /// When its lengths last changed; 0 if it has none.
    changed: u32,
}

#[derive(Default)]
pub struct Sweep {
    /// By node.
    marks: Vec<Mark>,
    /// These three by place.
    table: Vec<Lanes>,
    visited: Vec<u32>,
    is_stale: Vec<bool>,
}

impl Sweep {
    /// `order` lists every node that the sources reach. Returns the work done, in arcs, or `None` if
    /// that passed the `limit`.
    #[inline(always)]
    pub fn search<S: Simd>(
        &mut self,
        simd: S,
        [outgoing, incoming]: [&Arcs; 2],
        sources: &[u32],
        order: &[u32],
        limit: usize,
        progress: Progress,
    ) -> Result<Option<usize>> {
        self.start(outgoing, sources, order);
        // Each visit is work, so the limit also keeps the time within its type.
        let limit = limit.min(u32::MAX as usize / 2);
        let (marks, table, is_stale) =
            (&mut self.marks[..], &mut self.table[..], &mut self.is_stale[..]);
        let (mut work, mut time, mut forwards) = (0, 1, true);
        let finished = loop {
            let started = time;
            for step in 0..order.len() {
                let place = if forwards { step } else { order.len() - 1 - step };
                if !std::mem::take(&mut is_stale[place]) {
                    continue;
                }
                progress.check()?;
                let ahead =
                    if forwards { place + LOOK_AHEAD } else { place.wrapping_sub(LOOK_AHEAD) };
                if order.len() > CACHED_NODES && is_stale.get(ahead) == Some(&true) {
                    prefetch(table, marks, &incoming[order[ahead]], self.visited[ahead]);
                }
                time += 1;
                let (node, since) =
                    (order[place], std::mem::replace(&mut self.visited[place], time));
                let row = &incoming[node];
                let (best, relaxed) = gather(simd, table, marks, row, since);
                work += 1 + (relaxed + row.len()) / 2;
                if improve(simd, &mut table[place], best) {
                    marks[node as usize].changed = time;
                    wake(&outgoing[node], marks, is_stale);
                }
            }
            work += order.len() / 8;
            if time == started || work > limit {
                break time == started;
            }
            forwards = !forwards;
        };
        order.iter().for_each(|&node| marks[node as usize].changed = 0);
        Ok(finished.then_some(work))
    }

    fn start(&mut self, outgoing: &Arcs, sources: &[u32], order: &[u32]) {
        self.marks.resize(outgoing.len(), Mark::default());
        (0..).zip(order).for_each(|(place, &node)| self.marks[node as usize].place = place);
        refill(&mut self.table, order.len(), Lanes([[f64::INFINITY; 8]; LANES / 8]));
        refill(&mut self.visited, order.len(), 0);
        refill(&mut self.is_stale, order.len(), false);
        for (lane, &source) in sources.iter().enumerate() {
            let mark = &mut self.marks[source as usize];
            mark.changed = 1;
            self.table[mark.place as usize].0.as_flattened_mut()[lane] = 0.0;
            wake(&outgoing[source], &self.marks, &mut self.is_stale);
        }
    }

    /// [`LANES`] lengths for each node of the order, infinite where there is no path.
    pub fn lengths(&self) -> &[f64] {
        bytemuck::cast_slice(&self.table)
    }
}

fn refill<T: Clone>(buffer: &mut Vec<T>, len: usize, value: T) {
    buffer.clear();
    buffer.resize(len, value);
}

#[inline(always)]
fn wake(arcs: &[(u32, f64)], marks: &[Mark], is_stale: &mut [bool]) {
    // Waking a node needlessly costs a look at its arcs, and in a dense graph there are few such.
    if 2 * arcs.len() > is_stale.len() {
        return is_stale.fill(true);
    }
    arcs.iter().for_each(|&(next, _)| is_stale[marks[next as usize].place as usize] = true);
}

#[inline(always)]
fn prefetch(table: &[Lanes], marks: &[Mark], arcs: &[(u32, f64)], since: u32) {
    let lines: &[[f64; 8]] = bytemuck::cast_slice(table);
    for &(from, _) in arcs.iter().take(LANES) {
        let mark = marks[from as usize];
        let place = if mark.changed > since { mark.place as usize } else { 0 };
        (0..LANES / 8).for_each(|line| prefetch_index(lines, place * (LANES / 8) + line));
    }
}

type Vectors<S> = [f64x8<S>; LANES / 8];

/// The best lengths by way of those `arcs` whose far end changed `since` a time, and their number.
#[inline(always)]
fn gather<S: Simd>(
    simd: S,
    table: &[Lanes],
    marks: &[Mark],
    arcs: &[(u32, f64)],
    since: u32,
) -> (Vectors<S>, usize) {
    let (mut best, mut relaxed) = ([f64x8::splat(simd, f64::INFINITY); LANES / 8], 0);
    // Among a few arcs, relaxing all that lead anywhere is cheaper than a mispredicted choice.
    if arcs.len() <= FEW_ARCS {
        for &(from, length) in arcs {
            let mark = marks[from as usize];
            if mark.changed > 0 {
                relax(simd, &mut best, &table[mark.place as usize], length);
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
            relax(simd, &mut best, &table[marks[from as usize].place as usize], length);
        }
    }
    (best, relaxed)
}

#[inline(always)]
fn relax<S: Simd>(simd: S, best: &mut Vectors<S>, from: &Lanes, length: f64) {
    for (best, from) in best.iter_mut().zip(&from.0) {
        *best = best.min(f64x8::load_array_ref(simd, from) + length);
    }
}

/// Returns whether any lane got shorter.
#[inline(always)]
fn improve<S: Simd>(simd: S, lanes: &mut Lanes, best: Vectors<S>) -> bool {
    let mut shorter = mask64x8::splat(simd, false);
    for (best, lengths) in best.iter().zip(&mut lanes.0) {
        let old = f64x8::load_array_ref(simd, lengths);
        shorter |= best.simd_lt(old);
        best.min(old).store_array(lengths);
    }
    shorter.any_true()
}
