//! One thread's searches, by the fastest of three methods: rounds through a [`Square`], then sweeps,
//! and where those do not pay either, a [`Single`] search from each source.

use fearless_simd::dispatch;

use super::block::{Block, Found};
use super::dense::Square;
use super::lanes::{LANES, Lanes};
use super::network::{Network, WHAT};
use super::single::Single;
use super::sweep::Sweep;
use crate::memory::try_reserve;
use crate::{Progress, Result};

/// After a batch on which sweeps did not pay, this many go to single searches unasked.
const BACK_OFF: usize = 16;

pub struct Worker<'a> {
    network: &'a Network,
    /// For as long as it pays.
    square: Option<&'a Square>,
    /// Each is made on first use.
    sweep: Option<Sweep>,
    single: Option<Single<'a>>,
    /// How many batches are to go without sweeps.
    back_off: usize,
    table: Vec<Lanes>,
    /// Of the lengths found so far.
    pub longest: f64,
}

impl<'a> Worker<'a> {
    /// Without a table, it makes single searches alone.
    pub fn new(network: &'a Network, square: Option<&'a Square>, has_table: bool) -> Self {
        Self {
            network,
            square: square.filter(|_| has_table),
            sweep: None,
            single: None,
            back_off: if has_table { 0 } else { usize::MAX },
            table: Vec::new(),
            longest: 0.0,
        }
    }

    /// Searches from up to [`LANES`] sources.
    pub fn search(
        &mut self,
        sources: &[u32],
        progress: Progress,
        mut visit: impl FnMut(Found) -> Result<()>,
    ) -> Result<()> {
        if self.back_off == 0 && self.table.is_empty() {
            try_reserve(&mut self.table, self.network.arcs.len(), WHAT)?;
        }
        let nodes = if let Some(square) = self.square
            && self.by_rounds(square, sources, progress)?
        {
            &square.nodes
        } else if self.by_sweeps(sources, progress)?
            && let Some(sweep) = &self.sweep
        {
            &sweep.order.nodes
        } else {
            return self.one_by_one(sources, progress, visit);
        };
        let block = Block { sources, lengths: bytemuck::cast_slice(&self.table), width: LANES };
        visit(Found { nodes, block })
    }

    /// Returns whether the table is complete.
    fn by_rounds(&mut self, square: &Square, sources: &[u32], progress: Progress) -> Result<bool> {
        let table = &mut self.table;
        let finished =
            dispatch!(self.network.level, simd => square.search(simd, table, sources, progress))?;
        // Sweeps leave out the nodes that are not reached.
        if !finished || 2 * self.count_paths() < sources.len() * square.nodes.len() {
            self.square = None;
        }
        Ok(finished)
    }

    /// Returns whether the table is complete.
    fn by_sweeps(&mut self, sources: &[u32], progress: Progress) -> Result<bool> {
        if self.back_off > 0 {
            self.back_off -= 1;
            return Ok(false);
        }
        let (network, table) = (self.network, &mut self.table);
        let sweep = match &mut self.sweep {
            Some(sweep) => sweep,
            none => none.insert(Sweep::new(network)?),
        };
        let effort = dispatch!(network.level, simd => sweep.search(simd, network, table, sources, progress))?;
        if effort.is_too_much() || !effort.pays_for(self.count_paths().div_ceil(self.table.len())) {
            self.back_off = BACK_OFF;
        }
        Ok(!effort.is_too_much())
    }

    fn one_by_one(
        &mut self,
        sources: &[u32],
        progress: Progress,
        mut visit: impl FnMut(Found) -> Result<()>,
    ) -> Result<()> {
        let single = match &mut self.single {
            Some(single) => single,
            none => none.insert(Single::new(self.network)?),
        };
        for sources in sources.chunks(1) {
            let (nodes, lengths) = single.search(sources[0], progress)?;
            // The bits order as the lengths do, and integers compare in vectors.
            let longest = lengths.iter().map(|length| length.to_bits()).max().unwrap_or(0);
            self.longest = self.longest.max(f64::from_bits(longest));
            visit(Found { nodes, block: Block { sources, lengths, width: 1 } })?;
        }
        Ok(())
    }

    /// The finite lengths in a complete table. This also notes the longest.
    fn count_paths(&mut self) -> usize {
        let (paths, longest) = dispatch!(self.network.level, _ => count_and_longest(&self.table));
        self.longest = self.longest.max(longest);
        paths
    }
}

/// The number of finite lengths, and the largest of them.
#[inline(always)]
fn count_and_longest(table: &[Lanes]) -> (usize, f64) {
    let (mut counts, mut longest) = ([0; LANES], [0.0; LANES]);
    for row in table.iter().map(|lanes| lanes.0.as_flattened()) {
        for lane in 0..LANES {
            let is_finite = row[lane] < f64::INFINITY;
            let length = if is_finite { row[lane] } else { 0.0 };
            counts[lane] += usize::from(is_finite);
            longest[lane] = if length > longest[lane] { length } else { longest[lane] };
        }
    }
    (counts.iter().sum(), longest.into_iter().fold(0.0, f64::max))
}
