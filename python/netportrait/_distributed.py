"""Work as tasks for a `concurrent.futures.Executor` or a Dask `Client`. Loaded on demand."""

import concurrent.futures
import os
import sys
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import reduce
from itertools import batched, pairwise
from math import ceil
from typing import Any

from netportrait import _core
from netportrait._convert.network import Network
from netportrait._convert.weights import aligned
from netportrait._errors import renamed
from netportrait._graph import Graph
from netportrait._portraits.result import Portrait
from netportrait._portraits.settings import Aim, Item, Pairs, Settings
from netportrait._types import Floats
from netportrait._work import Work

# A graph with this many nodes is worth a task on every worker.
HUGE = 50_000

# Enough tasks to even out the load, and few enough that each is worth sending.
TASKS_PER_SLOT = 4


class Cluster:
    """Either kind of executor, with the calls of the core. Scheduling and retries stay with it."""

    def __init__(self, executor: Any, threads: int | None) -> None:
        _check(executor)
        self._executor = executor
        self._is_dask = isinstance(executor, getattr(sys.modules.get("distributed"), "Client", ()))
        if self._is_dask:
            slots = sum(executor.nthreads().values())
        else:
            slots = getattr(executor, "_max_workers", 0)
        #: How many tasks run at once.
        self.slots: int = slots or os.process_cpu_count() or 1
        self._pending: deque[Any] = deque()
        self._stopped = False
        # Tasks in this process can be stopped, through their progress callback.
        is_here = isinstance(executor, concurrent.futures.ThreadPoolExecutor)
        #: The `work` for a task. An executor has a slot for each core, so a task gets one thread.
        self.work = Work(1 if threads is None else threads, self._check_stop if is_here else None)

    def portraits(
        self, items: Sequence[Item], settings: Settings, work: Work
    ) -> list[_core.Portrait]:
        """For shared bins, the workers find the lengths, and then search again."""
        bins = _core.known_bins(items, settings)
        graphs = {at: item for at, item in enumerate(items) if isinstance(item, _core.Graph)}
        jobs = self._jobs(graphs, settings)
        if bins is None and any(graph.weighted for graph in graphs.values()):
            sets = self.starmap(_lengths, [job[1:] for job in jobs], work.between(0, 0.5))
            lengths = reduce(lambda a, b: a.merge(b, settings, Work()), sets)
            bins, work = lengths.bins(settings, Work()), work.between(0.5, 1)

        parts: dict[int, list[_core.Portrait]] = {at: [] for at in graphs}
        tasks = [(lot, part._replace(**bins or {})) for _, lot, part in jobs]
        for (positions, *_), found in zip(jobs, self.starmap(_search, tasks, work), strict=True):
            for at, portrait in zip(positions, found, strict=True):
                parts[at].append(portrait._core)
        return [
            item if isinstance(item, _core.Portrait) else _core.Portrait.sum(parts[at])
            for at, item in enumerate(items)
        ]

    def divergences(
        self, items: Sequence[Item], pairs: Pairs, settings: Settings, work: Work
    ) -> Floats:
        blocks = _core.Blocks(pairs, len(items), self.slots, Work())
        if not _core.is_by_pair(items, settings):
            items, work = (
                self.portraits(items, settings, work.between(0, 0.8)),
                work.between(0.8, 1),
            )
        layouts = blocks.tasks()
        spans = {span for spans, _ in layouts for span in spans}
        lots = {span: self.share(Lot({at: items[at] for at in span})) for span in spans}
        tasks = [([lots[span] for span in spans], pairs, settings) for spans, pairs in layouts]
        for index, values in enumerate(self.starmap(_compare, tasks, work)):
            blocks.place(index, aligned(values))
        return blocks.finish(Work())

    def estimate(
        self, a: _core.Graph, b: _core.Graph, aim: Aim, settings: Settings, work: Work
    ) -> dict[str, Any]:
        """The workers search from each round's sources, and the interval is judged here."""
        estimator = _core.Estimator(a, b, aim, settings, Work())
        lots = [self.share(Lot({side: graph})) for side, graph in enumerate([a, b])]
        binned = settings._replace(bins=estimator.bin_edges())
        while lists := estimator.next_sources(ceil(self.slots / 2), Work()):
            jobs = [(side, sources) for side in (0, 1) for sources in lists[side]]
            tasks = [(lots[side], sources, binned) for side, sources in jobs]
            found = self.starmap(_search_groups, tasks, work.between(0, 0.8))
            for (side, _), groups in zip(jobs, found, strict=True):
                estimator.add(side, [group._core for group in groups])
            work = work.between(0.8, 1)
        estimate = estimator.estimate()
        estimate = estimate or _core.exact_estimate(*self.portraits([a, b], settings, work))
        work.reached(1)
        return estimate

    def null_members(
        self, graphs: Sequence[Item], design: Any, settings: Settings, work: Work
    ) -> list[Any]:
        """The portraits or divergences of the observed graphs and of their samples."""
        # Each task runs the chain to the common start again, so there are few.
        members = design.n_resamples + 1
        parts = min(members, (TASKS_PER_SLOT - 1) * self.slots)
        lot = self.share(Lot(dict(enumerate(graphs))))
        bounds = pairwise(members * part // parts for part in range(parts + 1))
        tasks = [(lot, design, settings, range(*ends)) for ends in bounds]
        return [value for part in self.starmap(_null_members, tasks, work) for value in part]

    def share[T](self, value: T) -> T:
        """A stand-in for `value` as an argument of tasks. Dask sends it to each worker once."""
        if not self._is_dask:
            return value
        # Scattered data would be lost with its worker; Dask can run a task again.
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            return self._submit(_Held(value))  # type: ignore[no-any-return]

    def starmap[T](
        self, function: Callable[..., T], tasks: Sequence[tuple[Any, ...]], work: Work
    ) -> Iterator[T]:
        """`function(*task, work)` for each task, in order. Only a few are sent ahead."""
        ahead = TASKS_PER_SLOT * self.slots
        for done in range(len(tasks)):
            for task in tasks[done + len(self._pending) : done + ahead]:
                self._pending.append(self._submit(function, *task, self.work))
            result = self._pending[0].result()
            self._pending.popleft()
            work.reached((done + 1) / len(tasks))
            yield result

    def stop(self) -> None:
        """Cancels whatever is left, as after an error or Ctrl-C."""
        self._stopped = True
        for future in self._pending:
            future.cancel()

    def _jobs(
        self, graphs: dict[int, _core.Graph], settings: Settings
    ) -> list[tuple[Sequence[int], Lot, Settings]]:
        """Lots of small graphs, and each large graph once for each part of its sources."""
        least = 1 if len(graphs) < 2 * self.slots else HUGE
        small = [at for at, graph in graphs.items() if graph.num_nodes < least]
        size = ceil(len(small) / (TASKS_PER_SLOT * self.slots)) or 1
        jobs: list[tuple[Sequence[int], Lot, Settings]] = [
            (positions, self.share(Lot({at: graphs[at] for at in positions})), settings)
            for positions in batched(small, size, strict=False)
        ]
        for at in sorted(graphs.keys() - small):
            lot = self.share(Lot({at: graphs[at]}))
            parts = _core.split_sources(graphs[at], self.slots, settings, Work())
            jobs += [([at], lot, settings._replace(sources=nodes)) for nodes in parts]
        return jobs

    def _check_stop(self, done: float) -> None:
        if self._stopped:
            raise concurrent.futures.CancelledError

    def _submit(self, function: Callable[..., Any], *arguments: Any) -> Any:
        # A pure task would be hashed, arguments and all.
        options = {"pure": False} if self._is_dask else {}
        return self._executor.submit(function, *arguments, **options)


class Lot:
    """Items under their positions in the collection. It can be pickled, as the core's cannot."""

    def __init__(self, items: dict[int, Any]) -> None:
        self.items = items

    def __getstate__(self) -> dict[int, Graph | Portrait]:
        return {
            at: Portrait(item)
            if isinstance(item, _core.Portrait)
            else Graph._wrap(Network(item, range(item.num_nodes)))
            for at, item in self.items.items()
        }

    def __setstate__(self, state: dict[int, Graph | Portrait]) -> None:
        self.items = {at: item._core for at, item in state.items()}


class _Held:
    """A task that returns a value, which Dask would search for futures if it were an argument."""

    def __init__(self, value: object) -> None:
        self.value = value

    def __call__(self) -> object:
        return self.value


def _check(executor: object) -> None:
    if not callable(getattr(executor, "submit", None)):
        raise TypeError(
            "executor must be a concurrent.futures.Executor or a Dask Client, "
            f"not {type(executor).__name__}"
        )
    if isinstance(executor, getattr(concurrent.futures, "InterpreterPoolExecutor", ())):
        raise TypeError(
            "an InterpreterPoolExecutor cannot load NumPy or netportrait; use a "
            "ThreadPoolExecutor, whose tasks run in parallel here too"
        )


# The tasks


def _on[T](lots: Iterable[Lot], call: Callable[..., T], *arguments: object) -> T:
    """`call(items, *arguments)`, with errors that give positions in the whole collection."""
    items = {at: item for lot in lots for at, item in lot.items.items()}
    try:
        return call(list(items.values()), *arguments)
    except ValueError as error:
        raise renamed(error, list(items)) from None


def _lengths(lot: Lot, settings: Settings, work: Work) -> _core.DistinctLengths:
    return _on([lot], _core.DistinctLengths.of, settings, work)


def _search(lot: Lot, settings: Settings, work: Work) -> list[Portrait]:
    return list(map(Portrait, _on([lot], _core.portraits, settings, work)))


def _search_groups(lot: Lot, sources: list[int], settings: Settings, work: Work) -> list[Portrait]:
    (graph,) = lot.items.values()
    return list(map(Portrait, _core.search_groups(graph, sources, settings, work)))


def _compare(lots: list[Lot], pairs: Pairs, settings: Settings, work: Work) -> Floats:
    if not any(isinstance(item, _core.Graph) for lot in lots for item in lot.items.values()):
        settings = Settings(measure=settings.measure, resolution=settings.resolution)
    return _on(lots, _core.divergences, pairs, settings, work)


def _null_members(
    lot: Lot, design: object, settings: Settings, members: range, work: Work
) -> list[Portrait] | list[float]:
    test = _core.NullTest(list(lot.items.values()), design, settings)
    if len(lot.items) == 2:
        return test.divergences(members.start, members.stop, work)
    return list(map(Portrait, test.portraits(members.start, members.stop, work)))
