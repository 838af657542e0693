use std::collections::BTreeMap;
use std::f64::consts::LN_2;

use dashu_int::UBig;
use dashu_int::ops::Gcd;
use proptest::prelude::*;

use super::colourings::{Choices, Colourings, GREEN, RED};
use super::factorials::{Factorials, ln_factorial};
use super::*;
use crate::testing::seeded;
use crate::{Error, Graph, Progress, onion_decomposition};

const NONE: Progress = Progress::NONE;

fn graphs(max_nodes: u32, max_edges: usize) -> impl Strategy<Value = Graph> {
    (1..=max_nodes).prop_flat_map(move |nodes| {
        prop::collection::vec([0..nodes, 0..nodes], 0..=max_edges)
            .prop_map(move |edges| Graph::from_edges(nodes as usize, &edges).unwrap())
    })
}

/// Each node's layer and core, straight from the definition. A loop adds two to a degree.
fn plain_onion(num_nodes: usize, edges: &[[u32; 2]]) -> Vec<(u32, u32)> {
    let mut result = vec![(0, 0); num_nodes];
    let (mut layer, mut core) = (0, 0);
    loop {
        let remains = |node: &u32| result[*node as usize].0 == 0;
        let ends = edges.iter().filter(|edge| edge.iter().all(remains)).flatten();
        let degree = |node: u32| ends.clone().filter(|&&end| end == node).count() as u32;
        let left: Vec<_> = (0..num_nodes as u32).filter(remains).map(|n| (n, degree(n))).collect();
        let Some(least) = left.iter().map(|&(_, degree)| degree).min() else {
            return result;
        };
        (layer, core) = (layer + 1, core.max(least));
        for (node, _) in left.into_iter().filter(|&(_, degree)| degree <= core) {
            result[node as usize] = (layer, core);
        }
    }
}

/// What a model keeps of a multigraph, besides its degrees.
fn kept(model: Model, num_nodes: usize, edges: &[[u32; 2]]) -> impl PartialEq + use<> {
    let layers =
        if model.is_layered() { plain_onion(num_nodes, edges) } else { vec![(0, 0); num_nodes] };
    let degree = |node| edges.as_flattened().iter().filter(|&&end| end == node).count();
    let group = |node: u32| (layers[node as usize], model.is_correlated().then(|| degree(node)));
    let mut matrix = BTreeMap::new();
    for [a, b] in edges.iter().map(|edge| edge.map(group)) {
        *matrix.entry((a.min(b), a.max(b))).or_insert(0) += 1;
    }
    (layers, matrix)
}

/// Counts the pairings of `stubs[paired..]` for which all the pairs are `wanted`.
fn count_matchings(stubs: &mut [u32], paired: usize, wanted: &impl Fn(&[[u32; 2]]) -> bool) -> u64 {
    if paired == stubs.len() {
        return wanted(stubs.as_chunks().0).into();
    }
    let partners = paired + 1..stubs.len();
    let count_with = |partner| {
        stubs.swap(paired + 1, partner);
        let count = count_matchings(stubs, paired + 2, wanted);
        stubs.swap(paired + 1, partner);
        count
    };
    partners.map(count_with).sum()
}

fn size(graph: &Graph, model: Model) -> EnsembleSize {
    ensemble_size(graph, model, DEFAULT_MAX_SECONDS, NONE).unwrap()
}

