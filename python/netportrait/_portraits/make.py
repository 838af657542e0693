"""`portrait` and `portraits`."""

from netportrait._convert.network import Conversion
from netportrait._portraits.request import Request
from netportrait._portraits.result import Portrait
from netportrait._portraits.settings import Settings, sample_of
from netportrait._types import (
    Bins,
    Executor,
    GraphLike,
    Graphs,
    Progress,
    Rng,
    Weight,
)
from netportrait._work import Work


def portrait(
    graph: GraphLike,
    *,
    weight: Weight = None,
    reciprocal: bool | None = None,
    directed: bool | None = None,
    bins: Bins | None = None,
    rtol: float | None = None,
    memory: float | None = None,
    sources: int | None = None,
    rng: Rng = None,
    threads: int | None = None,
    progress: Progress = None,
    executor: Executor = None,
) -> Portrait:
    """The portrait of a graph: how many nodes have k nodes at distance l.

    Distances follow out-edges, and unreachable pairs count nowhere.

    Parameters
    ----------
    graph, weight, reciprocal, directed
        As for `Graph`.
    bins
        The rows of a weighted portrait: a count of bins that share the distinct path lengths
        equally, "sturges" or "fd" for a rule that picks the count, or edges that cover all lengths.
        The default is 100 bins.
    rtol
        Path lengths within a factor of 1 + rtol are one length. By default it is found from the
        lengths, so that neither the unit nor the rounding of the weights matters.
    memory
        The bytes that weighted path lengths may take, 1e9 by default. Past that, the bins are
        placed from a sample of the lengths.
    sources, rng
        Search from only this many random nodes, drawn with this seed or NumPy generator.
    threads
        How many threads to use: by default all cores, or one in each task of an executor.
    progress
        True for a bar, or a function that is called with the fraction done.
    executor
        A `concurrent.futures.Executor` or Dask `Client` to spread the work over.

    Returns
    -------
    Portrait

    Raises
    ------
    ValueError
        If the graph has no nodes, a length overflows, explicit edges miss a length, or an option
        for weighted graphs is given for another.

    Examples
    --------
    >>> import rustworkx as rx
    >>> portrait(rx.generators.grid_graph(10, 10))
    <Portrait: 100 nodes, diameter 18>
    """
    how = Conversion(weight, reciprocal, directed)
    settings = Settings(bins, rtol, memory, sample_of(sources, rng))
    with Request(how, settings, Work(threads, progress), executor) as request:
        request.add_only(graph)
        return Portrait(request.portraits()[0])


def portraits(
    graphs: Graphs,
    *,
    weight: Weight = None,
    reciprocal: bool | None = None,
    directed: bool | None = None,
    bins: Bins | None = None,
    rtol: float | None = None,
    memory: float | None = None,
    sources: int | None = None,
    rng: Rng = None,
    threads: int | None = None,
    progress: Progress = None,
    executor: Executor = None,
) -> list[Portrait]:
    """The portraits of many graphs. Weighted ones share their bins, so all can be compared.

    Parameters
    ----------
    graphs
        Any iterable, a mapping (its values, in order) or a 3-D array. Unweighted graphs from a
        generator are never all in memory. A ready portrait among them lends its bins to the rest.
    weight, reciprocal, directed, bins, rtol, memory, sources, rng, threads, progress, executor
        As for `portrait`.

    Returns
    -------
    list of Portrait

    Examples
    --------
    >>> import rustworkx as rx
    >>> [p.diameter for p in portraits(rx.generators.path_graph(n) for n in (2, 3, 4))]
    [1, 2, 3]
    """
    how = Conversion(weight, reciprocal, directed)
    settings = Settings(bins, rtol, memory, sample_of(sources, rng))
    with Request(how, settings, Work(threads, progress), executor) as request:
        request.extend(graphs)
        return list(map(Portrait, request.portraits()))
