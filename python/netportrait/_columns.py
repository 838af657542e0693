"""What users know of each graph, such as its group or age, lined up with the graphs."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from netportrait._names import closest
from netportrait._types import Integers

# A value for each graph: in the graphs' order, or by key in a mapping or a pandas series.
type Column = Iterable[Any] | Mapping[Any, Any]


class Categories(NamedTuple):
    """The distinct values of a column as they first appear, and the number of each graph's."""

    names: list[Any]
    codes: Integers


def categories(
    column: Column, name: str, keys: Sequence[Hashable] | None, count: int
) -> Categories:
    return categories_of(aligned(column, name, keys, count), name)


def categories_of(values: list[Any], name: str) -> Categories:
    numbers: dict[Hashable, int] = {}
    try:
        codes = [numbers.setdefault(value, len(numbers)) for value in values]
    except TypeError:
        raise TypeError(f"{name} must hold one name or number for each graph") from None
    return Categories(list(numbers), np.array(codes, np.int64))


def aligned(column: Column, name: str, keys: Sequence[Hashable] | None, count: int) -> list[Any]:
    """The value for each of `count` graphs, which have `keys` if they came in a mapping."""
    if isinstance(column, str | bytes | set | frozenset) or not isinstance(column, Iterable):
        raise TypeError(
            f"{name} must hold a value for each graph, such as a list or a column of a table, "
            f"not one {type(column).__name__}"
        )
    if len(getattr(column, "shape", [0])) != 1:
        raise TypeError(f"{name} must be one column, with a value for each graph, not a table")
    if isinstance(column, Mapping) or (keys is not None and hasattr(column, "items")):
        values = _by_key(column, name, range(count) if keys is None else keys, keys is not None)
    else:
        values = column.to_pylist() if hasattr(column, "to_pylist") else list(column)
    if len(values) != count:
        raise ValueError(f"there are {count} graphs, and {name} has {len(values)} values")
    for index, value in enumerate(values):
        if _is_missing(value):
            key = index if keys is None else keys[index]
            raise ValueError(
                f"the value of {name} for graph {key!r} is missing; fill it in, or leave that "
                "graph out"
            )
    return [
        value.item() if isinstance(value, np.number | np.str_ | np.bool) else value
        for value in values
    ]


def positions(keys: Sequence[Hashable], index: Sequence[Hashable]) -> list[list[int]]:
    """Where each graph's key is in `index`, which may name a file without folder and extension."""
    exact: dict[Hashable, list[int]] = {}
    for position, entry in enumerate(index):
        exact.setdefault(entry, []).append(position)
    found = [exact.get(key, []) for key in keys]
    # The rows of a table without an index are numbered, but not as its files are.
    is_default = exact == {position: [position] for position in range(len(index))}
    if all(found) or is_default or not all(isinstance(key, str) for key in keys):
        return found
    return closest(list(map(str, keys)), list(map(str, index)))


def _by_key(column: Any, name: str, keys: Sequence[Hashable], are_named: bool) -> list[Any]:
    pairs = list(column.items())
    found = positions(keys, [key for key, _ in pairs])
    for key, places in zip(keys, found, strict=True):
        if len(places) > 1:
            raise ValueError(f"{name} has {len(places)} values for graph {key!r}; keep one")
        if not places:
            advice = (
                "index it by the graphs' keys, or pass a list in the graphs' order"
                if are_named
                else "pass the graphs as a mapping too, or pass a list in their order"
            )
            known = f", whose keys are like {pairs[0][0]!r}" if pairs else ""
            raise ValueError(f"graph {key!r} is missing from {name}{known}; {advice}")
    return [pairs[place][1] for (place,) in found]


def _is_missing(value: Any) -> bool:
    if isinstance(value, str):
        return not value.strip()
    # NaN and NaT differ from themselves, and pandas' NA answers a comparison with itself.
    differs = value != value
    is_nan = differs is True or differs is np.True_
    return (
        value is None
        or value is np.ma.masked
        or is_nan
        or (differs is value and not isinstance(value, bool | np.bool))
    )
