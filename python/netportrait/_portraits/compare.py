"""Divergences of one pair of graphs, and of many."""

from itertools import chain, count
from operator import length_hint
from typing import Unpack, get_args

from netportrait import _core
from netportrait._portraits.inputs import DEFAULTS, Graphs, Settings, conversion, converted, members
from netportrait._portraits.local import Comparison, Lot, check_comparable, search
from netportrait._portraits.pipeline import Pipeline
from netportrait._portraits.result import Portrait
from netportrait._types import Binning, Floats, GraphLike, Measure
from netportrait._work import Work


def portrait_divergence(
    a: GraphLike,
    b: GraphLike,
    *,
    measure: Measure = "js",
    resolution: float | None = None,
    **settings: Unpack[Settings],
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
    **settings
        Any keyword of `portrait`: weight, reciprocal, directed, bins, rtol, memory, sources, rng,
        threads, progress, executor.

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
    comparison = (measure, resolution)
    return _core.divergence(*_pair(a, b, comparison, settings), comparison)


def divergence_by_distance(
    a: GraphLike,
    b: GraphLike,
    *,
    measure: Measure = "js",
    resolution: float | None = None,
    **settings: Unpack[Settings],
) -> Floats:
    """At which scale two graphs differ: one value for each distance, or each bin.

    For the Jensen-Shannon measures and "total-variation" these are the terms of the sum (for
    "js-distance", of its square). For "ks" they are the statistics of the rows. The parameters are
    those of `portrait_divergence`.

    >>> import rustworkx as rx
    >>> divergence_by_distance(rx.generators.path_graph(3), rx.generators.cycle_graph(3)).round(3)
    array([0.   , 0.195, 0.111])
    """
    comparison = (measure, resolution)
    return _core.divergence_by_distance(*_pair(a, b, comparison, settings), comparison)


def pairwise_divergence(
    graphs: Graphs,
    others: Graphs | None = None,
    *,
    binning: Binning = "pair",
    condensed: bool = False,
    measure: Measure = "js",
    resolution: float | None = None,
    **settings: Unpack[Settings],
) -> Floats:
    """The matrix of divergences within a collection, or between two.

    Parameters
    ----------
    graphs, others
        Graphs or portraits in any iterable, a mapping (its values, in order) or a 3-D array. With
        `others`, the result has a row for each of `graphs` and a column for each of `others`.
        Unweighted graphs from a generator are never all in memory.
    binning
        For weighted graphs. "pair" gives each pair its own bins, so that every entry is the
        `portrait_divergence` of that pair. "shared" uses one set for all, which is faster and makes
        "js-distance" a metric.
    condensed
        Return the upper triangle alone, as `scipy.spatial.distance.pdist` does.
    measure, resolution, **settings
        As for `portrait_divergence`.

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
    by_pair = _is_by_pair(binning)
    groups = [members(graphs)] if others is None else [members(graphs), members(others, "others")]
    # A generator's length is known only once it has run out.
    tally = count()
    items = chain((item for item, _ in zip(groups[0], tally, strict=False)), *groups[1:])
    expected = length_hint(graphs) + length_hint(others)
    with Pipeline(expected, (measure, resolution), settings) as pipeline:
        lot = pipeline.gather(items)
        rows, total = next(tally), len(lot.items)
        if others is not None:
            return pipeline.divergences(lot, rows, by_pair).reshape(rows, total - rows)
        if condensed:
            return pipeline.divergences(lot, "condensed", by_pair)
        return pipeline.divergences(lot, "square", by_pair).reshape(total, total)


def consecutive_divergence(
    graphs: Graphs,
    *,
    binning: Binning = "pair",
    measure: Measure = "js",
    resolution: float | None = None,
    **settings: Unpack[Settings],
) -> Floats:
    """The divergence of each graph from the next, as in a time series.

    The result is one shorter than `graphs`. The parameters are those of `pairwise_divergence`.

    >>> import rustworkx as rx
    >>> consecutive_divergence(rx.generators.path_graph(n) for n in (3, 4, 4)).round(2)
    array([0.08, 0.  ])
    """
    by_pair = _is_by_pair(binning)
    with Pipeline(length_hint(graphs), (measure, resolution), settings) as pipeline:
        return pipeline.divergences(pipeline.gather(members(graphs)), "consecutive", by_pair)


def _pair(
    a: GraphLike, b: GraphLike, comparison: Comparison, settings: Settings
) -> tuple[_core.Portrait, _core.Portrait]:
    items = [("the first graph", a), ("the second graph", b)]
    ready = isinstance(a, Portrait) + isinstance(b, Portrait)
    if not ready and settings.keys() <= {"weight", "reciprocal", "directed"}:
        # The usual call. For small graphs, a pipeline would take longer than the work.
        _core.check_comparison(comparison, False)
        lot = Lot.of(converted(items, *conversion(settings)))
        check_comparable(lot)
        a, b = search(lot, DEFAULTS, Work())
    elif settings or ready < 2:
        with Pipeline(2, comparison, settings) as pipeline:
            a, b = pipeline.portraits(items)
    return a._core, b._core


def _is_by_pair(binning: Binning) -> bool:
    if binning not in get_args(Binning.__value__):
        raise ValueError(f"unknown binning {binning!r}; choose from pair, shared")
    return binning == "pair"
