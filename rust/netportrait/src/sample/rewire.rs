//! A set number of random changes, as in section 4.2 of Bagrow and Bollt (2019).

use rand::RngExt;

use super::edges::Edges;
use super::swaps::{BATCH, Swaps, is_fixed_by_degrees};
use super::{num_pairs, pair_at, stream};
use crate::error::Hint;
use crate::{Error, Graph, Progress, Result};

/// Attempts in a row that may fail before a graph counts as too rigid to rewire.
const PATIENCE: usize = 100_000_000;

/// What one change of [`rewire`] is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Rewiring {
    /// A random edge moves, with its length, to a random pair of nodes that had none.
    #[default]
    Random,
    /// Two random edges exchange ends. In a directed graph, a triangle may also turn round.
    PreserveDegrees,
}

/// A copy of `graph` after `n_changes` changes, of which later ones may undo earlier ones. Attempts
/// that would make a loop or a repeated edge do not count. Each attempt takes constant time.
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
    let rigid = |reason| Err(Error::invalid(format!("this graph cannot be rewired: {reason}")));
    let (mut rng, pairs) = (stream(seed, 0), num_pairs(graph));
    match kind {
        _ if n_changes == 0 => Ok(graph.clone()),
        _ if graph.num_edges() == 0 => rigid("it has no edges"),
        _ if graph.num_edges() as u64 == pairs => rigid("it is complete"),
        Rewiring::PreserveDegrees if is_fixed_by_degrees(graph) => {
            rigid("no other graph has its degrees").map_err(|error: Error| {
                error.advise("pass {} to let them change", [Hint::flag("preserve_degrees", false)])
            })
        }
        Rewiring::PreserveDegrees => {
            let swaps = Swaps::by_degree(graph);
            let mut state = swaps.start();
            repeat(n_changes, progress, |attempts| swaps.step(&mut state, attempts, &mut rng))?;
            state.edges.into_graph()
        }
        Rewiring::Random => {
            let mut edges = Edges::new(graph);
            let mut try_move = || {
                let ends = pair_at(rng.random_range(0..pairs), graph.num_nodes());
                let is_free = edges.can_add(ends);
                if is_free {
                    let position = 2 * rng.random_range(0..edges.len() as u32);
                    edges.relink(position, edges.ends_at(position), ends);
                }
                is_free
            };
            repeat(n_changes, progress, |attempts| (0..attempts).filter(|_| try_move()).count())?;
            edges.into_graph()
        }
    }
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
