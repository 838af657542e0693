//! The top-down step of a flood: each node of the frontier passes its sources to its out-neighbours.
//!
//! Every thread reads all the arcs out of the frontier, and follows those that end in its own nodes.

use fearless_simd::{dispatch, prelude::*};
use prefetch_index::prefetch_index;

use super::counters::{Counters, count_gains};
use super::lanes::{Counter, Lanes, ROUND};
use super::layout::{Layout, Neighbors};
use super::reach::Reach;
use super::search::{Team, WHAT};
use crate::graph::Rows;
use crate::memory::try_filled;
use crate::parallel::map_parts;
use crate::{Progress, Result};

/// More threads than this would spend their time reading each other's arcs.
const MAX_PARTS: usize = 16;

/// Arcs are followed in lots of this many. Nodes are fetched this many ahead of their turn, and the
/// targets of arcs, which are less work, twice as many.
const LOT: usize = 1024;
const LOOK_AHEAD: usize = 32;

/// Once one node in this many is touched, it pays to take them in the order of memory.
const DENSE: usize = 16;

#[derive(Default)]
pub struct Push {
    /// Room for each part to list the nodes that it wrote to, and one more.
    touched: Vec<u32>,
    /// False between steps.
    is_touched: Vec<bool>,
}

/// One thread's nodes.
struct Part<'a> {
    first: u32,
    next: &'a mut [Lanes],
    is_touched: &'a mut [bool],
    touched: &'a mut [u32],
    num_touched: usize,
}

impl Push {
    /// Needs both arrays of `reach` to be equal, and leaves them so.
    pub fn step<T: Neighbors>(
        &mut self,
        team: Team,
        layout: &Layout<T>,
        reach: &mut Reach,
        frontier: &mut Vec<u32>,
        counters: &mut Counters,
    ) -> Result<()> {
        let (num_nodes, search) = (layout.num_nodes(), team.search);
        if self.is_touched.is_empty() {
            self.touched = try_filled(0, (num_nodes + MAX_PARTS) as u128, WHAT)?;
            self.is_touched = try_filled(false, num_nodes as u128, WHAT)?;
        }
        // A node of the frontier is several times the work of one that pulls.
        let parts = team.parts(4 * frontier.len(), 1).min(MAX_PARTS);
        let size = num_nodes.div_ceil(parts);
        let (now, next) = reach.parts();
        let parts = (next[..num_nodes].chunks_mut(size).zip(self.is_touched.chunks_mut(size)))
            .zip(self.touched.chunks_mut(size + 1).zip((0..).step_by(size)))
            .map(|((next, is_touched), (touched, first))| Part {
                first,
                next,
                is_touched,
                touched,
                num_touched: 0,
            });
        let parts = map_parts(parts, |mut part| {
            let (arcs, nodes) = (layout.outgoing, &frontier[..]);
            dispatch!(search.level, simd => part.receive(simd, now, arcs, nodes, search.progress))?;
            Ok(part)
        })?;

        let counters = counters.for_parts(parts.len());
        let parts = parts.into_iter().zip(now.chunks_mut(size)).zip(counters);
        let changed = map_parts(
            parts,
            |((part, now), counter)| dispatch!(search.level, simd => part.settle(simd, now, counter, layout.weights, team)),
        )?;
        frontier.clear();
        changed.into_iter().for_each(|changed| frontier.extend(changed));
        Ok(())
    }
}

impl<'a> Part<'a> {
    /// Follows the arcs from `frontier` into this part.
    #[inline(always)]
    fn receive<S: Simd, T: Neighbors>(
        &mut self,
        simd: S,
        now: &[Lanes],
        arcs: &Rows<T>,
        frontier: &[u32],
        progress: Progress,
    ) -> Result<()> {
        let (first, count) = (self.first, self.next.len() as u32);
        let (mut lot, mut len) = ([[0; 2]; LOT], 0);
        for (index, &node) in frontier.iter().enumerate() {
            if let Some(&[near, .., far]) = frontier.get(index + LOOK_AHEAD / 2..index + LOOK_AHEAD)
            {
                arcs.prefetch_span(far);
                arcs.prefetch_row(near);
            }
            prefetch_index(now, node as usize);
            for neighbors in &arcs[node] {
                for &target in neighbors.nodes() {
                    let place = target.wrapping_sub(first);
                    lot[len % LOT] = [node, place];
                    // A row of quads is padded with its own node.
                    len += usize::from((place < count) & (target != node));
                }
                if len + T::LEN > LOT {
                    progress.check()?;
                    self.follow(simd, now, &lot[..std::mem::take(&mut len)]);
                }
            }
        }
        self.follow(simd, now, &lot[..len]);
        progress.check()
    }

    /// Each of `arcs` goes from a node to a place in this part.
    #[inline(always)]
    fn follow<S: Simd>(&mut self, simd: S, now: &[Lanes], arcs: &[[u32; 2]]) {
        let (next, is_touched, touched) =
            (&mut *self.next, &mut *self.is_touched, &mut *self.touched);
        let fetch = |next: &[Lanes], &[_, place]: &[u32; 2]| prefetch_index(next, place as usize);
        arcs.iter().take(2 * LOOK_AHEAD).for_each(|arc| fetch(next, arc));
        for (index, &[node, place]) in arcs.iter().enumerate() {
            if let Some(ahead) = arcs.get(index + 2 * LOOK_AHEAD) {
                fetch(next, ahead);
            }
            prefetch_index(&*is_touched, place as usize);
            let lanes = &mut next[place as usize];
            lanes.store(lanes.load(simd) | now[node as usize].load(simd));
        }
        // In a loop of their own, these stores hold up none of the loads above.
        let mut len = self.num_touched;
        for &[_, place] in arcs {
            touched[len] = place;
            len += usize::from(!std::mem::replace(&mut is_touched[place as usize], true));
        }
        self.num_touched = len;
    }

    /// Counts what arrived, copies it to this part of `now`, and returns the nodes that gained.
    #[inline(always)]
    fn settle<S: Simd>(
        self,
        simd: S,
        now: &mut [Lanes],
        counter: &mut Counter,
        weights: Option<&[u32]>,
        team: Team,
    ) -> Result<&'a [u32]> {
        let Self { first, next, is_touched, touched, num_touched } = self;
        if DENSE * num_touched > next.len() && next.len() > 4 * team.search.grain {
            let mut len = 0;
            for (place, &is) in is_touched.iter().enumerate() {
                touched[len] = place as u32;
                len += usize::from(is);
            }
        }
        let (mut nodes, mut gains, mut num_changed) = ([0; ROUND], [Lanes::default(); ROUND], 0);
        for start in (0..num_touched).step_by(ROUND) {
            team.search.progress.check()?;
            let round = start..num_touched.min(start + ROUND);
            for ((index, node), gained) in round.clone().zip(&mut nodes).zip(&mut gains) {
                if let Some(&ahead) = touched[..num_touched].get(index + LOOK_AHEAD) {
                    prefetch_index(&*now, ahead as usize);
                    prefetch_index(&*next, ahead as usize);
                }
                let place = touched[index] as usize;
                (*node, is_touched[place]) = (first + place as u32, false);
                let bits = next[place].load(simd);
                gained.store(bits ^ now[place].load(simd));
                now[place].store(bits);
            }
            count_gains(
                simd,
                counter,
                weights,
                &nodes[..round.len()],
                &mut gains,
                touched,
                &mut num_changed,
            );
        }
        counter.take(simd, team.lanes);
        Ok(&touched[..num_changed])
    }
}
