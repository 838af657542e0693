"""Seeded synthetic networks and the public ones, as rustworkx graphs."""

import numpy as np
import rustworkx as rx
from harness import shared_data
from scipy.spatial import Delaunay

import netportrait


def from_edges(edges, num_nodes, directed=False):
    graph = rx.PyDiGraph(multigraph=False) if directed else rx.PyGraph(multigraph=False)
    graph.add_nodes_from(range(num_nodes))
    graph.add_edges_from_no_data([(a, b) for a, b in np.asarray(edges).tolist() if a != b])
    return graph


def largest_component(graph):
    return graph.subgraph(sorted(max(rx.connected_components(graph), key=len)))


def ba(n, seed=1):
    return rx.barabasi_albert_graph(n, 3, seed=seed)


def er(n, seed=1, degree=10):
    return largest_component(rx.undirected_gnm_random_graph(n, n * degree // 2, seed=seed))


def small_world(n, seed=1):
    rng = np.random.default_rng(seed)
    sources = np.arange(n).repeat(3)
    targets = (sources + np.tile([1, 2, 3], n)) % n
    targets = np.where(rng.random(3 * n) < 0.1, rng.integers(n, size=3 * n), targets)
    return largest_component(from_edges(np.column_stack([sources, targets]), n))


def tree(n, seed=1):
    nodes = np.arange(1, n)
    return from_edges(np.column_stack([nodes, np.random.default_rng(seed).integers(nodes)]), n)


def grid(n, seed=1):
    return rx.generators.grid_graph(round(n**0.5), round(n**0.5))


def road_like(n, seed=1):
    """Half the short edges of a triangulation of random points, numbered at random."""
    rng = np.random.default_rng(seed)
    points = rng.random((n, 2))
    sides = Delaunay(points).simplices[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2)
    edges = np.unique(np.sort(sides), axis=0)
    short = np.hypot(*(points[edges[:, 0]] - points[edges[:, 1]]).T) < 3 / n**0.5
    return largest_component(from_edges(edges[short & (rng.random(len(edges)) < 0.5)], n))


def small_components(n, seed=1):
    rng = np.random.default_rng(seed)
    sources = np.arange(n).repeat(2)
    return from_edges(np.column_stack([sources, sources // 8 * 8 + rng.integers(8, size=2 * n)]), n)


SHAPES = [ba, er, tree, grid, road_like]


def random_edges(n, seed=1):
    """An array of five random edges for each node, for graphs too large to go through rustworkx."""
    return np.random.default_rng(seed).integers(n, size=(5 * n, 2))


def scale_free_edges(n, m, seed=1):
    """Edges by preferential attachment: each node links to `m` ends of earlier edges."""
    ends = np.zeros((m * (n - 1), 2), np.int64)
    ends[:, 0] = np.arange(1, n).repeat(m)
    earlier = 2 * m * (ends[:, 0] - 1)
    # Each second end points at an earlier end, and the pointers are followed until none is left.
    copied = np.arange(ends.size).reshape(-1, 2)
    copied[m:, 1] = np.random.default_rng(seed).integers(earlier[m:])
    copied = copied.ravel()
    while not np.array_equal(further := copied[copied], copied):
        copied = further
    return ends.ravel()[copied].reshape(-1, 2)


def public(name, directed=False):
    """A network of `data/large`; None if there is no data folder."""
    path = shared_data(f"large/{name}")
    return path and netportrait.read_graph(path, directed=directed).to_rustworkx()


def with_weights(graph, draw, seed=1):
    """A copy whose edges carry `draw(rng, count)`."""
    weighted = graph.copy()
    weights = draw(np.random.default_rng(seed), graph.num_edges())
    for index, weight in zip(graph.edge_indices(), weights.tolist(), strict=True):
        weighted.update_edge_by_index(index, float(weight))
    return weighted
