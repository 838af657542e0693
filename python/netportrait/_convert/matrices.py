"""NumPy and SciPy matrices, in the layouts that the core reads."""

import sys
from typing import Any

import numpy as np

from netportrait import _core
from netportrait._convert.network import Conversion, Network
from netportrait._convert.weights import aligned
from netportrait._errors import Hint, invalid


def is_matrix(data: object) -> bool:
    sparse = sys.modules.get("scipy.sparse")
    return isinstance(data, np.ndarray) or (sparse is not None and sparse.issparse(data))


def from_matrix(matrix: Any, how: Conversion) -> Network:
    _check(matrix, how)
    if hasattr(matrix, "mask"):
        matrix = np.ma.filled(matrix, 0)
    entries = _two_mode(matrix) if how.bipartite else _square(matrix)
    precision = 2 * float(np.finfo(matrix.dtype).eps) if matrix.dtype.kind == "f" else 0.0
    weighted = None if how.weight is None else bool(how.weight)
    core = _core.Graph.from_matrix(entries, precision, weighted, how.directed, how)
    return Network(core, range(core.num_nodes), how.reciprocal is True)


def _check(matrix: Any, how: Conversion) -> None:
    if matrix.ndim != 2 or (matrix.shape[0] != matrix.shape[1] and not how.bipartite):
        raise invalid(
            t"an adjacency matrix must be square, and this has the shape {matrix.shape}; pass "
            t"{Hint('bipartite', True)} for rows against columns. An array of edges goes through "
            t"Graph.from_edges, and a stack needs its graphs along the first axis"
        )
    if matrix.dtype.kind not in "biuf":
        raise TypeError(f"an adjacency matrix must hold real numbers, not {matrix.dtype}")
    if how.weight not in (None, True, False, "weight"):
        raise TypeError(f"a matrix takes weight=True or weight=False, not {how.weight!r}")
    if matrix.shape[0] > _core.MAX_NODES or getattr(matrix, "nnz", 0) > _core.MAX_EDGES:
        raise ValueError(
            f"the matrix has {matrix.shape[0]} rows and {matrix.size} entries; the limits are "
            f"{_core.MAX_NODES} and {_core.MAX_EDGES}"
        )


def _square(matrix: Any) -> Any:
    if isinstance(matrix, np.ndarray):
        is_bytes = matrix.dtype.kind in "bu" and matrix.dtype.itemsize == 1
        return aligned(matrix, np.uint8 if is_bytes else np.float64)
    sparse = _summed(matrix).tocsr()
    starts, columns = (index.astype(np.uint32) for index in (sparse.indptr, sparse.indices))
    return starts, columns, aligned(sparse.data, np.float64)


def _two_mode(matrix: Any) -> Any:
    if isinstance(matrix, np.ndarray):
        places = matrix.nonzero()
        values = np.asarray(matrix)[places]
    else:
        sparse = _summed(matrix).tocoo()
        places, values = (sparse.row, sparse.col), sparse.data
    return matrix.shape, np.column_stack(places).astype(np.int64), values.astype(np.float64)


def _summed(sparse: Any) -> Any:
    """The core adds repeated entries up, but two that are True make no 2."""
    return sparse.tocoo(copy=True).tocsr() if sparse.dtype == bool else sparse
