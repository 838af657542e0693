//! The chain on stub matchings, in which loops and repeated links are allowed at a price.
//!
//! The defects of a matching are its loops, and its links beyond the first between two nodes. A
//! matching with `H` of them has the weight `λ^H`, and a Metropolis test accepts each move.
//!
//! The size formula knows the layers only of groups that keep all their edges, and there a move that
//! takes a node out of its layer is refused. In a [reduced](super::free::FreeGroup) group, each edge
//! past a node's room is one more defect. Either way, no defects means a graph of the ensemble.

use prefetch_index::prefetch_index;
use rand::Rng;

use super::edges::bucket;
use super::moves::{Rooms, Stub};
use super::swaps::PREFETCH_LINKS;
use super::{BATCH, FreePart, Moves};
use crate::Result;
use crate::memory::try_filled;

/// A count for each pair of nodes is kept while that takes at most this many for each link...
const MATRIX_CELLS_PER_LINK: usize = 64;
/// ...beyond those that stay in the cache anyway.
const MATRIX_FREE_CELLS: usize = 1 << 20;
/// Slots of the hash table for each link. Most lookups then end at the first.
const SLOTS_PER_LINK: usize = 6;
/// The most defects that one move adds.
const MAX_RISE: usize = 4;

/// An undirected multigraph as the chain changes it.
#[derive(Debug)]
pub(crate) struct Multigraph<'a> {
    /// The node at each position.
    ends: Vec<u32>,
    counts: Counts,
    moves: &'a Moves,
    rooms: Rooms,
    defects: i64,
}

impl<'a> Multigraph<'a> {
    /// Starts from the links of the graph that `moves` were made for.
    pub fn new(free: &FreePart, moves: &'a Moves) -> Result<Self> {
        let mut counts = Counts::new(free.group_of.len(), free.links.len())?;
        free.links.iter().for_each(|&pair| counts.add(pair));
        let ends = free.links.as_flattened().to_vec();
        Ok(Self { ends, counts, moves, rooms: moves.rooms.clone(), defects: 0 })
    }

    /// Takes [`BATCH`] steps at this `λ`, and returns their mean number of defects.
    pub fn step(&mut self, lambda: f64, rng: &mut impl Rng) -> f64 {
        // By the rise in defects, the random numbers below which a move is accepted. The last is for
        // moves that are never made.
        let mut limits = [0; MAX_RISE + 2];
        let mut chance = 1.0;
        for limit in &mut limits[..=MAX_RISE] {
            *limit = (chance * u64::MAX as f64) as u64;
            chance *= lambda;
        }
        let mut moves = [[Stub::default(); 2]; BATCH];
        self.moves.propose(&mut moves, rng);
        if self.ends.len() >= 2 * PREFETCH_LINKS {
            self.prefetch(&moves);
        }
        let mut total = 0;
        for stubs in moves {
            self.try_move(stubs, &limits, rng.next_u64());
            total += self.defects;
        }
        total as f64 / BATCH as f64
    }

    #[inline(always)]
    fn ends_at(&self, stub: Stub) -> [u32; 2] {
        [stub.position, stub.position ^ 1].map(|position| self.ends[position as usize])
    }

    fn prefetch(&self, moves: &[[Stub; 2]; BATCH]) {
        for [[u, x], [v, y]] in moves.map(|stubs| stubs.map(|stub| self.ends_at(stub))) {
            [[u, x], [v, y], [u, y], [v, x]]
                .into_iter()
                .for_each(|pair| self.counts.prefetch(pair));
            [u, v].into_iter().for_each(|node| self.rooms.prefetch(node));
        }
    }

    #[inline(always)]
    fn try_move(&mut self, stubs: [Stub; 2], limits: &[u64; MAX_RISE + 2], random: u64) {
        let ([u, x], [v, y]) = (self.ends_at(stubs[0]), self.ends_at(stubs[1]));
        // Whether a link is a defect, given how many `others` its two nodes have.
        let defect = |[a, b]: [u32; 2], others: u32| i32::from((a == b) | (others > 0));
        let count = |pair| self.counts.get(pair);
        // The two old links may join the same two nodes, and so may the two new ones.
        let (old_twins, new_twins) = ((u == y) & (v == x), (u == x) & (v == y));
        let lost = defect([u, x], count([u, x]) - 1)
            + defect([v, y], count([v, y]).saturating_sub(1 + u32::from(old_twins)));
        let gained =
            defect([u, y], count([u, y])) + defect([v, x], count([v, x]) + u32::from(new_twins));
        let overflow = self.rooms.overflow([u, v], stubs);
        let rise = gained - lost + overflow;

        let changes_nothing = (u == v) | (x == y) | (stubs[0].position ^ 1 == stubs[1].position);
        let is_refused = changes_nothing | ((overflow > 0) & !stubs[0].is_reduced());
        if random < limits[if is_refused { MAX_RISE + 1 } else { rise.max(0) as usize }] {
            self.rooms.exchange([u, v], stubs);
            self.ends[stubs[0].position as usize] = v;
            self.ends[stubs[1].position as usize] = u;
            self.counts.remove([u, x]);
            self.counts.remove([v, y]);
            self.counts.add([u, y]);
            self.counts.add([v, x]);
            self.defects += i64::from(rise);
        }
    }
}

