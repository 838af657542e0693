"""Which reader a path, an open file or a table goes to, and which of a file's members are read."""

import codecs
import os
import re
import stat
import sys
from collections.abc import Hashable, Iterable
from functools import partial
from typing import Any, Literal

from netportrait import _core
from netportrait._convert.network import Network
from netportrait._errors import Hint, invalid, parts_of
from netportrait._read import archives
from netportrait._read.core import (
    OLD_EXCEL,
    PORTRAIT,
    ZIP,
    Blob,
    Found,
    Members,
    check_size,
    damage_in,
    read_in_core,
)
from netportrait._read.options import Options
from netportrait._work import Work

#: How many networks the caller expects.
type Expected = Literal["one", "several", "any"]

#: How deep archives may lie within each other.
MAX_NESTING = 4

_COMPANIONS = r"(?i)^\.|^(readme|licen[cs]e)\b|^thumbs\.db$|\.(md|pdf|png|svg|jpe?g)$|^~\$"
_JSON = rb'(\xef\xbb\xbf)?\s*(\{\s*("|\}\s*$)|\[\s*\{\s*")'
_BYTE_ORDER_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_NUMPY, _MATLAB, _PARQUET = b"\x93NUMPY", b"MATLAB ", b"PAR1\x15"


def read_one(file: Any, options: Options, work: Work) -> Network:
    return read(file, options, work, "one").popitem()[1]


def read(file: Any, options: Options, work: Work, expected: Expected) -> Found:
    if isinstance(file, str) and file == "-":
        file = Blob("standard input", archives.read_all(sys.stdin.buffer.read, "standard input"))
    elif isinstance(file, str | os.PathLike):
        file = os.fsdecode(file)
    elif callable(getattr(type(file), "read", None)) or (
        hasattr(file, "read") and not hasattr(file, "columns")
    ):
        name, content = str(getattr(file, "name", "the input")), file.read()
        if isinstance(content, str):
            content, options = (
                content.removeprefix("\ufeff").encode("utf-8-sig"),
                options.but(encoding=None),
            )
        file = Blob(name, bytes(content))
    else:
        from netportrait._read.frames import read_frame

        if isinstance(file, list | tuple):
            raise TypeError(
                f"cannot read a graph from {type(file).__name__}; call read_graph on each file, or "
                "read_graphs on their folder. Lists of edges go through Graph.from_edges"
            )
        _check_split(options, expected)
        return read_frame(file, options, work)
    return _read_file(file, options, work, expected, depth=0)


def files_in(folder: str) -> list[str]:
    """The files that could be networks, with "day2" before "day10"."""
    with os.scandir(folder) as entries:
        names = _candidates(folder, (entry.name for entry in entries if entry.is_file()))
    return [os.path.join(folder, name) for name in names]


def _candidates(place: str, names: Iterable[str]) -> list[str]:
    def natural(name: str) -> list[str | int]:
        return [int(part) if odd % 2 else part for odd, part in enumerate(re.split(r"(\d+)", name))]

    if kept := [name for name in names if not re.search(_COMPANIONS, name.rpartition("/")[2])]:
        return sorted(sorted(kept), key=natural)
    raise ValueError(f"{place} holds no network files")


def _check_split(options: Options, expected: Expected) -> None:
    if expected == "several" and options.by is None:
        raise invalid(
            t"several networks need a column of layers or times; name it with {Hint('by')}"
        )


def _read_file(
    file: str | Blob, options: Options, work: Work, expected: Expected, depth: int
) -> Found:
    place = file if isinstance(file, str) else file.name
    if depth > MAX_NESTING:
        raise ValueError(f"{place}: archives nest past the limit of {MAX_NESTING} levels")
    if isinstance(file, str) and stat.S_ISDIR(mode := os.stat(file).st_mode):
        return _read_folder(file, options, work, expected)
    with archives.opened(file) as stream:
        # Looking into a pipe would use up its start.
        if isinstance(file, str) and not stat.S_ISREG(mode):
            return _read_file(
                Blob(place, archives.read_all(stream.read, place)), options, work, expected, depth
            )
        start = stream.read(4096)

    # The core unpacks gzipped text faster.
    is_gzip = start.startswith(b"\x1f\x8b")
    if _is_plain_text(archives.start_within_gzip(start) if is_gzip else start, options):
        _check_split(options, expected)
        return read_in_core(file, place, options, work)
    if start.startswith(archives.PACKED_STARTS):
        return _read_file(archives.unpacked(file, place, start), options, work, expected, depth + 1)
    if start.startswith(PORTRAIT):
        raise ValueError(
            f"{place}: the file is a saved portrait, not a network; open it with Portrait.load"
        )
    if start.startswith((ZIP, OLD_EXCEL, _NUMPY, _MATLAB)):
        return _read_container(file, place, start, options, work, expected, depth)

    _check_split(options, expected)
    if start.startswith(_PARQUET):
        from netportrait._read.frames import read_parquet

        return read_parquet(file, place, options, work)
    with archives.opened(file) as stream:
        content = archives.read_all(stream.read, place)
    if options.encoding is not None:
        content, options = _as_utf8(content, place, options.encoding), options.but(encoding=None)
    if options.format is None and re.match(_JSON, content):
        from netportrait._read.node_link import read_json

        return read_json(Blob(place, content), options, work)
    return read_in_core((place, content), place, options, work)


def _is_plain_text(start: bytes, options: Options) -> bool:
    """Whether the core reads a file that starts so, with no step before it."""
    others = (*archives.PACKED_STARTS, PORTRAIT, ZIP, OLD_EXCEL, _NUMPY, _MATLAB, _PARQUET)
    is_json = b"{" in start[:64] and re.match(_JSON, start)
    return not (start.startswith(others) or is_json or options.encoding is not None)


