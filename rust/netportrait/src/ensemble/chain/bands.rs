//! Where the degrees alone decide which edges a graph has.
//!
//! Rank the nodes by degree. The first `k` can send a node at most one edge each, and no more than
//! its degree, which bounds the sum of their own degrees (Erdős and Gallai; for directed graphs,
//! Fulkerson, Chen and Anstee). Where that bound is met, every node has the same number of edges
//! from the first `k` in all graphs with these degrees. Such ranks cut the ranking into bands, and no
//! swap exchanges partners between two bands. Most graphs have a single band.

use std::cmp::Reverse;

use crate::Graph;

/// The band of each node, in `O(N log N + E)` time. It depends on the degrees and sides alone. No
/// band holds nodes of both sides, or nodes with and without edges out.
pub(crate) fn bands(graph: &Graph) -> Vec<u32> {
    let side = |node: u32| graph.sides().is_some_and(|sides| sides[node as usize]);
    let outs: Vec<u32> = graph.adjacency().iter().map(|row| row.len() as u32).collect();
    let mut ins = outs.clone();
    if graph.is_directed() {
        ins.fill(0);
        graph.adjacency().values().iter().for_each(|&target| ins[target as usize] += 1);
    }
    let rank = |(node, (&outs, &ins))| (side(node), Reverse((outs, ins)), node);
    let mut ranking: Vec<_> = (0..).zip(outs.iter().zip(&ins)).map(rank).collect();
    ranking.sort_unstable();

    let is_one_mode = graph.sides().is_none();
    let (mut bands, mut band) = (vec![0; graph.num_nodes()], 0);
    for sources in ranking.chunk_by(|a, b| a.0 == b.0) {
        let mut targets_of_degree = vec![0u32; sources.len() + 1];
        let targets = ranking.iter().filter(|target| is_one_mode || target.0 != sources[0].0);
        targets.for_each(|&(_, Reverse((_, ins)), _)| targets_of_degree[ins as usize] += 1);
        // The targets that can take a k-th edge, and those among them that are in the first k
        // themselves and so are one source short.
        let mut unfilled: u32 = targets_of_degree[1..].iter().sum();
        let (mut short, mut short_of_degree) = (0, vec![0u32; sources.len() + 1]);
        let mut spare = 0i64;
        for (k, &(_, Reverse((outs, ins)), node)) in (1..).zip(sources) {
            bands[node as usize] = band;
            if is_one_mode && ins as usize >= k {
                short += 1;
                short_of_degree[ins as usize] += 1;
            }
            spare += i64::from(unfilled) - i64::from(outs);
            band += u32::from(outs > 0 && spare == i64::from(short));
            unfilled -= targets_of_degree[k];
            short -= short_of_degree[k];
        }
        band += 1;
    }
    bands
}
