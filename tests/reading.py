"""What the tests of the readers share."""

import io

from netportrait import read_graph, read_graphs


def as_file(content, name="sample.txt"):
    file = io.BytesIO(content.encode() if isinstance(content, str) else content)
    file.name = name
    return file


def read(content, name="sample.txt", **options):
    return read_graph(as_file(content, name), **options)


def split(content, name="sample.txt", **options):
    graphs = read_graphs(as_file(content, name), **options)
    return {label: edges_of(graph) for label, graph in graphs.items()}


def edges_of(graph):
    """A sorted list of (source, target) by label or, with weights, (source, target, length)."""
    ends = [[graph.labels[end] for end in edge] for edge in graph.edges().tolist()]
    ends = ends if graph.directed else map(sorted, ends)
    lengths = [()] * graph.num_edges if not graph.weighted else zip(graph.lengths().tolist())
    return sorted((*edge, *length) for edge, length in zip(ends, lengths, strict=True))
