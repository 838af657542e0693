"""`shell_sizes` against SciPy's distances, and against the portrait that tallies them."""

import networkx as nx
import numpy as np
import pytest
from scipy.sparse import csgraph

from netportrait import Graph, portrait, shell_sizes

GRAPHS = {
    "karate": nx.karate_club_graph(),
    "one node": nx.empty_graph(1),
    "components and trees": nx.gnm_random_graph(900, 700, seed=1),
    "twins": nx.complete_bipartite_graph(3, 600),
    "grid": nx.grid_2d_graph(25, 30),
    "directed": nx.gnm_random_graph(700, 1200, seed=2, directed=True),
}


def tally(sizes):
    return np.array([np.bincount(column, minlength=sizes.max() + 1) for column in sizes.T])


@pytest.mark.parametrize("graph", GRAPHS.values(), ids=GRAPHS)
def test_rows_follow_the_labels(graph):
    distances = csgraph.shortest_path(nx.to_scipy_sparse_array(graph), unweighted=True)
    longest = int(distances[np.isfinite(distances)].max())
    expected = np.column_stack([(distances == hops).sum(axis=1) for hops in range(longest + 1)])
    assert np.array_equal(shell_sizes(graph), expected)
    assert np.array_equal(tally(expected), portrait(graph).to_numpy())


@pytest.mark.parametrize("options", [{}, {"bins": 7, "memory": 1e6}, {"bins": [0, 1, 2, np.inf]}])
def test_weighted_columns_are_the_bins_of_the_portrait(options):
    graph, rng = nx.gnm_random_graph(300, 450, seed=3), np.random.default_rng(3)
    nx.set_edge_attributes(graph, {edge: rng.integers(1, 9) / 4 for edge in graph.edges}, "weight")
    edges = portrait(graph, weight=True, **options).bin_edges
    distances = csgraph.dijkstra(nx.to_scipy_sparse_array(graph))
    expected = [np.histogram(row[np.isfinite(row)], edges)[0] for row in distances]
    assert np.array_equal(shell_sizes(graph, weight=True, **options), expected)


def test_drawn_sources_are_those_of_the_portrait():
    sizes = shell_sizes(GRAPHS["grid"], sources=40, rng=5)
    assert len(sizes) == 40
    assert np.array_equal(tally(sizes), portrait(GRAPHS["grid"], sources=40, rng=5).to_numpy())


def test_listed_sources_keep_their_order():
    grid, nodes = GRAPHS["grid"], [(7, 3), (0, 0), (7, 3)]
    rows = [list(grid).index(node) for node in nodes]
    assert np.array_equal(shell_sizes(grid, sources=nodes), shell_sizes(grid)[rows])
    path = Graph.from_edges([(0, 1), (1, 2)])
    assert shell_sizes(path, sources=np.array([1, 0])).tolist() == [[1, 2, 0], [1, 1, 1]]


@pytest.mark.parametrize(
    ("options", "message"),
    [({"sources": [99]}, "not a node"), ({"sources": []}, "one source"), ({"rng": 1}, "rng")],
)
def test_bad_sources(options, message):
    with pytest.raises(ValueError, match=message):
        shell_sizes(GRAPHS["karate"], **options)


def test_a_table_of_terabytes_is_refused():
    nodes = np.arange(700_000)
    with pytest.raises(MemoryError, match="shell sizes"):
        shell_sizes(Graph.from_edges(np.column_stack([nodes[:-1], nodes[1:]])))
