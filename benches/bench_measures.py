"""What each measure can tell apart; vectors; and estimates from samples of sources."""

import runpy
import tempfile
from functools import partial
from itertools import combinations
from pathlib import Path

import networks
import networkx as nx
import numpy as np
import rustworkx as rx
from harness import against, best_time, case, duration, header, row, shared_data, time_and_peak
from scipy.spatial.distance import pdist, squareform
from scipy.stats import spearmanr
from sklearn.metrics import average_precision_score, roc_auc_score
from sklearn.neighbors import NearestNeighbors

import netportrait
from netportrait import (
    Graph,
    embed,
    estimate_divergence,
    pairwise_divergence,
    portrait,
    portrait_divergence,
    portraits,
)
from netportrait.sklearn import PortraitVectorizer

CHOICES = {
    "js": {},
    "js, resolution 8": {"resolution": 8},
    "ks": {"measure": "ks"},
    "cramer": {"measure": "cramer"},
}


def random_graph(nodes, degree, seed):
    return rx.undirected_gnm_random_graph(nodes, round(nodes * degree / 2), seed=seed)


def geometric(nodes, degree, seed):
    return rx.random_geometric_graph(nodes, (degree / nodes / np.pi) ** 0.5, seed=seed)


def blocks(mixing, seed):
    inside, between = 10 * (1 - mixing) / 99, 10 * mixing / 300
    return nx.planted_partition_graph(4, 100, inside, between, seed=seed)


def gaps(values):
    return pdist(np.reshape(values, (-1, 1)).astype(float))


def separation(make, first, second):
    """The chance that two graphs of different kinds lie further apart than two of one kind."""
    graphs = [make(value, seed) for seed, value in enumerate([first, second] * 30)]
    return graphs, partial(roc_auc_score, gaps(np.arange(60) % 2))


def rank_correlation(graphs, values):
    return graphs, lambda distances: spearmanr(distances, gaps(values)).statistic


def explained(groups):
    """The share of the squared distances that the groups explain."""

    def score(distances):
        squares, sizes = squareform(distances**2), np.sum(groups == groups[:, None], axis=1)
        within = (squares * (groups == groups[:, None]) / sizes).sum()
        return 1 - within / (squares.sum() / len(groups))

    return score


