//! The shells of every source of an unweighted graph.
//!
//! Components are independent. A [`small`] one is searched as it is. A large one first shrinks to its
//! [`quotient`], without hanging [`trees`] and [`twins`]. That is searched from 512 sources at a time, one
//! bit each, by the kernel that suits its shape: [`flood`] or [`wave`].
//!
//! The time is O(N·E) at worst, and about O(N·E·D / 512) for diameter D. Each thread holds 128 bytes
//! a node.

mod batch;
mod flood;
mod lanes;
mod quotient;
mod reach;
mod small;
#[cfg(test)]
mod tests;
mod trees;
mod twins;
mod wave;

use std::sync::OnceLock;

use fearless_simd::{Level, dispatch};

use self::{
    batch::Batch,
    flood::Flood,
    lanes::{LANES, in_quads},
    quotient::Quotient,
    reach::Reach,
    wave::Wave,
};
use super::tally::Tally;
use crate::graph::{Adjacency, Landmarks, Traversal};
use crate::parallel::share_out;
use crate::{Graph, Progress, Result};

/// A graph whose nodes lie this far from its hub on average is wide enough for a wave.
const WAVE_DISTANCE: usize = 12;

/// A wave visits a node once for each hop of a batch's spread; a flood at most once for each
/// source, at about this many times the cost.
const FLOOD_COST: usize = 4;

/// Components of up to this many nodes go to the threads in lots of as many.
const LOT: usize = 64;

#[derive(Clone, Copy)]
pub(super) struct Search<'a> {
    level: Level,
    /// Overrides the choice of kernel, so that tests reach both on any graph.
    is_wide: Option<bool>,
    /// Stands for one source.
    progress: Progress<'a>,
}

/// Tallies the shells of the nodes that are `chosen`.
pub(super) fn search(graph: &Graph, chosen: &[bool], progress: Progress) -> Result<Tally> {
    let progress = progress.each_of(chosen.iter().filter(|&&is| is).count());
    Search {
        level: Level::new(),
        is_wide: None,
        progress,
    }
    .graph(graph, chosen)
}

