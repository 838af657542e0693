"""Divergences of one pair of graphs, and of many."""

from netportrait import _core
from netportrait._convert.network import Conversion
from netportrait._portraits.request import Request
from netportrait._portraits.result import Portrait
from netportrait._portraits.settings import Settings, sample_of
from netportrait._types import (
    Binning,
    Bins,
    Executor,
    Floats,
    GraphLike,
    Graphs,
    Measure,
    Progress,
    Rng,
    Weight,
)
from netportrait._work import Work


def portrait_divergence(
    a: GraphLike | Portrait,
    b: GraphLike | Portrait,
    *,
    measure: Measure = "js",
    resolution: float | None = None,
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
) -> float:
    """How different two graphs are, at all scales: by default from 0 (equal portraits) to 1.

    Parameters
    ----------
    a, b
        Graphs or portraits. The graphs may differ in size and need share no nodes. Weighted ones
        get joint bins, or those of the portrait that they are compared with.
    measure
        "js" is the Portrait Divergence, a Jensen-Shannon divergence in bits. "js-distance" is its
        square root, a metric. "js-2018" is the older form that netrd computes and the paper prints.
        The others are "ks", "hellinger", "bhattacharyya" and "total-variation".
    resolution
        Merge shell sizes k with the same floor(resolution * log2(k)). A value of 8 removes most of
        the noise in large graphs, and is needed with `sources=`.
    weight, reciprocal, directed, bins, rtol, memory, sources, rng, threads, progress, executor
        As for `portrait`.

    Returns
    -------
    float

    Examples
    --------
    >>> import rustworkx as rx
    >>> path, triangle = rx.generators.path_graph(3), rx.generators.cycle_graph(3)
    >>> round(portrait_divergence(path, triangle), 6)
    0.306099

    References
    ----------
    Bagrow and Bollt, Applied Network Science 4, 45 (2019).
    """
    how = Conversion(weight, reciprocal, directed)
    settings = Settings(bins, rtol, memory, sample_of(sources, rng), measure, resolution)
    with Request(how, settings, Work(threads, progress), executor) as request:
        request.add("the first graph", a)
        request.add("the second graph", b)
        first, second = request.portraits()
        return _core.divergence(first, second, settings)


def divergence_by_distance(
    a: GraphLike | Portrait,
    b: GraphLike | Portrait,
    *,
    measure: Measure = "js",
    resolution: float | None = None,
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
) -> Floats:
    """At which scale two graphs differ: one value for each distance, or each bin.

    Parameters
    ----------
    a, b, measure, resolution
        As for `portrait_divergence`.
    weight, reciprocal, directed, bins, rtol, memory, sources, rng, threads, progress, executor
        As for `portrait`.

    Returns
    -------
    numpy.ndarray
        For the Jensen-Shannon measures and "total-variation", the terms of the sum (for
        "js-distance", of its square). For "ks", the statistics of the rows.

    Examples
    --------
    >>> import rustworkx as rx
    >>> divergence_by_distance(rx.generators.path_graph(3), rx.generators.cycle_graph(3)).round(3)
    array([0.   , 0.195, 0.111])
    """
    how = Conversion(weight, reciprocal, directed)
    settings = Settings(bins, rtol, memory, sample_of(sources, rng), measure, resolution)
    with Request(how, settings, Work(threads, progress), executor) as request:
        request.add("the first graph", a)
        request.add("the second graph", b)
        first, second = request.portraits()
        return _core.divergence_by_distance(first, second, settings)


def pairwise_divergence(
    graphs: Graphs,
    others: Graphs | None = None,
    *,
    binning: Binning | None = None,
    condensed: bool = False,
    measure: Measure = "js",
    resolution: float | None = None,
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
) -> Floats:
    """The matrix of divergences within a collection, or between two.

    Parameters
    ----------
    graphs, others
        Graphs or portraits in any iterable, a mapping (its values, in order) or a 3-D array.
        Unweighted graphs from a generator are never all in memory.
    binning
        For weighted graphs. "pair" gives each pair its own bins, so that every entry is the
        `portrait_divergence` of that pair. "shared" uses one set for all, which is faster and keeps
        a metric a metric. The default is "shared" for "cramer", and "pair" for the other measures.
    condensed
        Return the upper triangle alone, as `scipy.spatial.distance.pdist` does.
    measure, resolution
        As for `portrait_divergence`.
    weight, reciprocal, directed, bins, rtol, memory, sources, rng, threads, progress, executor
        As for `portrait`.

    Returns
    -------
    numpy.ndarray
        A square matrix; with `others`, a row for each of `graphs` and a column for each of those.

    Examples
    --------
    >>> import rustworkx as rx
    >>> pairwise_divergence(rx.generators.path_graph(n) for n in (3, 4, 5)).round(2)
    array([[0.  , 0.08, 0.2 ],
           [0.08, 0.  , 0.09],
           [0.2 , 0.09, 0.  ]])
    """
    if condensed and others is not None:
        raise ValueError("condensed=True is for the pairs within one collection; leave out others")
    how = Conversion(weight, reciprocal, directed)
    settings = Settings(bins, rtol, memory, sample_of(sources, rng), measure, resolution, binning)
    with Request(how, settings, Work(threads, progress), executor) as request:
        request.extend(graphs)
        rows = len(request.items)
        if others is not None:
            request.extend(others, "others")
            return request.divergences(rows).reshape(rows, len(request.items) - rows)
        if condensed:
            return request.divergences("condensed")
        return request.divergences("square").reshape(rows, rows)


def consecutive_divergence(
    graphs: Graphs,
    *,
    binning: Binning | None = None,
    measure: Measure = "js",
    resolution: float | None = None,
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
) -> Floats:
    """The divergence of each graph from the next, as in a time series.

    Parameters
    ----------
    graphs, binning, measure, resolution
        As for `pairwise_divergence`.
    weight, reciprocal, directed, bins, rtol, memory, sources, rng, threads, progress, executor
        As for `portrait`.

    Returns
    -------
    numpy.ndarray
        One value fewer than there are graphs.

    Examples
    --------
    >>> import rustworkx as rx
    >>> consecutive_divergence(rx.generators.path_graph(n) for n in (3, 4, 4)).round(2)
    array([0.08, 0.  ])
    """
    how = Conversion(weight, reciprocal, directed)
    settings = Settings(bins, rtol, memory, sample_of(sources, rng), measure, resolution, binning)
    with Request(how, settings, Work(threads, progress), executor) as request:
        request.extend(graphs)
        return request.divergences("consecutive")
