"""Searching and comparing on this process's threads. Workers of an executor run the same."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from netportrait import _core
from netportrait._graph import Graph
from netportrait._portraits.inputs import Options, blaming
from netportrait._portraits.result import Portrait
from netportrait._types import Floats
from netportrait._work import Work

type Comparison = tuple[str, float | None]

# "square", "condensed", "consecutive", or how many items are compared with the rest.
type Pairs = str | int

# Enough nodes and edges to keep all threads busy, and few enough to hold.
LOT_SIZE = 500_000


class Lot(NamedTuple):
    """Graphs or portraits that go to the core in one call."""

    names: list[str]
    items: list[Any]

    @staticmethod
    def of(named: Iterable[tuple[str, Any]]) -> Lot:
        lot = Lot([], [])
        for name, item in named:
            lot.names.append(name)
            lot.items.append(item)
        return lot

    def cores(self) -> list[Any]:
        return [item._core for item in self.items]

    def cut(self, span: range) -> Lot:
        return Lot(self.names[span.start : span.stop], self.items[span.start : span.stop])


def lots_of(graphs: Iterable[tuple[str, Graph]], max_count: int = LOT_SIZE) -> Iterator[Lot]:
    lot, size = Lot([], []), 0
    for name, graph in graphs:
        lot.names.append(name)
        lot.items.append(graph)
        size += graph.num_nodes + graph.num_edges
        if size >= LOT_SIZE or len(lot.items) >= max_count:
            yield lot
            lot, size = Lot([], []), 0
    if lot.items:
        yield lot


def check_comparable(lot: Lot) -> None:
    """Refuses, by name, a mix of weighted and unweighted items, or of different bins."""
    weighted: dict[bool, str] = {}
    rows: dict[object, str] = {}
    for name, item in zip(lot.names, lot.items, strict=True):
        edges = item.bin_edges if isinstance(item, Portrait) else None
        weighted.setdefault(item.weighted if isinstance(item, Graph) else edges is not None, name)
        if edges is not None:
            rows.setdefault((edges.tobytes(), item._core.rtol), name)
    if len(weighted) > 1:
        raise ValueError(
            f"{weighted[True]} is weighted and {weighted[False]} is not; "
            "give weights to all or to none"
        )
    if len(rows) > 1:
        first, second, *_ = rows.values()
        raise ValueError(
            f"{first} and {second} have different bin edges or rtol; compare the graphs "
            "themselves, make the portraits together with portraits(), or give them the same bins="
        )


def search(lot: Lot, options: Options, work: Work) -> list[Portrait]:
    with blaming(lot.names):
        return list(map(Portrait, _core.portraits(lot.cores(), options, work)))


def distinct_lengths(lot: Lot, options: Options, work: Work) -> _core.DistinctLengths:
    with blaming(lot.names):
        return _core.DistinctLengths.of(lot.cores(), options, work)


def compare(
    lots: Sequence[Lot], pairs: Pairs, options: Options, comparison: Comparison, work: Work
) -> Floats:
    """The flat result for portraits, or for weighted graphs with bins for each pair."""
    cores = [core for lot in lots for core in lot.cores()]
    if not cores or isinstance(cores[0], _core.Portrait):
        return _core.compare_portraits(cores, pairs, comparison, work)
    with blaming([name for lot in lots for name in lot.names]):
        return _core.compare_graphs(cores, pairs, options, comparison, work)
