"""`netportrait portrait`: the portrait of one network."""

from argparse import Namespace
from typing import Any

from netportrait._cli import inputs, output
from netportrait._cli.commands.common import PORTRAITS, Outcome, keywords_of
from netportrait._cli.output import Result
from netportrait._portraits.make import portraits


def run(options: Namespace) -> Outcome:
    # Here -o takes the portrait, and the summary still goes to standard output.
    path, extension = options.output, output.extension_of(options.output)
    if path == "-" or extension not in ("", ".portrait", ".npy", ".csv", ".tsv", ".txt", ".json"):
        raise ValueError(
            f"-o {path}: name a .portrait file for compare, a .npy file for the matrix, or a .csv, "
            ".tsv, .txt or .json file for its cells"
        )
    found = inputs.at_most(inputs.networks(options.files, options), 1, options)
    with keywords_of(options, *PORTRAITS) as keywords:
        (portrait,) = portraits(found, **keywords)
    fields = {"nodes": portrait.num_nodes, "sources": portrait.num_sources}
    fields |= dict(zip(["rows", "columns"], portrait.shape, strict=True))
    pairs, edges = portrait.path_length_counts(), portrait.bin_edges
    bound = "diameter_at_least" if portrait.is_sampled else "diameter"
    summary = fields | {bound: portrait.diameter}
    summary["connected_pairs"] = int(pairs.sum()) - portrait.num_nodes

    def document() -> dict[str, Any]:
        bin_edges = None if edges is None else edges.tolist()
        return summary | {"path_length_counts": pairs.tolist(), "bin_edges": bin_edges}

    options.output = None
    if extension == ".npy":
        import numpy as np

        with output.replacing(path) as file:
            np.save(file, portrait.to_numpy())
    elif extension not in ("", ".portrait"):
        cells = portrait._core.cells().tolist()
        header = ["distance" if edges is None else "bin", "k", "nodes"]
        output.write(Result(header, cells, lambda: document() | {"cells": cells}), path, None)
    elif path:
        with output.replacing(path) as file:
            file.write(portrait._core.to_bytes())
    return Result.of_fields(summary, document), lambda plot, ax: plot.portrait(portrait, ax=ax)
