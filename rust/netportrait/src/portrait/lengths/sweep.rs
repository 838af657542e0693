//! Shortest lengths from many neighbouring sources at once, one vector lane each.
//!
//! Nodes relax the arcs from neighbours that changed, in sweeps back and forth along one Dijkstra order,
//! until nothing changes. Rounded addition is monotone, so this fixed point has the very bits that
//! Dijkstra's algorithm gives.

use bytemuck::{Pod, Zeroable};
use fearless_simd::{f64x8, mask64x8, prelude::*};

use super::dijkstra::Arcs;
use crate::{Progress, Result};

pub const LANES: usize = 32;

/// Sweeping stops being worth it at about this many scans of the arcs.
const MAX_SCANS: usize = 24;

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
    /// The `(place, length)` arcs from the neighbours that changed since a node's last visit.
    news: Vec<(u32, f64)>,
}

impl Sweep {
    /// `order` lists every node that the sources reach. Returns the work done, in arcs, or `None` if
    /// the sweeps were given up.
    #[inline(always)]
    pub fn search<S: Simd>(
        &mut self,
        simd: S,
        [outgoing, incoming]: [&Arcs; 2],
        sources: &[u32],
        order: &[u32],
        progress: Progress,
    ) -> Result<Option<usize>> {
        self.start(outgoing, sources, order);
        let scan: usize = order
            .iter()
            .map(|&node| outgoing.span(node).len() + 1)
            .sum();
        // Each visit is work, so the limit also keeps the time within its type.
        let limit = (MAX_SCANS * scan).min(u32::MAX as usize / 2);
        let (marks, table, is_stale) = (
            &mut self.marks[..],
            &mut self.table[..],
            &mut self.is_stale[..],
        );
        let (mut work, mut time, mut forwards) = (0, 1, true);
        let finished = loop {
            let started = time;
            for step in 0..order.len() {
                let place = if forwards {
                    step
                } else {
                    order.len() - 1 - step
                };
                if !std::mem::take(&mut is_stale[place]) {
                    continue;
                }
                progress.check()?;
                time += 1;
                let (node, since) = (
                    order[place],
                    std::mem::replace(&mut self.visited[place], time),
                );
                let row = &incoming[node];
                if self.news.len() < row.len() {
                    self.news.resize(row.len(), (0, 0.0));
                }
                let (news, mut count) = (&mut self.news[..row.len()], 0);
                for &(from, length) in row {
                    let mark = marks[from as usize];
                    news[count] = (mark.place, length);
                    count += usize::from(mark.changed > since);
                }
                work += 1 + (count + row.len()) / 2;
                if relax(simd, table, place, &news[..count]) {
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
        order
            .iter()
            .for_each(|&node| marks[node as usize].changed = 0);
        Ok(finished.then_some(work))
    }

    fn start(&mut self, outgoing: &Arcs, sources: &[u32], order: &[u32]) {
        self.marks.resize(outgoing.len(), Mark::default());
        (0..)
            .zip(order)
            .for_each(|(place, &node)| self.marks[node as usize].place = place);
        refill(
            &mut self.table,
            order.len(),
            Lanes([[f64::INFINITY; 8]; LANES / 8]),
        );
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
    arcs.iter()
        .for_each(|&(next, _)| is_stale[marks[next as usize].place as usize] = true);
}

/// Returns whether any lane of `place` got shorter.
#[inline(always)]
fn relax<S: Simd>(simd: S, table: &mut [Lanes], place: usize, arcs: &[(u32, f64)]) -> bool {
    let mut best = [f64x8::splat(simd, f64::INFINITY); LANES / 8];
    for &(from, length) in arcs {
        for (best, from) in best.iter_mut().zip(&table[from as usize].0) {
            *best = best.min(f64x8::load_array_ref(simd, from) + length);
        }
    }
    let mut shorter = mask64x8::splat(simd, false);
    for (best, lengths) in best.iter().zip(&mut table[place].0) {
        let old = f64x8::load_array_ref(simd, lengths);
        shorter |= best.simd_lt(old);
        best.min(old).store_array(lengths);
    }
    shorter.any_true()
}
