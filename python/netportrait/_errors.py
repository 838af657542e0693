"""Errors whose mentions of options and graphs stay data, for each front end to spell."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from netportrait._core import value_error

if TYPE_CHECKING:
    from string.templatelib import Template

# Words, the position of a graph, (option,) or (option, value).
type Part = str | int | tuple[str] | tuple[str, object]


class Hint:
    """An option to pass or leave out, in the template of `invalid`."""

    def __init__(self, option: str, value: object = None) -> None:
        self.part: Part = (option, value)


class Option(Hint):
    """The option that a message is about."""

    def __init__(self, option: str) -> None:
        self.part = (option,)


def invalid(template: Template) -> ValueError:
    """The error with this message.

    >>> invalid(t"the file has {3} layers; pass {Hint('by', 'layer')}")
    ValueError('the file has 3 layers; pass by="layer"')
    """
    from string.templatelib import convert

    parts: list[Part] = []
    for piece in template:
        if isinstance(piece, str):
            parts.append(piece)
        elif isinstance(piece.value, Hint):
            parts.append(piece.value.part)
        else:
            parts.append(format(convert(piece.value, piece.conversion), piece.format_spec))
    return value_error(parts)


def parts_of(error: BaseException) -> list[Part]:
    return getattr(error, "parts", [str(error)])


def placed(place: str, error: Exception) -> Exception:
    """The same error, said of a file or a graph."""
    if isinstance(error, TypeError):
        return TypeError(f"{place}: {error}").with_traceback(error.__traceback__)
    return value_error([f"{place}: ", *parts_of(error)]).with_traceback(error.__traceback__)


def renamed(error: ValueError, names: Sequence[str | int]) -> ValueError:
    """The same error with `names` for the graphs, which the core knows by position alone.

    Without names there is only one graph, and nothing to say of its place.
    """
    parts = parts_of(error)
    place = next((index for index, part in enumerate(parts) if isinstance(part, int)), None)
    if place is None:
        return error
    if not names:
        return value_error(parts[place + 2 :])
    return value_error([names[part] if isinstance(part, int) else part for part in parts])
