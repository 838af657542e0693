"""Every public function through every interface, to find what is out of line."""

import _thread
import signal
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from functools import partial
from pathlib import Path

import igraph
import networkx as nx
import numpy as np
import rustworkx as rx
from bench_portraits import time_igraph
from harness import against, best_time, case, duration, header, row
from scipy import sparse

import netportrait as npt

FUNCTIONS = {
    "Graph": npt.Graph,
    "portrait": npt.portrait,
    "portraits, of 4": lambda graph: npt.portraits([graph] * 4),
    "portrait_divergence": lambda graph: npt.portrait_divergence(graph, graph),
    "divergence_by_distance": lambda graph: npt.divergence_by_distance(graph, graph),
    "pairwise_divergence, of 4": lambda graph: npt.pairwise_divergence([graph] * 4),
    "consecutive_divergence, of 4": lambda graph: npt.consecutive_divergence([graph] * 4),
    "shell_sizes": npt.shell_sizes,
    "estimate_divergence": lambda graph: npt.estimate_divergence(graph, graph),
    "embed, of 4": lambda graph: npt.embed([graph] * 4),
    "node_test, of 4": lambda graph: npt.node_test([graph] * 4, [0, 0, 1, 1]),
    "onion_decomposition": npt.onion_decomposition,
    "constraints": partial(npt.constraints, model="lccm"),
    "ensemble_size, ccm": partial(npt.ensemble_size, model="ccm"),
    "description_length, lcm": partial(npt.description_length, model="lcm"),
    "select_model": npt.select_model,
    "sample, cm": partial(npt.sample, model="cm"),
    "rewire, 1,000 changes": partial(npt.rewire, n_changes=1000),
    "null_test, 9 samples": partial(npt.null_test, n_resamples=9),
}


def random_edges(n):
    return npt.Graph.from_edges(np.random.default_rng(n).integers(n, size=(4 * n, 2))).edges()


def edge_list(folder, n):
    path = Path(folder, f"{n}.edges")
    np.savetxt(path, random_edges(n), "%d")
    return path


@case
def every_input():
    """Each function on a random graph of 300 nodes and mean degree 8, by the type of its input."""
    edges = random_edges(300)
    graph = npt.Graph.from_edges(edges)
    matrix = rx.adjacency_matrix(graph.to_rustworkx())
    with tempfile.TemporaryDirectory() as folder:
        inputs = {
            "Graph": graph,
            "rustworkx": graph.to_rustworkx(),
            "NetworkX": nx.Graph(edges.tolist()),
            "igraph": igraph.Graph(edges.tolist()),
            "NumPy": matrix,
            "SciPy": sparse.csr_array(matrix),
            "file": edge_list(folder, 300),
        }
        header("Function", *inputs)
        for name, function in FUNCTIONS.items():
            times = (best_time(partial(function, data), 0.05) for data in inputs.values())
            row(name, *map(duration, times))


@case
def growth():
    """Each function on random graphs of mean degree 8. Searches should grow 100 times a step."""
    sizes = [300, 3_000, 30_000]
    graphs = [npt.Graph.from_edges(random_edges(n)).to_rustworkx() for n in sizes]
    header("Function", *(f"{n:,} nodes" for n in sizes))
    for name, function in FUNCTIONS.items():
        row(name, *(duration(best_time(partial(function, graph), 0.1)) for graph in graphs))


@case
def commands():
    """Each command on an edge list of mean degree 8, start-up included."""
    sizes = [300, 30_000]
    lines = ["compare F F", "portrait F", "onion F", "models F", "sample F", "null-test F -n 9"]
    header("Command", *(f"{n:,} nodes" for n in sizes))
    with tempfile.TemporaryDirectory() as folder:
        files = [edge_list(folder, n) for n in sizes]
        for line in lines:
            cells = []
            for file in files:
                words = [file if word == "F" else word for word in line.split()]
                command = [sys.executable, "-m", "netportrait", *words]
                run = partial(subprocess.run, command, check=True, capture_output=True)
                cells.append(duration(best_time(run)))
            row(f"`{line}`", *cells)


@case
def other_shapes():
    """Portraits of shapes that the kernels were not made for, against igraph."""
    cube = [(node, node ^ (1 << bit)) for node in range(1 << 13) for bit in range(13)]
    graphs = {
        "hypercube": npt.Graph.from_edges(cube).to_rustworkx(),
        "geometric": rx.random_geometric_graph(8000, 0.022, seed=1),
        "hexagonal lattice": rx.generators.hexagonal_lattice_graph(60, 60),
        "barbell": rx.generators.barbell_graph(300, 4000),
        "dense": rx.undirected_gnp_random_graph(1200, 0.3, seed=1),
        "directed grid": rx.generators.directed_grid_graph(100, 100),
        "directed ring": rx.generators.directed_cycle_graph(8000),
    }
    header("Graph", "Nodes", "netportrait", "igraph")
    for name, graph in graphs.items():
        ours = best_time(partial(npt.portrait, graph), 0.2)
        row(name, len(graph), duration(ours), against(time_igraph(graph), ours))


@case
def interrupts():
    """The longest wait after Ctrl-C, pressed at three moments, on 10^6 nodes and 4·10^6 edges."""
    edges = random_edges(10**6)
    graph = npt.Graph.from_edges(edges)
    weighted = npt.Graph.from_edges(edges, weights=np.random.default_rng(1).random(len(edges)))
    calls = {
        "portrait": partial(npt.portrait, graph),
        "weighted portrait": partial(npt.portrait, weighted),
        "ensemble_size": partial(npt.ensemble_size, graph, "cm"),
        "sample": partial(npt.sample, graph, "lccm"),
        "null_test": partial(npt.null_test, graph),
    }

    # A process that was started in the background inherits an ignored SIGINT.
    signal.signal(signal.SIGINT, signal.default_int_handler)

    def wait(call, delay):
        timer = threading.Timer(delay, _thread.interrupt_main)
        start = time.perf_counter()
        with suppress(KeyboardInterrupt):
            timer.start()
            call()
            timer.join()
        return time.perf_counter() - start - delay

    header("Call", "Wait")
    for name, call in calls.items():
        row(name, duration(max(wait(call, delay) for delay in (0.1, 0.6, 1.2))))
