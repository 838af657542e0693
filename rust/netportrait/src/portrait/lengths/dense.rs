//! Shortest lengths in a dense graph, from a batch of sources at once.
//!
//! The nodes take turns until nothing changes. An arc can shorten a path only if its length, added to the
//! least new length at its far end, is below the longest at its near end. Vectors test a whole row of the
//! matrix for that, and few arcs pass.

use fearless_simd::{f64x8, prelude::*};

use super::dijkstra::Arcs;
use super::lanes::{Best, LANES, Lanes};
use super::network::WHAT;
use crate::memory::try_filled;
use crate::scan::for_each_bit;
use crate::{Progress, Result};

/// A graph is dense if it has one in this many of the possible arcs.
const SPARSITY: usize = 8;

/// Fewer sources do not repay the making of a matrix, unless they are all that there are.
const MIN_SOURCES: usize = 4 * LANES;

/// Paths of many hops take many rounds. Sweeps are faster once the work passes this many scans of the
/// arcs, where the test of 64 entries counts as so many arcs.
const MAX_SCANS: usize = 12;
const TEST_COST: usize = 8;

/// The length of the arc into each row's node from each column's; infinite where there is none.
pub struct Square {
    lengths: Vec<f64>,
    /// A whole number of vectors.
    width: usize,
    /// All nodes by number, which is their order in a table.
    pub nodes: Vec<u32>,
    max_work: usize,
}

impl Square {
    /// `None` unless the graph is dense, and the matrix fits `memory` and is worth making.
    pub fn new(
        arcs: &Arcs,
        sources: usize,
        memory: usize,
        progress: Progress,
    ) -> Result<Option<Self>> {
        let (width, degree) = (arcs.len().next_multiple_of(8), arcs.values().len() / arcs.len());
        let suits = degree >= LANES.max(arcs.len() / SPARSITY)
            && sources >= MIN_SOURCES.min(arcs.len())
            && arcs.len() * width <= memory / size_of::<f64>();
        if !suits {
            return Ok(None);
        }
        let mut lengths = try_filled(f64::INFINITY, (arcs.len() * width) as u128, WHAT)?;
        for (from, row) in arcs.iter().enumerate() {
            progress.check()?;
            row.iter().for_each(|&(to, length)| lengths[to as usize * width + from] = length);
        }
        let (nodes, max_work) = ((0..arcs.len() as u32).collect(), MAX_SCANS * arcs.values().len());
        Ok(Some(Self { lengths, width, nodes, max_work }))
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.lengths[..])
    }

    /// Fills `table` with the lengths to each node, and returns whether that finished in good time.
    #[inline(always)]
    pub fn search<S: Simd>(
        &self,
        simd: S,
        table: &mut Vec<Lanes>,
        sources: &[u32],
        progress: Progress,
    ) -> Result<bool> {
        // By node, the least length that its last turn found. The first round must see the start too.
        let mut improved = vec![f64::INFINITY; self.width];
        let mut first_improved = self.start(simd, table, sources);
        let (mut work, mut quiet_turns) = (0, 0);
        for (turn, (node, row)) in self.lengths.chunks(self.width).enumerate().cycle().enumerate() {
            if quiet_turns == table.len() || work > self.max_work {
                break;
            }
            progress.check()?;
            let seen = if turn < table.len() { &first_improved } else { &improved };
            let mut best = Best::new(simd, &table[node]);
            for ((lengths, seen), from) in row.chunks(64).zip(seen.chunks(64)).zip(table.chunks(64))
            {
                let promising = below(simd, lengths, seen, best.longest());
                work += TEST_COST + promising.count_ones() as usize;
                for_each_bit(
                    promising,
                    #[inline(always)]
                    |index| best.relax(&from[index], lengths[index]),
                );
            }
            improved[node] = best.least_below(&table[node]);
            first_improved[node] = first_improved[node].min(improved[node]);
            quiet_turns = if best.improve(&mut table[node]) { 0 } else { quiet_turns + 1 };
        }
        table
            .iter_mut()
            .for_each(|lanes| lanes.0.as_flattened_mut()[sources.len()..].fill(f64::INFINITY));
        Ok(quiet_turns == table.len())
    }

    /// Takes the arcs from the sources, and returns the shortest of them into each node. Spare lanes
    /// repeat the last source, because infinite ones would let every arc pass.
    #[inline(always)]
    fn start<S: Simd>(&self, simd: S, table: &mut Vec<Lanes>, sources: &[u32]) -> Vec<f64> {
        let sources: [usize; LANES] =
            std::array::from_fn(|lane| sources[lane.min(sources.len() - 1)] as usize);
        let mut least = vec![f64::INFINITY; self.width];
        table.clear();
        for (row, least) in self.lengths.chunks(self.width).zip(&mut least) {
            let lanes = bytemuck::cast(sources.map(|source| row[source]));
            *least = Best::new(simd, &lanes).least_below(&Lanes::UNREACHED);
            table.push(lanes);
        }
        for (lane, source) in sources.into_iter().enumerate() {
            table[source].0.as_flattened_mut()[lane] = 0.0;
        }
        least
    }
}

/// A bit for each of up to 64 places where the sum of `a` and `b` is below `bound`.
#[inline(always)]
fn below<S: Simd>(simd: S, a: &[f64], b: &[f64], bound: f64) -> u64 {
    let mut bits = 0;
    for (a, b) in a.as_chunks().0.iter().zip(b.as_chunks().0).rev() {
        let sum = f64x8::load_array_ref(simd, a) + f64x8::load_array_ref(simd, b);
        bits = bits << 8 | sum.simd_lt(bound).to_bitmask();
    }
    bits
}
