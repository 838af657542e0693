//! Portraits of weighted graphs, whose rows are bins of shortest-path lengths.
//!
//! The bins are quantiles of the [`distinct`] lengths of all graphs that share them, so every length is
//! needed twice: to place the [`bins`], and for the [`binner`] to count. Lengths are kept in between
//! if they fit the memory budget, and found by a second [`search()`] if not.
//!
//! Half the budget is for the distinct lengths. Three tenths are for the kept ones and a tenth for the
//! tables of the searches, which get two when nothing is kept. The rest is slack for the allocator.

mod batches;
mod binner;
mod bins;
mod bits;
mod block;
mod buckets;
mod dense;
mod dijkstra;
mod distinct;
mod effort;
mod lanes;
mod links;
mod locator;
mod network;
mod order;
mod prepare;
mod prune;
mod search;
mod single;
mod sort;
mod sweep;
#[cfg(test)]
mod tests;
mod tolerance;
mod worker;

use rayon::prelude::*;

pub(super) use bins::check_edges;
pub use bins::{Bins, MAX_BINS, Placed};
pub use distinct::DistinctLengths;

use self::block::{Found, KeptBlock};
use self::{binner::Binner, distinct::Collector, lanes::LANES};
use self::{network::Network, prepare::prepare, search::search, single::Single};
use super::{Listing, Portrait, PortraitOptions, Sources, are_weighted, each, shares};
use crate::{Error, Graph, Progress, Result};

/// Searches that balance the buckets of the distinct lengths, and the lengths taken from each.
const MAX_PILOTS: usize = 32;
const PILOT_LENGTHS: usize = 512;

/// Past two, at most one source in this many is searched as a pilot too.
const SOURCES_PER_PILOT: usize = 16;

pub(super) fn portraits(
    graphs: &[&Graph],
    options: &PortraitOptions,
    listings: &[Listing],
    progress: Progress,
) -> Result<Vec<Portrait>> {
    let plan = Plan::new(graphs, options)?;
    if let Some(edges) = options.edges() {
        let (binner, share) =
            (Binner::new(Placed::given(edges, options.rtol)), shares(graphs, progress));
        return each(graphs, |index, graph| {
            plan.bin(&plan.network(graph, progress)?, &binner, listings.get(index), share(graph))
        });
    }
    let networks = each(graphs, |_, graph| plan.network(graph, progress))?;
    let first_pass = if plan.keeps { 0.9 } else { 0.5 };
    let (distinct, kept) = plan.collect(graphs, &networks, progress.part(first_pass))?;
    let binner = Binner::new(distinct.place(options.bin_rule(), options.rtol));
    let share = shares(graphs, progress.part(1.0 - first_pass));
    each(graphs, |index, graph| match &kept[index] {
        Some(table) => table.bin(&binner, listings.get(index), share(graph)),
        None => plan.bin(&networks[index], &binner, listings.get(index), share(graph)),
    })
}

impl DistinctLengths {
    /// Searches weighted graphs for their lengths alone.
    pub(crate) fn of(
        graphs: &[&Graph],
        options: &PortraitOptions,
        progress: Progress,
    ) -> Result<Self> {
        if !are_weighted(graphs)? {
            return Err(Error::invalid("only weighted graphs have lengths to bin"));
        }
        let plan = Plan { keeps: false, ..Plan::new(graphs, options)? };
        let networks = each(graphs, |_, graph| plan.network(graph, progress))?;
        Ok(plan.collect(graphs, &networks, progress)?.0)
    }
}

/// All lengths of one graph, to be binned anew for each partner.
pub(crate) struct Searched {
    table: Table,
    distinct: DistinctLengths,
}

impl Searched {
    /// The most that one takes, in bytes.
    pub fn size(graph: &Graph, options: &PortraitOptions) -> usize {
        2 * table_size(graph, options)
    }

    /// Whether any two graphs that pass can be paired without sampling their lengths.
    pub fn is_possible(graph: &Graph, options: &PortraitOptions) -> bool {
        table_size(graph, options) / size_of::<f64>() <= Collector::capacity(options.budget()) / 3
    }

    pub fn new(graph: &Graph, options: &PortraitOptions, progress: Progress) -> Result<Self> {
        let plan = Plan::new(&[graph], options)?;
        let network = plan.network(graph, progress)?;
        let (distinct, mut kept) =
            plan.collect(&[graph], &[network], progress).map_err(Error::alone)?;
        Ok(Self {
            table: kept.remove(0).expect("a possible table is kept"),
            distinct: distinct.flattened(),
        })
    }

    /// The two portraits, on the bins of this pair.
    pub fn pair(
        &self,
        other: &Self,
        options: &PortraitOptions,
        progress: Progress,
    ) -> Result<[Portrait; 2]> {
        let distinct = self.distinct.merge(&other.distinct);
        let binner = Binner::new(distinct.place(options.bin_rule(), options.rtol));
        Ok([
            self.table.bin(&binner, None, progress.part(0.5))?,
            other.table.bin(&binner, None, progress.part(0.5))?,
        ])
    }
}

/// The kept result of a search.
struct Table {
    blocks: Vec<KeptBlock>,
    num_nodes: usize,
    num_sources: usize,
    longest: f64,
}

