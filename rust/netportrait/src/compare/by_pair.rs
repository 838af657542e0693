//! Collections of weighted graphs in which each pair has its own bins.
//!
//! A graph's lengths are kept and binned again for each partner. If they do not all fit the memory
//! budget, the collection is cut into groups, two of which are held at a time.

use std::ops::Range;

use super::pairs::{Grid, Pairs};
use super::{Comparison, portrait_divergence};
use crate::portrait::{each, lengths::Searched};
use crate::{Error, Graph, PortraitOptions, Progress, Result};

/// The share of the work that goes to searching, roughly.
const SEARCHING: f64 = 0.2;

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
    let mut grid = Grid::new(pairs, graphs.len())?;
    let is_kept = |index: usize| Searched::is_possible(graphs[index], options);
    let search = |group: &Range<usize>, progress: Progress| {
        let indices: Vec<_> = group.clone().collect();
        each(&indices, |_, &index| {
            Searched::new(graphs[index], options, progress.each_of(graphs.len()))
        })
        .map_err(|error| renumber(error, |index| group.start + index))
    };
    let (per_pair, unseen) = (progress.part(1.0 - SEARCHING), progress.part(0.0));

    let groups = groups(graphs, options);
    // The last group that was searched, which is often the next to be needed.
    let mut held: Option<(&Range<usize>, Vec<Searched>)> = None;
    for (index, firsts) in groups.iter().enumerate() {
        let mut own =
            held.take().filter(|(group, _)| *group == firsts).map(|(_, searched)| searched);
        // Backwards, so that the group to follow this one is held at the end.
        for seconds in groups[index..].iter().rev() {
            let block = [firsts, seconds];
            if grid.rows_in(block).next().is_none() {
                continue;
            }
            if !(is_kept(firsts.start) && is_kept(seconds.start)) {
                // Such a pair may take the whole budget, so they go one by one, with nothing held.
                (own, held) = (None, None);
                for (i, partners, _) in grid.rows_in(block).collect::<Vec<_>>() {
                    for j in partners {
                        grid.fill(
                            [&(i..i + 1), &(j..j + 1)],
                            1,
                            per_pair,
                            || (),
                            |(), i, j| {
                                portrait_divergence(
                                    graphs[i], graphs[j], options, comparison, unseen,
                                )
                                .map_err(|error| renumber(error, |index| [i, j][index]))
                            },
                        )?;
                    }
                }
                continue;
            }
            let own = match &own {
                Some(searched) => searched,
                None => own.insert(search(firsts, progress.part(SEARCHING))?),
            };
            let others = if seconds == firsts {
                own
            } else {
                drop(held.take());
                &held.insert((seconds, search(seconds, unseen)?)).1
            };
            grid.fill(
                block,
                1,
                per_pair,
                || (),
                |(), i, j| {
                    let [a, b] =
                        own[i - firsts.start].pair(&others[j - seconds.start], options, unseen)?;
                    comparison.divergence(&a, &b)
                },
            )?;
        }
    }
    grid.finish(progress)
}

/// Runs of graphs, any two of which fit the budget together. A graph too large to keep is alone.
fn groups(graphs: &[&Graph], options: &PortraitOptions) -> Vec<Range<usize>> {
    let room = options.memory / 5 * 2;
    let mut groups: Vec<(Range<usize>, usize)> = Vec::new();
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

/// Turns a position among some of the graphs into one among all.
fn renumber(error: Error, position: impl Fn(usize) -> usize) -> Error {
    match error {
        Error::InCollection { index, source } => source.in_collection(position(index)),
        _ => error,
    }
}
