"""Every input type gives the same graph, and bad input gets a clear error."""

import copy
import pickle
import subprocess
import sys

import igraph
import networkx as nx
import numpy as np
import pytest
import rustworkx as rx
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from netportrait import Graph, portrait, portrait_divergence, sample


def content(graph):
    lengths = graph.lengths()
    return graph.directed, graph.edges().tolist(), None if lengths is None else lengths.tolist()


def edge_lists(max_nodes):
    def on(n):
        node = st.integers(0, n - 1)
        return st.tuples(
            st.just(n), st.lists(st.tuples(node, node, st.integers(1, 9)), max_size=40)
        )

    return st.integers(1, max_nodes).flatmap(on)


@given(
    edge_lists(8) | edge_lists(300),
    st.booleans(),
    st.booleans(),
    st.sampled_from([None, "shortest", "sum", "count"]),
)
def test_loops_go_and_repeats_merge_in_every_library(case, directed, reciprocal, combine):
    n, edges = case
    repeats = {}
    for a, b, weight in edges:
        if a != b:
            repeats.setdefault((a, b) if directed else (min(a, b), max(a, b)), []).append(weight)
    options, lengths = {}, None
    if combine:
        options = {"weight": combine != "count", "reciprocal": reciprocal, "combine": combine}
        merge = {"shortest": max if reciprocal else min, "sum": sum, "count": len}[combine]
        merged = [merge(repeats[edge]) for edge in sorted(repeats)]
        lengths = [1 / weight if reciprocal else weight for weight in merged]

    first = rx.PyDiGraph() if directed else rx.PyGraph()
    second = nx.MultiDiGraph() if directed else nx.MultiGraph()
    for graph in (first, second):
        graph.add_nodes_from(range(n))
    first.add_edges_from(edges)
    second.add_weighted_edges_from(edges)
    third = igraph.Graph(n, [edge[:2] for edge in edges], directed)
    third.es["weight"] = [edge[2] for edge in edges]
    for source in (first, second, third):
        graph = Graph(source, **options)
        assert graph.num_nodes == n
        assert content(graph) == (directed, [list(edge) for edge in sorted(repeats)], lengths)


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("weight", [False, True])
def test_every_kind_of_matrix_gives_the_graph(directed, weight):
    source = nx.gnm_random_graph(40, 150, seed=1, directed=directed)
    nx.set_edge_attributes(source, {edge: 1 + sum(edge) % 5 for edge in source.edges}, "weight")
    dense = nx.to_numpy_array(source) + 2 * np.eye(40)
    kinds = [np.float16, np.float32, ">f8", np.longdouble, np.int8, np.uint8, np.uint64]
    matrices = [dense.astype(kind) for kind in kinds + ([] if weight else [bool])]
    matrices += [np.asfortranarray(dense), dense.repeat(2, axis=1)[:, ::2]]
    matrices += [np.ma.masked_array(np.where(dense == 0, 7, dense), dense == 0)]
    matrices += [
        sparse.csr_array(dense).asformat(form) for form in ("csr", "csc", "coo", "lil", "dok")
    ]
    matrices += [sparse.csr_matrix(dense), sparse.csr_matrix(dense).todense()]
    for matrix in matrices:
        assert Graph(matrix, weight=weight) == Graph(source, weight=weight)


def test_sparse_repeats_add_up_and_stored_zeros_are_no_edges():
    matrix = sparse.coo_array(([1, 2, 3, 0], ([0, 0, 1, 1], [1, 1, 0, 2])), shape=(3, 3))
    assert content(Graph(matrix, weight=True)) == (False, [[0, 1]], [3.0])
    assert matrix.nnz == 4


def test_adjacency_arrays_are_graphs_not_portraits():
    path = nx.to_numpy_array(nx.path_graph(4))
    order = [2, 0, 3, 1]
    assert portrait_divergence(path, path[order][:, order]) == 0


def test_correlation_matrices_ask_for_weight():
    a, b = (abs(np.corrcoef(np.random.default_rng(seed).random((9, 20)))) for seed in (1, 2))
    with pytest.raises(ValueError, match=r"the first graph: .*weight=True"):
        portrait_divergence(a, b)
    with pytest.raises(ValueError, match=r"the first graph: .*reciprocal=True"):
        portrait_divergence(a, b, weight=True)
    assert portrait_divergence(a, b, weight=True, reciprocal=True) > 0
    assert portrait_divergence(a, b, weight=False) == 0


