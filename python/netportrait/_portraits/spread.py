"""Cutting searches and comparisons into tasks for an executor."""

from collections.abc import Callable, Iterable, Iterator
from functools import reduce
from itertools import tee
from math import ceil, isqrt
from typing import Any

import numpy as np

from netportrait import _core
from netportrait._executor import Cluster
from netportrait._portraits import local
from netportrait._portraits.inputs import Options
from netportrait._portraits.local import Comparison, Lot, Pairs
from netportrait._portraits.result import Portrait
from netportrait._types import Floats
from netportrait._work import Work

# A graph with this many nodes is worth a task on every worker.
HUGE = 50_000

# A block of a matrix takes at most 32 MB.
MAX_BLOCK = 2048

# A lot on the cluster, and the options of each task on it.
Job = tuple[Lot, list[Options]]


def search(
    cluster: Cluster, lots: Iterable[Lot], few: bool, options: Options
) -> Iterator[list[Portrait]]:
    """The portraits of each lot. If there are `few` graphs, each is split by its sources."""
    return _portraits(cluster, (_job(cluster, lot, few, options) for lot in lots))


def search_with_shared_bins(
    cluster: Cluster, lots: Iterable[Lot], few: bool, options: Options
) -> Iterator[list[Portrait]]:
    """The workers find the lengths, the bins are placed here, and the workers search again."""
    jobs = [_job(cluster, lot, few, options) for lot in lots]
    sets = cluster.starmap(local.distinct_lengths, _tasks(cluster, jobs))
    lengths = reduce(lambda a, b: a.union(b, options, Work()), sets)
    edges = lengths.edges(options, Work())
    return _portraits(
        cluster, [(lot, [part._replace(bins=edges) for part in parts]) for lot, parts in jobs]
    )


def _job(cluster: Cluster, lot: Lot, few: bool, options: Options) -> Job:
    parts = [options]
    if len(lot.items) == 1 and lot.items[0].num_nodes >= (1 if few else HUGE):
        ranges = _core.split_sources(lot.items[0]._core, cluster.slots, options, Work())
        parts = [options._replace(sources=nodes) for nodes in ranges]
    return cluster.share(lot), parts


def _tasks(cluster: Cluster, jobs: Iterable[Job]) -> Iterator[tuple[Any, ...]]:
    return ((lot, part, cluster.work) for lot, parts in jobs for part in parts)


def _portraits(cluster: Cluster, jobs: Iterable[Job]) -> Iterator[list[Portrait]]:
    jobs, submitted = tee(jobs)
    results = cluster.starmap(local.search, _tasks(cluster, submitted))
    for _, parts in jobs:
        by_graph = zip(*(next(results) for _ in parts), strict=True)
        yield [Portrait(_core.Portrait.sum([p._core for p in same])) for same in by_graph]


def compare(
    cluster: Cluster,
    lot: Lot,
    pairs: Pairs,
    options: Options,
    comparison: Comparison,
    report: Callable[[float], object],
) -> Floats:
    """What `local.compare` returns, block by block."""
    count = len(lot.items)
    if pairs == "consecutive":
        runs = _spans(0, count - 1, 2 * cluster.slots)
        lots = [cluster.share(lot.cut(range(run.start, run.stop + 1))) for run in runs]
        steps = (([lot], pairs, options, comparison, cluster.work) for lot in lots)
        return np.concatenate([np.empty(0), *cluster.starmap(local.compare, steps)])

    side = isqrt(4 * cluster.slots) + 1
    if isinstance(pairs, int):
        firsts, seconds = _spans(0, pairs, side), _spans(pairs, count, side)
        values = np.zeros(pairs * (count - pairs))
    else:
        firsts = seconds = _spans(0, count, side)
        values = np.zeros(count * count if pairs == "square" else count * (count - 1) // 2)
    shared = {span: cluster.share(lot.cut(span)) for span in {*firsts, *seconds}}
    blocks = [(rows, columns) for rows in firsts for columns in seconds if rows[0] <= columns[0]]

    def task(rows: range, columns: range) -> tuple[Any, ...]:
        lots = [shared[rows]] if rows == columns else [shared[rows], shared[columns]]
        return lots, "square" if rows == columns else len(rows), options, comparison, cluster.work

    results = cluster.starmap(local.compare, (task(*block) for block in blocks))
    for done, ((rows, columns), result) in enumerate(zip(blocks, results, strict=True), 1):
        _place(values, pairs, count, rows, columns, result.reshape(len(rows), len(columns)))
        report(done / len(blocks))
    return values


def _spans(start: int, stop: int, parts: int) -> list[range]:
    size = min(max(ceil((stop - start) / parts), 1), MAX_BLOCK)
    return [range(first, min(first + size, stop)) for first in range(start, stop, size)]


def _place(
    values: Floats, pairs: Pairs, count: int, rows: range, columns: range, block: Floats
) -> None:
    down, across = slice(rows.start, rows.stop), slice(columns.start, columns.stop)
    if isinstance(pairs, int):
        values.reshape(pairs, -1)[down, columns.start - pairs : columns.stop - pairs] = block
    elif pairs == "square":
        matrix = values.reshape(count, count)
        matrix[down, across], matrix[across, down] = block, block.T
    else:
        for i, row in zip(rows, block, strict=True):
            first = max(columns.start, i + 1)
            shift = i * count - (i + 1) * (i + 2) // 2
            values[shift + first : shift + columns.stop] = row[first - columns.start :]
