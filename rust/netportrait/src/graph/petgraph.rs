//! Importing any petgraph graph.

use petgraph::visit::{EdgeRef, GraphProp, IntoEdgeReferences, IntoNodeIdentifiers, NodeIndexable};

use super::{Graph, GraphBuilder};
use crate::Result;

impl Graph {
    /// Copies a petgraph graph without its weights. Nodes are numbered in the order of
    /// `node_identifiers`, so the holes of a `StableGraph` close up.
    ///
    /// ```
    /// let source = petgraph::graph::UnGraph::<(), ()>::from_edges([(0, 1), (1, 2)]);
    /// assert_eq!(netportrait::Graph::from_petgraph(&source)?.num_edges(), 2);
    /// # Ok::<(), netportrait::Error>(())
    /// ```
    pub fn from_petgraph<G>(graph: G) -> Result<Self>
    where
        G: IntoEdgeReferences + IntoNodeIdentifiers + NodeIndexable + GraphProp,
    {
        import(graph, None)
    }

    /// As [`from_petgraph`](Self::from_petgraph), with a length for each edge.
    pub fn from_weighted_petgraph<G>(
        graph: G,
        length: impl FnMut(G::EdgeRef) -> f64,
    ) -> Result<Self>
    where
        G: IntoEdgeReferences + IntoNodeIdentifiers + NodeIndexable + GraphProp,
    {
        import(graph, Some(&graph.edge_references().map(length).collect::<Vec<_>>()))
    }
}

fn import<G>(graph: G, lengths: Option<&[f64]>) -> Result<Graph>
where
    G: IntoEdgeReferences + IntoNodeIdentifiers + NodeIndexable + GraphProp,
{
    let mut position = vec![0; graph.node_bound()];
    let mut num_nodes = 0;
    for node in graph.node_identifiers() {
        position[graph.to_index(node)] = num_nodes as u32;
        num_nodes += 1;
    }
    let ends =
        |edge: G::EdgeRef| [edge.source(), edge.target()].map(|end| position[graph.to_index(end)]);
    let edges: Vec<_> = graph.edge_references().map(ends).collect();
    GraphBuilder::new(num_nodes).directed(graph.is_directed()).weights(lengths).build(&edges)
}
