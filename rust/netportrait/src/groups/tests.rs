//! Both tests against an analysis of variance of the points that lie behind the distances.

use proptest::prelude::*;
use rand::RngExt;

use super::permutations::{Order, score_all};
use super::*;
use crate::portrait::{Bins, shell_sizes};
use crate::sample::stream;
use crate::testing::{on_threads, seeded};
use crate::{Error, Graph, GraphBuilder, Monitor, PortraitOptions, Progress};

const NONE: Progress = Progress::NONE;

fn distances(points: &[f64]) -> Vec<f64> {
    points.iter().flat_map(|a| points.iter().map(move |b| (a - b).abs())).collect()
}

fn orders(design: &Design, count: usize, seed: u64) -> Vec<Order> {
    score_all(design, count, seed, NONE, |orders, _| Ok(orders.to_vec())).unwrap()
}

fn indicators(levels: &[usize]) -> Vec<Vec<f64>> {
    let column = |level| levels.iter().map(|&other| f64::from(other == level)).collect();
    (0..=*levels.iter().max().unwrap()).map(column).collect()
}

/// The residuals of least squares, by fitting one column at a time until nothing changes.
fn residuals(y: &[f64], columns: &[Vec<f64>]) -> Vec<f64> {
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let (mut rest, mut moved) = (y.to_vec(), true);
    while std::mem::take(&mut moved) {
        for column in columns {
            let slope = dot(column, &rest) / dot(column, column);
            rest.iter_mut().zip(column).for_each(|(y, x)| *y -= slope * x);
            moved |= slope.abs() > 1e-13;
        }
    }
    rest
}

fn squares(values: &[f64]) -> f64 {
    values.iter().map(|value| value * value).sum()
}

fn is_close(a: f64, b: f64) -> bool {
    (a - b).abs() <= 1e-7 * (1.0 + b.abs())
}

