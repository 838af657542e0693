//! Portraits as distributions over cells, and the cells that two of them share.

use foldhash::HashMap;

use super::{Comparison, Measure};
use crate::{Portrait, Progress, Result};

/// Whole-number masses, which add up exactly, on cells named by row and column.
pub struct Distribution {
    /// The row in the upper half and the column in the lower; increasing.
    cells: Vec<u64>,
    masses: Vec<f64>,
    total: f64,
}

/// Some cells of a distribution.
#[derive(Clone, Copy)]
pub struct Part<'a> {
    cells: &'a [u64],
    masses: &'a [f64],
    total: f64,
}

impl Distribution {
    pub fn new(portrait: &Portrait, comparison: Comparison) -> Self {
        let (mut cells, mut masses) = (Vec::new(), Vec::new());
        for row in 0..portrait.num_rows() {
            let mut add = |column: u32, mass: f64| {
                let cell = (row as u64) << 32 | u64::from(column);
                match masses.last_mut() {
                    Some(last) if cells.last() == Some(&cell) => *last += mass,
                    _ => {
                        cells.push(cell);
                        masses.push(mass);
                    }
                }
            };
            let shells = portrait.shells(row);
            if comparison.measure == Measure::Js2018 && !shells.is_empty() {
                let pairs = shells.iter().map(|cell| cell.pairs()).sum::<u64>() as f64;
                portrait
                    .row(row)
                    .for_each(|cell| add(cell.size, f64::from(cell.count) * pairs));
            } else {
                let column = |size: u32| {
                    comparison
                        .resolution
                        .map_or(size, |r| (r * f64::from(size).log2()) as u32)
                };
                shells
                    .iter()
                    .for_each(|cell| add(column(cell.size), cell.pairs() as f64));
            }
        }
        Self {
            total: super::terms::sum(&masses),
            cells,
            masses,
        }
    }

    pub fn all(&self) -> Part<'_> {
        Part {
            cells: &self.cells,
            masses: &self.masses,
            total: self.total,
        }
    }

    pub fn row(&self, row: usize) -> Part<'_> {
        let start = |row: usize| self.cells.partition_point(|&cell| cell >> 32 < row as u64);
        let span = start(row)..start(row + 1);
        Part {
            cells: &self.cells[span.clone()],
            masses: &self.masses[span],
            total: self.total,
        }
    }
}

/// The masses that two distributions put on the cells that both occupy, in the order of the cells.
/// Every measure follows from these and the totals, so its bits do not depend on how they were found.
#[derive(Default)]
pub struct Overlap {
    buffers: [Vec<f64>; 2],
    len: usize,
    /// The mass of the cells that were looked at, shared or not.
    pub looked_at: [f64; 2],
    pub totals: [f64; 2],
}

impl Overlap {
    pub fn of(&mut self, p: Part, q: Part) -> &Self {
        let [from_p, from_q] = self.reserve(p.cells.len().min(q.cells.len()));
        let (mut i, mut j, mut len) = (0, 0, 0);
        while let (Some(a), Some(b)) = (p.cells.get(i), q.cells.get(j)) {
            (from_p[len], from_q[len]) = (p.masses[i], q.masses[j]);
            len += usize::from(a == b);
            (i, j) = (i + usize::from(a <= b), j + usize::from(b <= a));
        }
        self.len = len;
        self.looked_at = [p.masses, q.masses].map(super::terms::sum);
        self.totals = [p.total, q.total];
        self
    }

    pub fn shared(&self) -> [&[f64]; 2] {
        self.buffers.each_ref().map(|buffer| &buffer[..self.len])
    }

    fn reserve(&mut self, cells: usize) -> [&mut [f64]; 2] {
        self.buffers.each_mut().map(|buffer| {
            buffer.resize(buffer.len().max(cells + 1), 0.0);
            &mut buffer[..=cells]
        })
    }
}

/// The distributions of a collection, with its cells numbered, so that a pair needs no merge.
pub struct Catalogue {
    entries: Vec<Entry>,
    num_cells: usize,
}

struct Entry {
    cells: Vec<u32>,
    masses: Vec<f64>,
    total: f64,
}

impl Catalogue {
    pub fn new(
        portraits: &[&Portrait],
        comparison: Comparison,
        progress: Progress,
    ) -> Result<Self> {
        let mut numbers = HashMap::default();
        let entries = portraits.iter().map(|portrait| {
            progress.check()?;
            let Distribution {
                cells,
                mut masses,
                total,
            } = Distribution::new(portrait, comparison);
            let number = |&cell: &u64| {
                let next = numbers.len() as u32;
                *numbers.entry(cell).or_insert(next)
            };
            masses.shrink_to_fit();
            Ok(Entry {
                cells: cells.iter().map(number).collect(),
                masses,
                total,
            })
        });
        Ok(Self {
            entries: entries.collect::<Result<_>>()?,
            num_cells: numbers.len(),
        })
    }

    pub fn matcher(&self) -> Matcher<'_> {
        Matcher {
            entries: &self.entries,
            spread: vec![0.0; self.num_cells],
            first: None,
            overlap: Overlap::default(),
        }
    }
}

/// Pairs one distribution, spread out over all cells, with one partner after another.
pub struct Matcher<'a> {
    entries: &'a [Entry],
    spread: Vec<f64>,
    first: Option<usize>,
    overlap: Overlap,
}

impl Matcher<'_> {
    pub fn overlap(&mut self, first: usize, second: usize) -> &Overlap {
        let (p, q, spread) = (
            &self.entries[first],
            &self.entries[second],
            &mut self.spread[..],
        );
        if self.first != Some(first) {
            let previous = self
                .first
                .replace(first)
                .map_or(&[][..], |index| &self.entries[index].cells);
            previous
                .iter()
                .for_each(|&cell| spread[cell as usize] = 0.0);
            p.cells
                .iter()
                .zip(&p.masses)
                .for_each(|(&cell, &mass)| spread[cell as usize] = mass);
        }
        let [from_p, from_q] = self.overlap.reserve(q.cells.len());
        let mut len = 0;
        for (&cell, &mass) in q.cells.iter().zip(&q.masses) {
            let other = spread[cell as usize];
            (from_p[len], from_q[len]) = (other, mass);
            len += usize::from(other.to_bits() != 0);
        }
        self.overlap.len = len;
        self.overlap.totals = [p.total, q.total];
        self.overlap.looked_at = self.overlap.totals;
        &self.overlap
    }
}
