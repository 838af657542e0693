"""The options of the readers, checked and in the form that the core takes."""

from collections.abc import Sequence
from typing import Any, Literal, TypedDict

from netportrait._convert.network import Conversion
from netportrait._types import Combine, Negative, Weight

type Format = Literal["edgelist", "matrix", "sif", "mtx", "pajek", "gml", "graphml", "gexf"]


class ReadOptions(TypedDict, total=False):
    """The options that `read_graphs` shares with `read_graph`."""

    weight: Weight
    reciprocal: bool | None
    directed: bool | None
    combine: Combine
    negative: Negative | None
    density: float | None
    ranks: bool
    format: Format | None
    columns: str | Sequence[str] | None
    source: str | None
    target: str | None
    header: bool | None
    delimiter: str | None
    decimal: str | None
    comments: str | None
    skip_rows: int
    encoding: str | None


class Options:
    weight: str | bool | None = None
    reciprocal: bool | None = None
    directed: bool | None = None
    combine: Combine = "shortest"
    negative: Negative | None = None
    density: float | None = None
    ranks: bool = False
    bipartite: bool | None = None
    format: Format | None = None
    columns: list[str] | None = None
    source: str | None = None
    target: str | None = None
    header: bool | None = None
    delimiter: str | None = None
    decimal: str | None = None
    comments: str | None = None
    skip_rows: int = 0
    encoding: str | None = None
    by: str | None = None
    window: str | None = None
    cumulative: bool = False
    date_format: str | None = None

    def __init__(self, **options: Any) -> None:
        for name, value in options.items():
            if name not in Options.__annotations__:
                raise TypeError(f"there is no option {name!r}; see read_graph for those there are")
            if value is not None:
                setattr(self, name, _checked(name, value))
        if self.by is None and (self.window or self.cumulative):
            raise ValueError("window= and cumulative= need the column of times; name it with by=")

    @classmethod
    def of(cls, how: Conversion) -> Options:
        return cls(**{name: getattr(how, name) for name in Conversion.__slots__})

    @property
    def weighting(self) -> Conversion:
        return Conversion(**{name: getattr(self, name) for name in Conversion.__slots__})


def _checked(name: str, value: Any) -> Any:
    expected = "a string"
    match name, value:
        case "columns", str():
            return [column.strip() for column in value.split(",")]
        case "columns", _:
            return list(map(str, value))
        case "density", _:
            return value
        case "window", _:
            is_duration = hasattr(value, "total_seconds")
            return f"{value.total_seconds():.6f}s" if is_duration else str(value)
        case "skip_rows", int() if 0 <= value < 2**63:
            return value
        case "skip_rows", _:
            raise ValueError(f"skip_rows= must be a number of lines, not {value!r}")
        case "delimiter" | "decimal", str() if len(value) != 1:
            raise ValueError(f"{name}= must be one character, not {value!r}")
        case (
            "weight" | "header" | "directed" | "reciprocal" | "cumulative" | "ranks" | "bipartite",
            bool(),
        ):
            return value
        case "header" | "directed" | "reciprocal" | "cumulative" | "ranks" | "bipartite", _:
            expected = "True or False"
        case _, str():
            return value
        case "weight", _:
            expected = "the name of a column or attribute, True or False"
    raise TypeError(f"{name}= must be {expected}, not {value!r}")
