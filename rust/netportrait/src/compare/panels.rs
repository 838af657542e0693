//! The Cramér distances of a whole collection.
//!
//! One [half](super::cramer) of a pair's sum visits the cells of one portrait and looks up the other's
//! potential there. A *panel* is a run of portraits whose potentials lie side by side in a table, so
//! that one visit to a cell serves them all, in vector lanes. The operations are those of a single
//! pair, in the same order, so the values have the same bits.

use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};

use fearless_simd::{Level, dispatch};
use foldhash::HashMap;

use super::cramer::{self, Potential};
use super::pairs::Line;
use crate::memory::{try_filled, try_with_capacity};
use crate::parallel::share_out;
use crate::{Portrait, Progress, Result};

const WHAT: &str = "the catalogue of cells";

/// The portraits in a panel: enough to hide the latency of an addition.
const WIDE: usize = 32;
/// Fewer take their place where a row has so many sizes that the table would pass 32 MB.
const NARROW: usize = 4;
const MAX_WIDE_SIZES: usize = (32 << 20) / (WIDE * size_of::<f64>());

/// Sums are copied out for this many partners at a time, which stay in the cache.
const COPIED: usize = 64;

/// Fills the `lines` of a result, which are those of the first portraits, in order.
pub fn fill(portraits: &[&Portrait], lines: Vec<Line>, progress: Progress) -> Result<()> {
    let catalogue = Catalogue::new(portraits, progress)?;
    if catalogue.most_sizes <= MAX_WIDE_SIZES {
        catalogue.fill::<WIDE>(lines, progress)
    } else {
        catalogue.fill::<NARROW>(lines, progress)
    }
}

/// The cells of a collection, row by row and then portrait by portrait.
struct Catalogue<'a> {
    portraits: &'a [&'a Portrait],
    rows: Vec<Row>,
    /// `ln(1 + k)` for the sizes that each row has in any portrait, increasing.
    log_sizes: Vec<f64>,
    most_sizes: usize,
    members: Vec<Member>,
    cells: Vec<Entry>,
}

struct Row {
    number: usize,
    weight: f64,
    log_sizes: Range<usize>,
    members: Range<usize>,
}

/// The cells of one portrait in one row.
struct Member {
    portrait: u32,
    len: u32,
    start: usize,
}

#[derive(Clone, Copy)]
#[repr(C, packed(4))]
struct Entry {
    /// The rank of its size among those of the row.
    place: u32,
    share: f64,
    potential: f64,
}

/// One value for each portrait of a panel.
#[derive(Clone, Copy)]
#[repr(align(32))]
struct Lanes<const N: usize>([f64; N]);

