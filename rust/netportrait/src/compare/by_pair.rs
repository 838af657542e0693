//! Collections of weighted graphs in which each pair has its own bins.
//!
//! A graph's lengths are kept and binned again for each partner. If they do not all fit the memory
//! budget, the collection is cut into groups, two of which are held at a time.

use std::ops::Range;

use super::Comparison;
use super::pairs::{Grid, Pairs};
use crate::portrait::{each, lengths::Searched};
use crate::{Error, Graph, PortraitOptions, Progress, Result, portraits};

/// The share of the work that goes to searching, roughly.
const SEARCHING: f64 = 0.2;

/// The positions of graphs whose lengths are held together.
type Group = Range<usize>;

pub fn divergences(
    graphs: &[&Graph],
    pairs: Pairs,
    options: &PortraitOptions,
    comparison: Comparison,
    progress: Progress,
) -> Result<Vec<f64>> {
    if let Some(index) = graphs.iter().position(|graph| graph.num_nodes() == 0) {
        return Err(Error::EmptyGraph.in_collection(index));
    }
    let grid = Grid::new(pairs, graphs.len(), progress)?;
    let mut job = Job { graphs, options, comparison, progress, grid, held: Vec::new() };
    let groups = groups(graphs, options);
    for (index, firsts) in groups.iter().enumerate() {
        // Backwards, so that the group to follow this one is still held at the end.
        for seconds in groups[index..].iter().rev() {
            job.compare([firsts, seconds])?;
        }
        progress.advance(SEARCHING / groups.len() as f64)?;
    }
    job.grid.finish(progress)
}

struct Job<'a> {
    graphs: &'a [&'a Graph],
    options: &'a PortraitOptions,
    comparison: Comparison,
    progress: Progress<'a>,
    grid: Grid,
    /// The lengths of at most two groups.
    held: Vec<(Group, Vec<Searched>)>,
}

impl Job<'_> {
    /// Fills in the pairs that have one graph in each group.
    fn compare(&mut self, block: [&Group; 2]) -> Result<()> {
        if self.grid.rows_in(block).next().is_none() {
            return Ok(());
        }
        let can_hold =
            |group: &&Group| Searched::is_possible(self.graphs[group.start], self.options);
        if !block.iter().all(can_hold) {
            return self.compare_one_by_one(block);
        }
        self.hold(block)?;
        let Self { options, comparison, progress, grid, held, .. } = self;
        let searched = |graph: usize| {
            let (group, searched) = &held[usize::from(!held[0].0.contains(&graph))];
            &searched[graph - group.start]
        };
        let divergence = |(): &mut (), i, j| {
            let [a, b] = searched(i).pair(searched(j), options, progress.part(0.0))?;
            comparison.divergence(&a, &b)
        };
        grid.fill(block, 1, progress.part(1.0 - SEARCHING), || (), divergence)
    }

    /// Lets go of other groups, and searches these unless they are held already.
    fn hold(&mut self, groups: [&Group; 2]) -> Result<()> {
        self.held.retain(|(group, _)| groups.contains(&group));
        let (options, unseen) = (self.options, self.progress.part(0.0));
        for group in groups {
            if self.held.iter().all(|(held, _)| held != group) {
                let search = |_, graph: &&Graph| Searched::new(graph, options, unseen);
                let searched = each(&self.graphs[group.clone()], search)
                    .map_err(|error| error.renumbered(|index| group.start + index))?;
                self.held.push((group.clone(), searched));
            }
        }
        Ok(())
    }

    /// For pairs that may each take the whole budget, so that nothing can be held.
    fn compare_one_by_one(&mut self, block: [&Group; 2]) -> Result<()> {
        self.held.clear();
        let rows: Vec<_> = self.grid.rows_in(block).collect();
        let Self { graphs, options, comparison, progress, grid, .. } = self;
        let divergence = |(): &mut (), i: usize, j: usize| {
            let both = portraits(&[graphs[i], graphs[j]], options, progress.part(0.0))
                .map_err(|error| error.renumbered(|index| [i, j][index]))?;
            comparison.divergence(&both[0], &both[1])
        };
        let mut pairs = rows.into_iter().flat_map(|(i, partners, _)| partners.map(move |j| (i, j)));
        pairs.try_for_each(|(i, j)| {
            grid.fill(
                [&(i..i + 1), &(j..j + 1)],
                1,
                progress.part(1.0 - SEARCHING),
                || (),
                divergence,
            )
        })
    }
}

/// Runs of graphs, any two of which fit the budget together. A graph too large to keep is alone.
fn groups(graphs: &[&Graph], options: &PortraitOptions) -> Vec<Group> {
    let room = options.budget() / 5 * 2;
    let mut groups: Vec<(Group, usize)> = Vec::new();
    for (index, graph) in graphs.iter().enumerate() {
        let size = if Searched::is_possible(graph, options) {
            Searched::size(graph, options)
        } else {
            usize::MAX
        };
        match groups.last_mut() {
            Some((group, used)) if used.saturating_add(size) <= room => {
                (group.end, *used) = (index + 1, *used + size)
            }
            _ => groups.push((index..index + 1, size)),
        }
    }
    groups.into_iter().map(|(group, _)| group).collect()
}
