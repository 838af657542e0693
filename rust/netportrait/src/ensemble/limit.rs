//! The limit on the time that a count may take.

use crate::{Error, Result};

/// A limit on the estimated time of a count that suits interactive use.
pub const DEFAULT_MAX_SECONDS: f64 = 60.0;

pub(super) fn check_positive(option: &'static str, value: f64) -> Result<()> {
    if value > 0.0 {
        return Ok(());
    }
    Err(Error::bad_option(option, format!("must be above 0, not {value}")))
}

/// The refusal of `work` that is estimated at more `seconds` than the limit.
pub(super) fn too_slow(work: &str, seconds: f64, max_seconds: f64) -> Error {
    let seconds = if seconds < 1e9 { format!("{seconds:.1}") } else { format!("{seconds:.0e}") };
    Error::too_large(format!(
        "{work} would take about {seconds} seconds, and the limit is {max_seconds}"
    ))
}