fn refusal(design: Design) -> String {
    let points = [0.0, 1.0, 3.0, 7.0, 12.0, 20.0];
    GroupTest::default().on_distances(&distances(&points), &design, NONE).unwrap_err().to_string()
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn every_f_is_that_of_a_regression(
        num_groups in 2..12_usize, size in 3..6_usize, extra in 0..5_usize,
        covariates in 0..3_usize, stratified: bool, seed: u64,
    ) {
        let count = num_groups * size + extra + 6;
        let mut rng = stream(seed, 0);
        let mut draw = || (0..count).map(|_| rng.random_range(-1.0..1.0)).collect::<Vec<f64>>();
        let groups: Vec<_> = (0..count).map(|i| i % num_groups).collect();
        let strata: Vec<_> = (0..count).map(|i| usize::from(stratified && i >= count / 2)).collect();
        let (y, mut design) = (draw(), Design::new(&groups).with_strata(&strata));
        let mut reduced = if covariates > 0 { indicators(&strata) } else { vec![vec![1.0; count]] };
        for _ in 0..covariates {
            reduced.push(draw());
            design = design.with_covariate("z", reduced.last().unwrap().iter().map(|z| 1e6 + 1e3 * z));
        }
        let full = [reduced.clone(), indicators(&groups)].concat();
        let freedom = (count - reduced.len() - num_groups + 1) as f64 / (num_groups - 1) as f64;
        let explained = |y: &[f64]| squares(&residuals(y, &reduced)) - squares(&residuals(y, &full));
        let rest = residuals(&y, &reduced);
        let f = |order: &Order| {
            let y: Vec<_> = order.iter().map(|&i| rest[i]).collect();
            explained(&y) / squares(&residuals(&y, &full)) * freedom
        };
        let expected: Vec<_> = orders(&design, 36, seed).iter().map(f).collect();

        let test = GroupTest { n_resamples: 36, seed, ..GroupTest::default() };
        let result = test.on_distances(&distances(&y), &design, NONE).unwrap();
        let found = [vec![result.statistic], result.null_distribution].concat();
        prop_assert!(found.iter().zip(&expected).all(|(&a, &b)| is_close(a, b)) && found.len() == 37);
        let extreme = expected.iter().filter(|&&f| f >= expected[0] - 1e-9).count();
        prop_assert_eq!(result.pvalue, extreme as f64 / 37.0);
        let total = squares(&residuals(&y, &[vec![1.0; count]]));
        prop_assert!(is_close(result.r_squared, explained(&y) / total));
        let off_centre = residuals(&y, &indicators(&groups));
        prop_assert!(off_centre.iter().zip(&result.centroid_distances).all(|(a, &b)| is_close(a.abs(), b)));
    }

    #[test]
    fn every_r_squared_is_that_of_the_profiles(
        nodes in 2..45_u32, count in 6..11_usize, num_groups in 2..4_usize, weighted: bool, seed: u64,
    ) {
        let mut rng = stream(seed, 0);
        let mut graph = || {
            let mut edges = vec![[0, 1]];
            edges.extend((0..nodes).map(|_| [0; 2].map(|_| rng.random_range(0..nodes))));
            let weights: Vec<_> = edges.iter().map(|_| rng.random_range(1.0..2.0)).collect();
            let builder = GraphBuilder::new(nodes as usize).weights(weighted.then_some(&weights[..]));
            builder.build(&edges).unwrap()
        };
        let graphs: Vec<_> = (0..count).map(|_| graph()).collect();
        let graphs: Vec<_> = graphs.iter().collect();
        let portraits = PortraitOptions { bins: weighted.then_some(Bins::Count(5)), ..Default::default() };
        let sizes = shell_sizes(&graphs, &portraits, NONE).unwrap();
        let rows = sizes.iter().map(|sizes| sizes.num_rows()).max().unwrap();
        let groups: Vec<_> = (0..count).map(|i| i % num_groups).collect();
        let r_squared = |node: usize, order: &Order| {
            let (mut total, mut within) = (0.0, 0.0);
            for row in usize::from(!weighted)..rows {
                let ball = |&graph: &usize| sizes[graph].of(node).iter().take(row + 1).sum::<u32>();
                let y: Vec<_> = order.iter().map(|graph| f64::from(ball(graph)).ln()).collect();
                let weight = 1.0 / if weighted { row + 1 } else { row * row } as f64;
                total += weight * squares(&residuals(&y, &[vec![1.0; count]]));
                within += weight * squares(&residuals(&y, &indicators(&groups)));
            }
            if total < 1e-20 { 0.0 } else { 1.0 - within / total }
        };
        let design = Design::new(&groups);
        let of_order = |order| (0..nodes as usize).map(|node| r_squared(node, order)).collect();
        let orders = orders(&design, 5, seed);
        let expected: Vec<Vec<f64>> = orders.iter().map(of_order).collect();
        let largest: Vec<_> = expected[1..].iter().map(|all| all.iter().copied().fold(0.0, f64::max)).collect();

        let result = NodeTest { n_resamples: 5, seed, portraits }.run(&graphs, &design, NONE).unwrap();
        prop_assert_eq!(result.r_squared.len(), nodes as usize);
        prop_assert!(result.null_distribution.iter().zip(&largest).all(|(&a, &b)| is_close(a, b)));
        for (node, &expected) in expected[0].iter().enumerate() {
            prop_assert!(is_close(result.r_squared[node], expected));
            let extreme = largest.iter().filter(|&&top| top >= expected - 1e-9).count();
            prop_assert_eq!(result.pvalue[node], (1 + extreme) as f64 / 6.0);
        }
    }
}

#[test]
fn permutations_are_uniform_within_strata() {
    let design = Design::new("ababa".chars()).with_strata([0, 1, 1, 0, 0]);
    let mut counts = std::collections::BTreeMap::<Order, usize>::new();
    orders(&design, 11_999, 1).into_iter().for_each(|order| *counts.entry(order).or_default() += 1);
    assert!(counts.keys().all(|order| order[1] * order[2] == 2));
    assert!(counts.len() == 12 && counts.values().all(|count| count.abs_diff(1000) < 120));
}

#[test]
fn results_do_not_depend_on_threads() {
    let points: Vec<_> = (0..50).map(|i| f64::from(i).sin()).collect();
    let design =
        Design::new((0..50).map(|i| i % 3)).with_covariate("order", (0..50).map(f64::from));
    let [one, three] = [1, 3].map(|threads| {
        on_threads(threads, || {
            GroupTest::default().on_distances(&distances(&points), &design, NONE).unwrap()
        })
    });
    assert_eq!(one, three);
}

