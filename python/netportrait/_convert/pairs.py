"""Edges that come as pairs of node indices, or of other labels."""

from collections.abc import Hashable, Sequence
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from netportrait._convert.network import Conversion, Network, build
from netportrait._convert.weights import aligned, as_floats
from netportrait._core import MAX_NODES
from netportrait._types import Integers


def from_pairs(pairs: Any, num_nodes: int | None, weights: Any, how: Conversion) -> Network:
    ends, sides = _ends(pairs), None
    if not how.bipartite:
        labels, positions = _numbered(ends, num_nodes)
    elif num_nodes is not None:
        raise ValueError("num_nodes= counts one kind of node, and a bipartite graph has two")
    else:
        (first, starts), (second, stops) = (_numbered(ends[:, [side]], None) for side in (0, 1))
        if min(starts.min(initial=0), stops.min(initial=0)) < 0:
            raise ValueError(f"edge {(ends < 0).any(axis=1).argmax()} has a negative node index")
        if len(first) + len(second) > MAX_NODES:
            raise ValueError(f"the two sides have more nodes than the limit of {MAX_NODES}")
        labels, positions = (*first, *second), np.hstack([starts, stops + len(first)])
        sides = np.arange(len(labels)) >= len(first)
    floats = None if weights is None else as_floats(weights, labels, positions)
    return build((labels, positions, floats, bool(how.directed)), sides, how)


def _ends(pairs: Any) -> NDArray[Any]:
    """An array with a row for each edge: of numbers, or else of the labels as they are."""
    if hasattr(pairs, "columns"):
        raise TypeError("a table of edges goes through Graph or read_graph")
    if not isinstance(pairs, np.ndarray):
        pairs = list(pairs)
        for index, pair in enumerate(pairs):
            if isinstance(pair, str) or not hasattr(pair, "__len__") or len(pair) != 2:
                raise ValueError(f"edge {index} is {pair!r}, not a pair; weights go in weights=")
        return np.fromiter(chain.from_iterable(pairs), object).reshape(-1, 2)
    if pairs.size and (pairs.ndim != 2 or pairs.shape[1] != 2):
        raise ValueError(f"edges must have the shape (E, 2), not {pairs.shape}")
    if np.any(getattr(pairs, "mask", False)):
        raise ValueError(f"edge {np.ma.getmaskarray(pairs).any(axis=1).argmax()} has a masked node")
    return np.asarray(pairs).reshape(-1, 2)


def _numbered(ends: NDArray[Any], num_nodes: int | None) -> tuple[Sequence[Hashable], Integers]:
    """The labels, and each end's position among them."""
    if ends.dtype.kind in "iuf":
        return _indexed(ends, num_nodes)
    flat = ends.ravel().tolist()
    if all(issubclass(kind, int | float | np.number) for kind in set(map(type, flat))):
        return _indexed(ends.astype(np.float64), num_nodes)
    if num_nodes is not None:
        raise ValueError("num_nodes= needs edges of node indices, and these hold other labels")
    position = {label: index for index, label in enumerate(dict.fromkeys(flat))}
    for label in position:
        # NaN and NaT differ from themselves, and the NA of pandas does not tell.
        if label is None or not ((same := label == label) is True or same is np.True_):
            index = next(index for index, end in enumerate(flat) if end is label) // ends.shape[1]
            raise ValueError(f"edge {index} has the missing value {label} for a node")
    positions = np.fromiter(map(position.__getitem__, flat), np.int64)
    return tuple(position), positions.reshape(ends.shape)


def _indexed(edges: NDArray[Any], num_nodes: int | None) -> tuple[range, Integers]:
    if edges.dtype.kind == "f":
        whole = ((edges == edges.round()) & (abs(edges) < 2.0**63)).all(axis=1)
        if not whole.all():
            index = whole.argmin()
            raise ValueError(f"edge {index} is {edges[index].tolist()}, not a pair of node indices")
    edges = aligned(edges, np.int64)
    if num_nodes is None:
        num_nodes = int(edges.max(initial=-1)) + 1
    if not 0 <= num_nodes < 2**63:
        raise ValueError(f"{num_nodes} is not a possible number of nodes")
    return range(num_nodes), edges
