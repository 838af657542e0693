//! Sharing the sources of one weighted graph among the threads.

use super::block::Found;
use super::dense::Square;
use super::lanes::{LANES, Lanes};
use super::network::Network;
use super::worker::Worker;
use crate::parallel::share_out;
use crate::{Progress, Result};

/// Sources that are searched one by one go to each thread in about this many lots.
const LOTS_PER_THREAD: usize = 8;

/// Searches from every source, with tables of at most `memory` bytes in all, and hands each result
/// to `visit` with one worker's state. Returns the states and the longest length.
pub fn search<State: Send>(
    network: &Network,
    memory: usize,
    progress: Progress,
    new_state: impl Fn() -> State + Sync,
    visit: impl Fn(&mut State, Found) -> Result<()> + Sync,
) -> Result<(Vec<State>, f64)> {
    let Network { arcs, sources, .. } = network;
    let square = Square::new(arcs, sources.len(), memory / 4 * 3, progress)?;
    let memory = memory - square.as_ref().map_or(0, Square::bytes);
    let tables = memory / (arcs.len() * size_of::<Lanes>());
    let has_tables = tables > 0 && !network.one_by_one && !network.may_overflow();
    let (size, max_workers) = if has_tables {
        (LANES, tables)
    } else {
        let lots = LOTS_PER_THREAD * rayon::current_num_threads();
        ((sources.len() / lots).clamp(1, LANES), usize::MAX)
    };
    let batches: Vec<_> = sources.chunks(size).collect();
    let workers = share_out(
        batches.len(),
        max_workers,
        || (Worker::new(network, square.as_ref(), has_tables), new_state()),
        |(worker, state), index| {
            worker.search(batches[index], progress, |found| visit(state, found))?;
            progress.advance(1.0 / batches.len() as f64)
        },
    )?;
    let longest = workers.iter().map(|(worker, _)| worker.longest).fold(0.0, f64::max);
    Ok((workers.into_iter().map(|(_, state)| state).collect(), longest))
}
