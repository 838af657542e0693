//! Allocations that fail with an error instead of aborting the process.

use crate::{Error, Result};

/// `len` copies of `value`, for buffers that can be far larger than the input. `what` names the
/// buffer in the error.
pub fn try_filled<T: Clone>(value: T, len: u128, what: &'static str) -> Result<Vec<T>> {
    let refused = || Error::OutOfMemory { what, bytes: len.saturating_mul(size_of::<T>() as u128) };
    let len = usize::try_from(len).map_err(|_| refused())?;
    let mut buffer = Vec::new();
    buffer.try_reserve_exact(len).map_err(|_| refused())?;
    buffer.resize(len, value);
    Ok(buffer)
}
