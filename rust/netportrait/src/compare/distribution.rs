//! Portraits as distributions over cells, and the cells that two of them share.

use foldhash::HashMap;
use rayon::prelude::*;

use super::Measure;
use super::strips::{Overlap, STRIP, Side, Strip, column};
use super::terms::set_entropies;
use crate::{Portrait, Progress, Result};

pub struct Distribution {
    /// A strip's row in the upper half and its place in the row in the lower; increasing.
    keys: Vec<u64>,
    strips: Vec<Strip>,
    total: f64,
}

impl Distribution {
    pub fn new(portrait: &Portrait, measure: Measure, resolution: Option<f64>) -> Self {
        let (mut keys, mut strips) = (Vec::new(), Vec::<Strip>::new());
        for row in 0..portrait.num_rows() {
            let mut add = |column: u32, mass: f64| {
                let key = (row as u64) << 32 | u64::from(column / STRIP as u32);
                if keys.last() != Some(&key) {
                    keys.push(key);
                    strips.push(Strip::EMPTY);
                }
                strips[keys.len() - 1].masses[column as usize % STRIP] += mass;
            };
            let shells = portrait.shells(row);
            if measure == Measure::Js2018 && !shells.is_empty() {
                let pairs = shells.iter().map(|cell| cell.pairs()).sum::<u64>() as f64;
                portrait.row(row).for_each(|cell| add(cell.size, f64::from(cell.count) * pairs));
            } else {
                shells
                    .iter()
                    .for_each(|cell| add(column(cell.size, resolution), cell.pairs() as f64));
            }
        }
        let total = mass(&strips);
        set_entropies(&mut strips, total);
        Self { keys, strips, total }
    }

    /// What both have in one `row`, or in all. `shared` is the room for it.
    pub fn overlap<'a>(
        &'a self,
        other: &'a Self,
        row: Option<usize>,
        shared: &'a mut Vec<[u32; 2]>,
    ) -> Overlap<'a> {
        let [(p_keys, p), (q_keys, q)] = [self, other].map(|distribution| distribution.part(row));
        shared.clear();
        let (mut i, mut j) = (0, 0);
        while let (Some(a), Some(b)) = (p_keys.get(i), q_keys.get(j)) {
            shared.extend((a == b).then_some([i as u32, j as u32]));
            (i, j) = (i + usize::from(a <= b), j + usize::from(b <= a));
        }
        Overlap { sides: [p, q], shared }
    }

    fn part(&self, row: Option<usize>) -> (&[u64], Side<'_>) {
        let start = |row: usize| self.keys.partition_point(|&key| key >> 32 < row as u64);
        let span = row.map_or(0..self.keys.len(), |row| start(row)..start(row + 1));
        let strips = &self.strips[span.clone()];
        (&self.keys[span], Side { strips, mass: mass(strips), total: self.total })
    }
}

fn mass(strips: &[Strip]) -> f64 {
    strips
        .iter()
        .map(|strip| strip.masses.iter().sum::<f64>())
        .fold(0.0, |total, mass| total + mass)
}

/// The distributions of a collection, with its strips numbered, so that a pair needs no merge.
pub struct Catalogue {
    entries: Vec<Entry>,
    num_strips: usize,
}

struct Entry {
    numbers: Vec<u32>,
    strips: Box<[Strip]>,
    total: f64,
}

const ABSENT: u32 = u32::MAX;

/// Distributions are made in parallel, this many at a time, and then packed.
const MADE_TOGETHER: usize = 512;

impl Catalogue {
    pub fn new(
        portraits: &[&Portrait],
        measure: Measure,
        resolution: Option<f64>,
        progress: Progress,
    ) -> Result<Self> {
        let (mut known, mut entries) = (HashMap::default(), Vec::with_capacity(portraits.len()));
        let distribution = |portrait: &&Portrait| {
            progress.check().map(|()| Distribution::new(portrait, measure, resolution))
        };
        for some in portraits.chunks(MADE_TOGETHER) {
            let made: Vec<_> = some.par_iter().map(distribution).collect::<Result<_>>()?;
            for Distribution { keys, strips, total } in made {
                progress.check()?;
                let number = |&key: &u64| {
                    let next = known.len() as u32;
                    *known.entry(key).or_insert(next)
                };
                let numbers = keys.iter().map(number).collect();
                entries.push(Entry { numbers, strips: strips[..].into(), total });
            }
        }
        Ok(Self { entries, num_strips: known.len() })
    }

    pub fn matcher(&self) -> Matcher<'_> {
        Matcher {
            entries: &self.entries,
            positions: vec![ABSENT; self.num_strips],
            first: None,
            shared: Vec::new(),
        }
    }
}

/// Pairs one distribution with one partner after another.
pub struct Matcher<'a> {
    entries: &'a [Entry],
    first: Option<usize>,
    /// Where each strip of the collection is in the `first` entry.
    positions: Vec<u32>,
    shared: Vec<[u32; 2]>,
}

impl Matcher<'_> {
    pub fn overlap(&mut self, first: usize, second: usize) -> Overlap<'_> {
        let (p, q, positions) =
            (&self.entries[first], &self.entries[second], &mut self.positions[..]);
        if self.first != Some(first) {
            let previous =
                self.first.replace(first).map_or(&[][..], |index| &self.entries[index].numbers);
            previous.iter().for_each(|&number| positions[number as usize] = ABSENT);
            (0..).zip(&p.numbers).for_each(|(i, &number)| positions[number as usize] = i);
        }
        self.shared.resize(self.shared.len().max(q.numbers.len()), [0; 2]);
        let (shared, mut len) = (&mut self.shared[..], 0);
        for (j, &number) in (0..).zip(&q.numbers) {
            let i = positions[number as usize];
            shared[len] = [i, j];
            len += usize::from(i != ABSENT);
        }
        let sides = [p, q].map(|entry| Side {
            strips: &entry.strips,
            mass: entry.total,
            total: entry.total,
        });
        Overlap { sides, shared: &shared[..len] }
    }
}
