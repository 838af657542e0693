"""`netportrait sample`: random graphs from a model."""

from argparse import Namespace
from typing import Any

from netportrait._cli import inputs
from netportrait._cli.commands.common import Outcome, keywords_of
from netportrait._cli.output import Result
from netportrait._graph import Graph
from netportrait._sample import sample


def run(options: Namespace) -> Outcome:
    (graph,) = inputs.structures(options, 1).values()
    is_numbered = options.size is not None
    with keywords_of(options, "steps_per_edge", "rng") as keywords:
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
