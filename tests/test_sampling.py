import itertools
from collections import Counter, defaultdict

import networkx as nx
import numpy as np
import pytest
from ensembles import MODELS, cayley_tree, corpus, kept_by, networkx_graphs, to_networkx
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from netportrait import Graph, pairwise_divergence, rewire, sample

seeds = st.integers(0, 2**32)


def edge_set(graph):
    return frozenset(map(tuple, graph.edges().tolist()))


def degrees(graph):
    """Out-degrees and in-degrees, or plain ones."""
    ends = graph.edges().T if graph.directed else [graph.edges().ravel()]
    return tuple(tuple(np.bincount(side, minlength=graph.num_nodes)) for side in ends)


def assert_uniform(samples, expected):
    counts = Counter(map(edge_set, samples))
    assert counts.keys() == expected
    assert stats.chisquare(list(counts.values())).pvalue > 1e-3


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


def realizations(wanted, node=0):
    """The edge lists of all simple graphs with these degrees."""
    if node == len(wanted):
        yield []
        return
    later = [other for other in range(node + 1, len(wanted)) if wanted[other]]
    for partners in itertools.combinations(later, wanted[node]):
        left = [degree - (other in partners) for other, degree in enumerate(wanted)]
        for rest in realizations(left, node + 1):
            yield [(node, other) for other in partners] + rest


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize(
    "sequence", [(3, 3, 2, 2, 1, 1), (4, 3, 3, 2, 2, 1, 1), (3, 3, 2, 2, 1, 1, 1, 1)]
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
    assert ring.edges().tolist() == [[0, 2], [0, 3], [1, 3], [1, 5], [2, 4], [4, 5]]


@pytest.mark.parametrize("model", [*MODELS, "er"])
def test_samples_carry_the_lengths(model):
    graph = Graph(nx.les_miserables_graph(), weight="weight", reciprocal=True)
    assert sorted(sample(graph, model, rng=1).lengths()) == sorted(graph.lengths())
    assert not sample(nx.les_miserables_graph(), model).weighted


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
