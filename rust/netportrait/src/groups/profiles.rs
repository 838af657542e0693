//! The profile of each node in each graph, and how much of its variation the groups explain.

use fearless_simd::{Level, Simd, dispatch, f64x8, prelude::*};
use rayon::prelude::*;

use crate::compare::row_weights;
use crate::memory::try_filled_in_parallel;
use crate::portrait::ShellSizes;
use crate::{Progress, Result};

const LANES: usize = 8;

/// Vectors in a tile: enough that no sum waits for the one before it.
const VECTORS: usize = 4;

/// A value for each node of a tile. A last tile is filled up with zeros.
pub(super) type PerNode = [[f64; LANES]; VECTORS];

/// The graphs of each group.
pub(super) type Grouping = Vec<Vec<usize>>;

/// Profiles less their mean over the graphs, scaled so that each node's sum of squares is 1, or 0.
pub(super) struct Profiles {
    /// By tile, then by row, then by graph.
    values: Vec<PerNode>,
    num_rows: usize,
    num_graphs: usize,
}

impl Profiles {
    /// `number(graph, node)` is what that graph calls one of the `num_nodes` common nodes.
    pub fn new(
        sizes: &[ShellSizes],
        num_nodes: usize,
        number: impl Fn(usize, usize) -> usize + Sync,
        progress: Progress,
    ) -> Result<Self> {
        let num_rows = sizes.iter().map(ShellSizes::num_rows).max().unwrap_or(1);
        let (num_graphs, weight) = (sizes.len(), row_weights(sizes[0].portrait()));
        let scales: Vec<_> = (0..num_rows).map(|row| weight(row).sqrt()).collect();
        let logarithms: Vec<_> = (0..=num_nodes).map(|ball| libm::log(ball as f64)).collect();

        let (tiles, tile_len) = (num_nodes.div_ceil(LANES * VECTORS), num_rows * num_graphs);
        let (zero, len) = (PerNode::default(), tiles as u128 * tile_len as u128);
        let mut values = try_filled_in_parallel(zero, len, "the profiles of the nodes")?;
        values.par_chunks_mut(tile_len).enumerate().try_for_each(|(index, tile)| {
            let nodes = (index * LANES * VECTORS..num_nodes).take(LANES * VECTORS);
            for (graph, sizes) in sizes.iter().enumerate() {
                for (lane, node) in nodes.clone().enumerate() {
                    let (shells, mut ball) = (sizes.of(number(graph, node)), 0);
                    for (row, scale) in scales.iter().enumerate() {
                        ball += shells.get(row).map_or(0, |&size| size as usize);
                        tile[row * num_graphs + graph].as_flattened_mut()[lane] =
                            scale * logarithms[ball];
                    }
                }
                progress.check()?;
            }
            standardize(tile, num_graphs);
            progress.advance(1.0 / tiles as f64)
        })?;
        Ok(Self { values, num_rows, num_graphs })
    }

    pub fn num_tiles(&self) -> usize {
        self.values.len() / (self.num_rows * self.num_graphs)
    }

    /// The R² of the nodes of a `tile` under each grouping.
    pub fn r_squared(
        &self,
        tile: usize,
        groupings: &[Grouping],
        progress: Progress,
    ) -> Result<Vec<PerNode>> {
        let mut explained = vec![PerNode::default(); groupings.len()];
        let level = Level::new();
        let rows = self.values.chunks(self.num_graphs).skip(tile * self.num_rows);
        for row in rows.take(self.num_rows) {
            dispatch!(level, simd => for (groups, explained) in groupings.iter().zip(&mut explained) {
                add_row(simd, row, groups, explained);
            });
            progress.check()?;
        }
        Ok(explained)
    }
}

fn standardize(tile: &mut [PerNode], num_graphs: usize) {
    fn update(values: &mut PerNode, others: &PerNode, step: impl Fn(f64, f64) -> f64) {
        let pairs = values.as_flattened_mut().iter_mut().zip(others.as_flattened());
        pairs.for_each(|(value, &other)| *value = step(*value, other));
    }
    let mut squares = PerNode::default();
    for row in tile.chunks_mut(num_graphs) {
        // Taking the first graph as the origin leaves exact zeros where all graphs agree.
        let (origin, mut sums) = (row[0], PerNode::default());
        for values in row.iter_mut() {
            update(values, &origin, |value, origin| value - origin);
            update(&mut sums, values, |sum, value| sum + value);
        }
        for values in row {
            update(values, &sums, |value, sum| value - sum / num_graphs as f64);
            update(&mut squares, values, |sum, value| sum + value * value);
        }
    }
    let scale = |sum: f64| if sum > 0.0 { sum.sqrt().recip() } else { 0.0 };
    let scales = squares.map(|sums| sums.map(scale));
    tile.iter_mut().for_each(|values| update(values, &scales, |value, scale| value * scale));
}

/// Adds the sum of squares between `groups` in one row. The row sums to 0, so the sum of the first
/// group follows from the others'.
#[inline(always)]
fn add_row<S: Simd>(simd: S, row: &[PerNode], groups: &Grouping, explained: &mut PerNode) {
    let zero = [f64x8::splat(simd, 0.0); VECTORS];
    let (mut others, mut between) = (zero, zero);
    for graphs in &groups[1..] {
        let mut sums = zero;
        for &graph in graphs {
            for (sum, values) in sums.iter_mut().zip(row[graph]) {
                *sum += f64x8::load_array(simd, values);
            }
        }
        let per_graph = 1.0 / graphs.len() as f64;
        for vector in 0..VECTORS {
            others[vector] += sums[vector];
            between[vector] += sums[vector] * sums[vector] * per_graph;
        }
    }
    let per_graph = 1.0 / groups[0].len() as f64;
    for (vector, explained) in explained.iter_mut().enumerate() {
        let first = others[vector] * others[vector] * per_graph;
        *explained = (f64x8::load_array(simd, *explained) + between[vector] + first).into();
    }
}