def generators():
    """Six generators at mixed sizes and densities, and how well each graph finds its own kind."""
    makers = [
        random_graph,
        geometric,
        lambda n, degree, seed: rx.barabasi_albert_graph(n, degree // 2, seed=seed),
        lambda n, degree, seed: nx.watts_strogatz_graph(n, degree, 0.1, seed=seed),
        lambda n, degree, seed: nx.random_regular_graph(degree, n, seed=seed),
        lambda n, degree, seed: nx.powerlaw_cluster_graph(n, degree // 2, 0.7, seed=seed),
    ]
    shapes = [(n, degree) for n in (100, 300, 1000) for degree in (4, 8, 16)]
    graphs = [make(*shape, seed) for make in makers for seed, shape in enumerate(shapes)]
    same = gaps(np.arange(len(graphs)) // len(shapes)) == 0
    return graphs, lambda distances: average_precision_score(same, -distances)


def tasks():
    large = portrait(random_graph(30_000, 6, 0))
    for degree in (6, 12, 30):
        other = random_graph(30_000, degree, 1)
        yield f"Random, 30,000 nodes: degree 6 against {degree}", [large, other], max
    small = random_graph(1000, 6, 1)
    yield "Random, 1,000 nodes, against 2,000", [small, random_graph(2000, 6, 2)], max
    yield "Random against scale-free, 1,000 nodes", [small, networks.ba(1000)], max
    yield "AUC: random, degree 6 or 6.2", *separation(partial(random_graph, 400), 6, 6.2)
    yield "AUC: geometric, degree 8 or 9", *separation(partial(geometric, 400), 8, 9)
    yield "AUC: four blocks, mixing 0.2 or 0.3", *separation(blocks, 0.2, 0.3)
    degrees = np.geomspace(2, 60, 30)
    graphs = [random_graph(1000, degree, seed) for seed, degree in enumerate(degrees)]
    yield "Rank correlation with the gap in log degree", *rank_correlation(graphs, np.log(degrees))
    yield "Average precision: six generators", *generators()
    if path := shared_data("corpus"):
        graphs = list(netportrait.read_graphs(path, directed=False, weight=False).values())
        ready, sizes = portraits(graphs), np.log([graph.num_nodes for graph in graphs])
        yield "Corpus: rank correlation with the gap in log size", *rank_correlation(ready, sizes)
        yield "Corpus: share of pairs above 0.9", ready, lambda distances: np.mean(distances > 0.9)
    if path := shared_data("connectomes/mice.npz"):
        mice = np.load(path)
        matrices = [upper + upper.T for upper in mice["upper"]]
        ready = portraits(matrices, weight=True, reciprocal=True)
        yield "Mouse connectomes: R² of the genotype", ready, explained(mice["genotype"])


@case
def choosing_a_measure():
    """Values of the measures, and how well they serve some tasks."""
    header("Task", *CHOICES)
    for name, graphs, score in tasks():
        compare = partial(pairwise_divergence, portraits(graphs), condensed=True)
        row(name, *(f"{score(compare(**options)):.3f}" for options in CHOICES.values()))


def standard_sets():
    for name in ["ENZYMES", "IMDB-BINARY", "PROTEINS", "NCI1"]:
        if path := shared_data(f"collections/standard/{name}.edges.csv.gz"):
            yield name, list(netportrait.read_graphs(path, by="graph").values())


@case
def vectors():
    """From ready graphs to vectors, against NetLSD in NumPy; and their distances over Cramér's."""
    heat_trace = runpy.run_path(Path(__file__).parent / "../examples/baselines.py")["heat_trace"]
    header("Set", "Columns", "embed", "PortraitVectorizer", "NetLSD", "Median ratio", "1% below")
    for name, graphs in standard_sets():
        ours = best_time(partial(PortraitVectorizer().fit_transform, graphs), 0.2)
        peer = best_time(lambda graphs=graphs: [heat_trace(graph) for graph in graphs])
        exact = pairwise_divergence(graphs, measure="cramer", condensed=True)
        found = embed(graphs)
        ratios = pdist(found)[exact > 0] / exact[exact > 0]
        quantiles = (f"{value:.3f}" for value in np.quantile(ratios, [0.5, 0.01]))
        plain = best_time(partial(embed, graphs), 0.2)
        row(name, found.shape[1], duration(plain), duration(ours), against(peer, ours), *quantiles)


@case
def search():
    """The five nearest among 100,000 random graphs of 20 to 60 nodes, from one graph."""
    shapes = np.random.default_rng(0).integers([20, 3], [61, 9], (100_001, 2)).tolist()
    graphs = (random_graph(*shape, seed) for seed, shape in enumerate(shapes))
    query, library = Graph(next(graphs)), portraits(graphs)
    vectorizer = PortraitVectorizer()
    index = NearestNeighbors(n_neighbors=5).fit(vectorizer.fit_transform(library))
    ways = {
        "Vectors and NearestNeighbors": lambda: index.kneighbors(vectorizer.transform([query])),
        "pairwise_divergence, cramer": lambda: pairwise_divergence(
            [query], library, measure="cramer"
        ),
        "pairwise_divergence, js": lambda: pairwise_divergence([query], library),
    }
    header("Way", "One query")
    for name, call in ways.items():
        row(name, duration(best_time(call)))


def estimated_pairs():
    er, ba = networks.er(30_000, 1, 6), networks.ba(30_000, 1)
    pairs = {
        "A scale-free graph and itself": (ba, ba),
        "Two random graphs": (er, networks.er(30_000, 2, 6)),
        "Random, degree 6 and 7": (er, networks.er(30_000, 2, 7)),
        "Random and scale-free": (er, ba),
        "Two small-world graphs": (networks.small_world(30_000), networks.small_world(30_000, 2)),
    }
    names = ["as-22july06.gml.gz", "email-Enron.edges.gz", "hep-th.gml.gz"]
    real = {name.split(".")[0]: networks.public(name) for name in names}
    if all(real.values()):
        pairs |= {f"{a} and {b}": (real[a], real[b]) for a, b in combinations(real, 2)}
        pairs["email-Enron and itself"] = (real["email-Enron"],) * 2
    return {name: tuple(map(Graph, pair)) for name, pair in pairs.items()}


@case
def coverage(draws=100):
    """How often the 95% interval of `estimate_divergence` holds the exact value."""
    header("Graphs", "Exact", "Tolerance", "Median sources", "RMS error", "Covered")
    for name, (a, b) in estimated_pairs().items():
        exact = portrait_divergence(a, b, measure="cramer")
        for tolerance in (0.05, 0.02):
            found = [estimate_divergence(a, b, tolerance=tolerance, rng=i) for i in range(draws)]
            low, high = np.transpose([estimate.confidence_interval for estimate in found])
            error = np.sqrt(np.mean([(estimate.value - exact) ** 2 for estimate in found]))
            sources = int(np.median([estimate.sources for estimate in found]))
            covered = f"{np.mean((low <= exact) & (exact <= high)):.0%}"
            row(name, f"{exact:.3f}", tolerance, sources, f"{error:.4f}", covered)


@case
def sampling_bias(draws=20):
    """The exact value, and the mean error of a value from 512 sources of each graph."""
    coarse = ["js", "hellinger", "total-variation"]
    choices = [{"measure": measure, "resolution": 8} for measure in coarse] + [CHOICES["cramer"]]
    header("Graphs", *coarse, "cramer")
    for name, (a, b) in estimated_pairs().items():
        whole, first = portraits([a, b]), partial(portrait, a, sources=512)
        drawn = [(first(rng=i), portrait(b, sources=512, rng=draws + i)) for i in range(draws)]
        cells = []
        for options in choices:
            exact = portrait_divergence(*whole, **options)
            mean = np.mean([portrait_divergence(*pair, **options) for pair in drawn])
            cells.append(f"{exact:.3f} {mean - exact:+.3f}")
        row(name, *cells)


@case
def files_to_interval(nodes=10**7):
    """Two random graphs with mean degree 10 and 12, from edge lists to an interval."""
    import polars

    with tempfile.TemporaryDirectory() as folder:
        paths = [f"{folder}/{name}.edges" for name in "ab"]
        for seed, (path, degree) in enumerate(zip(paths, [10, 12], strict=True)):
            edges = np.random.default_rng(seed).integers(nodes, size=(nodes * degree // 2, 2))
            polars.from_numpy(edges).write_csv(path, separator=" ", include_header=False)
        call = f"estimate_divergence(*map(read_graph, {paths}), rng=1)"
        seconds, megabytes = time_and_peak("from netportrait import *", call)
        on_disk = sum(Path(path).stat().st_size for path in paths) / 1e6
    header("Nodes", "Files", "Time", "Peak memory")
    row(f"{nodes:,}", f"{on_disk:.0f} MB", duration(seconds), f"{megabytes:.0f} MB")
