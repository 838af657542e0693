//! What every step of one graph's search is told.

use fearless_simd::Level;

use crate::Progress;
use crate::portrait::listing::{Listing, Lists};

/// What the memory is for, in an error.
pub const WHAT: &str = "the search of the graph";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kernel {
    Flood,
    Wave,
    Queue,
}

#[derive(Clone, Copy)]
pub struct Search<'a> {
    pub level: Level,
    /// Overrides the choice of kernel, so that tests reach each on any graph.
    pub kernel: Option<Kernel>,
    /// The fewest nodes that are worth a thread of their own in one step. Tests lower it.
    pub grain: usize,
    /// Stands for one source.
    pub progress: Progress<'a>,
    /// Takes the shells of each source, if those are wanted.
    pub listing: Option<&'a Listing>,
    /// The graph's number for each node, in the search of a renumbered component.
    pub nodes: Option<&'a [u32]>,
}

impl<'a> Search<'a> {
    pub fn new(listing: Option<&'a Listing>, progress: Progress<'a>) -> Self {
        Self { level: Level::new(), kernel: None, grain: 4096, progress, listing, nodes: None }
    }

    pub fn new_lists(self) -> Option<Lists> {
        self.listing.map(Listing::new_lists)
    }

    pub fn deliver(self, mut lists: Lists) {
        self.nodes.inspect(|nodes| lists.rename(nodes));
        self.listing.inspect(|listing| listing.deliver(lists));
    }
}

/// How one batch is searched.
#[derive(Clone, Copy)]
pub struct Team<'a> {
    pub search: Search<'a>,
    /// How many threads work on each step.
    pub threads: usize,
    /// How many sources the batch has.
    pub lanes: usize,
}

impl Team<'_> {
    /// Into how many parts a step over so many `nodes` is divided, if each thread may take `several`.
    pub fn parts(self, nodes: usize, several: usize) -> usize {
        if self.threads == 1 {
            1
        } else {
            (nodes / self.search.grain).clamp(1, several * self.threads)
        }
    }
}
