"""`portrait` and `portraits`."""

from operator import length_hint
from typing import Unpack

from netportrait import _core
from netportrait._convert.network import Conversion
from netportrait._graph import convert
from netportrait._portraits.inputs import BINS, MEMORY, RTOL, Graphs, Settings, members, sample_of
from netportrait._portraits.pipeline import Pipeline
from netportrait._portraits.result import Portrait
from netportrait._types import Bins, Executor, GraphLike, Progress, Rng, Weight
from netportrait._work import Work


def portrait(
    graph: GraphLike,
    *,
    weight: Weight = None,
    reciprocal: bool | None = None,
    directed: bool | None = None,
    bins: Bins = BINS,
    rtol: float = RTOL,
    memory: float = MEMORY,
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
    rtol
        Path lengths within a factor of 1 + rtol are one length, so the unit does not matter.
    memory
        The bytes that weighted path lengths may take. Past that, bins are placed from a sample.
    sources, rng
        Search from only this many random nodes. Such portraits are compared with `resolution=`.
    threads
        How many threads to use: by default all cores, or one in each task of an executor.
    progress
        True for a bar, or a function that is called with the fraction done.
    executor
        A `concurrent.futures.Executor` or Dask `Client` to spread the work over.

    Raises
    ------
    ValueError
        If the graph has no nodes, a length overflows, or explicit edges miss a length.

    Examples
    --------
    >>> import rustworkx as rx
    >>> portrait(rx.generators.grid_graph(10, 10))
    <Portrait: 100 nodes, diameter 18>
    """
    if executor is not None:
        return portraits(
            [graph], weight=weight, reciprocal=reciprocal, directed=directed, bins=bins, rtol=rtol,
            memory=memory, sources=sources, rng=rng, threads=threads, progress=progress,
            executor=executor,
        )[0]  # fmt: skip
    core = convert(graph, Conversion(weight, reciprocal, directed)).core
    sample = None if sources is None else sample_of(sources, rng)
    with Work(threads, progress) as work:
        return Portrait(_core.portrait(core, (bins, rtol, memory, sample), work))


def portraits(graphs: Graphs, **settings: Unpack[Settings]) -> list[Portrait]:
    """The portraits of many graphs. Weighted ones share their bins, so all can be compared.

    `graphs` is any iterable, a mapping (its values, in order) or a 3-D array. Unweighted graphs
    from a generator are never all in memory. `settings` are the keywords of `portrait`.

    >>> import rustworkx as rx
    >>> [p.diameter for p in portraits(rx.generators.path_graph(n) for n in (2, 3, 4))]
    [1, 2, 3]
    """
    with Pipeline(length_hint(graphs), None, settings) as pipeline:
        return pipeline.portraits(members(graphs))