impl Table {
    fn bin(
        &self,
        binner: &Binner,
        listing: Option<&Listing>,
        progress: Progress,
    ) -> Result<Portrait> {
        // Each worker's counts must be merged, which a small table does not repay.
        let workers = self.num_nodes * self.num_sources / 100_000;
        let counts = crate::parallel::share_out(
            self.blocks.len(),
            workers,
            || binner.counts(),
            |counts, index| {
                binner.add(counts, self.blocks[index].block(), listing)?;
                progress.check()
            },
        )?;
        progress.advance(1.0)?;
        binner.portrait(counts, self.num_nodes, self.num_sources, self.longest)
    }
}

/// The bytes of a graph's [`Table`], at most.
fn table_size(graph: &Graph, options: &PortraitOptions) -> usize {
    let sources = match &options.sources {
        Sources::All => graph.num_nodes(),
        Sources::Sample { count, .. } => graph.num_nodes().min(*count),
        Sources::Nodes(nodes) => nodes.len(),
    };
    sources.next_multiple_of(LANES).saturating_mul(graph.num_nodes() * size_of::<f64>())
}

/// How one call spends its memory.
struct Plan<'a> {
    options: &'a PortraitOptions,
    expected_lengths: usize,
    keeps: bool,
    /// For the tables of one graph's search.
    search_memory: usize,
}

impl<'a> Plan<'a> {
    fn new(graphs: &[&Graph], options: &'a PortraitOptions) -> Result<Self> {
        options.check(true)?;
        let memory = options.budget();
        let tables =
            graphs.iter().map(|graph| table_size(graph, options)).fold(0, usize::saturating_add);
        let keeps = tables <= memory / 10 * 3 && options.edges().is_none();
        let at_once = graphs.len().clamp(1, rayon::current_num_threads());
        let search_memory = memory / 10 * if keeps { 1 } else { 2 } / at_once;
        Ok(Self { options, expected_lengths: tables / size_of::<f64>(), keeps, search_memory })
    }

    fn network(&self, graph: &Graph, progress: Progress) -> Result<Network> {
        prepare(graph, &self.options.sources.choose(graph)?, self.search_memory, progress)
    }

    fn bin(
        &self,
        network: &Network,
        binner: &Binner,
        listing: Option<&Listing>,
        progress: Progress,
    ) -> Result<Portrait> {
        let count = |counts: &mut _, found: Found| binner.add(counts, found.block, listing);
        let (counts, longest) =
            search(network, self.search_memory, progress, || binner.counts(), count)?;
        binner.portrait(counts, network.arcs.len(), network.sources.len(), longest)
    }

    /// The distinct lengths of all the graphs, and the table of each if those are kept.
    fn collect(
        &self,
        graphs: &[&Graph],
        networks: &[Network],
        progress: Progress,
    ) -> Result<(DistinctLengths, Vec<Option<Table>>)> {
        let pilot = pilot(networks, Collector::num_buckets(self.expected_lengths), progress)?;
        let collector = Collector::new(self.expected_lengths, pilot, self.options.budget());
        let share = shares(graphs, progress);
        let tables = each(networks, |index, network| {
            let new_state = || (collector.feeder(), Vec::new());
            let (states, longest) = search(
                network,
                self.search_memory,
                share(graphs[index]),
                new_state,
                |(feeder, blocks), found| {
                    blocks.extend(self.keeps.then(|| found.block.keep()).transpose()?);
                    feeder.add(found.block.lengths, progress)
                },
            )?;
            let blocks = states.into_iter().flat_map(|(_, blocks)| blocks).collect();
            Ok(Table {
                blocks,
                num_nodes: network.arcs.len(),
                num_sources: network.sources.len(),
                longest,
            })
        })?;
        let longest = tables.iter().map(|table| table.longest).fold(0.0, f64::max);
        let kept = tables.into_iter().map(|table| self.keeps.then_some(table)).collect();
        Ok((collector.finish(longest, progress)?, kept))
    }
}

/// Some lengths from all over the graphs, enough to divide them into `buckets` of like size.
fn pilot(networks: &[Network], buckets: usize, progress: Progress) -> Result<Vec<f64>> {
    let num_sources = networks.iter().map(|network| network.sources.len()).sum::<usize>();
    let wanted = (buckets / 4).min(num_sources / SOURCES_PER_PILOT);
    let count = if buckets == 1 { 0 } else { wanted.clamp(2, MAX_PILOTS) };
    let step = num_sources.div_ceil(count.max(1));
    let sources = networks
        .iter()
        .flat_map(|network| network.sources.iter().map(move |&source| (network, source)));
    let sources: Vec<_> = sources.skip(step / 2).step_by(step).take(count).collect();
    let lengths = sources.into_par_iter().map(|(network, source)| {
        let mut single = Single::new(network)?;
        let (_, lengths) = single.search(source, progress)?;
        Ok(lengths.iter().copied().step_by(lengths.len().div_ceil(PILOT_LENGTHS)).collect())
    });
    Ok(lengths.collect::<Result<Vec<Vec<f64>>>>()?.concat())
}
