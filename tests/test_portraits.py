"""Unweighted portraits and the measures on them."""

import csv
import pickle
from collections import Counter
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
import rustworkx as rx
from hypothesis import given
from hypothesis import strategies as st

import netportrait
from netportrait import Graph, Portrait, divergence_by_distance, portrait, portrait_divergence

FIXTURES = Path(__file__).parent / "fixtures"
P3, TRIANGLE = nx.path_graph(3), nx.complete_graph(3)


@given(st.integers(1, 40), st.floats(0, 0.3), st.booleans(), st.integers(0, 1000))
def test_a_portrait_follows_its_definition(n, density, directed, seed):
    graph = nx.gnp_random_graph(n, density, seed, directed)
    shells = [Counter(lengths.values()) for _, lengths in nx.shortest_path_length(graph)]
    expected = np.zeros((max(map(len, shells)), max(max(s.values()) for s in shells) + 1), int)
    for sizes in shells:
        for distance, row in enumerate(expected):
            row[sizes[distance]] += 1

    found = portrait(graph)
    assert np.array_equal(found.to_numpy(), expected)
    assert np.array_equal(found.to_scipy().toarray(), expected)
    assert (found.num_nodes, found.diameter, found.bin_edges) == (n, len(expected) - 1, None)
    assert found.degree_counts().tolist() == np.bincount([len(graph[v]) for v in graph]).tolist()
    pairs = expected * np.arange(expected.shape[1])
    assert found.path_length_counts().tolist() == pairs.sum(axis=1).tolist()
    assert np.allclose(found.distribution(), pairs / pairs.sum())


def test_the_divergence_is_that_of_equation_13():
    assert portrait_divergence(P3, TRIANGLE) == pytest.approx(0.306099, abs=1e-6)
    assert portrait_divergence(P3, TRIANGLE, measure="js-2018") == pytest.approx(0.387984, abs=1e-6)
    assert portrait_divergence(portrait(P3), TRIANGLE) == portrait_divergence(P3, TRIANGLE)


@pytest.mark.parametrize("n", [502, 600, 5000])
def test_there_is_no_limit_on_the_diameter(n):
    found = portrait(rx.generators.path_graph(n))
    assert found.path_length_counts().tolist() == [n] + [2 * (n - hops) for hops in range(1, n)]


def test_tiny_graphs():
    assert portrait_divergence(nx.empty_graph(1), P3) == pytest.approx(0.459148, abs=1e-6)
    assert portrait_divergence(nx.empty_graph(4), nx.empty_graph(9)) == 0
    with pytest.raises(ValueError, match="no nodes"):
        portrait(rx.PyGraph())
    with pytest.raises(ValueError, match=r"the second graph: .*no nodes"):
        portrait_divergence(P3, nx.Graph())


def test_equal_distributions_give_exactly_zero():
    club = nx.karate_club_graph()
    for measure in ["js", "js-distance", "js-2018", "ks", "hellinger", "bhattacharyya"]:
        assert portrait_divergence(club, nx.disjoint_union_all([club] * 3), measure=measure) == 0


def test_a_tiny_divergence_keeps_its_digits():
    # One edge among n lone nodes: the second-order term of the series is known.
    n = 1_000_000
    one, two = (Graph.from_edges([(0, 1)], num_nodes=count) for count in (n, n + 1))
    p, q = 2 / (n + 2), 2 / (n + 3)
    expected = (p - q) ** 2 / (4 * (p + q)) / (1 - p) / np.log(2)
    assert portrait_divergence(one, two) == pytest.approx(expected, rel=1e-6, abs=0)


def test_by_distance():
    assert divergence_by_distance(P3, TRIANGLE, measure="ks") == pytest.approx([0, 2 / 3, 2 / 3])
    terms = divergence_by_distance(P3, TRIANGLE, measure="total-variation")
    assert terms == pytest.approx([0, 1 / 3, 1 / 9])


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"measure": "kl"}, ValueError, "choose from js, js-distance"),
        ({"measure": "ks", "resolution": 8}, ValueError, "takes no resolution"),
        ({"resolution": 0}, ValueError, "above 0"),
        ({"resolution": "fine"}, TypeError, "resolution must be a number"),
        ({"sources": 2}, ValueError, "resolution=8"),
        ({"sources": 0}, ValueError, "sources must be"),
        ({"threads": 0}, ValueError, "threads must be"),
        ({"progress": "yes"}, TypeError, "progress must be"),
        ({"executor": 4}, TypeError, "executor must be"),
        ({"weights": True}, TypeError, "unexpected keyword argument 'weights'"),
    ],
)
def test_bad_options_are_named(options, error, message):
    with pytest.raises(error, match=message):
        portrait_divergence(P3, TRIANGLE, **options)


