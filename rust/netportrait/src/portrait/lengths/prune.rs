//! Dropping the arcs of a dense graph that lie on no shortest path.
//!
//! A search over each node's few shortest arcs finds a detour for most of the long ones. One tree of
//! shortest paths joins the clusters that those arcs leave apart.

use std::iter::successors;

use super::batches::in_batches;
use super::block::Found;
use super::dijkstra::{Arcs, Dijkstra};
use super::network::{Network, WHAT};
use super::search::search;
use crate::graph::{Adjacency, Traversal};
use crate::memory::check_room;
use crate::{Progress, Result};

/// How many of each node's arcs are short.
const SHORTEST: usize = 8;

/// Below this mean degree, times the share of nodes that are sources, the extra search costs more
/// than it saves.
const MIN_DEGREE: usize = 8 * SHORTEST;

/// So it does in a matrix of fewer nodes than this, unless its paths have more hops than this.
const MIN_NODES: usize = 128;
const MAX_HOPS: usize = 13;

/// A graph with the same shortest lengths, or `None` if too few arcs can go.
pub fn useful_arcs(
    arcs: &Arcs,
    sources: usize,
    memory: usize,
    progress: Progress,
) -> Result<Option<Arcs>> {
    let degree = arcs.values().len() / arcs.len();
    if degree * sources < MIN_DEGREE * arcs.len() {
        return Ok(None);
    }
    let bits = arcs.values().iter().map(|&(_, length)| length.to_bits());
    let most = f64::from_bits(bits.max().unwrap_or(0));
    // A detour must win by more than rounding can take back, wherever in a path it comes: that is
    // up to N roundings, each of a sum of up to 2N arcs.
    let margin = 4.0 * f64::EPSILON * (arcs.len() as f64).powi(2) * most;
    if (2.0 * most * arcs.len() as f64).is_infinite() || !has_detours(arcs, margin) {
        return Ok(None);
    }
    let parents = (arcs.len() < MIN_NODES).then(|| tree(arcs, progress)).transpose()?;
    if parents.as_deref().is_some_and(|parents| depth(parents) <= MAX_HOPS) {
        return Ok(None);
    }

    let new_state = || (vec![usize::MAX; arcs.len()], Vec::new());
    let keep_useful = |(place, kept): &mut (Vec<usize>, Vec<_>), found: Found| {
        let Found { nodes, block } = found;
        nodes.iter().enumerate().for_each(|(row, &node)| place[node as usize] = row);
        for (lane, &source) in block.sources.iter().enumerate() {
            let is_useful = |&&(target, length): &&(u32, f64)| {
                let row = place[target as usize];
                nodes.get(row) != Some(&target)
                    || length <= block.lengths[row * block.width + lane] + margin
            };
            kept.extend(arcs[source].iter().filter(is_useful).map(|&arc| (source, arc)));
        }
        Ok(())
    };
    // All arcs could be useful, and are then held once with their source and once in rows.
    check_room(3 * size_of_val(arcs.values()), WHAT)?;
    let skeleton = skeleton(arcs, parents, progress)?;
    let nodes = in_batches(&skeleton, progress)?;
    let detours = Network::new(skeleton, false, nodes);
    let (kept, _) = search(&detours, memory, progress.part(0.0), new_state, keep_useful)?;
    Ok(Some(Arcs::group(arcs.len(), kept.iter().flat_map(|(_, kept)| kept).copied())))
}

/// The arcs that detours may use. `parents` is the [`tree`], if that is known already.
fn skeleton(arcs: &Arcs, parents: Option<Vec<u32>>, progress: Progress) -> Result<Arcs> {
    let (mut short, mut buffer) =
        (Arcs::with_capacity(arcs.len(), SHORTEST * arcs.len()), Vec::new());
    arcs.iter().for_each(|row| short.push_row(shortest(row, &mut buffer).iter().copied()));
    let targets = short.map(|(to, _)| to);
    let reaches_most = |arcs: &Adjacency| {
        Traversal::from(0, arcs, progress).map(|met| 10 * met.order.len() >= 9 * arcs.len())
    };
    if reaches_most(&targets)? && reaches_most(&targets.reversed())? {
        return Ok(short);
    }
    let parents = parents.map_or_else(|| tree(arcs, progress), Ok)?;
    let links = (0..).zip(&parents).flat_map(|(node, &parent)| [(node, parent), (parent, node)]);
    let tree = links.filter_map(|(from, to)| {
        let index = arcs[from].binary_search_by_key(&to, |&(target, _)| target).ok()?;
        Some((from, arcs[from][index]))
    });
    Ok(Arcs::group(arcs.len(), short.entries().chain(tree)))
}

/// Each node's parent on a shortest path from the hub; itself if it has none.
fn tree(arcs: &Arcs, progress: Progress) -> Result<Vec<u32>> {
    let mut parents: Vec<u32> = (0..arcs.len() as u32).collect();
    Dijkstra::new(arcs.len()).extend(arcs, arcs.hub(), progress, |from, to| {
        parents[to as usize] = from;
        true
    })?;
    Ok(parents)
}

fn depth(parents: &[u32]) -> usize {
    let above = |&node: &u32| Some(parents[node as usize]).filter(|&parent| parent != node);
    parents.iter().map(|&parent| successors(Some(parent), above).count()).max().unwrap_or(0)
}

/// Whether a fair share of the arcs of a few nodes lose to a path through one of the nodes' nearest
/// neighbours.
fn has_detours(arcs: &Arcs, margin: f64) -> bool {
    let (mut looked_at, mut beaten) = (0, 0);
    let mut detours = vec![f64::INFINITY; arcs.len()];
    for node in [arcs.hub(), 0, arcs.len() as u32 / 2] {
        detours.fill(f64::INFINITY);
        for &(between, first) in shortest(&arcs[node], &mut Vec::new()) {
            for &(target, second) in &arcs[between] {
                detours[target as usize] = detours[target as usize].min(first + second);
            }
        }
        looked_at += arcs[node].len();
        beaten += arcs[node]
            .iter()
            .filter(|&&(target, length)| detours[target as usize] + margin < length)
            .count();
    }
    8 * beaten > looked_at
}

fn shortest<'a>(row: &[(u32, f64)], buffer: &'a mut Vec<(u32, f64)>) -> &'a [(u32, f64)] {
    row.clone_into(buffer);
    if row.len() > SHORTEST {
        buffer.select_nth_unstable_by_key(SHORTEST, |&(_, length)| length.to_bits());
    }
    &buffer[..row.len().min(SHORTEST)]
}