/// `ln W` by adding the nodes one at a time to a table of all totals.
fn plain_ln_sum(sum: &Colourings) -> f64 {
    let add = |a: f64, b: f64| a.max(b) + (-(a - b).abs()).exp().ln_1p();
    let mut table = BTreeMap::from([([0, 0], 0.0)]);
    let mut room = [RED, GREEN].map(|axis| sum.sum(|node| node.most[axis]));
    for node in sum.nodes.iter().flat_map(|node| std::iter::repeat_n(node, node.count as usize)) {
        room = [RED, GREEN].map(|axis| room[axis] - node.most[axis]);
        let mut next = BTreeMap::new();
        for (so_far, ln_ways) in table {
            let open = |axis: usize| {
                let missing: u32 = sum.totals[axis] - so_far[axis];
                node.least[axis].max(missing.saturating_sub(room[axis]))
                    ..=node.most[axis].min(missing)
            };
            for (r, g) in open(RED).flat_map(|r| open(GREEN).map(move |g| (r, g))) {
                let term =
                    ln_ways - [r, g, node.black([r, g])].map(ln_factorial).iter().sum::<f64>();
                let cell = next.entry([so_far[RED] + r, so_far[GREEN] + g]);
                cell.and_modify(|ways| *ways = add(*ways, term)).or_insert(term);
            }
        }
        table = next;
    }
    table[&sum.totals]
}

/// The sum for nodes of these degrees and counts in a core, with totals at these shares of the most.
fn colourings(core: u32, kinds: &[(u32, u32)], shares: [f64; 2]) -> Option<Colourings> {
    let kind = |&(degree, count)| NodeType { degree, count, group: 0 };
    let types: Vec<_> = kinds.iter().map(kind).collect();
    let limits = |degree| [core, degree - core - 1];
    let totals = [RED, GREEN].map(|axis| {
        let most: u32 = kinds.iter().map(|&(degree, count)| count * limits(degree)[axis]).sum();
        (f64::from(most) * shares[axis]).round() as u32
    });
    Colourings::new(&types, limits, totals, &mut Factorials::default())
}

/// Shares that are often at or near an end.
fn shares() -> impl Strategy<Value = [f64; 2]> {
    let share =
        || (-12.0..12.0f64).prop_map(|logit| 1.0 / (1.0 + (logit * logit.abs() / 12.0).exp()));
    [share(), share()]
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn onion_follows_its_definition(graph in graphs(40, 120)) {
        let onion = onion_decomposition(&graph, NONE).unwrap();
        let layers = (0..).zip(onion.node_layers());
        let found: Vec<_> = layers.map(|(node, &layer)| (layer, onion.layer_of(node).core)).collect();
        prop_assert_eq!(found, plain_onion(graph.num_nodes(), &graph.edges().collect::<Vec<_>>()));
    }

    #[test]
    fn sizes_count_stub_matchings(graph in graphs(9, 6)) {
        let (nodes, edges) = (graph.num_nodes(), graph.edges().collect::<Vec<_>>());
        let degrees = (0..nodes as u32).map(|node| graph.neighbors(node).len() as u64);
        let orders: u64 = degrees.flat_map(|degree| 1..=degree).product();
        for model in Model::CONFIGURATION {
            let observed = kept(model, nodes, &edges);
            let is_member = |other: &[[u32; 2]]| kept(model, nodes, other) == observed;
            let matchings = count_matchings(&mut edges.concat(), 0, &is_member);
            let common = matchings.gcd(orders);
            let found = size(&graph, model).to_le_bytes().map(|bytes| UBig::from_le_bytes(&bytes));
            prop_assert_eq!(found, [matchings / common, orders / common].map(UBig::from), "{}", model);
        }
    }

    #[test]
    fn entropy_is_the_logarithm_of_the_size(graph in graphs(120, 400)) {
        for model in Model::CONFIGURATION.into_iter().chain([Model::Er]) {
            let entropy = description_length(&graph, model, Method::Exact, NONE).unwrap().entropy;
            prop_assert!((entropy - size(&graph, model).log2()).abs() < 1e-9, "{}", model);
        }
    }

    #[test]
    fn fourier_sum_equals_the_plain_sum(
        core in 1..12u32,
        kinds in prop::collection::vec((1..14u32, 1..4u32), 1..4),
        shares in shares(),
    ) {
        let kinds: Vec<_> = kinds.iter().map(|&(extra, count)| (core + extra, count)).collect();
        if let Some(sum) = colourings(core, &kinds, shares) {
            prop_assert!((fourier::ln_sum(&sum, NONE).unwrap() - plain_ln_sum(&sum)).abs() < 1e-10);
        }
    }

    #[test]
    fn the_tilt_converges_at_any_scale(
        ln_core in 0.0..6.0f64,
        kinds in prop::collection::vec((0.0..8.0f64, 0.0..10.0f64), 1..5),
        shares in shares(),
    ) {
        let whole = |ln: f64| ln.exp() as u32;
        let kinds: Vec<_> = kinds.iter().map(|&(k, n)| (whole(ln_core) + whole(k), whole(n))).collect();
        if let Some(sum) = colourings(whole(ln_core), &kinds, shares) {
            prop_assert!(fourier::ln_sum(&sum, NONE).unwrap().is_finite());
        }
    }

    #[test]
    fn the_matrix_count_converges_at_any_scale(
        rows in prop::collection::vec((0.0..21.0f64, 0.0..2.6f64), 2..30),
    ) {
        let rows = rows.iter().map(|&(ln_sum, spread)| matrices::EqualRows {
            sum: ln_sum.exp().floor(),
            count: spread.powi(3).exp().min((21.0 - ln_sum).exp()).floor(),
            side: None,
        });
        prop_assert!(matrices::ln_count(&rows.collect::<Vec<_>>(), NONE).unwrap().is_finite());
    }

    #[test]
    fn the_two_mode_matrix_count_converges_at_any_scale(
        sides in prop::array::uniform2(prop::collection::vec((0.0..15.0f64, 0.0..2.2f64), 2..20)),
    ) {
        let mut sides = [false, true].map(|side| {
            let rows = sides[usize::from(side)].iter().map(|&(ln_sum, spread)| matrices::EqualRows {
                sum: ln_sum.exp().floor(),
                count: spread.powi(3).exp().min((15.0 - ln_sum).exp()).floor(),
                side: Some(side),
            });
            rows.collect::<Vec<_>>()
        });
        let totals = sides.each_ref().map(|rows| rows.iter().map(|r| r.sum * r.count).sum::<f64>());
        for (rows, total) in sides.iter_mut().zip(totals) {
            let sum = totals[0].max(totals[1]) + 1.0 - total;
            rows.push(matrices::EqualRows { sum, count: 1.0, ..rows[0] });
            rows.sort_by(|a, b| a.sum.total_cmp(&b.sum));
        }
        prop_assert!(matrices::ln_count(&sides.concat(), NONE).unwrap().is_finite());
    }
}

