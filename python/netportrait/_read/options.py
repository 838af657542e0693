"""The options of the readers, checked and in the form that the core takes."""

from collections.abc import Iterable
from numbers import Real
from typing import Any, Literal, Self

from netportrait._convert.network import OF_GRAPHS, Conversion, flag
from netportrait._errors import Hint, Option, invalid

type Format = Literal["edgelist", "matrix", "sif", "mtx", "pajek", "gml", "graphml", "gexf"]
type Case = Literal["keep", "fold"]
type TimeUnit = Literal["s", "ms", "us", "ns"]
type Missing = str | float | Iterable[str | float]

#: The keywords that split a table.
OF_GROUPS = ("by", "window", "cumulative", "date_format", "time_unit")


class Options(Conversion):
    """The keywords of `read_graphs`."""

    format: str | None = None
    columns: list[str] | None = None
    source: str | None = None
    target: str | None = None
    header: bool | None = None
    missing: list[str] | None = None
    case: str | None = None
    delimiter: str | None = None
    decimal: str | None = None
    comments: str | None = None
    skip_rows: int | None = None
    encoding: str | None = None
    by: str | None = None
    window: str | None = None
    cumulative: bool | None = None
    date_format: str | None = None
    time_unit: str | None = None

    def __init__(self, **keywords: Any) -> None:
        if callable(weight := keywords.get("weight")):
            expected = "the name of a column or attribute, True or False"
            raise TypeError(f"weight= must be {expected}, not {weight!r}")
        super().__init__(*(keywords.pop(name, None) for name in OF_GRAPHS))
        for name, value in keywords.items():
            if value is not None:
                setattr(self, name, _checked(name, value))

    @classmethod
    def of(cls, how: Conversion) -> Self:
        options = cls(**{name: getattr(how, name) for name in OF_GRAPHS})
        options.weight_is_unasked = how.weight_is_unasked
        return options

    @property
    def weighting(self) -> Conversion:
        return self

    def but(self, **changes: Any) -> Self:
        options = self.of(self)
        vars(options).update(vars(self), **changes)
        return options

    def check_only(self, takes: Iterable[str], what: str) -> None:
        """Refuses the options, other than those of `Graph`, that `what` has no use for."""
        for name, value in vars(self).items():
            is_default = value is None or (name in ("skip_rows", "cumulative") and not value)
            if not (is_default or name in takes):
                raise invalid(t"{Hint(name)} does not apply to {what}; leave it out")


#: Every keyword.
KEYWORDS = (*OF_GRAPHS, *Options.__annotations__)


def _checked(name: str, value: Any) -> Any:
    match name, value:
        case "columns", str():
            return [column.strip() for column in value.split(",")]
        case "columns", Iterable():
            return list(map(str, value))
        case "source" | "target" | "by", int() if not isinstance(value, bool):
            return str(value)
        case "missing", False:
            return []
        case "missing", str() | Real():
            return [str(value)]
        case "missing", Iterable():
            return ["" if marker is None else str(marker) for marker in value]
        case "window", _:
            is_duration = hasattr(value, "total_seconds")
            return f"{value.total_seconds():.6f}s" if is_duration else str(value)
        case "skip_rows", _:
            if hasattr(value, "__index__") and 0 <= value < 2**63:
                return int(value)
            raise invalid(t"{Option(name)} must be a number of lines, not {value!r}")
        case "delimiter" | "decimal", str() if len(value) != 1:
            raise invalid(t"{Option(name)} must be one character, not {value!r}")
        case "header" | "cumulative", _:
            return flag(name, value)
        case "format", str():
            return value.lower()
        case _, str():
            return value
    raise TypeError(f"{name}= must be a string, not {value!r}")
