"""A first study: can portraits tell apart three kinds of network of one size and density?"""

import networkx as nx
from common import parser, print_table, save
from matplotlib.figure import Figure

import netportrait as npt

args = parser(__doc__).parse_args()
graphs, kinds = [], []
for seed in range(20):
    graphs.append(nx.gnm_random_graph(200, 600, seed))
    graphs.append(nx.watts_strogatz_graph(200, 6, 0.5, seed))
    graphs.append(nx.barabasi_albert_graph(200, 3, seed))
    kinds += ["random", "small-world", "scale-free"]

result = npt.group_test(graphs, kinds, rng=1)
print_table(["Networks", "R²", "p"], [(len(graphs), result.r_squared, result.pvalue)])
figure = Figure((7.5, 3.8), layout="constrained")
npt.plot.group_test(result, ax=figure.add_subplot())
save(figure, args.out / "first-study.png")
