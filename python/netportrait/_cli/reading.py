"""The options that say how files are read."""

from argparse import ArgumentParser, ArgumentTypeError
from typing import Any

FORMATS = ["edgelist", "matrix", "sif", "mtx", "pajek", "gml", "graphml", "gexf"]


def add_reading(command: ArgumentParser, groups: bool) -> None:
    group = command.add_argument_group("the graph")
    on: dict[str, Any] = {"action": "store_const", "const": True}
    off: dict[str, Any] = on | {"const": False}
    add = group.add_mutually_exclusive_group().add_argument
    add("-d", "--directed", **on, help="edges go one way (default: as the file declares)")
    add("-u", "--undirected", dest="directed", **off, help="edges go both ways")
    add = group.add_mutually_exclusive_group().add_argument
    add("-w", "--weight", metavar="COLUMN", help="take lengths from this column or attribute")
    add("--weighted", dest="weight", **on, help="take the file's own weights")
    add("--unweighted", dest="weight", **off, help="ignore the weights, even of a matrix")
    add = group.add_mutually_exclusive_group().add_argument
    add("--reciprocal", **on, help="weights are strengths: use 1/weight")
    add("--no-reciprocal", dest="reciprocal", **off, help="weights are lengths, even correlations")
    add = group.add_mutually_exclusive_group().add_argument
    add("--bipartite", **on, help="two kinds of node: rows and columns, or sources and targets")
    add("--no-bipartite", dest="bipartite", **off, help="one kind of node")
    add = group.add_argument
    add(
        "--combine",
        choices=["shortest", "sum", "count"],
        type=str.lower,
        help="what a repeated edge weighs",
    )
    add(
        "--negative",
        choices=["zero", "abs"],
        type=str.lower,
        help="drop negative weights, or take their size",
    )
    add("--density", type=float, metavar="D", help="keep the shortest edges: this share of pairs")
    add("--ranks", **on, help="replace the weights by their ranks")
    if groups:
        add("--by", metavar="COLUMN", help="one network for each layer or time in this column")
        add("--window", metavar="WIDTH", help="group times: a number, or 15min, 7d, '1 month'")
        add("--cumulative", **on, help="keep the edges of earlier windows")
        add("--date-format", metavar="LAYOUT", help="for dates such as %%d/%%m/%%Y")
        add("--time-unit", type=str.lower, choices=["s", "ms", "us", "ns"], help="of numeric times")

    add = command.add_argument_group("the file (by default, found from its content)").add_argument
    add("--format", type=str.lower, choices=FORMATS, metavar="NAME", help=", ".join(FORMATS))
    add("--columns", metavar="A,B,C", help="name the columns, as in layer,source,target,weight")
    add("--source", metavar="COLUMN", help="where edges start")
    add("--target", metavar="COLUMN", help="where edges end")
    add("--header", **on, help="the first row names the columns")
    add("--no-header", dest="header", **off, help="the first row is data")
    add("--missing", type=_markers, metavar="A,B", help="what stands for no edge, such as NA or 0")
    add("--case", type=str.lower, choices=["keep", "fold"], help="whether Ann and ANN differ")
    add("--delimiter", type=_delimiter, metavar="CHAR", help="a character, tab or space")
    add("--decimal", metavar="CHAR", help="the decimal mark")
    add("--comments", metavar="CHARS", help="what starts a comment line (default: #%%)")
    add("--skip-rows", type=count, metavar="N", help="lines to skip above a table")
    add("--encoding", metavar="NAME", help="for text that is not UTF-8")


def count(text: str) -> int:
    if not text.isdecimal():
        raise ArgumentTypeError(f"expected a whole number, not {text!r}")
    return int(text)


def _delimiter(text: str) -> str:
    return {"tab": "\t", r"\t": "\t", "space": " "}.get(text, text)


def _markers(text: str) -> list[str]:
    return [marker.strip() for marker in text.split(",")]
