"""Edges as arrays, by the fastest export that each graph library offers."""

from collections.abc import Hashable, Iterable, Sequence
from itertools import chain
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from netportrait._convert.weights import as_floats, from_payloads, no_such_attribute
from netportrait._core import node_pairs
from netportrait._types import Floats, Integers, Weight

# Node labels, edges as positions in them, weights, and whether the edges have a direction.
Export: TypeAlias = tuple[Sequence[Hashable], NDArray[Any], Floats | None, bool]


def from_rustworkx(graph: Any, weight: Weight) -> Export:
    edges = graph.edge_list().__array__()
    indices = graph.node_indices()
    count = len(indices)
    labels: Sequence[Hashable] = range(count)
    if count and indices[-1] >= count:  # removed nodes leave holes
        kept = np.asarray(indices)
        position = np.zeros(indices[-1] + 1, np.int64)
        position[kept] = np.arange(count)
        labels, edges = tuple(kept.tolist()), position[edges]
    weights = from_payloads(graph.edges(), weight, labels, edges) if weight else None
    return labels, edges, weights, hasattr(graph, "in_degree")


def from_networkx(graph: Any, weight: Weight) -> Export:
    adjacency = dict(graph.adjacency())
    labels = tuple(adjacency)
    # The rows of a view are filters, whose length may count what they leave out.
    rows = [row if type(row) is dict else dict(row.items()) for row in adjacency.values()]
    targets: Iterable[Any] = chain.from_iterable(rows)
    if labels != tuple(range(len(labels))):
        targets = map({label: index for index, label in enumerate(labels)}.__getitem__, targets)
    sources = np.arange(len(labels)).repeat(np.fromiter(map(len, rows), np.int64, len(labels)))
    edges = np.column_stack([sources, np.fromiter(targets, np.int64, len(sources))])
    # An undirected edge is listed from both of its ends.
    kept = np.flatnonzero(graph.is_directed() | (edges[:, 0] < edges[:, 1]))
    edges = edges.take(kept, axis=0)

    payloads: list[Any] = []
    if weight or graph.is_multigraph():
        listed = list(chain.from_iterable(row.values() for row in rows))
        payloads = list(map(listed.__getitem__, kept.tolist()))
    if graph.is_multigraph():
        edges = edges.repeat([len(parallel) for parallel in payloads], axis=0)
        payloads = [payload for parallel in payloads for payload in parallel.values()]
    weights = from_payloads(payloads, weight, labels, edges) if weight else None
    return labels, edges, weights, graph.is_directed()


def from_igraph(graph: Any, weight: Weight) -> Export:
    named = "name" in graph.vertex_attributes()
    labels = tuple(graph.vs["name"]) if named else range(graph.vcount())
    edges = node_pairs(graph.get_edgelist())
    weights = None
    if callable(weight):
        weights = from_payloads([edge.attributes() for edge in graph.es], weight, labels, edges)
    elif weight:
        name = "weight" if weight is True else weight
        if len(edges) and name not in graph.edge_attributes():
            raise no_such_attribute(name, graph.edge_attributes())
        weights = as_floats(graph.es[name] if len(edges) else [], labels, edges)
    return labels, edges, weights, graph.is_directed()


def from_pairs(pairs: Any, num_nodes: int | None) -> tuple[Sequence[Hashable], Integers]:
    """Labels and edges from pairs of node indices, or of any other labels."""
    if hasattr(pairs, "columns"):
        raise TypeError("a table of edges goes through read_graph")
    if not isinstance(pairs, np.ndarray):
        pairs = list(pairs)
        for index, pair in enumerate(pairs):
            if isinstance(pair, str) or not hasattr(pair, "__len__") or len(pair) != 2:
                raise ValueError(f"edge {index} is {pair!r}, not a pair; weights go in weights=")
        ends = list(chain.from_iterable(pairs))
    elif pairs.size and (pairs.ndim != 2 or pairs.shape[1] != 2):
        raise ValueError(f"edges must have the shape (E, 2), not {pairs.shape}")
    elif pairs.dtype.kind in "iu":
        return _indexed(pairs.reshape(-1, 2), num_nodes)
    else:
        ends = pairs.ravel().tolist()

    if all(issubclass(kind, int | float | np.number) for kind in set(map(type, ends))):
        return _indexed(np.array(ends, np.float64).reshape(-1, 2), num_nodes)
    if num_nodes is not None:
        raise ValueError("num_nodes= needs edges of node indices, and these hold other labels")
    position = {label: index for index, label in enumerate(dict.fromkeys(ends))}
    for label in position:
        if label is None or (isinstance(label, float | np.floating) and np.isnan(label)):
            index = next(index for index, end in enumerate(ends) if end is label) // 2
            raise ValueError(f"edge {index} has the missing value {label} for a node")
    return tuple(position), _pairs(map(position.__getitem__, ends))


def _indexed(edges: NDArray[Any], num_nodes: int | None) -> tuple[range, Integers]:
    if edges.dtype.kind == "f":
        whole = ((edges == edges.round()) & (abs(edges) < 2.0**63)).all(axis=1)
        if not whole.all():
            index = whole.argmin()
            raise ValueError(f"edge {index} is {edges[index].tolist()}, not a pair of node indices")
    edges = np.ascontiguousarray(edges, np.int64)
    if num_nodes is None:
        num_nodes = int(edges.max(initial=-1)) + 1
    if not 0 <= num_nodes < 2**63:
        raise ValueError(f"{num_nodes} is not a possible number of nodes")
    return range(num_nodes), edges


def _pairs(ends: Iterable[int]) -> Integers:
    return np.fromiter(ends, np.int64).reshape(-1, 2)
