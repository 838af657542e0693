"""What weights mean is asked where a default would be wrong."""

import igraph
import networkx as nx
import numpy as np
import pytest
import rustworkx as rx
from scipy import sparse

from netportrait import Graph, onion_decomposition, portrait, portrait_divergence

CORRELATIONS = abs(np.corrcoef(np.random.default_rng(0).random((6, 20))))
DISTANCES = 1 - CORRELATIONS


@pytest.mark.parametrize("convert", [np.asarray, sparse.coo_array, np.float32])
def test_mirrored_entries_may_differ_by_rounding(convert):
    counts = np.array([[0, 3e6, 5], [3e6 + 1, 0, 7], [5, 7, 0]])
    for matrix in (counts, counts / 7, counts.astype(int)):
        assert not Graph(convert(matrix), weight=True).directed
    assert Graph(convert(counts), weight=True, directed=True).lengths()[2] == 3e6 + 1
    assert Graph(convert(counts + np.triu(counts) * 1e-4), weight=True).directed


@pytest.mark.parametrize(
    "convert", [np.asarray, np.float32, sparse.csr_array, nx.from_numpy_array, lambda m: m + 1e-7]
)
def test_a_unit_diagonal_asks_whether_weights_are_strengths(convert):
    with pytest.raises(ValueError, match=r"reciprocal=True .* or reciprocal=False"):
        portrait(convert(CORRELATIONS), weight=True)
    strong, weak = (Graph(convert(CORRELATIONS), weight=True, reciprocal=r) for r in (True, False))
    assert strong.lengths() == pytest.approx(1 / weak.lengths())


def test_nothing_is_asked_where_it_makes_no_difference():
    assert Graph(np.ones((3, 3)), weight=True).lengths().tolist() == [1, 1, 1]
    assert Graph(DISTANCES, weight=True).num_edges == 15
    assert Graph(nx.from_numpy_array(np.full((4, 4), 0.5) + np.eye(4))).num_edges == 6
    assert onion_decomposition(nx.from_numpy_array(DISTANCES)).layer.tolist() == [1] * 6


@pytest.mark.parametrize(
    "convert",
    [
        nx.from_numpy_array,
        lambda matrix: nx.from_numpy_array(matrix, edge_attr="distance"),
        lambda matrix: nx.from_numpy_array(matrix, create_using=nx.DiGraph),
        rx.PyGraph.from_adjacency_matrix,
        lambda matrix: igraph.Graph.Weighted_Adjacency(matrix.tolist()),
    ],
)
def test_a_complete_graph_asks_about_its_weights(convert):
    with pytest.raises(ValueError, match=r"the first graph: .*complete.*weight=True"):
        portrait_divergence(convert(DISTANCES), convert(DISTANCES**2))
    assert portrait_divergence(convert(DISTANCES), convert(DISTANCES**2), weight=False) == 0


def test_a_weight_function_may_take_the_ends_as_in_networkx():
    graph = nx.Graph([("a", "bb", {"w": 2}), ("bb", "ccc", {"w": 5})])
    lengths = Graph(graph, weight=lambda u, v, data: len(u + v) * data["w"]).lengths()
    assert lengths.tolist() == [6, 25]
