//! From the counts that a kernel finds to the shells of the original nodes.

use super::quotient::Quotient;
use super::recorder::Recorder;
use super::trees::with_room;
use crate::portrait::{listing::Lists, tally::Tally};
use crate::{Progress, Result};

/// Up to [`LANES`](super::lanes::LANES) sources that are searched together, each in its own lane.
pub struct Batch<'a> {
    /// Classes of the quotient, if there is one.
    pub sources: &'a [u32],
    /// Stands for one source of the original graph.
    pub progress: Progress<'a>,
    /// The step at which each lane's search starts; empty if all start at once.
    pub delays: Vec<usize>,
    quotient: Option<&'a Quotient<'a>>,
    recorder: Recorder<'a>,
    /// How many sources each lane stands for.
    multiples: Vec<u32>,
    /// The lanes whose shells are needed whole, for their trees or the lists, and those so far.
    kept: Vec<(usize, Vec<u32>)>,
    /// How often [`record`](Self::record) was called.
    steps: usize,
}

impl<'a> Batch<'a> {
    pub fn new(
        sources: &'a [u32],
        quotient: Option<&'a Quotient>,
        tally: &'a mut Tally,
        lists: Option<&'a mut Lists>,
        progress: Progress<'a>,
    ) -> Self {
        let multiples =
            sources.iter().map(|source| members(quotient, source).len() as u32).collect();
        let recorder = Recorder::new(tally, lists);
        let delays = Vec::new();
        Self {
            sources,
            progress,
            delays,
            quotient,
            recorder,
            multiples,
            kept: Vec::new(),
            steps: 0,
        }
    }

    pub fn delay(&self, lane: usize) -> usize {
        self.delays.get(lane).copied().unwrap_or(0)
    }

    /// What a search of the quotient misses at this `distance`: the source's own twins.
    fn twins_at(&self, lane: usize, distance: usize) -> u32 {
        self.quotient.map_or(0, |quotient| quotient.twins_at(self.sources[lane], distance))
    }

    fn has_sources_below(&self, lane: usize) -> bool {
        let class = self.sources[lane] as usize;
        self.quotient.is_some_and(|quotient| quotient.classes[class].sources_below > 0)
    }

    /// Takes all the `shells` of one lane from distance 0 on, in place of [`record`](Self::record).
    pub fn record_lane(&mut self, lane: usize, shells: &mut Vec<u32>) -> Result<()> {
        shells.resize(shells.len().max(3), 0);
        (1..=2).for_each(|distance| shells[distance] += self.twins_at(lane, distance));
        while shells.pop_if(|shell| *shell == 0).is_some() {}
        shells.reverse();
        self.recorder.add(members(self.quotient, &self.sources[lane]).iter().copied(), shells)?;
        if self.has_sources_below(lane) {
            self.record_trees(lane, with_room(shells))?;
        }
        self.progress.advance(self.multiples[lane].into())
    }

    /// Takes the shell that each lane found one hop further out.
    pub fn record(&mut self, shells: &mut [u32]) {
        if self.steps == 0 {
            let is_kept =
                |&lane: &usize| self.recorder.lists.is_some() || self.has_sources_below(lane);
            let kept = (0..self.sources.len()).filter(is_kept).map(|lane| (lane, with_room(&[1])));
            self.kept = kept.collect();
            self.recorder.tally.add(0, 1, self.multiples.iter().sum());
        }
        self.steps += 1;
        if self.steps <= 2 {
            for (lane, shell) in shells.iter_mut().enumerate() {
                *shell += self.twins_at(lane, self.steps);
            }
        }
        let (tally, steps) = (&mut *self.recorder.tally, self.steps);
        if self.delays.is_empty() {
            tally.add_row(steps, shells, &self.multiples);
        } else {
            for ((&shell, &sources), &delay) in shells.iter().zip(&self.multiples).zip(&self.delays)
            {
                tally.add(steps.saturating_sub(delay), shell, sources);
            }
        }
        for (lane, kept) in &mut self.kept {
            kept.extend(Some(shells[*lane]).filter(|&shell| shell > 0));
        }
    }

    /// Records what follows from the finished search.
    pub fn finish(mut self) -> Result<()> {
        match self.steps {
            0 => return Ok(()), // each lane was recorded whole
            // A search can end before it is as far out as a source's own twins.
            1 => self.record(&mut vec![0; self.sources.len()]),
            _ => {}
        }
        for (lane, mut shells) in std::mem::take(&mut self.kept) {
            if let Some(lists) = &mut self.recorder.lists {
                let sources = members(self.quotient, &self.sources[lane]);
                lists.push(sources.iter().copied(), shells.iter().copied())?;
            }
            if self.has_sources_below(lane) {
                shells.reverse();
                self.record_trees(lane, shells)?;
            }
        }
        self.progress.advance(self.multiples.iter().copied().map(f64::from).sum())
    }

    /// Records the sources that hang below a lane's node, given its `shells`, farthest first.
    fn record_trees(&mut self, lane: usize, shells: Vec<u32>) -> Result<()> {
        let Some(Quotient { forest: Some(forest), classes, chosen, .. }) = self.quotient else {
            return Ok(());
        };
        let root = classes[self.sources[lane] as usize].leader;
        forest.record_below(root, shells, chosen, &mut self.recorder, self.progress)
    }
}

/// The sources of the original graph that one of a batch's stands for.
fn members<'a>(quotient: Option<&'a Quotient>, source: &'a u32) -> &'a [u32] {
    quotient.map_or(std::slice::from_ref(source), |quotient| &quotient.sources[*source])
}
