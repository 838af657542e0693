"""Unweighted portraits, always timed from a rustworkx graph with the conversion included."""

from functools import partial
from statistics import geometric_mean

import igraph
import networks
import networkx as nx
import numpy as np
import rustworkx as rx
from harness import against, best_time, case, duration, header, row, shared_data, time_and_peak

from netportrait import portrait

PUBLIC = [
    "socfb-Northwestern25.edges.gz",
    "as-22july06.gml.gz",
    "hep-th.gml.gz",
    "astro-ph.converted.edges.gz",
    "gridkit-north_america.converted.edges.gz",
]


def rustworkx_tally(graph):
    """The portrait from `distance_matrix` and two calls of `bincount`."""
    distances = rx.distance_matrix(graph, null_value=-1.0).astype(np.intp)
    n, rows = len(distances), distances.max() + 2
    distances += np.arange(1, n * rows + 1, rows)[:, None]
    shells = np.bincount(distances.ravel(), minlength=n * rows).reshape(n, rows)[:, 1:]
    cells = shells + np.arange(0, (rows - 1) * (n + 1), n + 1)
    return np.bincount(cells.ravel(), minlength=(rows - 1) * (n + 1)).reshape(-1, n + 1)


def time_rustnx(graph):
    """The first call converts the graph, and is not timed."""
    copy = nx.Graph(list(graph.edge_list()))
    call = partial(nx.average_shortest_path_length, copy, backend="rustnx")
    call()
    return best_time(call)


def time_igraph(graph):
    directed = isinstance(graph, rx.PyDiGraph)
    return best_time(igraph.Graph(len(graph), list(graph.edge_list()), directed).path_length_hist)


def undirected_graphs():
    yield "BA", networks.ba(30_000)
    yield "ER", networks.er(20_000)
    yield "small-world", networks.small_world(20_000)
    yield "tree", networks.tree(30_000)
    yield "grid", networks.grid(22_500)
    yield "road-like", networks.road_like(25_000)
    for name in PUBLIC:
        if graph := networks.public(name):
            yield name.split(".")[0], networks.largest_component(graph)


@case
def undirected():
    """A portrait against rustnx's mean path length, on the largest component."""
    nx.config.warnings_to_ignore.add("cache")
    header("Graph", "Nodes", "Edges", "netportrait", "rustnx")
    ratios = []
    for name, graph in undirected_graphs():
        ours, peer = best_time(partial(portrait, graph)), time_rustnx(graph)
        ratios.append(peer / ours)
        row(name, len(graph), graph.num_edges(), duration(ours), against(peer, ours))
    row("geometric mean", "", "", "", f"{geometric_mean(ratios):.1f}x")


@case
def other_peers():
    """A portrait against igraph's `path_length_hist` and the rustworkx tally, on 10,000 nodes."""
    header("Graph", "netportrait", "igraph", "rustworkx tally")
    for make in [networks.ba, networks.er, networks.tree, networks.grid, networks.road_like]:
        graph = make(10_000)
        ours, tally = (best_time(partial(call, graph)) for call in (portrait, rustworkx_tally))
        row(make.__name__, duration(ours), against(time_igraph(graph), ours), against(tally, ours))


@case
def directed():
    """Directed graphs against igraph's `path_length_hist`."""
    graphs = {"ER": rx.directed_gnm_random_graph(10_000, 50_000, seed=1)}
    for name in ["wiki-Vote.txt.gz", "out.subelj_cora_cora.gz", "email-Enron.edges.gz"]:
        if graph := networks.public(name, directed=True):
            graphs[name.rsplit(".", 1)[0]] = graph
    header("Graph", "Nodes", "Edges", "netportrait", "igraph")
    for name, graph in graphs.items():
        ours = best_time(partial(portrait, graph))
        row(name, len(graph), graph.num_edges(), duration(ours), against(time_igraph(graph), ours))


@case
def thin():
    """Graphs of 10,000 nodes in which searches hardly overlap. rustnx needs a connected one."""
    graphs = {
        "ring": rx.generators.cycle_graph(10_000),
        "ladder": rx.generators.grid_graph(2, 5_000),
        "path": rx.generators.path_graph(10_000),
        "1,250 components": networks.small_components(10_000),
    }
    nx.config.warnings_to_ignore.add("cache")
    header("Graph", "netportrait", "igraph", "rustworkx tally", "rustnx")
    for name, graph in graphs.items():
        ours = best_time(partial(portrait, graph))
        peers = [time_igraph(graph), best_time(partial(rustworkx_tally, graph))]
        cells = [against(peer, ours) for peer in peers]
        cells.append(against(time_rustnx(graph), ours) if rx.is_connected(graph) else "")
        row(name, duration(ours), *cells)


@case
def small():
    """One call on a small graph, against the rustworkx tally."""
    makers = [networks.ba, networks.er, networks.tree, networks.grid]
    header("Nodes", *(make.__name__ for make in makers))
    for n in [30, 100, 300, 1000]:
        cells = []
        for graph in (make(n) for make in makers):
            ours, peer = (best_time(partial(f, graph), 0.2) for f in (portrait, rustworkx_tally))
            cells.append(f"{duration(ours)} against {against(peer, ours)}")
        row(n, *cells)


@case
def threads():
    """Two threads against one."""
    header("Graph", "2 threads", "1 thread")
    for make in [networks.ba, networks.er, networks.small_world, networks.grid, networks.road_like]:
        graph = make(40_000)
        two, one = (best_time(partial(portrait, graph, threads=count), 1.5) for count in (2, 1))
        row(make.__name__, duration(two), against(one, two))


@case
def huge():
    """Exact portraits of the largest graphs, each in a fresh process, with its peak memory."""
    broom = "[(min(v - 1, 19_999), v) for v in range(1, 40_000)]"
    jobs = {"20,000 leaves on a path of 20,000": (f"Graph.from_edges({broom})", None)}
    for name, checksum in [("com-dblp", 59361324386367088), ("road-NY", 13200086252059360)]:
        if path := shared_data(f"large/{name}.converted.edges.gz"):
            jobs[name] = (f"Graph({str(path)!r})", checksum)
    header("Graph", "Time", "Peak memory")
    for name, (graph, checksum) in jobs.items():
        setup = f"from netportrait import Graph, portrait; graph = {graph}.to_rustworkx()"
        check = f"""
cells = found._core.cells()
assert {checksum} in (None, (cells[:, 0] * cells[:, 1] ** 2 * cells[:, 2]).sum())"""
        seconds, megabytes = time_and_peak(setup, "found = portrait(graph)" + check)
        row(name, duration(seconds), f"{megabytes:.0f} MB")
