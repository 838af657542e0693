"""NumPy's and MATLAB's files: matrices, stacks of them, and arrays of edges."""

import io
import math
import os
from collections.abc import Hashable, Iterator
from functools import partial
from typing import Any

import numpy as np

from netportrait import _core
from netportrait._convert.matrices import from_matrix, is_matrix
from netportrait._read.core import (
    LIMITS,
    Blob,
    Found,
    Members,
    check_size,
    damage_in,
    needed,
    said_of,
)
from netportrait._read.frames import array_column, read_columns
from netportrait._read.options import Options
from netportrait._work import Work

#: The most matrices that a stack may hold.
MAX_STACK = 1_000_000


def npy_members(file: str | Blob, place: str, options: Options) -> Members:
    with damage_in(place, "NumPy file"):
        # Mapping a file refuses a declared shape that it cannot fill.
        array = np.load(file, mmap_mode="r") if isinstance(file, str) else _from_bytes(file.content)
    return _members({0: array}, place, "NumPy array", options, stack_axis=0)


def npz_members(file: str | Blob, place: str, options: Options) -> Members:
    size = os.path.getsize(file) if isinstance(file, str) else len(file.content)
    with damage_in(place, "NumPy file"), np.load(_stream(file)) as loaded:
        arrays = {name: _from_bytes(loaded.zip.read(f"{name}.npy")) for name in loaded.files}
        if {"format", "shape", "data"} <= arrays.keys():
            _check_declared(place, int(arrays["shape"].max()), size)
            arrays = {
                0: _checked(needed("scipy.sparse", "a sparse matrix").load_npz(_stream(file)))
            }
    return _members(arrays, place, "NumPy array", options, stack_axis=0)


def matlab_members(file: str | Blob, place: str, options: Options) -> Members:
    matlab = needed("scipy.io", "MATLAB files")
    size = os.path.getsize(file) if isinstance(file, str) else len(file.content)
    with damage_in(place, "MATLAB file"):
        if matlab.matlab.matfile_version(_stream(file), appendmat=False)[0] == 2:
            advice = "in MATLAB, save it with the option '-v7'"
            raise _core.value_error([f"{place}: MATLAB's format 7.3 is not supported; {advice}"])
        declared = matlab.whosmat(_stream(file), appendmat=False)
        check_size(
            place, sum(math.prod(shape) for _, shape, kind in declared if kind == "double") * 8
        )
        loaded = matlab.loadmat(_stream(file), appendmat=False, simplify_cells=True, spmatrix=False)
        arrays = {name: _checked(array) for name, array in _variables("", loaded)}
    _check_declared(
        place, max((max(array.shape, default=0) for array in arrays.values()), default=0), size
    )
    return _members(arrays, place, "MATLAB array", options, stack_axis=-1)


def _stream(file: str | Blob) -> Any:
    return file if isinstance(file, str) else io.BytesIO(file.content)


def _from_bytes(content: bytes) -> Any:
    """The array of a .npy file, in place. `np.load` would set aside whatever the file declares."""
    stream, npy = io.BytesIO(content), np.lib.format
    read_header = (
        npy.read_array_header_1_0 if npy.read_magic(stream) == (1, 0) else npy.read_array_header_2_0
    )
    shape, is_fortran, dtype = read_header(stream)
    if dtype.hasobject:
        return np.empty(0)
    values = np.frombuffer(content, dtype, math.prod(shape), stream.tell())
    return values.reshape(shape, order="F" if is_fortran else "C")


def _check_declared(place: str, nodes: int, size: int) -> None:
    # Packed indices take far less than a byte for each node.
    if nodes > (limit := LIMITS["unlisted_nodes"] + 100 * size):
        cause = f"{nodes} nodes are declared; the limit for a file of this size is {limit}"
        raise _core.value_error([f"{place}: {cause}"])


def _checked(matrix: Any) -> Any:
    if hasattr(matrix, "check_format"):
        matrix.check_format(full_check=True)
    return matrix


