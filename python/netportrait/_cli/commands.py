"""What each command does. Each imports only what it needs, to start up sooner."""

from __future__ import annotations

import os
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import pairwise
from typing import TYPE_CHECKING, Any, TypeAlias

from netportrait._cli import inputs, output
from netportrait._cli.inputs import given
from netportrait._cli.output import Result

if TYPE_CHECKING:
    from netportrait._graph import Graph

# A result, and how to draw it, given the module `plot` and the axes.
Outcome: TypeAlias = tuple[Result, Callable[[Any, Any], object] | None]


def run(options: Namespace) -> None:
    picture = getattr(options, "plot", None)
    for path in filter(None, [options.output, picture]):
        output.check_destination(path, [*options.files, *(getattr(options, "against", None) or [])])
    if options.command != "portrait":
        options.output_format = options.output_format or output.format_of(options.output)
    if picture and picture == options.output:
        raise ValueError("-o and --plot name the same file")
    if picture:
        from netportrait import plot

        figure, kind = plot._blank_figure(os.path.splitext(picture)[1])
    if options.command in ("onion", "models", "sample") and options.weight is None:
        options.weight = False  # these ignore lengths, so a matrix needs no word on its entries

    result, draw = COMMANDS[options.command](options)
    output.write(result, options.output, options.output_format)
    if picture and draw:
        draw(plot, figure.add_subplot())
        with output.replacing(picture) as file:
            figure.savefig(file, format=kind, dpi=200, bbox_inches="tight")


@contextmanager
def _work(options: Namespace, *names: str) -> Iterator[dict[str, Any]]:
    """The keywords that say where work runs, and the options with these names."""
    with ExitStack() as stack:
        keywords = given(options, "threads", *names)
        if address := getattr(options, "scheduler", None):
            keywords["executor"] = stack.enter_context(_client(address))
        yield keywords | {"progress": stack.enter_context(output.progress(options))}


def _client(address: str) -> Any:
    try:
        from distributed import Client
        from distributed.comm.addressing import get_address_host_port
    except ImportError:
        raise ImportError("--scheduler needs Dask: pip install 'netportrait[dask]'") from None
    # A client that is given a malformed address hangs when Python exits.
    try:
        get_address_host_port(address)
    except ValueError as error:
        raise ValueError(f"--scheduler takes an address like tcp://host:8786: {error}") from None
    connect: Any = Client
    return connect(address, set_as_default=False)


_PORTRAITS = ("measure", "resolution", "bins", "rtol", "memory", "sources", "rng")


def _compare(options: Namespace) -> Outcome:
    from netportrait._portraits import compare

    found = inputs.networks(options.files, options)
    unsplit = Namespace(**vars(options) | dict.fromkeys(["by", "window", "cumulative"]))
    others = inputs.networks(options.against, unsplit) if options.against else None
    labels, measure = list(found), options.measure
    if len(found) < 2 and not others:
        raise ValueError("there is only one network to compare; add a file, or split it with by=")
    if options.by_distance:
        return _compare_by_distance(found, options)
    with _work(options, *_PORTRAITS, "binning") as keywords:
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
    from netportrait._portraits.compare import divergence_by_distance

    if len(found) != 2:
        raise ValueError(f"--by-distance compares two networks, and there are {len(found)}")
    first, second = found.values()
    with _work(options, *_PORTRAITS) as keywords:
        terms = divergence_by_distance(first, second, **keywords).tolist()
    is_binned = getattr(first, "weighted", False) or getattr(first, "bin_edges", None) is not None
    row = "bin" if is_binned else "distance"
    result = Result.of_records([row, "divergence"], list(enumerate(terms)))
    measure = options.measure
    return result, lambda plot, ax: plot.series(terms, measure=measure, ax=ax).set_xlabel(row)


def _portrait(options: Namespace) -> Outcome:
    from netportrait._portraits.make import portraits

    # Here -o takes the portrait, and the summary still goes to standard output.
    path, extension = options.output, output.extension_of(options.output)
    if path == "-" or extension not in ("", ".portrait", ".npy", ".csv", ".tsv", ".txt", ".json"):
        raise ValueError(
            f"-o {path}: name a .portrait file for compare, a .npy file for the matrix, or a .csv, "
            ".tsv, .txt or .json file for its cells"
        )
    found = inputs.at_most(inputs.networks(options.files, options), 1, options)
    with _work(options, *_PORTRAITS) as keywords:
        (portrait,) = portraits(found, **keywords)
    fields = {"nodes": portrait.num_nodes, "sources": portrait.num_sources}
    fields |= dict(zip(["rows", "columns"], portrait.shape, strict=True))
    pairs, edges = portrait.path_length_counts(), portrait.bin_edges
    summary = fields | {"diameter": portrait.diameter}
    summary["connected_pairs"] = int(pairs.sum()) - portrait.num_sources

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


