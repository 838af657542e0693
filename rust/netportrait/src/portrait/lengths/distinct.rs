//! The set of distinct path lengths, gathered from many threads within a memory budget.
//!
//! Lengths are dealt into buckets of adjacent values, which are then sorted one by one in the cache.
//! If more are distinct than the budget holds, the `level` rises until they fit. Level 1 rounds each
//! length down to eleven digits, and each level above keeps half as many of the rounded ones, by a hash.
//! That sample depends on the lengths alone: not on their order, nor on the threads or machines that
//! found them.

use std::sync::atomic::{AtomicBool, AtomicIsize, AtomicU32, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use fearless_simd::{Level, dispatch};
use prefetch_index::prefetch_index;
use rayon::prelude::*;

use super::locator::Locator;
use super::sort::{keep_if, sort_distinct};
use crate::parallel::share_out;
use crate::{Error, Progress, Result};

const BUCKET_SIZE: usize = 1 << 13;
const MAX_BUCKETS: usize = 512;

/// How many lengths a worker saves up for a bucket before it takes the lock.
const PARCEL: usize = 64;

/// A worker remembers this many recent lengths. With integer weights, nearly all are repeats.
const RECENT: usize = 1 << 12;

/// Lengths go through a worker in chunks of this many. After one with few repeats, this many more
/// are not checked.
const CHUNK: usize = 2048;
const RESTS: usize = 7;

/// Lengths that agree but for these last bits are sampled as one, so that rounding errors do not
/// give a length several chances.
const NOISE_BITS: u32 = 16;

/// A tolerance that joins neighbours among lengths without those bits.
pub const NOISE: f64 = f64::EPSILON * (2 << NOISE_BITS) as f64;

const MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;

/// The distinct shortest-path lengths of some graphs, or an unbiased sample of them. Bins are
/// quantiles of these.
#[derive(Clone, Debug, PartialEq)]
pub struct DistinctLengths {
    /// The bits of the positive lengths, in increasing order within and across the pieces.
    pub(super) pieces: Vec<Vec<u64>>,
    pub(super) level: u32,
    pub(super) longest: f64,
}

impl DistinctLengths {
    /// The positive lengths, the sampling level and the longest length:
    /// the form in which a set travels between processes.
    pub fn to_parts(&self) -> (Vec<f64>, u32, f64) {
        (self.pieces.concat().into_iter().map(f64::from_bits).collect(), self.level, self.longest)
    }

    /// The set that [`to_parts`](Self::to_parts) took apart.
    pub fn from_parts(lengths: &[f64], level: u32, longest: f64) -> Result<Self> {
        let pieces = lengths.chunks(BUCKET_SIZE).map(|piece| bytemuck::cast_slice(piece).to_vec());
        if lengths.is_sorted() && lengths.iter().all(|&length| length > 0.0) {
            return Ok(Self { pieces: pieces.collect(), level, longest });
        }
        Err(Error::invalid("distinct lengths must be positive and in order"))
    }

    /// How many lengths each of these stands for.
    pub(super) fn one_in(&self) -> f64 {
        f64::from(self.level.saturating_sub(1)).exp2()
    }

    /// The set that one search of the graphs behind both would give under a `memory` budget.
    pub(crate) fn union(&self, other: &Self, memory: usize, progress: Progress) -> Result<Self> {
        let pieces: Vec<&[f64]> = self
            .pieces
            .iter()
            .chain(&other.pieces)
            .map(|piece| bytemuck::cast_slice(piece))
            .collect();
        let pilot = pieces.iter().flat_map(|piece| piece.iter().step_by(BUCKET_SIZE / 16));
        let expected = pieces.iter().map(|piece| piece.len()).sum();
        let collector = Collector::new(expected, pilot.copied().collect(), memory);
        collector.level.store(self.level.max(other.level), Relaxed);
        share_out(
            pieces.len(),
            usize::MAX,
            || collector.feeder(),
            |feeder, index| feeder.add(pieces[index], progress),
        )?;
        collector.finish(self.longest.max(other.longest), progress)
    }

    /// Puts all lengths in one piece, which [`merge`](Self::merge) needs.
    pub(super) fn flattened(self) -> Self {
        Self { pieces: vec![self.pieces.concat()], ..self }
    }

    /// Merges two flat sets that are not samples. Repeats stay, as runs absorb them later.
    pub(super) fn merge(&self, other: &Self) -> Self {
        let (a, b) = (&self.pieces[0], &other.pieces[0]);
        let mut merged = vec![0; a.len() + b.len()];
        // Working from both ends gives the processor two chains of comparisons to overlap.
        let (mut i, mut j, mut end_i, mut end_j) = (0, 0, a.len(), b.len());
        for _ in 0..a.len().min(b.len()) {
            let (front, back) = (a[i] <= b[j], a[end_i - 1] > b[end_j - 1]);
            merged[i + j] = a[i].min(b[j]);
            merged[end_i + end_j - 1] = a[end_i - 1].max(b[end_j - 1]);
            (i, j) = (i + usize::from(front), j + usize::from(!front));
            (end_i, end_j) = (end_i - usize::from(back), end_j - usize::from(!back));
        }
        for slot in &mut merged[i + j..end_i + end_j] {
            let from_a = j == end_j || (i < end_i && a[i] <= b[j]);
            *slot = if from_a { a[i] } else { b[j] };
            (i, j) = (i + usize::from(from_a), j + usize::from(!from_a));
        }
        Self { pieces: vec![merged], level: 0, longest: self.longest.max(other.longest) }
    }
}

#[derive(Default)]
struct Bucket {
    values: Vec<u64>,
    /// How many of the first values are sorted and distinct.
    sorted: usize,
}

pub struct Collector {
    locator: Locator,
    buckets: Vec<Mutex<Bucket>>,
    /// What a bucket is expected to hold.
    share: usize,
    /// Workers report late, so this can be a little low, or even below 0.
    stored: AtomicIsize,
    level: AtomicU32,
    /// Whether a bucket was refused memory, and lost lengths.
    is_refused: AtomicBool,
    /// The most distinct lengths that may stay. Half as many again are stored before repeats go.
    capacity: usize,
}

impl Collector {
    /// How many buckets suit `expected` lengths.
    pub fn num_buckets(expected: usize) -> usize {
        (expected / BUCKET_SIZE).clamp(1, MAX_BUCKETS)
    }

    /// How many distinct lengths a budget of `memory` bytes keeps without sampling. With the repeats
    /// in between, they take half of it.
    pub fn capacity(memory: usize) -> usize {
        memory / 2 / size_of::<f64>() * 2 / 3
    }

    /// The `pilot` lengths only balance the buckets; the result does not depend on them.
    pub fn new(expected: usize, mut pilot: Vec<f64>, memory: usize) -> Self {
        let capacity = Self::capacity(memory);
        let wanted = Self::num_buckets(expected.min(capacity));
        pilot.retain(|&length| length > 0.0);
        pilot.sort_unstable_by_key(|length| length.to_bits());
        let mut splitters: Vec<f64> =
            (1..wanted).filter_map(|i| pilot.get(i * pilot.len() / wanted).copied()).collect();
        // Lengths that round to one must meet in one bucket.
        splitters.iter_mut().for_each(|at| *at = f64::from_bits(rounded(at.to_bits())));
        splitters.insert(0, 0f64.next_up());
        splitters.push(f64::INFINITY);
        splitters.dedup();
        // With room for the pilot's error, since the allocator keeps outgrown buffers for a while.
        let share = expected.min(capacity / 2 * 3) / wanted / 8 * 9;
        let buckets = (0..=splitters.len()).map(|_| Mutex::default()).collect();
        Self {
            locator: Locator::new(splitters),
            buckets,
            share,
            stored: 0.into(),
            level: 0.into(),
            is_refused: false.into(),
            capacity,
        }
    }

    pub fn feeder(&self) -> Feeder<'_> {
        let parcels = vec![[0; PARCEL]; self.buckets.len()];
        Feeder {
            collector: self,
            recent: Box::new([0; RECENT]),
            parcels,
            rests: 0,
            unreported: 0,
            filled: vec![0; self.buckets.len()],
        }
    }

    /// Call once every feeder is dropped.
    pub fn finish(self, longest: f64, progress: Progress) -> Result<DistinctLengths> {
        self.check_complete()?;
        self.thin(|level| {
            let tidy = |scratch: &mut _, index| self.tidy(index, level, scratch, progress);
            (0..self.buckets.len()).into_par_iter().map_init(Vec::new, tidy).sum()
        })?;
        let pieces =
            (0..self.buckets.len()).map(|index| std::mem::take(&mut self.bucket(index).values));
        Ok(DistinctLengths { pieces: pieces.collect(), level: self.level.load(Relaxed), longest })
    }

    fn check_complete(&self) -> Result<()> {
        if self.is_refused.load(Relaxed) {
            let bytes = (self.share * self.buckets.len() * size_of::<f64>()) as u128;
            return Err(Error::OutOfMemory { what: "the list of distinct path lengths", bytes });
        }
        Ok(())
    }

    fn bucket(&self, index: usize) -> MutexGuard<'_, Bucket> {
        self.buckets[index].lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Returns how many lengths were stored. Zeros go to the first bucket and the infinite lengths of
    /// missing paths to the last, and neither is.
    fn deliver(&self, index: usize, parcel: &[u64]) -> usize {
        if index == 0 || index == self.buckets.len() - 1 {
            return 0;
        }
        let values = &mut self.bucket(index).values;
        if values.capacity() - values.len() < parcel.len() {
            // Once a bucket has shown that its lengths do not repeat, it gets its whole share.
            let share = if values.is_empty() { 0 } else { self.share.saturating_sub(values.len()) };
            if values.try_reserve_exact(share.max(values.len() / 4 + 16 * PARCEL)).is_err() {
                self.is_refused.store(true, Relaxed);
                return 0;
            }
        }
        values.extend_from_slice(parcel);
        // Giving up the lock waits for these stores, so the next parcel's place is fetched now.
        (0..=PARCEL).step_by(8).for_each(|ahead| prefetch_index(&*values, values.len() + ahead));
        parcel.len()
    }

    /// Raises the level until the distinct lengths fit. More can only arrive, so a level that is too
    /// low now is too low for good.
    fn thin(&self, count_at: impl Fn(u32) -> Result<usize>) -> Result<()> {
        loop {
            let level = self.level.load(Relaxed);
            if count_at(level)? <= self.capacity {
                return Ok(());
            }
            self.level.fetch_max(level + 1, Relaxed);
        }
    }

    /// Leaves a bucket with its distinct lengths at `level`, and returns their number.
    fn tidy(
        &self,
        index: usize,
        level: u32,
        scratch: &mut Vec<u64>,
        progress: Progress,
    ) -> Result<usize> {
        progress.check()?;
        let Bucket { values, sorted } = &mut *self.bucket(index);
        let (before, was_sorted) = (values.len(), values.len() == *sorted);
        keep_sample(values, level);
        if !was_sorted {
            sort_distinct(values, scratch);
        } else if level > 0 {
            values.dedup();
        }
        *sorted = values.len();
        self.stored.fetch_sub((before - values.len()) as isize, Relaxed);
        Ok(values.len())
    }
}

