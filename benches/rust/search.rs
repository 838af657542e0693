//! The weighted search on awkward graphs, against one textbook Dijkstra a source on the same threads.
//! Our side is a whole portrait with one bin, so it does a little more than the search.

use std::time::{Duration, Instant};
use std::{cmp::Reverse, collections::BinaryHeap, hint::black_box};

use netportrait::{Graph, PortraitOptions, Progress, portrait, portrait::Bins};
use netportrait_benches::{random_edges, weighted};
use rayon::prelude::*;

const N: u32 = 4000;

fn dijkstra_from_every_source(graph: &Graph) {
    let buffers = || (vec![0.0; graph.num_nodes()], BinaryHeap::new());
    (0..graph.num_nodes() as u32).into_par_iter().for_each_init(
        buffers,
        |(lengths, heap), source| {
            lengths.fill(f64::INFINITY);
            lengths[source as usize] = 0.0;
            heap.push(Reverse((0, source)));
            while let Some(Reverse((bits, node))) = heap.pop() {
                let length = f64::from_bits(bits);
                if length <= lengths[node as usize] {
                    for (&next, step) in
                        graph.neighbors(node).iter().zip(graph.lengths(node).unwrap())
                    {
                        if length + step < lengths[next as usize] {
                            lengths[next as usize] = length + step;
                            heap.push(Reverse(((length + step).to_bits(), next)));
                        }
                    }
                }
            }
            black_box(&lengths);
        },
    );
}

fn best_time(job: impl Fn()) -> Duration {
    let once = |_| {
        let start = Instant::now();
        job();
        start.elapsed()
    };
    (0..5).map(once).min().unwrap()
}

fn main() {
    let random = random_edges(N, 8, 1);
    let changed = |change: fn([u32; 2]) -> [u32; 2]| random.iter().copied().map(change).collect();
    let path: Vec<_> = (1..N).map(|node| [node - 1, node]).collect();
    let grid: Vec<_> = (64..N).flat_map(|node| [[node - 1, node], [node - 64, node]]).collect();
    let uniform: fn(f64) -> f64 = |x| x;
    let heavy: fn(f64) -> f64 = |x| (1.0 - x).powi(-8);
    let cases = [
        ("path", path.clone(), false, uniform),
        ("directed ring", [&path[..], &[[N - 1, 0]]].concat(), true, uniform),
        ("random, heavy-tailed weights", random.clone(), false, heavy),
        ("grid, heavy-tailed weights", grid, false, heavy),
        ("random DAG", changed(|[a, b]| [a.min(b), a.max(b)]), true, uniform),
        ("tree, arcs from the root", (1..N).map(|node| [node / 2, node]).collect(), true, uniform),
        ("components of 10 nodes", changed(|[a, b]| [a, a / 10 * 10 + b % 10]), false, uniform),
        ("components of 2 nodes", changed(|[a, _]| [a, a ^ 1]), false, uniform),
    ];
    let options = PortraitOptions::default().with_bins(Bins::Edges(vec![0.0, f64::INFINITY]));
    println!("| Graph | netportrait | Dijkstra |\n| --- | --- | --- |");
    for (name, edges, directed, weight) in cases {
        let graph = weighted(N, &edges, directed, weight);
        let ours = best_time(|| drop(portrait(&graph, &options, Progress::NONE).unwrap()));
        let plain = best_time(|| dijkstra_from_every_source(&graph));
        println!("| {name} | {ours:.1?} | {plain:.1?} ({:.1}x) |", plain.div_duration_f64(ours));
    }
}