def _onion(options: Namespace) -> Outcome:
    from netportrait._onion import onion_decomposition

    (graph,) = inputs.graphs(options, 1).values()
    with _work(options) as keywords:
        onion = onion_decomposition(graph, **keywords)
    columns = onion.to_dict()
    result = Result.of_records(list(columns), list(zip(*columns.values(), strict=True)))
    return result, lambda plot, ax: plot.onion_spectrum(onion, ax=ax)


def _models(options: Namespace) -> Outcome:
    from netportrait._models import select_model
    from netportrait._size import ensemble_size

    graphs = inputs.graphs(options)
    if options.plot and len(graphs) > 1:
        raise ValueError(f"--plot draws the models of one network, and there are {len(graphs)}")
    records = []
    for label, graph in graphs.items():
        try:
            with _work(options) as work:
                selection = select_model(graph, **given(options, "models", "mean_field"), **work)
                for model, length in selection.items():
                    record = {"network": label, **length.to_dict(), "best": model == selection.best}
                    if options.exact_size:
                        size = ensemble_size(graph, model, **given(options, "max_seconds"), **work)
                        record["size"] = str(size)
                    records.append(record)
        except ValueError as error:
            raise ValueError(f"{label}: {error}") from None
    result = Result.of_records(list(records[0]), [list(record.values()) for record in records])
    result.digits = ".3f"
    return result, lambda plot, ax: plot.models(selection, ax=ax)


def _sample(options: Namespace) -> Outcome:
    from netportrait._sample import sample

    (graph,) = inputs.graphs(options, 1).values()
    is_numbered = options.size is not None
    with _work(options, "steps_per_edge", "rng") as keywords:
        samples = sample(graph, options.model, size=options.size if is_numbered else 1, **keywords)
    header = ["sample"] * is_numbered + ["source", "target"] + ["length"] * graph.weighted
    # Gephi's column, by which a reader knows the direction.
    header, kind = ([*header, "type"], ["Directed"]) if graph.directed else (header, [])
    rows = (
        [number] * is_numbered + edge + kind
        for number, drawn in enumerate(samples, 1)
        for edge in _edge_rows(drawn, with_isolated=True)
    )
    common = {"model": options.model, "directed": graph.directed, "nodes": list(graph.labels)}
    result = Result(header, rows, lambda: common | {"samples": list(map(_edge_rows, samples))})
    result.digits = ""
    return result, None


def _edge_rows(graph: Graph, with_isolated: bool = False) -> list[list[Any]]:
    """In a list of edges, only a loop can keep a node that has no edge."""
    labels, edges, lengths = graph.labels, graph.edges(), graph.lengths()
    rows: list[list[Any]] = [[labels[source], labels[target]] for source, target in edges.tolist()]
    if with_isolated:
        isolated = set(range(graph.num_nodes)).difference(edges.ravel().tolist())
        rows += ([labels[node]] * 2 for node in sorted(isolated))
    if lengths is not None:
        values = lengths.tolist() + [0.0] * (len(rows) - len(lengths))
        rows = [[*row, value] for row, value in zip(rows, values, strict=True)]
    return rows


def _null_test(options: Namespace) -> Outcome:
    from netportrait._null import null_test

    graphs = inputs.graphs(options, 2).values()
    names = ("model", "n_resamples", "alternative", "randomize", "steps_per_edge")
    with _work(options, *_PORTRAITS, *names) as keywords:
        test = null_test(*graphs, **keywords)
    fields = test.to_dict()
    fields["n_resamples"] = len(fields.pop("null_distribution"))
    return Result.of_fields(fields, test.to_dict), lambda plot, ax: plot.null_test(test, ax=ax)


COMMANDS = {
    "compare": _compare,
    "portrait": _portrait,
    "onion": _onion,
    "models": _models,
    "sample": _sample,
    "null-test": _null_test,
}
