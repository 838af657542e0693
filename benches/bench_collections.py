"""Whole collections, conversion from each input type, and sampled sources."""

from functools import partial

import igraph
import networks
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
from netportrait import Graph, pairwise_divergence, portrait, portrait_divergence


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
    header("Portraits", "Time", "For a pair", "Result", "Added memory")
    for count in [2_500, 5_000, 10_000]:
        setup = f"""
import rustworkx as rx
from netportrait import *
ready = portraits(rx.undirected_gnm_random_graph(200, 600, seed=s) for s in range({count}))"""
        _, before = time_and_peak(setup, "pass")
        seconds, peak = time_and_peak(setup, "pairwise_divergence(ready, condensed=True)")
        pairs = count * (count - 1) // 2
        memory = f"{pairs * 8 / 1e6:.0f} MB", f"{peak - before:.0f} MB"
        row(count, duration(seconds), duration(seconds / pairs), *memory)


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


@case
def sampled_sources():
    """Two random graphs of 10^6 nodes and 5·10^6 edges, from 4,096 sources, in a fresh process."""
    setup = """
import numpy as np
from netportrait import *
a, b = (np.random.default_rng(seed).integers(10**6, size=(5 * 10**6, 2)) for seed in (1, 2))"""
    call = "portrait_divergence(*map(Graph.from_edges, (a, b)), sources=4096, resolution=8)"
    seconds, megabytes = time_and_peak(setup, call)
    header("Time", "Peak memory")
    row(duration(seconds), f"{megabytes:.0f} MB")


@case
def sampling_error():
    """At `resolution=8`, the largest error of 4,096 sources in five draws."""
    kinds = [networks.ba, networks.er, networks.small_world, networks.road_like]
    pairs = {f"two {make.__name__}": (make(30_000, 1), make(30_000, 2)) for make in kinds}
    pairs["ba and er"] = (networks.ba(30_000), networks.er(30_000, degree=6))
    if road := networks.public("road-NY.converted.edges.gz"):
        pairs["road-NY and road_like"] = (road, networks.road_like(100_000))
    header("Graphs", "All sources", "Largest error")
    for name, graphs in pairs.items():
        a, b = map(Graph, graphs)
        exact = portrait_divergence(portrait(a), portrait(b), resolution=8)
        draws = [portrait_divergence(a, b, resolution=8, sources=4096, rng=rng) for rng in range(5)]
        row(name, f"{exact:.4f}", f"{max(abs(value - exact) for value in draws):.4f}")
