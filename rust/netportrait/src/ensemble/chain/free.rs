//! The part of a graph that differs between the graphs of its ensemble.
//!
//! A block is the set of node pairs between two groups, and all graphs of an ensemble have the same
//! number of edges in it. Swaps would spend nearly all their attempts on edges that cannot move, so
//! the edges of a full block are set aside as forced. Where the remaining blocks are more than half
//! full, their gaps (the pairs without an edge) are swapped in place of their edges, which is the
//! same move. The free edges and those gaps are here called links.

use super::Edges;
use crate::ensemble::tally::Tally;
use crate::graph::Rows;
use crate::{Graph, Progress, Result};

/// What is free in one group of nodes.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct FreeGroup {
    pub nodes: u32,
    /// Whether its links are gaps.
    pub has_gaps: bool,
    /// Whether its links are anything but all its edges.
    pub is_reduced: bool,
}

/// The pairs that lead from the nodes of one group into a column: another group or, in a directed
/// graph, a single node.
#[derive(Clone, Copy, Debug, Default)]
struct Block {
    column: u32,
    arcs: u32,
    pairs: u64,
}

impl Block {
    fn is_full(&self) -> bool {
        u64::from(self.arcs) == self.pairs
    }
}

/// A graph split into its links and the rest. The split is the same for its whole ensemble.
#[derive(Clone, Debug)]
pub(crate) struct FreePart {
    /// In increasing order of their first node. An undirected link is listed once.
    pub links: Vec<[u32; 2]>,
    pub group_of: Vec<u32>,
    pub groups: Vec<FreeGroup>,
    pub is_directed: bool,
    /// For each group, its blocks that hold an edge, by column.
    blocks: Rows<Block>,
    /// The pairs that are edges unless they are links: forced edges, and every place for a gap.
    frame: Vec<[u32; 2]>,
}

impl FreePart {
    /// Splits `graph`, given groups between which no swap exchanges partners, in `O(N + E log k)`
    /// time. In a directed graph, those are groups of sources.
    pub fn new(graph: &Graph, group_of: Vec<u32>, progress: Progress) -> Result<Self> {
        let num_groups = group_of.iter().max().map_or(0, |&last| last as usize + 1);
        let members = Rows::group(num_groups, group_of.iter().copied().zip(0..));
        let group = |nodes: &[u32]| FreeGroup { nodes: nodes.len() as u32, ..FreeGroup::default() };
        let mut this = Self {
            links: Vec::with_capacity(graph.num_edges()),
            groups: members.iter().map(group).collect(),
            group_of,
            is_directed: graph.is_directed(),
            blocks: Rows::with_capacity(num_groups, 0),
            frame: Vec::new(),
        };
        this.count_blocks(graph, &members, progress)?;
        this.choose_gaps();
        for node in 0..graph.num_nodes() as u32 {
            progress.check()?;
            this.split_row(node, graph.neighbors(node), &members);
        }
        Ok(this)
    }

    fn column_of(&self, node: u32) -> u32 {
        if self.is_directed { node } else { self.group_of[node as usize] }
    }

    fn count_blocks(
        &mut self,
        graph: &Graph,
        members: &Rows<u32>,
        progress: Progress,
    ) -> Result<()> {
        let mut tally = Tally::new(self.groups.len().max(graph.num_nodes()));
        let mut row = Vec::new();
        for (group, nodes) in (0..).zip(members.iter()) {
            progress.check()?;
            let pairs = |column: u32| {
                let (width, owner) = match self.is_directed {
                    true => (1, self.group_of[column as usize]),
                    false => (self.groups[column as usize].nodes, column),
                };
                u64::from(width) * (nodes.len() as u64 - u64::from(owner == group))
            };
            let targets = nodes.iter().flat_map(|&node| graph.neighbors(node));
            let columns = tally.count(targets.map(|&target| self.column_of(target)));
            row.extend(columns.map(|(column, arcs)| Block { column, arcs, pairs: pairs(column) }));
            self.groups[group as usize].is_reduced = row.iter().any(Block::is_full);
            self.blocks.push_row(row.drain(..));
        }
        Ok(())
    }

