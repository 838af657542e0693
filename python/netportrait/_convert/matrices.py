"""NumPy and SciPy adjacency matrices, in the layouts that the core reads."""

from typing import Any

import numpy as np

from netportrait import _core
from netportrait._types import Combine, Weight

# By bytes a float: the relative difference between mirrored entries that rounding can explain.
_ROUNDING = {2: 2e-3, 4: 1e-5}
_DOUBLE_ROUNDING = 1e-10


def from_matrix(
    matrix: Any, weight: Weight, reciprocal: bool, directed: bool | None, combine: Combine
) -> _core.Graph:
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
        raise ValueError(
            f"an adjacency matrix must be square, and this has the shape {matrix.shape}; "
            "an array of edges goes through Graph.from_edges, and a stack needs its graphs along "
            "the first axis"
        )
    kind, width = matrix.dtype.kind, matrix.dtype.itemsize
    if kind not in "biuf":
        raise TypeError(f"an adjacency matrix must hold real numbers, not {matrix.dtype}")
    if callable(weight) or (isinstance(weight, str) and weight != "weight"):
        raise TypeError(f"a matrix takes weight=True or weight=False, not {weight!r}")

    entries: Any
    if isinstance(matrix, np.ndarray):
        if hasattr(matrix, "mask"):
            matrix = np.ma.filled(matrix, 0)
        entries = np.ascontiguousarray(
            matrix, np.uint8 if kind in "bu" and width == 1 else np.float64
        )
    else:
        if matrix.shape[0] > _core.MAX_NODES or matrix.nnz > _core.MAX_EDGES:
            raise ValueError(
                f"the matrix has {matrix.shape[0]} rows and {matrix.nnz} entries; the limits are "
                f"{_core.MAX_NODES} and {_core.MAX_EDGES}"
            )
        sparse = matrix.tocsr()
        starts, columns = (index.astype(np.uint32) for index in (sparse.indptr, sparse.indices))
        entries = (starts, columns, np.ascontiguousarray(sparse.data, np.float64))
    rounding = _ROUNDING.get(width, _DOUBLE_ROUNDING) if kind == "f" else 0.0
    weighted = None if weight is None else bool(weight)
    return _core.Graph.from_matrix(entries, rounding, weighted, directed, reciprocal, combine)
