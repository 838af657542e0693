//! Which nodes a portrait searches from.

use rand::{SeedableRng, rngs::ChaCha8Rng, seq::index};

use crate::graph::{Landmarks, Traversal};
use crate::memory::{check_room, try_filled, try_with_capacity};
use crate::{Error, Graph, Progress, Result};

const WHAT: &str = "the list of sources";

/// The most that a node takes while landmarks are placed.
const LANDMARK_BYTES: usize = 80;

/// Preparing a graph costs as much as searching it from some thousands of sources, and then about
/// halves the time. So it pays past this many sources, or past one in so many nodes.
const FEW_SOURCES: usize = 8192;
const NODES_PER_SOURCE: usize = 8;

/// The nodes to search from. Portraits from only some can be compared only at a coarse
/// [resolution](crate::Comparison::resolution), or [added up](super::Portrait::sum).
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Sources {
    /// Every node, which gives the exact portrait.
    #[default]
    All,
    /// Nodes drawn without replacement; all of them in a graph that has no more.
    Sample {
        /// How many to draw.
        count: usize,
        /// From one seed, equal graphs draw the same nodes, and others draw independently.
        seed: u64,
    },
    /// These nodes.
    Nodes(Vec<u32>),
}

impl Sources {
    /// Divides the sources into at most `parts` lists of neighbouring nodes, to be searched apart.
    pub(crate) fn split(
        &self,
        graph: &Graph,
        parts: usize,
        progress: Progress,
    ) -> Result<Vec<Vec<u32>>> {
        let mut nodes = self.list(graph)?;
        let size = nodes.len().div_ceil(parts.max(1));
        if !are_few(nodes.len(), graph.num_nodes()) {
            let arcs = graph.adjacency();
            check_room(LANDMARK_BYTES * arcs.len(), WHAT)?;
            let survey = Traversal::from(arcs.hub(), arcs, progress)?;
            Landmarks::new(arcs, &survey, parts, progress)?.group(&mut nodes, size, progress)?;
        }
        Ok(nodes.chunks(size).map(<[u32]>::to_vec).collect())
    }

    /// The sources, in increasing order.
    pub(super) fn list(&self, graph: &Graph) -> Result<Vec<u32>> {
        listed(&self.choose(graph)?)
    }

    /// For each node, whether it is a source.
    pub(super) fn choose(&self, graph: &Graph) -> Result<Vec<bool>> {
        let num_nodes = graph.num_nodes();
        let nodes = match self {
            _ if num_nodes == 0 => return Err(Error::EmptyGraph),
            &Self::Sample { count, seed } if count < num_nodes => {
                let mut rng = ChaCha8Rng::seed_from_u64(seed);
                rng.set_stream(graph.checksum().into());
                index::sample(&mut rng, num_nodes, count).into_vec()
            }
            Self::All | Self::Sample { .. } => return try_filled(true, num_nodes as u128, WHAT),
            Self::Nodes(nodes) => nodes.iter().map(|&node| node as usize).collect(),
        };
        if nodes.is_empty() {
            return Err(Error::invalid("a portrait needs at least one source"));
        }
        let mut chosen = try_filled(false, num_nodes as u128, WHAT)?;
        for node in nodes {
            let unknown =
                || Error::invalid(format!("source {node} is not among the {num_nodes} nodes"));
            *chosen.get_mut(node).ok_or_else(unknown)? = true;
        }
        Ok(chosen)
    }
}

/// How many nodes are [chosen](Sources::choose).
pub(super) fn count_sources(chosen: &[bool]) -> usize {
    chosen.iter().filter(|&&is| is).count()
}

/// The nodes that are [chosen](Sources::choose), in increasing order.
pub(super) fn listed(chosen: &[bool]) -> Result<Vec<u32>> {
    let mut nodes = try_with_capacity(count_sources(chosen) as u128, WHAT)?;
    nodes.extend((0..).zip(chosen).filter_map(|(node, &is)| is.then_some(node)));
    Ok(nodes)
}

/// Whether the sources are too few to repay much work on the graph before the searches.
pub(super) fn are_few(num_sources: usize, num_nodes: usize) -> bool {
    num_sources <= FEW_SOURCES.min(num_nodes / NODES_PER_SOURCE)
}
