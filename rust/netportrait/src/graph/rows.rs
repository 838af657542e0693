//! Lists of lists in two flat arrays.

use std::ops::{Index, Range};

use prefetch_index::prefetch_index;

/// So many unused places are not worth a copy.
const SLACK: usize = 128;

/// One row of values for each node, in compressed sparse row form.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Rows<T> {
    starts: Vec<u32>,
    values: Vec<T>,
}

/// Each node's neighbours.
pub(crate) type Adjacency = Rows<u32>;

impl<T: Copy + Default> Rows<T> {
    pub fn with_capacity(rows: usize, values: usize) -> Self {
        let mut starts = Vec::with_capacity(rows + 1);
        starts.push(0);
        Self { starts, values: Vec::with_capacity(values) }
    }

    pub fn from_parts(starts: Vec<u32>, values: Vec<T>) -> Self {
        Self { starts, values }
    }

    /// Groups `(row, value)` entries by a counting sort, which keeps their order within a row.
    pub fn group(len: usize, entries: impl Iterator<Item = (u32, T)> + Clone) -> Self {
        // Row r's cursor sits at r + 1, where it comes to rest as the start of the next row.
        let mut starts = vec![0u32; len + 2];
        entries.clone().for_each(|(row, _)| starts[row as usize + 2] += 1);
        let mut total = 0;
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        let mut values = vec![T::default(); total as usize];
        entries.for_each(|(row, value)| {
            let cursor = &mut starts[row as usize + 1];
            values[*cursor as usize] = value;
            *cursor += 1;
        });
        starts.pop();
        Self { starts, values }
    }

    pub fn push_row(&mut self, row: impl IntoIterator<Item = T>) {
        self.extend(row);
        self.end_row();
    }

    #[inline]
    pub fn extend(&mut self, values: impl IntoIterator<Item = T>) {
        self.values.extend(values);
    }

    /// Adds a value to the row that [`end_row`](Self::end_row) will close.
    #[inline]
    pub fn push(&mut self, value: T) {
        self.values.push(value);
    }

    /// Adds the values that pass `keep`, without a branch on the answer.
    #[inline(always)]
    pub fn push_those(
        &mut self,
        values: impl ExactSizeIterator<Item = T>,
        keep: impl Fn(T) -> bool,
    ) {
        let mut len = self.values.len();
        self.values.resize(len + values.len(), T::default());
        let slots = &mut self.values[..];
        for value in values {
            slots[len] = value;
            len += usize::from(keep(value));
        }
        self.values.truncate(len);
    }

    #[inline]
    pub fn end_row(&mut self) {
        self.starts.push(self.values.len() as u32);
    }

    /// Edits each row in place and keeps as many of its first values as `edit` returns.
    pub fn shrink_rows(&mut self, edit: impl FnMut(u32, &mut [T]) -> usize) {
        let kept = shrink(&mut self.starts[1..], &mut self.values, 0, edit);
        self.values.truncate(kept);
    }

    /// Gives back the room that no value took, if that is much.
    pub fn trimmed(mut self) -> Self {
        fn trim<T>(buffer: &mut Vec<T>) {
            if buffer.capacity() > 2 * buffer.len() + SLACK {
                buffer.shrink_to_fit();
            }
        }
        trim(&mut self.starts);
        trim(&mut self.values);
        self
    }

    pub fn into_parts(self) -> (Vec<u32>, Vec<T>) {
        (self.starts, self.values)
    }

    pub fn map<U>(&self, convert: impl FnMut(T) -> U) -> Rows<U> {
        let values = self.values.iter().copied().map(convert).collect();
        Rows { starts: self.starts.clone(), values }
    }

    /// The number of rows.
    #[inline]
    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    /// All rows, end to end.
    #[inline]
    pub fn values(&self) -> &[T] {
        &self.values
    }

    /// Where a row lies in [`values`](Self::values).
    #[inline(always)]
    pub fn span(&self, row: u32) -> Range<usize> {
        self.starts[row as usize] as usize..self.starts[row as usize + 1] as usize
    }

    /// Asks for where a row lies to be brought into the cache.
    #[inline(always)]
    pub fn prefetch_span(&self, row: u32) {
        prefetch_index(&self.starts, row as usize);
    }

    /// Asks for the start of a row to be brought into the cache.
    #[inline(always)]
    pub fn prefetch_row(&self, row: u32) {
        prefetch_index(&self.values, self.starts[row as usize] as usize);
    }

    /// A longest row: in an adjacency, a node with the most arcs.
    pub fn hub(&self) -> u32 {
        (0..self.len() as u32).max_by_key(|&row| self.span(row).len()).unwrap_or(0)
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[T]> + Clone {
        self.starts.windows(2).map(|ends| &self.values[ends[0] as usize..ends[1] as usize])
    }

    /// Every `(row, value)`, row by row.
    pub fn entries(&self) -> impl Iterator<Item = (u32, T)> + Clone {
        (0..).zip(self.iter()).flat_map(|(row, values)| values.iter().map(move |&v| (row, v)))
    }
}

impl<T: Copy + Default> Index<u32> for Rows<T> {
    type Output = [T];

    #[inline(always)]
    fn index(&self, row: u32) -> &[T] {
        &self.values[self.span(row)]
    }
}

impl Adjacency {
    /// The same arcs, turned round. Each row comes out in increasing order.
    pub fn reversed(&self) -> Self {
        Self::group(self.len(), self.entries().map(|(from, to)| (to, from)))
    }
}

/// [`Rows::shrink_rows`] for the rows that have these `ends`, and whose `values` begin at `offset`.
/// Afterwards the ends count from the first of `values`. Returns the last.
pub(super) fn shrink<T: Copy>(
    ends: &mut [u32],
    values: &mut [T],
    offset: usize,
    mut edit: impl FnMut(u32, &mut [T]) -> usize,
) -> usize {
    let (mut start, mut kept) = (0, 0);
    for (row, end) in ends.iter_mut().enumerate() {
        let len = edit(row as u32, &mut values[start..*end as usize - offset]);
        if kept != start {
            values.copy_within(start..start + len, kept);
        }
        kept += len;
        start = *end as usize - offset;
        *end = kept as u32;
    }
    kept
}
