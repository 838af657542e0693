//! A set number of random changes, as in section 4.2 of Bagrow and Bollt (2019).

use rand::RngExt;

use super::pairs::{Pairs, stream};
use crate::ensemble::builder_like;
use crate::ensemble::chain::{BATCH, Edges, FreePart, Moves, Swaps, bands};
use crate::error::Hint;
use crate::{Error, Graph, Progress, Result};

/// Attempts in a row that may fail before a graph counts as too rigid to rewire.
const PATIENCE: usize = 100_000_000;

/// What one change of [`rewire`] is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Rewiring {
    /// A random edge moves, with its length, to a random pair of nodes that had none.
    #[default]
    Random,
    /// Two random edges exchange ends. In a directed graph, a triangle may also turn round.
    PreserveDegrees,
}

/// A copy of `graph` after `n_changes` changes, of which later ones may undo earlier ones. Attempts
/// that would make a loop or a repeated edge do not count. Each attempt takes constant time. A
/// two-mode graph keeps its sides.
///
/// ```
/// use netportrait::sample::Rewiring;
/// use netportrait::{Graph, Progress, rewire};
///
/// let path = Graph::from_edges(4, &[[0, 1], [1, 2], [2, 3]])?;
/// let changed = rewire(&path, 1, Rewiring::PreserveDegrees, 7, Progress::NONE)?;
/// assert_eq!(changed, Graph::from_edges(4, &[[0, 2], [2, 1], [1, 3]])?);
/// # Ok::<(), netportrait::Error>(())
/// ```
///
/// # Errors
/// If the graph has no nodes, admits no such change, or refuses 10⁸ attempts in a row.
pub fn rewire(
    graph: &Graph,
    n_changes: u64,
    kind: Rewiring,
    seed: u64,
    progress: Progress,
) -> Result<Graph> {
    if graph.num_nodes() == 0 {
        return Err(Error::EmptyGraph);
    }
    if n_changes == 0 {
        return Ok(graph.clone());
    }
    check_changeable(graph, kind, progress)?;
    let mut rng = stream(seed, 0);
    let mut edges =
        Edges::new(&graph.edges().collect::<Vec<_>>(), graph.num_nodes(), graph.is_directed());
    match kind {
        Rewiring::PreserveDegrees => {
            let moves = Moves::by_degree(graph);
            let mut swaps = Swaps::new(edges, &moves, &[]);
            repeat(n_changes, progress, |attempts| swaps.step(attempts, &mut rng))?;
            edges = swaps.links;
        }
        Rewiring::Random => {
            let (pairs, num_pairs) = (Pairs::of(graph), graph.num_pairs());
            let mut try_move = || {
                let ends = pairs.at(rng.random_range(0..num_pairs));
                let is_free = edges.can_add(ends);
                if is_free {
                    let position = 2 * rng.random_range(0..edges.len() as u32);
                    edges.relink(position, edges.ends_at(position), ends);
                }
                is_free
            };
            repeat(n_changes, progress, |attempts| (0..attempts).filter(|_| try_move()).count())?;
        }
    }
    let lengths: Option<Vec<_>> = graph.edge_lengths().map(Iterator::collect);
    builder_like(graph).weights(lengths.as_deref()).build(&edges.pairs().collect::<Vec<_>>())
}

fn check_changeable(graph: &Graph, kind: Rewiring, progress: Progress) -> Result<()> {
    let rigid = |reason| Error::invalid(format!("this graph cannot be rewired: {reason}"));
    if graph.num_edges() == 0 {
        return Err(rigid("it has no edges"));
    }
    if graph.num_edges() as u64 == graph.num_pairs() {
        return Err(rigid("it is complete"));
    }
    if kind == Rewiring::PreserveDegrees
        && FreePart::new(graph, bands(graph), progress)?.links.is_empty()
    {
        return Err(rigid("no other graph has its degrees")
            .advise("pass {} to let them change", [Hint::flag("preserve_degrees", false)]));
    }
    Ok(())
}

/// Asks for batches of attempts, never more than could still count, until enough have succeeded.
fn repeat(
    n_changes: u64,
    progress: Progress,
    mut attempt: impl FnMut(usize) -> usize,
) -> Result<()> {
    let (mut left, mut failures) = (n_changes, 0);
    while left > 0 {
        let attempts = left.min(BATCH as u64) as usize;
        let changes = attempt(attempts);
        left -= changes as u64;
        failures = if changes == 0 { failures + attempts } else { 0 };
        if failures >= PATIENCE {
            return Err(Error::invalid(format!(
                "gave up after {} of {n_changes} changes, because {PATIENCE} attempts in a row \
                 would each have made a loop or a repeated edge",
                n_changes - left
            )));
        }
        progress.advance(changes as f64 / n_changes as f64)?;
    }
    Ok(())
}
