//! Parallel loops whose workers keep large scratch buffers.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use crate::Result;

/// Runs `step` on each task number and returns the workers' states, in no fixed order.
///
/// Unlike rayon's `fold`, this makes at most one state a thread, and at most `max_workers`.
pub(crate) fn share_out<State: Send>(
    tasks: usize,
    max_workers: usize,
    new_state: impl Fn() -> State + Sync,
    step: impl Fn(&mut State, usize) -> Result<()> + Sync,
) -> Result<Vec<State>> {
    let next = AtomicUsize::new(0);
    let work = |_| {
        let mut state = None;
        while let Some(task) = Some(next.fetch_add(1, Relaxed)).filter(|&task| task < tasks) {
            if let Err(error) = step(state.get_or_insert_with(&new_state), task) {
                next.store(tasks, Relaxed);
                return Some(Err(error));
            }
        }
        state.map(Ok)
    };
    let workers = rayon::current_num_threads().min(tasks).min(max_workers.max(1));
    (0..workers).into_par_iter().with_max_len(1).filter_map(work).collect()
}

/// Maps the parts of one step, each on whichever thread is free. A single part stays on this thread
/// and touches no pool.
pub(crate) fn map_parts<Part: Send, Done: Send>(
    parts: impl IntoIterator<Item = Part>,
    map: impl Fn(Part) -> Result<Done> + Sync,
) -> Result<Vec<Done>> {
    let parts: Vec<Part> = parts.into_iter().collect();
    if parts.len() <= 1 {
        return parts.into_iter().map(map).collect();
    }
    parts.into_par_iter().with_max_len(1).map(&map).collect()
}

/// Takes the first `len` values off a slice that is being dealt out among parts.
pub(crate) fn deal<'a, T>(rest: &mut &'a mut [T], len: usize) -> &'a mut [T] {
    rest.split_off_mut(..len).expect("the parts lie within the whole")
}
