"""`shell_sizes`."""

from collections.abc import Hashable, Iterable, Sequence
from numbers import Integral

from netportrait import _core
from netportrait._convert.network import Conversion
from netportrait._errors import Option, invalid
from netportrait._graph import convert
from netportrait._portraits.settings import Sample, Settings, sample_of
from netportrait._types import Bins, GraphLike, Integers, Progress, Rng, Weight
from netportrait._work import Work


def shell_sizes(
    graph: GraphLike,
    *,
    weight: Weight = None,
    reciprocal: bool | None = None,
    directed: bool | None = None,
    bins: Bins | None = None,
    rtol: float | None = None,
    memory: float | None = None,
    sources: int | Iterable[Hashable] | None = None,
    rng: Rng = None,
    threads: int | None = None,
    progress: Progress = None,
) -> Integers:
    """How many nodes lie at each distance from each node: the table that a portrait tallies.

    Parameters
    ----------
    graph, weight, reciprocal, directed
        As for `Graph`.
    bins, rtol, memory
        As for `portrait`, whose `bin_edges` under the same options say what the columns of a
        weighted graph stand for.
    sources, rng
        Search from only some nodes: a list of their labels, or a number of nodes to draw at
        random. These are the nodes that `portrait` draws with the same `rng`.
    threads, progress
        As for `portrait`.

    Returns
    -------
    numpy.ndarray
        Integers, with a row for each source and a column for each row of the portrait: a distance
        from 0 up, or a bin of path lengths. The rows follow a list of `sources`, and otherwise the
        order of `Graph.labels`.

    Raises
    ------
    MemoryError
        If the table cannot fit in memory.

    Examples
    --------
    >>> from netportrait import Graph
    >>> path = Graph.from_edges([("a", "b"), ("b", "c")])
    >>> shell_sizes(path)
    array([[1, 1, 1],
           [1, 2, 0],
           [1, 1, 1]])
    >>> shell_sizes(path, sources=["b"])
    array([[1, 2]])
    """
    network = convert(graph, Conversion(weight, reciprocal, directed))
    chosen: Sample | list[int] | None
    if isinstance(sources, Iterable) and not isinstance(sources, str | Integral):
        chosen = _positions(sources, network.labels)
    else:
        chosen = sample_of(sources, rng)  # type: ignore[arg-type]
    if rng is not None and not isinstance(chosen, tuple):
        raise invalid(
            t"{Option('rng')} draws sources, so it needs a number for {Option('sources')}"
        )
    with Work(threads, progress) as work:
        return _core.shell_sizes(network.core, Settings(bins, rtol, memory, chosen), work)


def _positions(nodes: Iterable[Hashable], labels: Sequence[Hashable]) -> list[int]:
    # A range finds Python's integers at once, and needs no table of millions of labels.
    is_range = isinstance(labels, range)
    find = labels.index if is_range else {node: i for i, node in enumerate(labels)}.__getitem__
    positions = []
    for node in nodes:
        try:
            positions.append(find(int(node) if is_range and isinstance(node, Integral) else node))
        except KeyError, ValueError:
            raise invalid(t"{Option('sources')} has {node!r}, which is not a node") from None
    return positions
