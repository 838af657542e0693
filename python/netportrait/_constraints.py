"""What a configuration model keeps of a graph."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from netportrait import _core
from netportrait._graph import structure
from netportrait._types import GraphLike, Integers, Model, Progress, Sparse, Weight
from netportrait._work import Work

_TABLES = ("types", "groups", "edge_matrix")
_GROUP_COLUMNS = ("layer", "red", "black", "green")


@dataclass(frozen=True, eq=False, repr=False)
class Constraints:
    """The result of `constraints`. Those of two graphs are equal if they share an ensemble.

    Nodes are matched by their labels, in whatever order the graphs list them.

    The three tables are structured arrays: index them by column name, or hand them to a data frame.

    Attributes
    ----------
    model
        The model.
    labels
        What the input called each node.
    node_type
        For each node, its row in `types`.
    types
        The "degree", "count" of nodes and "group" of each node type, by layer, side and degree.
    groups
        The "layer" of each group, and its totals of "red", "black" and "green" stubs. A model
        without layers puts all nodes in layer 1, which makes all stubs red. In a two-mode graph,
        each group also has its "side".
    edge_matrix
        The number of "edges" between the groups "row" and "column", where there are any. Each pair
        comes once, with the lower group as its row.
    """

    model: Model
    labels: Sequence[Hashable]
    node_type: Integers
    types: NDArray[np.void]
    groups: NDArray[np.void]
    edge_matrix: NDArray[np.void]

    @property
    def node_group(self) -> Integers:
        """For each node, its row in `groups`."""
        return self.types["group"][self.node_type]

    def to_scipy(self) -> Sparse[np.int64]:
        """The symmetric edge matrix, with its diagonal doubled so that rows add up to stubs."""
        from scipy.sparse import csr_array

        matrix, size = self.edge_matrix, len(self.groups)
        upper = csr_array((matrix["edges"], (matrix["row"], matrix["column"])), shape=(size, size))
        return csr_array(upper + upper.T)

    def to_dict(self) -> dict[str, Any]:
        """The attributes as plain values, with each table as a dict of columns."""
        tables = {name: getattr(self, name) for name in _TABLES}
        return {
            "model": self.model,
            "labels": list(self.labels),
            "node_type": self.node_type.tolist(),
            **{
                name: {column: table[column].tolist() for column in table.dtype.names}
                for name, table in tables.items()
            },
        }

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Constraints):
            return NotImplemented
        tables = (np.array_equal(getattr(self, name), getattr(other, name)) for name in _TABLES)
        if (self.model, self.groups.dtype) != (other.model, other.groups.dtype) or not all(tables):
            return False
        if list(self.labels) == list(other.labels):
            return np.array_equal(self.node_type, other.node_type)
        return self._labelled_types() == other._labelled_types()

    def _labelled_types(self) -> Counter[tuple[Hashable, int]]:
        return Counter(zip(self.labels, self.node_type.tolist(), strict=True))

    def __repr__(self) -> str:
        return (
            f"<Constraints of the {self.model}: {len(self.node_type)} nodes, "
            f"{len(self.types)} types, {len(self.groups)} groups>"
        )


def constraints(
    graph: GraphLike,
    model: Model,
    *,
    weight: Weight = None,
    reciprocal: bool | None = None,
    directed: bool | None = None,
    threads: int | None = None,
    progress: Progress = None,
) -> Constraints:
    """What a model keeps of a graph: node types, the edge matrix, and the totals of stub colours.

    A stub is red if it leads to its own node's layer or a deeper one, black if to the layer just
    before, and green otherwise.

    Parameters
    ----------
    graph, weight, reciprocal, directed, threads, progress
        As for `onion_decomposition`.
    model
        "cm" has one group of nodes, "ccm" one for each degree, "lcm" one for each onion layer, and
        "lccm" one for each pair of a degree and a layer. The sides of a two-mode graph split each.

    Returns
    -------
    Constraints
        Tables of the node types, the groups and the edges between groups.

    Examples
    --------
    >>> import rustworkx as rx
    >>> kept = constraints(rx.generators.path_graph(5), "lcm")
    >>> kept.node_group
    array([0, 1, 2, 1, 0])
    >>> kept.edge_matrix.tolist()
    [(0, 1, 2), (1, 2, 2)]
    >>> kept.groups["red"], kept.groups["black"]
    (array([2, 2, 0]), array([0, 2, 2]))
    """
    graph = structure(graph, weight, reciprocal, directed)
    with Work(threads, progress) as work:
        kept = _core.constraints(graph._core, model, work)
    return Constraints(
        cast(Model, model.lower()),
        graph.labels,
        kept["node_type"],
        _named(kept["types"], "degree", "count", "group"),
        _named(kept["groups"], *_GROUP_COLUMNS, *([] if graph.sides is None else ["side"])),
        _named(kept["edge_matrix"], "row", "column", "edges"),
    )


def _named(table: Integers, *columns: str) -> NDArray[np.void]:
    """The first columns of a table, as a structured array."""
    return table[:, : len(columns)].ravel().view(np.dtype([(name, np.int64) for name in columns]))
