"""Hébert-Dufresne et al.: the ensembles of a Cayley tree, and a sample of each model."""

from math import factorial, log, prod

import networkx as nx
import numpy as np
from common import draw, parser, print_table, save, to_networkx
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from networkx.algorithms.isomorphism import tree_isomorphism

import netportrait as npt

SAMPLES = 100

args = parser(__doc__).parse_args()
# Nodes 1 to 3 hang on the root, and each later pair on the next node: 6 generations.
tree = npt.Graph.from_edges([(max(0, node // 2 - 1), node) for node in range(1, 190)])
layer = npt.onion_decomposition(tree).layer
selection = npt.select_model(tree)


def show(graph: nx.Graph, name: str, ax: Axes) -> None:
    """Draw the largest component, with each node coloured by its layer in the tree."""
    part = graph.subgraph(max(nx.connected_components(graph), key=len))
    draw(part, ax, node_color=layer[list(part)], vmin=1, vmax=layer.max(), node_size=18)
    ax.set_title(f"{name}: {len(part)} of {len(graph)} nodes")


figure = Figure((11, 7.4), layout="constrained")
first, *others = figure.subplots(2, 3).flat
original = to_networkx(tree)
show(original, "Cayley tree", first)
rows = []
for ax, model in zip(others, ("er", "cm", "ccm", "lcm", "lccm"), strict=True):
    samples = [to_networkx(graph) for graph in npt.sample(tree, model, size=SAMPLES, rng=1)]
    copies = sum(nx.is_tree(g) and bool(tree_isomorphism(g, original)) for g in samples)
    bits = npt.ensemble_size(tree, model).log2()
    rows.append((model, bits, bits * log(2), selection[model].total, f"{copies} of {SAMPLES}"))
    show(samples[0], model.upper(), ax)
print_table(["Model", "log₂ Ω", "ln Ω", "Total bits", "Samples isomorphic to the tree"], rows, 2)
save(figure, args.out / "samples.png")

# The root's 3 branches can be permuted, and so can the 2 of each of the 93 other inner nodes.
labellings = prod(map(factorial, np.bincount(layer))) // (factorial(3) * 2**93)
print("Ω of the LCM is the number of labellings:", npt.ensemble_size(tree, "lcm") == labellings)
