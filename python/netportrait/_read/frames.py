"""pandas, Polars and Arrow tables, and Parquet files, as the columns that the core reads."""

import io
import re
from collections.abc import Callable, Hashable, Sequence
from importlib.util import find_spec
from typing import Any, NamedTuple

import numpy as np

from netportrait._convert.weights import aligned
from netportrait._read.core import (
    LIMITS,
    TABLE,
    Blob,
    Found,
    damage_in,
    needed,
    read_in_core,
    said_of,
)
from netportrait._read.options import Options
from netportrait._types import Floats, Integers
from netportrait._work import Work

type Values = Integers | Floats | Texts


class Texts(NamedTuple):
    """A column of text, of which the core fetches more than the head only if it has to."""

    rows: int
    head: list[str]
    fetch: Callable[[], list[str]]

    @classmethod
    def of(cls, column: Any, spell: Callable[[Any], list[str]]) -> Texts:
        return cls(len(column), spell(column[: LIMITS["head_rows"]]), lambda: spell(column))


def read_frame(table: Any, options: Options, work: Work, place: str = TABLE) -> Found:
    names, columns = _columns(table)
    found = read_columns(names, columns, place, options, work)
    if None in found and (labels := _own_labels(found[None].labels, names)):
        found[None] = found[None]._replace(labels=labels)
    return found


def read_columns(
    names: Sequence[Hashable], columns: list[Values], place: str, options: Options, work: Work
) -> Found:
    if options.encoding is not None:
        Options(encoding=options.encoding).check_only((), "a table in memory")
    # An index keeps its place, though the names are dropped.
    index = names[:1] == [""]
    names = [*names[:index], *range(len(names) - index)] if options.header is False else names
    return read_in_core((list(map(str, names)), columns), place, options, work)


def read_parquet(file: str | Blob, place: str, options: Options, work: Work) -> Found:
    import narwhals.stable.v2 as nw

    # Only pandas puts back the index that it saved, such as the row names of a matrix.
    backends = [("pandas", "pyarrow"), ("polars",), ("pyarrow",)]
    installed = [modules[0] for modules in backends if all(map(find_spec, modules))]
    backend = needed(installed[0] if installed else "pyarrow", "Parquet")
    with (
        open(file, "rb") if isinstance(file, str) else io.BytesIO(file.content) as stream,
        damage_in(place, "Parquet file"),
    ):
        table = nw.read_parquet(stream, backend=backend).to_native()
    with said_of(place):
        return read_frame(table, options, work, place)


def array_column(values: Any) -> Values:
    kind = values.dtype.kind
    if kind == "f":
        return aligned(values)
    if kind in "bi" or (kind == "u" and values.max(initial=0) < 2**63):
        return aligned(values, np.int64)
    return Texts.of(values, lambda part: part.astype(str).tolist())


def _columns(table: Any) -> tuple[list[Hashable], list[Values]]:
    import narwhals.stable.v2 as nw

    if nw.dependencies.is_pandas_dataframe(table):
        return _pandas_columns(table)
    if type(table).__name__ == "RecordBatch":
        table = nw.from_arrow(table, backend="pyarrow")
    frame = nw.from_native(table, pass_through=True)
    if isinstance(frame, nw.LazyFrame):
        frame = frame.collect()
    if not isinstance(frame, nw.DataFrame):
        raise TypeError(
            f"cannot read a graph from {type(table).__name__}; pass a path, an open file, or a "
            "pandas, Polars or Arrow table. Matrices and other libraries' graphs go through Graph"
        )
    # Parquet keeps the index of pandas as the last column.
    index = [name for name in frame.columns if re.fullmatch(r"__index_level_\d+__", str(name))]
    others = [name for name in frame.columns if name not in index]
    names: list[Hashable] = [*_index_names([None] * len(index)), *others]
    return names, [_values(frame.get_column(name)) for name in [*index, *others]]


def _pandas_columns(table: Any) -> tuple[list[Hashable], list[Values]]:
    import narwhals.stable.v2 as nw

    def values(series: Any) -> Values:
        if isinstance(series.dtype, np.dtype) and series.dtype.kind in "biuf":
            return array_column(series.to_numpy())
        return _values(nw.from_native(series.reset_index(drop=True), series_only=True))

    index, names = table.index, table.columns.tolist()
    dtype, *others = set(table.dtypes) or [None]
    if isinstance(dtype, np.dtype) and dtype.kind in "biuf" and not others:
        # A matrix has too many columns to make a series of each.
        columns = list(map(array_column, np.ascontiguousarray(table.to_numpy().T)))
    else:
        columns = [values(series) for _, series in table.items()]
    if (
        index.names == [None]
        and index.dtype.kind in "iu"
        and np.array_equal(index, range(len(index)))
    ):
        return names, columns
    for level, name in reversed(list(enumerate(_index_names(index.names)))):
        # With `drop=False`, a level of the index is a column already.
        series = index.get_level_values(level).to_series()
        if name not in table.columns or not np.array_equal(table[name], series):
            names.insert(0, name)
            columns.insert(0, values(series))
    return names, columns


def _index_names(names: Sequence[Hashable]) -> list[Hashable]:
    """As pandas names the levels of an index, but for a single one without a name."""
    if list(names) == [None]:
        return [""]
    return [f"level_{n}" if name is None else name for n, name in enumerate(names)]


def _own_labels(labels: Sequence[Hashable], names: list[Hashable]) -> tuple[Hashable, ...] | None:
    """The nodes of a matrix are the very objects that name its columns."""
    own = {str(name): name for name in names}
    is_matrix = len(own) - 1 <= len(labels) <= len(own) and all(
        str(label) in own for label in labels
    )
    return tuple(own[str(label)] for label in labels) if is_matrix else None


def _values(column: Any) -> Values:
    import narwhals.stable.v2 as nw

    dtype = column.dtype
    if dtype.is_float() and (numbers := column.to_numpy()).dtype.kind == "f":
        return aligned(numbers)
    if (dtype.is_integer() or dtype == nw.Boolean) and not column.null_count():
        return array_column(
            np.asarray(column.cast(nw.UInt64 if dtype == nw.UInt64 else nw.Int64).to_numpy())
        )
    if getattr(dtype, "time_zone", None):
        column = column.dt.convert_time_zone("UTC").dt.replace_time_zone(None)
    return Texts.of(column, _spelled)


def _spelled(column: Any) -> list[str]:
    texts = list(map(str, column.to_list()))
    if column.null_count():
        for row in np.flatnonzero(column.is_null().to_numpy()):
            texts[row] = ""
    return texts
