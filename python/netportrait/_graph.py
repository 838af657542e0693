"""The graph type that every function works on."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from typing import TYPE_CHECKING, Any

from netportrait._convert import build, checked_options, exporter, is_matrix
from netportrait._convert.libraries import from_pairs, from_rustworkx
from netportrait._convert.matrices import from_matrix
from netportrait._convert.weights import as_floats
from netportrait._core import Graph as CoreGraph
from netportrait._core import plain_rustworkx
from netportrait._types import Combine, Floats, GraphLike, Integers, Weight

if TYPE_CHECKING:
    import rustworkx
    from numpy.typing import ArrayLike


class Graph:
    """An immutable simple graph: loops are dropped and repeated edges merged.

    Every function converts its input to one. Make it yourself to convert only once, or to choose
    `combine`.

    Parameters
    ----------
    data
        A rustworkx, NetworkX or igraph graph, a square NumPy or SciPy adjacency matrix, the path
        of a file, or another `Graph`. It is never changed.
    weight
        Weights count only on request: the name of an attribute or column, a function of the edge's
        payload, or True for the payload or matrix entry itself, or the attribute "weight". They are
        lengths. False ignores the entries of a matrix, or the lengths of a `Graph`.
    reciprocal
        Take the weights as strengths, so that a length is 1 / weight. A `Graph` that was made this
        way is not inverted again.
    directed
        By default a graph keeps its kind, and a matrix is directed unless it is symmetric.
    combine
        What a repeated edge weighs: the "shortest" length, the "sum" of the weights before any
        reciprocal, or the "count" of its repeats.

    Raises
    ------
    ValueError
        If a weight is negative, NaN or missing, or if a matrix can be read in two ways.

    Examples
    --------
    >>> import rustworkx as rx
    >>> Graph(rx.generators.path_graph(3))
    <Graph: 3 nodes, 2 edges, undirected, unweighted>
    """

    __slots__ = ("_core", "_labels")
    _core: CoreGraph
    _labels: Sequence[Hashable]

    def __init__(
        self,
        data: GraphLike,
        *,
        weight: Weight = None,
        reciprocal: bool = False,
        directed: bool | None = None,
        combine: Combine = "shortest",
    ) -> None:
        self._core, self._labels = core_and_labels(data, weight, reciprocal, directed, combine)

    @classmethod
    def from_edges(
        cls,
        edges: ArrayLike | Iterable[Sequence[Hashable]],
        *,
        num_nodes: int | None = None,
        weights: ArrayLike | None = None,
        directed: bool = False,
        reciprocal: bool = False,
        combine: Combine = "shortest",
    ) -> Graph:
        """A graph from (source, target) pairs, with one of `weights` for each.

        Numbers are node indices from 0, and `num_nodes` defaults to one more than the largest.
        Anything else is a label, and nodes come in the order in which they first appear.

        >>> Graph.from_edges([(0, 1), (1, 2)], num_nodes=4).num_nodes
        4
        >>> Graph.from_edges([("b", "a"), ("a", "c")]).labels
        ('b', 'a', 'c')
        """
        labels, pairs = from_pairs(edges, num_nodes)
        floats = None if weights is None else as_floats(weights, labels, pairs)
        return cls._wrap(*build((labels, pairs, floats, directed), reciprocal, None, combine))

    @classmethod
    def _wrap(cls, core: CoreGraph, labels: Sequence[Hashable]) -> Graph:
        graph = cls.__new__(cls)
        graph._core, graph._labels = core, labels
        return graph

    @property
    def num_nodes(self) -> int:
        """The number of nodes, isolated ones included."""
        return self._core.num_nodes

    @property
    def num_edges(self) -> int:
        """The number of edges. In a directed graph, each direction counts."""
        return self._core.num_edges

    @property
    def directed(self) -> bool:
        """Whether edges have a direction."""
        return self._core.directed

    @property
    def weighted(self) -> bool:
        """Whether edges have lengths."""
        return self._core.weighted

    @property
    def labels(self) -> Sequence[Hashable]:
        """What the input called each node. Results for single nodes come in this order."""
        return self._labels

    def edges(self) -> Integers:
        """The edges in increasing order, as an (E, 2) array of positions in `labels`."""
        return self._core.edges()

    def lengths(self) -> Floats | None:
        """The length of each of `edges()`, after any reciprocal; None without weights."""
        return self._core.lengths()

    def to_rustworkx(self) -> rustworkx.PyGraph[Any, Any] | rustworkx.PyDiGraph[Any, Any]:
        """A rustworkx copy, whose nodes carry the labels and whose edges carry any lengths."""
        import rustworkx

        graph: Any = rustworkx.PyDiGraph() if self.directed else rustworkx.PyGraph()
        graph.add_nodes_from(self.labels)
        lengths = self.lengths()
        payloads = [None] * self.num_edges if lengths is None else lengths.tolist()
        graph.add_edges_from(zip(*self.edges().T.tolist(), payloads, strict=True))
        return graph  # type: ignore[no-any-return]

    def __eq__(self, other: object) -> bool:
        """Equal graphs have the same labels in the same order, and the same edges and lengths."""
        if not isinstance(other, Graph):
            return NotImplemented
        return self._core == other._core and list(self.labels) == list(other.labels)

    def __hash__(self) -> int:
        return hash((self.num_nodes, self.num_edges))

    def __reduce__(self) -> tuple[Any, ...]:
        edges = self.edges().astype("<u4")
        return _unpickle, (self.labels, edges, self.lengths(), self.directed, self._core.reciprocal)

    def __repr__(self) -> str:
        direction = "directed" if self.directed else "undirected"
        weights = "weighted" if self.weighted else "unweighted"
        return f"<Graph: {self.num_nodes} nodes, {self.num_edges} edges, {direction}, {weights}>"


def core_and_labels(
    data: GraphLike,
    weight: Weight,
    reciprocal: bool,
    directed: bool | None,
    combine: Combine = "shortest",
) -> tuple[CoreGraph, Sequence[Hashable]]:
    """The one conversion: what `Graph(data, ...)` would hold."""
    if weight is not None or reciprocal is not False or directed is not None:
        weight, reciprocal, directed = checked_options(weight, reciprocal, directed)
    if export := exporter(data.__class__):
        return build(export(data, weight), reciprocal, directed, combine)
    if isinstance(data, Graph):
        return _with_options(data, weight, reciprocal, directed, combine)
    if is_matrix(data):
        core = from_matrix(data, weight, reciprocal, directed, combine)
        return core, range(core.num_nodes)
    if isinstance(data, str) or hasattr(data, "__fspath__"):
        from netportrait._read import read_graph

        graph = read_graph(
            data, weight=weight, reciprocal=reciprocal, directed=directed, combine=combine
        )
        return graph._core, graph._labels
    raise TypeError(
        f"cannot make a graph from {type(data).__name__}; pass a rustworkx, NetworkX or igraph "
        "graph, a square NumPy or SciPy matrix, or a path. Lists of edges go through "
        "Graph.from_edges, and tables through read_graph"
    )


def core_of(data: GraphLike, weight: Weight, reciprocal: bool, directed: bool | None) -> CoreGraph:
    """The same graph, for work that needs no labels."""
    is_plain = weight is None and reciprocal is False and directed is None
    if is_plain and exporter(data.__class__) is from_rustworkx:
        core = plain_rustworkx(data, hasattr(data, "in_degree"))
        if core is not None:
            return core
    return core_and_labels(data, weight, reciprocal, directed)[0]


def structure(
    graph: GraphLike, weight: Weight, reciprocal: bool, directed: bool | None
) -> tuple[CoreGraph, Sequence[Hashable]]:
    """The graph for work that ignores lengths, so that a matrix's entries need no `weight=`."""
    if weight is None and not isinstance(graph, Graph):
        weight = False
    return core_and_labels(graph, weight, reciprocal, directed)


def _with_options(
    graph: Graph, weight: Weight, reciprocal: bool, directed: bool | None, combine: Combine
) -> tuple[CoreGraph, Sequence[Hashable]]:
    if weight and not graph.weighted:
        raise ValueError("this Graph has no weights; pass weight= where it is made")
    inverted = graph._core.reciprocal and weight is not False
    reciprocal = reciprocal and not inverted
    same_weights = not (graph.weighted and weight is False) and not reciprocal
    if same_weights and directed in (None, graph.directed) and combine == "shortest":
        return graph._core, graph._labels
    lengths = None if weight is False else graph.lengths()
    export = (graph.labels, graph.edges(), lengths, graph.directed)
    core, labels = build(export, reciprocal, directed, combine)
    return core.marked_reciprocal() if inverted else core, labels


def _unpickle(
    labels: Sequence[Hashable],
    edges: Integers,
    lengths: Floats | None,
    directed: bool,
    inverted: bool,
) -> Graph:
    # Stored pickles name this function and these arguments.
    export = (labels, edges.astype("int64"), lengths, directed)
    core, _ = build(export, False, None, "shortest")
    return Graph._wrap(core.marked_reciprocal() if inverted else core, labels)
