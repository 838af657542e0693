//! The rows of a portrait, in memory that follows the cells that are occupied.

use crate::graph::Rows;

/// Past this many rows, the empty ones are left out if fewer than one in so many has a cell. A small
/// graph may be put into 100,000 bins.
const MAX_PLAIN_ROWS: usize = 1024;
const SPARSE: usize = 4;

/// Equal rows are stored alike.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Cells<T> {
    num_rows: usize,
    stored: Rows<T>,
    /// The numbers of the stored rows, unless all are stored.
    numbers: Option<Box<[u32]>>,
}

impl<T: Copy + Default> Cells<T> {
    pub fn new(rows: Rows<T>) -> Self {
        let (num_rows, occupied) =
            (rows.len(), (0..).zip(rows.iter()).filter(|(_, row)| !row.is_empty()));
        if num_rows <= MAX_PLAIN_ROWS || SPARSE * occupied.clone().count() >= num_rows {
            drop(occupied);
            return Self { num_rows, stored: rows.trimmed(), numbers: None };
        }
        let numbers: Box<[u32]> = occupied.map(|(number, _)| number).collect();
        let mut stored = Rows::with_capacity(numbers.len(), rows.values().len());
        numbers.iter().for_each(|&number| stored.push_row(rows[number].iter().copied()));
        Self { num_rows, stored, numbers: Some(numbers) }
    }

    pub fn num_rows(&self) -> usize {
        self.num_rows
    }

    /// Rows past the last are empty.
    #[inline]
    pub fn row(&self, row: usize) -> &[T] {
        let index = match &self.numbers {
            None => Some(row).filter(|&row| row < self.num_rows),
            Some(numbers) => numbers.binary_search_by_key(&row, |&number| number as usize).ok(),
        };
        index.map_or(&[], |index| &self.stored[index as u32])
    }

    /// All rows, end to end.
    pub fn values(&self) -> &[T] {
        self.stored.values()
    }

    /// Every `(row, cell)`, row by row.
    pub fn entries(&self) -> impl Iterator<Item = (usize, T)> {
        let number =
            |index: u32| self.numbers.as_ref().map_or(index, |numbers| numbers[index as usize]);
        self.stored.entries().map(move |(index, cell)| (number(index) as usize, cell))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn empty_rows_take_no_memory_and_read_as_empty() {
        let entries = [(3, 'a'), (3, 'b'), (70_000, 'c')];
        let rows = Rows::group(100_000, entries.into_iter());
        let cells = Cells::new(rows.clone());
        assert_eq!((cells.num_rows(), cells.stored.len()), (100_000, 2));
        assert!(rows.iter().enumerate().all(|(number, row)| cells.row(number) == row));
        assert!(cells.entries().eq(entries.map(|(row, cell)| (row as usize, cell))));
    }
}
