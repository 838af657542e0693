import itertools
import os
import subprocess
import sys
from collections import Counter, defaultdict

import networkx as nx
import numpy as np
import pytest
from ensembles import (
    MODELS,
    assert_uniform,
    cayley_tree,
    corpus,
    edge_set,
    hub_with_a_gap,
    kept_by,
    networkx_graphs,
    realizations,
    to_networkx,
    without,
)
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from netportrait import Graph, pairwise_divergence, rewire, sample

seeds = st.integers(0, 2**32)


def degrees(graph):
    """Out-degrees and in-degrees, or plain ones."""
    ends = graph.edges().T if graph.directed else [graph.edges().ravel()]
    return tuple(tuple(np.bincount(side, minlength=graph.num_nodes)) for side in ends)


@given(networkx_graphs(max_nodes=60), st.sampled_from(MODELS), seeds)
def test_samples_keep_their_constraints(graph, model, seed):
    assert kept_by(model, to_networkx(sample(graph, model, rng=seed))) == kept_by(model, graph)


@pytest.mark.parametrize("model", MODELS)
def test_samples_of_real_networks_keep_their_constraints(shared, model):
    networks = [graph for graph, _ in corpus(shared).values() if graph.num_edges < 50_000]
    # The largest is past the size at which the chain fetches ahead.
    for graph in sorted(networks, key=lambda graph: -graph.num_edges)[::10]:
        drawn = sample(graph, model, steps_per_edge=5, rng=1)
        assert drawn != graph
        assert kept_by(model, to_networkx(drawn)) == kept_by(model, to_networkx(graph))


@pytest.mark.parametrize("directed", [False, True])
def test_a_large_sparse_graph_stays_simple(directed):
    ends = np.random.default_rng(1).random((50_000, 2)) ** 3 * 30_000
    graph = Graph.from_edges(ends.astype(int), directed=directed)
    assert degrees(sample(graph, "cm", rng=1)) == degrees(graph)


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize(
    "sequence",
    [
        (3, 3, 2, 2, 1, 1),
        (4, 3, 3, 2, 2, 1, 1),
        (3, 3, 2, 2, 1, 1, 1, 1),
        (5, 5, 4, 4, 4, 3, 3),
        (6, 5, 3, 3, 2, 2, 2, 1),
        (7, 4, 4, 3, 2, 2, 2, 2),
    ],
)
def test_all_graphs_of_an_ensemble_are_equally_likely(model, sequence):
    ensembles = defaultdict(set)
    for edges in realizations(sequence):
        _, layers, matrix = kept_by(model, nx.Graph(edges))
        ensembles[frozenset(layers.items()), frozenset(matrix.items())].add(frozenset(edges))
    for members in sorted(ensembles.values(), key=len)[-3:]:
        start = Graph.from_edges(min(map(sorted, members)))
        assert len(members) > 1
        assert_uniform(sample(start, model, size=25 * len(members), rng=1), members)


@pytest.mark.parametrize(
    "edges",
    [
        [(0, 1), (1, 2), (2, 0)],
        [(0, 1), (1, 2), (2, 0), (3, 0), (3, 1), (3, 2)],
        [(0, 1), (1, 2), (2, 3), (3, 0), (0, 2)],
        [(0, 1), (1, 0), (2, 3), (3, 4), (4, 2)],
        [(0, 1), (0, 2), (0, 3), (1, 2), (1, 0), (2, 3), (3, 1), (3, 0)],
    ],
)
def test_directed_graphs_of_the_same_degrees_are_equally_likely(edges):
    graph = Graph.from_edges(edges, directed=True)
    sources, targets = zip(*edges, strict=True)
    options = (frozenset(zip(sources, t, strict=True)) for t in itertools.permutations(targets))
    members = {arcs for arcs in options if sum(u != v for u, v in arcs) == len(edges)}
    assert_uniform(sample(graph, "cm", size=50 * len(members), rng=1), members)


