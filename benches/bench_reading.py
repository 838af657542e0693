"""Reading files, and the start-up of the command line."""

import subprocess
import sys
import tempfile
import time
import warnings
from functools import partial
from pathlib import Path

import igraph
import numpy as np
import rustworkx as rx
from harness import against, best_time, case, duration, header, row, time_and_peak

from netportrait import read_graph


def random_edges(count):
    return np.random.default_rng(1).integers(count // 10, size=(count, 2))


def write_lines(path, layout, *columns):
    with open(path, "w") as file:
        for start in range(0, len(columns[0]), 10**6):
            parts = (column[start : start + 10**6].tolist() for column in columns)
            file.write("".join(map(layout.format, *parts, strict=True)))
    return str(path)


def compare(name, ours, rustworkx, other):
    seconds = best_time(ours, 1)
    peers = [against(best_time(peer, 1), seconds) if peer else "" for peer in (rustworkx, other)]
    row(name, duration(seconds), duration(best_time(partial(ours, threads=1))), *peers)


@case
def edge_lists():
    """A million edges among 100,000 nodes, from a file to a graph."""
    header("file", "netportrait", "on one thread", "rustworkx", "igraph")
    ends, weights = random_edges(10**6).T, np.random.default_rng(2).random(10**6).round(6)
    with tempfile.TemporaryDirectory() as folder:
        path = write_lines(Path(folder, "edges"), "{} {}\n", *ends)
        ours, theirs = partial(read_graph, path), partial(rx.PyGraph.read_edge_list, path)
        compare("integers", ours, theirs, partial(igraph.Graph.Read_Edgelist, path, False))
        write_lines(path, "{} {} {}\n", *ends, weights)
        ncol = partial(igraph.Graph.Read_Ncol, path, directed=False)
        compare("integers, weighted", partial(ours, weight=True), theirs, ncol)
        write_lines(path, "gene{} gene{}\n", *ends)
        compare("names", ours, partial(theirs, labels=True), ncol)


@case
def graph_formats():
    """300,000 weighted edges among 30,000 nodes, as igraph writes them."""
    header("file", "netportrait", "on one thread", "rustworkx", "igraph")
    graph = igraph.Graph(30_000, random_edges(300_000))
    graph.es["weight"] = np.random.default_rng(2).random(graph.ecount()).round(6).tolist()
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        for name in ["GraphML", "GML", "Pajek"]:
            path = str(Path(folder, name))
            graph.write(path, name.lower())
            theirs = partial(rx.read_graphml, path) if name == "GraphML" else None
            other = partial(igraph.Graph.Read, path, name.lower())
            compare(name, partial(read_graph, path, weight=True), theirs, other)


@case
def reading_scale():
    """Integer edge lists of ten edges a node, each read by a fresh process."""
    header("edges", "file", "time", "per edge", "peak memory", "per edge")
    setup = "from netportrait import read_graph"
    _, idle = time_and_peak(setup, "pass")
    with tempfile.TemporaryDirectory() as folder:
        for count in (10**6, 3 * 10**6, 10**7):
            path = write_lines(Path(folder, "edges"), "{} {}\n", *random_edges(count).T)
            seconds, peak = min(time_and_peak(setup, f"read_graph({path!r})") for _ in range(3))
            times = duration(seconds), f"{seconds / count * 1e9:.0f} ns"
            memory = f"{peak:.0f} MB", f"{(peak - idle) * 1e6 / count:.0f} bytes"
            row(f"{count:,}", f"{Path(path).stat().st_size / 1e6:.0f} MB", *times, *memory)


@case
def start_up():
    """Whole commands, beside a Python that only imports NumPy: the median of 21 runs in turn."""
    header("command", "time", "against NumPy alone")
    folder = Path(__file__).parents[1] / "examples/networks"
    files = [folder / "ring.edges", folder / "small-world.edges"]
    commands = {
        'python -c "import numpy"': ["-c", "import numpy"],
        "netportrait compare A B": ["-m", "netportrait", "compare", *files],
        "netportrait --help": ["-m", "netportrait", "--help"],
    }

    def timed(arguments):
        start = time.perf_counter()
        subprocess.run([sys.executable, *arguments], check=True, capture_output=True)
        return time.perf_counter() - start

    medians = np.median([list(map(timed, commands.values())) for _ in range(21)], axis=0)
    for name, seconds in zip(commands, medians, strict=True):
        row(f"`{name}`", duration(seconds), f"{seconds / medians[0]:.2f}x")


@case
def reading_threads():
    """Ten million edges among two million nodes, from a file to a graph."""
    header("threads", "time", "per edge")
    ends = np.random.default_rng(1).integers(2 * 10**6, size=(2, 10**7))
    with tempfile.TemporaryDirectory() as folder:
        path = write_lines(Path(folder, "edges"), "{} {}\n", *ends)
        for threads in (1, None):
            seconds = best_time(partial(read_graph, path, threads=threads), 2)
            row(threads or "all", duration(seconds), f"{seconds * 100:.0f} ns")
