use std::collections::BTreeMap;

use proptest::prelude::*;
use rand::RngExt;

use super::block::Found;
use super::locator::Locator;
use super::prepare::prepare;
use super::search::search;
use super::single::Single;
use super::sort::sort_distinct;
use super::{Bins, DistinctLengths};
use crate::testing::{Sketch, levels, on_threads, seeded, sketches};
use crate::{Graph, GraphBuilder, Portrait, PortraitOptions, Progress, portraits};

const WEIGHTS: [fn(f64) -> f64; 5] = [
    |x| x,
    |x| (x * 4.0).floor(),
    |x| 1.0 / (1.0 + (x * 6.0).floor()),
    |x| (1.0 / (1.0 - x)).powi(6),
    |x| 10f64.powf(300.0 * x - 150.0),
];

/// Dijkstra's algorithm as first published, without a heap.
fn textbook(graph: &Graph, source: u32) -> Vec<f64> {
    let mut lengths = vec![f64::INFINITY; graph.num_nodes()];
    let mut open: Vec<u32> = (0..graph.num_nodes() as u32).collect();
    lengths[source as usize] = 0.0;
    while let Some(nearest) = (0..open.len()).min_by_key(|&i| lengths[open[i] as usize].to_bits()) {
        let node = open.swap_remove(nearest);
        for (&next, step) in graph.neighbors(node).iter().zip(graph.lengths(node).unwrap()) {
            lengths[next as usize] = lengths[next as usize].min(lengths[node as usize] + step);
        }
    }
    lengths
}

fn all_lengths(graph: &Graph) -> Vec<Vec<f64>> {
    (0..graph.num_nodes() as u32).map(|source| textbook(graph, source)).collect()
}

fn check_search(graph: &Graph) {
    let (expected, n) = (all_lengths(graph), graph.num_nodes());
    // Without memory for a table, every source is searched alone.
    for (level, memory) in
        levels().into_iter().map(|level| (level, 1 << 30)).chain([(levels()[0], 0)])
    {
        let mut network = prepare(graph, &vec![true; n], memory, Progress::NONE).unwrap();
        network.level = level;
        let keep = |rows: &mut BTreeMap<_, _>, Found { nodes, block }: Found| {
            for (lane, &source) in block.sources.iter().enumerate() {
                let row = rows.entry(source).or_insert(vec![f64::INFINITY; n]);
                nodes
                    .iter()
                    .zip(block.lengths.chunks(block.width))
                    .for_each(|(&node, lanes)| row[node as usize] = lanes[lane]);
            }
            Ok(())
        };
        let (rows, _) = search(&network, memory, Progress::NONE, BTreeMap::new, keep).unwrap();
        let rows: BTreeMap<_, _> = rows.into_iter().flatten().collect();
        assert!(rows.into_values().eq(expected.iter().cloned()), "{level:?}");
    }
}

fn with(graphs: &[&Graph], bins: Bins, memory: usize) -> Vec<Portrait> {
    portraits(
        graphs,
        &PortraitOptions::default().with_bins(bins).with_memory(memory),
        Progress::NONE,
    )
    .unwrap()
}

/// Counts by the definition, on the portrait's own edges.
fn check_counts(graph: &Graph, portrait: &Portrait) {
    let edges = portrait.bin_edges().unwrap();
    let mut expected = vec![0; portrait.num_rows() * portrait.num_columns()];
    for lengths in all_lengths(graph) {
        let mut sizes = vec![0; portrait.num_rows()];
        for length in lengths.into_iter().filter(|length| length.is_finite()) {
            sizes[edges[..edges.len() - 1]
                .iter()
                .rposition(|&edge| edge <= length * (1.0 + portrait.rtol().unwrap()))
                .unwrap()] += 1;
        }
        sizes
            .iter()
            .enumerate()
            .for_each(|(row, size)| expected[row * portrait.num_columns() + size] += 1);
    }
    assert_eq!(portrait.to_dense().unwrap(), expected);
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn lengths_have_dijkstras_bits(sketch in sketches(1..200), kind in 0..WEIGHTS.len()) {
        check_search(&sketch.weighted(WEIGHTS[kind]));
    }

    #[test]
    fn dropping_arcs_keeps_the_bits(n in 66..160u32, directed: bool, seed: u64, kind in 0..WEIGHTS.len()) {
        let edges = (0..n).flat_map(|a| (0..n).map(move |b| [a, b])).collect();
        check_search(&Sketch { num_nodes: n as usize, edges, directed, seed }.weighted(WEIGHTS[kind]));
    }

    #[test]
    fn dense_graphs_have_dijkstras_bits(n in 34..128u32, share in 0.5..1.0, acyclic: bool, directed: bool, seed: u64, kind in 0..WEIGHTS.len()) {
        let mut rng = Sketch::grow(1, false, seed).rng();
        let pairs = (0..n).flat_map(|a| (0..n).map(move |b| [a, b]));
        let edges = pairs.filter(|[a, b]| (a < b || !acyclic) && rng.random_bool(share)).collect();
        check_search(&Sketch { num_nodes: n as usize + 1, edges, directed, seed }.weighted(WEIGHTS[kind]));
    }

    #[test]
    fn distinct_lengths_are_all_lengths_once(sketch in sketches(1..300), kind in 0..WEIGHTS.len()) {
        let graph = sketch.weighted(WEIGHTS[kind]);
        let mut expected: Vec<f64> = all_lengths(&graph).concat();
        expected.retain(|&length| length > 0.0 && length.is_finite());
        expected.sort_by(f64::total_cmp);
        expected.dedup();
        let found = DistinctLengths::of(&[&graph], &PortraitOptions::default(), Progress::NONE).unwrap();
        prop_assert!(found.to_parts() == (expected.clone(), 0, expected.last().copied().unwrap_or(0.0)));
    }

    #[test]
    fn counts_follow_the_definition(a in sketches(1..150), b in sketches(1..150), kind in 0..WEIGHTS.len(), bins in 2..120usize) {
        let (a, b) = (a.weighted(WEIGHTS[kind]), b.weighted(WEIGHTS[kind]));
        let both = with(&[&a, &b], Bins::Count(bins), 1 << 30);
        check_counts(&a, &both[0]);
        check_counts(&b, &both[1]);
    }

    #[test]
    fn samples_depend_on_the_lengths_alone(a in sketches(200..500), b in sketches(200..500)) {
        let (a_again, a, b) = (a.relabelled().weighted(|x| x), a.weighted(|x| x), b.weighted(|x| x));
        let options = PortraitOptions::default().with_memory(1_000_000);
        let of = |graphs: &[&Graph]| DistinctLengths::of(graphs, &options, Progress::NONE).unwrap();
        let together = on_threads(3, || of(&[&a, &b])).to_parts();
        prop_assert!(together == on_threads(1, || of(&[&b, &a_again])).to_parts());
        prop_assert!(together == of(&[&a]).union(&of(&[&b]), options.budget(), Progress::NONE).unwrap().to_parts());
    }

    #[test]
    fn the_radix_sort_sorts(seed: u64, len in 0..5000usize, range in 1..62u32, noise in 0..20u32) {
        let mut rng = Sketch::grow(1, false, seed).rng();
        let coarse: Vec<u64> = (0..len / 3 + 1).map(|_| rng.random_range(0..1 << range)).collect();
        let draw = |_| 1 + coarse[rng.random_range(0..coarse.len())] + rng.random_range(0..1u64 << noise);
        let mut values: Vec<u64> = (0..len).map(draw).collect();
        let expected = std::collections::BTreeSet::from_iter(values.clone());
        sort_distinct(&mut values, &mut Vec::new());
        prop_assert!(values.into_iter().eq(expected));
    }

    #[test]
    fn the_locator_counts_thresholds(mut uniform in prop::collection::vec(0.0..1.0, 0..60), kind in 0..WEIGHTS.len()) {
        uniform.iter_mut().for_each(|x| *x = WEIGHTS[kind](*x));
        uniform.sort_by(f64::total_cmp);
        uniform.push(f64::INFINITY);
        let locator = Locator::new(uniform.clone());
        for x in uniform.iter().flat_map(|&x| [0.0, x.next_down().max(0.0), x, x.next_up(), x * 1.5]) {
            prop_assert_eq!(locator.locate(x), uniform.iter().filter(|&&threshold| threshold <= x).count());
        }
    }
}

