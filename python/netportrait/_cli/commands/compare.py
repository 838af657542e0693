"""`netportrait compare`: divergences of two networks, or of many."""

from argparse import Namespace
from itertools import combinations, pairwise, product
from typing import Any

from netportrait._cli import inputs
from netportrait._cli.commands.common import PORTRAITS, Outcome, keywords_of
from netportrait._cli.output import Result
from netportrait._errors import Hint, invalid
from netportrait._portraits import compare
from netportrait._portraits.compare import divergence_by_distance
from netportrait._portraits.estimate import estimate_divergence
from netportrait._read.options import OF_GROUPS
from netportrait._work import Work


def run(options: Namespace) -> Outcome:
    found = inputs.networks(options.files, options)
    unsplit = Namespace(**vars(options) | dict.fromkeys(OF_GROUPS))
    others = inputs.networks(options.against, unsplit) if options.against else None
    if len(found) < 2 and not others:
        raise ValueError("there is only one network to compare; add a file, or split it with --by")
    if options.tolerance is not None:
        return _estimate(found, others, options)
    if options.confidence_level is not None:
        raise invalid(t"{Hint('confidence_level')} is for estimates; pass {Hint('tolerance')}")
    labels, measure = list(found), options.measure or "js"
    options.measure = measure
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
    row = "bin" if inputs.are_weighted(found) else "distance"
    result = Result.of_records([row, "divergence"], list(enumerate(terms)))
    measure = options.measure
    return result, lambda plot, ax: plot.series(terms, measure=measure, ax=ax).set_xlabel(row)


def _estimate(found: dict[str, Any], others: dict[str, Any] | None, options: Namespace) -> Outcome:
    if options.measure not in (None, "cramer"):
        raise invalid(t"{Hint('tolerance')} estimates only {Hint('measure', 'cramer')}")
    for name in ("by_distance", "binning", "resolution", "sources", "plot"):
        if (value := getattr(options, name)) is not None and value is not False:
            raise invalid(t"{Hint(name)} does not go with {Hint('tolerance')}; leave one out")
    if others:
        pairs = list(product(found.items(), others.items()))
    else:
        pairs = list(
            pairwise(found.items()) if options.consecutive else combinations(found.items(), 2)
        )
    records: list[dict[str, Any]] = []
    with keywords_of(options, *PORTRAITS, "tolerance", "confidence_level") as keywords:
        keywords.pop("measure", None)
        work = Work(progress=keywords.pop("progress"))
        for done, ((first, a), (second, b)) in enumerate(pairs):
            share = work.between(done / len(pairs), (done + 1) / len(pairs))
            estimate = estimate_divergence(a, b, progress=share.report, **keywords)
            record = {"first": first, "second": second, "divergence": estimate.value}
            records.append(
                record | estimate.confidence_interval._asdict() | {"sources": estimate.sources}
            )
    if len(records) > 1:
        return Result.of_records(list(records[0]), [list(r.values()) for r in records]), None
    fields = {name: records[0][name] for name in ("divergence", "low", "high", "sources")}
    edges = None if estimate.bin_edges is None else estimate.bin_edges.tolist()
    document = {"measure": "cramer", "labels": [first, second], **fields, "bin_edges": edges}
    return Result.of_fields(fields, lambda: document), None
