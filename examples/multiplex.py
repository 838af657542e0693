"""Bagrow and Bollt, Fig. 4: the layers of the Arabidopsis and C. elegans multiplex networks."""

from itertools import combinations

from common import parser, print_table, save
from matplotlib.figure import Figure

import netportrait as npt

LAYERS = {
    "arabidopsis_genetic": [
        "direct", "physical", "additive", "suppressive", "synthetic", "association",
        "colocalization",
    ],
    "celegans_connectome": ["electrical", "monadic", "polyadic"],
}  # fmt: skip

args = parser(__doc__, data=True).parse_args()
results = {}
for network in LAYERS:
    file = args.data / f"multiplex/{network}_multiplex.edges"
    layers = npt.portraits(npt.read_graphs(file, by="layer", columns="layer,source,target,weight"))
    results[network] = {m: npt.pairwise_divergence(layers, measure=m) for m in ("js", "js-2018")}

figure = Figure((10, 8), layout="constrained")
columns = figure.subplots(2, 2).T
for axes, names, matrices in zip(columns, LAYERS.values(), results.values(), strict=True):
    for ax, (measure, matrix) in zip(axes, matrices.items(), strict=True):
        npt.plot.matrix(matrix, names, measure=measure, ax=ax)
    rows = [
        (f"{names[i]}, {names[j]}", *(matrix[i, j] for matrix in matrices.values()))
        for i, j in combinations(range(len(names)), 2)
    ]
    print_table(["Layers", *matrices], rows)
columns[0, 0].set_title("Arabidopsis")
columns[1, 0].set_title("C. elegans")
save(figure, args.out / "multiplex.png")
