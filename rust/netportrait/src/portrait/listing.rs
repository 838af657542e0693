//! Where searches leave the shell sizes of each source, when those are wanted beside the tally.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use crate::Result;
use crate::memory::{check_installed, try_reserve};

pub(super) const WHAT: &str = "the table of shell sizes";

/// Collects the [`Lists`] of one graph from all threads.
pub(super) struct Listing {
    num_sources: usize,
    delivered: Mutex<Vec<Lists>>,
}

/// The shell sizes of some sources. Sources with equal shells share one list.
pub(super) struct Lists {
    /// How many sources the whole graph has.
    num_sources: usize,
    sizes: Vec<u32>,
    /// Each source, and where its list lies in `sizes`.
    spans: Vec<(u32, Range<usize>)>,
}

impl Listing {
    pub fn new(num_sources: usize) -> Self {
        Self { num_sources, delivered: Mutex::default() }
    }

    pub fn new_lists(&self) -> Lists {
        Lists { num_sources: self.num_sources, sizes: Vec::new(), spans: Vec::new() }
    }

    pub fn deliver(&self, lists: Lists) {
        self.delivered.lock().unwrap_or_else(PoisonError::into_inner).push(lists);
    }

    pub fn into_lists(self) -> Vec<Lists> {
        self.delivered.into_inner().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Lists {
    /// Notes that all of `sources` have these `shells`, from row 0 on.
    pub fn push(
        &mut self,
        sources: impl IntoIterator<Item = u32>,
        shells: impl ExactSizeIterator<Item = u32>,
    ) -> Result<()> {
        // The table is as wide as its longest list, so one list can show that it will not fit.
        // It is held twice while it is put together.
        let cells = self.num_sources as u128 * shells.len() as u128;
        check_installed(2 * cells * size_of::<u32>() as u128, WHAT)?;
        try_reserve(&mut self.sizes, shells.len(), WHAT)?;
        let start = self.sizes.len();
        self.sizes.extend(shells);
        for source in sources {
            try_reserve(&mut self.spans, 1, WHAT)?;
            self.spans.push((source, start..self.sizes.len()));
        }
        Ok(())
    }

    /// Turns sources that are positions among `nodes` into those nodes.
    pub fn rename(&mut self, nodes: &[u32]) {
        self.spans.iter_mut().for_each(|(source, _)| *source = nodes[*source as usize]);
    }

    pub fn iter(&self) -> impl Iterator<Item = (u32, &[u32])> {
        self.spans.iter().map(|(source, span)| (*source, &self.sizes[span.clone()]))
    }
}
