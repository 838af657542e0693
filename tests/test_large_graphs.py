"""Graphs that are built and searched on all threads, and searches that memory cannot hold."""

import subprocess
import sys

import numpy as np
import pytest
from scipy import sparse
from scipy.sparse import csgraph

from netportrait import Graph, portrait, shell_sizes

NODES = 400_000


@pytest.fixture(scope="module")
def edges():
    return np.random.default_rng(1).integers(NODES, size=(5 * NODES, 2))


@pytest.mark.parametrize("directed", [False, True])
def test_a_large_graph_agrees_with_scipy(edges, directed):
    graph = Graph.from_edges(edges, num_nodes=NODES, directed=directed)
    arcs = edges[edges[:, 0] != edges[:, 1]]
    arcs = arcs if directed else np.sort(arcs)
    matrix = sparse.csr_array((np.ones(len(arcs)), arcs.T), shape=(NODES, NODES))
    assert np.array_equal(graph.edges(), np.column_stack(matrix.nonzero()))

    sizes = shell_sizes(graph, sources=range(40), threads=3)
    hops = csgraph.dijkstra(matrix, directed, indices=39, unweighted=True)
    expected = np.bincount(hops[np.isfinite(hops)].astype(int), minlength=sizes.shape[1])
    assert np.array_equal(sizes[39], expected)
    assert np.array_equal(sizes, shell_sizes(graph, sources=range(40), threads=1))


def test_errors_of_a_large_build_name_the_edge(edges):
    weights = np.ones(len(edges))
    weights[-1] = np.nan
    with pytest.raises(ValueError, match=rf"edge \({edges[-1, 0]}, {edges[-1, 1]}\)"):
        Graph.from_edges(edges, weights=weights)
    with pytest.raises(ValueError, match=rf"edge {len(edges)} is \[3, -1\]"):
        Graph.from_edges(np.vstack([edges, [3, -1]]))


def test_millions_of_isolated_nodes():
    found = portrait(Graph.from_edges([(0, 4_999_999)]))
    assert found.to_numpy().tolist() == [[0, 5_000_000], [4_999_998, 2]]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the limit")
def test_searches_finish_or_raise_under_a_memory_limit():
    program = """
import os, resource
os.environ["OPENBLAS_NUM_THREADS"] = "1"
resource.setrlimit(resource.RLIMIT_AS, (1500 << 20,) * 2)
from netportrait import Graph, portrait
for weights, sources in [(None, None), (None, 1), (None, 100), ([1.0], None), ([1.0], 1)]:
    try:
        portrait(Graph.from_edges([(0, 99_999_999)], weights=weights), sources=sources, threads=2)
    except MemoryError:
        pass
"""
    subprocess.run([sys.executable, "-c", program], check=True, timeout=60)
