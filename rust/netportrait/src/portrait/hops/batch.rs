//! From the counts that a kernel finds in the quotient to the shells of the original nodes.

use super::quotient::Quotient;
use super::recorder::Recorder;
use super::trees::with_room;
use crate::portrait::{listing::Lists, tally::Tally};
use crate::{Progress, Result};

/// Up to [`LANES`](super::lanes::LANES) classes that are searched together.
pub struct Batch<'a> {
    pub sources: &'a [u32],
    /// Stands for one source of the original graph.
    pub progress: Progress<'a>,
    quotient: &'a Quotient<'a>,
    tally: &'a mut Tally,
    lists: Option<&'a mut Lists>,
    /// How many sources each lane stands for.
    multiples: Vec<u32>,
    /// The lanes whose shells are needed whole, for their trees or the lists, and those so far.
    kept: Vec<(usize, Vec<u32>)>,
    distance: usize,
}

impl<'a> Batch<'a> {
    pub fn new(
        sources: &'a [u32],
        quotient: &'a Quotient,
        tally: &'a mut Tally,
        lists: Option<&'a mut Lists>,
        progress: Progress<'a>,
    ) -> Self {
        let multiples: Vec<u32> =
            sources.iter().map(|&class| quotient.sources[class].len() as u32).collect();
        let is_kept = |&lane: &usize| {
            lists.is_some() || quotient.classes[sources[lane] as usize].sources_below > 0
        };
        let kept = (0..sources.len()).filter(is_kept).map(|lane| (lane, with_room(&[1]))).collect();
        tally.add(0, 1, multiples.iter().sum());
        Self { sources, progress, quotient, tally, lists, multiples, kept, distance: 0 }
    }

    /// What a search of the quotient misses at this `distance`: the source's own twins.
    fn twins_at(&self, lane: usize, distance: usize) -> u32 {
        let class = self.sources[lane] as usize;
        let is_there = self.quotient.classes[class].apart as usize == distance;
        if is_there { self.quotient.weights[class] - 1 } else { 0 }
    }

    /// Takes the weight that one lane found 1, 2, … hops out, in place of [`record`](Self::record).
    pub fn record_lane(&mut self, lane: usize, shells: &mut Vec<u32>) {
        shells.resize(shells.len().max(2), 0);
        shells[0] += self.twins_at(lane, 1);
        shells[1] += self.twins_at(lane, 2);
        for (distance, &shell) in (1..).zip(&*shells) {
            self.tally.add(distance, shell, self.multiples[lane]);
        }
        if let Ok(index) = self.kept.binary_search_by_key(&lane, |&(lane, _)| lane) {
            self.kept[index].1.extend(shells.iter().filter(|&&shell| shell > 0));
        }
        self.distance = 2;
    }

    /// Takes the weight that each lane found one hop further out.
    pub fn record(&mut self, shells: &mut [u32]) {
        self.distance += 1;
        if self.distance <= 2 {
            for (lane, shell) in shells.iter_mut().enumerate() {
                *shell += self.twins_at(lane, self.distance);
            }
        }
        for (&shell, &sources) in shells.iter().zip(&self.multiples) {
            self.tally.add(self.distance, shell, sources);
        }
        for (lane, kept) in &mut self.kept {
            kept.extend(Some(shells[*lane]).filter(|&shell| shell > 0));
        }
    }

    /// Tallies what follows from the finished search.
    pub fn finish(mut self, chosen: &[bool]) -> Result<()> {
        // A search can end before it is as far out as a source's own twins.
        while self.distance < 2 {
            self.record(&mut vec![0; self.sources.len()]);
        }
        let Self { sources, quotient, progress, .. } = self;
        if let Some(lists) = &mut self.lists {
            for (&class, (_, shells)) in sources.iter().zip(&self.kept) {
                lists.push(quotient.sources[class].iter().copied(), shells.iter().copied())?;
            }
        }
        if let Some(forest) = &quotient.forest {
            let mut recorder = Recorder::new(self.tally, self.lists);
            for (lane, mut shells) in self.kept {
                let class = quotient.classes[sources[lane] as usize];
                if class.sources_below > 0 {
                    shells.reverse();
                    forest.record_below(class.leader, shells, chosen, &mut recorder, progress)?;
                }
            }
        }
        self.progress.advance(self.multiples.iter().copied().map(f64::from).sum())
    }
}