#[test]
fn groups_without_spread_have_an_f_all_the_same() {
    let run = |points: [f64; 6]| {
        let design = Design::new("aaabbb".chars());
        GroupTest::default().on_distances(&distances(&points), &design, NONE).unwrap()
    };
    let same = run([0.3; 6]);
    assert_eq!((same.statistic, same.r_squared, same.pvalue), (0.0, 0.0, 1.0));
    for unit in [1e-200, 0.1, 1e200] {
        let apart = run([0.0, 0.0, 0.0, unit, unit, unit]);
        assert!(apart.statistic == f64::INFINITY && is_close(apart.r_squared, 1.0));
        // Two of the twenty splits are as good.
        assert!((apart.pvalue - 0.1).abs() < 0.03);
    }
}

#[test]
fn a_bad_design_is_refused_with_its_cause() {
    let halves = || Design::new("aaabbb".chars());
    let wave = |speed: f64| (0..6).map(move |i| (speed * f64::from(i)).sin());
    let full =
        [1.0, 2.0, 2.5, 0.7].iter().fold(halves(), |all, &k| all.with_covariate("z", wave(k)));
    let age = [30.0, 41.0, 52.0, 33.0, 47.0, 29.0];
    let shifted = (0..6).map(|i| age[i] + f64::from(i >= 3));
    let cases = [
        (Design::new("aaaaaa".chars()), "one group, a"),
        (Design::new("aaabbc".chars()), "the group c has only one graph, which is graph 5"),
        (Design::new("aabb".chars()), "`groups` has 4 values, and there are 6"),
        (halves().with_strata([1, 2]), "`strata` has 2 values"),
        (halves().with_strata([1, 1, 2, 3, 3, 4]), "lies within one group"),
        (halves().with_covariate("age", [1.0]), "covariate age has 1 values"),
        (halves().with_covariate("age", age.map(|age| (age - 30.0_f64).ln())), "graph 0: the cov"),
        (halves().with_factor("site", "xxxyyz".chars()), "covariate site repeats the groups"),
        (halves().with_covariate("age", age).with_covariate("b", shifted), "b, with those before"),
        (full, "6 parameters"),
    ];
    for (design, cause) in cases {
        let message = refusal(design);
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn covariates_that_add_nothing_change_nothing() {
    let (points, age) = ([0.0, 1.0, 3.0, 7.0, 12.0, 20.0], [30.0, 41.0, 52.0, 33.0, 47.0, 29.0]);
    let plain = Design::new("aaabbb".chars()).with_covariate("age", age);
    let padded = plain.clone().with_covariate("months", age.map(|age| 12.0 * age));
    let padded = padded.with_covariate("dose", [0.1; 6]).with_covariate("none", [0.0; 6]);
    let run =
        |design| GroupTest::default().on_distances(&distances(&points), design, NONE).unwrap();
    assert_eq!(run(&plain), run(&padded));
}

#[test]
fn a_matrix_that_holds_no_distances_is_refused() {
    let design = Design::new("aabb".chars());
    let cases = [
        (1, f64::INFINITY, "finite"),
        (4, f64::NAN, "symmetric"),
        (5, 1.0, "diagonal"),
        (2, 9.0, "symmetric"),
    ];
    for (index, value, cause) in cases {
        let mut matrix = distances(&[0.0, 1.0, 2.0, 3.0]);
        matrix[index] = value;
        let error = GroupTest::default().on_distances(&matrix, &design, NONE).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn matched_nodes_are_followed_through_their_numbers() {
    let path = |order: [u32; 4]| Graph::from_edges(4, &[0, 1, 2].map(|i| [order[i], order[i + 1]]));
    let orders = [[0, 1, 2, 3], [2, 0, 3, 1], [3, 1, 0, 2], [1, 3, 0, 2]];
    let graphs = orders.map(|order| path(order).unwrap());
    let (graphs, design) = (graphs.each_ref(), Design::new("aabb".chars()));
    let run = |numbers: [[u32; 4]; 4]| {
        NodeTest::default().run_matched(&graphs, &numbers.each_ref().map(|n| &n[..]), &design, NONE)
    };
    assert_eq!(run(orders).unwrap().r_squared, [0.0; 4]);
    assert!(run([orders[0]; 4]).unwrap().r_squared[0] > 0.0);
    assert!(run([[0, 1, 2, 2]; 4]).is_err());
}

#[test]
fn a_cancelled_test_stops() {
    let monitor = Monitor::default();
    monitor.cancel();
    let (matrix, design) = (distances(&[0.0, 1.0, 2.0, 3.0]), Design::new("aabb".chars()));
    let result = GroupTest::default().on_distances(&matrix, &design, monitor.progress());
    assert!(matches!(result, Err(Error::Interrupted)));
}
