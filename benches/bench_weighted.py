"""Weighted portraits. Our side is a whole divergence; a peer only finds the distances."""

from functools import partial

import networkit
import networks
import numpy as np
from harness import against, best_time, case, duration, header, row, shared_data, time_and_peak
from scipy.sparse import csgraph

from netportrait import Graph, portrait, portrait_divergence, portraits

WEIGHTS = {
    "real": lambda rng, count: rng.random(count),
    "1 to 10": lambda rng, count: rng.integers(1, 11, count),
}


def time_networkit(graph):
    copy = networkit.Graph(len(graph), weighted=True)
    for source, target, weight in graph.weighted_edge_list():
        copy.addEdge(source, target, weight)
    return best_time(lambda: networkit.distance.APSP(copy).run(), 2)


def time_scipy(matrix):
    searches = [csgraph.floyd_warshall, csgraph.dijkstra]
    return min(best_time(partial(search, matrix), 0.1) for search in searches)


def random_matrix(n, seed):
    upper = np.triu(np.random.default_rng(seed).random((n, n)), 1)
    return upper + upper.T


def correlation_distances(n, seed):
    """Nearly every edge of this one is a shortest path."""
    rng = np.random.default_rng(seed)
    return 1 - np.corrcoef(
        rng.normal(size=(n, 8)) @ rng.normal(size=(8, 50)) + rng.normal(size=(n, 50)) * 3
    )


@case
def weighted_sparse():
    """Graphs of 4,000 nodes against NetworKit's `APSP`."""
    header("Graph", "Weights", "Divergence", "APSP twice", "Portrait, given edges", "APSP once")
    for make in [networks.ba, networks.er, networks.grid, networks.road_like]:
        for name, draw in WEIGHTS.items():
            a, b = (networks.with_weights(make(4000, seed), draw, seed) for seed in (1, 2))
            first, second = time_networkit(a), time_networkit(b)
            both = best_time(partial(portrait_divergence, a, b, weight=True), 2)
            edges = portrait(a, weight=True).bin_edges
            one = best_time(partial(portrait, a, weight=True, bins=edges))
            cells = (
                duration(both),
                against(first + second, both),
                duration(one),
                against(first, one),
            )
            row(make.__name__, name, *cells)


@case
def weighted_dense():
    """Two full matrices against the faster of SciPy's `floyd_warshall` and `dijkstra`."""
    header("Matrix", "Nodes", "Divergence", "SciPy twice")
    for make in [random_matrix, correlation_distances]:
        for n in [90, 200, 400]:
            a, b = make(n, 1), make(n, 2)
            ours = best_time(partial(portrait_divergence, a, b, weight=True))
            row(make.__name__, n, duration(ours), against(time_scipy(a) + time_scipy(b), ours))


@case
def weighted_large():
    """Lengths that do not fit the default budget of 1 GB, each job in a fresh process."""
    graph = "networks.with_weights(networks.ba(50_000), lambda rng, count: rng.random(count))"
    jobs = {"Portrait of BA, 50,000 nodes": (f"g = {graph}", "portrait(g, weight=True)")}
    if folder := shared_data("large"):
        astro, hep = str(folder / "astro-ph.converted.edges.gz"), str(folder / "hep-th.gml.gz")
        jobs["astro-ph against hep-th, reciprocal weights"] = (
            f"a = Graph({astro!r}, weight=True, reciprocal=True)\n"
            f"b = Graph({hep!r}, weight=True, reciprocal=True)",
            "portrait_divergence(a, b)",
        )
    header("Job", "Time", "Peak memory of the process")
    for name, (setup, statement) in jobs.items():
        imports = "import networks\nfrom netportrait import *\n"
        seconds, megabytes = time_and_peak(imports + setup, statement)
        row(name, duration(seconds), f"{megabytes:.0f} MB")


@case
def weighted_sampled():
    """Sampled sources with log-normal lengths, against SciPy's `dijkstra` from as many."""
    stars = {f"star of {n:,}": [(0, leaf) for leaf in range(1, n)] for n in (200_000, 400_000)}
    jobs = [(name, edges, 32) for name, edges in stars.items()]
    if road := networks.public("road-NY.converted.edges.gz"):
        jobs += [("road-NY", road.edge_list(), count) for count in (32, 256, 4096)]
    header("Graph", "Sources", "Portrait", "SciPy", "Portrait, given edges")
    for name, edges, count in jobs:
        rng = np.random.default_rng(1)
        graph = Graph.from_edges(np.array(edges), weights=rng.lognormal(size=len(edges)))
        # SciPy's time grows with the sources, so eight of them tell it.
        some = rng.integers(graph.num_nodes, size=8)
        peer = best_time(partial(csgraph.dijkstra, graph.to_scipy(), indices=some)) * count / 8
        ours = best_time(partial(portrait, graph, sources=count))
        bins = [*portrait(graph, sources=8).bin_edges[:-1], np.inf]
        given = best_time(partial(portrait, graph, sources=count, bins=bins))
        row(
            name,
            count,
            duration(ours),
            against(peer, ours),
            f"{duration(given)} ({peer / given:.1f}x)",
        )


@case
def sampled_edges():
    """A BA and an ER graph of 8,000 nodes with real weights, whose bins come from a sample."""
    shapes = [networks.ba(8000), networks.er(8000)]
    pair = [
        networks.with_weights(graph, WEIGHTS["real"], seed) for seed, graph in enumerate(shapes)
    ]
    header(
        "Budget", "Largest error in a bin's share", "Divergence", "Weights times 0.1", "Times 3.7"
    )
    for memory in [1e9, 8e9]:
        edges = portraits(pair, weight=True, memory=memory)[0].bin_edges
        # Nearly every pair of nodes has a length of its own.
        counts = sum(
            portrait(graph, weight=True, bins=edges).path_length_counts() for graph in pair
        )
        counts[0] -= sum(map(len, pair))
        values = [
            portrait_divergence(*pair, weight=partial(np.multiply, unit), memory=memory)
            for unit in (1, 0.1, 3.7)
        ]
        error = abs(counts / counts.mean() - 1).max()
        row(f"{memory / 1e9:.0f} GB", f"{error:.2%}", *(f"{value:.6f}" for value in values))
