"""The graphs of rustworkx, NetworkX and igraph, by the fastest export that each offers."""

import sys
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import chain, islice
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from netportrait import _core
from netportrait._convert.network import Conversion, Export, Network, build
from netportrait._convert.weights import as_floats, from_payloads, no_such_attribute
from netportrait._types import Weight


class Library(NamedTuple):
    export: Callable[[Any, Weight], Export]
    #: What the edges carry.
    payloads: Callable[[Any], Iterable[Any]]
    #: The attribute that holds a node's side, and its value for each node.
    side: str
    sides: Callable[[Any], Iterable[Any]]


def from_library(library: Library, graph: Any, how: Conversion) -> Network:
    export = library.export(graph, how.weight)
    network = build(export, _sides(library, graph, export[0]) if how.bipartite else None, how)
    if how.weight is None and network.core.complete and not network.core.weighted:
        _ask_about_weights(library, graph, network.core)
    return network


@lru_cache(maxsize=64)
def library_of(kind: type) -> Library | None:
    # A library that was never imported cannot have made the graph.
    for module, name, library in _LIBRARIES:
        if issubclass(kind, getattr(sys.modules.get(module), name, ())):
            return library
    return None


def _sides(library: Library, graph: Any, labels: Sequence[Hashable]) -> NDArray[np.bool_]:
    sides = list(library.sides(graph))
    for label, side in zip(labels, sides, strict=True):
        if not (np.isscalar(side) and side in (0, 1)):
            raise ValueError(
                f"node {label!r} needs the attribute {library.side!r} to be 0 or 1, not {side!r}"
            )
    return np.array(sides, bool)


def _ask_about_weights(library: Library, graph: Any, complete: _core.Graph) -> None:
    """Any numbers that the edges of a complete graph carry may be the weights that were meant."""
    for payload in islice(library.payloads(graph), 1):
        values = payload if isinstance(payload, Mapping) else {True: payload}
        for name in (name for name, value in values.items() if isinstance(value, Real)):
            weights = None
            with suppress(ValueError):
                _, edges, weights, _ = library.export(graph, name)
            if weights is not None:
                complete.check_ignoring(weights[edges[:, 0] != edges[:, 1]])


def _export_rustworkx(graph: Any, weight: Weight) -> Export:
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


def _export_networkx(graph: Any, weight: Weight) -> Export:
    adjacency = dict(graph.adjacency())
    labels = tuple(adjacency)
    # The rows of a view are filters, whose length may count what they leave out.
    rows = [row if type(row) is dict else dict(row.items()) for row in adjacency.values()]
    targets: Iterable[Any] = chain.from_iterable(rows)
    if labels != tuple(range(len(labels))):
        targets = map({label: index for index, label in enumerate(labels)}.__getitem__, targets)
    sources = np.arange(len(labels)).repeat(np.fromiter(map(len, rows), np.int64, len(labels)))
    edges = np.column_stack([sources, np.fromiter(targets, np.int64, len(sources))])
    # An undirected edge is listed from both of its ends. Loops show only whether weights are
    # similarities, so a function is not troubled with them.
    order = np.less if callable(weight) else np.less_equal
    kept = np.flatnonzero(graph.is_directed() | order(edges[:, 0], edges[:, 1]))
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


def _export_igraph(graph: Any, weight: Weight) -> Export:
    named = "name" in graph.vertex_attributes()
    labels = tuple(graph.vs["name"]) if named else range(graph.vcount())
    edges = _core.node_pairs(graph.get_edgelist())
    weights = None
    if callable(weight):
        weights = from_payloads([edge.attributes() for edge in graph.es], weight, labels, edges)
    elif weight:
        name = "weight" if weight is True else weight
        if len(edges) and name not in graph.edge_attributes():
            raise no_such_attribute(name, graph.edge_attributes())
        weights = as_floats(graph.es[name] if len(edges) else [], labels, edges)
    return labels, edges, weights, graph.is_directed()


_RUSTWORKX = Library(
    _export_rustworkx,
    lambda graph: graph.edges(),
    "bipartite",
    lambda graph: (p.get("bipartite") if isinstance(p, Mapping) else None for p in graph.nodes()),
)
_NETWORKX = Library(
    _export_networkx,
    lambda graph: (data for a, b, data in graph.edges(data=True) if a != b),
    "bipartite",
    lambda graph: (side for _, side in graph.nodes(data="bipartite")),
)
_IGRAPH = Library(
    _export_igraph,
    lambda graph: (edge.attributes() for edge in graph.es),
    "type",
    lambda graph: (node.attributes().get("type") for node in graph.vs),
)
_LIBRARIES = [
    ("rustworkx", "PyGraph", _RUSTWORKX),
    ("rustworkx", "PyDiGraph", _RUSTWORKX),
    ("networkx", "Graph", _NETWORKX),
    ("igraph", "Graph", _IGRAPH),
]
