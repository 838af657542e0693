"""From a stream of graphs and portraits to portraits, and on to their divergences."""

from collections.abc import Callable, Iterable, Iterator
from math import ceil
from typing import Any, Self

import numpy as np

from netportrait import _core
from netportrait._executor import Cluster
from netportrait._graph import Graph
from netportrait._portraits import local, spread
from netportrait._portraits.inputs import (
    BINS,
    MEMORY,
    RTOL,
    Options,
    Settings,
    conversion,
    converted,
    sample_of,
)
from netportrait._portraits.local import Comparison, Lot, Pairs, check_comparable, lots_of
from netportrait._portraits.result import Portrait
from netportrait._types import Floats, GraphLike
from netportrait._work import Work

# The graphs in a task when their number is not known.
STREAM_LOT = 32

# The share of the progress bar that searching takes when comparing follows.
SEARCHING = 0.8


class Pipeline:
    """One call's work, as a context. `count` is the number of items, or 0 if that is not known."""

    def __init__(self, count: int, comparison: Comparison | None, settings: Settings) -> None:
        if unknown := settings.keys() - Settings.__optional_keys__:
            known = ", ".join(Settings.__annotations__)
            raise TypeError(f"unexpected keyword {min(unknown)!r}; portraits take {known}")
        if comparison is not None:
            _core.check_comparison(comparison, False)
        get: Any = settings.get
        sample = sample_of(get("sources"), get("rng"))
        self._options = Options(get("bins", BINS), get("rtol", RTOL), get("memory", MEMORY), sample)
        self._conversion = conversion(settings)
        self._threads, executor = get("threads"), get("executor")
        self._cluster = None if executor is None else Cluster(executor, self._threads)
        self._reporter = Work(progress=get("progress"))
        self._count, self._comparison, self._done = count, comparison, 0.0
        self._searching = 1.0 if comparison is None or count <= 2 else SEARCHING

    def __enter__(self) -> Self:
        self._report = self._reporter.reached
        return self

    def __exit__(self, kind: Any, error: Any, traceback: Any) -> None:
        try:
            if error is None:
                self._report(1.0)
        finally:
            self._reporter.__exit__(None, None, None)

    def portraits(self, items: Iterable[tuple[str, GraphLike]]) -> list[Portrait]:
        lot = self.gather(items)
        self._search_weighted(lot)
        return lot.items

    def gather(self, items: Iterable[tuple[str, GraphLike]]) -> Lot:
        """Searches unweighted graphs as they come. Weighted ones must wait for their bins."""
        everything = Lot([], [])

        def unweighted() -> Iterator[tuple[str, Graph]]:
            for name, item in converted(items, *self._conversion):
                everything.names.append(name)
                if isinstance(item, Portrait):
                    self._check_ready(name, item)
                if isinstance(item, Graph):
                    self._check_sample(item)
                    if not item.weighted:
                        everything.items.append(None)
                        yield name, item
                        continue
                everything.items.append(item)

        found = iter(self._search(unweighted(), self._options, shared_bins=False))
        everything.items[:] = [next(found) if item is None else item for item in everything.items]
        check_comparable(everything)
        return everything

    def divergences(self, lot: Lot, pairs: Pairs, by_pair: bool) -> Floats:
        assert self._comparison is not None
        all_graphs = all(isinstance(item, Graph) for item in lot.items)
        if not (by_pair and all_graphs) or self._options.has_edges:
            self._search_weighted(lot)
        report = self._stage(1.0 - self._done)
        if self._cluster is None:
            work = Work(self._threads, report)
            return local.compare([lot], pairs, self._options, self._comparison, work)
        return spread.compare(self._cluster, lot, pairs, self._options, self._comparison, report)

    def _search_weighted(self, lot: Lot) -> None:
        """Replaces the graphs that are left, on the bins of any portrait that came ready made."""
        places = [place for place, item in enumerate(lot.items) if isinstance(item, Graph)]
        options = self._options
        ready = next((item for item in lot.items if isinstance(item, Portrait)), None)
        if ready is not None and ready.bin_edges is not None:
            options = options._replace(bins=ready.bin_edges, rtol=ready._core.rtol or 0.0)
        graphs = [(lot.names[place], lot.items[place]) for place in places]
        self._count = self._count or len(lot.items)
        found = self._search(graphs, options, shared_bins=not options.has_edges) if graphs else []
        for place, portrait in zip(places, found, strict=True):
            lot.items[place] = portrait

    def _search(
        self, graphs: Iterable[tuple[str, Graph]], options: Options, shared_bins: bool
    ) -> list[Portrait]:
        found: list[Portrait] = []
        if self._cluster is None:
            lots = [Lot.of(graphs)] if shared_bins else lots_of(graphs)
            for lot in lots:
                found += local.search(lot, options, self._work(len(lot.items)))
            return found

        slots = self._cluster.slots
        per_lot = ceil(self._count / (4 * slots)) or STREAM_LOT
        search = spread.search_with_shared_bins if shared_bins else spread.search
        few = 0 < self._count < 2 * slots
        for portraits in search(self._cluster, lots_of(graphs, per_lot), few, options):
            found += portraits
            self._stage(self._share_of(len(portraits)))(1.0)
        return found

    def _check_ready(self, name: str, portrait: Portrait) -> None:
        """Options that a finished portrait cannot follow must not pass in silence."""
        edges, bins = portrait.bin_edges, self._options.bins
        if edges is None and self._conversion[0]:
            raise ValueError(
                f"{name} is an unweighted portrait; pass its graph, or leave out weight="
            )
        is_its_own = edges is not None and any(
            np.array_equal(bins, own) for own in (edges, len(edges) - 1)
        )
        if not (is_its_own or np.array_equal(bins, BINS)):
            raise ValueError(
                f"{name} is a portrait with other rows; pass its graph, or leave out bins="
            )

    def _check_sample(self, graph: Graph) -> None:
        sample = self._options.sources
        if self._comparison is not None and sample is not None:
            _core.check_comparison(self._comparison, sample[0] < graph.num_nodes)

    def _work(self, graphs: int) -> Work:
        return Work(self._threads, self._stage(self._share_of(graphs)))

    def _share_of(self, graphs: int) -> float:
        return self._searching * graphs / self._count if self._count else 0.0

    def _stage(self, share: float) -> Callable[[float], object]:
        """The callback for the next step, which is `share` of the whole."""
        start, end = self._done, min(self._done + share, 1.0)
        self._done = end
        return lambda done: self._report(end if done == 1 else start + (end - start) * done)
