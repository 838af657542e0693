"""Results as tables, CSV, TSV or JSON; files that are whole or absent; and the progress bar."""

import math
import os
import re
import sys
import time
from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from typing import IO, Any

from netportrait._work import Work

# Work that ends sooner than this shows no bar.
_BAR_DELAY = 0.3

_FORMATS = {".csv": "csv", ".tsv": "tsv", ".json": "json"}
_FORMATS |= dict.fromkeys(["", ".txt", ".edges", ".edgelist", ".dat", ".out"], "table")

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_NEEDS_QUOTES = re.compile(r'[\s",;|]|^[#%{]')


class Result:
    """Rows under a header, and the same content as `document` for JSON."""

    def __init__(
        self, header: Sequence[str], rows: Iterable[Sequence[Any]], document: Callable[[], Any]
    ) -> None:
        self.header, self.rows, self.document = header, rows, document
        #: How a table shows a float.
        self.digits = ".6f"
        #: Whether all text stands in quotes, so that none is taken for something else.
        self.quotes_text = False
        #: Lines to show in place of the table.
        self.text: Iterable[str] | None = None

    @classmethod
    def of_records(cls, header: Sequence[str], rows: Sequence[Sequence[Any]]) -> Result:
        return cls(header, rows, lambda: [dict(zip(header, row, strict=True)) for row in rows])

    @classmethod
    def of_fields(cls, fields: dict[str, Any], document: Callable[[], Any]) -> Result:
        result = cls(list(fields), [list(fields.values())], document)
        width = max(map(len, fields))
        result.text = [f"{name:{width}}  {_cell(value, '.6g')}" for name, value in fields.items()]
        return result


def write(result: Result, path: str | None, format: str | None) -> None:
    """Writes to `path`, or else to standard output."""
    format = format or format_of(path)
    with ExitStack() as stack:
        binary = sys.stdout.buffer if path in (None, "-") else stack.enter_context(replacing(path))

        def put(text: str) -> None:
            binary.write(text.encode(errors="backslashreplace"))

        if format == "json":
            import json

            put(json.dumps(_finite(result.document()), ensure_ascii=False) + "\n")
        elif format in ("csv", "tsv"):
            import csv
            from types import SimpleNamespace

            # With this line end the writer quotes both of its characters.
            lines = SimpleNamespace(write=lambda line: put(line[:-2] + "\n"))
            writer = csv.writer(
                lines,
                delimiter="," if format == "csv" else "\t",
                quoting=csv.QUOTE_STRINGS if result.quotes_text else csv.QUOTE_MINIMAL,
            )
            writer.writerow(map(_inert, result.header))
            writer.writerows(map(_inert, row) for row in result.rows)
        else:
            for line in _aligned(result) if result.text is None else result.text:
                put(line + "\n")
        binary.flush()


def format_of(path: str | None) -> str:
    """The format that the extension promises."""
    if format := _FORMATS.get(extension_of(path)):
        return format
    raise ValueError(
        f"{path}: end the name in .csv, .tsv or .json, or in .txt or .edges for a plain table; "
        "or choose with --output-format"
    )


def extension_of(path: str | None) -> str:
    return os.path.splitext(path or "")[1].lower()


@contextmanager
def replacing(path: str) -> Iterator[IO[bytes]]:
    """A file that takes the place of `path` only once it is complete."""
    if os.path.exists(path) and (not os.path.isfile(path) or path.startswith("/dev/")):
        with open(path, "ab") as stream:
            yield stream
        return
    target = os.path.realpath(path)
    draft = os.path.join(os.path.dirname(target), f".netportrait-{os.urandom(6).hex()}")
    try:
        with open(draft, "xb") as file:
            with suppress(FileNotFoundError):
                os.chmod(draft, os.stat(target).st_mode)
            yield file
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, path) from None
    finally:
        with suppress(OSError):
            os.unlink(draft)


@contextmanager
def progress(options: Namespace) -> Iterator[Callable[[float], None] | None]:
    """A callback that draws a bar on a terminal, once the work proves long."""
    if options.quiet or not sys.stderr.isatty():
        yield None
        return
    due, bar = time.monotonic() + _BAR_DELAY, None
    with ExitStack() as stack:

        def report(done: float) -> None:
            nonlocal bar
            if time.monotonic() > due:
                bar = bar or stack.enter_context(Work(progress=True))
                bar.reached(done)

        yield report


def printable(text: str) -> str:
    """With escapes for line ends, and for whatever would command a terminal."""
    return (
        text
        if text.isprintable()
        else "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)
    )


def _aligned(result: Result) -> Iterator[str]:
    rows = list(result.rows)
    cells = [
        [_cell(value, result.digits, result.quotes_text) for value in row]
        for row in [result.header, *rows]
    ]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    first = rows[0] if rows else result.header
    sides = [str.ljust if isinstance(value, str) else str.rjust for value in first]
    for row in cells:
        padded = (side(cell, width) for side, cell, width in zip(sides, row, widths, strict=True))
        yield "  ".join(padded).rstrip()


def _cell(value: Any, digits: str, quoted: bool = False) -> str:
    if not isinstance(value, str):
        return format(value, digits) if isinstance(value, float) else str(value)
    text = printable(_inert(value))
    return '"' + text.replace('"', '""') + '"' if quoted or _NEEDS_QUOTES.search(text) else text


def _inert(value: Any) -> Any:
    """A spreadsheet shows text after an apostrophe as it is, and does not run it."""
    is_formula = isinstance(value, str) and value.lstrip(" ").startswith(_FORMULA_STARTS)
    return f"'{value}" if is_formula and not re.fullmatch(r"-(\d+\.?\d*)?", value) else value


def _finite(value: Any) -> Any:
    """JSON has no infinity and no NaN, so they become text."""
    if isinstance(value, float):
        return value if math.isfinite(value) else str(value)
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    return list(map(_finite, value)) if isinstance(value, list | tuple) else value
