//! Watching and cancelling long work from another thread.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use crate::{Error, Result};

/// A whole job in fixed point, which lets threads add their shares atomically.
const WHOLE: f64 = (1u64 << 60) as f64;

/// The watcher's end of a job.
///
/// ```
/// use netportrait::{Error, Monitor};
///
/// let monitor = Monitor::default();
/// let progress = monitor.progress();
/// progress.part(0.5).advance(0.5)?;
/// assert_eq!(monitor.fraction_done(), 0.25);
///
/// monitor.cancel();
/// assert!(matches!(progress.check(), Err(Error::Interrupted)));
/// # Ok::<(), Error>(())
/// ```
#[derive(Debug, Default)]
pub struct Monitor {
    done: AtomicU64,
    cancelled: AtomicBool,
}

impl Monitor {
    /// The handle to pass to the job.
    pub fn progress(&self) -> Progress<'_> {
        Progress { monitor: Some(self), share: 1.0 }
    }

    /// How much of the job is done, from 0 to 1.
    pub fn fraction_done(&self) -> f64 {
        (self.done.load(Relaxed) as f64 / WHOLE).min(1.0)
    }

    /// Makes the job return [`Error::Interrupted`] soon.
    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }
}

/// The worker's end of a job, or of a share of one. Each routine reports fractions of its own
/// work, so routines nest without knowing of each other.
#[derive(Clone, Copy, Debug)]
pub struct Progress<'a> {
    monitor: Option<&'a Monitor>,
    share: f64,
}

impl Progress<'_> {
    /// For work that nobody watches.
    pub const NONE: Self = Self { monitor: None, share: 0.0 };

    /// The handle for a step that is `fraction` of this work.
    #[must_use]
    pub fn part(self, fraction: f64) -> Self {
        Self { share: self.share * fraction, ..self }
    }

    /// The handle for one of `count` equal steps.
    #[must_use]
    pub fn each_of(self, count: usize) -> Self {
        self.part(1.0 / count.max(1) as f64)
    }

    /// Records that a further `fraction` of this work is done, then [checks](Self::check).
    pub fn advance(self, fraction: f64) -> Result<()> {
        if let Some(monitor) = self.monitor {
            monitor.done.fetch_add((self.share * fraction * WHOLE) as u64, Relaxed);
        }
        self.check()
    }

    /// Fails once the job is cancelled. It costs one load.
    #[inline]
    pub fn check(self) -> Result<()> {
        match self.monitor {
            Some(monitor) if monitor.cancelled.load(Relaxed) => Err(Error::Interrupted),
            _ => Ok(()),
        }
    }
}
