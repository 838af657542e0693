"""Compare networks by their portraits, and describe them by configuration models."""

from netportrait._constraints import Constraints, constraints
from netportrait._core import __version__
from netportrait._graph import Graph
from netportrait._models import DescriptionLength, ModelSelection, description_length, select_model
from netportrait._onion import OnionDecomposition, onion_decomposition
from netportrait._size import EnsembleSize, ensemble_size

__all__ = [
    "Constraints",
    "DescriptionLength",
    "EnsembleSize",
    "Graph",
    "ModelSelection",
    "OnionDecomposition",
    "__version__",
    "constraints",
    "description_length",
    "ensemble_size",
    "onion_decomposition",
    "select_model",
]
