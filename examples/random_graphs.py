"""Bagrow and Bollt, Fig. 2: divergences within and between ER and BA graphs of mean degree 6."""

import networkx as nx
import numpy as np
from common import parser, print_table, save
from matplotlib.figure import Figure

import netportrait as npt

SIZES, GRAPHS = (100, 300, 1000), 50

args = parser(__doc__).parse_args()
figure = Figure((11, 3.2), layout="constrained")
rows = []
for ax, n in zip(figure.subplots(1, len(SIZES)), SIZES, strict=True):
    er = npt.portraits(nx.fast_gnp_random_graph(n, 6 / (n - 1), seed=s) for s in range(GRAPHS))
    ba = npt.portraits(nx.barabasi_albert_graph(n, 3, seed=s) for s in range(GRAPHS))
    for measure in ("js", "js-2018"):
        pairs = {
            "ER, ER": npt.pairwise_divergence(er, condensed=True, measure=measure),
            "BA, BA": npt.pairwise_divergence(ba, condensed=True, measure=measure),
            "ER, BA": npt.pairwise_divergence(er, ba, measure=measure).ravel(),
        }
        spans = [f"{np.median(d):.2f} ({d.min():.2f} to {d.max():.2f})" for d in pairs.values()]
        rows.append((n, measure, *spans))
        if measure == "js":
            for name, values in pairs.items():
                ax.hist(values, np.linspace(0, 0.8, 65), density=True, alpha=0.7, label=name)
    ax.set(title=f"{n} nodes", xlabel="Portrait divergence", ylabel="Density")
    ax.legend(frameon=False)
print_table(["Nodes", "Measure", *pairs], rows)
save(figure, args.out / "random-graphs.png")
