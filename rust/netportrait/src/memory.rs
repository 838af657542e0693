//! Allocations that fail with an error instead of ending the process.

use std::sync::LazyLock;

use rayon::prelude::*;
use sysinfo::System;

use crate::{Error, Result};

/// Requests below this many bytes are not held against the memory that is installed.
const MODEST: u128 = 1 << 26;

/// So many bytes are taken to be there without asking.
const TRIFLING: usize = 1 << 24;

/// One thread fills a buffer of up to this many bytes.
const FILLED_ALONE: usize = 1 << 22;

/// `len` copies of `value`, for buffers that can be far larger than the input. `what` names the
/// buffer in the error.
pub fn try_filled<T: Clone>(value: T, len: u128, what: &'static str) -> Result<Vec<T>> {
    let mut buffer = try_with_capacity(len, what)?;
    buffer.resize(len as usize, value);
    Ok(buffer)
}

/// As [`try_filled`], on all threads. Most of the time goes to the system's zeroing of new pages.
pub(crate) fn try_filled_in_parallel<T: Clone + Send>(
    value: T,
    len: u128,
    what: &'static str,
) -> Result<Vec<T>> {
    let mut buffer = try_with_capacity(len, what)?;
    if len as usize * size_of::<T>() <= FILLED_ALONE {
        buffer.resize(len as usize, value);
    } else {
        buffer.par_extend(rayon::iter::repeat_n(value, len as usize));
    }
    Ok(buffer)
}

/// An empty list with room for `len` values.
pub(crate) fn try_with_capacity<T>(len: u128, what: &'static str) -> Result<Vec<T>> {
    let bytes = len.saturating_mul(size_of::<T>() as u128);
    check_installed(bytes, what)?;
    let mut buffer = Vec::new();
    match usize::try_from(len).map(|len| buffer.try_reserve_exact(len)) {
        Ok(Ok(())) => Ok(buffer),
        _ => Err(Error::OutOfMemory { what, bytes }),
    }
}

/// Fails unless `bytes` can be had now. A step that makes many buffers asks once for their sum.
pub(crate) fn check_room(bytes: usize, what: &'static str) -> Result<()> {
    if bytes > TRIFLING {
        // Without the black box, the compiler would drop an allocation that nothing reads.
        std::hint::black_box(try_with_capacity::<u8>(bytes as u128, what)?);
    }
    Ok(())
}

/// Makes room for `more` values at the end of a list that keeps growing.
pub(crate) fn try_reserve<T>(buffer: &mut Vec<T>, more: usize, what: &'static str) -> Result<()> {
    let bytes = (buffer.len() as u128 + more as u128) * size_of::<T>() as u128;
    check_installed(bytes, what)?;
    buffer.try_reserve(more).map_err(|_| Error::OutOfMemory { what, bytes })
}

/// Fails if the machine does not have so many `bytes`. A system that overcommits would grant them,
/// and kill the process once it used them.
pub(crate) fn check_installed(bytes: u128, what: &'static str) -> Result<()> {
    static INSTALLED: LazyLock<u128> = LazyLock::new(installed);
    if bytes > MODEST && bytes > *INSTALLED {
        return Err(Error::OutOfMemory { what, bytes });
    }
    Ok(())
}

/// The bytes of memory and swap space that this machine or container has.
fn installed() -> u128 {
    let Ok(mut system) = System::new() else { return u128::MAX };
    system.refresh_memory();
    match system.cgroup_limits().map_or(system.total_memory(), |limits| limits.total_memory) {
        0 => u128::MAX, // the system does not tell
        memory => u128::from(memory) + u128::from(system.total_swap()),
    }
}
