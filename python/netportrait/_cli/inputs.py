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
from netportrait._convert.network import summary
from netportrait._graph import Graph
from netportrait._names import stem_of
from netportrait._portraits.result import Portrait
from netportrait._read.core import PORTRAIT
from netportrait._read.options import KEYWORDS, Options
from netportrait._read.sources import files_in, read
from netportrait._work import Work

# The header of the cells that `netportrait portrait` writes.
_CELLS = re.compile(rb"\s*(distance|bin)[,\s]+k[,\s]+nodes\s")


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
    return graphs(Namespace(**vars(options), ignores_lengths=True), most)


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


def expanded(name: str) -> list[str]:
    return files_in(name) if os.path.isdir(name) and not _core.is_tudataset(name) else [name]


def _read(path: str, options: Namespace) -> Mapping[Any, Graph | Portrait]:
    """What one file holds, under None if that is a single network."""
    start = _start_of(path)
    if _CELLS.match(start):
        raise ValueError(
            f"{path}: the file lists the cells of a portrait, not edges; save the portrait as "
            ".portrait to use it again"
        )
    if start.startswith(PORTRAIT):
        portrait = Portrait.load(path)
        report(path, f"portrait of {portrait.num_nodes} nodes", options)
        return {None: portrait}
    settings = Options(**given(options, *KEYWORDS))
    if settings.weight is None and getattr(options, "ignores_lengths", False):
        settings.weight, settings.weight_is_unasked = False, True
    with progress(options) as bar:
        found = read(path, settings, Work(options.threads, bar), "any")
    networks = list(found.values())
    if not any(network.core.num_nodes for network in networks):
        raise ValueError(f"{path}: the file holds no nodes")
    heading, *others = {network.origin[0] for network in networks if network.origin}
    _say(f"{path if others else heading}{':' if others else ';'} {summary(networks)}", options)
    keys = [None] if len(found) == 1 and not settings.by else list(found)
    return dict(zip(keys, map(Graph._wrap, networks), strict=True))


def _start_of(path: str) -> bytes:
    # Looking into a pipe would use up its start.
    if not os.path.isfile(path):
        return b""
    with open(path, "rb") as file:
        return file.read(64)


def report(path: str, text: str, options: Namespace) -> None:
    _say(f"{path}: {text}", options)


def _say(text: str, options: Namespace) -> None:
    if not options.quiet:
        print(printable(text), file=sys.stderr)
