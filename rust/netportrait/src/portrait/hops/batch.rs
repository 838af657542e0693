//! From the counts that a kernel finds in the quotient to the shells of the original nodes.

use super::quotient::{Class, Quotient};
use super::trees::Streaks;
use crate::portrait::tally::Tally;
use crate::{Progress, Result};

/// Up to [`LANES`](super::lanes::LANES) classes that are searched together.
pub struct Batch<'a> {
    pub sources: &'a [u32],
    /// Stands for one source of the original graph.
    pub progress: Progress<'a>,
    quotient: &'a Quotient<'a>,
    tally: &'a mut Tally,
    /// How many sources each lane stands for.
    multiples: Vec<u32>,
    /// The lanes with sources below them, and their shells so far.
    roots: Vec<(usize, Vec<u32>)>,
    distance: usize,
}

impl<'a> Batch<'a> {
    pub fn new(
        sources: &'a [u32],
        quotient: &'a Quotient,
        tally: &'a mut Tally,
        progress: Progress<'a>,
    ) -> Self {
        let classes = sources
            .iter()
            .map(|&class| &quotient.classes[class as usize]);
        let multiples: Vec<u32> = classes.clone().map(|class| class.sources).collect();
        let with_trees = classes
            .enumerate()
            .filter(|(_, class)| class.sources_below > 0);
        let roots = with_trees.map(|(lane, _)| (lane, vec![1])).collect();
        tally.add(0, 1, multiples.iter().sum());
        Self {
            sources,
            progress,
            quotient,
            tally,
            multiples,
            roots,
            distance: 0,
        }
    }

    fn class(&self, lane: usize) -> Class {
        self.quotient.classes[self.sources[lane] as usize]
    }

    /// Takes the weight that each lane found one hop further out.
    pub fn record(&mut self, shells: &mut [u32]) {
        self.distance += 1;
        if self.distance <= 2 {
            for (lane, shell) in shells.iter_mut().enumerate() {
                if self.class(lane).apart as usize == self.distance {
                    *shell += self.quotient.weights[self.sources[lane] as usize] - 1;
                }
            }
        }
        for (&shell, &sources) in shells.iter().zip(&self.multiples) {
            self.tally.add(self.distance, shell, sources);
        }
        for (lane, kept) in &mut self.roots {
            kept.extend(Some(shells[*lane]).filter(|&shell| shell > 0));
        }
    }

    /// Tallies what follows from the finished search.
    pub fn finish(mut self, chosen: &[bool]) -> Result<()> {
        // A search can end before it is as far out as a source's own twins.
        while self.distance < 2 {
            self.record(&mut vec![0; self.sources.len()]);
        }
        if let Some(forest) = &self.quotient.forest {
            let mut streaks = Streaks::new(self.tally);
            for (lane, mut shells) in self.roots {
                shells.reverse();
                let root = self.quotient.classes[self.sources[lane] as usize].leader;
                forest.tally_below(root, shells, chosen, &mut streaks, self.progress)?;
            }
        }
        self.progress
            .advance(self.multiples.iter().copied().map(f64::from).sum())
    }
}
