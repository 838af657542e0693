"""The portrait of a graph, as a result."""

from os import PathLike
from typing import Any

import numpy as np

from netportrait import _core
from netportrait._portraits.picture import html_figure
from netportrait._types import Floats, Integers, Sparse


class Portrait:
    """B[l, k], the number of nodes that have exactly k nodes at distance l.

    `portrait` and `portraits` make these. They are immutable and sparse, and can be compared with
    `==`, pickled and saved. In a weighted portrait, row l is a bin of path lengths.

    Examples
    --------
    >>> from netportrait import Graph, portrait
    >>> path = portrait(Graph.from_edges([(0, 1), (1, 2)]))
    >>> path.to_numpy()
    array([[0, 3, 0],
           [0, 2, 1],
           [1, 2, 0]])
    >>> path.diameter, path.path_length_counts()
    (2, array([3, 4, 2]))
    """

    __slots__ = ("_core",)

    def __init__(self, core: _core.Portrait) -> None:
        if not isinstance(core, _core.Portrait):
            raise TypeError("a Portrait comes from portrait(graph) or Portrait.load(path)")
        self._core = core

    @property
    def num_nodes(self) -> int:
        """The number of nodes in the graph."""
        return self._core.num_nodes

    @property
    def num_sources(self) -> int:
        """The nodes that were searched from: all, unless `sources=` was given. Rows sum to this."""
        return self._core.num_sources

    @property
    def is_sampled(self) -> bool:
        """Whether only some of the nodes were searched from."""
        return self.num_sources < self.num_nodes

    @property
    def shape(self) -> tuple[int, int]:
        """The shape of `to_numpy()`."""
        return self._core.shape

    @property
    def diameter(self) -> float:
        """The largest finite distance from a source: an int of hops, or a weighted length.

        If the portrait `is_sampled`, this is a lower bound on the graph's diameter.
        """
        return int(self._core.diameter) if self.bin_edges is None else self._core.diameter

    @property
    def bin_edges(self) -> Floats | None:
        """The edges of the rows of a weighted portrait; None for an unweighted one."""
        return self._core.bin_edges()

    def degree_counts(self) -> Integers:
        """How many nodes have each (out-)degree from 0 up. A weighted portrait has none."""
        return self._core.degree_counts()

    def path_length_counts(self) -> Integers:
        """The ordered pairs of nodes in each row. Each node is also paired with itself, at 0.

        If the portrait `is_sampled`, the counts are scaled up to estimate the whole graph's.
        """
        return self._core.path_length_counts()

    def mean_distance(self) -> float:
        """The mean number of hops between two different nodes that a path joins.

        Returns
        -------
        float
            NaN for a graph without edges. A weighted portrait raises ValueError, since it holds
            bins and not the lengths themselves.

        Examples
        --------
        >>> from netportrait import Graph, portrait
        >>> portrait(Graph.from_edges([(0, 1), (1, 2), (2, 3), (3, 4)])).mean_distance()
        2.0
        """
        return self._core.mean_distance()

    def effective_diameter(self, quantile: float = 0.9) -> float:
        """The number of hops within which most pairs of different, connected nodes lie.

        It is interpolated linearly between whole numbers, as in Leskovec, Kleinberg and Faloutsos
        (2005). Rounded up, it is the fewest hops that are enough.

        Parameters
        ----------
        quantile
            The share of the pairs, above 0 and at most 1.

        Returns
        -------
        float
            NaN for a graph without edges. A weighted portrait raises ValueError.

        Examples
        --------
        >>> from netportrait import Graph, portrait
        >>> path = portrait(Graph.from_edges([(0, 1), (1, 2), (2, 3), (3, 4)]))
        >>> path.effective_diameter(), path.effective_diameter(0.55)
        (3.0, 1.5)
        """
        return self._core.effective_diameter(quantile)

    def to_numpy(self) -> Integers:
        """B as a dense array, from column 0 to the last occupied one."""
        return self._core.dense()

    def to_scipy(self) -> Sparse[np.int64]:
        """B as a sparse array. This needs SciPy."""
        from scipy.sparse import csr_array

        rows, columns, counts = self._core.cells().T
        return csr_array((counts, (rows, columns)), shape=self.shape)

    def distribution(self) -> Floats:
        """P(l, k) = k B[l, k] / Σ k B[l, k], which the measures compare, as a dense array."""
        pairs = self.to_numpy() * np.arange(self.shape[1], dtype=float)
        pairs /= pairs.sum()
        return pairs

    def save(self, path: str | PathLike[str]) -> None:
        """Write the portrait file. If this fails, any file at `path` stays as it was."""
        self._core.save(path)

    @staticmethod
    def load(path: str | PathLike[str]) -> Portrait:
        """Read a file that `save` wrote, here or in Rust. A damaged one raises ValueError."""
        return Portrait(_core.Portrait.load(path))

    def __eq__(self, other: object) -> bool:
        return self._core == other._core if isinstance(other, Portrait) else NotImplemented

    def __hash__(self) -> int:
        return hash((self.num_nodes, self.shape))

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (self._core.to_bytes(),)

    def __repr__(self) -> str:
        sampled = f", {self.num_sources} sources" if self.is_sampled else ""
        diameter = f"{'at least ' if self.is_sampled else ''}{self.diameter:g}"
        bins = "" if self.bin_edges is None else f", {self.shape[0]} bins"
        return f"<Portrait: {self.num_nodes} nodes{sampled}, diameter {diameter}{bins}>"

    def _repr_html_(self) -> str:
        row_name = "distance" if self.bin_edges is None else "bin"
        return html_figure(self._core.cells(), self.shape, row_name, repr(self)[1:-1])


def _unpickle(content: bytes) -> Portrait:
    # Stored pickles name this function.
    return Portrait(_core.Portrait.from_bytes(content))
