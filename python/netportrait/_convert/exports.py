"""Copies of a graph in the types of other libraries."""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np

from netportrait._convert.network import Network
from netportrait._types import Floats, Integers


def to_rustworkx(network: Network) -> Any:
    import rustworkx

    core, payloads = network.core, network.labels
    graph: Any = rustworkx.PyDiGraph() if core.directed else rustworkx.PyGraph()
    if (sides := core.sides()) is None:
        graph.add_nodes_from(payloads)
    else:
        sided = zip(payloads, sides.tolist(), strict=True)
        graph.add_nodes_from([{"label": label, "bipartite": int(side)} for label, side in sided])
    lengths = core.lengths()
    carried = [None] * core.num_edges if lengths is None else lengths.tolist()
    graph.add_edges_from(zip(*core.edges().T.tolist(), carried, strict=True))
    return graph


def to_networkx(network: Network) -> Any:
    import networkx

    core, nodes = network.core, _distinct_labels(network)
    graph: Any = networkx.DiGraph() if core.directed else networkx.Graph()
    graph.add_nodes_from(nodes)
    if (sides := core.sides()) is not None:
        sided = dict(zip(nodes, map(int, sides), strict=True))
        networkx.set_node_attributes(graph, sided, "bipartite")
    ends = [map(nodes.__getitem__, side) for side in core.edges().T.tolist()]
    if (lengths := core.lengths()) is None:
        graph.add_edges_from(zip(*ends, strict=True))
    else:
        graph.add_weighted_edges_from(zip(*ends, lengths.tolist(), strict=True))
    return graph


def to_scipy(network: Network) -> Any:
    from scipy.sparse import csr_array

    arcs, values = _entries(network)
    return csr_array((values, (arcs[:, 0], arcs[:, 1])), shape=(network.core.num_nodes,) * 2)


def to_numpy(network: Network) -> Floats:
    arcs, values = _entries(network)
    if not values.all():
        source, target = (network.labels[end] for end in arcs[values.argmin()])
        raise ValueError(
            f"edge ({source!r}, {target!r}) has the length 0, which a dense matrix cannot tell "
            "from no edge; use to_scipy or to_networkx"
        )
    matrix = np.zeros((network.core.num_nodes,) * 2)
    matrix[arcs[:, 0], arcs[:, 1]] = values
    return matrix


def _entries(network: Network) -> tuple[Integers, Floats]:
    edges, lengths = network.core.edges(), network.core.lengths()
    values = np.ones(len(edges)) if lengths is None else lengths
    if network.core.directed:
        return edges, values
    return np.vstack([edges, edges[:, ::-1]]), np.tile(values, 2)


def _distinct_labels(network: Network) -> Sequence[Hashable]:
    labels, sides = network.labels, network.core.sides()
    if sides is not None and len(set(labels)) < len(labels):
        labels = list(zip(map(int, sides), labels, strict=True))
    seen = set()
    for label in labels:
        if label in seen:
            raise ValueError(f"two nodes are called {label!r}, and NetworkX would merge them")
        seen.add(label)
    return labels
