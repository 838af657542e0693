"""Every public name. The package loads these when one is first used."""

from netportrait._constraints import Constraints, constraints
from netportrait._core import __version__
from netportrait._graph import Graph
from netportrait._groups.by_graph import group_test
from netportrait._groups.by_node import node_test
from netportrait._groups.results import GroupTestResult, NodeTestResult
from netportrait._models import DescriptionLength, ModelSelection, description_length, select_model
from netportrait._null import NullTestResult, null_test
from netportrait._onion import OnionDecomposition, onion_decomposition
from netportrait._portraits.compare import (
    consecutive_divergence,
    divergence_by_distance,
    pairwise_divergence,
    portrait_divergence,
)
from netportrait._portraits.embed import embed
from netportrait._portraits.estimate import DivergenceEstimate, estimate_divergence
from netportrait._portraits.make import portrait, portraits
from netportrait._portraits.result import Portrait
from netportrait._readers import read_graph, read_graphs
from netportrait._sample import rewire, sample
from netportrait._shell_sizes import shell_sizes
from netportrait._size import EnsembleSize, ensemble_size

__all__ = [
    "Constraints",
    "DescriptionLength",
    "DivergenceEstimate",
    "EnsembleSize",
    "Graph",
    "GroupTestResult",
    "ModelSelection",
    "NodeTestResult",
    "NullTestResult",
    "OnionDecomposition",
    "Portrait",
    "__version__",
    "consecutive_divergence",
    "constraints",
    "description_length",
    "divergence_by_distance",
    "embed",
    "ensemble_size",
    "estimate_divergence",
    "group_test",
    "node_test",
    "null_test",
    "onion_decomposition",
    "pairwise_divergence",
    "portrait",
    "portrait_divergence",
    "portraits",
    "read_graph",
    "read_graphs",
    "rewire",
    "sample",
    "select_model",
    "shell_sizes",
]
