"""The names of networks, which a table may spell otherwise than their files do."""

import os
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

_EXTENSION = re.compile(r"(?<=.)(\.[a-z]\w{0,7})?(\.(gz|bz2|xz|zst))?$", re.IGNORECASE)


def closest(labels: Sequence[str], names: Sequence[str]) -> list[list[int]]:
    """For each network's label, the positions of the `names` that spell it most closely.

    >>> closest(["scans/007.csv", "b.txt", "c.txt"], ["B", "7", "b.txt"])
    [[1], [2], []]
    """
    found: list[list[int]] = [[] for _ in labels]
    for spelling in (str, _as_file, _as_name):
        positions: dict[str, list[int]] = {}
        for position, name in enumerate(map(spelling, names)):
            positions.setdefault(name, []).append(position)
        # A looser spelling must not give two networks one name.
        uses = Counter(map(spelling, labels))
        for index, label in enumerate(map(spelling, labels)):
            found[index] = found[index] or (positions.get(label, []) if uses[label] == 1 else [])
    return found


def stem_of(path: str) -> str:
    return _EXTENSION.sub("", os.path.basename(os.path.normpath(path)), count=1)


def folded(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).casefold().split())


def _as_file(text: str) -> str:
    return folded(stem_of(text.replace("\\", os.sep)))


def _as_name(text: str) -> str:
    # A spreadsheet turns 007 into 7, and pandas 7 into 7.0.
    return re.sub(r"^0*(\d+)(\.0)?$", r"\1", _as_file(text))
