//! The crate's public functions on random graphs of mean degree 8, small and large.

use std::time::Duration;

use criterion::{BenchmarkId, Criterion, criterion_group, criterion_main};
use netportrait::compare::{Binning, Pairs, pairwise_divergence};
use netportrait::ensemble::{DEFAULT_MAX_SECONDS, Method};
use netportrait::read::{Input, ReadOptions, read_graph};
use netportrait::sample::Rewiring;
use netportrait::{
    Comparison, Graph, Model, NullTest, Portrait, PortraitOptions, Progress, Sampler,
    ensemble_size, onion_decomposition, portrait, portrait_divergence, rewire, select_model,
};
use netportrait_benches::{random, random_edges, weighted};

const NONE: Progress = Progress::NONE;

/// Times `run` on what `prepare` makes for each number of nodes.
fn time<Input, Output>(
    criterion: &mut Criterion,
    name: &str,
    sizes: [u32; 2],
    prepare: impl Fn(u32) -> Input,
    run: impl Fn(&Input) -> netportrait::Result<Output>,
) {
    for nodes in sizes {
        let input = prepare(nodes);
        criterion.bench_with_input(BenchmarkId::new(name, nodes), &input, |bencher, input| {
            bencher.iter(|| run(input).unwrap());
        });
    }
}

fn graphs(c: &mut Criterion) {
    let sizes = [100, 100_000];
    time(
        c,
        "from_edges",
        sizes,
        |n| (n as usize, random_edges(n, 8, 1)),
        |(n, edges)| Graph::from_edges(*n, edges),
    );
    let text =
        |n| random_edges(n, 8, 1).iter().map(|[a, b]| format!("{a} {b}\n")).collect::<String>();
    time(c, "read_graph", sizes, text, |text| {
        read_graph(
            Input::Bytes { name: "random.edges", bytes: text.as_bytes() },
            &ReadOptions::default(),
            NONE,
        )
    });
}

fn portraits(c: &mut Criterion) {
    let (options, js) = (&PortraitOptions::default(), Comparison::default());
    time(c, "portrait", [100, 10_000], |n| random(n, 1), |graph| portrait(graph, options, NONE));
    let ready = |n| [1, 2].map(|seed| portrait(&random(n, seed), options, NONE).unwrap());
    time(c, "divergence", [100, 10_000], ready, |[a, b]| js.divergence(a, b));
    time(c, "to_and_from_bytes", [100, 10_000], ready, |[a, _]| {
        Portrait::from_bytes(&a.to_bytes())
    });
    let pair = |n| [1, 2].map(|seed| weighted(n, &random_edges(n, 8, seed), false, |x| x));
    time(c, "weighted_divergence", [100, 1000], pair, |[a, b]| {
        portrait_divergence(a, b, options, js, NONE)
    });
    let hundred = |n| (0..100).map(|seed| random(n, seed)).collect::<Vec<_>>();
    time(c, "pairwise_divergence", [100, 1000], hundred, |graphs| {
        pairwise_divergence(
            &Vec::from_iter(graphs),
            Pairs::Square,
            Binning::Pair,
            options,
            js,
            NONE,
        )
    });
}

fn models(c: &mut Criterion) {
    let (sizes, graph) = ([100, 10_000], |n| random(n, 1));
    time(c, "onion_decomposition", sizes, graph, |graph| onion_decomposition(graph, NONE));
    time(c, "select_model", sizes, graph, |graph| {
        select_model(graph, &Model::CONFIGURATION, Method::Exact, NONE)
    });
    time(c, "ensemble_size", sizes, graph, |graph| {
        ensemble_size(graph, Model::Ccm, DEFAULT_MAX_SECONDS, NONE)
    });
    time(c, "sample", sizes, graph, |graph| {
        Sampler::new(graph, Model::Lcm, None, NONE)?.draw(1, 0, NONE)
    });
    time(c, "rewire", sizes, graph, |graph| {
        rewire(graph, graph.num_edges() as u64, Rewiring::PreserveDegrees, 1, NONE)
    });
    time(c, "null_test", [100, 1000], graph, |graph| NullTest::default().one_graph(graph, NONE));
}

criterion_group! {
    name = benches;
    config = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(200))
        .measurement_time(Duration::from_millis(600));
    targets = graphs, portraits, models
}
criterion_main!(benches);
