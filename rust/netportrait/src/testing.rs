//! Random graphs and plain algorithms that the tests of several modules share.

use fearless_simd::Level;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng, seq::SliceRandom};

use crate::{Graph, GraphBuilder};

pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 64,
        ..Config::default()
    }
}

/// Every vector width that this processor has.
pub fn levels() -> Vec<Level> {
    let best = Level::new();
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    let between = [best.as_sse4_2().map(Level::Sse4_2), best.as_avx2().map(Level::Avx2)];
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
    let between = [None];
    between.into_iter().flatten().chain([Level::baseline(), best]).collect()
}

pub fn on_threads<T: Send>(threads: usize, job: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(job)
}

/// The edges of a graph, before it is built.
#[derive(Clone)]
pub struct Sketch {
    pub num_nodes: usize,
    pub edges: Vec<[u32; 2]>,
    pub directed: bool,
    pub seed: u64,
}

impl std::fmt::Debug for Sketch {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{} nodes, {} edges, seed {}", self.num_nodes, self.edges.len(), self.seed)
    }
}

impl Sketch {
    /// Grows a graph by a random mix of steps that make chains, trees, twins, cycles and components.
    pub fn grow(num_nodes: usize, directed: bool, seed: u64) -> Self {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let odds = [0.02, 1.0, 1.0, 0.5, 0.5, 1.0, 1.0, 0.1]
            .map(|most: f64| most * rng.random::<f64>().powi(4));
        let mut edges: Vec<[u32; 2]> = Vec::new();
        for node in 1..num_nodes as u32 {
            let mut pick = rng.random::<f64>() * odds.iter().sum::<f64>();
            let step = odds.iter().position(|odds| {
                pick -= odds;
                pick <= 0.0
            });
            let other = rng.random_range(0..node);
            let mut link =
                |to: u32| edges.push(if rng.random_bool(0.8) { [node, to] } else { [to, node] });
            match step {
                Some(1) => link(node - 1),
                Some(2) => link(other),
                Some(5) => [node - 1, node.saturating_sub(20)].into_iter().for_each(link),
                Some(6) => [other, other / 2, node - 1].into_iter().for_each(link),
                Some(7) => (other..node).take(60).for_each(link),
                Some(step @ (3 | 4)) => {
                    let copy =
                        |edge: &[u32; 2]| edge.map(|end| if end == other { node } else { end });
                    let copies: Vec<_> =
                        edges.iter().filter(|edge| edge.contains(&other)).map(copy).collect();
                    edges.extend(copies.into_iter().chain((step == 4).then_some([node, other])));
                }
                _ => {}
            }
        }
        Self { num_nodes, edges, directed, seed }
    }

    pub fn rng(&self) -> ChaCha8Rng {
        ChaCha8Rng::seed_from_u64(!self.seed)
    }

    pub fn relabelled(&self) -> Self {
        let mut labels: Vec<u32> = (0..self.num_nodes as u32).collect();
        labels.shuffle(&mut self.rng());
        let edges = self.edges.iter().map(|edge| edge.map(|end| labels[end as usize])).collect();
        Self { edges, ..self.clone() }
    }

    pub fn graph(&self) -> Graph {
        GraphBuilder::new(self.num_nodes).directed(self.directed).build(&self.edges).unwrap()
    }

    /// With a weight for each edge, made from a uniform number between 0 and 1.
    pub fn weighted(&self, weight: impl Fn(f64) -> f64) -> Graph {
        let mut rng = self.rng();
        let weights: Vec<f64> = self.edges.iter().map(|_| weight(rng.random())).collect();
        let builder = GraphBuilder::new(self.num_nodes).directed(self.directed);
        builder.weights(Some(&weights)).build(&self.edges).unwrap()
    }
}

pub fn sketches(sizes: std::ops::Range<usize>) -> impl Strategy<Value = Sketch> {
    (sizes, prop::bool::weighted(0.3), any::<u64>())
        .prop_map(|(size, directed, seed)| Sketch::grow(size, directed, seed))
}
