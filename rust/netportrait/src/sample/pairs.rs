//! What samples and rewiring share: random streams, and the pairs of nodes that an edge may join.

use rand::SeedableRng;
use rand::rngs::{ChaCha8Rng, Xoshiro256PlusPlus};

use crate::Graph;

/// A fast generator for one sample, seeded from a stream of its own.
pub(crate) fn stream(seed: u64, index: u64) -> Xoshiro256PlusPlus {
    let mut streams = ChaCha8Rng::seed_from_u64(seed);
    streams.set_stream(index);
    Xoshiro256PlusPlus::from_rng(&mut streams)
}

/// Numbers the [pairs](Graph::num_pairs) of a graph from 0.
#[derive(Debug)]
pub(super) enum Pairs {
    /// Of so many nodes: first all pairs that reach one node further round a ring, then two...
    OneMode(u64),
    /// The nodes of each side. The pairs that lead from the second side come last.
    TwoMode([Vec<u32>; 2]),
}

impl Pairs {
    pub fn of(graph: &Graph) -> Self {
        let Some(sides) = graph.sides() else {
            return Self::OneMode(graph.num_nodes() as u64);
        };
        let (second, first) = (0..sides.len() as u32).partition(|&node| sides[node as usize]);
        Self::TwoMode([first, second])
    }

    pub fn at(&self, index: u64) -> [u32; 2] {
        match self {
            &Self::OneMode(nodes) => {
                let (from, reach) = (index % nodes, index / nodes + 1);
                [from as u32, ((from + reach) % nodes) as u32]
            }
            Self::TwoMode([first, second]) => {
                let (rest, row) = (index / first.len() as u64, index % first.len() as u64);
                let (a, b) = (first[row as usize], second[rest as usize % second.len()]);
                if rest < second.len() as u64 { [a, b] } else { [b, a] }
            }
        }
    }
}
