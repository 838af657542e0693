"""Hébert-Dufresne et al., Tables 1 and 2 and Fig. 6: which model compresses real networks best."""

import numpy as np
from common import parser, print_table, save
from matplotlib.figure import Figure

import netportrait as npt

MODELS = ("cm", "ccm", "lcm", "lccm")
BIOLOGICAL = ("brain", "ecology", "genetic", "protein")
SHOWN = {
    "Karate club": "social__karate",
    "Dolphins": "animal__dolphins",
    "Everglades food web": "ecology__Everglades",
    "Protein interactions": "protein__moreno_propro",
    "Paris metro": "transport__Paris-2009-adjacency",
    "US power grid": "power__power-US-Grid",
    "Autonomous systems": "internet__as20000102",
    "Caltech Facebook": "online__socfb-Caltech36",
}

args = parser(__doc__, data=True).parse_args()
corpus = npt.read_graphs(args.data / "corpus")

sizes, factors = [], []
for name, stem in SHOWN.items():
    if graph := corpus.get(f"{stem}.edges.gz"):
        selection = npt.select_model(graph, models=MODELS)
        lengths = [selection[model] for model in ("er", *MODELS)]
        sizes.append((name, graph.num_nodes, graph.num_edges, *(x.entropy for x in lengths)))
        factors.append((name, *(x.compression_factor for x in lengths), selection.best))
print_table(["log₂ Ω", "Nodes", "Edges", "er", *MODELS], sizes, digits=0)
print_table(["Compression factor", "er", *MODELS, "Best"], factors)

degree = np.array([2 * graph.num_edges / graph.num_nodes for graph in corpus.values()])
groups = {
    "All": degree >= 0,
    "Mean degree below 10": degree < 10,
    "Mean degree 10 or more": degree >= 10,
    "Biological and ecological": np.array([name.startswith(BIOLOGICAL) for name in corpus]),
}
figure = Figure((11, 4), layout="constrained")
rows = []
for ax, method in zip(figure.subplots(1, 2, sharey=True), ("default", "mean-field"), strict=True):
    selections = [
        npt.select_model(g, models=MODELS, mean_field=method == "mean-field")
        for g in corpus.values()
    ]
    best = np.array([s.best for s in selections])
    factor = np.array([s[s.best].compression_factor for s in selections])
    er_wins = np.array([s.baseline.total < s[s.best].total for s in selections])
    for group, chosen in groups.items():
        if chosen.any():
            shares = [wins[chosen].mean() for wins in (*(best == m for m in MODELS), er_wins)]
            rows.append((f"{group}, {method}", chosen.sum(), *(f"{x:.0%}" for x in shares)))
    for model, marker in zip(MODELS, "os^D", strict=True):
        ax.scatter(
            degree[best == model], factor[best == model], 22, marker=marker, label=model.upper()
        )
    ax.axvline(10, color="grey", linewidth=0.8, linestyle=":")
    ax.set(
        title=method.capitalize(), xscale="log", xlabel="Mean degree", ylabel="Compression factor"
    )
    ax.legend(title="Best model", frameon=False)
print_table(["Best model", "Networks", *MODELS, "er is shorter still"], sorted(rows))
save(figure, args.out / "best-model.png")
