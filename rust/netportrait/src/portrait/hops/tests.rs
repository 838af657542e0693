use std::collections::{BTreeMap, VecDeque};

use proptest::prelude::*;
use rand::RngExt;

use super::search::{Kernel, Search};
use super::{by_component, sample, small};
use crate::graph::Rows;
use crate::portrait::{Cell, Portrait, Sources, shell_sizes};
use crate::testing::{Sketch, levels, on_threads, seeded, sketches};
use crate::{Error, Graph, Monitor, PortraitOptions, Progress, Result, portrait};

type Cells = BTreeMap<(u32, u32), u32>;

fn shells_by_queue(graph: &Graph, source: u32) -> Vec<u32> {
    let (mut seen, mut shells) = (vec![false; graph.num_nodes()], Vec::new());
    let mut queue = VecDeque::from([(source, 0)]);
    seen[source as usize] = true;
    while let Some((node, distance)) = queue.pop_front() {
        shells.resize(distance + 1, 0);
        shells[distance] += 1;
        for &next in graph.neighbors(node) {
            if !std::mem::replace(&mut seen[next as usize], true) {
                queue.push_back((next, distance + 1));
            }
        }
    }
    shells
}

fn by_queue(graph: &Graph, chosen: &[bool]) -> Cells {
    let mut cells = Cells::new();
    for source in (0..graph.num_nodes() as u32).filter(|&node| chosen[node as usize]) {
        let shells = shells_by_queue(graph, source);
        (0..).zip(shells).for_each(|cell| *cells.entry(cell).or_default() += 1);
    }
    cells
}

fn check_every_kernel(graph: &Graph, chosen: &[bool]) {
    let expected = by_queue(graph, chosen);
    for (level, threads) in levels().into_iter().zip([1, 2, 3].into_iter().cycle()) {
        let search = Search { level, grain: 40, ..Search::new(None, Progress::NONE) };
        let check = |route: &str, kernel, job: &(dyn Fn() -> Result<Rows<Cell>> + Sync)| {
            let cells = on_threads(threads, job).unwrap();
            let found: Cells =
                cells.entries().map(|(row, cell)| ((row, cell.size), cell.count)).collect();
            assert!(found == expected, "{level:?}, {route}, {kernel:?}");
        };
        if small::suits(graph.adjacency()) {
            check("small", None, &|| small::search(search, graph.adjacency(), chosen));
            continue;
        }
        for kernel in [Some(Kernel::Flood), Some(Kernel::Wave), Some(Kernel::Queue), None] {
            check("prepared", kernel, &|| by_component(Search { kernel, ..search }, graph, chosen));
        }
        let kernel = if threads == 1 { Kernel::Queue } else { Kernel::Flood };
        check("as it is", Some(kernel), &|| sample::search(search, graph, chosen, kernel));
    }
}

fn plain(graph: &Graph, sources: Sources) -> Portrait {
    portrait(graph, &PortraitOptions { sources, ..Default::default() }, Progress::NONE).unwrap()
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn small_graphs_match_a_queue(sketch in sketches(1..300)) {
        check_every_kernel(&sketch.graph(), &vec![true; sketch.num_nodes]);
    }

    #[test]
    fn large_graphs_match_a_queue(sketch in sketches(300..1600)) {
        check_every_kernel(&sketch.graph(), &vec![true; sketch.num_nodes]);
    }

    #[test]
    fn some_sources_match_a_queue(sketch in sketches(100..1200), share in 0.0..1.0) {
        let mut rng = sketch.rng();
        let chosen: Vec<bool> = (0..sketch.num_nodes).map(|v| v == 7 || rng.random_bool(share * share)).collect();
        check_every_kernel(&sketch.graph(), &chosen);
    }

    #[test]
    fn shell_sizes_match_a_queue(sketch in sketches(1..1200), power in 0.0..11.0f64) {
        let (graph, count) = (sketch.graph(), power.exp2() as usize);
        let options = PortraitOptions { sources: Sources::Sample { count, seed: 1 }, ..Default::default() };
        let sizes = shell_sizes(&[&graph], &options, Progress::NONE).unwrap().remove(0);
        prop_assert_eq!(sizes.sources().len(), count.min(graph.num_nodes()));
        for (index, &source) in sizes.sources().iter().enumerate() {
            let mut expected = shells_by_queue(&graph, source);
            expected.resize(sizes.num_rows().max(expected.len()), 0);
            prop_assert_eq!(sizes.of(index), expected);
        }
    }

    #[test]
    fn labels_do_not_matter(sketch in sketches(1..1500)) {
        prop_assert_eq!(plain(&sketch.graph(), Sources::All), plain(&sketch.relabelled().graph(), Sources::All));
    }

    #[test]
    fn split_sources_add_up(sketch in sketches(1..900), parts in 1..6usize) {
        let graph = sketch.graph();
        let parts = Sources::All.split(&graph, parts, Progress::NONE).unwrap();
        let parts: Vec<_> = parts.into_iter().map(|nodes| plain(&graph, Sources::Nodes(nodes))).collect();
        prop_assert_eq!(Portrait::sum(&parts.iter().collect::<Vec<_>>()).unwrap(), plain(&graph, Sources::All));
    }
}

#[test]
fn regular_shapes_match_a_queue() {
    let n = 700;
    let path: Vec<_> = (1..n).map(|node| [node - 1, node]).collect();
    let ring = [&path[..], &[[n - 1, 0]]].concat();
    let star = (1..n).map(|leaf| [0, leaf]).collect();
    let lattice = (0..2 * n).map(|edge| [edge / 2, (edge / 2 + 1 + edge % 2) % n]).collect();
    let pairs = || (0..n).flat_map(|a| (0..a).map(move |b| [a, b]));
    let two_sides = pairs().filter(|&[a, b]| a >= 5 && b < 5).collect();
    let lollipop = pairs().filter(|&[a, b]| a < 200 || a == b + 1).collect();
    for edges in [
        path,
        ring,
        lattice,
        star,
        two_sides,
        lollipop,
        pairs().filter(|&[a, _]| a < 300).collect(),
        vec![],
    ] {
        for directed in [false, true] {
            let sketch = Sketch { num_nodes: n as usize, edges: edges.clone(), directed, seed: 0 };
            check_every_kernel(&sketch.graph(), &vec![true; n as usize]);
        }
    }
}

#[test]
fn far_columns_outside_the_dense_rows_are_kept() {
    let (length, leaves) = (3000, 5000);
    let edges: Vec<_> =
        (1..length + leaves).map(|node| [(node - 1).min(length - 1), node]).collect();
    let graph = Graph::from_edges((length + leaves) as usize, &edges).unwrap();
    let chosen: Vec<bool> = (0..length + leaves).map(|node| node <= length).collect();
    let cells = super::search(&graph, &chosen, None, Progress::NONE).unwrap();
    let found: Cells = cells.entries().map(|(row, cell)| ((row, cell.size), cell.count)).collect();
    assert!(found == by_queue(&graph, &chosen));
}

#[test]
fn progress_reaches_the_end_and_cancelling_stops_it() {
    let graph = Sketch::grow(2000, false, 3).graph();
    let monitor = Monitor::default();
    portrait(&graph, &PortraitOptions::default(), monitor.progress()).unwrap();
    assert!((monitor.fraction_done() - 1.0).abs() < 1e-9);
    monitor.cancel();
    let stopped = portrait(&graph, &PortraitOptions::default(), monitor.progress());
    assert!(matches!(stopped, Err(Error::Interrupted)));
}
