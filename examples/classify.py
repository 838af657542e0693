"""Classify four standard sets of graphs by their portrait vectors, beside simpler descriptions."""

import csv

import numpy as np
from baselines import degree_histogram, heat_trace
from common import parser, print_table, save
from matplotlib.figure import Figure
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import RepeatedStratifiedKFold, cross_val_score
from sklearn.pipeline import make_pipeline

import netportrait as npt
from netportrait.sklearn import PortraitVectorizer

SETS = ["ENZYMES", "IMDB-BINARY", "PROTEINS", "NCI1"]

arguments = parser(__doc__, data=True)
arguments.add_argument("--sets", nargs="+", default=SETS, help="which sets to classify")
arguments.add_argument("--folds", type=int, default=10, help="test folds in a round")
arguments.add_argument("--repeats", type=int, default=1, help="rounds of cross-validation")
arguments.add_argument("--trees", type=int, default=200, help="trees in the forest")
args = arguments.parse_args()
folds = RepeatedStratifiedKFold(n_splits=args.folds, n_repeats=args.repeats, random_state=0)
forest = RandomForestClassifier(args.trees, random_state=0)

figure = Figure((10, 2.6), layout="constrained")
table: dict[str, list[str]] = {}
axes = figure.subplots(1, len(args.sets), sharey=True, squeeze=False)[0]
for ax, name in zip(axes, args.sets, strict=True):
    folder = args.data / "collections/standard"
    found = npt.read_graphs(folder / f"{name}.edges.csv.gz", by="graph")
    with open(folder / f"{name}.classes.csv", newline="") as file:
        class_of = {row["graph"]: row["class"] for row in csv.DictReader(file)}
    graphs, classes = list(found.values()), [class_of[str(key)] for key in found]
    sizes = [[graph.num_nodes, graph.num_edges] for graph in graphs]
    methods = {
        "Portrait vectors": (make_pipeline(PortraitVectorizer(), forest), graphs),
        "Degree histogram": (forest, degree_histogram(graphs)),
        "NetLSD, heat trace": (forest, [heat_trace(graph) for graph in graphs]),
        "Numbers of nodes and edges": (forest, sizes),
        "The largest class": (DummyClassifier(), sizes),
    }
    scores = 100 * np.array([cross_val_score(*m, classes, cv=folds) for m in methods.values()])
    for method, score in zip(methods, scores, strict=True):
        table.setdefault(method, []).append(f"{score.mean():.1f} ± {score.std():.1f}")
    ax.errorbar(scores.mean(1), list(methods), xerr=scores.std(1), fmt="o", capsize=4)
    ax.set(title=name, xlabel="Accuracy (%)", ylim=(len(methods) - 0.5, -0.5))
print_table(["Accuracy (%)", *args.sets], [(method, *row) for method, row in table.items()])
save(figure, args.out / "classification.png")
