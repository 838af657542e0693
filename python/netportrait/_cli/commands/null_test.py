"""`netportrait null-test`: a test against a model."""

from argparse import Namespace

from netportrait._cli import inputs
from netportrait._cli.commands.common import PORTRAITS, Outcome, keywords_of
from netportrait._cli.output import Result
from netportrait._null import null_test


def run(options: Namespace) -> Outcome:
    graphs = inputs.graphs(options, 2).values()
    names = ("model", "n_resamples", "alternative", "randomize", "steps_per_edge")
    with keywords_of(options, *PORTRAITS, *names) as keywords:
        test = null_test(*graphs, **keywords)
    fields = test.to_dict()
    fields["n_resamples"] = len(fields.pop("null_distribution"))
    return Result.of_fields(fields, test.to_dict), lambda plot, ax: plot.null_test(test, ax=ax)