impl Search<'_> {
    fn graph(self, graph: &Graph, chosen: &[bool]) -> Result<Tally> {
        let arcs = graph.adjacency();
        if small::suits(arcs.len(), arcs.values().len()) {
            let mut tally = Tally::default();
            self.small(arcs, chosen, &mut tally)?;
            return Ok(tally);
        }
        let incoming = graph
            .is_directed()
            .then(|| arcs.reversed())
            .filter(|reversed| reversed != arcs);
        let layers: Vec<_> = [arcs].into_iter().chain(&incoming).collect();
        let mut traversal = Traversal::new(arcs.len());
        let mut components = Adjacency::with_capacity(1, arcs.len());
        let mut position = vec![0; arcs.len()];
        for start in 0..arcs.len() as u32 {
            let members = traversal.visit(start, &layers);
            (0..)
                .zip(members)
                .for_each(|(place, &node)| position[node as usize] = place);
            if members.iter().any(|&node| chosen[node as usize]) {
                components.push_row(members.iter().copied());
            }
        }
        self.progress.check()?;
        if components.len() == 1 && components.values().len() == arcs.len() {
            return self.large(arcs, incoming.as_ref(), chosen);
        }

        let (small, large): (Vec<_>, Vec<_>) =
            components.iter().partition(|nodes| nodes.len() <= LOT);
        let lots: Vec<_> = large.chunks(1).chain(small.chunks(LOT)).collect();
        let tallies = share_out(lots.len(), usize::MAX, Tally::default, |tally, lot| {
            for nodes in lots[lot] {
                let arcs = arcs.renumbered(nodes, &position);
                let chosen: Vec<bool> = nodes.iter().map(|&node| chosen[node as usize]).collect();
                if small::suits(arcs.len(), arcs.values().len()) {
                    self.small(&arcs, &chosen, tally)?;
                } else {
                    let incoming = incoming
                        .as_ref()
                        .map(|incoming| incoming.renumbered(nodes, &position));
                    tally.add_cells(&self.large(&arcs, incoming.as_ref(), &chosen)?.into_cells(0));
                }
            }
            Ok(())
        })?;
        Ok(Tally::sum(tallies))
    }

    fn small(self, arcs: &Adjacency, chosen: &[bool], tally: &mut Tally) -> Result<()> {
        let sources = chosen.iter().map(|&is| u32::from(is)).sum();
        tally.add(0, 1, sources);
        small::search(self.level, arcs, chosen, tally);
        self.progress.advance(f64::from(sources))
    }

    /// Searches one component, which is undirected unless its `incoming` arcs are given.
    fn large(
        self,
        arcs: &Adjacency,
        incoming: Option<&Adjacency>,
        chosen: &[bool],
    ) -> Result<Tally> {
        let quotient = match incoming {
            Some(incoming) => Quotient::directed(arcs, incoming, chosen),
            None => Quotient::undirected(arcs, chosen),
        };
        self.progress.check()?;
        let outgoing = &*quotient.arcs;
        let reversed = incoming.map(|_| outgoing.reversed());
        let incoming = reversed.as_ref().unwrap_or(outgoing);

        // Going backwards from a hub, nodes that come together have like distances to the rest.
        let mut survey = Traversal::from(incoming.hub(), incoming);
        let total_distance: usize = survey
            .order
            .iter()
            .map(|&v| survey.distance[v as usize] as usize)
            .sum();
        for start in 0..outgoing.len() as u32 {
            survey.visit(start, &[incoming]);
        }
        self.progress.check()?;
        let is_wanted = |&node: &u32| {
            quotient
                .classes
                .get(node as usize)
                .is_some_and(|c| c.sources + c.sources_below > 0)
        };
        let mut sources: Vec<u32> = survey.order.iter().copied().filter(is_wanted).collect();
        // Sinks reach nothing, so they should not take lanes from sources that do.
        sources.sort_by_key(|&node| outgoing[node].is_empty());

        let is_wide = reversed.is_none()
            && self
                .is_wide
                .unwrap_or(total_distance >= WAVE_DISTANCE * outgoing.len());
        let wide = is_wide.then(|| {
            let landmarks = Landmarks::new(outgoing, &survey, sources.len() / LANES);
            landmarks.group(&mut sources, LANES);
            (
                landmarks,
                in_quads(outgoing, 0..outgoing.len() as u32, |node| node),
            )
        });
        let batches: Vec<_> = sources.chunks(LANES).collect();
        let wave_for = |sources: &[u32]| {
            let (landmarks, layout) = wide.as_ref()?;
            (landmarks.spread(sources) as usize <= FLOOD_COST * sources.len()).then_some(layout)
        };
        let flood_layout = OnceLock::new();
        if batches.iter().any(|sources| wave_for(sources).is_none()) {
            flood_layout.get_or_init(|| {
                flood::Layout::new(outgoing, reversed.as_ref(), &quotient.weights, survey.order)
            });
        }

        let new_worker = || {
            (
                Tally::default(),
                Reach::new(),
                Flood::default(),
                Wave::default(),
            )
        };
        let workers = share_out(
            batches.len(),
            usize::MAX,
            new_worker,
            |(tally, reach, flood, wave), index| {
                let mut batch = Batch::new(batches[index], &quotient, tally, self.progress);
                if let Some(layout) = wave_for(batch.sources) {
                    dispatch!(self.level, simd => wave.search(simd, layout, &quotient.weights, reach, &mut batch))?;
                } else if let Some(layout) = flood_layout.get() {
                    dispatch!(self.level, simd => flood.search(simd, layout, reach, &mut batch))?;
                }
                batch.finish(chosen)
            },
        )?;
        Ok(Tally::sum(workers.into_iter().map(|(tally, ..)| tally)))
    }
}
