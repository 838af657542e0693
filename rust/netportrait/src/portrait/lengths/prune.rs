//! Dropping the arcs of a dense graph that lie on no shortest path.
//!
//! A search over each node's few shortest arcs finds a detour for most of the long ones.

use super::dijkstra::Arcs;
use super::search::{Found, Network};
use crate::{Progress, Result};

/// The arcs of each node that detours may use.
const SHORTEST: usize = 8;

/// Below this mean degree, the extra search costs more than it saves.
const MIN_DEGREE: usize = 4 * SHORTEST;

pub fn drop_useless_arcs(mut arcs: Arcs, memory: usize, progress: Progress) -> Result<Arcs> {
    if arcs.values().len() < MIN_DEGREE * arcs.len() {
        return Ok(arcs);
    }
    let lengths = arcs.values().iter().map(|&(_, length)| length);
    let (least, most) = lengths.fold((f64::INFINITY, 0.0), |(least, most), x| {
        (x.min(least), x.max(most))
    });
    // A detour must win by more than rounding can take back, wherever in a path it comes: that is
    // up to N roundings, each of a sum of up to 2N arcs.
    let margin = 4.0 * f64::EPSILON * (arcs.len() as f64).powi(2) * most;
    if 2.0 * least + margin >= most || (2.0 * most * arcs.len() as f64).is_infinite() {
        return Ok(arcs);
    }

    let mut short_arcs = Arcs::with_capacity(arcs.len(), SHORTEST * arcs.len());
    let mut sorted = Vec::new();
    for row in arcs.iter() {
        row.clone_into(&mut sorted);
        if row.len() > SHORTEST {
            sorted.select_nth_unstable_by_key(SHORTEST, |&(_, length)| length.to_bits());
        }
        short_arcs.push_row(sorted.iter().copied().take(SHORTEST));
    }

    let new_state = || (vec![usize::MAX; arcs.len()], Vec::new());
    let keep_useful = |(place, kept): &mut (Vec<usize>, Vec<_>), found: Found| {
        let Found {
            sources,
            nodes,
            block,
        } = found;
        nodes
            .iter()
            .enumerate()
            .for_each(|(row, &node)| place[node as usize] = row);
        for (lane, &source) in sources.iter().enumerate() {
            let is_useful = |&&(target, length): &&(u32, f64)| {
                let row = place[target as usize];
                nodes.get(row) != Some(&target)
                    || length <= block.lengths[row * block.width + lane] + margin
            };
            kept.extend(
                arcs[source]
                    .iter()
                    .filter(is_useful)
                    .map(|&arc| (source, arc)),
            );
        }
        Ok(())
    };
    let detours = Network::from_arcs(short_arcs, progress)?;
    let (kept, _) = detours.search(memory, progress.part(0.0), new_state, keep_useful)?;
    arcs = Arcs::group(arcs.len(), kept.iter().flat_map(|(_, kept)| kept).copied());
    Ok(arcs)
}
