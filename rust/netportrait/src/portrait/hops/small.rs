//! Graphs so small that any preparation would cost more than the search.
//!
//! Each node holds the set of nodes within ℓ hops of it. The set for ℓ + 1 is the union over its
//! out-neighbours, and the growth in its size is the shell.

use fearless_simd::{Level, dispatch, prelude::*, u16x32};

use super::search::Search;
use crate::Result;
use crate::graph::{Adjacency, Rows};
use crate::portrait::{Cell, sources::count_sources};
use crate::scan::move_to_front;

const MAX_NODES: usize = 512;

/// Up to this size, even a tree is not worth folding.
const MAX_TREE_NODES: usize = 128;

/// Every node takes this many arcs, padded with itself, without a loop whose end would be mispredicted.
const FIRST_ARCS: usize = 4;

pub fn suits(arcs: &Adjacency) -> bool {
    arcs.len() <= if arcs.values().len() < 2 * arcs.len() { MAX_TREE_NODES } else { MAX_NODES }
}

/// The cells for the nodes that are `chosen`.
pub fn search(search: Search, arcs: &Adjacency, chosen: &[bool]) -> Result<Rows<Cell>> {
    let mut table = search.listing.map(|_| Vec::new());
    let cells = at_width(search.level, arcs, chosen, table.as_mut());
    if let Some((mut lists, table)) = search.new_lists().zip(table) {
        for source in (0..arcs.len()).filter(|&node| chosen[node]) {
            let column = table[source..].iter().step_by(arcs.len());
            lists.push([source as u32], column.map(|&size| size.into()))?;
        }
        search.deliver(lists);
    }
    search.progress.advance(f64::from(cells[0][0].count))?;
    Ok(cells)
}

/// Any `table` receives the shells, distance by distance and node by node.
fn at_width(
    level: Level,
    arcs: &Adjacency,
    chosen: &[bool],
    table: Option<&mut Vec<u16>>,
) -> Rows<Cell> {
    dispatch!(level, simd => match arcs.len() {
        ..=64 => grow_balls::<1, 64>(simd, arcs, chosen, table),
        65..=128 => grow_balls::<2, 128>(simd, arcs, chosen, table),
        129..=256 => grow_balls::<4, 256>(simd, arcs, chosen, table),
        257..=384 => grow_balls::<6, MAX_NODES>(simd, arcs, chosen, table),
        _ => grow_balls::<8, MAX_NODES>(simd, arcs, chosen, table),
    })
}

/// Indices are taken modulo `NODES`, which changes none and spares their bounds checks.
#[inline(always)]
fn grow_balls<const WORDS: usize, const NODES: usize>(
    simd: impl Simd,
    arcs: &Adjacency,
    chosen: &[bool],
    mut table: Option<&mut Vec<u16>>,
) -> Rows<Cell> {
    let num_nodes = arcs.len().min(NODES);
    let padded = num_nodes.next_multiple_of(32).min(NODES);
    let (mut balls, mut grown) = (&mut [[0u64; WORDS]; NODES], &mut [[0u64; WORDS]; NODES]);
    let mut first_arcs = [[0; FIRST_ARCS]; NODES];
    // The nodes with further arcs, for as long as their balls can grow.
    let (mut hubs, mut num_hubs) = ([0; NODES], 0);
    for (node, row) in (0..num_nodes).zip(arcs.iter()) {
        balls[node][node / 64] = 1 << (node % 64);
        first_arcs[node] = std::array::from_fn(|i| row.get(i).copied().unwrap_or(node as u32));
        hubs[num_hubs % NODES] = node as u32;
        num_hubs += usize::from(row.len() > FIRST_ARCS);
    }

    // Past the last node these stay 0, so that the steps below can take whole vectors.
    let [mut sizes, mut new_sizes, mut shells, mut is_source] = [[0u16; NODES]; 4];
    sizes[..num_nodes].fill(1);
    is_source.iter_mut().zip(chosen).for_each(|(is_source, &is)| *is_source = is.into());
    let mut cells = Rows::with_capacity(24, 2 * num_nodes);
    cells.push_row([Cell { size: 1, count: count_sources(chosen) as u32 }]);
    table.iter_mut().for_each(|table| table.extend(&sizes[..num_nodes]));
    loop {
        for node in 0..num_nodes {
            grown[node] = union(balls[node], &first_arcs[node], balls);
        }
        for &hub in &hubs[..num_hubs] {
            let ball = &mut grown[hub as usize % NODES];
            *ball = union(*ball, &arcs[hub][FIRST_ARCS..], balls);
        }
        std::mem::swap(&mut balls, &mut grown);
        for node in 0..num_nodes {
            new_sizes[node] = balls[node].iter().map(|word| word.count_ones()).sum::<u32>() as u16;
        }

        for node in 0..padded {
            shells[node] = (new_sizes[node] - sizes[node]) * is_source[node];
            sizes[node] = new_sizes[node];
        }
        table.iter_mut().for_each(|table| table.extend(&shells[..num_nodes]));
        let pairs: u32 = sizes[..padded].iter().copied().map(u32::from).sum();
        if !tally(simd, &shells[..padded], &mut cells) || pairs as usize == num_nodes * num_nodes {
            return cells;
        }
        let can_grow = |hub| usize::from(sizes[hub as usize % NODES]) < num_nodes;
        num_hubs = move_to_front(&mut hubs[..num_hubs], can_grow);
    }
}

#[inline(always)]
fn union<const WORDS: usize, const NODES: usize>(
    mut ball: [u64; WORDS],
    nodes: &[u32],
    balls: &[[u64; WORDS]; NODES],
) -> [u64; WORDS] {
    for &node in nodes {
        let other = &balls[node as usize % NODES];
        (0..WORDS).for_each(|word| ball[word] |= other[word]);
    }
    ball
}

/// Adds a row of `cells`, unless all `shells` are empty.
#[inline(always)]
fn tally<S: Simd>(simd: S, shells: &[u16], cells: &mut Rows<Cell>) -> bool {
    let (runs, _) = shells.as_chunks::<32>();
    let (mut below, mut largest) = (u16x32::splat(simd, u16::MAX), u16x32::splat(simd, 0));
    for run in runs {
        let run = u16x32::load_array_ref(simd, run);
        // An empty shell wraps round.
        (below, largest) = (below.min(run - 1), largest.max(run));
    }
    let sizes = u32::from(below.reduce_min()) + 1..u32::from(largest.reduce_max()) + 1;
    if sizes.is_empty() {
        return false;
    }
    // Shells are much alike, so that it is quick to compare all with each size.
    let row = sizes.map(
        #[inline(always)]
        |size| {
            let mut count = 0;
            for run in runs {
                let is_equal = u16x32::load_array_ref(simd, run).simd_eq(size as u16);
                count += is_equal.to_bitmask().count_ones();
            }
            Cell { size, count }
        },
    );
    cells.push_those(row, |cell| cell.count > 0);
    cells.end_row();
    true
}
