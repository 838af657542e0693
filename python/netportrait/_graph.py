"""The graph type that every function works on."""

from collections.abc import Hashable, Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from netportrait._convert import exports
from netportrait._convert.libraries import from_library, library_of
from netportrait._convert.matrices import from_matrix, is_matrix
from netportrait._convert.network import OF_GRAPHS, Conversion, Network, build, summary
from netportrait._convert.pairs import from_pairs
from netportrait._convert.weights import aligned
from netportrait._core import Graph as CoreGraph
from netportrait._core import value_error
from netportrait._errors import parts_of
from netportrait._types import (
    Combine,
    Floats,
    GraphLike,
    Integers,
    Negative,
    NetworkX,
    Rustworkx,
    Sparse,
    Weight,
)
from netportrait._work import Work


class Graph:
    """An immutable simple graph: loops are dropped and repeated edges merged.

    Every function converts its input to one. Make it yourself to convert only once, or to prepare
    the weights.

    Parameters
    ----------
    data
        A rustworkx, NetworkX or igraph graph, a square NumPy or SciPy adjacency matrix, a data
        frame, the path of a file, or another `Graph`. It is never changed.
    weight
        Weights count only on request: the name of an attribute or column; a function of the edge's
        payload, or of its two nodes and payload; or True for the payload or matrix entry itself, or
        the attribute "weight". False ignores them. Where leaving them out unasked would lose the
        network, as in a weighted matrix or a complete graph, you must say which.
    reciprocal
        True takes the weights as strengths, so that a length is 1 / weight. Otherwise they are
        lengths. For a matrix with a unit diagonal you must say which. A `Graph` that was made from
        strengths is not inverted again.
    directed
        By default a graph keeps its kind, and a matrix is directed unless it is symmetric to 1e-5.
    combine
        What a repeated edge weighs: the "shortest" length, the "sum" of the weights before any
        reciprocal, or the "count" of its repeats.
    negative
        "zero" drops the edges of negative weight, and "abs" takes the size of each weight.
    density
        Keep only the shortest edges that fill this share of the pairs of nodes, and all that tie
        with the last of them.
    ranks
        Then replace each weight by its mid-rank over the number of edges, before any reciprocal.
    bipartite
        True makes a two-mode graph. A matrix is then read as rows against columns. The sides of
        other graphs come from the node attribute "bipartite" (in igraph, "type").

    Raises
    ------
    ValueError
        If a weight is negative, NaN or missing, or if the data can be read in two ways.

    Examples
    --------
    >>> import rustworkx as rx
    >>> Graph(rx.generators.path_graph(3))
    <Graph: 3 nodes, 2 edges, undirected, unweighted>
    """

    __slots__ = ("_network",)
    _network: Network

    def __init__(
        self,
        data: GraphLike,
        *,
        weight: Weight = None,
        reciprocal: bool | None = None,
        directed: bool | None = None,
        combine: Combine = "shortest",
        negative: Negative | None = None,
        density: float | None = None,
        ranks: bool = False,
        bipartite: bool | None = None,
    ) -> None:
        how = Conversion(weight, reciprocal, directed, combine, negative, density, ranks, bipartite)
        self._network = convert(data, how, OF_GRAPHS)

    @classmethod
    def from_edges(
        cls,
        edges: ArrayLike | Iterable[Sequence[Hashable]],
        *,
        num_nodes: int | None = None,
        weights: ArrayLike | None = None,
        directed: bool = False,
        reciprocal: bool | None = None,
        combine: Combine = "shortest",
        negative: Negative | None = None,
        density: float | None = None,
        ranks: bool = False,
        bipartite: bool = False,
    ) -> Graph:
        """A graph from (source, target) pairs.

        Parameters
        ----------
        edges
            Numbers are node indices from 0. Anything else is a label, and nodes then come in the
            order in which they first appear.
        num_nodes
            For node indices; by default one more than the largest.
        weights
            One for each edge.
        bipartite
            Take sources and targets as two kinds of node, even where they share a name.
        directed, reciprocal, combine, negative, density, ranks
            As for `Graph`.

        Returns
        -------
        Graph

        Examples
        --------
        >>> Graph.from_edges([(0, 1), (1, 2)], num_nodes=4).num_nodes
        4
        >>> Graph.from_edges([("b", "a"), ("a", "c")]).labels
        ('b', 'a', 'c')
        """
        how = Conversion(None, reciprocal, directed, combine, negative, density, ranks, bipartite)
        return cls._wrap(from_pairs(edges, num_nodes, weights, how))

    @classmethod
    def _wrap(cls, network: Network) -> Graph:
        graph = cls.__new__(cls)
        graph._network = network
        return graph

    @property
    def _core(self) -> CoreGraph:
        return self._network.core

    def _with_edges_of(self, core: CoreGraph) -> Graph:
        """A graph on the same nodes, whose lengths mean the same."""
        return self._wrap(Network(core, self.labels, self._network.inverted))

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
        return self._network.labels

    @property
    def sides(self) -> Integers | None:
        """The side of each node of a two-mode graph, 0 or 1; None for other graphs."""
        return None if (sides := self._core.sides()) is None else sides.astype(np.int64)

    @property
    def origin(self) -> str | None:
        """How the file or table was read, in one line; None for a graph from elsewhere."""
        origin = self._network.origin
        return None if origin is None else f"{origin[0]}; {summary([self._network])}"

    def edges(self) -> Integers:
        """The edges in increasing order, as an (E, 2) array of positions in `labels`."""
        return self._core.edges()

    def lengths(self) -> Floats | None:
        """The length of each of `edges()`, after any reciprocal; None without weights."""
        return self._core.lengths()

    def to_rustworkx(self) -> Rustworkx:
        """A rustworkx copy, whose nodes carry the labels and whose edges carry any lengths.

        A node of a two-mode graph carries a dict of its "label" and its side, "bipartite".
        """
        return exports.to_rustworkx(self._network)  # type: ignore[no-any-return]

    def to_networkx(self) -> NetworkX:
        """A NetworkX copy on the labels, with any lengths as "weight" and sides as "bipartite".

        If the two sides share a label, the nodes are (side, label) pairs.
        """
        return exports.to_networkx(self._network)

    def to_numpy(self) -> Floats:
        """The adjacency matrix in the order of `labels`: lengths or ones, and 0 for no edge."""
        return exports.to_numpy(self._network)

    def to_scipy(self) -> Sparse[np.float64]:
        """The matrix of `to_numpy()` as a sparse array. A length of 0 is a stored zero."""
        return exports.to_scipy(self._network)  # type: ignore[no-any-return]

    def __eq__(self, other: object) -> bool:
        """Equal graphs have the same labels in the same order, and the same edges and lengths."""
        if not isinstance(other, Graph):
            return NotImplemented
        return self._core == other._core and list(self.labels) == list(other.labels)

    def __hash__(self) -> int:
        return hash((self.num_nodes, self.num_edges))

    def __reduce__(self) -> tuple[Any, ...]:
        core, labels, inverted, origin = self._network
        edges = core.edges().astype("<u4")
        return _unpickle, (
            labels,
            edges,
            core.lengths(),
            core.directed,
            inverted,
            core.sides(),
            origin,
        )

    def __repr__(self) -> str:
        direction = "directed" if self.directed else "undirected"
        weights = "weighted" if self.weighted else "unweighted"
        modes = "" if self._core.sides() is None else ", bipartite"
        size = f"{self.num_nodes} nodes, {self.num_edges} edges"
        _, names = self._network.origin or ("", ())
        columns = f", from the columns {', '.join(map(repr, names))}" if names else ""
        return f"<Graph: {size}, {direction}, {weights}{modes}{columns}>"