#[test]
fn hubs_in_a_deep_core_get_their_exact_sum() {
    // Each pair of shares presses the hubs against another bound, where the tails are geometric.
    for shares in [[0.5, 0.5], [0.9, 0.995], [0.95, 0.99], [0.02, 0.999], [0.999, 0.001]] {
        let sum = colourings(200, &[(100_000, 1), (3_000, 1)], shares).unwrap();
        let error = fourier::ln_sum(&sum, NONE).unwrap() - plain_ln_sum(&sum);
        assert!(error.abs() / LN_2 < 1e-8, "{shares:?}: {error}");
    }
}

// No graph is known to defeat the solvers, so these two get problems that have no solution.

#[test]
fn a_tilt_that_does_not_converge_is_an_error() {
    // Five nodes with at least two red stubs each cannot have three in all.
    let nodes = vec![Choices { degree: 8, count: 5, least: [2, 0], most: [4, 2] }];
    let error = fourier::ln_sum(&Colourings { nodes, totals: [3, 5] }, NONE).unwrap_err();
    assert!(matches!(error, Error::NoConvergence(what) if what.contains("colourings")));
}

#[test]
fn a_matrix_count_that_does_not_converge_is_an_error() {
    // Every entry has a positive mean, so no row's mean can be zero.
    let rows = [0.0, 4.0].map(|sum| matrices::EqualRows { sum, count: 2.0, side: None });
    let error = matrices::ln_count(&rows, NONE).unwrap_err();
    assert!(matches!(error, Error::NoConvergence(what) if what.contains("matrices")));
}
