//! What a model keeps of a graph: node types, groups, the edge matrix and stub colours.

use std::ops::Range;

use super::Model;
use crate::graph::Rows;
use crate::onion::{Layer, Onion, peel, require_undirected};
use crate::{Error, Graph, Progress, Result};

/// Where a stub leads, seen from its own node's layer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Colour {
    /// To the same layer or a deeper one.
    Red,
    /// To the layer just before.
    Black,
    /// To any earlier layer.
    Green,
}

impl Colour {
    /// The colour of a stub that leads from layer `from` to layer `to`.
    pub fn between(from: u32, to: u32) -> Self {
        match from.saturating_sub(to) {
            0 => Self::Red,
            1 => Self::Black,
            _ => Self::Green,
        }
    }
}

/// Nodes that a model cannot tell apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NodeType {
    /// Their degree.
    pub degree: u32,
    /// How many they are.
    pub count: u32,
    /// The index of their group.
    pub group: u32,
}

/// Nodes whose stubs are pooled: a row of the edge matrix. A model without layers puts all nodes in
/// layer 1, which makes all their stubs red.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Group {
    /// The indices of its node types.
    pub types: Range<u32>,
    /// The layer of its nodes, from 1.
    pub layer: u32,
    /// Its number of stubs of each [`Colour`].
    pub colours: [u32; 3],
}

impl Group {
    /// The sum of its nodes' degrees.
    pub fn stubs(&self) -> u32 {
        self.colours.iter().sum()
    }
}

/// An entry of the edge matrix.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Block {
    /// The indices of two groups, the lower one first.
    pub groups: [u32; 2],
    /// The number of edges between them, or within the group if they are the same.
    pub edges: u32,
}

/// All that a configuration model keeps of a graph. Two graphs on the same nodes are in the same
/// ensemble exactly when their constraints are equal.
///
/// ```
/// use netportrait::ensemble::Constraints;
/// use netportrait::{Graph, Model, Progress};
///
/// let path = Graph::from_edges(5, &[[0, 1], [1, 2], [2, 3], [3, 4]])?;
/// let constraints = Constraints::new(&path, Model::Lcm, Progress::NONE)?;
/// assert_eq!(constraints.node_types(), [0, 1, 2, 1, 0]);
/// assert_eq!(constraints.groups()[1].colours, [2, 2, 0]);
/// # Ok::<(), netportrait::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Constraints {
    node_types: Vec<u32>,
    types: Vec<NodeType>,
    groups: Vec<Group>,
    edge_matrix: Vec<Block>,
    /// Empty in a model without layers.
    layers: Vec<Layer>,
}

impl Constraints {
    /// Reads the constraints off a graph, in `O(N + E log k)` time for degrees up to `k`.
    ///
    /// # Errors
    /// For [`Model::Er`], which has no groups, and for graphs that have no onion.
    pub fn new(graph: &Graph, model: Model, progress: Progress) -> Result<Self> {
        require_undirected(graph)?;
        if model == Model::Er {
            return Err(Error::Invalid(
                "the model \"er\" keeps only the numbers of nodes and edges; for groups and node \
                 types, choose from cm, ccm, lcm, lccm"
                    .into(),
            ));
        }
        let half = progress.part(0.5);
        let onion = model.is_layered().then(|| peel(graph, half)).transpose()?;
        Self::with_onion(graph, model, onion.as_ref(), half)
    }

    /// As [`new`](Self::new), given the onion that a layered model needs.
    pub(super) fn with_onion(
        graph: &Graph,
        model: Model,
        onion: Option<&Onion>,
        progress: Progress,
    ) -> Result<Self> {
        let onion = onion.filter(|_| model.is_layered());
        let layer = |node: u32| onion.map_or(1, |onion| onion.node_layers()[node as usize]);
        let degree = |node: u32| graph.neighbors(node).len() as u32;
        let mut order = sorted_by(0..graph.num_nodes() as u32, degree);
        if onion.is_some() {
            order = sorted_by(order.values().iter().copied(), layer);
        }

        let mut this = Self {
            node_types: vec![0; graph.num_nodes()],
            types: Vec::new(),
            groups: Vec::new(),
            edge_matrix: Vec::new(),
            layers: onion.map_or_else(Vec::new, |onion| onion.layers().to_vec()),
        };
        let same_degree = |&a: &u32, &b: &u32| degree(a) == degree(b);
        let same_group = |a: &u32, b: &u32| {
            layer(*a) == layer(*b) && (!model.is_correlated() || same_degree(a, b))
        };
        for members in order.values().chunk_by(same_group) {
            let first_type = this.types.len() as u32;
            for alike in members.chunk_by(same_degree) {
                for &node in alike {
                    this.node_types[node as usize] = this.types.len() as u32;
                }
                this.types.push(NodeType {
                    degree: degree(alike[0]),
                    count: alike.len() as u32,
                    group: this.groups.len() as u32,
                });
            }
            this.groups.push(Group {
                types: first_type..this.types.len() as u32,
                layer: layer(members[0]),
                colours: [0; 3],
            });
        }
        this.count_edges(graph, order.values(), progress)?;
        this.count_colours();
        progress.advance(1.0)?;
        Ok(this)
    }

