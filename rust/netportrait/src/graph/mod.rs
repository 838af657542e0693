//! The one graph type that every algorithm takes, and the ways to make one.

mod builder;
mod large_rows;
mod matrix;
mod order;
#[cfg(feature = "petgraph")]
mod petgraph;
mod rows;
mod sorting;
mod weighting;

pub use builder::{GraphBuilder, MAX_EDGES, MAX_NODES, narrowed};
pub use matrix::{Matrix, MatrixOptions};
pub(crate) use order::{Landmarks, Traversal, positions};
pub(crate) use rows::{Adjacency, Rows};
pub use weighting::{Combine, Negative, Weighting};

use crate::Result;

/// An immutable simple graph on the nodes `0..num_nodes`, directed or not, with or without edge
/// lengths. It takes 4 bytes a node and 4 an arc, or 12 an arc with lengths; an undirected edge is
/// two arcs.
///
/// ```
/// use netportrait::Graph;
///
/// let path = Graph::from_edges(3, &[[0, 1], [2, 1], [1, 0], [2, 2]])?;
/// assert_eq!(path.num_edges(), 2); // the repeat is merged and the loop dropped
/// assert_eq!(path.neighbors(1), [0, 2]);
/// # Ok::<(), netportrait::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Graph {
    adjacency: Adjacency,
    /// One for each value of `adjacency`.
    lengths: Option<Vec<f64>>,
    directed: bool,
    sides: Option<Vec<bool>>,
}

impl Graph {
    /// An undirected graph without weights. [`GraphBuilder`] makes the other kinds.
    pub fn from_edges(num_nodes: usize, edges: &[[u32; 2]]) -> Result<Self> {
        GraphBuilder::new(num_nodes).build(edges)
    }

    /// The number of nodes, isolated ones included.
    pub fn num_nodes(&self) -> usize {
        self.adjacency.len()
    }

    /// The number of edges. In a directed graph, each direction counts.
    pub fn num_edges(&self) -> usize {
        self.adjacency.values().len() / if self.directed { 1 } else { 2 }
    }

    /// Whether edges have a direction.
    pub fn is_directed(&self) -> bool {
        self.directed
    }

    /// Whether edges have lengths.
    pub fn is_weighted(&self) -> bool {
        self.lengths.is_some()
    }

    /// In a two-mode (bipartite) graph, whether each node is on the second side. Every edge joins
    /// the two sides. Portraits ignore them, and the models keep them.
    pub fn sides(&self) -> Option<&[bool]> {
        self.sides.as_deref()
    }

    /// The most edges that a graph of this kind can have on these nodes and sides.
    pub fn num_pairs(&self) -> u64 {
        let nodes = self.num_nodes() as u64;
        let second = |sides: &[bool]| sides.iter().filter(|&&side| side).count() as u64;
        let unordered = match self.sides().map(second) {
            Some(second) => second * (nodes - second),
            None => nodes * nodes.saturating_sub(1) / 2,
        };
        unordered << u8::from(self.directed)
    }

    /// Whether there are three edges or more, and no room for another.
    pub fn is_complete(&self) -> bool {
        self.num_edges() >= 3 && self.num_edges() as u64 == self.num_pairs()
    }

    /// Whether every edge goes both ways, as in any undirected graph. Lengths play no part.
    pub fn is_symmetric(&self) -> bool {
        !self.directed || self.adjacency == self.adjacency.reversed()
    }

    /// The nodes that `node` has an edge to, in increasing order.
    ///
    /// # Panics
    /// If there is no such node.
    #[inline]
    pub fn neighbors(&self, node: u32) -> &[u32] {
        &self.adjacency[node]
    }

    /// The lengths of the edges to [`neighbors`](Self::neighbors), in a weighted graph.
    #[inline]
    pub fn lengths(&self, node: u32) -> Option<&[f64]> {
        self.lengths.as_ref().map(|lengths| &lengths[self.adjacency.span(node)])
    }

    /// Every edge in increasing order; an undirected one once, from its lower node.
    pub fn edges(&self) -> impl Iterator<Item = [u32; 2]> + Clone {
        let arcs = self.adjacency.entries().map(|(from, to)| [from, to]);
        arcs.filter(|[from, to]| self.directed || from < to)
    }

    /// The lengths of [`edges`](Self::edges), in a weighted graph.
    pub fn edge_lengths(&self) -> Option<impl Iterator<Item = f64>> {
        let arcs = self.adjacency.entries().zip(self.lengths.as_ref()?);
        Some(arcs.filter(|((from, to), _)| self.directed || from < to).map(|(_, &length)| length))
    }

    /// A number that all but surely differs between graphs whose edges or lengths do.
    pub(crate) fn checksum(&self) -> u32 {
        let mut hasher = crc32fast::Hasher::new();
        hasher.update(bytemuck::cast_slice(self.adjacency.values()));
        hasher.update(bytemuck::cast_slice(self.lengths.as_deref().unwrap_or_default()));
        hasher.finalize()
    }

    pub(crate) fn adjacency(&self) -> &Adjacency {
        &self.adjacency
    }
}