def convert(
    data: Any, how: Conversion, keywords: Sequence[str] = ("weight", "reciprocal", "directed")
) -> Network:
    """The one conversion: what `Graph(data, ...)` holds, for a function with these `keywords`."""
    try:
        return _convert(data, how)
    except ValueError as error:
        parts = parts_of(error)
        if all(part[0] in keywords for part in parts if isinstance(part, tuple)):
            raise
        maker = "read_graph" if _is_source(data) else "Graph"
        raise value_error([*parts, f" (make the graph with {maker} to pass that)"]) from None


def _convert(data: Any, how: Conversion) -> Network:
    if library := library_of(data.__class__):
        return from_library(library, data, how)
    if isinstance(data, Graph):
        return _reconvert(data._network, how)
    if is_matrix(data):
        return from_matrix(data, how)
    if _is_source(data):
        from netportrait._read.options import Options
        from netportrait._read.sources import read_one

        return read_one(data, Options.of(how), Work())
    raise TypeError(
        f"cannot make a graph from {type(data).__name__}; pass a rustworkx, NetworkX or igraph "
        "graph, a square NumPy or SciPy matrix, a data frame or a path. Lists of edges go through "
        "Graph.from_edges"
    )


def is_graph(data: Any) -> bool:
    """Whether `data` is one graph, though it may be iterable like a collection of them."""
    if is_matrix(data):
        return bool(data.ndim == 2)
    return isinstance(data, Graph) or library_of(data.__class__) is not None or _is_source(data)


