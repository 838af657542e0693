"""The table of `group-test`, which has a row for each network.

The header is the row that has the columns which the user named. That also settles the separator,
and passes over any title, so nothing is guessed.
"""

import csv
import re
import sys
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from io import StringIO
from json import detect_encoding
from typing import NamedTuple

from netportrait._names import closest, folded
from netportrait._read.core import OLD_EXCEL, ZIP, Blob
from netportrait._read.workbooks import texts_of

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
        readings = [rows for text in self._texts(path) for rows in self._readings(text) if rows]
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
        from_one = [str(int(label) + 1) for label in labels] if are_numbered else labels
        if key is not None and not self._rows_named(labels, columns[0])[0]:
            labels = from_one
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
            self._check_order(from_one)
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
            if (other := spellings.setdefault(folded(value), value)) != value:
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
        alike = [index for index, cell in enumerate(self.header) if folded(cell) == folded(name)]
        if len(found := exact or alike) == 1:
            return found[0]
        cause = f"{len(found)} columns named" if found else "no column"
        columns = ", ".join(map(repr, self.header[:30]))
        raise ValueError(f"{self.path}: the table has {cause} {name!r}; its columns are {columns}")

    def _rows_named(self, labels: Sequence[str], column: int) -> list[list[Row]]:
        """For each network, the rows whose cell spells its name most closely."""
        found = closest(labels, [row.at(column) for row in self.rows])
        return [[self.rows[position] for position in positions] for positions in found]

    def _check_order(self, from_one: Sequence[str]) -> None:
        """Rows are not taken in their order if a column numbers them in another."""
        for column, name in enumerate(self.header):
            found = self._rows_named(from_one, column)
            if all(found) and [rows[0] for rows in found] != self.rows:
                raise ValueError(
                    f"{self.path}: the column {name!r} numbers the rows from 1, in another order; "
                    "name it with --key if these are the places in the stack, or else remove it"
                )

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

    def _texts(self, path: str) -> list[str]:
        """The text of the file, or that of each sheet of a workbook."""
        with open(sys.stdin.fileno() if path == "-" else path, "rb", closefd=path != "-") as file:
            content = file.read()
        if content.startswith((ZIP, OLD_EXCEL)):
            return texts_of(Blob(self.path, content))
        # Escapes keep apart the words of a file in an older encoding, which is all that counts.
        text = content.decode(detect_encoding(content), "backslashreplace")
        if "\0" in text:
            raise ValueError(f"{self.path}: the table is not text; save it as CSV or a workbook")
        return [unicodedata.normalize("NFC", text)]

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
    wanted, candidates = set(map(folded, names)), []
    for rows in readings:
        widths = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
        for row in rows:
            found, width = len(wanted.intersection(map(folded, row.cells))), len(row.cells)
            alike = widths[width] + widths[width + 1] if width > 1 else 0
            candidates.append(((found, alike, sum(map(bool, row.cells))), row, rows))
    _, header, rows = max(candidates, key=lambda candidate: candidate[0])
    below = [row for row in rows if row.line > header.line and row.cells != header.cells]
    return header.cells, below
