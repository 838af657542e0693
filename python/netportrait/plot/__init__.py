"""Pictures of portraits, collections, time series, onion layers, models and tests.

Each function draws on `ax`, or on a new figure, and returns the axes. They need the extra `plot`.
"""

try:
    import matplotlib  # noqa: F401
except ImportError:
    raise ImportError("plots need Matplotlib: pip install 'netportrait[plot]'") from None

from netportrait.plot._collection import collection
from netportrait.plot._matrix import matrix
from netportrait.plot._models import models, onion_spectrum
from netportrait.plot._portraits import difference, portrait
from netportrait.plot._series import series
from netportrait.plot._tests import group_test, node_test, null_test

__all__ = [
    "collection",
    "difference",
    "group_test",
    "matrix",
    "models",
    "node_test",
    "null_test",
    "onion_spectrum",
    "portrait",
    "series",
]
