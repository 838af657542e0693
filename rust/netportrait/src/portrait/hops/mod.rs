//! The shells of every source of an unweighted graph.
//!
//! Components are independent. A [`small`] one is searched as it is. A large one first shrinks to its
//! [`quotient`], without hanging [`trees`] and [`twins`]. That is searched from 512 sources at a time, one
//! bit each, by the kernel that suits its shape: [`flood`] or [`wave`]. Searches that would
//! not run in step go through a plain [`queue`].
//!
//! The time is O(N·E) at worst, and about O(N·E·D / 512) for diameter D. Each thread holds 128 bytes
//! a node.

mod batch;
mod component;
mod flood;
mod lanes;
mod queue;
mod quotient;
mod reach;
mod recorder;
mod small;
#[cfg(test)]
mod tests;
mod trees;
mod twins;
mod wave;

use fearless_simd::Level;

use self::{batch::Batch, component::Kernel, reach::Reach};
use super::listing::{Listing, Lists};
use super::{Cell, sources::count_sources, tally::Tally};
use crate::graph::{Adjacency, Rows, Traversal};
use crate::parallel::share_out;
use crate::{Graph, Progress, Result};

/// Components of up to this many nodes go to the threads in lots of as many.
const LOT: usize = 64;

#[derive(Clone, Copy)]
struct Search<'a> {
    level: Level,
    /// Overrides the choice of kernel, so that tests reach each on any graph.
    kernel: Option<Kernel>,
    /// Stands for one source.
    progress: Progress<'a>,
    /// Takes the shells of each source, if those are wanted.
    listing: Option<&'a Listing>,
    /// The graph's number for each node, in the search of a renumbered component.
    nodes: Option<&'a [u32]>,
}

/// The cells for the nodes that are `chosen`.
pub(super) fn search(
    graph: &Graph,
    chosen: &[bool],
    listing: Option<&Listing>,
    progress: Progress,
) -> Result<Rows<Cell>> {
    let progress = progress.each_of(count_sources(chosen));
    Search { level: Level::new(), kernel: None, progress, listing, nodes: None }
        .graph(graph, chosen)
}

impl Search<'_> {
    fn graph(self, graph: &Graph, chosen: &[bool]) -> Result<Rows<Cell>> {
        let arcs = graph.adjacency();
        if small::suits(arcs) {
            return self.small(arcs, chosen);
        }
        let incoming =
            graph.is_directed().then(|| arcs.reversed()).filter(|reversed| reversed != arcs);
        let layers: Vec<_> = [arcs].into_iter().chain(&incoming).collect();
        let mut traversal = Traversal::new(arcs.len());
        let mut components = Adjacency::with_capacity(1, arcs.len());
        let mut position = vec![0; arcs.len()];
        for start in 0..arcs.len() as u32 {
            let members = traversal.visit(start, &layers);
            (0..).zip(members).for_each(|(place, &node)| position[node as usize] = place);
            if members.iter().any(|&node| chosen[node as usize]) {
                components.push_row(members.iter().copied());
            }
        }
        self.progress.check()?;
        if components.len() == 1 && components.values().len() == arcs.len() {
            return component::search(self, arcs, incoming.as_ref(), chosen);
        }

        let (small, large): (Vec<_>, Vec<_>) =
            components.iter().partition(|nodes| nodes.len() <= LOT);
        let lots: Vec<_> = large.chunks(1).chain(small.chunks(LOT)).collect();
        let tallies = share_out(lots.len(), usize::MAX, Tally::default, |tally, lot| {
            for nodes in lots[lot] {
                let search = Search { nodes: Some(nodes), ..self };
                let arcs = arcs.renumbered(nodes, &position);
                let chosen: Vec<bool> = nodes.iter().map(|&node| chosen[node as usize]).collect();
                tally.add_cells(&if small::suits(&arcs) {
                    search.small(&arcs, &chosen)?
                } else {
                    let incoming =
                        incoming.as_ref().map(|incoming| incoming.renumbered(nodes, &position));
                    component::search(search, &arcs, incoming.as_ref(), &chosen)?
                });
            }
            Ok(())
        })?;
        Ok(Tally::sum(tallies).into_cells(0))
    }

    fn small(self, arcs: &Adjacency, chosen: &[bool]) -> Result<Rows<Cell>> {
        let mut shells = self.listing.map(|_| Vec::new());
        let cells = small::search(self.level, arcs, chosen, shells.as_mut());
        if let Some((listing, shells)) = self.listing.zip(shells) {
            let mut lists = listing.new_lists();
            for source in (0..arcs.len()).filter(|&node| chosen[node]) {
                let column = shells[source..].iter().step_by(arcs.len());
                lists.push([source as u32], column.map(|&size| size.into()))?;
            }
            self.deliver(lists);
        }
        self.progress.advance(f64::from(cells[0][0].count))?;
        Ok(cells)
    }

    fn deliver(self, mut lists: Lists) {
        self.nodes.inspect(|nodes| lists.rename(nodes));
        self.listing.inspect(|listing| listing.deliver(lists));
    }
}
