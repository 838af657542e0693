"""How a portrait is made: one node's shells, and the cells that the node is counted in."""

import networkx as nx
import numpy as np
from common import parser, print_table, save
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

import netportrait as npt

POSITIONS = {
    "A": (0, 1), "B": (1, 1.9), "C": (1, 0.1), "D": (2, 2.3), "E": (2, 1.2), "F": (2, 0),
    "G": (3, 1.7), "H": (3, 0.4),
}  # fmt: skip
EDGES = ["AB", "AC", "BC", "BD", "BE", "CF", "DG", "EF", "EG", "FH"]
SHELL_COLOURS = ["#d55e00", "#e69f00", "#009e73", "#0072b2"]

args = parser(__doc__).parse_args()
graph = nx.Graph(map(tuple, EDGES))
shells = list(nx.bfs_layers(graph, "A"))
counts = npt.portrait(graph).to_numpy()
header = ["Distance", *(f"k = {k}" for k in range(counts.shape[1]))]
print_table(header, [(distance, *row) for distance, row in enumerate(counts)])

figure = Figure((12, 3.9), layout="constrained")
whole, around, table = figure.subplots(1, 3, width_ratios=(1, 1.15, 1.1))
style = {"node_size": 620, "edge_color": "#80868b", "width": 1.4, "font_size": 13}
nx.draw_networkx(graph, POSITIONS, ax=whole, node_color="#dadce0", **style)

colour_of = {node: SHELL_COLOURS[far] for far, shell in enumerate(shells) for node in shell}
colours = [colour_of[node] for node in graph]
nx.draw_networkx(graph, POSITIONS, ax=around, node_color=colours, font_color="white", **style)
for distance, (shell, colour) in enumerate(zip(shells, SHELL_COLOURS, strict=True)):
    around.axvspan(distance - 0.4, distance + 0.4, color=colour, alpha=0.12, lw=0, zorder=0)
    text = f"$\\ell = {distance}$\n$k = {len(shell)}$"
    around.text(distance, -0.62, text, ha="center", va="center", size=13)
for ax in (whole, around):
    ax.set(xlim=(-0.5, 3.5), ylim=(-1, 2.7))
    ax.set_axis_off()

table.imshow(counts > 0, "Greys", vmin=0, vmax=5, aspect="auto")
for (distance, k), nodes in np.ndenumerate(counts):
    table.text(k, distance, nodes, ha="center", va="center", size=13, color="k" if nodes else "0.7")
# A has no nodes at distances past its last shell, and is counted there too.
for distance in range(len(counts)):
    is_shell = distance < len(shells)
    k, colour = (len(shells[distance]), SHELL_COLOURS[distance]) if is_shell else (0, "#5f6368")
    table.add_patch(Rectangle((k - 0.44, distance - 0.43), 0.88, 0.86, fill=False, ec=colour, lw=3))
table.set(xticks=range(counts.shape[1]), yticks=range(len(counts)))
table.set_xlabel("Nodes at that distance, $k$", size=12)
table.set_ylabel(r"Distance, $\ell$", size=12)

whole.set_title("1. A graph", size=13)
around.set_title("2. The shells around node A", size=13)
table.set_title("3. The portrait counts all 8 nodes.\nA is counted in the marked cells", size=13)
save(figure, args.out / "what-is-a-portrait.png")
