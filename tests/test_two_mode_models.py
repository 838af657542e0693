"""Ensembles that keep the two sides of a graph."""

import itertools
import math
from collections import Counter, defaultdict
from fractions import Fraction
from functools import cache

import networkx as nx
import numpy as np
import pytest
from ensembles import MODELS, assert_uniform, edge_set, two_mode
from scipy import stats

from netportrait import (
    Graph,
    constraints,
    description_length,
    ensemble_size,
    null_test,
    rewire,
    sample,
    select_model,
)


def from_edges(edges, sides, directed=False):
    network = nx.empty_graph(len(sides), nx.DiGraph if directed else nx.Graph)
    network.add_edges_from(edges)
    return two_mode(network, sides)


def random_two_mode(rows, columns, edges, seed):
    return Graph(nx.bipartite.gnmk_random_graph(rows, columns, edges, seed=seed), bipartite=True)


def kept_by(model, edges, sides):
    """The groups and the edges between them, in a graph that may repeat edges."""
    left, layers, layer, core = list(edges), {}, 0, 0
    degrees = Counter(itertools.chain(*edges))
    while len(layers) < len(sides):
        remaining = Counter(itertools.chain(*left))
        nodes = [node for node in range(len(sides)) if node not in layers]
        layer, core = layer + 1, max(core, min(remaining[node] for node in nodes))
        layers |= {node: (layer, core) for node in nodes if remaining[node] <= core}
        left = [edge for edge in left if not layers.keys() & edge]
    groups = tuple(
        (side, layers[node] if "l" in model else 0, degrees[node] * ("cc" in model))
        for node, side in enumerate(sides)
    )
    return groups, frozenset(Counter((groups[u], groups[v]) for u, v in edges).items())


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize(
    "stubs",
    [((0, 0, 1, 1, 2, 3), (4, 4, 5, 5, 6, 7)), ((0, 0, 0, 1, 1, 2, 2), (3, 3, 4, 4, 5, 5, 6))],
)
def test_sizes_and_samples_equal_enumeration(model, stubs):
    sides = [int(node in stubs[1]) for node in range(stubs[1][-1] + 1)]
    orders = math.prod(map(math.factorial, Counter(itertools.chain(*stubs)).values()))
    matchings = Counter(
        tuple(sorted(zip(stubs[0], ends, strict=True))) for ends in itertools.permutations(stubs[1])
    )
    sizes, members = Counter(), defaultdict(set)
    for edges, ways in matchings.items():
        sizes[kept := kept_by(model, edges, sides)] += ways
        if len(set(edges)) == len(edges):
            members[kept].add(frozenset(edges))
    for kept, graphs in members.items():
        graph = from_edges(min(map(sorted, graphs)), sides)
        assert ensemble_size(graph, model) == Fraction(sizes[kept], orders)
        assert description_length(graph, model).entropy == pytest.approx(
            math.log2(sizes[kept] / orders)
        )
    graphs = max(members.values(), key=len)
    samples = sample(
        from_edges(min(map(sorted, graphs)), sides), model, size=25 * len(graphs), rng=1
    )
    assert_uniform(samples, graphs)
    assert samples[0].sides.tolist() == sides


@pytest.mark.parametrize("directed", [False, True])
def test_the_baseline_draws_from_the_pairs_that_cross(directed):
    sides = [1, 0, 0, 1, 0]
    pairs = (itertools.permutations if directed else itertools.combinations)(range(5), 2)
    pairs = [(u, v) for u, v in pairs if sides[u] != sides[v]]
    members = set(map(frozenset, itertools.combinations(pairs, 2)))
    graph = from_edges(pairs[:2], sides, directed)
    assert_uniform(sample(graph, "er", size=25 * len(members), rng=1), members)
    assert ensemble_size(Graph(graph, directed=False), "er") == math.comb(6, 2)


def test_directed_samples_keep_the_sides():
    sides, arcs = [0, 0, 0, 1, 1, 1], [(0, 3), (1, 4), (2, 5), (3, 0), (4, 1)]
    forth = [{*zip((0, 1, 2), to, strict=True)} for to in itertools.permutations((3, 4, 5))]
    members = {frozenset(a | b) for a in forth for b in ({(3, 0), (4, 1)}, {(3, 1), (4, 0)})}
    assert_uniform(sample(from_edges(arcs, sides, True), "cm", size=300, rng=1), members)


