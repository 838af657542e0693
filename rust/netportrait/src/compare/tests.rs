use proptest::prelude::*;

use super::distribution::Distribution;
use super::{
    Binning, Comparison, Measure, Pairs, embed, pairwise_divergence, portrait_divergence, terms,
};
use crate::portrait::{Bins, Sources};
use crate::testing::{Sketch, levels, on_threads, seeded, sketches};
use crate::{Graph, Portrait, PortraitOptions, Progress, portrait, portraits};

const MEASURES: [Measure; 8] = {
    use Measure::*;
    [Js, JsDistance, Js2018, Ks, Hellinger, Bhattacharyya, TotalVariation, Cramer]
};

fn plain(sketch: &Sketch) -> Portrait {
    portrait(&sketch.graph(), &PortraitOptions::default(), Progress::NONE).unwrap()
}

/// The formulas as printed, on dense matrices of one shape.
fn by_definition(a: &Portrait, b: &Portrait, measure: Measure) -> f64 {
    let (rows, columns) = (a.num_rows().max(b.num_rows()), a.num_columns().max(b.num_columns()));
    let dense = |portrait: &Portrait| -> Vec<Vec<f64>> {
        let mut dense = vec![vec![0.0; columns]; rows];
        (0..rows).for_each(|l| {
            portrait.row(l).for_each(|cell| dense[l][cell.size as usize] = cell.count.into())
        });
        dense
    };
    let (a, b) = (dense(a), dense(b));
    if measure == Measure::Ks {
        let cumulative =
            |row: &[f64], k: usize| row[..=k].iter().sum::<f64>() / row.iter().sum::<f64>();
        let gap = |l: usize| {
            (0..columns)
                .map(|k| (cumulative(&a[l], k) - cumulative(&b[l], k)).abs())
                .fold(0.0, f64::max)
        };
        let weight = |l: usize| a[l][1..].iter().chain(&b[l][1..]).sum::<f64>();
        return (0..rows).map(|l| weight(l) * gap(l)).sum::<f64>()
            / (0..rows).map(weight).sum::<f64>();
    }
    if measure == Measure::Cramer {
        let beyond = |row: &[f64], k: usize| row[k..].iter().sum::<f64>() / row.iter().sum::<f64>();
        let term = |l: usize, k: usize| {
            (beyond(&a[l], k) - beyond(&b[l], k)).powi(2) * (1.0 / k as f64).ln_1p()
                / (l * l) as f64
        };
        return (1..rows).flat_map(|l| (1..columns).map(move |k| term(l, k))).sum::<f64>().sqrt();
    }
    let distribution = |dense: &[Vec<f64>]| -> Vec<f64> {
        let row = |row: &Vec<f64>| -> Vec<f64> {
            let pairs = row.iter().enumerate().map(|(k, count)| k as f64 * count);
            let total: f64 = pairs.clone().sum();
            if measure == Measure::Js2018 {
                row.iter().map(|count| count * total).collect()
            } else {
                pairs.collect()
            }
        };
        let masses: Vec<f64> = dense.iter().flat_map(row).collect();
        let total: f64 = masses.iter().sum();
        masses.iter().map(|mass| mass / total).collect()
    };
    let (p, q) = (distribution(&a), distribution(&b));
    let sum = |term: fn(f64, f64) -> f64| p.iter().zip(&q).map(|(&p, &q)| term(p, q)).sum::<f64>();
    let js = sum(|p, q| {
        [p, q].iter().filter(|&&x| x > 0.0).map(|x| x * (2.0 * x / (p + q)).log2() / 2.0).sum()
    });
    match measure {
        Measure::JsDistance => js.sqrt(),
        Measure::Hellinger => sum(|p, q| (p.sqrt() - q.sqrt()).powi(2) / 2.0).sqrt(),
        Measure::Bhattacharyya => -sum(|p, q| (p * q).sqrt()).ln(),
        Measure::TotalVariation => sum(|p, q| (p - q).abs() / 2.0),
        _ => js,
    }
}

/// The pairs of a layout, in its order.
fn listed(pairs: Pairs, n: usize) -> Vec<(usize, usize)> {
    let all = (0..n).flat_map(|i| (0..n).map(move |j| (i, j)));
    all.filter(|&(i, j)| match pairs {
        Pairs::Square => true,
        Pairs::Condensed => i < j,
        Pairs::Split(first) => i < first && first <= j,
        Pairs::Consecutive => i + 1 == j,
    })
    .collect()
}

