//! The one way to run the crate's work from Python.
//!
//! Python handles signals on the calling thread alone. So a long job goes to a pool, and the caller
//! waits without the GIL, waking now and then to look for Ctrl-C and to report progress. Rayon's
//! global pool is never used, because it has no workers in a forked child.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::Duration;

use netportrait::{Monitor, Progress};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::error::{OrRaise, bad_option};

const POLL_INTERVAL: Duration = Duration::from_millis(50);
const MAX_THREADS: i64 = 1024;
const MAX_IDLE_POOLS: usize = 4;
const MAX_OWN_POOLS: usize = 256;

/// Where a call's work runs, and who hears of it.
#[derive(FromPyObject)]
pub struct Work<'py> {
    /// None for all cores.
    threads: Bound<'py, PyAny>,
    /// None, or a function of the fraction done.
    report: Option<Bound<'py, PyAny>>,
}

impl<'py> Work<'py> {
    /// For a call that has no `threads` or `progress` of its own.
    pub fn on_all_cores(py: Python<'py>) -> Self {
        Self { threads: py.None().into_bound(py), report: None }
    }

    /// Runs a job of any length.
    pub fn run<T: Send>(
        &self,
        job: impl FnOnce(Progress) -> netportrait::Result<T> + Send,
    ) -> PyResult<T> {
        self.run_sized(false, job)
    }

    /// As [`run`](Self::run), but a job known to be `brief` (well under a millisecond) stays on
    /// this thread, because handing it over would cost more than it does.
    pub fn run_sized<T: Send>(
        &self,
        brief: bool,
        job: impl FnOnce(Progress) -> netportrait::Result<T> + Send,
    ) -> PyResult<T> {
        let (py, threads) = (self.threads.py(), self.threads()?);
        let report =
            |done: f64| self.report.as_ref().map_or(Ok(()), |call| call.call1((done,)).map(drop));
        let result = if brief && is_its_own_pool() {
            on_this_thread(py, || job(Progress::NONE))?
        } else {
            with_pool(threads, |pool| watch(py, pool, job, report))?
        };
        report(1.0)?;
        Ok(result)
    }

    fn threads(&self) -> PyResult<usize> {
        static CORES: OnceLock<usize> = OnceLock::new();
        let threads = &self.threads;
        if threads.is_none() {
            return Ok(
                *CORES.get_or_init(|| std::thread::available_parallelism().map_or(1, usize::from))
            );
        }
        match threads.extract() {
            Ok(count @ 1..=MAX_THREADS) => Ok(count as usize),
            _ => Err(bad_option(
                "threads",
                format!(
                    "must be a whole number from 1 to {MAX_THREADS}, or None for all cores, not {threads:?}"
                ),
            )),
        }
    }
}

/// Runs a job that has no parallel steps, here and without the GIL.
pub fn on_this_thread<T: Send>(
    py: Python,
    job: impl FnOnce() -> netportrait::Result<T> + Send,
) -> PyResult<T> {
    py.detach(job).or_raise()
}

/// Makes this thread a pool of one, in which parallel steps run one after another. Rayon never frees
/// such a pool, so a program that starts threads without end gets only so many.
fn is_its_own_pool() -> bool {
    static MADE: AtomicUsize = AtomicUsize::new(0);
    thread_local! {
        static POOL: Option<ThreadPool> = (MADE.fetch_add(1, Relaxed) < MAX_OWN_POOLS)
            .then(|| ThreadPoolBuilder::new().num_threads(1).use_current_thread().build().ok())
            .flatten();
    }
    POOL.with(Option::is_some)
}

fn watch<T: Send>(
    py: Python,
    pool: &ThreadPool,
    job: impl FnOnce(Progress) -> netportrait::Result<T> + Send,
    report: impl Fn(f64) -> PyResult<()>,
) -> PyResult<T> {
    let monitor = Monitor::default();
    let (sender, mut receiver) = channel();
    pool.in_place_scope(|scope| {
        let progress = monitor.progress();
        scope.spawn(move |_| drop(sender.send(job(progress))));
        let mut failure = None;
        loop {
            let receiver = &mut receiver;
            match py.detach(move || receiver.recv_timeout(POLL_INTERVAL)) {
                Ok(result) => return failure.map_or_else(|| result.or_raise(), Err),
                // The job panicked, and the scope passes that on.
                Err(RecvTimeoutError::Disconnected) => return Err(PyRuntimeError::new_err(())),
                Err(RecvTimeoutError::Timeout) if failure.is_none() => {
                    failure =
                        py.check_signals().and_then(|()| report(monitor.fraction_done())).err();
                    if failure.is_some() {
                        monitor.cancel();
                    }
                }
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
    })
}

/// Lends `body` a pool of its own, so that no call waits behind another thread's.
fn with_pool<T>(threads: usize, body: impl FnOnce(&ThreadPool) -> PyResult<T>) -> PyResult<T> {
    // Each with the id of the process that made it. The lock is only held along with the GIL, so
    // no fork happens meanwhile.
    static IDLE: Mutex<Vec<(u32, ThreadPool)>> = Mutex::new(Vec::new());
    let lock = || IDLE.lock().unwrap_or_else(PoisonError::into_inner);
    let process = std::process::id();

    let mut idle = lock();
    // A parent's pool has no workers here, and dropping it could wait for one of their locks.
    idle.extract_if(.., |(owner, _)| *owner != process).for_each(std::mem::forget);
    let pool = match idle.iter().position(|(_, pool)| pool.current_num_threads() == threads) {
        Some(index) => idle.remove(index).1,
        None => ThreadPoolBuilder::new().num_threads(threads).build().map_err(|error| {
            PyRuntimeError::new_err(format!("could not start {threads} threads: {error}"))
        })?,
    };
    drop(idle);

    let result = body(&pool);
    let mut idle = lock();
    idle.insert(0, (process, pool));
    idle.truncate(MAX_IDLE_POOLS);
    result
}
