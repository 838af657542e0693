//! Making [`Rows`] that may be large: on all threads, with memory that may be refused, and with an
//! eye on cancellation. Small rows are made on the calling thread, which touches no pool.
//!
//! Each thread owns a range of rows. It reads all the entries and keeps its own, so nothing is
//! locked, no buffer is needed beside the result, and the order within a row is that of the input.

use std::ops::Range;

use prefetch_index::prefetch_index;

use super::rows::{Adjacency, Rows, shrink};
use crate::memory::try_filled_in_parallel;
use crate::parallel::{deal, map_parts};
use crate::{Progress, Result};

/// Up to this many rows and values together, one thread is faster than several.
pub(super) const SERIAL_SIZE: usize = 1 << 21;

/// More threads than this would spend their time reading each other's entries.
const MAX_OWNERS: usize = 16;

/// Entries are handled in lots of this many, so that many cache misses can be under way at once.
const LOT: usize = 2048;
const LOOK_AHEAD: usize = 64;

pub(super) const WHAT: &str = "the graph";

impl<T: Copy + Default + Send + Sync> Rows<T> {
    /// As [`group`](Self::group), for at most `bound` entries that come `N` at a time.
    pub fn try_group<const N: usize>(
        len: usize,
        bound: usize,
        entries: impl Iterator<Item = [(u32, T); N]> + Clone + Sync,
        progress: Progress,
    ) -> Result<Self> {
        if len + bound <= SERIAL_SIZE {
            return Ok(Self::group(len, entries.flatten()));
        }
        Self::group_in_parallel(len, entries, progress)
    }

    fn group_in_parallel<const N: usize>(
        len: usize,
        entries: impl Iterator<Item = [(u32, T); N]> + Clone + Sync,
        progress: Progress,
    ) -> Result<Self> {
        let owners = rayon::current_num_threads().min(MAX_OWNERS);
        let mut starts = try_filled_in_parallel(0u32, len as u128 + 1, WHAT)?;
        // Row r's cursor sits at r + 1, where it comes to rest as the start of the next row.
        let cursors = &mut starts[1..];
        let size = len.div_ceil(owners).max(1);
        map_parts(cursors.chunks_mut(size).zip((0..).step_by(size)), |(counts, first)| {
            let rows = entries.clone().map(|entries| entries.map(|(row, _)| (row, ())));
            in_lots(rows, first..first + counts.len(), progress, |lot| {
                for (index, &(row, ())) in lot.iter().enumerate() {
                    lot.get(index + LOOK_AHEAD)
                        .inspect(|next| prefetch_index(&*counts, next.0 as usize));
                    counts[row as usize] += 1;
                }
            })
        })?;
        let mut total = 0;
        cursors.iter_mut().for_each(|cursor| total += std::mem::replace(cursor, total));

        let mut values = try_filled_in_parallel(T::default(), total.into(), WHAT)?;
        let shares = equal_shares(cursors, total as usize, owners);
        map_parts(dealt(shares, cursors, &mut values), |(share, cursors, values)| {
            in_lots(entries.clone(), share.rows, progress, |lot| {
                for index in 0..lot.len() {
                    lot.get(index + LOOK_AHEAD)
                        .inspect(|next| prefetch_index(&*cursors, next.0 as usize));
                    let cursor = &mut cursors[lot[index].0 as usize];
                    lot[index].0 = *cursor - share.values.start as u32;
                    *cursor += 1;
                }
                for (index, &(place, value)) in lot.iter().enumerate() {
                    lot.get(index + LOOK_AHEAD)
                        .inspect(|next| prefetch_index(&*values, next.0 as usize));
                    values[place as usize] = value;
                }
            })
        })?;
        Ok(Self::from_parts(starts, values))
    }

    /// As [`shrink_rows`](Self::shrink_rows).
    pub fn try_shrink_rows(
        mut self,
        edit: impl Fn(&mut [T]) -> usize + Sync,
        progress: Progress,
    ) -> Result<Self> {
        if self.len() + self.values().len() <= SERIAL_SIZE {
            self.shrink_rows(|_, row| edit(row));
            return Ok(self);
        }
        self.shrink_in_parallel(edit, progress)
    }

