//! Recording sources whose shells arrive whole, one source after another.

use crate::Result;
use crate::portrait::{listing::Lists, tally::Tally};

/// Along a path one list is much like the last, so a row of the tally is only
/// written when its size changes.
pub struct Recorder<'a> {
    pub tally: &'a mut Tally,
    pub lists: Option<&'a mut Lists>,
    /// Both farthest first, like the shells.
    sizes: Vec<u32>,
    sources: Vec<u32>,
}

impl<'a> Recorder<'a> {
    const CHUNK: usize = 32;

    pub fn new(tally: &'a mut Tally, lists: Option<&'a mut Lists>) -> Self {
        Self { tally, lists, sizes: Vec::new(), sources: Vec::new() }
    }

    /// Takes the `shells` of all of `sources`, farthest first, and returns how many those are.
    pub fn add(
        &mut self,
        sources: impl Iterator<Item = u32> + Clone,
        shells: &[u32],
    ) -> Result<u32> {
        let count = sources.clone().count() as u32;
        if count > 0 {
            self.tally(shells, count);
            if let Some(lists) = &mut self.lists {
                lists.push(sources, shells.iter().rev().copied())?;
            }
        }
        Ok(count)
    }

    fn tally(&mut self, shells: &[u32], sources: u32) {
        if shells.len() < Self::CHUNK {
            let rows = shells.iter().rev().enumerate();
            return rows.for_each(|(row, &size)| self.tally.add(row, size, sources));
        }
        if self.sizes.len() < shells.len() {
            let room = std::iter::repeat_n(0, shells.len());
            self.sizes.splice(..0, room.clone());
            self.sources.splice(..0, room);
        }
        let streaks =
            self.sizes.rchunks_mut(Self::CHUNK).zip(self.sources.rchunks_mut(Self::CHUNK));
        for (chunk, (new, (sizes, counts))) in shells.rchunks(Self::CHUNK).zip(streaks).enumerate()
        {
            if new == sizes {
                counts.iter_mut().for_each(|count| *count += sources);
                continue;
            }
            let streaks = sizes.iter_mut().rev().zip(counts.iter_mut().rev());
            for (row, (&new, (size, count))) in
                (chunk * Self::CHUNK..).zip(new.iter().rev().zip(streaks))
            {
                self.tally.add(row, *size, *count);
                (*size, *count) = (new, sources);
            }
        }
    }
}

impl Drop for Recorder<'_> {
    fn drop(&mut self) {
        for (row, (&size, &sources)) in self.sizes.iter().zip(&self.sources).rev().enumerate() {
            self.tally.add(row, size, sources);
        }
    }
}
