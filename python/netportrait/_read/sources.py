"""Which reader a path, an open file or a table goes to."""

import os
import re
import sys
from collections.abc import Hashable
from typing import TYPE_CHECKING, Any

from netportrait import _core
from netportrait._convert.network import Network
from netportrait._read.options import Options
from netportrait._work import Work

if TYPE_CHECKING:
    from netportrait._core import _Source

_ARRAY_SUFFIXES = (".npy", ".npz")
_COMPANIONS = re.compile(r"(?i)^\.|^(readme|licen[cs]e)\b|^thumbs\.db$|\.(md|pdf|png|svg|jpe?g)$")


def read_one(file: Any, options: Options, work: Work) -> Network:
    if is_folder(file):
        raise ValueError(f"{os.fspath(file)} is a folder; read it with read_graphs")
    if holds_arrays(file):
        from netportrait._read.arrays import read_arrays

        graphs = read_arrays(os.fsdecode(file), options)
        if len(graphs) != 1:
            raise ValueError(f"{os.fspath(file)} holds {len(graphs)} graphs; use read_graphs")
        return graphs.popitem()[1]
    if not _is_path(file) and not hasattr(file, "read"):
        from netportrait._read.frames import adjacency_frame

        if graph := adjacency_frame(file, options):
            return graph
    network, description = _core.read_graph(_for_core(file, options), options, work)
    return Network(*network, bool(options.reciprocal), description)


def read_many(file: Any, options: Options, work: Work) -> dict[Hashable, Network]:
    if holds_arrays(file):
        from netportrait._read.arrays import read_arrays

        return read_arrays(os.fsdecode(file), options)
    if is_folder(file) and not _core.is_tudataset(os.fsdecode(file)):
        return _read_folder(os.fsdecode(file), options, work)
    labels, networks, description = _core.read_graphs(_for_core(file, options), options, work)
    graphs = (Network(*network, bool(options.reciprocal), description) for network in networks)
    return dict(zip(labels, graphs, strict=True))


def is_folder(file: Any) -> bool:
    return _is_path(file) and os.path.isdir(file)


def holds_arrays(file: Any) -> bool:
    return _is_path(file) and os.fsdecode(file).lower().endswith(_ARRAY_SUFFIXES)


def files_in(folder: str) -> list[str]:
    """The files that could be networks, with "day2" before "day10"."""

    def natural(name: str) -> list[str | int]:
        return [int(part) if odd % 2 else part for odd, part in enumerate(re.split(r"(\d+)", name))]

    with os.scandir(folder) as entries:
        names = [e.name for e in entries if e.is_file() and not _COMPANIONS.search(e.name)]
    if not names:
        raise ValueError(f"{folder} holds no network files")
    return [os.path.join(folder, name) for name in sorted(sorted(names), key=natural)]


def _read_folder(folder: str, options: Options, work: Work) -> dict[Hashable, Network]:
    if options.by is not None:
        raise ValueError(f"by= splits one file, and {folder} is a folder")
    paths = files_in(folder)
    graphs: dict[Hashable, Network] = {}
    for done, path in enumerate(paths):
        step = work.between(done / len(paths), (done + 1) / len(paths))
        graphs[os.path.basename(path)] = read_one(path, options, step)
    return graphs


def _is_path(file: Any) -> bool:
    return isinstance(file, str | os.PathLike)


def _for_core(file: Any, options: Options) -> _Source:
    if isinstance(file, str) and file == "-":
        return "standard input", sys.stdin.buffer.read()
    if _is_path(file):
        return os.fsdecode(file)
    if hasattr(file, "read"):
        content = file.read()
        name = str(getattr(file, "name", "the input"))
        if isinstance(content, str):
            # The mark says UTF-8, whatever `encoding` says.
            content = content.removeprefix("\ufeff").encode("utf-8-sig")
        return name, content
    from netportrait._read.frames import columns_of

    return columns_of(file, options)
