"""Tests of graphs and divergences against a null model."""

import os
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, get_args

from netportrait import _core
from netportrait._convert.network import Conversion
from netportrait._portraits.request import Request
from netportrait._portraits.result import Portrait
from netportrait._portraits.settings import Settings, sample_of
from netportrait._rng import draw_seed, generator
from netportrait._sample import as_count
from netportrait._types import (
    Bins,
    Executor,
    Floats,
    GraphLike,
    Measure,
    Model,
    Progress,
    Rng,
    Weight,
)
from netportrait._work import Work

type Alternative = Literal["two-sided", "less", "greater"]


class Design(NamedTuple):
    """What a test draws, and what rejects."""

    model: Model
    n_resamples: int
    steps_per_edge: float | None
    seed: int
    alternative: Alternative | None
    randomize: str | None


@dataclass(frozen=True, eq=False, repr=False)
class NullTestResult:
    """The result of `null_test`.

    Attributes
    ----------
    statistic
        For one graph, its mean divergence from its samples. For two, their divergence.
    pvalue
        The share of the statistic and the null distribution together that is at least as extreme.
    z_score
        How many standard deviations the statistic lies above the mean of the null distribution. If
        that has no spread, it is 0 for a tie and infinite otherwise, or NaN for a single sample.
    null_distribution
        The same statistic for each sample.
    alternative, model, measure
        What the test used.
    """

    statistic: float
    pvalue: float
    z_score: float
    null_distribution: Floats
    alternative: Alternative
    model: Model
    measure: Measure

    def to_dict(self) -> dict[str, Any]:
        """The attributes as plain values."""
        return vars(self) | {"null_distribution": self.null_distribution.tolist()}

    def __repr__(self) -> str:
        return (
            f"<NullTestResult: statistic {self.statistic:.4g}, pvalue {self.pvalue:.3g} "
            f"({self.alternative}), z_score {self.z_score:.3g}; "
            f"{len(self.null_distribution)} samples of the {self.model}>"
        )


def null_test(
    graph: GraphLike,
    other: GraphLike | None = None,
    *,
    model: Model = "cm",
    n_resamples: int = 199,
    measure: Measure = "js",
    resolution: float | None = None,
    alternative: Alternative | None = None,
    randomize: Literal["both", "first", "second"] | None = None,
    steps_per_edge: float | None = None,
    rng: Rng = None,
    weight: Weight = None,
    reciprocal: bool | None = None,
    directed: bool | None = None,
    bins: Bins | None = None,
    rtol: float | None = None,
    memory: float | None = None,
    sources: int | None = None,
    threads: int | None = None,
    progress: Progress = None,
    executor: Executor = None,
) -> NullTestResult:
    """Tests a graph, or the divergence of two graphs, against random graphs from a model.

    With one graph, the null hypothesis is that it is a uniform draw from its ensemble. The graph
    and each sample are scored by their mean divergence from the others, and a large score rejects.

    With two, it is that each is a uniform and independent draw from its own ensemble, so that the
    model's constraints explain their divergence. This does not ask whether they come from one
    source: random graphs of mean degree 4 and 12 pass, since their degrees explain the difference.
    To ask whether groups of networks differ, use `group_test`.

    The p-value is valid however short the chains are; longer ones give the test more power.

    Parameters
    ----------
    graph, other
        Anything that `Graph` accepts.
    model, steps_per_edge, rng
        As for `sample`.
    n_resamples
        The number of samples, at most a million. The least one-sided p-value is
        1 / (n_resamples + 1).
    measure, resolution
        As for `portrait_divergence`.
    alternative
        "greater", "less" or "two-sided". The default is "greater" for one graph, and "two-sided"
        for two.
    randomize
        Which of two graphs to replace by samples: "both" (the default), "first" or "second".
    weight, reciprocal, directed, bins, rtol, memory, sources, threads, progress, executor
        As for `portrait`. Neither `threads` nor `executor` changes the result.

    Returns
    -------
    NullTestResult
        The statistic, its p-value and z-score, and the null distribution.

    Examples
    --------
    >>> import rustworkx as rx
    >>> null_test(rx.generators.grid_graph(10, 10), rng=1).pvalue
    0.005
    """
    if (
        isinstance(other, str)
        and other.lower() in get_args(Model.__value__)
        and not os.path.exists(other)
    ):
        raise TypeError(f"the second argument is another graph; pass model={other!r}")
    rng = generator(rng)
    n_resamples = as_count("n_resamples", n_resamples)
    design = Design(model, n_resamples, steps_per_edge, draw_seed(rng), alternative, randomize)
    how = Conversion(weight, reciprocal, directed)
    settings = Settings(bins, rtol, memory, sample_of(sources, rng), measure, resolution)
    with Request(how, settings, Work(threads, progress), executor) as request:
        given = {"graph": graph} if other is None else {"graph": graph, "other": other}
        for name, item in given.items():
            if isinstance(item, Portrait):
                raise TypeError(f"{name} is a Portrait, which cannot be sampled; pass its graph")
            request.add(name, item)
        outcome = _run(request, design)
    names: dict[str, Any] = {"model": model.lower(), "measure": measure.lower()}
    return NullTestResult(**outcome, **names)


def _run(request: Request, design: Design) -> dict[str, Any]:
    test = _core.NullTest(request.items, design, request.settings)
    if request.cluster is None:
        return test.run(request.work)
    values = request.cluster.null_members(request.items, design, request.settings, request.work)
    if len(request.items) == 2:
        return test.conclude_two(values)
    return test.conclude_one([value._core for value in values], Work(request.work.threads))