impl<'a> Catalogue<'a> {
    fn new(portraits: &'a [&'a Portrait], progress: Progress) -> Result<Self> {
        let total =
            |count: fn(&Portrait) -> usize| portraits.iter().map(|p| count(p) as u128).sum();
        let num_rows = portraits.iter().map(|portrait| portrait.num_rows()).max().unwrap_or(0);
        let mut catalogue = Self {
            portraits,
            rows: try_with_capacity(num_rows as u128, WHAT)?,
            log_sizes: Vec::new(),
            most_sizes: 0,
            members: try_with_capacity(total(Portrait::num_rows), WHAT)?,
            cells: try_with_capacity(total(Portrait::num_cells), WHAT)?,
        };
        let mut present: Vec<usize> = (0..portraits.len()).collect();
        let weight = cramer::row_weights(portraits[0]);
        for row in (0..num_rows).filter(|&row| weight(row) > 0.0) {
            present.retain(|&index| row < portraits[index].num_rows());
            catalogue.add_row(row, weight(row), &present, progress)?;
        }
        Ok(catalogue)
    }

    fn add_row(
        &mut self,
        number: usize,
        weight: f64,
        present: &[usize],
        progress: Progress,
    ) -> Result<()> {
        let mut places = HashMap::<u32, u32>::default();
        for &index in present {
            progress.check()?;
            for cell in self.portraits[index].shells(number) {
                places.entry(cell.size).or_default();
            }
        }
        let mut sizes: Vec<u32> = places.keys().copied().collect();
        sizes.sort_unstable();
        places.extend(sizes.iter().copied().zip(0..));
        let (first_size, first_member) = (self.log_sizes.len(), self.members.len());
        self.log_sizes.extend(sizes.into_iter().map(cramer::log_size));
        self.most_sizes = self.most_sizes.max(places.len());

        for &index in present {
            progress.check()?;
            let portrait = self.portraits[index];
            let (cells, mut own) = (portrait.shells(number), Potential::new(portrait, number));
            let start = self.cells.len();
            self.members.push(Member { portrait: index as u32, len: cells.len() as u32, start });
            self.cells.extend(cells.iter().map(|cell| {
                let (place, share) = (places[&cell.size], cramer::share(portrait, cell));
                let potential = own.pass(self.log_sizes[first_size + place as usize], share);
                Entry { place, share, potential }
            }));
        }
        let (log_sizes, members) =
            (first_size..self.log_sizes.len(), first_member..self.members.len());
        self.rows.push(Row { number, weight, log_sizes, members });
        Ok(())
    }

    /// First each line's portrait meets the cells of its partners. Then the partners meet its cells,
    /// which completes the values.
    fn fill<const N: usize>(&self, lines: Vec<Line>, progress: Progress) -> Result<()> {
        let partners: Vec<_> = lines.iter().map(|line| line.partners.clone()).collect();
        let values: Vec<_> = lines.into_iter().map(|line| Mutex::new(line.values)).collect();
        let noise: Vec<_> = self.portraits.iter().map(|&each| cramer::noise(each)).collect();
        // Every line ends with the last portrait, and none starts before an earlier one does.
        let end = self.portraits.len();

        let later = |panel: &Range<usize>| partners[panel.start].clone();
        self.each_panel::<N>(0..values.len(), later, progress.part(0.5), |panel, met, sums| {
            let mut lines: Vec<_> = values[panel.clone()].iter().map(lock).collect();
            for (start, sums) in met.step_by(COPIED).zip(sums.chunks(COPIED)) {
                for (lane, line) in lines.iter_mut().enumerate() {
                    let first = partners[panel.start + lane].start;
                    let sums = sums.iter().skip(first.saturating_sub(start));
                    let slots = line[start.saturating_sub(first)..].iter_mut();
                    slots.zip(sums).for_each(|(slot, sum)| *slot = sum.0[lane]);
                }
            }
        })?;

        let earlier = |panel: &Range<usize>| 0..partners.partition_point(|p| p.start < panel.end);
        self.each_panel::<N>(partners[0].start..end, earlier, progress.part(0.5), |panel, met, sums| {
            dispatch!(Level::new(), _ => for (index, sums) in met.clone().zip(sums) {
                let first = partners[index].start;
                let shared = panel.start.max(first)..panel.end;
                let mut line = lock(&values[index]);
                let halves = sums.0[shared.start - panel.start..].iter().zip(&noise[shared.clone()]);
                for (slot, (half, other)) in line[shared.start - first..].iter_mut().zip(halves) {
                    *slot = cramer::root(*slot + half, noise[index] + other);
                }
            });
        })
    }

    /// Cuts `items` into panels. Each meets the cells of its `partners`, and `store` gets the panel,
    /// the partners and their sums.
    fn each_panel<const N: usize>(
        &self,
        items: Range<usize>,
        partners: impl Fn(&Range<usize>) -> Range<usize> + Sync,
        progress: Progress,
        store: impl Fn(Range<usize>, Range<usize>, &[Lanes<N>]) + Sync,
    ) -> Result<()> {
        let panels: Vec<_> = items.clone().step_by(N).map(|i| i..items.end.min(i + N)).collect();
        let work: usize = panels.iter().map(|panel| partners(panel).len()).sum();
        let zeros = |len: usize| try_filled(Lanes([0.0; N]), len as u128, WHAT);
        let step = |scratch: &mut Option<[Vec<Lanes<N>>; 2]>, task: usize| {
            let [table, sums] = match scratch {
                Some(scratch) => scratch,
                None => scratch.insert([zeros(self.most_sizes)?, zeros(self.portraits.len())?]),
            };
            let (panel, met) = (&panels[task], partners(&panels[task]));
            sums[met.clone()].fill(Lanes([0.0; N]));
            dispatch!(Level::new(), _ => self.meet(panel, &met, table, sums, progress))?;
            store(panel.clone(), met.clone(), &sums[met.clone()]);
            progress.advance(met.len() as f64 / work.max(1) as f64)
        };
        share_out(panels.len(), usize::MAX, || None, step).map(drop)
    }

    /// Adds to each partner's `sums` its half of the distance from each portrait of the `panel`.
    #[inline(always)]
    fn meet<const N: usize>(
        &self,
        panel: &Range<usize>,
        partners: &Range<usize>,
        table: &mut [Lanes<N>],
        sums: &mut [Lanes<N>],
        progress: Progress,
    ) -> Result<()> {
        for row in &self.rows {
            let members = self.members_among(row, partners);
            if members.is_empty() {
                break;
            }
            let table = &mut table[..row.log_sizes.len()];
            self.tabulate(row, panel, table);
            for member in members {
                progress.check()?;
                let mut sum = [0.0; N];
                for &Entry { place, share, potential } in self.cells_of(member) {
                    let others = &table[place as usize].0;
                    for lane in 0..N {
                        sum[lane] += share * (potential - others[lane]);
                    }
                }
                let total = &mut sums[member.portrait as usize].0;
                for lane in 0..N {
                    total[lane] += row.weight * sum[lane];
                }
            }
        }
        Ok(())
    }

    /// Writes the potentials of the `panel` at each size of the row.
    #[inline(always)]
    fn tabulate<const N: usize>(&self, row: &Row, panel: &Range<usize>, table: &mut [Lanes<N>]) {
        table.fill(Lanes([0.0; N]));
        let (mut below, mut above) = ([0.0; N], [0.0; N]);
        for member in self.members_among(row, panel) {
            let index = member.portrait as usize;
            let lane = index - panel.start;
            above[lane] = cramer::occupied(self.portraits[index], row.number);
            for cell in self.cells_of(member) {
                table[cell.place as usize].0[lane] = cell.share;
            }
        }
        for (Lanes(values), &log_size) in
            table.iter_mut().zip(&self.log_sizes[row.log_sizes.clone()])
        {
            for lane in 0..N {
                let mut potential = Potential { below: below[lane], above: above[lane] };
                values[lane] = potential.pass(log_size, values[lane]);
                (below[lane], above[lane]) = (potential.below, potential.above);
            }
        }
    }

    #[inline(always)]
    fn members_among(&self, row: &Row, portraits: &Range<usize>) -> &[Member] {
        let members = &self.members[row.members.clone()];
        let find = |index: usize| members.partition_point(|m| (m.portrait as usize) < index);
        &members[find(portraits.start)..find(portraits.end)]
    }

    #[inline(always)]
    fn cells_of(&self, member: &Member) -> &[Entry] {
        &self.cells[member.start..][..member.len as usize]
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
