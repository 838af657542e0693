"""Graphs to other libraries and back, two-mode ones too."""

import pickle

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy import sparse

from netportrait import Graph, pairwise_divergence, portrait, portrait_divergence

INCIDENCE = np.array([[2, 0, 1], [0, 3, 4]])


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("weighted", [False, True])
def test_every_export_comes_back_equal(directed, weighted):
    rng = np.random.default_rng(0)
    weights = rng.random(60) if weighted else None
    edges = rng.integers(25, size=(60, 2))
    graph = Graph.from_edges(edges, num_nodes=30, weights=weights, directed=directed)
    for export in (graph.to_networkx, graph.to_numpy, graph.to_scipy, graph.to_rustworkx):
        assert Graph(export(), weight=weighted) == graph


def test_an_export_loses_nothing_in_silence():
    graph = Graph.from_edges([("a", "b"), ("b", "c")], weights=[0, 2])
    assert dict(graph.to_networkx().edges) == {("a", "b"): {"weight": 0}, ("b", "c"): {"weight": 2}}
    assert graph.to_scipy().nnz == 4
    with pytest.raises(ValueError, match=r"\('a', 'b'\) has the length 0"):
        graph.to_numpy()
    namesakes = igraph.Graph([(0, 1)], vertex_attrs={"name": ["x", "x"]})
    with pytest.raises(ValueError, match="two nodes are called 'x'"):
        Graph(namesakes).to_networkx()


@pytest.mark.parametrize("library", [pd.DataFrame, pl.DataFrame, pl.LazyFrame, pa.table])
def test_a_data_frame_is_a_graph(library):
    frame = library({"source": ["a", "b", "c"], "target": ["b", "c", "d"], "km": [1.0, 2.0, 4.0]})
    assert Graph(frame, weight="km").lengths().tolist() == [1, 2, 4]
    assert portrait_divergence(frame, nx.path_graph(4)) == 0
    assert pairwise_divergence([frame, frame]).shape == (2, 2)
    with pytest.raises(TypeError, match="put a single graph in a list"):
        pairwise_divergence(frame)


@pytest.mark.parametrize("convert", [np.asarray, sparse.csr_array])
def test_a_two_mode_matrix_is_rows_against_columns(convert):
    graph = Graph(convert(INCIDENCE), weight=True, bipartite=True)
    assert graph.sides.tolist() == [0, 0, 1, 1, 1]
    assert np.array_equal(graph.to_numpy()[:2, 2:], INCIDENCE)
    assert portrait(graph) == portrait(graph.to_numpy(), weight=True)
    with pytest.raises(ValueError, match="bipartite=True"):
        Graph(convert(INCIDENCE), weight=True)


def test_sides_survive_pickling_conversion_and_export():
    graph = Graph(INCIDENCE, weight=True, bipartite=True)
    assert pickle.loads(pickle.dumps(graph)) == graph
    assert Graph(graph, weight=False).sides.tolist() == graph.sides.tolist()
    assert Graph(graph, bipartite=False).sides is None
    for export in (graph.to_networkx, graph.to_rustworkx):
        assert Graph(export(), weight=True, bipartite=True) == graph


def test_the_sides_of_pairs_have_names_of_their_own():
    graph = Graph.from_edges([("a", "a"), ("b", "a")], bipartite=True)
    assert (graph.labels, graph.num_edges) == (("a", "b", "a"), 2)
    assert list(graph.to_networkx()) == [(0, "a"), (0, "b"), (1, "a")]


def test_sides_come_from_node_attributes():
    assert Graph(igraph.Graph.Full_Bipartite(2, 1), bipartite=True).sides.tolist() == [0, 0, 1]
    graph = nx.complete_bipartite_graph(2, 2)
    assert Graph(graph).sides is None
    graph.add_edge(0, 1)
    with pytest.raises(ValueError, match=r"edge \(0, 1\) joins two nodes of one side"):
        Graph(graph, bipartite=True)
    graph.add_node("x")
    with pytest.raises(ValueError, match="node 'x' needs the attribute 'bipartite'"):
        Graph(graph, bipartite=True)
