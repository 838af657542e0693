//! The chain on simple graphs.
//!
//! A move is refused if it makes a loop or a repeated link, or takes a node out of its layer. A
//! refusal counts as a step, so the chain is reversible and its limit is uniform.

use rand::Rng;

use super::moves::{Rooms, Stub};
use super::{BATCH, Edges, Moves};

/// From this many links, the graph leaves the nearest caches and fetching ahead pays.
pub(super) const PREFETCH_LINKS: usize = 40_000;

/// A simple graph as the chain changes it.
#[derive(Debug)]
pub(crate) struct Swaps<'a> {
    pub links: Edges,
    moves: &'a Moves,
    group_of: &'a [u32],
    rooms: Rooms,
}

impl<'a> Swaps<'a> {
    /// Starts from the `links` that `moves` were made for, whose nodes are in these groups. With
    /// no groups, any directed triangle may turn round.
    pub fn new(links: Edges, moves: &'a Moves, group_of: &'a [u32]) -> Self {
        Self { links, moves, group_of, rooms: moves.rooms.clone() }
    }

    /// Takes up to [`BATCH`] steps, and returns how many changed the graph.
    pub fn step(&mut self, steps: usize, rng: &mut impl Rng) -> usize {
        let mut moves = [[Stub::default(); 2]; BATCH];
        let moves = &mut moves[..steps];
        self.moves.propose(moves, rng);
        if self.links.is_directed() {
            // Only sources are picked.
            moves.as_flattened_mut().iter_mut().for_each(|stub| stub.position &= !1);
        }
        if self.links.len() >= PREFETCH_LINKS && steps > BATCH / 4 {
            self.prefetch(moves);
        }
        let moves = moves.iter();
        if self.links.is_directed() {
            moves.filter(|&&stubs| self.try_directed(stubs)).count()
        } else {
            moves.filter(|&&stubs| self.try_undirected(stubs)).count()
        }
    }

    /// Makes the move if it is allowed. In a directed graph, both positions are sources.
    #[inline(always)]
    pub(super) fn try_move(&mut self, stubs: [Stub; 2]) -> bool {
        if self.links.is_directed() { self.try_directed(stubs) } else { self.try_undirected(stubs) }
    }

    fn prefetch(&self, moves: &[[Stub; 2]]) {
        let mut pairs = [[0; 2]; 4 * BATCH];
        let (old, new) = pairs.split_at_mut(2 * BATCH);
        for (ends, stub) in old.iter_mut().zip(moves.as_flattened()) {
            *ends = self.links.ends_at(stub.position);
        }
        for (new, &[[u, x], [v, y]]) in new.as_chunks_mut().0.iter_mut().zip(old.as_chunks().0) {
            *new = [[u, y], [v, x]];
        }
        old.iter().for_each(|&[node, _]| self.rooms.prefetch(node));
        self.links.prefetch(&pairs);
    }

    #[inline(always)]
    fn try_undirected(&mut self, stubs @ [first, second]: [Stub; 2]) -> bool {
        let [u, x] = self.links.ends_at(first.position);
        let [v, y] = self.links.ends_at(second.position);
        let keeps_layers = self.rooms.overflow([u, v], stubs) == 0;
        if !(keeps_layers & self.links.can_add([u, y]) & self.links.can_add([v, x])) {
            return false;
        }
        self.rooms.exchange([u, v], stubs);
        self.links.relink(first.position, [u, x], [v, x]);
        self.links.relink(second.position, [v, y], [u, y]);
        true
    }

    /// Here the targets trade places, so that each node's links stay together.
    #[inline(always)]
    fn try_directed(&mut self, [first, second]: [Stub; 2]) -> bool {
        let (first, second) = (first.position, second.position);
        let [u, x] = self.links.ends_at(first);
        let [v, y] = self.links.ends_at(second);
        if x == v {
            return self.try_reversal([first, second], [u, v, y]);
        }
        let allowed = self.links.can_add([u, y]) & self.links.can_add([v, x]);
        if allowed {
            self.links.relink(first, [u, x], [u, y]);
            self.links.relink(second, [v, y], [v, x]);
        }
        allowed
    }

    /// Turns the triangle `a → b → c → a` round, given the positions of its first two links. No
    /// series of swaps does that in every graph.
    fn try_reversal(&mut self, [first, second]: [u32; 2], [a, b, c]: [u32; 3]) -> bool {
        let reversed = [[a, c], [b, a], [c, b]];
        if self.links.can_add([c, a])
            || !reversed.iter().all(|&ends| self.links.can_add(ends))
            || self.group_of.get(a as usize) != self.group_of.get(c as usize)
        {
            return false;
        }
        let Some(third) = self.links.position_of([c, a]) else {
            return false;
        };
        for (position, ends) in [first, second, third].into_iter().zip(reversed) {
            self.links.relink(position, self.links.ends_at(position), ends);
        }
        true
    }
}