@pytest.mark.parametrize("model", ["cm", "ccm"])
@pytest.mark.parametrize("directed", [False, True])
def test_the_gaps_of_a_nearly_complete_graph_are_uniform(model, directed):
    nodes, ends = 80, range(3, 7)
    complete = Graph.from_edges(itertools.combinations(range(1, nodes), 2), num_nodes=nodes)
    complete = edge_set(Graph(complete, directed=directed))

    def arcs(pairs):
        return {arc for pair in pairs for arc in (pair, pair[::-1])}

    if directed and model == "cm":
        gaps = [set(zip(ends, to, strict=True)) for to in itertools.permutations(ends)]
        gaps = [pairs for pairs in gaps if all(u != v for u, v in pairs)]
    else:
        gaps = [arcs([(3, a), (b, c)]) for a, b, c in ((4, 5, 6), (5, 4, 6), (6, 4, 5))]
    members = [complete - pairs for pairs in gaps]
    start = Graph.from_edges(members[0], num_nodes=nodes, directed=directed)
    assert_uniform(sample(start, model, size=30 * len(members), rng=1), set(members))


def share_with(samples, edge):
    return np.mean([(drawn.edges() == edge).all(axis=1).any() for drawn in samples])


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("hubs", [1, 3])
def test_the_edges_around_hubs_are_uniform(model, hubs):
    spokes = {(hub, node) for hub in range(5, 5 + hubs) for node in range(400) if node != hub}
    spokes = {tuple(sorted(edge)) for edge in spokes}
    pairings = [{(1, a), (b, c)} for a, b, c in ((2, 3, 4), (3, 2, 4), (4, 2, 3))]
    members = {frozenset(spokes | pairing) for pairing in pairings}
    assert_uniform(sample(Graph.from_edges(spokes | pairings[0]), model, size=60, rng=1), members)


@pytest.mark.parametrize("way", [1, -1])
def test_a_triangle_around_a_directed_hub_turns_round(way):
    arcs = [(0, leaf)[::way] for leaf in range(1, 1000)] + [(1, 2), (2, 3), (3, 1)]
    samples = sample(Graph.from_edges(arcs, directed=True), "cm", size=200, rng=1)
    assert share_with(samples, (1, 2)) == pytest.approx(1 / 2, abs=0.11)


def test_the_edges_around_a_hub_move_when_none_is_forced():
    # The five nodes of degree 2 are alike, so each of their pairs is joined equally often.
    graph = Graph.from_edges(hub_with_a_gap(600).edges)
    samples = sample(graph, "cm", size=400, rng=1)
    assert share_with(samples, (1, 2)) == pytest.approx(share_with(samples, (1, 3)), abs=0.09)


@pytest.mark.parametrize("model", MODELS)
def test_the_gaps_of_a_dense_core_with_leaves_move(model):
    gaps = {(node, node + 1) for node in range(0, 120, 2)}
    network = without(nx.complete_graph(120), gaps)
    network.add_edges_from((leaf % 120, leaf) for leaf in range(120, 360))
    assert np.mean([len(gaps - edge_set(s)) for s in sample(network, model, size=4, rng=1)]) < 4


@pytest.mark.parametrize("model", MODELS)
def test_the_gaps_of_a_nearly_complete_weighted_graph_are_uniform(model):
    edges = list(without(nx.complete_graph(60), [(0, 1), (2, 3)]).edges)
    samples = sample(Graph.from_edges(edges, weights=range(len(edges))), model, size=150, rng=1)
    assert share_with(samples, (0, 1)) == pytest.approx(2 / 3, abs=0.12)


@pytest.mark.parametrize("model", ["ccm", "lcm", "lccm"])
def test_the_gaps_of_a_nearly_complete_part_move(model):
    network = nx.disjoint_union(nx.complete_graph(40), nx.cycle_graph(1500))
    gaps = {(node, node + 1) for node in range(0, 40, 2)}
    network.remove_edges_from(gaps)
    samples = sample(network, model, size=30, rng=1)
    stayed = np.mean([len(gaps - set(map(tuple, s.edges().tolist()))) for s in samples])
    assert stayed == pytest.approx(len(gaps) / 39, abs=0.4)


@pytest.mark.parametrize("model", MODELS)
def test_isolated_nodes_do_not_shorten_the_chain_of_a_dense_graph(model):
    edges = nx.gnp_random_graph(30, 0.9, seed=1).edges
    alone, padded = (Graph.from_edges(edges, num_nodes=nodes) for nodes in (30, 400))
    assert edge_set(sample(padded, model, rng=1)) == edge_set(sample(alone, model, rng=1))


