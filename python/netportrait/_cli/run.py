"""One command, from its options to its files."""

import os
from argparse import Namespace
from collections.abc import Iterator
from contextlib import suppress
from importlib import import_module

from netportrait._cli import output
from netportrait._read.sources import files_in

# The options that name files to read.
_INPUTS = ("files", "against", "table")


def run(options: Namespace) -> None:
    picture = getattr(options, "plot", None)
    _check_destinations(options, picture)
    if options.command != "portrait":
        options.output_format = options.output_format or output.format_of(options.output)
    if picture:
        from netportrait import plot
        from netportrait.plot._axes import blank_figure

        figure, kind = blank_figure(os.path.splitext(picture)[1])

    command = import_module(f"netportrait._cli.commands.{options.command.replace('-', '_')}")
    result, draw = command.run(options)
    output.write(result, options.output, options.output_format)
    if picture and draw:
        draw(plot, figure.add_subplot())
        with output.replacing(picture) as file:
            figure.savefig(file, format=kind, dpi=200, bbox_inches="tight")


def _check_destinations(options: Namespace, picture: str | None) -> None:
    """Fails before the work is done, where writing would fail or destroy a file of this run."""
    result = None if options.output == "-" else options.output
    for path in filter(None, [result, picture]):
        if os.path.isdir(path):
            raise ValueError(f"{path} is a folder; name a file to write")
        if not os.path.isdir(os.path.dirname(path) or "."):
            raise ValueError(f"{path}: its folder does not exist")
        if os.path.isfile(path) and _identity(path) in map(_identity, _inputs(options)):
            raise ValueError(f"{path} is also an input; write to another file")
    if picture and _identity(picture) == _identity(result or 1):
        raise ValueError("-o and --plot name the same file")


def _inputs(options: Namespace) -> Iterator[str | int]:
    """The path or the descriptor of each file that will be read."""
    for option in _INPUTS:
        for name in getattr(options, option, None) or []:
            yield from [0] if name == "-" else files_in(name) if os.path.isdir(name) else [name]


def _identity(file: str | int) -> object:
    """What all the names of one file have in common, even before it is written."""
    with suppress(OSError):
        status = os.stat(file)
        return status.st_dev, status.st_ino
    # Many file systems ignore letter case.
    return file if isinstance(file, int) else os.path.realpath(file).casefold()
