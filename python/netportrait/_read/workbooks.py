"""Excel's and OpenDocument's workbooks. Each sheet is read as if it were saved as CSV."""

import csv
import io
import re
from functools import partial
from typing import Any
from zipfile import ZipFile

from netportrait import _core
from netportrait._read.core import ZIP, Blob, Found, Members, damage_in, needed, read_in_core
from netportrait._read.options import Options
from netportrait._work import Work

#: The most cells that a sheet may span, since the empty ones take memory too.
MAX_CELLS = 100_000_000

_ERRORS = {
    "Div0": "#DIV/0!",
    "NA": "#N/A",
    "Name": "#NAME?",
    "Null": "#NULL!",
    "Num": "#NUM!",
    "Ref": "#REF!",
}


def sheets(file: str | Blob, place: str, options: Options) -> Members:
    Options(delimiter=options.delimiter, encoding=options.encoding).check_only((), "a workbook")
    if isinstance(file, str):
        with open(file, "rb") as stream:
            file = Blob(place, stream.read())
    book, tables = _tables(file)
    return {
        sheet.name: partial(_read, book, sheet, f"{place}, sheet {sheet.name}", options)
        for sheet in tables
    }


def texts_of(file: Blob) -> list[str]:
    """Each sheet as CSV."""
    book, tables = _tables(file)
    return [_as_csv(book, sheet, file.name) for sheet in tables]


def _tables(file: Blob) -> tuple[Any, list[Any]]:
    """The workbook, and its sheets that have several columns."""
    excel = needed("fastexcel", "a workbook")
    needed("pyarrow", "a workbook")
    with damage_in(file.name, "workbook"):
        _check_spans(file)
        book = excel.read_excel(file.content)
        load = partial(book.load_sheet, header_row=None, skip_rows=0, dtypes="string")
        tables = [sheet for sheet in map(load, book.sheet_names) if sheet.width > 1]
    if not tables:
        raise ValueError(f"{file.name}: no sheet has two columns or more")
    return book, tables


def _check_spans(file: Blob) -> None:
    if not file.content.startswith(ZIP):
        return
    with ZipFile(io.BytesIO(file.content)) as archive:
        for name in (name for name in archive.namelist() if name.startswith("xl/worksheets/")):
            with archive.open(name) as sheet:
                span = re.search(rb'<dimension ref="\w+:([A-Z]+)(\d+)"', sheet.read(4096))
            columns = sum(26**n * (c - 64) for n, c in enumerate(span[1][::-1])) if span else 0
            if span and (cells := columns * int(span[2])) > MAX_CELLS:
                cause = f"a sheet spans {cells} cells; the limit is {MAX_CELLS}"
                raise _core.value_error([f"{file.name}: {cause}"])


def _as_csv(book: Any, sheet: Any, place: str) -> str:
    with damage_in(place, "sheet"):
        texts, errors = sheet.to_arrow_with_errors()
        numbers = book.load_sheet(
            sheet.name, header_row=None, skip_rows=0, dtypes="float"
        ).to_arrow()
    columns = [
        list(map(_cell, text.to_pylist(), number.to_pylist(), strict=True))
        for text, number in zip(texts.columns, numbers.columns, strict=True)
    ]
    for error in errors.errors if errors else []:
        row, column = error.offset_position
        kind = re.search(r"Error\((\w+)\)", error.detail)
        columns[column][row] = _ERRORS.get(kind[1] if kind else "", "#VALUE!")
    text = io.StringIO()
    csv.writer(text).writerows(zip(*columns, strict=True))
    return text.getvalue()


def _read(book: Any, sheet: Any, place: str, options: Options, work: Work) -> Found:
    content = _as_csv(book, sheet, place).encode()
    found = read_in_core((place, content), place, options.but(delimiter=","), work)
    return {
        key: network._replace(origin=(heading.replace(": comma-separated ", ": "), names))
        for key, network in found.items()
        for heading, names in [network.origin or ("", ())]
    }


def _cell(text: str | None, number: float | None) -> str:
    """The library rounds a number to nine decimals when it spells it."""
    if text is None or number is None or text in ("true", "false"):
        return text or ""
    return text if float(text) == number else repr(number)