@pytest.mark.parametrize(("nodes", "directed"), [(4, False), (5, False), (3, True), (4, True)])
def test_all_graphs_of_the_baseline_are_equally_likely(nodes, directed):
    pairs = (itertools.permutations if directed else itertools.combinations)(range(nodes), 2)
    members = set(map(frozenset, itertools.combinations(pairs, 3)))
    graph = Graph.from_edges([(0, 1), (1, 2), (2, 0)], num_nodes=nodes, directed=directed)
    assert_uniform(sample(graph, "er", size=25 * len(members), rng=1), members)


@pytest.mark.parametrize("model", ["lcm", "lccm"])
def test_layered_samples_of_a_cayley_tree_are_cayley_trees(model):
    samples = sample(cayley_tree(), model, size=20, rng=1)
    assert len(set(map(edge_set, samples))) == 20
    assert not pairwise_divergence([cayley_tree()], samples).any()


@pytest.mark.parametrize("model", [*MODELS, "er"])
def test_a_seed_gives_the_same_labelled_graphs_on_any_threads(model):
    graph = nx.les_miserables_graph()
    samples = sample(graph, model, size=5, rng=7, threads=1)
    assert samples == sample(graph, model, size=5, rng=7, threads=3)
    assert samples[0] == sample(graph, model, rng=7) != sample(graph, model, rng=8)
    assert samples[0].labels == tuple(graph)


def test_a_seed_gives_the_same_graph_on_every_platform():
    ring = sample(nx.cycle_graph(6), "cm", rng=1)
    assert ring.edges().tolist() == [[0, 1], [0, 5], [1, 5], [2, 3], [2, 4], [3, 4]]


@pytest.mark.parametrize("model", [*MODELS, "er"])
def test_samples_carry_the_lengths(model):
    graph = Graph(nx.les_miserables_graph(), weight="weight", reciprocal=True)
    assert sorted(sample(graph, model, rng=1).lengths()) == sorted(graph.lengths())
    assert not sample(nx.les_miserables_graph(), model).weighted


@pytest.mark.parametrize("model", [*MODELS, "er"])
@pytest.mark.parametrize("directed", [False, True])
def test_lengths_are_dealt_out_where_no_edge_can_move(model, directed):
    triangle = Graph.from_edges([(0, 1), (0, 2), (1, 2)], weights=[1, 2, 3])
    orders = 6 if not directed else {"cm": 2**3, "er": 90}.get(model, 6)
    samples = sample(Graph(triangle, directed=directed), model, size=20 * orders, rng=1)
    counts = Counter(tuple(drawn.lengths()) for drawn in samples)
    assert len(counts) == orders
    assert stats.chisquare(list(counts.values())).pvalue > 1e-3


def test_rewiring_moves_each_length_with_its_edge():
    graph = Graph.from_edges(nx.cycle_graph(30).edges, weights=range(30))
    for preserve_degrees, moved in [(False, 1), (True, 2)]:
        changed = rewire(graph, 1, preserve_degrees=preserve_degrees, rng=1)
        old, new = ({*zip(*g.edges().T, g.lengths(), strict=True)} for g in (graph, changed))
        assert len(old - new) == moved


@pytest.mark.skipif(sys.platform != "linux", reason="needs a limit on the address space")
def test_samples_that_would_not_fit_are_refused():
    code = """
import resource, netportrait
resource.setrlimit(resource.RLIMIT_AS, (1500 << 20,) * 2)
netportrait.sample(netportrait.Graph.from_edges([(0, 1)]), "cm", size=6_000_000, threads=1)
"""
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, env=environment)
    assert b"MemoryError: the list of samples" in done.stderr


def test_lengths_stay_with_their_source():
    def outgoing(graph):
        return sorted(zip(graph.edges()[:, 0], graph.lengths(), strict=True))

    edges = list(nx.gnm_random_graph(12, 40, seed=1, directed=True).edges)
    graph = Graph.from_edges(edges, weights=range(40), directed=True)
    drawn = sample(graph, "cm", rng=1)
    assert edge_set(drawn) != edge_set(graph)
    assert outgoing(drawn) == outgoing(graph)


