//! The cost model by which [sweeps](super::sweep) give way to single searches.
//!
//! The unit is one relaxation of an arc in all lanes. Only speed depends on these estimates, never a
//! result, and their constants were fitted to the `weighted_sparse` benchmark.
//!
//! | Step of the sweeps | Units |
//! | --- | --- |
//! | Relaxing an arc, or reading a word of flags in a node's turn | 1 |
//! | Flagging an arc for its target | 1/2 |
//! | Passing 64 nodes in search of an active one | 1 |
//!
//! | Step of Dijkstra's algorithm, from one source | Units |
//! | --- | --- |
//! | Scanning an arc | 1/2 |
//! | Settling a node | 1 |
//! | Taking it through one level of the heap | 2 |

use super::lanes::LANES;

/// Ordering the nodes and filling the table cost about as much as this many single searches.
const SETUP_SEARCHES: usize = 2;

/// A node enters the heap again each time that its length improves. That costs as much as this many
/// more levels for each doubling of the mean degree past the second number.
const LEVELS_PER_DOUBLING: usize = 4;
const LOW_DEGREE: usize = 8;

/// What the sweeps of one batch have cost, beside an estimate for a single search.
#[derive(Clone, Copy)]
pub struct Effort {
    work: usize,
    one_search: usize,
}

impl Effort {
    /// For searches that reach so many `nodes` and `arcs`, with up to `frontier` nodes waiting in each.
    pub fn new(nodes: usize, arcs: usize, frontier: usize) -> Self {
        let doublings = (arcs / nodes / LOW_DEGREE + 1).ilog2() as usize;
        let heap_levels = (frontier + 1).ilog2() as usize + LEVELS_PER_DOUBLING * doublings;
        Self { work: 0, one_search: arcs / 2 + nodes * (1 + 2 * heap_levels) }
    }

    /// Counts the relaxation of the arcs that are flagged in one word.
    #[inline(always)]
    pub fn relax(&mut self, flags: u64) {
        self.work += 1 + flags.count_ones() as usize;
    }

    #[inline(always)]
    pub fn flag(&mut self, arcs: usize) {
        self.work += arcs / 2;
    }

    #[inline(always)]
    pub fn pass(&mut self, nodes: usize) {
        self.work += nodes / 64;
    }

    /// Whether the sweeps have cost more than a single search for every lane. They then give up and
    /// leave their table unfinished, so that no batch costs much more than twice what it must.
    #[inline(always)]
    pub fn is_too_much(self) -> bool {
        self.work > LANES * self.one_search
    }

    /// Whether finished sweeps beat single searches, given how many of the sources reach a node on
    /// average. Where the sources reach different nodes, most lanes idle and single searches are short.
    pub fn pays_for(self, busy_lanes: usize) -> bool {
        self.work + SETUP_SEARCHES * self.one_search <= busy_lanes * self.one_search
    }
}