def test_a_triangle_asks_for_directed():
    full = nx.to_numpy_array(nx.karate_club_graph())
    for half in (np.triu(full), np.tril(full), sparse.triu(sparse.coo_array(full))):
        with pytest.raises(ValueError, match="directed=False"):
            Graph(half, weight=True)
        assert Graph(half, weight=True, directed=False) == Graph(full, weight=True)
        assert Graph(half, weight=True, directed=True).num_edges == 78


def test_infinite_lengths_are_no_edges_and_zero_lengths_are():
    path = [(0, 1), (1, 2)]
    assert content(Graph.from_edges(path, weights=[np.inf, -0.0])) == (False, [[1, 2]], [0.0])
    assert Graph.from_edges(path, weights=[0, 2], reciprocal=True).lengths().tolist() == [0.5]
    matrix = np.array([[0, 2, np.inf], [2, np.nan, 0], [np.inf, 0, 0]])
    assert content(Graph(matrix, weight=True)) == (False, [[0, 1]], [2.0])


def test_an_infinite_entry_is_not_taken_for_its_mirror():
    matrix = np.array([[0, 1, 1], [1, 0, 2], [1, -np.inf, 0]])
    with pytest.raises(ValueError, match=r"edge \(2, 1\) has the weight -inf"):
        Graph(matrix, weight=True)


def test_rustworkx_holes_close_up():
    path = rx.generators.path_graph(5)
    path.remove_node(1)
    graph = Graph(path)
    assert list(graph.labels) == [0, 2, 3, 4]
    assert graph.edges().tolist() == [[1, 2], [2, 3]]
    assert portrait(path).degree_counts().tolist() == [1, 2, 1]


@given(
    st.lists(st.tuples(st.integers(0, 7), st.integers(0, 7)), max_size=20),
    st.sets(st.integers(0, 7), max_size=3),
    st.sampled_from([rx.PyGraph, rx.PyDiGraph]),
)
def test_the_short_route_from_rustworkx_gives_the_same_graph(edges, removed, kind):
    network = kind()
    network.add_nodes_from(range(8))
    network.add_edges_from_no_data(edges)
    network.remove_nodes_from(removed)
    for options in ({}, {"sources": 3, "rng": 1}):
        assert portrait(network, **options) == portrait(Graph(network), **options)


def test_weights_count_only_on_request():
    club = nx.karate_club_graph()
    before = copy.deepcopy(club)
    assert portrait_divergence(club, nx.Graph(club.edges)) == 0
    assert nx.utils.graphs_equal(club, before)


def test_weights_by_name_or_function():
    a, b = (nx.Graph([(0, 1, {"strength": w}), (1, 2, {"strength": 1})]) for w in (1, 9))
    assert portrait_divergence(a, b, weight="strength") == pytest.approx(4 / 9)
    for source in (b, igraph.Graph.from_networkx(b), rx.networkx_converter(b)):
        assert Graph(source, weight=lambda edge: 2 * edge["strength"]).lengths().tolist() == [18, 2]
        with pytest.raises(ValueError, match="no attribute 'weight'; they have 'strength'"):
            Graph(source, weight=True)


@pytest.mark.parametrize("bad", [-1, np.nan, None, "2", "heavy", [1, 2], 1j])
def test_a_bad_weight_names_its_edge(bad):
    source = nx.Graph([("a", "b", {"weight": 1}), ("b", "c", {"weight": bad})])
    with pytest.raises(ValueError, match=r"edge \('b', 'c'\)"):
        Graph(source, weight=True)
    path = rx.generators.path_graph(3)
    path.update_edge(0, 1, 1.0)
    path.update_edge(1, 2, bad)
    with pytest.raises(ValueError, match=r"edge \(1, 2\)"):
        Graph(path, weight=True)


