//! Seeded graphs for the benchmarks.

use netportrait::{Graph, GraphBuilder};
use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};

pub fn random_edges(nodes: u32, degree: u32, seed: u64) -> Vec<[u32; 2]> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    (0..nodes * degree / 2).map(|_| [(); 2].map(|()| rng.random_range(0..nodes))).collect()
}

pub fn random(nodes: u32, seed: u64) -> Graph {
    Graph::from_edges(nodes as usize, &random_edges(nodes, 8, seed)).unwrap()
}

/// Each weight is made from a uniform number between 0 and 1.
pub fn weighted(nodes: u32, edges: &[[u32; 2]], directed: bool, weight: fn(f64) -> f64) -> Graph {
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    let weights: Vec<f64> = edges.iter().map(|_| weight(rng.random())).collect();
    GraphBuilder::new(nodes as usize)
        .directed(directed)
        .weights(Some(&weights))
        .build(edges)
        .unwrap()
}
