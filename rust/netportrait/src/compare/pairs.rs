//! Which pairs of a collection are compared, and where each value goes.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

use crate::memory::try_with_capacity;
use crate::parallel::share_out;
use crate::{Error, Progress, Result};

/// Mirroring goes in squares of this side, which stay in the cache.
const TILE: usize = 64;

/// A result is cleared in steps of this many values, between which it can be cancelled.
const CLEARED: usize = 1 << 22;

/// The pairs to compare among `n` items, and the layout of the result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Pairs {
    /// The symmetric `n` by `n` matrix, row by row.
    Square,
    /// Its upper triangle without the diagonal, row by row, as in SciPy's `pdist`.
    Condensed,
    /// A row for each of the first so many items, with a column for each of the others.
    Split(usize),
    /// Each item with the next.
    Consecutive,
}

impl Pairs {
    /// The layout that holds these pairs among the items at some increasing `positions`.
    pub(super) fn among(self, positions: &[usize]) -> Self {
        match self {
            Self::Square | Self::Condensed => Self::Condensed,
            Self::Split(first) => Self::Split(positions.partition_point(|&item| item < first)),
            Self::Consecutive => Self::Consecutive,
        }
    }

    /// The later items that item `i` of `n` is compared with, and where the first value goes.
    fn row(self, n: usize, i: usize) -> (Range<usize>, usize) {
        match self {
            Self::Square => (i + 1..n, i * n + i + 1),
            Self::Condensed => (i + 1..n, i * n - i * (i + 1) / 2),
            Self::Split(first) => (if i < first { first..n } else { n..n }, i * (n - first)),
            Self::Consecutive => (i + 1..n.min(i + 2), i),
        }
    }
}

/// The values of one item with some of its partners.
pub struct Line<'a> {
    pub item: usize,
    pub partners: Range<usize>,
    pub values: &'a mut [f64],
}

impl<'a> Line<'a> {
    fn cut(self, len: usize) -> impl Iterator<Item = Line<'a>> {
        let Self { item, partners, values } = self;
        let starts = partners.step_by(len).zip(values.chunks_mut(len));
        starts.map(move |(j, values)| Line { item, partners: j..j + values.len(), values })
    }
}

/// A result in the making.
#[derive(Debug)]
pub struct Grid {
    pairs: Pairs,
    items: usize,
    values: Vec<f64>,
}

impl Grid {
    pub fn new(pairs: Pairs, items: usize, progress: Progress) -> Result<Self> {
        let n = items as u128;
        let len = match pairs {
            Pairs::Square => n * n,
            Pairs::Condensed => n * n.saturating_sub(1) / 2,
            Pairs::Split(first) if first <= items => first as u128 * (n - first as u128),
            Pairs::Split(first) => {
                return Err(Error::invalid(format!("cannot split {items} items after {first}")));
            }
            Pairs::Consecutive => n.saturating_sub(1),
        };
        let mut values = try_with_capacity(len, "the matrix of divergences")?;
        // Most of the time goes to the system's zeroing of new pages, which threads can share.
        while len as usize - values.len() > CLEARED {
            progress.check()?;
            values.par_extend(rayon::iter::repeat_n(0.0, CLEARED));
        }
        values.resize(len as usize, 0.0);
        Ok(Self { pairs, items, values })
    }

    /// How many values are to be computed.
    pub fn num_pairs(&self) -> usize {
        match self.pairs {
            Pairs::Square => (self.values.len() - self.items) / 2,
            _ => self.values.len(),
        }
    }

    /// Takes over the `values` that were found for the items at some `positions`, laid out as `pairs`.
    pub fn place(&mut self, positions: &[usize], pairs: Pairs, values: &[f64]) {
        for (i, &item) in positions.iter().enumerate() {
            let (found, from) = pairs.row(positions.len(), i);
            let (wanted, to) = self.pairs.row(self.items, item);
            for (partner, &value) in positions[found].iter().zip(values.iter().skip(from)) {
                if wanted.contains(partner) {
                    self.values[to + partner - wanted.start] = value;
                }
            }
        }
    }

    /// Each `(i, partners, position)` that has pairs within a `block` of first and second items.
    pub fn rows_in(
        &self,
        block: [&Range<usize>; 2],
    ) -> impl Iterator<Item = (usize, Range<usize>, usize)> + use<> {
        let ([firsts, seconds], pairs, items) = (block.map(Range::clone), self.pairs, self.items);
        firsts.filter_map(move |i| {
            let (all, position) = pairs.row(items, i);
            let some = all.start.max(seconds.start)..all.end.min(seconds.end);
            (!some.is_empty()).then(|| (i, some.clone(), position + some.start - all.start))
        })
    }

    /// The places for the values of those rows.
    pub fn lines(&mut self, block: [&Range<usize>; 2]) -> impl Iterator<Item = Line<'_>> + use<'_> {
        let rows = self.rows_in(block);
        let (mut rest, mut passed) = (&mut self.values[..], 0);
        rows.map(move |(item, partners, position)| {
            let from_here = &mut std::mem::take(&mut rest)[position - passed..];
            let (values, later) = from_here.split_at_mut(partners.len());
            (rest, passed) = (later, position + partners.len());
            Line { item, partners, values }
        })
    }

    /// Computes the pairs within `block` in parallel, up to `task_size` of one row at a time.
    /// `progress` stands for all pairs of the grid.
    pub fn fill<State: Send>(
        &mut self,
        block: [&Range<usize>; 2],
        task_size: usize,
        progress: Progress,
        new_state: impl Fn() -> State + Sync,
        value: impl Fn(&mut State, usize, usize) -> Result<f64> + Sync,
    ) -> Result<()> {
        let num_pairs = self.num_pairs();
        let count = self.rows_in(block).map(|(_, partners, _)| partners.len().div_ceil(task_size));
        let tasks = Mutex::new(self.lines(block).flat_map(|line| line.cut(task_size)));
        share_out(count.sum(), usize::MAX, new_state, |state, _| {
            let task = tasks.lock().unwrap_or_else(PoisonError::into_inner).next();
            let Some(Line { item, partners, values }) = task else { return Ok(()) };
            for (partner, slot) in partners.zip(values.iter_mut()) {
                progress.check()?;
                *slot = value(state, item, partner)?;
            }
            progress.advance(values.len() as f64 / num_pairs as f64)
        })
        .map(drop)
    }

    /// The values, with those of a square copied below its diagonal.
    pub fn finish(mut self, progress: Progress) -> Result<Vec<f64>> {
        if self.pairs == Pairs::Square && self.items > 0 {
            let rows = self.values.chunks_mut(self.items).enumerate();
            let (mut lower, upper): (Vec<_>, Vec<_>) =
                rows.map(|(i, row)| row.split_at_mut(i)).unzip();
            lower.par_chunks_mut(TILE).with_max_len(1).try_for_each(|band| {
                // A row's lower part is as long as its number.
                for left in (0..band[band.len() - 1].len()).step_by(TILE) {
                    for row in band.iter_mut() {
                        let i = row.len();
                        (left..i.min(left + TILE)).for_each(|j| row[j] = upper[j][i - j]);
                    }
                }
                progress.check()
            })?;
        }
        Ok(self.values)
    }
}
