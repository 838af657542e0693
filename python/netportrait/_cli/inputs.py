"""From the names on the command line to labelled graphs and portraits."""

import os
import re
import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from netportrait import _core
from netportrait._cli.output import printable, progress
from netportrait._convert.network import Network
from netportrait._graph import Graph
from netportrait._portraits.result import Portrait
from netportrait._read.options import Options
from netportrait._read.sources import files_in, holds_arrays, read_many, read_one
from netportrait._work import Work

_PORTRAIT_MAGIC = b"NETPORTR"
_EXTENSION = re.compile(r"(?<=.)(\.[a-z]\w{0,7})?(\.gz)?$", re.IGNORECASE)


def given(options: Namespace, *names: str) -> dict[str, Any]:
    """Those of these options that were set, as keywords."""
    return {name: value for name in names if (value := getattr(options, name, None)) is not None}


def networks(names: Iterable[str], options: Namespace) -> dict[str, Graph | Portrait]:
    """Everything in these files and folders, each under a label of its own."""
    paths = [path for name in names for path in expanded(name)]
    stems = list(map(stem_of, paths))
    repeats = Counter(stems)
    found: dict[str, Graph | Portrait] = {}
    for path, stem in zip(paths, stems, strict=True):
        name = stem if repeats[stem] == 1 else path
        for part, item in _read(path, options).items():
            label = name if part is None else str(part) if len(paths) == 1 else f"{name}:{part}"
            while label in found:
                label += "'"
            found[label] = item
    return found


def graphs(options: Namespace, most: int | None = None) -> dict[str, Graph]:
    """As `networks`, for the commands that a portrait is of no use to."""
    found = at_most(networks(options.files, options), most, options)
    for label, item in found.items():
        if isinstance(item, Portrait):
            raise ValueError(f"{label} is a portrait, and {options.command} needs the network")
    return found


def structures(options: Namespace, most: int | None = None) -> dict[str, Graph]:
    """As `graphs`, for commands that ignore lengths, so that a matrix needs no word on them."""
    return graphs(Namespace(**vars(options) | {"weight": options.weight or False}), most)


def are_weighted(found: Mapping[str, Graph | Portrait]) -> bool:
    return any(
        item.bin_edges is not None if isinstance(item, Portrait) else item.weighted
        for item in found.values()
    )


def at_most(found: dict[str, Any], most: int | None, options: Namespace) -> dict[str, Any]:
    if most is not None and len(found) > most:
        expected = "one network" if most == 1 else "one network or two"
        raise ValueError(f"{options.command} takes {expected}, and there are {len(found)}")
    return found


def stem_of(path: str) -> str:
    return _EXTENSION.sub("", os.path.basename(os.path.normpath(path)), count=1)


def expanded(name: str) -> list[str]:
    return files_in(name) if os.path.isdir(name) and not _core.is_tudataset(name) else [name]


def _read(path: str, options: Namespace) -> Mapping[Any, Graph | Portrait]:
    """What one file holds, under None if that is a single network."""
    if _is_portrait(path):
        portrait = Portrait.load(path)
        report(path, f"portrait of {portrait.num_nodes} nodes", options)
        return {None: portrait}
    settings = Options(**given(options, *Options.__annotations__))
    with progress(options) as bar:
        work = Work(options.threads, bar)
        read: dict[Any, Network]
        if settings.by is not None or os.path.isdir(path) or holds_arrays(path):
            read = read_many(path, settings, work)
            read = {None: read.popitem()[1]} if len(read) == 1 and not settings.by else read
        else:
            read = {None: read_one(path, settings, work)}
    found = {key: Graph._wrap(network) for key, network in read.items()}
    if not any(graph.num_nodes for graph in found.values()):
        raise ValueError(f"{path}: the file holds no nodes")
    report(path, _summary(list(found.values())), options)
    return found


def _is_portrait(path: str) -> bool:
    # Looking into a pipe would use up its start.
    if not os.path.isfile(path):
        return False
    with open(path, "rb") as file:
        return file.read(len(_PORTRAIT_MAGIC)) == _PORTRAIT_MAGIC


def _summary(found: list[Graph]) -> str:
    def span(counts: list[int]) -> str:
        return str(counts[0]) if min(counts) == max(counts) else f"{min(counts)} to {max(counts)}"

    nodes, edges = span([g.num_nodes for g in found]), span([g.num_edges for g in found])
    kinds = sorted({"directed" if graph.directed else "undirected" for graph in found})
    several = f"{len(found)} networks of " if len(found) > 1 else ""
    meaning = "strengths" if found[0]._network.inverted else "lengths"
    weights = f"weighted by {meaning}" if found[0].weighted else "unweighted"
    size = f"{several}{nodes} nodes, {edges} edges"
    return f"{found[0].origin}; {size}, {' and '.join(kinds)}, {weights}"


def report(path: str, text: str, options: Namespace) -> None:
    if not options.quiet:
        print(printable(f"{'standard input' if path == '-' else path}: {text}"), file=sys.stderr)
