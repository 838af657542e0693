//! Shortest lengths from many neighbouring sources at once, one vector lane each.
//!
//! Nodes whose lengths changed relax their arcs, in sweeps back and forth along one Dijkstra order,
//! until nothing changes. Rounded addition is monotone, so this fixed point has the very bits that
//! Dijkstra's algorithm gives.

use bytemuck::{Pod, Zeroable};
use fearless_simd::{f64x8, mask64x8, prelude::*};

use super::dijkstra::{Arcs, STRIDE};
use crate::{Progress, Result};

pub const LANES: usize = 32;

/// Sweeping stops being worth it at about this many scans of the arcs.
const MAX_SCANS: usize = 24;

/// A node's distance from each source.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Lanes([[f64; 8]; LANES / 8]);

#[derive(Default)]
pub struct Sweep {
    /// In the order of the sweeps.
    table: Vec<Lanes>,
    /// Each reached node's place in `table`.
    place: Vec<u32>,
    is_stale: Vec<bool>,
}

impl Sweep {
    /// `order` lists every node that the sources reach. Returns how many arcs were relaxed, or
    /// `None` if the sweeps were given up.
    #[inline(always)]
    pub fn search<S: Simd>(
        &mut self,
        simd: S,
        arcs: &Arcs,
        sources: &[u32],
        order: &[u32],
        progress: Progress,
    ) -> Result<Option<usize>> {
        self.place.resize(arcs.len(), 0);
        (0..)
            .zip(order)
            .for_each(|(place, &node)| self.place[node as usize] = place);
        self.table.clear();
        self.table
            .resize(order.len(), Lanes([[f64::INFINITY; 8]; LANES / 8]));
        self.is_stale.clear();
        self.is_stale.resize(order.len(), false);
        for (lane, &source) in sources.iter().enumerate() {
            let place = self.place[source as usize] as usize;
            self.table[place].0.as_flattened_mut()[lane] = 0.0;
            self.is_stale[place] = true;
        }

        let limit = MAX_SCANS
            * order
                .iter()
                .map(|&node| arcs.span(node).len() + 1)
                .sum::<usize>();
        let (table, is_stale) = (&mut self.table[..], &mut self.is_stale[..order.len()]);
        let (mut relaxed, mut looked) = (0, 0);
        for forwards in [true, false].into_iter().cycle() {
            let before = relaxed;
            for step in 0..order.len() {
                let place = if forwards {
                    step
                } else {
                    order.len() - 1 - step
                };
                if step % STRIDE == 0 {
                    progress.check()?;
                }
                if !std::mem::take(&mut is_stale[place]) {
                    continue;
                }
                let from = table[place]
                    .0
                    .map(|lengths| f64x8::load_array(simd, lengths));
                let row = &arcs[order[place]];
                for &(next, length) in row {
                    let next = self.place[next as usize] as usize;
                    is_stale[next] |= relax(simd, &from, length, &mut table[next]);
                }
                relaxed += row.len() + 1;
            }
            looked += order.len() / 8;
            if relaxed == before || relaxed + looked > limit {
                return Ok((relaxed == before).then_some(relaxed + looked));
            }
        }
        unreachable!("the sweeps go on until one of them returns")
    }

    /// [`LANES`] lengths for each node of the order, infinite where there is no path.
    pub fn lengths(&self) -> &[f64] {
        bytemuck::cast_slice(&self.table)
    }
}

/// Returns whether any lane got shorter.
#[inline(always)]
fn relax<S: Simd>(simd: S, from: &[f64x8<S>; LANES / 8], length: f64, to: &mut Lanes) -> bool {
    let mut shorter = mask64x8::splat(simd, false);
    for (from, to) in from.iter().zip(&mut to.0) {
        let (old, new) = (f64x8::load_array_ref(simd, to), *from + length);
        shorter |= new.simd_lt(old);
        new.min(old).store_array(to);
    }
    shorter.any_true()
}
