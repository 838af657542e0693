"""Whole collections, conversion from each input type, and sampled sources."""

from functools import partial

import igraph
import networkx as nx
import numpy as np
import rustworkx as rx
from bench_portraits import rustworkx_tally
from bench_weighted import correlation_distances, random_matrix
from harness import against, best_time, case, duration, header, row, shared_data, time_and_peak
from scipy import sparse
from scipy.sparse import csgraph
from scipy.spatial.distance import pdist

import netportrait
from netportrait import Graph, pairwise_divergence


def without_netportrait(graphs):
    """rustworkx distances, a NumPy tally, and SciPy's `pdist` on the occupied cells."""
    tallies = [rustworkx_tally(graph) for graph in graphs]
    padded = np.zeros((len(graphs), *np.max([tally.shape for tally in tallies], axis=0)))
    for target, tally in zip(padded, tallies, strict=True):
        target[: len(tally), : tally.shape[1]] = tally * np.arange(tally.shape[1])
    cells = padded.reshape(len(graphs), -1)
    return pdist(np.ascontiguousarray(cells[:, cells.any(axis=0)]), "jensenshannon") ** 2 / np.log(
        2
    )


@case
def all_pairs():
    """Every pair of a collection of rustworkx graphs, against the best route without us."""
    collections = {
        "500 random graphs of 200 nodes": [
            rx.undirected_gnm_random_graph(200, 600, seed=seed) for seed in range(500)
        ]
    }
    if path := shared_data("collections/PROTEINS"):
        collections["PROTEINS"] = [g.to_rustworkx() for g in netportrait.read_graphs(path).values()]
    header("Collection", "netportrait", "rustworkx, NumPy and pdist")
    for name, graphs in collections.items():
        ours = partial(pairwise_divergence, condensed=True)
        assert np.allclose(ours(graphs[:50]), without_netportrait(graphs[:50]))
        seconds = best_time(partial(ours, graphs))
        row(
            name,
            duration(seconds),
            against(best_time(partial(without_netportrait, graphs), 2), seconds),
        )


@case
def many_portraits():
    """The condensed matrix of ready portraits of 200 nodes, each in a fresh process."""
    header("Portraits", "Measure", "Time", "For a pair", "Result", "Added memory")
    alike = "(rx.undirected_gnm_random_graph(200, 600, seed=s) for s in range({}))".format
    extremes = "[rx.generators.path_graph(50_000), rx.barabasi_albert_graph(30_000, 2, seed=1)]"
    collections = {
        "5,000": (5_000, alike(5_000)),
        "5,000, with a long path and a large graph": (5_000, f"chain({extremes}, {alike(4_998)})"),
    }
    for name, (count, graphs) in collections.items():
        setup = f"""
from itertools import chain
import rustworkx as rx
from netportrait import *
ready = portraits({graphs})"""
        _, before = time_and_peak(setup, "pass")
        pairs = count * (count - 1) // 2
        for measure in ["js", "cramer"]:
            call = f"pairwise_divergence(ready, measure={measure!r}, condensed=True)"
            seconds, peak = time_and_peak(setup, call)
            memory = f"{pairs * 8 / 1e6:.0f} MB", f"{peak - before:.0f} MB"
            row(name, measure, duration(seconds), duration(seconds / pairs), *memory)


@case
def weighted_pairs():
    """All pairs of 100 full weighted matrices of 200 nodes, against SciPy's distances alone."""
    header(
        "Matrices",
        "Shared bins",
        "floyd_warshall on all",
        "A pair, own bins",
        "floyd_warshall once",
    )
    for make in [random_matrix, correlation_distances]:
        stack = np.stack([make(200, seed) for seed in range(100)])
        peer = best_time(lambda stack=stack: [csgraph.floyd_warshall(matrix) for matrix in stack])
        shared = best_time(partial(pairwise_divergence, stack, weight=True, binning="shared"))
        pair = best_time(partial(pairwise_divergence, stack, weight=True)) / 4950
        row(
            make.__name__,
            duration(shared),
            against(peer, shared),
            duration(pair),
            against(peer / 100, pair),
        )


@case
def conversion():
    """`Graph(data)` against the library's fastest export of its edges plus `Graph.from_edges`."""
    header("Input", "Edges", "Graph(data)", "Export and build", "Ratio")
    for n, m in [(200, 2_000), (4_000, 400_000)]:
        source = rx.undirected_gnm_random_graph(n, m, seed=1)
        edges = np.asarray(source.edge_list())
        build = best_time(partial(Graph.from_edges, edges), 0.2)
        matrix = rx.adjacency_matrix(source)
        inputs = {
            "rustworkx": (source, lambda graph: np.asarray(graph.edge_list())),
            "NetworkX": (nx.Graph(edges.tolist()), lambda graph: list(graph.edges)),
            "igraph": (igraph.Graph(n, edges.tolist()), igraph.Graph.get_edgelist),
            "NumPy": (matrix, np.nonzero),
            "SciPy": (sparse.csr_array(matrix), sparse.csr_array.tocoo),
        }
        for name, (data, export) in inputs.items():
            ours, floor = (
                best_time(partial(Graph, data), 0.2),
                best_time(partial(export, data), 0.2) + build,
            )
            row(name, m, duration(ours), duration(floor), f"{ours / floor:.2f}")