#[test]
fn a_dense_graph_with_paths_of_many_hops_falls_back_to_sweeps() {
    let edges: Vec<_> = (0..60).flat_map(|a| (0..a).map(move |b| [a, b])).collect();
    let weights: Vec<_> = edges.iter().map(|[a, b]| f64::from(a - b).powi(2)).collect();
    for directed in [false, true] {
        let builder = GraphBuilder::new(60).directed(directed).weights(Some(&weights));
        let graph = builder.build(&edges).unwrap();
        check_search(&graph);
        assert_eq!(with(&[&graph], Bins::Count(2), 1 << 30)[0].diameter(), 59.0);
    }
}

#[test]
fn clusters_keep_their_bridges_when_arcs_are_dropped() {
    let edges: Vec<_> = (0..140).flat_map(|a| (0..a).map(move |b| [a, b])).collect();
    let place = |node: u32| f64::from(node + node / 20 * 50).sqrt();
    let weights: Vec<_> = edges.iter().map(|&[a, b]| (place(a) - place(b)).powi(2)).collect();
    check_search(&GraphBuilder::new(140).weights(Some(&weights)).build(&edges).unwrap());
}

#[test]
fn searching_twice_equals_keeping() {
    let graph = Sketch::grow(400, false, 5).weighted(WEIGHTS[1]);
    assert_eq!(with(&[&graph], Bins::Sturges, 1_000_000), with(&[&graph], Bins::Sturges, 1 << 30));
}

#[test]
fn sampled_edges_still_count_exactly() {
    let edges =
        (0..400).flat_map(|node| [[node, (node + 1) % 400], [node, node * 7 % 400]]).collect();
    let graph = Sketch { num_nodes: 400, edges, directed: true, seed: 1 }.weighted(|x| x);
    let sampled = &with(&[&graph], Bins::Count(10), 1_000_000)[0];
    assert_ne!(sampled, &with(&[&graph], Bins::Count(10), 1 << 30)[0]);
    check_counts(&graph, sampled);
}

#[test]
fn single_searches_give_way_to_dijkstra_where_lengths_keep_improving() {
    // One far edge leads to a chain with ever longer shortcuts, all of which fall into one bucket.
    let inner = (1..120).flat_map(|a| (1..a).map(move |b| [b, a]));
    let edges: Vec<_> = [[0, 1]].into_iter().chain(inner).collect();
    let length = |&[a, b]: &[u32; 2]| if a == 0 { 1e9 } else { f64::from(b - a).powi(2) };
    let weights: Vec<_> = edges.iter().map(length).collect();
    let graph = GraphBuilder::new(120).weights(Some(&weights)).build(&edges).unwrap();
    let source: Vec<bool> = (0..120).map(|node| node == 0).collect();
    let network = prepare(&graph, &source, 0, Progress::NONE).unwrap();
    let (mut single, expected) = (Single::new(&network).unwrap(), textbook(&graph, 0));
    let (nodes, lengths) = single.search(0, Progress::NONE).unwrap();
    assert!(nodes.len() == 120 && nodes.iter().map(|&node| &expected[node as usize]).eq(lengths));
}
