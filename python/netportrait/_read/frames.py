"""pandas, Polars and Arrow tables, as the columns that the core reads."""

from typing import TYPE_CHECKING, Any

import narwhals.stable.v2 as nw
import numpy as np

from netportrait import _core
from netportrait._convert.matrices import from_matrix
from netportrait._convert.network import Network
from netportrait._read.options import Options
from netportrait._types import Floats, Integers

if TYPE_CHECKING:
    from netportrait._core import _Columns


def columns_of(table: Any, options: Options) -> _Columns:
    frame = nw.from_native(table, pass_through=True)
    if isinstance(frame, nw.LazyFrame):
        frame = frame.collect()
    if not isinstance(frame, nw.DataFrame):
        raise TypeError(
            f"cannot read a graph from {type(table).__name__}; pass a path, an open file, or a "
            "pandas, Polars or Arrow table. Matrices and other libraries' graphs go through Graph"
        )
    names = options.columns or list(map(str, frame.columns))
    if len(names) > len(frame.columns):
        raise ValueError(f"columns= has {len(names)} names, but the table has {len(frame.columns)}")
    needed = _core.needed_columns(names, options)
    columns = (frame.get_column(name) for name in frame.columns[: len(names)])
    return names, [_values(c) if index in needed else None for index, c in enumerate(columns)]


def adjacency_frame(table: Any, options: Options) -> Network | None:
    """The graph of a pandas table whose rows and columns have the same names, as from `corr()`."""
    if not nw.dependencies.is_pandas_dataframe(table):
        return None
    labels = tuple(table.columns.tolist())
    rows = _rows_in_order_of(labels, table.index)
    if options.format != "matrix":
        if options.format or options.source or options.columns or rows is None:
            return None
        if list(map(str, labels)) in (["0", "1"], ["0", "1", "2"]):
            raise ValueError(
                f"this table could be an adjacency matrix or a list of {len(labels)} edges; pass "
                'format="matrix" or format="edgelist"'
            )
    matrix = table.to_numpy() if rows is None else table.to_numpy()[rows]
    return from_matrix(matrix, options.weighting)._replace(labels=labels, origin="matrix")


def _rows_in_order_of(columns: tuple[Any, ...], index: Any) -> list[int] | None:
    """The row of each column's name. `read_csv` makes numbers of the one and text of the other."""
    if len(index) != len(columns):
        return None
    if tuple(index.tolist()) == columns:
        return list(range(len(columns)))
    rows = {str(name): row for row, name in enumerate(index)}
    return [rows[str(name)] for name in columns] if set(rows) == set(map(str, columns)) else None


def _values(column: nw.Series[Any]) -> Integers | Floats | list[str]:
    missing = column.is_null().to_numpy()
    if column.dtype.is_float():
        return np.ascontiguousarray(column.to_numpy(), np.float64)
    if column.dtype.is_integer() and column.dtype != nw.UInt64 and not missing.any():
        return np.ascontiguousarray(column.to_numpy(), np.int64)
    if column.dtype == nw.Datetime and not missing.any():
        if getattr(column.dtype, "time_zone", None):
            column = column.dt.convert_time_zone("UTC").dt.replace_time_zone(None)
        return np.datetime_as_string(column.to_numpy()).tolist()  # type: ignore[no-any-return]
    texts = list(map(str, column.to_list()))
    for row in np.flatnonzero(missing):
        texts[row] = ""
    return texts
