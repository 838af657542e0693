"""`netportrait embed`: a vector for each network."""

from argparse import Namespace
from typing import Any

from netportrait._cli import inputs
from netportrait._cli.commands.common import PORTRAITS, Outcome, keywords_of
from netportrait._cli.output import Result
from netportrait._portraits.embed import column_names, embed


def run(options: Namespace) -> Outcome:
    found = inputs.networks(options.files, options)
    with keywords_of(options, *PORTRAITS, "max_rows") as keywords:
        vectors, columns = embed(found, return_columns=True, **keywords)
    names = column_names(columns, inputs.are_weighted(found))

    def document() -> dict[str, Any]:
        meanings = [dict(zip(columns.dtype.fields or (), c, strict=True)) for c in columns.tolist()]
        return {"labels": list(found), "columns": meanings, "vectors": vectors.tolist()}

    lines = ([label, *row.tolist()] for label, row in zip(found, vectors, strict=True))
    return Result(["network", *names], lines, document), None