    fn shrink_in_parallel(
        self,
        edit: impl Fn(&mut [T]) -> usize + Sync,
        progress: Progress,
    ) -> Result<Self> {
        let (mut starts, mut values) = self.into_parts();
        let parts = 4 * rayon::current_num_threads();
        let shares = equal_shares(&starts[..starts.len() - 1], values.len(), parts);
        let parts = dealt(shares, &mut starts[1..], &mut values);
        let shrunk = map_parts(parts, |(share, ends, values)| {
            let edit = |_, row: &mut [T]| if progress.check().is_ok() { edit(row) } else { 0 };
            let kept = shrink(ends, values, share.values.start, edit);
            Ok((ends, share.values.start..share.values.start + kept))
        })?;
        let mut len = 0;
        for (ends, kept) in shrunk {
            progress.check()?;
            ends.iter_mut().for_each(|end| *end += len as u32);
            if kept.start != len {
                values.copy_within(kept.clone(), len);
            }
            len += kept.len();
        }
        values.truncate(len);
        Ok(Self::from_parts(starts, values).trimmed())
    }
}

impl Adjacency {
    /// As [`reversed`](Self::reversed).
    pub fn try_reversed(&self, progress: Progress) -> Result<Self> {
        let turned = self.entries().map(|(from, to)| [(to, from)]);
        Self::try_group(self.len(), self.values().len(), turned, progress)
    }
}

/// Consecutive rows, and where their values lie.
struct Share {
    rows: Range<usize>,
    values: Range<usize>,
}

/// Divides the rows that have these `starts` into `count` shares with about as many values each.
fn equal_shares(starts: &[u32], total: usize, count: usize) -> Vec<Share> {
    let first_row = |share: usize| match share {
        _ if share == count => starts.len(),
        _ => starts.partition_point(|&start| (start as usize) < total / count * share),
    };
    let start = |row: usize| starts.get(row).map_or(total, |&start| start as usize);
    let rows = (0..count).map(|share| first_row(share)..first_row(share + 1));
    rows.map(|rows| Share { values: start(rows.start)..start(rows.end), rows }).collect()
}

/// Gives each share its part of `by_row` and of `values`.
fn dealt<'a, 'b, T>(
    shares: Vec<Share>,
    mut by_row: &'a mut [u32],
    mut values: &'b mut [T],
) -> impl Iterator<Item = (Share, &'a mut [u32], &'b mut [T])> {
    shares.into_iter().map(move |share| {
        let (rows, len) = (share.rows.len(), share.values.len());
        (share, deal(&mut by_row, rows), deal(&mut values, len))
    })
}

/// Hands on the entries that belong to `rows`, with rows counted from the first of those.
#[inline(always)]
fn in_lots<T: Copy + Default, const N: usize>(
    entries: impl Iterator<Item = [(u32, T); N]>,
    rows: Range<usize>,
    progress: Progress,
    mut handle: impl FnMut(&mut [(u32, T)]),
) -> Result<()> {
    let (mut lot, mut len) = ([(0, T::default()); LOT], 0);
    let (first, count) = (rows.start as u32, rows.len() as u32);
    for entries in entries {
        for (row, value) in entries {
            let row = row.wrapping_sub(first);
            lot[len % LOT] = (row, value);
            len += usize::from(row < count);
        }
        if len + N > LOT {
            progress.check()?;
            handle(&mut lot[..std::mem::take(&mut len)]);
        }
    }
    handle(&mut lot[..len]);
    Ok(())
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};

    use super::*;
    use crate::testing::on_threads;

    #[test]
    fn threads_make_the_rows_that_one_makes() {
        let mut rng = ChaCha8Rng::seed_from_u64(1);
        for (len, count) in [(1, 6000), (7, 6000), (9000, 50_000), (6000, 3), (6000, 0)] {
            let skewed =
                |_| ((rng.random::<f64>().powi(3) * len as f64) as u32, rng.random::<u8>());
            let entries: Vec<(u32, u8)> = (0..count).map(skewed).collect();
            let halve = |row: &mut [u8]| {
                row.reverse();
                row.len() / 2
            };
            let mut expected = Rows::group(len, entries.iter().copied());
            expected.shrink_rows(|_, row| halve(row));
            for threads in [1, 3] {
                let found = on_threads(threads, || {
                    Rows::group_in_parallel(
                        len,
                        entries.iter().map(|&entry| [entry]),
                        Progress::NONE,
                    )?
                    .shrink_in_parallel(halve, Progress::NONE)
                });
                assert!(found.unwrap() == expected);
            }
        }
    }
}
