"""The portraits of four kinds of network, each of 10,000 nodes."""

import networkx as nx
from common import parser, print_table, save
from matplotlib import rcParams
from matplotlib.figure import Figure

import netportrait as npt

args = parser(__doc__).parse_args()
graphs = {
    "Random": nx.gnm_random_graph(10_000, 15_000, seed=1),
    "Scale-free": nx.barabasi_albert_graph(10_000, 2, seed=1),
    "Small-world": nx.watts_strogatz_graph(10_000, 4, 0.01, seed=1),
    "Geometric": nx.random_geometric_graph(10_000, 0.016, seed=1),
}
portraits = dict(zip(graphs, npt.portraits(graphs), strict=True))
print_table(["Network", "Diameter"], [(name, p.diameter) for name, p in portraits.items()])

rcParams["font.size"] = 14
figure = Figure((14, 4.4), layout="constrained")
axes = figure.subplots(1, len(portraits))
for ax, (name, portrait) in zip(axes, portraits.items(), strict=True):
    # The graphs are equally large, so one colour bar serves all.
    npt.plot.portrait(portrait, log_k=False, colorbar=ax is axes[-1], cmap="magma_r", ax=ax)
    ax.set(title=name, xlabel="", ylabel="")
    ax.spines[["top", "right"]].set_visible(False)
axes[0].set_ylabel(r"Distance, $\ell$")
figure.supxlabel("Nodes at that distance, $k$", size="medium")
save(figure, args.out / "portraits.png")
