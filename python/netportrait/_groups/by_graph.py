"""`group_test`."""

from math import isqrt
from typing import Any, Literal, cast

import numpy as np
from numpy.typing import ArrayLike

from netportrait import _core
from netportrait._columns import Column, aligned
from netportrait._convert.network import Conversion
from netportrait._errors import Hint, invalid
from netportrait._groups.results import GroupTestResult
from netportrait._groups.study import Covariates, Keys, Study, keys_of
from netportrait._portraits.request import Request
from netportrait._portraits.settings import Settings, sample_of
from netportrait._rng import generator
from netportrait._types import (
    Binning,
    Bins,
    Executor,
    Floats,
    Graphs,
    Measure,
    Progress,
    Rng,
    Weight,
)
from netportrait._work import Work

# The share of the work that goes to the matrix of distances, roughly.
COMPARING = 0.9


def group_test(
    graphs: Graphs | ArrayLike,
    groups: Column,
    *,
    covariates: Covariates | None = None,
    strata: Column | None = None,
    measure: Measure | Literal["precomputed"] = "cramer",
    n_resamples: int = 999,
    rng: Rng = None,
    binning: Binning | None = None,
    resolution: float | None = None,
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
) -> GroupTestResult:
    """Test whether groups of graphs differ, by PERMANOVA on the distances of their portraits.

    The null hypothesis is that the groups do not matter, so that their labels could be shuffled.
    The graphs may differ in size and need share no nodes. `node_test` says where graphs on the same
    nodes differ.

    Parameters
    ----------
    graphs
        Graphs or portraits in any iterable, a mapping or a 3-D array.
    groups
        The group of each graph, in the graphs' order. If `graphs` is a mapping, a mapping or a
        pandas series is matched with it by key, and may have further keys. It may name files
        without their folder and extension.
    covariates
        What to adjust for: one column like `groups`, a dict of named columns, a data frame, or a
        2-D array with a row for each graph. Numbers are quantities, and text is categories.
    strata
        A column like `groups`. Graphs are then permuted only within their stratum, such as the
        subject of a paired design. With covariates, the model also has a mean for each stratum.
    measure
        The distance between two graphs, as for `portrait_divergence`. With "precomputed", `graphs`
        is a matrix of any distances, square or condensed.
    n_resamples
        The number of random permutations. The least possible p-value is 1 / (n_resamples + 1).
    rng
        A seed or a NumPy generator, for the permutations and any `sources`.
    binning, resolution
        As for `pairwise_divergence`.
    weight, reciprocal, directed, bins, rtol, memory, sources, threads, progress, executor
        As for `portrait`. An executor computes the distances, and the permutations run here.

    Returns
    -------
    GroupTestResult
        With `statistic` (the pseudo-F), `pvalue`, `r_squared`, `null_distribution`,
        `centroid_distances` and the matrix `distances`.

    Raises
    ------
    ValueError
        If there is one group, a group of one, a missing value, a column of the wrong length, or a
        covariate that repeats the groups.

    Examples
    --------
    >>> import rustworkx as rx
    >>> sparse = [rx.undirected_gnm_random_graph(60, 120, seed=seed) for seed in range(10)]
    >>> dense = [rx.undirected_gnm_random_graph(60, 150, seed=seed) for seed in range(10, 20)]
    >>> group_test(sparse + dense, ["sparse"] * 10 + ["dense"] * 10, rng=1).pvalue
    0.001

    References
    ----------
    Anderson, Austral Ecology 26, 32 (2001). McArdle and Anderson, Ecology 82, 290 (2001).
    Freedman and Lane, Journal of Business and Economic Statistics 1, 292 (1983).
    """
    rng, name = generator(rng), cast("Any", str(measure or "cramer").lower())
    how = Conversion(weight, reciprocal, directed)
    sample = sample_of(sources, rng)
    settings = Settings(bins, rtol, memory, sample, name, resolution, binning)
    with Work(threads, progress) as work:
        if name == "precomputed":
            unused = {"weight": weight, "reciprocal": reciprocal, "directed": directed}
            _refuse(unused | settings._replace(measure=None)._asdict() | {"executor": executor})
            distances, keys = _as_square(graphs)
            values = aligned(groups, "groups", keys, len(distances))
            study = Study.of(keys, values, strata, covariates, n_resamples, rng)
            outcome = _core.group_test(distances, study, work)
        elif isinstance(graphs, np.ndarray) and graphs.ndim < 3 and graphs.dtype.kind == "f":
            hint = Hint("measure", "precomputed")
            raise invalid(
                t"the array of shape {graphs.shape} is no stack of graphs; if it holds their "
                t"distances, pass {hint}"
            )
        else:
            with Request(how, settings, work.between(0, COMPARING), executor) as request:
                request.extend(cast("Graphs", graphs))
                keys, count = keys_of(graphs), len(request.items)
                values = aligned(groups, "groups", keys, count)
                study = Study.of(keys, values, strata, covariates, n_resamples, rng)
                _core.check_study(study, work.between(0, 0))
                distances = request.divergences("square").reshape(count, count)
                outcome = _core.group_test(distances, study, work.between(COMPARING, 1))
    return GroupTestResult(
        **outcome,
        labels=range(len(values)) if keys is None else tuple(keys),
        groups=tuple(values),
        distances=distances,
        measure=name,
    )


def _refuse(options: dict[str, object]) -> None:
    for option, value in options.items():
        if value is not None:
            raise invalid(t"{Hint(option)} is for graphs, and these are precomputed distances")


def _as_square(matrix: Any) -> tuple[Floats, Keys]:
    """The distances, and the index of a pandas frame as the keys of their graphs."""
    try:
        values = np.ascontiguousarray(matrix, np.float64)
    except TypeError, ValueError:
        raise TypeError('measure="precomputed" takes a matrix of distances, not graphs') from None
    count = (1 + isqrt(1 + 8 * values.size)) // 2
    if values.shape == (count * (count - 1) // 2,):
        upper = np.zeros((count, count))
        upper[~np.tri(count, dtype=bool)] = values
        return upper + upper.T, None
    if values.shape != (len(values), len(values)):
        raise ValueError(
            f"expected a square or condensed matrix of distances, not the shape {values.shape}"
        )
    index = getattr(matrix, "index", None)
    is_labelled = hasattr(index, "tolist") and list(matrix.index) != list(range(len(values)))
    return values, list(matrix.index) if is_labelled else None
