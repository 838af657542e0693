"""Estimates from samples of sources: their intervals, their bias and their routes."""

import json
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import networkx as nx
import numpy as np
import pytest
import rustworkx as rx

from netportrait import Graph, estimate_divergence, portrait, portrait_divergence, read_graph
from netportrait._cli import main


def random_graph(degree, seed, nodes=4000):
    return Graph(rx.undirected_gnm_random_graph(nodes, int(nodes * degree / 2), seed=seed))


def weighted(graph, seed):
    lengths = np.random.default_rng(seed).lognormal(size=graph.num_edges)
    return Graph.from_edges(graph.edges(), weights=lengths)


ER, HUBS = random_graph(6, 1), Graph(rx.barabasi_albert_graph(4000, 2, seed=1))
PAIRS = {
    "equal": (HUBS, HUBS),
    "near": (ER, random_graph(6.2, 2)),
    "far": (ER, HUBS),
    "one small": (HUBS, Graph(nx.karate_club_graph())),
    "few edges": (Graph.from_edges([(0, 1), (2, 3)], num_nodes=4000), Graph(nx.empty_graph(4000))),
    "stars": (Graph(rx.generators.star_graph(3000)), Graph(rx.generators.star_graph(5000))),
}


def check_coverage(a, b, tolerance, draws):
    exact = portrait_divergence(a, b, measure="cramer")
    found = [estimate_divergence(a, b, tolerance=tolerance, rng=rng) for rng in range(draws)]
    low, high = np.transpose([estimate.confidence_interval for estimate in found])
    assert np.mean((low <= exact) & (exact <= high)) >= 0.9
    assert (high - low <= 2 * tolerance).all()
    assert (low < high).all()
    return [estimate.sources for estimate in found]


@pytest.mark.parametrize("name", PAIRS)
def test_intervals_cover_under_the_stopping_rule(name):
    sources = check_coverage(*PAIRS[name], tolerance=0.03, draws=60)
    assert name not in ("equal", "near", "far") or max(sources) > 512


@pytest.mark.parametrize("other", ["as-22july06.gml.gz", "hep-th.gml.gz"])
def test_intervals_cover_on_real_graphs_with_hubs(shared, other):
    a, b = (read_graph(shared / "data/large" / name) for name in ("as-22july06.gml.gz", other))
    check_coverage(a, b, tolerance=0.05, draws=30)


@pytest.mark.parametrize("tolerance", [0, 1e-6])
def test_all_sources_give_the_exact_value(tolerance):
    a, b = random_graph(4, 1, 700), random_graph(5, 2, 600)
    for pair in [(a, b), (weighted(a, 1), weighted(b, 2))]:
        exact = portrait_divergence(*pair, measure="cramer")
        estimate = estimate_divergence(*pair, tolerance=tolerance)
        assert (estimate.value, *estimate.confidence_interval) == (exact,) * 3
        assert estimate.sources == 700


def test_a_weighted_estimate_holds_for_its_bins():
    a, b = weighted(random_graph(4, 1, 900), 1), weighted(random_graph(5, 2, 900), 2)
    covered = 0
    for rng in range(10):
        estimate = estimate_divergence(a, b, bins=12, rng=rng)
        low, high = estimate.confidence_interval
        covered += low < portrait_divergence(a, b, measure="cramer", bins=estimate.bin_edges) < high
        assert (estimate.sources, len(estimate.bin_edges)) == (512, 13)
    assert covered >= 8


@pytest.mark.parametrize("kind", [ThreadPoolExecutor, ProcessPoolExecutor])
def test_threads_and_executors_change_nothing(kind):
    small = weighted(random_graph(4, 1, 700), 1), weighted(random_graph(4, 2, 9), 2)
    cases = [(PAIRS["near"], 0.02), (PAIRS["one small"], 0.02), (small, 0.1), (small, 0)]
    with kind(3) as executor:
        for pair, tolerance in cases:
            expected, done = estimate_divergence(*pair, tolerance=tolerance, rng=3), []
            for where in ({"threads": 1}, {"executor": executor, "progress": done.append}):
                assert estimate_divergence(*pair, tolerance=tolerance, rng=3, **where) == expected
            assert done == sorted(done)
            assert done[-1] == 1


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"tolerance": -1}, ValueError, "tolerance"),
        ({"tolerance": np.nan}, ValueError, "tolerance"),
        ({"tolerance": "tight"}, TypeError, "tolerance"),
        ({"confidence_level": 95}, ValueError, "confidence_level"),
        ({"bins": 10}, ValueError, "weighted"),
        ({"b": nx.Graph()}, ValueError, "second graph"),
        ({"b": portrait(ER)}, TypeError, "needs the graphs"),
    ],
)
def test_bad_input(options, error, message):
    with pytest.raises(error, match=message):
        estimate_divergence(**{"a": ER, "b": ER} | options)


def test_the_command_line(tmp_path, capsys):
    files = [str(tmp_path / f"{name}.edges") for name in "abc"]
    for path, graph in zip(files, [ER, HUBS, ER], strict=True):
        np.savetxt(path, graph.edges(), "%d")
    estimate = estimate_divergence(*map(read_graph, files[:2]), tolerance=0.04, rng=1)
    options = ["--tolerance", "0.04", "--seed", "1", "--output-format", "json"]
    for count in (2, 3):
        assert main(["compare", *files[:count], *options]) == 0
        found = json.loads(capsys.readouterr().out)
        found = found if count == 2 else found[0]
        assert found["divergence"] == estimate.value
        assert (found["low"], found["high"]) == estimate.confidence_interval
    for clash in (["-m", "js"], ["--sources", "9"], ["--by-distance"]):
        assert main(["compare", *files[:2], *options, *clash]) == 1
        assert "--tolerance" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("measure", "allowed"),
    [("js", 0.006), ("hellinger", 0.03), ("bhattacharyya", 0.006), ("total-variation", 0.03)],
)
def test_most_of_the_bias_of_a_sample_is_removed(measure, allowed):
    a, b = PAIRS["near"]
    options = {"measure": measure, "resolution": 8}
    draws = [portrait_divergence(a, b, sources=256, rng=rng, **options) for rng in range(20)]
    assert abs(np.mean(draws) - portrait_divergence(a, b, **options)) < allowed


def test_a_sampled_portrait_says_what_it_knows():
    exact, sampled = portrait(ER), portrait(ER, sources=400, rng=1)
    assert "diameter at least" in repr(sampled)
    assert (sampled.is_sampled, exact.is_sampled) == (True, False)
    assert sampled.path_length_counts()[0] == 4000
    assert sampled.path_length_counts().sum() == pytest.approx(4000**2, rel=0.02)
    assert sampled.distribution().sum() == pytest.approx(1)
