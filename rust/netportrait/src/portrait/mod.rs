//! Network portraits (Bagrow and Bollt, 2019).
//!
//! `B[l, k]` is the number of nodes with exactly `k` nodes at distance `l`. Distances follow
//! out-edges, and unreachable pairs count nowhere. In a weighted graph, row `l` is a bin of
//! shortest-path lengths instead.

mod cells;
mod collection;
mod hops;
pub(crate) mod lengths;
mod listing;
mod matrix;
mod options;
mod shell_sizes;
mod sources;
mod storage;
mod tally;

use rayon::prelude::*;

pub(crate) use collection::check_alike;
pub use collection::{Collection, Item};
pub use lengths::{Bins, MAX_BINS};
pub use matrix::{Cell, Portrait};
pub use options::PortraitOptions;
pub(crate) use options::needs_weights;
pub use shell_sizes::{ShellSizes, shell_sizes};
pub use sources::Sources;

use self::listing::Listing;
use crate::{Error, Graph, Progress, Result};

/// The portrait of a graph, in O(N·E) time at worst and usually far less.
///
/// ```
/// use netportrait::{Graph, PortraitOptions, Progress, portrait};
///
/// let path = Graph::from_edges(3, &[[0, 1], [1, 2]])?;
/// let portrait = portrait(&path, &PortraitOptions::default(), Progress::NONE)?;
/// assert_eq!(portrait.to_dense()?, [0, 3, 0, /**/ 0, 2, 1, /**/ 1, 2, 0]);
/// assert_eq!(portrait.diameter(), 2.0);
/// # Ok::<(), netportrait::Error>(())
/// ```
pub fn portrait(graph: &Graph, options: &PortraitOptions, progress: Progress) -> Result<Portrait> {
    search_one(graph, options, None, progress)
}

fn search_one(
    graph: &Graph,
    options: &PortraitOptions,
    listing: Option<&Listing>,
    progress: Progress,
) -> Result<Portrait> {
    let chosen = options.sources.choose(graph)?;
    if graph.is_weighted() {
        let mut alone = lengths::portraits(
            &[graph],
            options,
            listing.map_or(&[], std::slice::from_ref),
            progress,
        )
        .map_err(Error::alone)?;
        return Ok(alone.remove(0));
    }
    options.check(false)?;
    let cells = hops::search(graph, &chosen, listing, progress)?;
    let num_sources = sources::count_sources(&chosen);
    Ok(Portrait::new(graph.num_nodes(), num_sources, cells, None))
}

/// The portraits of several graphs. Weighted ones share their bins, so all can be compared.
pub fn portraits(
    graphs: &[&Graph],
    options: &PortraitOptions,
    progress: Progress,
) -> Result<Vec<Portrait>> {
    search_all(graphs, options, &[], progress)
}

/// Any `listings`, one for each graph, receive the shells of each source.
fn search_all(
    graphs: &[&Graph],
    options: &PortraitOptions,
    listings: &[Listing],
    progress: Progress,
) -> Result<Vec<Portrait>> {
    if are_weighted(graphs)? {
        return lengths::portraits(graphs, options, listings, progress);
    }
    let share = shares(graphs, progress);
    each(graphs, |index, graph| search_one(graph, options, listings.get(index), share(graph)))
}

/// Whether all of `graphs` are weighted; a mix is an error.
pub(crate) fn are_weighted(graphs: &[&Graph]) -> Result<bool> {
    check_alike(graphs.iter().copied().map(Item::Graph))
}

/// Divides `progress` among graphs by what their searches cost.
fn shares<'a>(
    graphs: &[&Graph],
    progress: Progress<'a>,
) -> impl Fn(&Graph) -> Progress<'a> + use<'a> {
    let cost =
        |graph: &Graph| graph.num_nodes() as f64 * (graph.num_nodes() + graph.num_edges()) as f64;
    let total: f64 = graphs.iter().copied().map(cost).sum();
    move |graph| progress.part(cost(graph) / total.max(1.0))
}

/// Maps a collection in parallel. An error names the first item at fault, whatever the timing.
pub(crate) fn each<T: Sync, U: Send>(
    items: &[T],
    map: impl Fn(usize, &T) -> Result<U> + Sync,
) -> Result<Vec<U>> {
    let blame = |(index, item)| map(index, item).map_err(|error| error.in_collection(index));
    let results: Vec<_> = items.par_iter().enumerate().with_max_len(8).map(blame).collect();
    results.into_iter().collect()
}
