"""Compare networks by their portraits, and describe them by configuration models."""

from netportrait._core import __version__
from netportrait._graph import Graph

__all__ = [
    "Graph",
    "__version__",
]
