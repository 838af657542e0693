"""Graphs as vectors, whose Euclidean distances approximate the Cramér distance."""

from collections.abc import Sequence
from numbers import Integral
from typing import Literal, overload

import numpy as np
from numpy.typing import NDArray

from netportrait import _core
from netportrait._convert.network import Conversion
from netportrait._errors import Option, invalid
from netportrait._portraits.request import Request
from netportrait._portraits.settings import Settings, sample_of
from netportrait._types import Bins, Executor, Floats, Graphs, Progress, Rng, Weight
from netportrait._work import Work

type Columns = NDArray[np.void]

_FIELDS = [
    ("row", np.int64),
    ("min_distance", np.float64),
    ("max_distance", np.float64),
    ("min_size", np.int64),
    ("max_size", np.int64),
]


@overload
def embed(
    graphs: Graphs,
    *,
    return_columns: Literal[False] = False,
    max_rows: int | None = None,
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
) -> Floats: ...
@overload
def embed(
    graphs: Graphs,
    *,
    return_columns: Literal[True],
    max_rows: int | None = None,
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
) -> tuple[Floats, Columns]: ...
def embed(
    graphs: Graphs,
    *,
    return_columns: bool = False,
    max_rows: int | None = None,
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
) -> Floats | tuple[Floats, Columns]:
    """A vector for each graph, for clustering, classifying or searching.

    The Euclidean distance between two vectors is at most the graphs' Cramér distance, and usually
    within 2% of it. A column stands for one distance and one band of shell sizes. Its entry grows
    with the share of nodes that have at least so many nodes at that distance.

    The columns are those that any of these graphs reaches. To give later graphs the same ones,
    use `netportrait.sklearn.PortraitVectorizer`.

    Parameters
    ----------
    graphs
        Graphs or portraits in any iterable, a mapping (its values, in order) or a 3-D array.
        Weighted ones share their bins.
    return_columns
        Also return what the columns stand for.
    max_rows
        Cover only so many distances, or bins of a weighted graph: by default 256 distances, or all
        bins. Leaving out the distances past L lowers a squared Euclidean distance by less than
        ln(N) / L, for graphs of N nodes.
    weight, reciprocal, directed, bins, rtol, memory, sources, rng, threads, progress, executor
        As for `portrait`.

    Returns
    -------
    vectors : numpy.ndarray
        A row for each graph.
    columns : numpy.ndarray
        With `return_columns`, a record for each column: the portrait's `row`, the `min_distance`
        and `max_distance` that the row stands for, and the band's `min_size` and `max_size`.

    Examples
    --------
    >>> import rustworkx as rx
    >>> path, triangle = rx.generators.path_graph(3), rx.generators.cycle_graph(3)
    >>> vectors, columns = embed([path, triangle], return_columns=True)
    >>> vectors.round(3)
    array([[0.833, 0.212, 0.278],
           [0.833, 0.637, 0.   ]])
    >>> columns[["row", "min_size", "max_size"]].tolist()
    [(1, 1, 1), (1, 2, 2), (2, 1, 1)]
    """
    limit = row_limit(max_rows)
    how = Conversion(weight, reciprocal, directed)
    settings = Settings(bins, rtol, memory, sample_of(sources, rng))
    with Request(how, settings, Work(threads, progress), executor) as request:
        request.extend(graphs)
        portraits = request.portraits()
    widths = _core.column_widths(portraits, limit)
    vectors = _core.embed(portraits, widths, Work(threads))
    if not return_columns:
        return vectors
    return vectors, columns_of(widths, portraits[0].bin_edges() if portraits else None)


def row_limit(max_rows: int | None) -> int | None:
    if max_rows is None:
        return None
    if isinstance(max_rows, bool) or not isinstance(max_rows, Integral) or max_rows < 1:
        raise invalid(t"{Option('max_rows')} must be a whole number, 1 or more, not {max_rows!r}")
    return min(int(max_rows), _core.MAX_NODES)


def columns_of(widths: Sequence[int], bin_edges: Floats | None) -> Columns:
    columns = np.empty(sum(widths), _FIELDS)
    for name, values in _core.column_meanings(widths).items():
        columns[name] = values
    rows = columns["row"]
    columns["min_distance"] = rows if bin_edges is None else bin_edges[rows]
    columns["max_distance"] = rows if bin_edges is None else bin_edges[rows + 1]
    return columns


def column_names(columns: Columns, weighted: bool) -> list[str]:
    """Such as "distance2_size10to11", which any library takes as the name of a feature."""
    kind = "bin" if weighted else "distance"
    return [
        f"{kind}{row}_size{first}" + (f"to{last}" if last > first else "")
        for row, first, last in columns[["row", "min_size", "max_size"]].tolist()
    ]
