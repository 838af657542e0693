//! The pairs of nodes that a graph with given degrees could join.

use crate::{Graph, GraphBuilder, Result};

/// All pairs from a node that has edges out to another that has edges in. Swaps stay within them.
pub(super) struct Places {
    sources: Vec<u32>,
    targets: Vec<u32>,
    /// The number of ordered pairs.
    len: u64,
}

impl Places {
    pub fn of(graph: &Graph) -> Self {
        let nodes = 0..graph.num_nodes() as u32;
        let sources: Vec<_> = nodes.clone().filter(|&n| !graph.neighbors(n).is_empty()).collect();
        let (targets, loops) = if graph.is_directed() {
            let mut is_target = vec![false; graph.num_nodes()];
            graph.adjacency().values().iter().for_each(|&node| is_target[node as usize] = true);
            let is_target = |node: &u32| is_target[*node as usize];
            (nodes.filter(is_target).collect(), sources.iter().copied().filter(is_target).count())
        } else {
            (sources.clone(), sources.len())
        };
        let len = sources.len() as u64 * targets.len() as u64 - loops as u64;
        Self { sources, targets, len }
    }

    /// The share of the places that the graph's edges take.
    pub fn density(&self, graph: &Graph) -> f64 {
        graph.adjacency().values().len() as f64 / self.len as f64
    }

    /// The share of the other targets that the owner of a random stub is already joined to.
    pub fn crowding(&self, graph: &Graph) -> f64 {
        let degrees = graph.adjacency().iter().map(|row| row.len() as f64);
        let stubs = graph.adjacency().values().len() as f64;
        degrees.map(|k| k * k).sum::<f64>() / stubs / (self.targets.len() - 1) as f64
    }

    /// The graph with an edge in each place where this one has none.
    pub fn complement(&self, graph: &Graph) -> Result<Graph> {
        let mut pairs = Vec::new();
        for &source in &self.sources {
            let mut taken = graph.neighbors(source).iter().peekable();
            let is_free = |target: &&u32| taken.next_if_eq(target).is_none();
            let free = self.targets.iter().filter(is_free).map(|&target| [source, target]);
            pairs.extend(free.filter(|[u, v]| if graph.is_directed() { u != v } else { u < v }));
        }
        GraphBuilder::new(graph.num_nodes()).directed(graph.is_directed()).build(&pairs)
    }
}
