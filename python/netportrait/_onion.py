"""The onion decomposition."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from netportrait import _core
from netportrait._graph import structure
from netportrait._html import html_table
from netportrait._types import Floats, GraphLike, Integers, Progress, Weight
from netportrait._work import Work

_COLUMNS = ("degree", "core", "layer", "layer_in_core")
_SHOWN_ROWS = 10


@dataclass(frozen=True, eq=False, repr=False)
class OnionDecomposition:
    """The result of `onion_decomposition`. Each array has one value for each of `labels`.

    Attributes
    ----------
    labels
        What the input called each node.
    degree
        Its number of neighbours.
    core
        Its coreness.
    layer
        Its onion layer, from 1.
    layer_in_core
        The place of that layer among the layers of its core, from 1.
    """

    labels: Sequence[Hashable]
    degree: Integers
    core: Integers
    layer: Integers
    layer_in_core: Integers

    @property
    def num_layers(self) -> int:
        """The number of layers."""
        return int(self.layer.max())

    def spectrum(self) -> Floats:
        """The share of the nodes in each layer. Layer 1 is at index 0."""
        return np.bincount(self.layer)[1:] / len(self.layer)

    def to_dict(self) -> dict[str, list[Any]]:
        """Columns of plain values, with a row for each node, ready for a data frame or JSON."""
        columns = {name: getattr(self, name).tolist() for name in _COLUMNS}
        return {"node": list(self.labels)} | columns

    def __repr__(self) -> str:
        return (
            f"<OnionDecomposition: {len(self.layer)} nodes, {self.num_layers} layers, "
            f"largest coreness {self.core.max()}>"
        )

    def _repr_html_(self) -> str:
        header = ("node", *_COLUMNS)
        columns = (getattr(self, name)[:_SHOWN_ROWS] for name in _COLUMNS)
        rows = list(zip(self.labels, *columns, strict=False))
        if len(rows) < len(self.labels):
            rows.append(("…",) * len(header))
        return html_table(repr(self).strip("<>"), header, rows)


def onion_decomposition(
    graph: GraphLike,
    *,
    weight: Weight = None,
    reciprocal: bool | None = None,
    directed: bool | None = None,
    threads: int | None = None,
    progress: Progress = None,
) -> OnionDecomposition:
    """Peels a graph into its k-cores, and each core into layers, in linear time.

    Start with c = 0. Raise c to the smallest remaining degree if that is larger, remove at once all
    nodes of remaining degree at most c, and repeat. Each round is a layer, and c is the coreness of
    its nodes. Isolated nodes form layer 1.

    Parameters
    ----------
    graph
        Anything that `Graph` accepts. Loops and repeated edges are ignored.
    weight, reciprocal, directed
        As for `Graph`. Only the presence of an edge counts, whatever a matrix holds.
    threads, progress
        The most threads to use, and True for a bar or a function of the fraction done.

    Returns
    -------
    OnionDecomposition
        Each node's degree, coreness and layer.

    Raises
    ------
    ValueError
        If the graph has no nodes, or has one-way edges and `directed=False` is not given.

    Examples
    --------
    >>> from netportrait import Graph
    >>> triangle_with_tail = Graph.from_edges([(0, 1), (1, 2), (2, 0), (2, 3), (3, 4)])
    >>> onion = onion_decomposition(triangle_with_tail)
    >>> onion.layer, onion.core
    (array([3, 3, 3, 2, 1]), array([2, 2, 2, 1, 1]))
    >>> onion.spectrum()
    array([0.2, 0.2, 0.6])
    """
    graph = structure(graph, weight, reciprocal, directed)
    with Work(threads, progress) as work:
        return OnionDecomposition(graph.labels, **_core.onion_decomposition(graph._core, work))
