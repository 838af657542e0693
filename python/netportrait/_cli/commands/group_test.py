"""`netportrait group-test`: do groups of networks differ, and at which nodes?"""

import os
from argparse import Namespace
from typing import Any

from netportrait._cli import inputs
from netportrait._cli.commands.common import PORTRAITS, Outcome, keywords_of
from netportrait._cli.output import Result
from netportrait._cli.study_table import StudyTable
from netportrait._errors import Hint, invalid
from netportrait._groups.by_graph import group_test
from netportrait._groups.by_node import node_test

_FOR_WHOLE_NETWORKS = (
    "covariates", "factors", "measure", "resolution", "binning", "sources", "scheduler",
)  # fmt: skip


def run(options: Namespace) -> Outcome:
    if options.by_node:
        for option in inputs.given(options, *_FOR_WHOLE_NETWORKS):
            raise invalid(t"{Hint(option)} does not apply to {Hint('by_node')}")
    (path,), covariates, factors = options.table, options.covariates or [], options.factors or []
    named = [
        options.groups,
        *covariates,
        *factors,
        *inputs.given(options, "strata", "key").values(),
    ]
    table = StudyTable(path, named)

    # The table often lies in the folder of the networks.
    files = [file for name in options.files for file in inputs.expanded(name)]
    files = [file for file in files if os.path.realpath(file) != os.path.realpath(path)]
    found = inputs.networks(files, options)
    if not found:
        raise ValueError("there are no networks besides the table")
    labels = list(found)
    is_stack = len(files) == 1 and options.by is None and all(map(str.isdigit, labels))
    inputs.report(path, table.match(labels, options.key, is_stack), options)

    design: dict[str, Any] = {"groups": table.categories(options.groups)}
    if options.strata is not None:
        design["strata"] = table.categories(options.strata)
    if covariates or factors:
        columns = {name: table.covariate(name) for name in covariates if name not in factors}
        design["covariates"] = columns | {name: table.categories(name) for name in factors}
    with keywords_of(options, *PORTRAITS, "binning", "n_resamples") as keywords:
        return (_by_node if options.by_node else _by_network)(found, design | keywords)


def _by_network(found: dict[str, Any], keywords: dict[str, Any]) -> Outcome:
    test = group_test(found, **keywords)
    fields = {name: getattr(test, name) for name in ("statistic", "pvalue", "r_squared", "measure")}
    fields |= {
        "networks": len(found),
        "groups": len(set(test.groups)),
        "n_resamples": len(test.null_distribution),
    }
    return Result.of_fields(fields, test.to_dict), lambda plot, ax: plot.group_test(test, ax=ax)


def _by_node(found: dict[str, Any], keywords: dict[str, Any]) -> Outcome:
    test = node_test(found, **keywords)
    columns = test.to_dict()
    rows = sorted(zip(*columns.values(), strict=True), key=lambda row: -row[1])
    return Result.of_records(list(columns), rows), lambda plot, ax: plot.node_test(test, ax=ax)