/// One worker's way into a [`Collector`]. Dropping it delivers what it still holds.
pub struct Feeder<'a> {
    collector: &'a Collector,
    recent: Box<[u64; RECENT]>,
    parcels: Vec<[u64; PARCEL]>,
    filled: Vec<u8>,
    /// How many chunks are to pass without a look at `recent`.
    rests: usize,
    /// Lengths delivered that `stored` does not count yet.
    unreported: usize,
}

impl Feeder<'_> {
    pub fn add(&mut self, lengths: &[f64], progress: Progress) -> Result<()> {
        let collector = self.collector;
        let (mut fresh, mut indices) = (Vec::new(), Vec::new());
        for lengths in lengths.chunks(CHUNK) {
            progress.check().and_then(|()| collector.check_complete())?;
            fresh.clear();
            fresh.extend_from_slice(bytemuck::cast_slice(lengths));
            keep_sample(&mut fresh, collector.level.load(Relaxed));
            self.drop_recent(&mut fresh);

            // In a loop of their own, the lookups need not wait for the stores.
            indices.clear();
            indices
                .extend(fresh.iter().map(|&bits| collector.locator.locate(f64::from_bits(bits))));
            let parcels = &mut self.parcels[..];
            let filled = &mut self.filled[..parcels.len()];
            for (&bits, &index) in fresh.iter().zip(&indices) {
                let slot = usize::from(filled[index]) % PARCEL;
                parcels[index][slot] = bits;
                filled[index] = ((slot + 1) % PARCEL) as u8;
                if slot + 1 == PARCEL {
                    self.unreported += collector.deliver(index, &parcels[index]);
                }
            }
            if self.unreported < CHUNK {
                continue;
            }
            let stored =
                collector.stored.fetch_add(std::mem::take(&mut self.unreported) as isize, Relaxed);
            if stored > collector.capacity as isize / 2 * 3 {
                self.flush();
                // Other workers that come here take turns with this one, bucket by bucket.
                collector.thin(|level| {
                    let mut scratch = Vec::new();
                    (0..self.filled.len())
                        .map(|index| collector.tidy(index, level, &mut scratch, progress))
                        .sum()
                })?;
            }
        }
        Ok(())
    }

    fn drop_recent(&mut self, lengths: &mut Vec<u64>) {
        if self.rests > 0 {
            self.rests -= 1;
            return;
        }
        let (before, recent) = (lengths.len(), &mut *self.recent);
        lengths.retain(|&bits| {
            let slot = &mut recent
                [(bits.wrapping_mul(MULTIPLIER) >> (u64::BITS - RECENT.ilog2())) as usize];
            let is_new = *slot != bits;
            if is_new {
                *slot = bits;
            }
            is_new
        });
        if 2 * lengths.len() > before {
            self.rests = RESTS;
        }
    }

    fn flush(&mut self) {
        for (index, filled) in self.filled.iter_mut().enumerate().filter(|(_, filled)| **filled > 0)
        {
            self.unreported += self
                .collector
                .deliver(index, &self.parcels[index][..std::mem::take(filled).into()]);
        }
        self.collector.stored.fetch_add(std::mem::take(&mut self.unreported) as isize, Relaxed);
    }
}

impl Drop for Feeder<'_> {
    fn drop(&mut self) {
        self.flush();
    }
}

/// Leaves the lengths that stay at a `level`.
fn keep_sample(lengths: &mut Vec<u64>, level: u32) {
    if level > 0 {
        // Apart from the moves, the hashing runs in vectors. A length that goes becomes a NaN.
        let most = u64::MAX >> (level - 1).min(63);
        dispatch!(Level::new(), _ => for bits in lengths.iter_mut() {
            let mixed = rounded(*bits).div_ceil(1 << NOISE_BITS).wrapping_mul(MULTIPLIER);
            let stays = (mixed ^ (mixed >> 32)).wrapping_mul(MULTIPLIER) <= most;
            *bits = if stays { rounded(*bits) } else { u64::MAX };
        });
        keep_if(lengths, |bits| bits != u64::MAX);
    }
}

/// The least of the lengths that are the same without their noise bits. Zero and infinity stay.
#[inline(always)]
fn rounded(bits: u64) -> u64 {
    let half = 1 << (NOISE_BITS - 1);
    let least = ((bits + half) >> NOISE_BITS << NOISE_BITS).saturating_sub(half);
    if bits == f64::INFINITY.to_bits() { bits } else { least.max(bits.min(1)) }
}
