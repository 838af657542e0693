"""A graph is close to its own rounded copy, in any unit and on any route."""

from concurrent.futures import ThreadPoolExecutor

import networkx as nx
import numpy as np
import pytest

from netportrait import Graph, pairwise_divergence, portrait, portrait_divergence, portraits

KARATE = nx.to_numpy_array(nx.karate_club_graph())

COPIES = {
    "float32": lambda weights: weights.astype("f4"),
    "seven digits": lambda weights: np.array([float(f"{w:.7g}") for w in weights]),
    "nine decimals": lambda weights: weights.round(9),
}
WEIGHTS = {
    "tenths": lambda rng, count: rng.integers(1, 8, count) / 10,
    "thirds": lambda rng, count: rng.integers(1, 5, count) / 3,
    "reciprocals": lambda rng, count: 1 / rng.integers(1, 12, count),
    "cents": lambda rng, count: rng.integers(100, 10_000, count) / 100,
    "real": lambda rng, count: rng.random(count) + 0.1,
}


def pair(nodes, kind, copy, seed=0):
    rng = np.random.default_rng(seed)
    edges = np.array(nx.gnm_random_graph(nodes, 3 * nodes, seed).edges)
    weights = WEIGHTS[kind](rng, len(edges))
    return [Graph.from_edges(edges, weights=w) for w in (weights, COPIES[copy](weights))]


@pytest.mark.parametrize("copy", COPIES)
@pytest.mark.parametrize("kind", WEIGHTS)
@pytest.mark.parametrize("nodes", [2, 12, 60, 400])
def test_a_graph_is_near_its_copy(nodes, kind, copy):
    assert portrait_divergence(*pair(nodes, kind, copy)) < 0.015


@pytest.mark.parametrize("kind", WEIGHTS)
def test_past_the_budget_and_on_an_executor(kind):
    graphs = pair(500, kind, "float32")
    value = portrait_divergence(*graphs, memory=1e6)
    assert value < 0.015
    with ThreadPoolExecutor(2) as executor:
        assert portrait_divergence(*graphs, memory=1e6, executor=executor) == value


def test_the_karate_club_in_tenths():
    tenths = KARATE / 10
    copy = tenths.astype("f4")
    assert portrait_divergence(tenths, copy, weight=True) == 0
    assert portrait_divergence(portrait(tenths, weight=True, bins=13), copy, weight=True) == 0
    assert portrait_divergence(tenths, copy, weight=True, rtol=1e-13) > 0.9


def test_single_precision_does_not_depend_on_the_unit():
    other = nx.to_numpy_array(nx.les_miserables_graph())
    values = {
        portrait_divergence((KARATE * unit).astype("f4"), (other * unit).astype("f4"), weight=True)
        for unit in (1, 0.3, 1 / 7, 1e-4, 12.7)
    }
    assert len(values) == 1


def test_real_weights_merge_nothing():
    for seed in range(20):
        a, b = (pair(10 + 9 * seed, "real", "float32", seed + shift)[0] for shift in (0, 100))
        assert portrait_divergence(a, b) == portrait_divergence(a, b, rtol=1e-13)


def test_portraits_made_apart_on_the_same_edges_compare():
    edges = [0, 0.3, 0.6, 0.9, np.inf]
    tenths = KARATE / 10
    exact, single = (portrait(m, weight=True, bins=edges) for m in (tenths, tenths.astype("f4")))
    finest = portrait(tenths, weight=True, bins=edges, rtol=1e-13)
    assert pairwise_divergence([exact, single, finest]).max() == 0
    with pytest.raises(ValueError, match="different bin edges or rtol"):
        portraits([exact, portrait(tenths, weight=True, bins=edges, rtol=1e-3)])


def test_lengths_that_agree_to_ten_digits_survive_a_small_budget():
    def graph(seed):
        edges = np.array(nx.gnm_random_graph(400, 1200, seed).edges)
        return Graph.from_edges(edges, weights=1 + 1e-11 * np.random.default_rng(seed).random(1200))

    full = portrait_divergence(graph(1), graph(2))
    assert portrait_divergence(graph(1), graph(2), memory=1e6) == pytest.approx(full, abs=0.01)
