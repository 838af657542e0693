//! Orders of nodes that keep neighbours together.

use super::Adjacency;
use crate::{Progress, Result};

/// The distance of a node that a search did not reach.
const UNREACHED: u32 = u32::MAX;

/// More landmarks than this hardly tighten the groups.
const MAX_LANDMARKS: usize = 16;

/// A breadth-first search that can be continued from further starts.
pub(crate) struct Traversal {
    /// The nodes met so far.
    pub order: Vec<u32>,
    /// Hops from the start that met each node.
    pub distance: Vec<u32>,
    /// The search stops once it has met so many nodes.
    pub limit: usize,
}

impl Traversal {
    pub fn new(num_nodes: usize) -> Self {
        Self {
            order: Vec::with_capacity(num_nodes),
            distance: vec![UNREACHED; num_nodes],
            limit: num_nodes,
        }
    }

    pub fn from(start: u32, arcs: &Adjacency, progress: Progress) -> Result<Self> {
        let mut traversal = Self::new(arcs.len());
        traversal.visit(start, &[arcs], progress)?;
        Ok(traversal)
    }

    /// Follows the arcs of all `layers` from `start`, and returns the nodes that are new.
    pub fn visit(
        &mut self,
        start: u32,
        layers: &[&Adjacency],
        progress: Progress,
    ) -> Result<&[u32]> {
        let first = self.order.len();
        if self.distance[start as usize] == UNREACHED {
            self.distance[start as usize] = 0;
            self.order.push(start);
        }
        let mut head = first;
        // A dense graph is covered long before its arcs are.
        while head < self.order.len() && self.order.len() < self.limit {
            progress.check()?;
            let node = self.order[head];
            head += 1;
            let further = self.distance[node as usize] + 1;
            for arcs in layers {
                for &next in &arcs[node] {
                    if self.distance[next as usize] == UNREACHED {
                        self.distance[next as usize] = further;
                        self.order.push(next);
                    }
                }
            }
        }
        Ok(&self.order[first..])
    }

    /// The mean distance of the nodes that were met, rounded down.
    pub fn mean_distance(&self) -> usize {
        let met = self.distance.iter().filter(|&&hops| hops != UNREACHED);
        met.map(|&hops| hops as usize).sum::<usize>() / self.order.len().max(1)
    }
}

/// Each node's place in `order`.
pub(crate) fn positions(order: &[u32], num_nodes: usize) -> Vec<u32> {
    let mut position = vec![u32::MAX; num_nodes];
    (0..).zip(order).for_each(|(place, &node)| position[node as usize] = place);
    position
}

impl Adjacency {
    /// The rows of `nodes`, with each neighbour replaced by its `position`.
    pub fn renumbered(&self, nodes: &[u32], position: &[u32], progress: Progress) -> Result<Self> {
        let arcs = nodes.iter().map(|&node| self.span(node).len()).sum();
        let mut rows = Self::with_capacity(nodes.len(), arcs);
        for &node in nodes {
            progress.check()?;
            rows.push_row(self[node].iter().map(|&next| position[next as usize]));
        }
        Ok(rows)
    }
}

/// Distances from a few nodes that lie far apart. Two sources with like distances from these have
/// like distances from most nodes, so their searches can run in step.
pub(crate) struct Landmarks {
    distances: Vec<Vec<u32>>,
}

impl Landmarks {
    /// As many as pay for themselves over `groups` groups, in the part of the graph that `survey`
    /// reached.
    pub fn new(
        arcs: &Adjacency,
        survey: &Traversal,
        groups: usize,
        progress: Progress,
    ) -> Result<Self> {
        let mut nearest = survey.distance.clone();
        let distances = (0..(groups.isqrt() + 1).min(MAX_LANDMARKS)).map(|_| {
            let farthest = survey.order.iter().max_by_key(|&&node| nearest[node as usize]);
            let distance = Traversal::from(*farthest.unwrap_or(&0), arcs, progress)?.distance;
            nearest.iter_mut().zip(&distance).for_each(|(near, &new)| *near = new.min(*near));
            Ok(distance)
        });
        Ok(Self { distances: distances.collect::<Result<_>>()? })
    }

    /// Reorders `nodes` so that each run of `size` lies close together, by halving them again and
    /// again along the landmark that tells them apart best.
    pub fn group(&self, nodes: &mut [u32], size: usize, progress: Progress) -> Result<()> {
        if nodes.len() <= size {
            return Ok(());
        }
        progress.check()?;
        let (distance, _) = self.widest(nodes);
        let half = nodes.len().div_ceil(size) / 2 * size;
        nodes.select_nth_unstable_by_key(half, |&node| distance[node as usize]);
        let (near, far) = nodes.split_at_mut(half);
        let group = |nodes| self.group(nodes, size, progress);
        let (near, far) = rayon::join(|| group(near), || group(far));
        near.and(far)
    }

    /// A lower bound on the largest distance between two of `nodes`.
    pub fn spread(&self, nodes: &[u32]) -> u32 {
        self.widest(nodes).1
    }

    fn widest(&self, nodes: &[u32]) -> (&[u32], u32) {
        let range = |distance: &[u32]| {
            let values = nodes.iter().map(|&node| distance[node as usize]);
            let (low, high) =
                values.fold((u32::MAX, 0), |(low, high), d| (d.min(low), d.max(high)));
            high.saturating_sub(low)
        };
        let ranges = self.distances.iter().map(|distance| (&distance[..], range(distance)));
        ranges.max_by_key(|&(_, range)| range).expect("there is at least one landmark")
    }
}
