"""Bagrow and Bollt, Fig. 3: how far a graph moves under random and degree-preserving rewiring."""

import networkx as nx
import numpy as np
from common import parser, print_table, save
from matplotlib.figure import Figure

import netportrait as npt

CHANGES, GRAPHS = (1, 3, 10, 30, 100, 300, 1000, 3000), 100

args = parser(__doc__).parse_args()
rng = np.random.default_rng(1)
models = {
    "ER": [npt.Graph(nx.fast_gnp_random_graph(300, 3 / 299, seed=s)) for s in range(GRAPHS)],
    "BA": [npt.Graph(nx.barabasi_albert_graph(300, 3, seed=s)) for s in range(GRAPHS)],
}


def drift(graph: npt.Graph, preserve_degrees: bool) -> np.ndarray:
    copies = [npt.rewire(graph, n, preserve_degrees=preserve_degrees, rng=rng) for n in CHANGES]
    return npt.pairwise_divergence([graph], copies)[0]


figure = Figure((10, 3.5), layout="constrained")
rows = []
for ax, (model, graphs) in zip(figure.subplots(1, 2), models.items(), strict=True):
    for kind, preserve_degrees in (("random", False), ("degree-preserving", True)):
        values = np.array([drift(graph, preserve_degrees) for graph in graphs])
        rows.append((f"{model}, {kind}", *values.mean(0)))
        ax.errorbar(CHANGES, values.mean(0), values.std(0), marker="o", capsize=3, label=kind)
    ax.set(
        title=model, xscale="log", xlabel="Rewirings", ylabel="Portrait divergence", ylim=(0, 0.7)
    )
    ax.legend(frameon=False, loc="upper left")
print_table(["Rewirings", *map(str, CHANGES)], rows, digits=2)
save(figure, args.out / "rewiring.png")
