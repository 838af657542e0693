"""Onion layers, model selection and exact ensemble sizes."""

from functools import partial

import networkit as nk
import networkx as nx
import numpy as np
from harness import against, best_time, case, duration, header, row, shared_data, time_and_peak

import netportrait
from netportrait import Graph

LARGE = {
    "com-dblp": "com-dblp.converted.edges.gz",
    "socfb-Northwestern25": "socfb-Northwestern25.edges.gz",
}


def load(path):
    edges = np.loadtxt(path, np.int64, usecols=(0, 1))
    return Graph.from_edges(np.unique(edges, return_inverse=True)[1])


def large_networks():
    for name, file in LARGE.items():
        if path := shared_data(f"large/{file}"):
            yield name, path, load(path)


def corpus():
    folder = shared_data("corpus")
    return [load(path) for path in sorted(folder.glob("*.edges.gz"))] if folder else []


def to_networkit(graph):
    result = nk.Graph(graph.num_nodes)
    result.addEdges(tuple(np.ascontiguousarray(graph.edges().T, np.uint64)))
    return result


def heavy_tailed(edges):
    """A random graph of mean degree 10 whose degrees follow a power law of exponent 2.7."""
    rng, nodes = np.random.default_rng(1), edges // 5
    ranks = (nodes * rng.random((edges, 2)) ** (1.7 / 0.7)).astype(np.int64)
    return Graph.from_edges(rng.permutation(nodes)[ranks])


def path(edges):
    return Graph.from_edges(np.arange(edges)[:, None] + [0, 1])


def timed(function, *arguments, **options):
    return best_time(lambda: function(*arguments, **options))


@case
def onion_and_models():
    """Onion layers and `select_model`, against peers that give only cores or only layers."""
    onions, selections = [], []
    for name, file, graph in large_networks():
        peer = to_networkit(graph)
        networkit = best_time(lambda peer=peer: nk.centrality.CoreDecomposition(peer).run())
        networkx = timed(nx.onion_layers, nx.Graph(graph.edges().tolist()))
        ready = timed(netportrait.onion_decomposition, graph)
        converted = timed(netportrait.onion_decomposition, graph.to_rustworkx())
        onions.append(
            [
                name,
                duration(ready),
                against(networkit, ready),
                duration(converted),
                against(networkx, converted),
            ]
        )
        selecting = timed(netportrait.select_model, graph)
        setup = (
            "import netportrait, numpy\n"
            f"graph = netportrait.Graph.from_edges(numpy.loadtxt({str(file)!r}, int))"
        )
        _, peak = time_and_peak(setup, "netportrait.select_model(graph)")
        selections.append(
            [name, duration(selecting), against(networkx, selecting), f"{peak:.0f} MB"]
        )

    header("onion of", "from a Graph", "NetworKit cores", "from rustworkx", "NetworkX onion_layers")
    for cells in onions:
        row(*cells)
    header("select_model of", "time", "NetworkX onion_layers", "peak of the process")
    for cells in selections:
        row(*cells)


@case
def model_scaling():
    """`select_model` on ten times the edges."""
    header("graph", "10^6 edges", "10^7 edges", "ratio")
    for name, make in [("power-law degrees", heavy_tailed), ("path", path)]:
        small, large = (
            best_time(partial(netportrait.select_model, make(edges)), budget=edges / 2e6)
            for edges in (10**6, 10**7)
        )
        row(name, duration(small), duration(large), f"{large / small:.1f}")


@case
def exact_sizes():
    """`ensemble_size`, which no peer offers: its time, and how far its default limit reaches."""
    networks = corpus()
    small = [graph for graph in networks if graph.num_edges <= 1000]
    dblp = next((graph for _, _, graph in large_networks()), None)
    if not dblp:
        return

    def seconds(graph, model):
        try:
            return best_time(lambda: netportrait.ensemble_size(graph, model), budget=0)
        except ValueError:
            return None

    def is_allowed(graph, model):
        def stop(done):
            raise InterruptedError

        try:
            netportrait.ensemble_size(graph, model, progress=stop)
        except InterruptedError:
            pass
        except ValueError:
            return False
        return True

    header(
        "model",
        f"slowest of {len(small)} networks of up to 1,000 edges",
        "com-dblp",
        f"allowed of {len(networks)} networks",
        "edges of the smallest refused",
    )
    for model in ("er", "cm", "ccm", "lcm", "lccm"):
        slowest, large = max(seconds(graph, model) for graph in small), seconds(dblp, model)
        refused = [graph.num_edges for graph in networks if not is_allowed(graph, model)]
        row(
            model,
            duration(slowest),
            duration(large) if large else "refused",
            len(networks) - len(refused),
            min(refused, default=""),
        )


@case
def simple_counts():
    """`select_model(simple=True)` on the corpus, at the default tolerance. No peer offers it."""
    networks, selections = corpus(), []
    seconds = best_time(
        lambda: selections.extend(
            netportrait.select_model(g, simple=True, rng=1) for g in networks
        ),
        budget=0,
    )
    header("networks", "edges", "time", "with a settled best model")
    settled = sum(not selection.rivals for selection in selections)
    row(len(networks), f"{sum(g.num_edges for g in networks):,}", duration(seconds), settled)
