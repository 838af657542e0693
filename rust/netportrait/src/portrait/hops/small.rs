//! Graphs so small that any preparation would cost more than the search.
//!
//! Each node holds the set of nodes within ℓ hops of it. The set for ℓ + 1 is the union over its
//! out-neighbours, and the growth in its size is the shell.

use fearless_simd::{Level, dispatch};

use crate::graph::Adjacency;
use crate::portrait::tally::Tally;

const MAX_NODES: usize = 512;

/// Up to this size, even a tree is not worth folding.
const MAX_TREE_NODES: usize = 128;

pub fn suits(num_nodes: usize, num_arcs: usize) -> bool {
    num_nodes <= if num_arcs < 2 * num_nodes { MAX_TREE_NODES } else { MAX_NODES }
}

pub fn search(level: Level, arcs: &Adjacency, chosen: &[bool], tally: &mut Tally) {
    dispatch!(level, _ => match arcs.len() {
        ..=64 => grow_balls::<1, 64>(arcs, chosen, tally),
        65..=128 => grow_balls::<2, 128>(arcs, chosen, tally),
        129..=256 => grow_balls::<4, 256>(arcs, chosen, tally),
        _ => grow_balls::<8, MAX_NODES>(arcs, chosen, tally),
    });
}

#[inline(always)]
fn grow_balls<const WORDS: usize, const NODES: usize>(
    arcs: &Adjacency,
    chosen: &[bool],
    tally: &mut Tally,
) {
    let num_nodes = arcs.len();
    let (mut balls, mut grown) = (&mut [[0u64; WORDS]; NODES], &mut [[0u64; WORDS]; NODES]);
    let mut sizes = [1; NODES];
    let mut growing = [0; NODES];
    for node in 0..num_nodes {
        balls[node][node / 64] = 1 << (node % 64);
        growing[node] = node as u32;
    }

    let (mut num_growing, mut distance) = (num_nodes, 0);
    while num_growing > 0 {
        distance += 1;
        let row = tally.widen(distance, num_nodes);
        for &node in &growing[..num_growing] {
            let mut ball = balls[node as usize % NODES];
            for &next in &arcs[node] {
                // A ball that stopped may lag a round behind, but its neighbours have it all by then.
                let other = &balls[next as usize % NODES];
                (0..WORDS).for_each(|word| ball[word] |= other[word]);
            }
            grown[node as usize % NODES] = ball;
        }
        for index in 0..std::mem::take(&mut num_growing) {
            let node = growing[index] as usize % NODES;
            let ball = &grown[node];
            let size: u32 = ball.iter().map(|word| word.count_ones()).sum();
            let shell = size - std::mem::replace(&mut sizes[node], size);
            row[shell as usize] = row[shell as usize].wrapping_add(u32::from(chosen[node]));
            growing[num_growing] = node as u32;
            num_growing += usize::from((shell > 0) & (size < num_nodes as u32));
        }
        std::mem::swap(&mut balls, &mut grown);
    }
}