def structure(
    graph: GraphLike, weight: Weight, reciprocal: bool | None, directed: bool | None
) -> Graph:
    """The graph for work that ignores lengths, so that a matrix's entries need no `weight=`."""
    how = Conversion(weight, reciprocal, directed)
    if weight is None and not isinstance(graph, Graph):
        how.weight, how.weight_is_unasked = False, True
    return Graph._wrap(convert(graph, how))


def _is_source(data: object) -> bool:
    # Every data frame has `columns`; asking the class spares a lazy one the work.
    return isinstance(data, str) or hasattr(data, "__fspath__") or hasattr(type(data), "columns")


def _reconvert(network: Network, how: Conversion) -> Network:
    core, labels, inverted, _ = network
    if how.weight and not core.weighted:
        raise ValueError("this Graph has no weights; pass weight= where it is made")
    if how.bipartite and core.sides() is None:
        raise ValueError("this Graph has no sides; pass bipartite=True where it is made")
    keeps_lengths = core.weighted and how.weight is not False
    inverted = inverted and keeps_lengths
    inverts = bool(how.reciprocal) and not inverted
    needs_weights = how.combine not in (None, "shortest") or bool(how.ranks)
    if (
        keeps_lengths == core.weighted
        and not (inverts or needs_weights or how.negative or how.bipartite is False)
        and how.density is None
        and how.directed in (None, core.directed)
    ):
        return network
    weights = core.lengths() if keeps_lengths else None
    if weights is not None and inverted and needs_weights:
        with np.errstate(divide="ignore"):
            weights, inverts = 1 / weights, True
    again = Conversion(
        None, inverts, how.directed, how.combine, how.negative, how.density, how.ranks
    )
    sides = None if how.bipartite is False else core.sides()
    rebuilt = build((labels, core.edges(), weights, core.directed), sides, again)
    return network._replace(core=rebuilt.core, inverted=inverted or inverts)


def _unpickle(
    labels: Sequence[Hashable],
    edges: Integers,
    lengths: Floats | None,
    directed: bool,
    inverted: bool,
    sides: NDArray[np.bool_] | None = None,
    origin: tuple[str, tuple[str, ...]] | None = None,
) -> Graph:
    # Stored pickles name this function, and those of version 1 have its first five arguments.
    lengths = None if lengths is None else aligned(lengths)
    network = build((labels, edges.astype("int64"), lengths, directed), sides, Conversion())
    return Graph._wrap(network._replace(inverted=inverted, origin=origin))
