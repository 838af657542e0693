"""Two common descriptions of a graph, to set beside portrait vectors."""

from collections.abc import Sequence

import numpy as np

import netportrait as npt

TIMES = np.logspace(-2, 2, 250)


def degree_histogram(graphs: Sequence[npt.Graph]) -> np.ndarray:
    """For each graph, how many nodes have each degree."""
    degrees = [np.bincount(graph.edges().ravel(), minlength=graph.num_nodes) for graph in graphs]
    width = max(each.max() for each in degrees) + 1
    return np.array([np.bincount(each, minlength=width) for each in degrees])


def heat_trace(graph: npt.Graph) -> np.ndarray:
    """NetLSD (Tsitsulin et al., KDD 2018): the heat trace of the normalised Laplacian, per node."""
    adjacency = np.zeros((graph.num_nodes, graph.num_nodes))
    sources, targets = graph.edges().T
    adjacency[sources, targets] = adjacency[targets, sources] = 1
    degrees = adjacency.sum(axis=1)
    scale = np.maximum(degrees, 1) ** -0.5
    spectrum = np.linalg.eigvalsh(scale[:, None] * (np.diag(degrees) - adjacency) * scale)
    return np.exp(-np.outer(TIMES, spectrum)).mean(axis=1)
