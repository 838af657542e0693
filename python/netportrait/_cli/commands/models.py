"""`netportrait models`: description lengths, and the best model."""

from argparse import Namespace
from collections.abc import Iterator
from typing import Any

from netportrait._cli import inputs
from netportrait._cli.commands.common import Outcome, keywords_of
from netportrait._cli.inputs import given
from netportrait._cli.output import Result
from netportrait._errors import Hint, Option, invalid, placed
from netportrait._models import ModelSelection, select_model
from netportrait._size import ensemble_size


def run(options: Namespace) -> Outcome:
    if options.max_seconds is not None and not (options.simple or options.exact_size):
        counts = Hint("simple", True), Hint("exact_size", True)
        raise invalid(t"{Option('max_seconds')} applies only with {counts[0]} or {counts[1]}")
    graphs = inputs.structures(options)
    if options.plot and len(graphs) > 1:
        raise ValueError(f"--plot draws the models of one network, and there are {len(graphs)}")
    limit = given(options, "max_seconds")
    counting = given(options, "models", "mean_field", "simple", "tolerance", "rng")
    records = []
    for label, graph in graphs.items():
        try:
            with keywords_of(options) as work:
                selection = select_model(
                    graph, **counting, **(limit if options.simple else {}), **work
                )
                for record in _records(selection):
                    if options.exact_size:
                        record["size"] = str(ensemble_size(graph, record["model"], **limit, **work))
                    records.append({"network": label, **record})
        except ValueError as error:
            raise placed(label, error) from None
    result = Result.of_records(list(records[0]), [list(record.values()) for record in records])
    result.digits = ".3f"
    return result, lambda plot, ax: plot.models(selection, ax=ax)


def _records(selection: ModelSelection) -> Iterator[dict[str, Any]]:
    for model, length in selection.items():
        record = length.to_dict() | {"best": model == selection.best}
        if selection.simple:
            record["within_error"] = model in selection.rivals
        else:
            del record["standard_error"]
        yield record
