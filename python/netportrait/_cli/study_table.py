"""The table of `group-test`, which has a row for each network.

The header is the row that has the columns which the user named. That also settles the separator,
and passes over any title, so nothing is guessed.
"""

import csv
import os
import re
import sys
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from io import StringIO
from json import detect_encoding
from typing import NamedTuple

from netportrait._cli.inputs import stem_of

_DELIMITERS = "\t;,| "
_MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "\\n", "-", "."}
_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?", re.IGNORECASE)
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")


class Row(NamedTuple):
    line: int
    cells: list[str]

    def at(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


class StudyTable:
    """The table at `path`, which must have the columns `names`."""

    def __init__(self, path: str, names: Sequence[str]) -> None:
        self.path = "standard input" if path == "-" else path
        readings = [rows for rows in self._readings(self._text(path)) if rows]
        if not readings:
            raise ValueError(f"{self.path}: the table is empty")
        header, self.rows = _header_and_rows(readings, names)
        # R leaves the column of row names out of the header.
        lacks_one = all(len(row.cells) == len(header) + 1 and row.cells[-1] for row in self.rows)
        self.header = ["", *header] if lacks_one and self.rows else header
        for name in names:
            self._position(name)

    def match(self, labels: Sequence[str], key: str | None, are_numbered: bool) -> str:
        """Keeps the row of each network, in their order, and says how they were matched."""
        columns = range(len(self.header)) if key is None else [self._position(key)]
        found = {column: self._rows_named(labels, column) for column in columns}
        fitting = {column: rows for column, rows in found.items() if {*map(len, rows)} == {1}}
        if fitting:
            (column, rows), *others = fitting.items()
            for other, other_rows in others:
                if other_rows != rows:
                    raise ValueError(
                        f"{self.path}: the columns {self.header[column]!r} and "
                        f"{self.header[other]!r} both name the networks; choose one with --key"
                    )
            how = f"by the column {self.header[column]!r}, among {len(self.rows)} rows"
            self.rows = [row for (row,) in rows]
        elif are_numbered and key is None and len(self.rows) == len(labels):
            how = "in the order of the rows"
        elif are_numbered and key is None:
            raise ValueError(
                f"{self.path}: there are {len(self.rows)} rows for {len(labels)} networks"
            )
        else:
            column = max(found, key=lambda column: sum(map(bool, found[column])))
            raise ValueError(self._mismatch(labels, column, found[column]))
        for row in self.rows:
            if any(row.cells[len(self.header) :]):
                raise ValueError(
                    f"{self.path}, line {row.line}: the row has more fields than the header; put "
                    "quotes around a value that holds the separator"
                )
        return f"{len(labels)} networks matched {how}"

    def categories(self, name: str) -> list[str]:
        values, spellings = self._values(name), dict[str, str]()
        for row, value in zip(self.rows, values, strict=True):
            if (other := spellings.setdefault(_folded(value), value)) != value:
                raise ValueError(
                    f"{self.path}, line {row.line}: {other!r} and {value!r} in the column {name!r} "
                    "differ only in letter case or spacing; spell them alike, or rename one"
                )
        return values

    def covariate(self, name: str) -> list[str] | list[float]:
        """Quantities if the column holds numbers, and categories if it holds words."""
        values = [value.replace("\N{MINUS SIGN}", "-") for value in self._values(name)]
        words = [index for index, value in enumerate(values) if not _NUMBER.fullmatch(value)]
        if len(words) == len(values):
            return self.categories(name)
        if words:
            raise ValueError(
                f"{self.path}, line {self.rows[words[0]].line}: {values[words[0]]!r} is no number, "
                f"unlike others in the column {name!r}; mend it, or name the column with --factors"
            )
        commas = [value for value in values if "," in value]
        if 0 < len(commas) < len(values) and all(map(_THOUSANDS.fullmatch, commas)):
            raise ValueError(
                f"{self.path}: the comma of {commas[0]!r} in the column {name!r} may be decimal or "
                "mark thousands; write the numbers without commas"
            )
        return [float(value.replace(",", ".")) for value in values]

    def _values(self, name: str) -> list[str]:
        column = self._position(name)
        for row in self.rows:
            if row.at(column).casefold() in _MISSING:
                raise ValueError(
                    f"{self.path}, line {row.line}: the value in the column {name!r} is missing "
                    f"({row.at(column)!r}); fill it in, or leave that network out"
                )
        return [row.at(column) for row in self.rows]

    def _position(self, name: str) -> int:
        exact = [index for index, cell in enumerate(self.header) if cell == name]
        alike = [index for index, cell in enumerate(self.header) if _folded(cell) == _folded(name)]
        if len(found := exact or alike) == 1:
            return found[0]
        cause = f"{len(found)} columns named" if found else "no column"
        columns = ", ".join(map(repr, self.header[:30]))
        raise ValueError(f"{self.path}: the table has {cause} {name!r}; its columns are {columns}")

    def _rows_named(self, labels: Sequence[str], column: int) -> list[list[Row]]:
        """For each network, the rows whose cell spells its name most closely."""
        found: list[list[Row]] = [[] for _ in labels]
        for spelling in (str, _as_file, _as_name):
            rows: dict[str, list[Row]] = {}
            for row in self.rows:
                rows.setdefault(spelling(row.at(column)), []).append(row)
            # A looser spelling must not give two networks one row.
            uses = Counter(map(spelling, labels))
            for index, name in enumerate(map(spelling, labels)):
                found[index] = found[index] or (rows.get(name, []) if uses[name] == 1 else [])
        return found

    def _mismatch(self, labels: Sequence[str], column: int, found: list[list[Row]]) -> str:
        label, rows = next(pair for pair in zip(labels, found, strict=True) if len(pair[1]) != 1)
        if rows:
            return (
                f"{self.path}: lines {rows[0].line} and {rows[1].line} are both for the network "
                f"{label!r}; keep one"
            )
        place = f"the column {self.header[column]!r}" if any(found) else "any column"
        return (
            f"{self.path}: the network {label!r} is not named in {place}; the table needs a row "
            "for each network, with the name of its file or layer"
        )

    def _text(self, path: str) -> str:
        with open(sys.stdin.fileno() if path == "-" else path, "rb", closefd=path != "-") as file:
            content = file.read()
        # Escapes keep apart the words of a file in an older encoding, which is all that counts.
        text = content.decode(detect_encoding(content), "backslashreplace")
        if "\0" in text:
            raise ValueError(f"{self.path}: the table is not text; save it as CSV or TSV")
        return unicodedata.normalize("NFC", text)

    def _readings(self, text: str) -> Iterator[list[Row]]:
        """The rows that are not empty, by each separator."""
        for delimiter in _DELIMITERS:
            spaced = text.replace("\t", " ") if delimiter == " " else text
            reader = csv.reader(StringIO(spaced, None), delimiter=delimiter, skipinitialspace=True)
            try:
                rows = [Row(reader.line_num, [cell.strip() for cell in row]) for row in reader]
            except csv.Error as error:
                raise ValueError(f"{self.path}, line {reader.line_num}: {error}") from None
            yield [row for row in rows if any(row.cells)]


def _header_and_rows(
    readings: list[list[Row]], names: Sequence[str]
) -> tuple[list[str], list[Row]]:
    """The header holds the most of `names`. So may a title, but fewer rows are as wide as that."""
    wanted, candidates = set(map(_folded, names)), []
    for rows in readings:
        widths = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
        for row in rows:
            found, width = len(wanted.intersection(map(_folded, row.cells))), len(row.cells)
            alike = widths[width] + widths[width + 1] if width > 1 else 0
            candidates.append(((found, alike, sum(map(bool, row.cells))), row, rows))
    _, header, rows = max(candidates, key=lambda candidate: candidate[0])
    below = [row for row in rows if row.line > header.line and row.cells != header.cells]
    return header.cells, below


def _folded(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).casefold().split())


def _as_file(text: str) -> str:
    return _folded(stem_of(text.replace("\\", os.sep)))


def _as_name(text: str) -> str:
    # A spreadsheet turns 007 into 7, and pandas 7 into 7.0.
    return re.sub(r"^0*(\d+)(\.0)?$", r"\1", _as_file(text))
