"""`netportrait compare`: divergences of two networks, or of many."""

from argparse import Namespace
from itertools import pairwise
from typing import Any

from netportrait._cli import inputs
from netportrait._cli.commands.common import PORTRAITS, Outcome, keywords_of
from netportrait._cli.output import Result
from netportrait._portraits import compare
from netportrait._portraits.compare import divergence_by_distance


def run(options: Namespace) -> Outcome:
    found = inputs.networks(options.files, options)
    unsplit = Namespace(**vars(options) | dict.fromkeys(["by", "window", "cumulative"]))
    others = inputs.networks(options.against, unsplit) if options.against else None
    labels, measure = list(found), options.measure
    if len(found) < 2 and not others:
        raise ValueError("there is only one network to compare; add a file, or split it with --by")
    if options.by_distance:
        return _compare_by_distance(found, options)
    with keywords_of(options, *PORTRAITS, "binning") as keywords:
        if options.consecutive:
            steps = compare.consecutive_divergence(found, **keywords).tolist()
            rows = [(*pair, step) for pair, step in zip(pairwise(labels), steps, strict=True)]
            result = Result.of_records(["first", "second", "divergence"], rows)
            return result, lambda plot, ax: plot.series(steps, labels[1:], measure=measure, ax=ax)
        values = compare.pairwise_divergence(found, others, **keywords)

    columns = list(others or found)
    document = {"measure": measure, "labels": labels} | ({"against": columns} if others else {})
    lines = ([label, *row.tolist()] for label, row in zip(labels, values, strict=True))
    result = Result(["network", *columns], lines, lambda: document | {"matrix": values.tolist()})
    if values.shape == ((1, 1) if others else (2, 2)):
        document["divergence"] = divergence = float(values[0, -1])
        result.text = [f"{divergence:.12g}"]
    return result, lambda plot, ax: plot.matrix(
        values, labels, others and columns, cluster=options.cluster, measure=measure, ax=ax
    )


def _compare_by_distance(found: dict[str, Any], options: Namespace) -> Outcome:
    if len(found) != 2:
        raise ValueError(f"--by-distance compares two networks, and there are {len(found)}")
    first, second = found.values()
    with keywords_of(options, *PORTRAITS) as keywords:
        terms = divergence_by_distance(first, second, **keywords).tolist()
    is_binned = getattr(first, "weighted", False) or getattr(first, "bin_edges", None) is not None
    row = "bin" if is_binned else "distance"
    result = Result.of_records([row, "divergence"], list(enumerate(terms)))
    measure = options.measure
    return result, lambda plot, ax: plot.series(terms, measure=measure, ax=ax).set_xlabel(row)