@pytest.mark.parametrize(
    ("make", "error", "message"),
    [
        (lambda: Graph(nx.path_graph(3), weight=np.ones(2)), TypeError, "weights="),
        (lambda: Graph(nx.path_graph(3), directed="no"), TypeError, "directed must be"),
        (lambda: Graph.from_edges([(0, 1)], weights={0: 5}), TypeError, "order of the edges"),
        (lambda: Graph.from_edges([(0, 1)], weights=np.ma.masked_all(1)), ValueError, "no weight"),
        (lambda: Graph.from_edges([("a", "b"), ("b", np.nan)]), ValueError, "edge 1 .* missing"),
        (lambda: Graph([(0, 1)]), TypeError, "Graph.from_edges"),
        (lambda: Graph(np.ones((3, 2))), ValueError, "square"),
        (lambda: Graph(np.eye(2, dtype=complex)), TypeError, "real numbers"),
        (lambda: Graph(np.array([[0, np.nan], [1, 0]])), ValueError, r"\(0, 1\)"),
        (lambda: Graph(np.array([[0, -1], [-1, 0]]), weight=True), ValueError, r"\(0, 1\)"),
        (lambda: Graph(nx.path_graph(2), reciprocal=True), ValueError, "weight="),
        (lambda: Graph(nx.path_graph(2), combine="mean"), ValueError, "shortest, sum, count"),
        (lambda: Graph(Graph.from_edges([(0, 1)]), weight=True), ValueError, "no weights"),
        (lambda: Graph.from_edges([(0, 1), (1, -2)]), ValueError, "edge 1"),
        (lambda: Graph.from_edges([(0, 1.5)]), ValueError, "edge 0"),
        (lambda: Graph.from_edges([(0, 1, 2.0)]), ValueError, "weights="),
        (lambda: Graph.from_edges([(0, 3)], num_nodes=3), ValueError, "there are 3"),
        (lambda: Graph.from_edges([(0, 10**12)]), ValueError, "indices run from 0"),
        (lambda: Graph.from_edges([], num_nodes=10**10), ValueError, "the limit is"),
        (lambda: Graph.from_edges([(0, 1)], weights=[1, 2]), ValueError, "2 weights"),
        (
            lambda: Graph.from_edges([(0, 1)] * 2, weights=[1e308] * 2, combine="sum"),
            ValueError,
            "overflows",
        ),
    ],
)
def test_bad_input_is_named(make, error, message):
    with pytest.raises(error, match=message):
        make()


def test_direction_can_be_overridden():
    assert Graph(nx.path_graph(3), directed=True).num_edges == 4
    arcs = Graph.from_edges([(0, 1), (1, 0), (1, 2)], weights=[3, 2, 1], directed=True)
    assert content(Graph(arcs, directed=False)) == (False, [[0, 1], [1, 2]], [2, 1])
    assert not Graph(arcs, weight=False).weighted


def test_round_trips():
    graph = Graph(nx.les_miserables_graph(), weight=True, reciprocal=True)
    assert pickle.loads(pickle.dumps(graph)) == graph
    exported = graph.to_rustworkx()
    assert exported.nodes() == list(graph.labels)
    assert content(Graph(exported, weight=True)) == content(graph)


def test_no_optional_library_is_imported():
    program = (
        "import sys, numpy, netportrait; netportrait.portrait(numpy.ones((3, 3)));"
        "assert not {'networkx', 'igraph', 'scipy', 'pandas', 'matplotlib'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program], check=True)


def test_strengths_are_inverted_once():
    club, options = nx.karate_club_graph(), {"weight": True, "reciprocal": True}
    graph = Graph(club, **options)
    copies = [graph, pickle.loads(pickle.dumps(graph)), Graph(graph, directed=True)]
    copies += [Graph(club, weight=True), Graph(nx.to_numpy_array(club), **options)]
    assert [portrait_divergence(copy, club, **options) for copy in copies] == [0] * 5
    for model in ("cm", "er"):
        shuffled = sample(graph, model, rng=1)
        assert Graph(shuffled, reciprocal=True) == shuffled


@pytest.mark.parametrize("kind", [nx.MultiGraph, nx.MultiDiGraph, nx.Graph])
def test_networkx_views(kind):
    whole = kind([(0, 1), (1, 2), (0, 2), (2, 3)])
    view = whole.edge_subgraph([edge for edge in whole.edges if edge[:2] != (0, 2)])
    assert Graph(view) == Graph(view.copy())
    assert Graph(view).num_edges == 3
