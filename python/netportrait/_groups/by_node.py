"""`node_test`."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from netportrait import _core
from netportrait._columns import Column, aligned
from netportrait._convert.network import Conversion, Network
from netportrait._errors import placed, renamed
from netportrait._graph import convert
from netportrait._groups.results import NodeTestResult
from netportrait._groups.study import Study, keys_of
from netportrait._portraits.request import members
from netportrait._portraits.result import Portrait
from netportrait._portraits.settings import Settings
from netportrait._types import Bins, GraphLike, Progress, Rng, Weight
from netportrait._work import Work


def node_test(
    graphs: Iterable[GraphLike] | Mapping[Any, GraphLike],
    groups: Column,
    *,
    strata: Column | None = None,
    n_resamples: int = 999,
    rng: Rng = None,
    weight: Weight = None,
    reciprocal: bool | None = None,
    directed: bool | None = None,
    bins: Bins | None = None,
    rtol: float | None = None,
    memory: float | None = None,
    threads: int | None = None,
    progress: Progress = None,
) -> NodeTestResult:
    """Find the nodes at which groups of graphs differ, for graphs on the same labelled nodes.

    A node's profile in a graph says how many nodes lie within each distance of it. Its statistic is
    the share of that profile's variation that the groups explain. Its p-value counts the
    permutations in which any node does as well, so it is already corrected for testing all nodes.

    Parameters
    ----------
    graphs
        Graphs in any iterable, a mapping or a 3-D array. Their nodes are matched by label, in
        whatever order they come. Weighted graphs share their bins.
    groups, strata, n_resamples, rng
        As for `group_test`.
    weight, reciprocal, directed, bins, rtol, memory, threads, progress
        As for `portrait`.

    Returns
    -------
    NodeTestResult
        With `labels`, and for each of them `r_squared` and a family-wise `pvalue`.

    Raises
    ------
    ValueError
        If a graph lacks a node that another has, or the groups are no fit for a test.

    Examples
    --------
    >>> from netportrait import Graph
    >>> ring = [(node, (node + 1) % 12) for node in range(12)]
    >>> graphs = [Graph.from_edges(ring)] * 8 + [Graph.from_edges([*ring, (0, 6)])] * 8
    >>> result = node_test(graphs, ["plain"] * 8 + ["shortcut"] * 8, rng=1)
    >>> [node for node, p in zip(result.labels, result.pvalue) if p > 0.05]
    [3, 9]
    """
    how = Conversion(weight, reciprocal, directed)
    named = [(name, _network(name, graph, how)) for name, graph in members(graphs)]
    keys = keys_of(graphs)
    values = aligned(groups, "groups", keys, len(named))
    study = Study.of(keys, values, strata, None, n_resamples, rng)
    cores, numbers = [network.core for _, network in named], _matched(named)
    with Work(threads, progress) as work:
        try:
            outcome = _core.node_test(cores, numbers, study, Settings(bins, rtol, memory), work)
        except ValueError as error:
            raise renamed(error, [name for name, _ in named]) from None
    return NodeTestResult(named[0][1].labels, **outcome)


def _network(name: str, graph: GraphLike | Portrait, how: Conversion) -> Network:
    if isinstance(graph, Portrait):
        raise TypeError(f"{name} is a portrait, which does not know its nodes; pass the graph")
    try:
        return convert(graph, how)
    except (TypeError, ValueError) as error:
        raise placed(name, error) from None


def _matched(named: list[tuple[str, Network]]) -> list[NDArray[np.uint32]]:
    """For each graph, its numbers for the nodes of the first."""
    if not named:
        return []
    first, labels = named[0][0], named[0][1].labels
    in_order = np.arange(len(labels), dtype=np.uint32)
    return [
        in_order if network.labels == labels else _numbers(first, labels, name, network.labels)
        for name, network in named
    ]


def _numbers(
    first: str, wanted: Sequence[Hashable], name: str, labels: Sequence[Hashable]
) -> NDArray[np.uint32]:
    sides = [(first, Counter(wanted)), (name, Counter(labels))]
    for (one, has), (other, other_has) in (sides, sides[::-1]):
        for label, count in has.items():
            if count > 1:
                raise ValueError(f"{one} has {count} nodes named {label!r}; give each its own name")
            if label not in other_has:
                raise ValueError(
                    f"node {label!r} is in {one} and not in {other}; a test of nodes needs the "
                    "same nodes in every graph, isolated ones included"
                )
    number_of = {label: number for number, label in enumerate(labels)}
    return np.array([number_of[label] for label in wanted], np.uint32)
