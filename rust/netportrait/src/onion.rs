//! The onion decomposition: the k-core decomposition, with the rounds that peel each core.
//!
//! Start with `c = 0`. Raise `c` to the smallest remaining degree if that is larger, remove at once
//! all nodes of remaining degree at most `c`, and repeat. Round `l`, from 1, is layer `l`, and its
//! nodes have coreness `c`.
//!
//! A node joins the next layer at the moment its degree falls to `c`, so a round touches only the
//! edges that it removes. The remaining nodes are searched only when `c` rises, which a node of
//! degree `k` sees at most `k + 1` times. So the time is `O(N + E)`, however many layers there are.

use crate::error::Hint;
use crate::{Error, Graph, Progress, Result};

/// Nodes whose neighbours are gathered together, so that the reads from memory overlap.
const BATCH: usize = 256;

/// One layer of an [`Onion`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Layer {
    /// The coreness of its nodes.
    pub core: u32,
    /// Its place among the layers of that core, from 1.
    pub layer_in_core: u32,
    /// The number of its nodes.
    pub size: u32,
}

/// The result of [`onion_decomposition`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Onion {
    node_layers: Vec<u32>,
    layers: Vec<Layer>,
}

impl Onion {
    /// Each node's layer, from 1. Isolated nodes, if there are any, form layer 1.
    pub fn node_layers(&self) -> &[u32] {
        &self.node_layers
    }

    /// The layers from the outside in: layer `l` is at index `l - 1`.
    pub fn layers(&self) -> &[Layer] {
        &self.layers
    }

    /// The layer that holds `node`.
    ///
    /// # Panics
    /// If there is no such node.
    pub fn layer_of(&self, node: u32) -> Layer {
        self.layers[self.node_layers[node as usize] as usize - 1]
    }

    /// The share of the nodes in each layer.
    pub fn spectrum(&self) -> Vec<f64> {
        let share = |layer: &Layer| f64::from(layer.size) / self.node_layers.len() as f64;
        self.layers.iter().map(share).collect()
    }
}

/// Peels a graph into its onion layers, in `O(N + E)` time. Lengths play no part.
///
/// ```
/// use netportrait::{Graph, Progress, onion_decomposition};
///
/// // A triangle with a tail of two nodes.
/// let graph = Graph::from_edges(5, &[[0, 1], [1, 2], [2, 0], [2, 3], [3, 4]])?;
/// let onion = onion_decomposition(&graph, Progress::NONE)?;
/// assert_eq!(onion.node_layers(), [3, 3, 3, 2, 1]);
/// assert_eq!(onion.layer_of(0).core, 2);
/// # Ok::<(), netportrait::Error>(())
/// ```
///
/// # Errors
/// If the graph has no nodes, or has an edge that goes one way only.
pub fn onion_decomposition(graph: &Graph, progress: Progress) -> Result<Onion> {
    require_undirected(graph)?;
    peel(graph, progress)
}

/// The rule for what the onion and the models accept.
pub(crate) fn require_undirected(graph: &Graph) -> Result<()> {
    if graph.num_nodes() == 0 {
        return Err(Error::EmptyGraph);
    }
    if !graph.is_symmetric() {
        return Err(Error::invalid(
            "onion layers and the models need an undirected graph, and this one has edges that go \
             one way only",
        )
        .advise("pass {} to ignore their direction", [Hint::flag("directed", false)]));
    }
    Ok(())
}

/// The onion of a graph that has passed [`require_undirected`].
pub(crate) fn peel(graph: &Graph, progress: Progress) -> Result<Onion> {
    let num_nodes = graph.num_nodes();
    let mut degrees: Vec<u32> = graph.adjacency().iter().map(|row| row.len() as u32).collect();
    let mut remaining: Vec<u32> = (0..num_nodes as u32).collect();
    let mut node_layers = vec![0; num_nodes];
    let mut layers = Vec::new();
    // Nodes in the order of their removal; those before `peeled` are gone.
    let mut queue: Vec<u32> = Vec::with_capacity(num_nodes);
    let mut peeled = 0;
    let (mut rows, mut neighbors) = (Vec::new(), Vec::new());

    for core in 0.. {
        if peeled == num_nodes {
            break;
        }
        // A node that is gone had a degree of at most its core, and that only falls further.
        let mut kept = 0;
        for index in 0..remaining.len() {
            let node = remaining[index];
            let degree = degrees[node as usize];
            if degree == core {
                queue.push(node);
            }
            remaining[kept] = node;
            kept += usize::from(degree > core);
        }
        remaining.truncate(kept);

        let mut layer_in_core = 0;
        while peeled < queue.len() {
            let layer = std::mem::replace(&mut peeled, queue.len())..peeled;
            layer_in_core += 1;
            layers.push(Layer { core, layer_in_core, size: layer.len() as u32 });
            for first in layer.step_by(BATCH) {
                let batch = &queue[first..peeled.min(first + BATCH)];
                progress.advance(batch.len() as f64 / num_nodes as f64)?;
                for &node in batch {
                    node_layers[node as usize] = layers.len() as u32;
                    rows.push(graph.neighbors(node));
                }
                rows.drain(..).for_each(|row| neighbors.extend_from_slice(row));
                lower_degrees(&neighbors, &mut degrees, core, &mut queue);
                neighbors.clear();
            }
        }
    }
    Ok(Onion { node_layers, layers })
}

/// Takes an edge from each of `nodes`, and queues those that fall to `core`.
fn lower_degrees(nodes: &[u32], degrees: &mut [u32], core: u32, queue: &mut Vec<u32>) {
    for &node in nodes {
        degrees[node as usize] -= 1;
        if degrees[node as usize] == core {
            queue.push(node);
        }
    }
}
