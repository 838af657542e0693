//! An order of sources in which each batch lies close together, and so shares most of its paths.

use super::dijkstra::{Arcs, Dijkstra};
use super::lanes::LANES;
use crate::graph::Adjacency;
use crate::{Progress, Result};

/// A ball stops growing after this many of its nodes' lengths have improved.
const BALL_STEPS: usize = 4 * LANES;

/// Fills each batch with the free nodes nearest to a seed, and takes the seeds along the trees of
/// shortest paths, so that what one ball leaves over joins a ball close by.
pub fn in_batches(arcs: &Arcs, progress: Progress) -> Result<Vec<u32>> {
    // With so many arcs, every node is close to every other.
    if arcs.values().len() >= LANES * arcs.len() {
        return Ok((0..arcs.len() as u32).collect());
    }
    let mut dijkstra = Dijkstra::new(arcs.len());
    let (mut order, mut is_free) = (Vec::with_capacity(arcs.len()), vec![true; arcs.len()]);
    for seed in along_trees(arcs, &mut dijkstra, progress)? {
        if is_free[seed as usize] {
            let mut steps = 0..BALL_STEPS;
            dijkstra.reset();
            dijkstra.extend(arcs, seed, progress, |_, to| {
                is_free[to as usize] && steps.next().is_some()
            })?;
            for &node in dijkstra.settled.iter().take(LANES - order.len() % LANES) {
                is_free[node as usize] = false;
                order.push(node);
            }
        }
    }
    Ok(order)
}

/// All nodes, depth first through a forest of shortest paths.
fn along_trees(arcs: &Arcs, dijkstra: &mut Dijkstra, progress: Progress) -> Result<Vec<u32>> {
    // The roots hang from one further node.
    let top = arcs.len() as u32;
    let (mut parent, mut root_of) = (vec![top; arcs.len()], vec![None; arcs.len()]);
    for root in [arcs.hub()].into_iter().chain(0..top) {
        if root_of[root as usize].is_none() {
            root_of[root as usize] = Some(root);
            dijkstra.extend(arcs, root, progress, |from, to| {
                let is_ours = *root_of[to as usize].get_or_insert(root) == root;
                if is_ours {
                    parent[to as usize] = from;
                }
                is_ours
            })?;
        }
    }
    let links = dijkstra.settled.iter().map(|&node| (parent[node as usize], node));
    let children = Adjacency::group(arcs.len() + 1, links);
    let (mut order, mut stack) = (Vec::with_capacity(arcs.len()), children[top].to_vec());
    while let Some(node) = stack.pop() {
        order.push(node);
        stack.extend(children[node].iter().rev());
    }
    Ok(order)
}