def test_other_models_need_edges_both_ways():
    karate = nx.karate_club_graph()
    drawn = sample(karate.to_directed(), "lcm", weight="weight", rng=1)
    assert drawn == Graph(sample(karate, "lcm", weight="weight", rng=1), directed=True)
    with pytest.raises(ValueError, match=r'"cm" or "er".*directed=False'):
        sample(nx.DiGraph(karate.edges), "lcm")


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize(
    "graph", [nx.star_graph(50), nx.complete_graph(50), nx.empty_graph(1), nx.empty_graph(4)]
)
def test_an_ensemble_of_one_graph_needs_no_chain(model, graph):
    assert sample(graph, model, size=2, steps_per_edge=1e9) == [Graph(graph)] * 2


@pytest.mark.parametrize("directed", [False, True])
def test_rewiring_is_refused_exactly_where_the_degrees_allow_one_graph(directed):
    nodes = 3 if directed else 5
    pairs = list((itertools.permutations if directed else itertools.combinations)(range(nodes), 2))
    graphs = [
        Graph.from_edges(edges, num_nodes=nodes, directed=directed)
        for count in range(len(pairs) + 1)
        for edges in itertools.combinations(pairs, count)
    ]
    sizes = Counter(map(degrees, graphs))
    for graph in graphs:
        if sizes[degrees(graph)] == 1:
            with pytest.raises(ValueError, match="cannot be rewired"):
                rewire(graph, 1, preserve_degrees=True)
        else:
            changed = rewire(graph, 1, preserve_degrees=True, rng=1)
            assert changed != graph
            assert degrees(changed) == degrees(graph)


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize(("preserve_degrees", "moved"), [(False, 1), (True, 2)])
def test_rewiring_makes_as_many_changes_as_asked(directed, preserve_degrees, moved):
    edges = np.random.default_rng(1).integers(10**5, size=(200_000, 2))
    graph = Graph.from_edges(edges, directed=directed)
    # With so many edges, it is rare that one is picked twice.
    for n_changes in (0, 1, 70):
        changed = rewire(graph, n_changes, preserve_degrees=preserve_degrees, rng=2)
        old, new = (g.edges() @ [10**5, 1] for g in (graph, changed))
        assert len(old) == len(new)
        assert np.isin(new, old, invert=True).sum() == moved * n_changes


def test_a_random_change_is_any_edge_to_any_free_pair():
    edges, free = {(0, 1), (1, 2), (2, 3)}, {(0, 2), (0, 3), (1, 3)}
    graph, rng = Graph.from_edges(edges), np.random.default_rng(1)
    expected = {frozenset(edges ^ {old, new}) for old in edges for new in free}
    assert_uniform((rewire(graph, 1, rng=rng) for _ in range(400)), expected)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda g: sample(g, "sbm"), ValueError, "choose from cm"),
        (lambda g: sample(g, "cm", size=-1), ValueError, "size"),
        (lambda g: sample(g, "cm", size=2.5), TypeError, "size"),
        (lambda g: sample(g, "cm", size=10**15), MemoryError, "list of samples"),
        (lambda g: sample(g, "cm", steps_per_edge=0), ValueError, "steps_per_edge"),
        (lambda g: sample(g, "cm", steps_per_edge=np.nan), ValueError, "steps_per_edge"),
        (lambda g: sample(g, "cm", steps_per_edge="5"), TypeError, "steps_per_edge"),
        (lambda g: sample(g, "er", steps_per_edge=5), ValueError, "does not apply"),
        (lambda g: sample(nx.Graph(), "er"), ValueError, "no nodes"),
        (lambda g: rewire(g, -1), ValueError, "n_changes"),
        (lambda g: rewire(nx.complete_graph(4), 1), ValueError, "it is complete"),
        (lambda g: rewire(nx.empty_graph(4), 1), ValueError, "no edges"),
    ],
)
def test_bad_input_is_named(call, error, message):
    with pytest.raises(error, match=message):
        call(nx.path_graph(5))


@pytest.mark.parametrize(
    "call",
    [
        lambda g, **options: sample(g, "lcm", steps_per_edge=1e9, **options),
        lambda g, **options: rewire(g, 10**15, **options),
    ],
)
def test_a_long_run_can_be_stopped(call):
    def stop(done):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        call(nx.karate_club_graph(), progress=stop)
