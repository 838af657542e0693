"""Bagrow and Bollt, Fig. 1: three networks and their portraits, and two graphs that share one."""

import networkx as nx
from common import draw, parser, print_table, save, to_networkx
from matplotlib.figure import Figure

import netportrait as npt

args = parser(__doc__, data=True).parse_args()
graphs = {
    "Random": nx.gnm_random_graph(115, 613, seed=1),
    "Lattice": nx.grid_2d_graph(11, 11),
    "Football": to_networkx(npt.read_graph(args.data / "formats/football.gml")),
}

figure = Figure((11, 6), layout="constrained")
rows = []
for (top, bottom), (name, graph) in zip(figure.subplots(2, 3).T, graphs.items(), strict=True):
    portrait = npt.portrait(graph)
    rows.append((name, len(graph), graph.number_of_edges(), portrait.diameter))
    draw(graph, top, None if name == "Lattice" else nx.spring_layout(graph, seed=1))
    top.set_title(name)
    npt.plot.portrait(portrait, ax=bottom)
print_table(["Network", "Nodes", "Edges", "Diameter"], rows)
save(figure, args.out / "first-portraits.png")

pair = nx.dodecahedral_graph(), nx.desargues_graph()
same_portrait = npt.portrait(pair[0]) == npt.portrait(pair[1])
print_table(
    ["Pair", "Isomorphic", "Equal portraits", "Divergence"],
    [
        (
            "Dodecahedron, Desargues",
            nx.is_isomorphic(*pair),
            same_portrait,
            npt.portrait_divergence(*pair),
        )
    ],
)