@pytest.mark.parametrize("preserve_degrees", [False, True])
@pytest.mark.parametrize("directed", [False, True])
def test_rewiring_keeps_the_sides(preserve_degrees, directed):
    graph = Graph(random_two_mode(10, 15, 40, seed=1), directed=directed)
    changed = rewire(graph, 200, preserve_degrees=preserve_degrees, rng=1)
    assert edge_set(changed) != edge_set(graph)
    assert (changed.sides == graph.sides).all()
    assert graph.sides[changed.edges()].sum(axis=1).tolist() == [1] * graph.num_edges


def test_graphs_that_their_sides_fix_cannot_be_rewired():
    with pytest.raises(ValueError, match="it is complete"):
        rewire(Graph(nx.complete_bipartite_graph(3, 4), bipartite=True), 1)
    with pytest.raises(ValueError, match="no other graph has its degrees"):
        rewire(from_edges([(0, 1), (1, 2), (2, 3)], [0, 1, 0, 1]), 1, preserve_degrees=True)


@pytest.mark.parametrize("model", ["cm", "er"])
def test_random_two_mode_graphs_pass_the_null_test(model):
    graphs = (random_two_mode(15, 25, 70, seed) for seed in range(100))
    pvalues = [
        null_test(g, model=model, n_resamples=19, rng=i).pvalue for i, g in enumerate(graphs)
    ]
    assert stats.chisquare(np.histogram(pvalues, np.linspace(0.01, 1.01, 6))[0]).pvalue > 1e-3


def test_a_random_two_mode_graph_is_best_described_by_its_baseline():
    selection = select_model(random_two_mode(30, 50, 600, seed=1))
    assert selection.best == "er"
    assert selection["er"].total == pytest.approx(math.log2(math.comb(1500, 600)))


def test_each_side_pays_for_its_own_types():
    # One node of degree 3 and one of degree 1, against two of degree 1 and one of degree 2.
    graph = from_edges([(0, 2), (0, 3), (0, 4), (1, 4)], [0, 0, 1, 1, 1])
    first, second = math.comb(4, 2) * 3 * 2, math.comb(3, 2) * 4 * 3
    length = description_length(graph, "cm")
    assert (length.type_bits, length.matrix_bits) == (pytest.approx(math.log2(first * second)), 0)
    kept = constraints(graph, "ccm")
    assert kept.groups["side"][kept.node_group].tolist() == graph.sides.tolist()
    assert kept != constraints(Graph(graph, bipartite=False), "ccm")


@cache
def count_tables(rows, columns):
    """The tables of whole numbers with these sums."""
    if len(rows) == 1:
        return 1
    firsts = itertools.product(*(range(min(rows[0], column) + 1) for column in columns[:-1]))
    rests = (
        [c - e for c, e in zip(columns, (*first, rows[0] - sum(first)), strict=True)]
        for first in firsts
        if 0 <= rows[0] - sum(first) <= columns[-1]
    )
    return sum(count_tables(rows[1:], tuple(sorted(rest))) for rest in rests)


def test_matrix_bits_are_as_close_to_exact_counts_as_the_docs_state():
    errors, rough = {}, []
    for seed, model in itertools.product(range(120), MODELS[1:]):
        graph = random_two_mode(4 + seed % 4, 5 + seed % 3, 6 + seed % 11, seed)
        groups = constraints(graph, model).groups
        stubs = groups["red"] + groups["black"] + groups["green"]
        sums = tuple(
            tuple(sorted(filter(None, stubs[groups["side"] == s].tolist()))) for s in (0, 1)
        )
        exact = math.log2(count_tables(*sums))
        errors[sums] = description_length(graph, model).matrix_bits - exact
        rough.append(description_length(graph, model, mean_field=True).matrix_bits - exact)
    assert len(errors) > 200
    assert -0.2 < min(errors.values()) <= max(errors.values()) < 0.5
    assert np.abs(rough).max() < 0.3
