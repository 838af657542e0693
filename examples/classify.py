"""Classify MUTAG and PROTEINS from the divergence matrix, beside simpler baselines."""

from functools import partial

import numpy as np
from common import parser, print_table, save
from matplotlib.figure import Figure
from scipy.spatial.distance import cdist
from sklearn.model_selection import (
    GridSearchCV,
    RepeatedStratifiedKFold,
    StratifiedKFold,
    cross_val_score,
)
from sklearn.svm import SVC

import netportrait as npt

GAMMAS, PENALTIES = (0.001, 0.01, 0.1, 1, 10), (1, 10, 100)


def look_up(kernel: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    return kernel[np.ix_(rows.ravel().astype(int), columns.ravel().astype(int))]


def accuracies(
    distances: np.ndarray, classes: np.ndarray, outer: RepeatedStratifiedKFold
) -> np.ndarray:
    """The percent right in each test fold. Gamma and C are chosen within its training folds."""
    kernels = [partial(look_up, np.exp(-gamma * distances)) for gamma in GAMMAS]
    inner = StratifiedKFold(3, shuffle=True, random_state=0)
    search = GridSearchCV(SVC(), {"kernel": kernels, "C": PENALTIES}, cv=inner)
    # To scikit-learn, a graph is its row number.
    return 100 * cross_val_score(search, np.arange(len(classes))[:, None], classes, cv=outer)


def squared_distances(counts: np.ndarray) -> np.ndarray:
    return cdist(np.sqrt(counts), np.sqrt(counts), "sqeuclidean")


arguments = parser(__doc__, data=True)
arguments.add_argument("--folds", type=int, default=10, help="test folds in a round")
arguments.add_argument("--repeats", type=int, default=3, help="rounds of cross-validation")
args = arguments.parse_args()
folds = RepeatedStratifiedKFold(n_splits=args.folds, n_repeats=args.repeats, random_state=0)

figure = Figure((10, 2.6), layout="constrained")
rows = []
for ax, name in zip(figure.subplots(1, 2, sharey=True), ("MUTAG", "PROTEINS"), strict=True):
    folder = args.data / "collections" / name
    portraits = npt.portraits(npt.read_graphs(folder))
    classes = np.loadtxt(folder / f"{name}_graph_labels.txt", int)
    degrees = [portrait.degree_counts() for portrait in portraits]
    width = max(map(len, degrees))
    histograms = np.array([np.pad(counts, (0, width - len(counts))) for counts in degrees])
    methods = {
        "Portrait divergence": npt.pairwise_divergence(portraits),
        "Degree histogram": squared_distances(histograms),
        "Number of nodes": squared_distances(histograms.sum(1, keepdims=True)),
    }
    scores = np.array([accuracies(matrix, classes, folds) for matrix in methods.values()])
    majority = 100 * np.unique_counts(classes).counts.max() / len(classes)
    rows.append(
        (name, len(classes), *(f"{s.mean():.1f} ± {s.std():.1f}" for s in scores), majority)
    )
    ax.errorbar(scores.mean(1), list(methods), xerr=scores.std(1), fmt="o", capsize=4)
    ax.axvline(majority, color="grey", linestyle=":")
    ax.set(title=name, xlabel="Accuracy (%); dotted: the larger class", ylim=(2.5, -0.5))
print_table(["Accuracy (%)", "Graphs", *methods, "Larger class"], rows, digits=1)
save(figure, args.out / "classification.png")
