"""`netportrait onion`: the onion decomposition."""

from argparse import Namespace

from netportrait._cli import inputs
from netportrait._cli.commands.common import Outcome, keywords_of
from netportrait._cli.output import Result
from netportrait._onion import onion_decomposition


def run(options: Namespace) -> Outcome:
    (graph,) = inputs.structures(options, 1).values()
    with keywords_of(options) as keywords:
        onion = onion_decomposition(graph, **keywords)
    columns = onion.to_dict()
    result = Result.of_records(list(columns), list(zip(*columns.values(), strict=True)))
    return result, lambda plot, ax: plot.onion_spectrum(onion, ax=ax)
