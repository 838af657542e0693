"""NumPy's .npy and .npz: matrices, stacks of them, arrays of edges and SciPy's sparse form."""

import os
import zlib
from collections.abc import Hashable
from typing import Any
from zipfile import BadZipFile

import numpy as np

from netportrait import _core
from netportrait._convert.matrices import from_matrix
from netportrait._convert.network import Network
from netportrait._errors import placed
from netportrait._read.options import Options
from netportrait._work import Work

# As for the formats that the core reads.
_MAX_UNLISTED_NODES = 1_000_000


def read_arrays(path: str, options: Options) -> dict[Hashable, Network]:
    if options.by is not None:
        raise ValueError(f"{path}: an array has no columns for by=")
    try:
        return {
            label: _graph(array, options)._replace(origin="NumPy array")
            for label, array in _load(path).items()
        }
    except (ValueError, TypeError, KeyError, EOFError, BadZipFile, zlib.error) as error:
        raise placed(path, ValueError(error) if isinstance(error, TypeError) else error) from None


def _load(path: str) -> dict[Hashable, Any]:
    # Mapping the file refuses a declared shape that it cannot fill.
    loaded = np.load(path, mmap_mode="r", allow_pickle=False)
    if isinstance(loaded, np.ndarray):
        return dict(enumerate(loaded if loaded.ndim == 3 else [loaded]))
    with loaded:
        if {"format", "shape", "data"} <= loaded.keys():
            return {0: _load_sparse(path, int(loaded["shape"].max()))}
        arrays: dict[Hashable, Any] = dict(loaded)
    first = next(iter(arrays.values()), None)
    return dict(enumerate(first)) if len(arrays) == 1 and np.ndim(first) == 3 else arrays  # type: ignore[arg-type]


def _load_sparse(path: str, size: int) -> Any:
    # Packed indices take far less than a byte for each node.
    limit = _MAX_UNLISTED_NODES + 100 * os.path.getsize(path)
    if size > limit:
        raise ValueError(f"{size} nodes are declared; the limit for a file of this size is {limit}")
    try:
        from scipy.sparse import load_npz
    except ImportError:
        raise ValueError("a sparse matrix needs SciPy: pip install scipy") from None
    matrix: Any = load_npz(path)
    if hasattr(matrix, "check_format"):
        matrix.check_format(full_check=True)
    return matrix


def _graph(array: Any, options: Options) -> Network:
    is_dense = isinstance(array, np.ndarray) and array.ndim == 2
    looks_like_edges = is_dense and array.shape[1] in (2, 3) and array.shape[0] != array.shape[1]
    is_edges = options.format == "edgelist" or (
        options.format is None and (looks_like_edges or options.columns)
    )
    if is_dense and is_edges:
        names = options.columns or ["source", "target", "weight"][: array.shape[1]]
        columns = list(map(_column, array.T))
        network, _ = _core.read_graph((names, columns), options, Work())
        return Network(*network, bool(options.reciprocal))
    return from_matrix(array, options.weighting)


def _column(values: Any) -> Any:
    if values.dtype.kind in "US":
        return values.astype(str).tolist()
    return np.ascontiguousarray(values, np.int64 if values.dtype.kind in "iu" else np.float64)