/// How many links join each pair of nodes.
#[derive(Debug)]
enum Counts {
    /// The lower triangle of a matrix. No count exceeds a degree, so 16 bits do.
    Matrix(Vec<u16>),
    /// A hash table with linear probing, in which a slot with a count of 0 is empty.
    Table(Vec<Slot>),
}

#[derive(Clone, Copy, Debug, Default)]
struct Slot {
    pair: [u32; 2],
    count: u32,
}

#[inline(always)]
fn sorted([a, b]: [u32; 2]) -> [u32; 2] {
    [a.min(b), a.max(b)]
}

#[inline(always)]
fn cell(pair: [u32; 2]) -> usize {
    let [low, high] = sorted(pair).map(|node| node as usize);
    high * (high + 1) / 2 + low
}

#[inline(always)]
fn home(slots: &[Slot], [low, high]: [u32; 2]) -> usize {
    bucket(u64::from(high) << 32 | u64::from(low), slots.len())
}

#[inline(always)]
fn after(slots: &[Slot], index: usize) -> usize {
    if index + 1 == slots.len() { 0 } else { index + 1 }
}

/// The slot of a sorted pair, or the empty one where it would go.
#[inline(always)]
fn find(slots: &[Slot], pair: [u32; 2]) -> usize {
    let mut index = home(slots, pair);
    while (slots[index].count != 0) & (slots[index].pair != pair) {
        index = after(slots, index);
    }
    index
}

impl Counts {
    fn new(nodes: usize, links: usize) -> Result<Self> {
        let (cells, what) = (nodes * (nodes + 1) / 2, "the count of simple graphs");
        if nodes <= u16::MAX.into() && cells <= MATRIX_FREE_CELLS + MATRIX_CELLS_PER_LINK * links {
            try_filled(0, cells as u128, what).map(Self::Matrix)
        } else {
            try_filled(Slot::default(), (SLOTS_PER_LINK * links + 1) as u128, what).map(Self::Table)
        }
    }

    #[inline(always)]
    fn get(&self, pair: [u32; 2]) -> u32 {
        match self {
            Self::Matrix(cells) => cells[cell(pair)].into(),
            Self::Table(slots) => slots[find(slots, sorted(pair))].count,
        }
    }

    #[inline(always)]
    fn prefetch(&self, pair: [u32; 2]) {
        match self {
            Self::Matrix(cells) => prefetch_index(cells, cell(pair)),
            Self::Table(slots) => prefetch_index(slots, home(slots, sorted(pair))),
        }
    }

    #[inline(always)]
    fn add(&mut self, pair: [u32; 2]) {
        match self {
            Self::Matrix(cells) => cells[cell(pair)] += 1,
            Self::Table(slots) => {
                let index = find(slots, sorted(pair));
                slots[index] = Slot { pair: sorted(pair), count: slots[index].count + 1 };
            }
        }
    }

    #[inline(always)]
    fn remove(&mut self, pair: [u32; 2]) {
        match self {
            Self::Matrix(cells) => cells[cell(pair)] -= 1,
            Self::Table(slots) => {
                let mut index = find(slots, sorted(pair));
                slots[index].count -= 1;
                if slots[index].count > 0 {
                    return;
                }
                // Pairs that had to pass this slot move up.
                index = after(slots, index);
                while slots[index].count != 0 {
                    let slot = std::mem::take(&mut slots[index]);
                    let place = find(slots, slot.pair);
                    slots[place] = slot;
                    index = after(slots, index);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn a_crowded_table_counts_as_the_matrix_does() {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        let mut both = [Counts::Matrix(vec![0; 55]), Counts::Table(vec![Slot::default(); 13])];
        let mut pairs = [[0, 0]; 12];
        both.iter_mut().for_each(|counts| pairs.iter().for_each(|&pair| counts.add(pair)));
        for step in 0..5000 {
            let [new, asked] = [(); 2].map(|()| [(); 2].map(|()| rng.random_range(0..10)));
            let old = std::mem::replace(&mut pairs[step % 12], new);
            for counts in &mut both {
                counts.remove(old);
                counts.add(new);
            }
            assert_eq!(both[0].get(asked), both[1].get(asked));
        }
    }
}
