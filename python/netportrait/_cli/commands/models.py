"""`netportrait models`: description lengths, and the best model."""

from argparse import Namespace

from netportrait._cli import inputs
from netportrait._cli.commands.common import Outcome, keywords_of
from netportrait._cli.inputs import given
from netportrait._cli.output import Result
from netportrait._errors import placed
from netportrait._models import select_model
from netportrait._size import ensemble_size


def run(options: Namespace) -> Outcome:
    graphs = inputs.structures(options)
    if options.plot and len(graphs) > 1:
        raise ValueError(f"--plot draws the models of one network, and there are {len(graphs)}")
    records = []
    for label, graph in graphs.items():
        try:
            with keywords_of(options) as work:
                selection = select_model(graph, **given(options, "models", "mean_field"), **work)
                for model, length in selection.items():
                    record = {"network": label, **length.to_dict(), "best": model == selection.best}
                    if options.exact_size:
                        size = ensemble_size(graph, model, **given(options, "max_seconds"), **work)
                        record["size"] = str(size)
                    records.append(record)
        except ValueError as error:
            raise placed(label, error) from None
    result = Result.of_records(list(records[0]), [list(record.values()) for record in records])
    result.digits = ".3f"
    return result, lambda plot, ax: plot.models(selection, ax=ax)
