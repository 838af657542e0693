"""Which reader a path, an open file or a table goes to."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Callable, Hashable
from typing import TYPE_CHECKING, Any, TypeAlias

from netportrait import _core
from netportrait._graph import Graph
from netportrait._progress import reporter
from netportrait._read.options import Options

if TYPE_CHECKING:
    from netportrait._core import _Source, _Work

# A path, an open file or a data frame, whose library cannot be named without importing it.
Source: TypeAlias = Any

_ARRAY_SUFFIXES = (".npy", ".npz")
_COMPANIONS = re.compile(r"(?i)^\.|^(readme|licen[cs]e)\b|^thumbs\.db$|\.(md|pdf|png|svg|jpe?g)$")


def read_one(file: Source, options: Options, work: _Work) -> tuple[Graph, str]:
    """The graph, and a few words on how it was read."""
    if is_folder(file):
        raise ValueError(f"{os.fspath(file)} is a folder; read it with read_graphs")
    if holds_arrays(file):
        from netportrait._read.arrays import read_arrays

        graphs = read_arrays(os.fsdecode(file), options)
        if len(graphs) != 1:
            raise ValueError(f"{os.fspath(file)} holds {len(graphs)} graphs; use read_graphs")
        return graphs.popitem()[1], "NumPy array"
    if not _is_path(file) and not hasattr(file, "read"):
        from netportrait._read.frames import adjacency_frame

        if graph := adjacency_frame(file, options):
            return graph, "matrix"
    network, description = _core.read_graph(_for_core(file, options), options, work)
    return Graph._wrap(*network), description


def read_many(file: Source, options: Options, work: _Work) -> tuple[dict[Hashable, Graph], str]:
    """The graphs, and a few words on how they were read."""
    if holds_arrays(file):
        from netportrait._read.arrays import read_arrays

        return read_arrays(os.fsdecode(file), options), "NumPy array"
    if is_folder(file) and not _core.is_tudataset(os.fsdecode(file)):
        return _read_folder(os.fsdecode(file), options, work), "folder"
    labels, networks, description = _core.read_graphs(_for_core(file, options), options, work)
    graphs = (Graph._wrap(*network) for network in networks)
    return dict(zip(labels, graphs, strict=True)), description


def is_folder(file: Source) -> bool:
    return _is_path(file) and os.path.isdir(file)


def holds_arrays(file: Source) -> bool:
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


def _read_folder(folder: str, options: Options, work: _Work) -> dict[Hashable, Graph]:
    if options.by is not None:
        raise ValueError(f"by= splits one file, and {folder} is a folder")
    paths = files_in(folder)
    graphs: dict[Hashable, Graph] = {}
    report: Callable[[float], object]
    with reporter(work[1]) as report:
        for path in paths:
            graphs[os.path.basename(path)] = read_one(path, options, (work[0], None))[0]
            report(len(graphs) / len(paths))
    return graphs


def _is_path(file: Source) -> bool:
    return isinstance(file, str | os.PathLike)


def _for_core(file: Source, options: Options) -> _Source:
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
