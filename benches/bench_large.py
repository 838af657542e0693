"""Graphs of millions of nodes: building them, sampled sources, and exact portraits out of cache."""

from functools import partial

import networks
import numpy as np
from harness import against, best_time, case, duration, header, row, time_and_peak
from scipy.sparse import csgraph

from netportrait import Graph, portrait, shell_sizes

SOURCES = 512


def large_graphs(n):
    yield "random", Graph.from_edges(networks.random_edges(n))
    yield "scale-free", Graph.from_edges(networks.scale_free_edges(n, 5))
    yield "random, directed", Graph.from_edges(networks.random_edges(n), directed=True)


def time_one_search(graph):
    """SciPy's breadth-first search from a hub, on a matrix that needs no conversion."""
    matrix = graph.to_scipy().astype(np.float64)
    hub = np.diff(matrix.indptr).argmax()
    return best_time(partial(csgraph.breadth_first_order, matrix, hub, return_predecessors=False))


def sampled(graphs):
    header("Graph", "Nodes", f"{SOURCES} sources", "One search by SciPy", "In such searches")
    for name, graph in graphs:
        ours, peer = best_time(partial(portrait, graph, sources=SOURCES)), time_one_search(graph)
        row(name, graph.num_nodes, duration(ours), duration(peer), f"{ours / peer:.2f}")


@case
def sampled_million():
    """A portrait from 512 sources, in units of one of SciPy's `breadth_first_order`."""
    graphs = list(large_graphs(10**6))
    if road := networks.public("road-NY.converted.edges.gz"):
        graphs.append(("road-NY", Graph(road)))
    sampled(graphs)


@case
def sampled_ten_million():
    """The same on 10^7 nodes and 5·10^7 edges. It needs 5 GB of memory."""
    sampled(large_graphs(10**7))


@case
def sampled_memory():
    """What 512 sources add to a process that holds a random graph."""
    # Memory that the build gave back must not hide any of the search's, nor its peak count.
    setup = """
import os
os.environ["MIMALLOC_PURGE_DELAY"] = "0"
import networks
from netportrait import Graph, portrait
graph = Graph.from_edges(networks.random_edges({n}), directed={directed})
open("/proc/self/clear_refs", "w").write("5")"""
    header("Graph", "Nodes", "Threads", "Bytes a node")
    for n, directed in [(10**6, False), (10**6, True), (4 * 10**6, False)]:
        program = setup.format(n=n, directed=directed)
        _, before = time_and_peak(program, "pass")
        for threads in [1, 8]:
            call = f"portrait(graph, sources={SOURCES}, threads={threads})"
            _, after = time_and_peak(program, call)
            kind = "directed" if directed else "undirected"
            row(kind, n, threads, f"{(after - before) * 1e6 / n:.0f}")


@case
def building():
    """`Graph.from_edges` on random edges, five for each node."""
    header("Nodes", "Time", "For an edge")
    for n in [10**5, 10**6, 10**7]:
        seconds = best_time(partial(Graph.from_edges, networks.random_edges(n)))
        row(n, duration(seconds), f"{seconds / 5 / n * 1e9:.0f} ns")


@case
def out_of_cache():
    """Exact portraits of scale-free graphs. Four times the nodes are 16 times the work."""
    header("Nodes", "Time")
    for power in [16, 18, 20]:
        graph = Graph.from_edges(networks.scale_free_edges(2**power, 3))
        row(f"2^{power}", duration(best_time(partial(portrait, graph))))


@case
def shell_tables():
    """`shell_sizes` against a portrait of the same graph."""
    graphs = {make.__name__: Graph(make(20_000)) for make in networks.SHAPES}
    weighted = networks.with_weights(networks.er(2000), lambda rng, count: rng.random(count))
    graphs["er, weighted"] = Graph(weighted, weight=True)
    header("Graph", "Portrait", "shell_sizes")
    for name, graph in graphs.items():
        tally, table = (best_time(partial(call, graph)) for call in (portrait, shell_sizes))
        row(name, duration(tally), against(table, tally))