proptest! {
    #![proptest_config(seeded(30))]

    #[test]
    fn measures_follow_their_formulas(a in sketches(1..120), b in sketches(1..120)) {
        let (a, b) = (plain(&a), plain(&b));
        for measure in MEASURES {
            let comparison = Comparison { measure, resolution: None };
            let value = comparison.divergence(&a, &b).unwrap();
            prop_assert!((value - by_definition(&a, &b, measure)).abs() < 1e-13, "{measure}");
            prop_assert_eq!(value, comparison.divergence(&b, &a).unwrap());
            prop_assert_eq!(comparison.divergence(&a, &a).unwrap().to_bits(), 0);
        }
    }

    #[test]
    fn near_zero_follows_the_formula(sketch in sketches(10..60), copies in 20..200u32) {
        // Many copies of a graph, against the same with one edge fewer.
        let shift = |copy: u32| sketch.edges.iter().map(move |edge| edge.map(|end| end + copy * sketch.num_nodes as u32));
        let edges = (0..copies).flat_map(shift).collect();
        let mut many = Sketch { num_nodes: sketch.num_nodes * copies as usize, edges, ..sketch.clone() };
        let a = plain(&many);
        many.edges.pop();
        let b = plain(&many);
        let value = Comparison::default().divergence(&a, &b).unwrap();
        prop_assert!((value - by_definition(&a, &b, Measure::Js)).abs() < 1e-14);
    }

    #[test]
    fn every_vector_width_gives_the_same_bits(a in sketches(50..200), b in sketches(50..200)) {
        let [p, q] = [a, b].map(|sketch| Distribution::new(&plain(&sketch), Measure::Js, None));
        let mut shared = Vec::new();
        let overlap = &p.overlap(&q, None, &mut shared);
        for measure in MEASURES.into_iter().filter(|measure| !matches!(measure, Measure::Ks | Measure::Cramer)) {
            for level in levels() {
                prop_assert_eq!(terms::divergence_at(level, measure, overlap), terms::divergence(measure, overlap));
            }
        }
    }

    #[test]
    fn rows_add_up(a in sketches(1..120), b in sketches(1..120)) {
        let (a, b) = (plain(&a), plain(&b));
        for measure in [Measure::Js, Measure::Js2018, Measure::TotalVariation] {
            let comparison = Comparison { measure, resolution: None };
            let total: f64 = comparison.by_distance(&a, &b).unwrap().iter().sum();
            prop_assert!((total - comparison.divergence(&a, &b).unwrap()).abs() < 1e-13);
        }
    }

    #[test]
    fn every_entry_is_the_single_call(
        sketches in prop::collection::vec(sketches(1..140), 0..7),
        weighted: bool,
        measure in 0..MEASURES.len(),
        memory in prop::sample::select(vec![1_000_000, 2_000_000, 1 << 30]),
    ) {
        let graphs: Vec<Graph> = sketches.iter().map(|s| if weighted { s.weighted(|x| x) } else { s.graph() }).collect();
        let graphs: Vec<&Graph> = graphs.iter().collect();
        let options = PortraitOptions { memory: weighted.then_some(memory), ..Default::default() };
        let comparison = Comparison { measure: MEASURES[measure], resolution: None };
        for pairs in [Pairs::Square, Pairs::Condensed, Pairs::Split(graphs.len() / 3), Pairs::Consecutive] {
            let single = |(i, j): (usize, usize)| portrait_divergence(graphs[i], graphs[j], &options, comparison, Progress::NONE).unwrap();
            let expected: Vec<f64> = listed(pairs, graphs.len()).into_iter().map(single).collect();
            let found = on_threads(3, || pairwise_divergence(&graphs, pairs, Binning::Pair, &options, comparison, Progress::NONE));
            prop_assert_eq!(found.unwrap(), expected);
        }
    }

    #[test]
    fn long_collections_and_samples_match_the_single_call(
        sketches in prop::collection::vec(sketches(1..60), 5..75),
        weighted: bool,
        count in 2..80usize,
        measure in prop::sample::select(vec![Measure::Cramer, Measure::Cramer, Measure::Js, Measure::TotalVariation]),
    ) {
        let graphs: Vec<Graph> = sketches.iter().map(|s| if weighted { s.weighted(|x| x) } else { s.graph() }).collect();
        let options = PortraitOptions::default().with_sources(Sources::Sample { count, seed: 1 });
        let options = if weighted { options.with_bins(Bins::Count(6)) } else { options };
        let made = portraits(&Vec::from_iter(&graphs), &options, Progress::NONE).unwrap();
        let made = Vec::from_iter(&made);
        let comparison = Comparison { measure, resolution: (measure != Measure::Cramer).then_some(2.0) };
        for pairs in [Pairs::Square, Pairs::Condensed, Pairs::Split(made.len() / 2)] {
            let single = |(i, j): (usize, usize)| comparison.divergence(made[i], made[j]).unwrap();
            let expected: Vec<f64> = listed(pairs, made.len()).into_iter().map(single).collect();
            let found = on_threads(3, || comparison.pairwise(&made, pairs, Progress::NONE));
            prop_assert_eq!(found.unwrap(), expected);
        }
    }

    #[test]
    fn vectors_lie_a_little_closer_than_their_portraits(a in sketches(1..200), b in sketches(1..200)) {
        let (a, b) = (plain(&a), plain(&b));
        let embedding = embed(&[&a, &b], None, Progress::NONE).unwrap();
        let gaps = embedding.vector(0).iter().zip(embedding.vector(1)).map(|(x, y)| (x - y).powi(2));
        let (near, exact) = (gaps.sum::<f64>().sqrt(), by_definition(&a, &b, Measure::Cramer));
        prop_assert!((0.9 * exact..=exact + 1e-12).contains(&near));
    }

    #[test]
    fn stored_portraits_come_back_and_damaged_ones_do_not(sketch in sketches(1..40), weighted: bool, bit in 0..8u8) {
        let graph = if weighted { sketch.weighted(|x| x) } else { sketch.graph() };
        let options = PortraitOptions { bins: weighted.then_some(Bins::Count(5)), ..Default::default() };
        let portrait = portrait(&graph, &options, Progress::NONE).unwrap();
        let bytes = portrait.to_bytes();
        prop_assert_eq!(&Portrait::from_bytes(&bytes).unwrap(), &portrait);
        for index in 0..bytes.len() {
            prop_assert!(Portrait::from_bytes(&bytes[..index]).is_err());
            let mut changed = bytes.clone();
            changed[index] ^= 1 << bit;
            prop_assert!(Portrait::from_bytes(&changed).is_err());

            // With a matching checksum, what is let through must still be safe to use.
            let (body, checksum) = changed.split_at_mut(bytes.len() - 4);
            checksum.copy_from_slice(&crc32fast::hash(body).to_le_bytes());
            if let Ok(other) = Portrait::from_bytes(&changed) {
                let coarse = Comparison::default().with_resolution(2.0);
                prop_assert_eq!(coarse.divergence(&other, &other).unwrap(), 0.0);
                prop_assert!(embed(&[&other], None, Progress::NONE).is_ok());
                prop_assert!(other.to_dense().is_ok());
            }
        }
    }
}

#[test]
fn the_squared_cramer_distance_has_no_bias() {
    // Over every sample of three of a graph's seven nodes, against a graph far enough not to clamp.
    let small = Graph::from_edges(7, &[[0, 1], [1, 2], [2, 3], [2, 4], [4, 5], [1, 4]]).unwrap();
    let far = plain(&Sketch::grow(90, false, 3));
    let squared = |sources: Sources| {
        let options = PortraitOptions::default().with_sources(sources);
        let own = portrait(&small, &options, Progress::NONE).unwrap();
        Comparison::from(Measure::Cramer).by_distance(&own, &far).unwrap().iter().sum::<f64>()
    };
    let nodes = |set: u32| Sources::Nodes((0..7).filter(|node| set >> node & 1 == 1).collect());
    let total: f64 = (0..128u32).filter(|set| set.count_ones() == 3).map(nodes).map(squared).sum();
    assert!((total / 35.0 - squared(Sources::All)).abs() < 1e-13);
}

#[test]
fn student_quantiles_are_those_of_the_tables() {
    for (level, t) in [(0.9, 1.753050), (0.95, 2.131450), (0.99, 2.946713)] {
        assert!((super::jackknife::student_t(level) - t).abs() < 1e-6);
    }
}
