"""The step into the compiled readers, and what the readers in Python share."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import TYPE_CHECKING, Any, NamedTuple

from netportrait import _core
from netportrait._convert.network import Network
from netportrait._errors import parts_of, placed
from netportrait._read.options import Options
from netportrait._work import Work

if TYPE_CHECKING:
    from netportrait._core import _Source

LIMITS = _core.reading_limits()

#: How some kinds of file start. Newer workbooks are zip archives.
ZIP, OLD_EXCEL, PORTRAIT = b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"NETPORTR"

#: How the core begins an error about a table in memory.
TABLE = "the table"

#: The networks of one source. A source that is one network has it under None.
type Found = dict[Hashable, Network]
#: The sheets, variables or files within a file, each ready to be read.
type Members = dict[Hashable, Callable[[Work], Found]]


class Blob(NamedTuple):
    """What a file holds, and what messages call it."""

    name: str
    content: bytes


def read_in_core(
    source: _Source, place: str, options: Options, work: Work, several: bool = False
) -> Found:
    read = _core.read_graphs if several or options.by is not None else _core.read_graph
    found = read(source, options, work)
    origin = (f"{place}: {found['description']}", tuple(found["columns"]))
    keys = [None] if found["keys"] is None else found["keys"]
    return {
        key: Network(graph, labels, options.reciprocal is True, origin)
        for key, graph, labels in zip(keys, found["graphs"], found["labels"], strict=True)
    }


@contextmanager
def said_of(place: str) -> Iterator[None]:
    """Makes the errors of a table or an array in memory those of the file that it came from."""
    try:
        yield
    except (ValueError, TypeError) as error:
        first, *rest = parts_of(error)
        if isinstance(first, str) and first.startswith(TABLE):
            row = first.removeprefix(TABLE).replace("'s row", ", row", 1)
            raise _core.value_error([place + row, *rest]) from None
        raise placed(place, ValueError(error) if isinstance(error, TypeError) else error) from None


@contextmanager
def damage_in(place: str, what: str) -> Iterator[None]:
    """Each library has exceptions of its own for a file that it cannot read."""
    try:
        yield
    except MemoryError, ImportError:
        raise
    except Exception as error:
        if hasattr(error, "parts") or (isinstance(error, OSError) and error.filename):
            raise
        reason = " ".join(str(error).split())[:200] or type(error).__name__
        raise ValueError(f"{place}: the {what} is damaged or not supported ({reason})") from None


def needed(module: str, what: str) -> Any:
    try:
        return import_module(module)
    except ImportError:
        raise ImportError(
            f"reading {what} needs {module.partition('.')[0]}: pip install 'netportrait[formats]'"
        ) from None


def check_size(place: str, size: int) -> None:
    if size > LIMITS["bytes"]:
        limit = LIMITS["bytes"] >> 30
        raise _core.value_error([f"{place}: unpacked, the file is past the limit of {limit} GiB"])