def test_sampled_sources_estimate_the_coarse_divergence():
    a = nx.watts_strogatz_graph(20_000, 6, 0.1, seed=1)
    b = rx.barabasi_albert_graph(20_000, 3, seed=1)
    for other in (b, nx.watts_strogatz_graph(20_000, 6, 0.1, seed=2)):
        estimate = portrait_divergence(a, other, resolution=8, sources=4096, rng=0)
        assert estimate == pytest.approx(portrait_divergence(a, other, resolution=8), abs=0.02)
    sampled = portrait(b, sources=100, rng=1)
    assert sampled == portrait(b, sources=100, rng=1, threads=1) != portrait(b, sources=100, rng=2)
    assert set(sampled.to_scipy().sum(axis=1)) == {100}
    with pytest.raises(ValueError, match="resolution"):
        portrait_divergence(sampled, sampled)
    assert portrait(P3, sources=4096) == portrait(P3)


def stored_portraits():
    path = Graph.from_edges([(0, 1), (1, 2), (2, 3)], weights=[1, 0.5, 2])
    return {"hops": portrait(path, weight=False), "lengths": portrait(path, bins=[0, 1, 2, np.inf])}


def test_version_1_files_and_pickles_open():
    for name, expected in stored_portraits().items():
        assert Portrait.load(FIXTURES / f"{name}-v1.portrait") == expected
    graph, *portraits = pickle.loads((FIXTURES / "v1.pickle").read_bytes())
    assert graph == Graph.from_edges([("a", "b"), ("b", "c")], weights=[1, 2], directed=True)
    assert portraits == list(stored_portraits().values())


def test_saving_and_damaged_files(tmp_path):
    path, original = tmp_path / "saved.portrait", stored_portraits()["lengths"]
    original.save(path)
    assert Portrait.load(path) == original == pickle.loads(pickle.dumps(original))
    good = path.read_bytes()
    for content, message in [
        (good[:-9], "cut short"),
        (good[:-8] + b"\xff" + good[-7:], "checksum"),
        (good[:8] + b"\x02" + good[9:], "version 2.*upgrade"),
        (b"a b\n", "not a portrait file"),
    ]:
        path.write_bytes(content)
        with pytest.raises(ValueError, match=f"saved.portrait: .*{message}"):
            Portrait.load(path)
    with pytest.raises(FileNotFoundError, match="missing"):
        original.save(tmp_path / "missing" / "saved.portrait")
    assert list(tmp_path.iterdir()) == [path]


def test_independent_values(expected):
    for case in expected("divergences")["unweighted"]:
        a, b = (eval(call, vars(nx)) for call in case.pop("networkx graphs"))
        coarse = case.pop("js, resolution=2")
        assert portrait_divergence(a, b, resolution=2) == pytest.approx(coarse, abs=1e-12)
        for measure, value in case.items():
            assert portrait_divergence(a, b, measure=measure) == pytest.approx(value, abs=1e-12)


def test_independent_values_on_multiplexes(shared, expected):
    for case in expected("divergences")["multiplex"]:
        rows = np.loadtxt(shared / "data/multiplex" / case["file"], dtype=str)
        a, b = (Graph.from_edges(rows[rows[:, 0] == str(layer), 1:3]) for layer in case["layers"])
        for measure in ["js", "js-2018"]:
            assert portrait_divergence(a, b, measure=measure) == pytest.approx(
                case[measure], abs=1e-12
            )


def test_checksums_of_large_networks(shared):
    with (shared / "expected/large_portraits.tsv").open() as file:
        cases = [row for row in csv.DictReader(file, delimiter="\t") if int(row["nodes"]) < 10**5]
    assert len(cases) == 8
    for case in cases:
        path = shared / "data/large" / case["file"]
        graph = netportrait.read_graph(path, directed=case["directed"] == "yes")
        assert (graph.num_nodes, graph.num_edges) == (int(case["nodes"]), int(case["edges"]))
        cells = portrait(graph).to_scipy().tocoo()
        assert (cells.data * cells.row * cells.col * cells.col).sum() == int(case["checksum"])
