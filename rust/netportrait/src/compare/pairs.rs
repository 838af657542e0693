//! Which pairs of a collection are compared, and where each value goes.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use crate::parallel::share_out;
use crate::{Error, Progress, Result, try_filled};

/// Mirroring goes in squares of this side, which stay in the cache.
const TILE: usize = 64;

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

/// A result in the making.
#[derive(Debug)]
pub struct Grid {
    pairs: Pairs,
    items: usize,
    values: Vec<f64>,
}

impl Grid {
    pub fn new(pairs: Pairs, items: usize) -> Result<Self> {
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
        Ok(Self { pairs, items, values: try_filled(0.0, len, "the matrix of divergences")? })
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
    ) -> impl Iterator<Item = (usize, Range<usize>, usize)> {
        let [firsts, seconds] = block.map(Range::clone);
        firsts.filter_map(move |i| {
            let (all, position) = self.pairs.row(self.items, i);
            let some = all.start.max(seconds.start)..all.end.min(seconds.end);
            (!some.is_empty()).then(|| (i, some.clone(), position + some.start - all.start))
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
        let rows: Vec<_> = self.rows_in(block).collect();
        let num_pairs = if self.pairs == Pairs::Square {
            (self.values.len() - self.items) / 2
        } else {
            self.values.len()
        };
        let (mut rest, mut passed, mut tasks) = (&mut self.values[..], 0, Vec::new());
        for (i, partners, position) in rows {
            let (row, later) = rest[position - passed..].split_at_mut(partners.len());
            (rest, passed) = (later, position + partners.len());
            let starts = partners.step_by(task_size);
            tasks.extend(
                starts.zip(row.chunks_mut(task_size)).map(|(j, slots)| (i, j, Mutex::new(slots))),
            );
        }
        share_out(tasks.len(), usize::MAX, new_state, |state, task| {
            let (i, first_partner, slots) = &tasks[task];
            let mut slots = slots.lock().unwrap_or_else(PoisonError::into_inner);
            for (j, slot) in (*first_partner..).zip(slots.iter_mut()) {
                *slot = value(state, *i, j)?;
            }
            progress.advance(slots.len() as f64 / num_pairs as f64)
        })
        .map(drop)
    }

    pub fn finish(mut self, progress: Progress) -> Result<Vec<f64>> {
        let n = if self.pairs == Pairs::Square { self.items } else { 0 };
        for top in (0..n).step_by(TILE) {
            progress.check()?;
            for left in (0..=top).step_by(TILE) {
                for i in top..n.min(top + TILE) {
                    (left..i.min(left + TILE))
                        .for_each(|j| self.values[i * n + j] = self.values[j * n + i]);
                }
            }
        }
        Ok(self.values)
    }
}