    fn open_blocks(&self, group: u32) -> impl Iterator<Item = &Block> {
        self.blocks[group].iter().filter(|block| !block.is_full())
    }

    /// An undirected link belongs to two groups, so groups that open blocks connect choose together.
    fn choose_gaps(&mut self) {
        let mut is_seen = vec![false; self.groups.len()];
        let mut component = Vec::new();
        for first in 0..self.groups.len() as u32 {
            if std::mem::replace(&mut is_seen[first as usize], true) {
                continue;
            }
            component.push(first);
            let (mut arcs, mut pairs, mut visited) = (0, 0, 0);
            while let Some(&group) = component.get(visited) {
                visited += 1;
                for block in self.open_blocks(group) {
                    (arcs, pairs) = (arcs + u64::from(block.arcs), pairs + block.pairs);
                    let column = block.column as usize;
                    if !self.is_directed && !std::mem::replace(&mut is_seen[column], true) {
                        component.push(block.column);
                    }
                }
            }
            for group in component.drain(..).filter(|_| 2 * arcs > pairs) {
                let group = &mut self.groups[group as usize];
                (group.has_gaps, group.is_reduced) = (true, true);
            }
        }
    }

    fn split_row(&mut self, node: u32, neighbors: &[u32], members: &Rows<u32>) {
        let group = self.group_of[node as usize];
        let FreeGroup { has_gaps, is_reduced, .. } = self.groups[group as usize];
        let is_directed = self.is_directed;
        let is_listed = |other: &&u32| if is_directed { node != **other } else { node < **other };
        let blocks = &self.blocks[group];
        for &other in neighbors.iter().filter(is_listed) {
            let block = || blocks.partition_point(|block| block.column < self.column_of(other));
            if is_reduced && blocks[block()].is_full() {
                self.frame.push([node, other]);
            } else if !has_gaps {
                self.links.push([node, other]);
            }
        }
        let blocks = if has_gaps { blocks } else { &[] };
        for Block { column, .. } in blocks.iter().filter(|block| !block.is_full()) {
            let others = if is_directed { std::slice::from_ref(column) } else { &members[*column] };
            for &other in others.iter().filter(is_listed) {
                self.frame.push([node, other]);
                if neighbors.binary_search(&other).is_err() {
                    self.links.push([node, other]);
                }
            }
        }
    }

    /// The column of each open block of a group, and its links. One within the group counts twice.
    pub fn blocks_of(&self, group: u32) -> impl Iterator<Item = (u32, u32)> {
        let has_gaps = self.groups[group as usize].has_gaps;
        self.open_blocks(group).map(move |&Block { column, arcs, pairs }| {
            (column, if has_gaps { (pairs - u64::from(arcs)) as u32 } else { arcs })
        })
    }

    /// Each node's number of links; in a directed graph, of those that lead out.
    pub fn degrees(&self) -> Vec<u32> {
        let mut degrees = vec![0; self.group_of.len()];
        for &[from, to] in &self.links {
            degrees[from as usize] += 1;
            degrees[to as usize] += u32::from(!self.is_directed);
        }
        degrees
    }

    /// The edges of the graph that has these links.
    pub fn edges_with(&self, links: &Edges) -> Vec<[u32; 2]> {
        let is_edge =
            |&[node, _]: &[u32; 2]| !self.groups[self.group_of[node as usize] as usize].has_gaps;
        let frame = self.frame.iter().copied().filter(|&pair| links.can_add(pair));
        let mut edges = Vec::with_capacity(self.frame.len() + self.links.len());
        edges.extend(links.pairs().filter(|pair| self.frame.is_empty() || is_edge(pair)));
        edges.extend(frame);
        edges
    }
}