def _as_utf8(content: bytes, place: str, encoding: str) -> bytes:
    """With a byte-order mark, which overrides what an XML file declares."""
    try:
        is_wide = codecs.lookup(encoding).name.startswith("utf-32")
        if content.startswith(_BYTE_ORDER_MARKS) and not is_wide:
            return content
        return content.decode(encoding).removeprefix("\ufeff").encode("utf-8-sig")
    except LookupError:
        hint = Hint("encoding", "windows-1252")
        raise invalid(t"{place}: unknown encoding {encoding!r}; try {hint}") from None
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise invalid(
            t"{place}, line {line}: this is not {encoding} text; name another {Hint('encoding')}"
        ) from None


def _read_folder(folder: str, options: Options, work: Work, expected: Expected) -> Found:
    if expected == "one":
        raise ValueError(f"{folder} is a folder; read it with read_graphs")
    if _core.is_tudataset(folder):
        return read_in_core(folder, folder, options, work, several=True)
    if options.by is not None:
        raise invalid(t"{Hint('by')} splits one file, and {folder} is a folder")
    members: Members = {
        os.path.basename(path): partial(_read_member, path, options, 0) for path in files_in(folder)
    }
    return _read_members(members, folder, options, work, "several")


def _read_member(file: str | Blob, options: Options, depth: int, work: Work) -> Found:
    return _read_file(file, options, work, "any", depth)


def _read_container(
    file: str | Blob,
    place: str,
    start: bytes,
    options: Options,
    work: Work,
    expected: Expected,
    depth: int,
) -> Found:
    from zipfile import ZipFile

    from netportrait._read import arrays, workbooks

    if not start.startswith(ZIP):
        members_of = {
            OLD_EXCEL: workbooks.sheets,
            _NUMPY: arrays.npy_members,
            _MATLAB: arrays.matlab_members,
        }
        (list_members,) = (value for magic, value in members_of.items() if start.startswith(magic))
        return _read_members(list_members(file, place, options), place, options, work, expected)
    with archives.opened(file) as stream:
        with damage_in(place, "zip archive or workbook"):
            archive = ZipFile(stream)
        check_size(place, sum(entry.file_size for entry in archive.infolist()))
        names = [entry.filename for entry in archive.infolist() if not entry.is_dir()]

        def content_of(name: str) -> Blob:
            with damage_in(place, "zip archive"), archive.open(name) as member:
                return Blob(f"{place}/{name}", archives.read_all(member.read, place))

        def read_member(name: str, work: Work) -> Found:
            return _read_member(content_of(name), options, depth + 1, work)

        if {"xl/workbook.xml", "xl/workbook.bin", "content.xml"} & {*names}:
            members = workbooks.sheets(file, place, options)
        elif names and all(name.endswith(".npy") and "/" not in name for name in names):
            members = arrays.npz_members(file, place, options)
        elif any(name.endswith("_graph_indicator.txt") for name in names) and expected != "one":
            parts = [
                name
                for name in _candidates(place, names)
                if name.endswith(("_graph_indicator.txt", "_A.txt"))
            ]
            return _read_zipped_dataset(list(map(content_of, parts)), place, options, work)
        else:
            members = {name: partial(read_member, name) for name in _candidates(place, names)}
        return _read_members(members, place, options, work, expected)


def _read_zipped_dataset(files: list[Blob], place: str, options: Options, work: Work) -> Found:
    from tempfile import TemporaryDirectory

    if len(files) != 2:
        raise ValueError(f"{place} holds more or less than one TUDataset; unpack it first")
    with TemporaryDirectory() as folder:
        for name, content in files:
            with open(os.path.join(folder, os.path.basename(name)), "wb") as copy:
                copy.write(content)
        return read_in_core(folder, place, options, work, several=True)


def _read_members(
    members: Members, place: str, options: Options, work: Work, expected: Expected
) -> Found:
    is_single = expected == "one" or options.by is not None
    read: dict[Hashable, Found] = {}
    refusals = []
    for done, (key, member) in enumerate(members.items()):
        try:
            read[key] = member(work.between(done / len(members), (done + 1) / len(members)))
        except ValueError as error:
            if (expected == "several" and not is_single) or not _is_no_network(error):
                raise
            refusals.append(error)
        if is_single and len(read) > 1:
            shown = ", ".join(map(str, list(members)[:20])) + ", ..." * (len(members) > 20)
            if options.by is not None:
                raise invalid(t"{Hint('by')} splits one table, and {place} holds {shown}")
            raise ValueError(
                f"{place} holds {len(members)} graphs; use read_graphs, whose keys are {shown}"
            )
    # Other tables are passed over only beside a single network.
    if refusals and len(read) != 1:
        raise refusals[0]
    if options.by is not None:
        return read.popitem()[1]
    found = {
        key if len(inner) == 1 else f"{key}/{part}": network
        for key, inner in read.items()
        for part, network in inner.items()
    }
    if expected == "one" and len(found) > 1:
        raise ValueError(f"{place} holds {len(found)} graphs; use read_graphs")
    return found


def _is_no_network(error: ValueError) -> bool:
    """Whether a table has one column, or none that are clearly the ends, as a list of nodes has."""
    parts = parts_of(error)
    has_no_ends = (
        any("not clear which of the columns" in str(part) for part in parts)
        and ("source", None) in parts
    )
    return has_no_ends or ("delimiter", None) in parts or "there is no column" in str(error)