def _variables(name: str, value: Any) -> Iterator[tuple[str, Any]]:
    """The arrays in a variable, in its structs and cells too, under MATLAB's names for them."""
    if isinstance(value, dict):
        for field, inner in value.items():
            if not field.startswith("__"):
                yield from _variables(f"{name}.{field}" if name else field, inner)
    elif isinstance(value, list) or (is_matrix(value) and value.dtype == object):
        for number, inner in enumerate(value if isinstance(value, list) else value.ravel("F"), 1):
            yield from _variables(f"{name}{{{number}}}", inner)
    elif is_matrix(value):
        yield name, value


def _members(
    arrays: dict[Any, Any], place: str, kind: str, options: Options, stack_axis: int
) -> Members:
    """The arrays that can be networks. Beside a square matrix, others are taken for its details."""
    usable = {name: array for name, array in arrays.items() if _can_be_network(array, len(arrays))}
    square = {name: array for name, array in usable.items() if _has_square(array)}
    wants_square = not (options.bipartite or options.columns or options.format == "edgelist")
    usable = square if square and wants_square else usable
    if not usable:
        shapes = ", ".join(str(array.shape) for array in arrays.values()) or "none"
        raise ValueError(
            f"{place}: no array is a matrix or a list of edges; their shapes are {shapes}"
        )
    members: Members = {}
    for name, array in usable.items():
        here = place if name == 0 else f"{place}, {name}"
        if array.ndim < 3:
            members[name] = partial(_read, array, here, kind, options)
            continue
        is_first, is_last = array.shape[1] == array.shape[2], array.shape[0] == array.shape[1]
        axis = stack_axis if is_first == is_last or options.bipartite else 0 if is_first else -1
        if array.shape[axis] > MAX_STACK:
            raise ValueError(
                f"{here}: the stack has {array.shape[axis]} matrices; the limit is {MAX_STACK}"
            )
        as_matrices = (
            options.but(format=options.format or "matrix") if is_first or is_last else options
        )
        for index in range(array.shape[axis]):
            key: Hashable = index if len(usable) == 1 else f"{name}[{index}]"
            members[key] = partial(
                _read_layer, array, axis, index, f"{here}[{index}]", kind, as_matrices
            )
    return members


def _can_be_network(array: Any, among: int) -> bool:
    if array.dtype.names:
        return bool(array.ndim == 1)
    kinds = "biuf" if among > 1 else "biufUSc"
    return array.ndim in (2, 3) and array.dtype.kind in kinds and min(array.shape) > (among > 1)


def _has_square(array: Any) -> bool:
    shape: tuple[int, ...] = array.shape
    return len(shape) > 1 and (shape[0] == shape[1] or shape[-2] == shape[-1])


def _read_layer(
    stack: Any, axis: int, index: int, place: str, kind: str, options: Options, work: Work
) -> Found:
    return _read(stack[index] if axis == 0 else stack[:, :, index], place, kind, options, work)


def _read(array: Any, place: str, kind: str, options: Options, work: Work) -> Found:
    with said_of(place):
        if array.dtype.names:
            names = list(array.dtype.names)
            return read_columns(
                names, [array_column(array[name]) for name in names], place, options, work
            )
        is_dense = isinstance(array, np.ndarray)
        is_table = array.shape[1] <= 3 or options.columns or options.source or options.by
        if is_dense and (options.format == "edgelist" or (options.format is None and is_table)):
            columns = list(map(array_column, array.T))
            return read_columns(list(range(len(columns))), columns, place, options, work)
        takes_gaps = is_dense and options.missing
        options.check_only(
            ["missing"] * is_dense + ["format"] * (options.format == "matrix"), "a matrix"
        )
        if takes_gaps:
            array = _without(array, options.missing or [], bool(options.bipartite))
        return {None: from_matrix(array, options)._replace(origin=(f"{place}: {kind}", ()))}


def _without(matrix: Any, markers: list[str], is_two_mode: bool) -> Any:
    """With 0 for NaN, and for the markers that are numbers."""
    gaps = np.isnan(matrix)
    for marker in markers:
        if marker.lstrip("-").replace(".", "", 1).isdecimal():
            gaps |= matrix == float(marker)
    filled = np.where(gaps, 0, matrix)
    if (
        not is_two_mode
        and matrix.shape[0] == matrix.shape[1]
        and np.isclose(matrix.diagonal(), 1).any()
    ):
        # A region without data must not hide that the others are correlations.
        np.fill_diagonal(filled, np.where(np.isnan(matrix.diagonal()), 1, matrix.diagonal()))
    return filled
