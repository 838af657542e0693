//! The histogram that searches add their shell sizes to.

use foldhash::HashMap;

use super::Cell;
use crate::graph::Rows;

/// Rows stay dense while together they hold no more cells than this. A star on a long path has
/// N/2 rows that each reach column N/2, so past it the far columns go to a hash map.
const DENSE_CELLS: usize = 8 << 20;

/// Every row may be this wide, whatever the others hold.
const NARROW: usize = 8;

/// Empty cells are skipped in runs of this many.
const RUN: usize = 16;

/// How many sources have `size` nodes in each row. Column 0 takes any count and is never read.
#[derive(Default)]
pub(super) struct Tally {
    rows: Vec<Vec<u32>>,
    dense_cells: usize,
    far_cells: Option<HashMap<(u32, u32), u32>>,
}

impl Tally {
    #[inline(always)]
    pub fn add(&mut self, row: usize, size: u32, sources: u32) {
        match self.rows.get_mut(row).and_then(|cells| cells.get_mut(size as usize)) {
            // Column 0 alone can wrap.
            Some(cell) => *cell = cell.wrapping_add(sources),
            None => self.add_outside(row, size, sources),
        }
    }

    /// As [`add`](Self::add), for each of the `sizes` with its number of `sources`.
    pub fn add_row(&mut self, row: usize, sizes: &[u32], sources: &[u32]) {
        let mut rest = sizes.iter().zip(sources);
        loop {
            // The row is looked up again only when it has had to grow.
            let cells = self.rows.get_mut(row).map_or(&mut [][..], Vec::as_mut_slice);
            let is_outside = |&(&size, &sources): &(&u32, &u32)| {
                cells
                    .get_mut(size as usize)
                    .map(|cell| *cell = cell.wrapping_add(sources))
                    .is_none()
            };
            let Some((&size, &sources)) = rest.find(is_outside) else { return };
            self.add_outside(row, size, sources);
        }
    }

    #[cold]
    fn add_outside(&mut self, row: usize, size: u32, sources: u32) {
        let width = (size as usize + 1).next_power_of_two().max(NARROW);
        if width == NARROW || self.dense_cells + width <= DENSE_CELLS {
            self.widen(row, width)[size as usize] += sources;
        } else {
            self.widen(row, NARROW);
            *self.far_cells.get_or_insert_default().entry((row as u32, size)).or_default() +=
                sources;
        }
    }

    /// The cells of a row, at least `width` of them.
    fn widen(&mut self, row: usize, width: usize) -> &mut [u32] {
        if self.rows.len() <= row {
            self.rows.resize_with(row + 1, Vec::new);
        }
        let cells = &mut self.rows[row];
        if cells.len() < width {
            self.dense_cells += width - cells.len();
            cells.resize(width, 0);
        }
        cells
    }

    pub fn sum(tallies: impl IntoIterator<Item = Self>) -> Self {
        let merge = |mut total: Self, other: Self| {
            total.add_cells(&other.into_cells(0));
            total
        };
        tallies.into_iter().reduce(merge).unwrap_or_default()
    }

    pub fn add_cells(&mut self, cells: &Rows<Cell>) {
        cells.entries().for_each(|(row, cell)| self.add(row as usize, cell.size, cell.count));
    }

    /// The occupied cells past column 0, in at least `min_rows` rows.
    pub fn into_cells(mut self, min_rows: usize) -> Rows<Cell> {
        let mut far = Vec::new();
        for ((row, size), count) in
            self.far_cells.into_iter().flatten().filter(|&(_, count)| count > 0)
        {
            // The row may have been widened since.
            match self.rows[row as usize].get_mut(size as usize) {
                Some(cell) => *cell += count,
                None => far.push(((row, size), count)),
            }
        }
        far.sort_unstable();
        let occupied = |cells: &Vec<u32>| cells.iter().skip(1).any(|&count| count > 0);
        let dense_rows = self.rows.iter().rposition(occupied).map_or(0, |row| row + 1);
        let far_rows = far.last().map_or(0, |&((row, _), _)| row as usize + 1);
        let num_rows = dense_rows.max(far_rows).max(min_rows);

        let mut far = far.into_iter().peekable();
        let mut cells = Rows::with_capacity(num_rows, self.dense_cells.min(4 * num_rows + 256));
        for row in 0..num_rows {
            let dense = self.rows.get(row).map_or(&[][..], Vec::as_slice);
            for (first, counts) in
                (1..).step_by(RUN).zip(dense.get(1..).unwrap_or_default().chunks(RUN))
            {
                if counts.iter().fold(0, |any, count| any | count) > 0 {
                    let run =
                        (first..u32::MAX).zip(counts).map(|(size, &count)| Cell { size, count });
                    cells.push_those(run, |cell| cell.count > 0);
                }
            }
            while let Some(((_, size), count)) = far.next_if(|&((r, _), _)| r as usize == row) {
                cells.push(Cell { size, count });
            }
            cells.end_row();
        }
        cells
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_row_may_grow_over_its_far_cells() {
        let mut tally = Tally::default();
        tally.widen(0, DENSE_CELLS);
        tally.add(1, 20, 1);
        tally.add(1, 90, 1);
        tally.widen(1, 40);
        tally.add(1, 20, 2);
        tally.add(1, 30, 1);
        let expected = [(20, 3), (30, 1), (90, 1)].map(|(size, count)| Cell { size, count });
        assert_eq!(tally.into_cells(0)[1], expected);
    }
}
