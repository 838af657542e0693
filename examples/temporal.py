"""Bagrow and Bollt, Figs. 5 to 7, on the contacts in a hospital ward: time and weights."""

import numpy as np
from common import draw, parser, print_table, save, to_networkx
from matplotlib.figure import Figure
from scipy.spatial.distance import squareform
from scipy.stats import spearmanr

import netportrait as npt

# The record starts on a Monday at 13:00. Its last hour, past four whole days, is left out.
DAYS, PARTS = ("Mon", "Tue", "Wed", "Thu", "Fri"), ("am", "pm", "night")
NAMES = [f"{day} {part}" for day in DAYS for part in PARTS][1:-2]
BINS = (100, 50, 20, 10)

args = parser(__doc__, data=True).parse_args()
file = args.data / "temporal/hospital_lyon_contacts.dat.gz"
# An edge's length is 1 over the number of 20-second contacts.
options = {"columns": "time,source,target", "combine": "count", "reciprocal": True}
shifts = list(npt.read_graphs(file, by="time", window="8h", **options).values())[: len(NAMES)]

unweighted = npt.pairwise_divergence(shifts, weight=False)
figure = Figure((13, 4), layout="constrained")
sizes, drift, matrix = figure.subplots(1, 3)
sizes.plot(NAMES, [shift.num_edges for shift in shifts], "o-", label="Edges")
sizes.plot(NAMES, [shift.num_nodes for shift in shifts], "o-", label="Nodes")
sizes.tick_params("x", rotation=90)
sizes.set(title="Size", ylim=(0, 380))
sizes.legend(ncols=2, loc="upper left", frameon=False)
npt.plot.series(unweighted[0], NAMES, ax=drift).set_title("From the first shift")
npt.plot.matrix(unweighted, NAMES, ax=matrix).set_title("All pairs, unweighted")
save(figure, args.out / "temporal.png")

weighted = {bins: npt.pairwise_divergence(shifts, bins=bins) for bins in BINS}
figure = Figure((9, 7), layout="constrained")
for ax, (bins, values) in zip(figure.subplots(2, 2).flat, weighted.items(), strict=True):
    npt.plot.matrix(values, NAMES, ax=ax).set_title(f"{bins} bins")
save(figure, args.out / "temporal-weighted.png")

is_night = np.array(["night" in name for name in NAMES], int)
nights = np.add.outer(is_night, is_night)[np.triu_indices(len(NAMES), 1)]
finest = squareform(weighted[BINS[0]])
rows = []
for name, values in {"unweighted": unweighted, **{f"{b} bins": weighted[b] for b in BINS}}.items():
    pairs = squareform(values)
    means = [pairs[nights == count].mean() for count in (0, 1, 2)]
    ranks = [spearmanr(pairs[kept], finest[kept]).statistic for kept in (nights >= 0, nights == 0)]
    rows.append((name, *means, *ranks))
header = [
    "Portraits",
    "Day, day",
    "Day, night",
    "Night, night",
    "Correlation, all",
    "Correlation, day",
]
print_table(header, rows, digits=2)

ward = npt.read_graph(file, **options)
portrait = npt.portrait(ward, bins=20)
figure = Figure((12, 3.6), layout="constrained")
drawing, lengths, picture = figure.subplots(1, 3)
draw(to_networkx(ward), drawing)
counts = portrait.path_length_counts()
lengths.plot(portrait.bin_edges, np.append(0, counts.cumsum()) / counts.sum(), "o-", markersize=4)
lengths.set(xlabel="Path length (bin edges)", ylabel="Share of pairs up to that length")
npt.plot.portrait(portrait, ax=picture)
save(figure, args.out / "weighted-portrait.png")
