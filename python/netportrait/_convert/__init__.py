"""From the graph types that users hold to the core's."""

import sys
from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache
from os import PathLike
from typing import Any

import numpy as np

from netportrait import _core
from netportrait._convert.libraries import Export, from_igraph, from_networkx, from_rustworkx
from netportrait._types import Combine, Weight

_EXPORTERS = [
    ("rustworkx", "PyGraph", from_rustworkx),
    ("rustworkx", "PyDiGraph", from_rustworkx),
    ("networkx", "Graph", from_networkx),
    ("igraph", "Graph", from_igraph),
]


def build(
    export: Export, reciprocal: bool, directed: bool | None, combine: Combine
) -> tuple[_core.Graph, Sequence[Hashable]]:
    labels, edges, weights, has_direction = export
    directed = has_direction if directed is None else directed
    graph = _core.Graph.from_edges(
        labels, edges, weights, directed, not has_direction, reciprocal, combine
    )
    return graph, labels


def checked_options(
    weight: Any, reciprocal: Any, directed: Any
) -> tuple[Weight, bool, bool | None]:
    """With NumPy's booleans, 0 and 1 as Python's."""
    if not (weight is None or callable(weight) or isinstance(weight, str)):
        if not isinstance(weight, bool | np.bool_):
            raise TypeError(
                f"weight must be True, False, a name or a function, not {type(weight).__name__}; "
                "an array of weights goes to Graph.from_edges as weights="
            )
        weight = bool(weight)
    for name, flag in [("reciprocal", reciprocal), ("directed", directed)]:
        if not (flag is None or (np.isscalar(flag) and flag in (0, 1))):
            raise TypeError(f"{name} must be True or False, not {flag!r}")
    return weight, bool(reciprocal), None if directed is None else bool(directed)


def is_graph(data: Any) -> bool:
    """Whether `data` is one graph, though it may be iterable like a collection of them."""
    if is_matrix(data):
        return bool(data.ndim == 2)
    return isinstance(data, str | PathLike) or exporter(data.__class__) is not None


def is_matrix(data: object) -> bool:
    sparse = sys.modules.get("scipy.sparse")
    return isinstance(data, np.ndarray) or (sparse is not None and sparse.issparse(data))


@lru_cache(maxsize=64)
def exporter(kind: type) -> Callable[[Any, Weight], Export] | None:
    # A library that was never imported cannot have made the graph.
    for library, name, export in _EXPORTERS:
        if issubclass(kind, getattr(sys.modules.get(library), name, ())):
            return export
    return None
