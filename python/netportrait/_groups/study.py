"""The groups, strata and covariates of a test, as the core takes them."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from datetime import date, timedelta
from numbers import Number
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from netportrait._columns import Column, aligned, categories_of, positions
from netportrait._rng import draw_seed
from netportrait._sample import as_count
from netportrait._types import Rng

if TYPE_CHECKING:
    from narwhals.typing import IntoDataFrame

type Covariates = Column | Mapping[str, Column] | IntoDataFrame
type Keys = Sequence[Hashable] | None


class Covariate(NamedTuple):
    name: str
    values: list[float] | list[str]


class Study(NamedTuple):
    groups: list[str]
    strata: list[str] | None
    covariates: list[Covariate]
    n_resamples: int
    seed: int

    @staticmethod
    def of(
        keys: Keys,
        groups: list[Any],
        strata: Column | None,
        covariates: Covariates | None,
        n_resamples: int,
        rng: Rng,
    ) -> Study:
        """`groups` are already in the order of the graphs, which may have `keys`."""
        count = len(groups)
        columns = {} if covariates is None else _columns(covariates, keys)
        return Study(
            _levels(groups, "groups"),
            None if strata is None else _levels(aligned(strata, "strata", keys, count), "strata"),
            [_covariate(repr(name), column, keys, count) for name, column in columns.items()],
            as_count("n_resamples", n_resamples),
            draw_seed(rng),
        )


def keys_of(graphs: Any) -> Keys:
    """The keys of a mapping, or the index of a pandas series."""
    return list(graphs.keys()) if hasattr(graphs, "keys") else None


def _levels(values: list[Any], name: str) -> list[str]:
    """Equal values, such as 1 and 1.0, get one spelling."""
    names, codes = categories_of(values, name)
    trimmed: dict[str, str] = {}
    for text in (level for level in names if isinstance(level, str)):
        if (other := trimmed.setdefault(text.strip(), text)) != text:
            raise ValueError(
                f"{other!r} and {text!r} in {name} differ only in spacing; spell them alike"
            )
    spellings = list(map(repr, names))
    return [spellings[code] for code in codes]


def _columns(covariates: Any, keys: Keys) -> Mapping[Any, Column]:
    """Each covariate by its name, or else by its number from 1."""
    if hasattr(covariates, "columns"):
        names = getattr(covariates, "column_names", covariates.columns)
        return {name: covariates[name] for name in names}
    if hasattr(covariates, "items"):
        rows = dict(covariates.items())
        found = positions(keys or (), list(rows))
        is_by_graph = 2 * sum(map(bool, found)) > len(found)
        if not is_by_graph and all(map(_is_several, rows.values())):
            return rows
        if not any(map(_is_several, rows.values())):
            return {getattr(covariates, "name", None) or 1: covariates}
        columns = _transposed(list(rows.values()))
        return {name: dict(zip(rows, column, strict=True)) for name, column in columns.items()}
    if isinstance(covariates, Iterable) and not hasattr(covariates, "shape"):
        covariates = covariates if isinstance(covariates, str | set) else list(covariates)
    if np.iterable(covariates) and any(map(_is_several, covariates)):
        return _transposed(list(covariates))
    return {1: covariates}


def _is_several(value: object) -> bool:
    return np.iterable(value) and not isinstance(value, str | bytes)


def _transposed(rows: list[Any]) -> dict[Any, list[Any]]:
    """The columns of rows that are all sequences, or all mappings."""
    if all(isinstance(row, Mapping) for row in rows):
        names = dict.fromkeys(name for row in rows for name in row)
        return {name: [row.get(name) for row in rows] for name in names}
    if not all(map(_is_several, rows)) or len({len(row) for row in rows}) > 1:
        raise ValueError("covariates must have a row for each graph, and all of one length")
    return dict(enumerate(map(list, zip(*rows, strict=True)), 1))


def _covariate(name: str, column: Column, keys: Keys, count: int) -> Covariate:
    place = f"the covariate {name}"
    values = aligned(column, place, keys, count)
    is_categorical = str(getattr(column, "dtype", "")).lower().startswith("categor")
    is_number = [isinstance(value, Number) and not is_categorical for value in values]
    if all(is_number):
        return Covariate(name, list(map(float, values)))
    if any(is_number):
        number, other = (values[is_number.index(kind)] for kind in (True, False))
        raise ValueError(
            f"{place} has both numbers, such as {number!r}, and other values, such as {other!r}; "
            "make them all numbers, or all text for categories"
        )
    if isinstance(values[0], date | timedelta | np.datetime64) and not is_categorical:
        raise ValueError(
            f"{place} holds times; make them numbers for a trend, or text for categories"
        )
    return Covariate(name, _levels(values, place))
