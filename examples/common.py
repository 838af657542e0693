"""What the scripts share: their arguments, Markdown tables, drawings and saved figures."""

from argparse import ArgumentParser
from collections.abc import Iterable, Sequence
from io import BytesIO
from pathlib import Path

import networkx as nx
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from PIL import Image

import netportrait as npt


def parser(description: str | None, *, data: bool = False) -> ArgumentParser:
    arguments = ArgumentParser(description=description)
    if data:
        arguments.add_argument("data", type=Path, help="a folder as in docs/reproductions.md")
    arguments.add_argument("--out", type=Path, default=Path("figures"), help="where figures go")
    return arguments


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]], digits: int = 3) -> None:
    for row in (header, ["---"] * len(header), *rows):
        cells = (f"{cell:.{digits}f}" if isinstance(cell, float) else str(cell) for cell in row)
        print("|", " | ".join(cells), "|")
    print()


def to_networkx(graph: npt.Graph) -> nx.Graph:
    copy = nx.empty_graph(graph.num_nodes)
    copy.add_edges_from(graph.edges().tolist())
    return copy


def draw(graph: nx.Graph, ax: Axes, positions: object = None, **style: object) -> None:
    style = {"node_size": 12, "node_color": "#0072b2", "edge_color": "#aab0b6", **style}
    nx.draw(graph, positions or nx.kamada_kawai_layout(graph), ax, width=0.6, **style)
    ax.set_aspect("equal", "datalim")


def save(figure: Figure, path: Path) -> None:
    """Save with a palette of 256 colours, which makes the file about a third of the size."""
    path.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(full := BytesIO(), format="png", dpi=100)
    Image.open(full).convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE).save(path)
