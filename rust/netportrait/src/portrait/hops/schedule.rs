//! Sharing a graph's batches of sources among the threads.

use super::batch::Batch;
use super::lanes::LANES;
use super::layout::{Layout, Neighbors};
use super::search::{Kernel, Search, Team};
use super::{flood::Flood, queue::Queue, quotient::Quotient, reach::Reach, wave::Wave};
use crate::Result;
use crate::graph::Rows;
use crate::parallel::share_out;
use crate::portrait::{Cell, tally::Tally};

/// Sources that are searched one by one go to the threads in lots of at most this many.
const QUEUE_LOT: usize = 16;

/// After a flood whose searches did not run in step, a worker gives this many batches to the queue.
const BACK_OFF: usize = 16;

/// A batch of sources, and the kernel that suits it.
#[derive(Clone, Copy)]
pub struct Task<'a> {
    sources: &'a [u32],
    kernel: Kernel,
}

impl<'a> Task<'a> {
    /// Divides `sources` into batches for one kernel.
    pub fn list(sources: &'a [u32], kernel: Kernel) -> Vec<Self> {
        let size = match kernel {
            Kernel::Queue => (sources.len() / rayon::current_num_threads()).clamp(1, QUEUE_LOT),
            Kernel::Flood | Kernel::Wave => LANES,
        };
        sources.chunks(size).map(|sources| Self { sources, kernel }).collect()
    }
}

#[derive(Default)]
struct Worker {
    tally: Tally,
    reach: Reach,
    flood: Flood,
    wave: Wave,
    queue: Queue,
    back_off: usize,
}

/// The cells for the sources of `tasks`, which are classes if there is a `quotient`. At most
/// `max_workers` batches are under way at a time, and any other threads help in their steps.
pub fn run<T: Neighbors>(
    search: Search,
    layout: &Layout<T>,
    quotient: Option<&Quotient>,
    tasks: &[Task],
    max_workers: usize,
) -> Result<Rows<Cell>> {
    let threads = rayon::current_num_threads();
    let threads = threads.div_ceil(max_workers.min(tasks.len()).clamp(1, threads));
    let workers = share_out(tasks.len(), max_workers, Worker::default, |worker, index| {
        let Worker { tally, reach, flood, wave, queue, back_off } = worker;
        let Task { sources, kernel } = tasks[index];
        let team = Team { search, threads, lanes: sources.len() };
        let mut lists = search.new_lists();
        let mut batch = Batch::new(sources, quotient, tally, lists.as_mut(), search.progress);
        match if *back_off > 0 { Kernel::Queue } else { kernel } {
            Kernel::Queue => {
                *back_off = back_off.saturating_sub(1);
                queue.search(layout, &mut batch)?;
            }
            Kernel::Wave => wave.search(team, layout, reach, &mut batch)?,
            Kernel::Flood => {
                let paid = flood.search(team, layout, reach, &mut batch)?;
                // A queue keeps one thread busy, so a team is better off with floods.
                *back_off =
                    if paid || threads > 1 || search.kernel.is_some() { 0 } else { BACK_OFF };
            }
        }
        batch.finish()?;
        lists.into_iter().for_each(|lists| search.deliver(lists));
        Ok(())
    })?;
    Ok(Tally::sum(workers.into_iter().map(|worker| worker.tally)).into_cells(0))
}
