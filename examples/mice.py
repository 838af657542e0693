"""A group study of 32 mouse connectomes: do four genotypes differ, and in which regions?"""

import numpy as np
from common import parser, print_table, save
from matplotlib.figure import Figure

import netportrait as npt

args = parser(__doc__, data=True).parse_args()
mice = np.load(args.data / "connectomes/mice.npz")
genotypes, regions = mice["genotype"], mice["region"]
# Weights count streamlines, so they are strengths.
graphs = [npt.Graph(upper + upper.T, weight=True, reciprocal=True) for upper in mice["upper"]]
thinned = [npt.Graph(graph, density=0.1) for graph in graphs]

tests = {
    "Weighted": npt.group_test(graphs, genotypes, rng=1),
    "Unweighted, at density 0.1": npt.group_test(thinned, genotypes, weight=False, rng=1),
}
rows = [
    (name, f"{test.statistic:.1f}", test.r_squared, test.pvalue) for name, test in tests.items()
]
print_table(["Networks", "F", "R²", "p"], rows)

rows = []
for other in ("B6", "DBA2", "CAST"):
    (kept,) = np.isin(genotypes, ["BTBR", other]).nonzero()
    nodes = npt.node_test([graphs[mouse] for mouse in kept], genotypes[kept], rng=1)
    ranking = regions[np.argsort(-nodes.r_squared)]
    first, second = np.flatnonzero(ranking == "Corpus_Callosum") + 1
    rows.append((other, f"{first} and {second}"))
print_table(["BTBR against", "Ranks of the corpus callosum"], rows)

figure = Figure((11, 4.6), layout="constrained")
left, right = figure.subplots(1, 2)
distances = tests["Weighted"].distances
npt.plot.matrix(distances, groups=genotypes, dendrogram=True, measure="cramer", ax=left)
npt.plot.group_test(tests["Weighted"], ax=right)
save(figure, args.out / "mice.png")