    /// Fills the edge matrix a row at a time. `order` lists the nodes group by group.
    fn count_edges(&mut self, graph: &Graph, order: &[u32], progress: Progress) -> Result<()> {
        let group_of: Vec<u32> = self.node_groups().collect();
        let mut stubs_to = vec![0u32; self.groups.len()];
        let mut reached = vec![0; self.groups.len() + 1];
        let rows = order.chunk_by(|&a, &b| group_of[a as usize] == group_of[b as usize]);
        for (row, members) in (0..).zip(rows) {
            let mut num_reached = 0;
            for &node in members {
                progress.check()?;
                for &neighbor in graph.neighbors(node) {
                    // Counts in earlier columns are never read again, so they need no branch.
                    let column = group_of[neighbor as usize];
                    let stubs = &mut stubs_to[column as usize];
                    reached[num_reached] = column;
                    num_reached += usize::from((*stubs == 0) & (column >= row));
                    *stubs = stubs.wrapping_add(1);
                }
            }
            reached[..num_reached].sort_unstable();
            for &column in &reached[..num_reached] {
                let stubs = std::mem::take(&mut stubs_to[column as usize]);
                self.edge_matrix.push(Block {
                    groups: [row, column],
                    edges: if column == row { stubs / 2 } else { stubs },
                });
            }
        }
        Ok(())
    }

    fn count_colours(&mut self) {
        for &Block { groups, edges } in &self.edge_matrix {
            let [low, high] = groups.map(|group| group as usize);
            for (from, to) in [(low, high), (high, low)] {
                let colour = Colour::between(self.groups[from].layer, self.groups[to].layer);
                self.groups[from].colours[colour as usize] += edges;
            }
        }
    }

    /// For each node, its index in [`types`](Self::types).
    pub fn node_types(&self) -> &[u32] {
        &self.node_types
    }

    /// For each node, its index in [`groups`](Self::groups).
    pub fn node_groups(&self) -> impl Iterator<Item = u32> {
        let group = |&index: &u32| self.types[index as usize].group;
        self.node_types.iter().map(group)
    }

    /// The occupied node types, by layer and then by degree.
    pub fn types(&self) -> &[NodeType] {
        &self.types
    }

    /// The node types of one group.
    pub fn types_in(&self, group: &Group) -> &[NodeType] {
        &self.types[group.types.start as usize..group.types.end as usize]
    }

    /// The groups, in the order of their types.
    pub fn groups(&self) -> &[Group] {
        &self.groups
    }

    /// The entries on and above the diagonal that are not zero, row by row.
    pub fn edge_matrix(&self) -> &[Block] {
        &self.edge_matrix
    }

    /// The onion layer of a group, in a layered model.
    pub fn layer_of(&self, group: &Group) -> Option<Layer> {
        self.layers.get(group.layer as usize - 1).copied()
    }
}

/// The most stubs of each [`Colour`] that a node of `degree` may have in `layer`.
///
/// A node leaves in its layer's round only if at most `c` of its stubs remain: `r ≤ c`. Unless the
/// layer opens its core, the node must also survive the round before: `r + b > c`, which is
/// `g < k - c`. An opening layer needs `r = c`, and there the group's red total leaves no choice.
pub(crate) fn most_stubs(layer: Layer, degree: u32) -> [u32; 3] {
    let must_survive = u32::from(layer.layer_in_core > 1);
    [layer.core, degree, degree - layer.core - must_survive]
}

/// A stable counting sort.
fn sorted_by(nodes: impl Iterator<Item = u32> + Clone, key: impl Fn(u32) -> u32) -> Rows<u32> {
    let largest = nodes.clone().map(&key).max().unwrap_or(0);
    Rows::group(largest as usize + 1, nodes.map(|node| (key(node), node)))
}
