"""`netportrait sample`: random graphs from a model."""

from argparse import Namespace
from typing import Any

from netportrait._cli import inputs
from netportrait._cli.commands.common import Outcome, keywords_of
from netportrait._cli.output import Result
from netportrait._graph import Graph
from netportrait._sample import sample
from netportrait._types import Integers

_MARKERS = {"na", "nan", "null", "none", "n/a", "<na>", "\\n", "-"}


def run(options: Namespace) -> Outcome:
    (graph,) = inputs.structures(options, 1).values()
    is_numbered = options.size is not None
    with keywords_of(options, "steps_per_edge", "rng") as keywords:
        samples = sample(graph, options.model, size=options.size if is_numbered else 1, **keywords)
    header = ["sample"] * is_numbered + ["source", "target"] + ["length"] * graph.weighted
    # By these a reader knows a two-mode graph, whose sides may share labels.
    header += ["source_side", "target_side"] * (graph.sides is not None)
    # Gephi's column, by which a reader knows the direction.
    header, kind = ([*header, "type"], ["Directed"]) if graph.directed else (header, [])
    rows = (
        [number] * is_numbered + edge + kind
        for number, drawn in enumerate(samples, 1)
        for edge in _edge_rows(drawn, graph.sides, with_isolated=True)
    )
    common = {"model": options.model, "directed": graph.directed, "nodes": list(graph.labels)}
    common |= {} if graph.sides is None else {"sides": graph.sides.tolist()}
    result = Result(header, rows, lambda: common | {"samples": [_edge_rows(s) for s in samples]})
    result.digits = ""
    result.quotes_text = any(isinstance(name, str) and _needs_quotes(name) for name in graph.labels)
    return result, None


def _edge_rows(
    graph: Graph, sides: Integers | None = None, with_isolated: bool = False
) -> list[list[Any]]:
    """In a list of edges, only a loop can keep a node that has no edge."""
    labels, edges, lengths = graph.labels, graph.edges(), graph.lengths()
    pairs = edges.tolist()
    if with_isolated:
        isolated = set(range(graph.num_nodes)).difference(edges.ravel().tolist())
        pairs += ([node, node] for node in sorted(isolated))
    rows: list[list[Any]] = [[labels[source], labels[target]] for source, target in pairs]
    if lengths is not None:
        values = lengths.tolist() + [0.0] * (len(rows) - len(lengths))
        rows = [[*row, value] for row, value in zip(rows, values, strict=True)]
    if sides is not None:
        rows = [row + ends for row, ends in zip(rows, sides[pairs].tolist(), strict=True)]
    return rows


def _needs_quotes(name: str) -> bool:
    """Whether a reader could take the bare name for a comment or a missing value."""
    return name.startswith(("#", "%")) or name.lower() in _MARKERS
