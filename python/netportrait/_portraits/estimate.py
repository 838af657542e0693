"""The Cramér distance of two large graphs, from a sample of sources and with an error bar."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from netportrait import _core
from netportrait._convert.network import Conversion
from netportrait._portraits.request import Request
from netportrait._portraits.settings import Aim, Settings
from netportrait._rng import draw_seed
from netportrait._types import Bins, Executor, Floats, GraphLike, Progress, Rng, Weight
from netportrait._work import Work


class ConfidenceInterval(NamedTuple):
    """The two ends of an interval."""

    low: float
    high: float


@dataclass(frozen=True)
class DivergenceEstimate:
    """What `estimate_divergence` found.

    Attributes
    ----------
    value
        The estimate of the Cramér distance.
    confidence_interval
        Its `low` and `high` end. Both equal `value` if all nodes were sources.
    sources
        How many nodes of each graph were searched from; all of a graph that has no more.
    bin_edges
        For weighted graphs, the bins that the estimate holds for.
    """

    value: float
    confidence_interval: ConfidenceInterval
    sources: int
    bin_edges: Floats | None = field(repr=False, compare=False)


def estimate_divergence(
    a: GraphLike,
    b: GraphLike,
    *,
    tolerance: float = 0.05,
    confidence_level: float = 0.95,
    rng: Rng = None,
    weight: Weight = None,
    reciprocal: bool | None = None,
    directed: bool | None = None,
    bins: Bins | None = None,
    rtol: float | None = None,
    memory: float | None = None,
    threads: int | None = None,
    progress: Progress = None,
    executor: Executor = None,
) -> DivergenceEstimate:
    """Estimate the Cramér distance of two large graphs, with a confidence interval.

    It searches from 512 random nodes of each graph, and from more until the interval is narrow
    enough. Once that takes all nodes, the value is the exact one that
    `portrait_divergence(a, b, measure="cramer")` gives.

    Parameters
    ----------
    a, b
        Graphs. They may differ in size and need share no nodes.
    tolerance
        The largest half-width of the interval. Halving it takes about four times the sources.
    confidence_level
        The chance that the interval holds the exact value.
    rng
        A seed or NumPy generator, which decides the sources.
    weight, reciprocal, directed, bins, rtol, memory, threads, progress, executor
        As for `portrait`. Unless `bins` gives their edges, the bins of weighted graphs are placed
        from a small sample of their own.

    Returns
    -------
    DivergenceEstimate
        With `value`, `confidence_interval`, `sources` and `bin_edges`.

    Examples
    --------
    >>> import rustworkx as rx
    >>> sparse = rx.undirected_gnm_random_graph(20_000, 60_000, seed=1)
    >>> dense = rx.undirected_gnm_random_graph(20_000, 120_000, seed=2)
    >>> estimate = estimate_divergence(sparse, dense, rng=1)
    >>> low, high = estimate.confidence_interval
    >>> round(estimate.value, 1), high - low <= 0.1, estimate.sources < 2_000
    (1.1, True, True)
    """
    how, settings = Conversion(weight, reciprocal, directed), Settings(bins, rtol, memory)
    aim = Aim(tolerance, confidence_level, draw_seed(rng))
    with Request(how, settings, Work(threads, progress), executor) as request:
        request.add("the first graph", a)
        request.add("the second graph", b)
        first, second = request.items
        if not (isinstance(first, _core.Graph) and isinstance(second, _core.Graph)):
            raise TypeError(
                "an estimate draws its own sources, so it needs the graphs and not their "
                "portraits; those can be compared with the measure cramer"
            )
        found = (request.cluster or _core).estimate(first, second, aim, settings, request.work)
    edges = None if found["bin_edges"] is None else np.array(found["bin_edges"])
    interval = ConfidenceInterval(found["low"], found["high"])
    return DivergenceEstimate(found["value"], interval, found["sources"], edges)
