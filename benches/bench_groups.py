"""Tests of groups beside scikit-bio's PERMANOVA, tests of nodes, and the preparing of weights."""

from functools import partial

import numpy as np
import rustworkx as rx
from harness import against, best_time, case, duration, header, row, shared_data
from scipy.stats import rankdata
from skbio import DistanceMatrix
from skbio.stats.distance import permanova

import netportrait
from netportrait import Graph, group_test, node_test


def random_graphs(count, nodes=50):
    return [Graph(rx.undirected_gnm_random_graph(nodes, 3 * nodes, seed=i)) for i in range(count)]


@case
def permanova_of_a_matrix():
    """999 permutations on one matrix of Cramér distances. Both give the same F.

    scikit-bio runs on Numba if that is installed, and else on Cython.
    The last column is the whole of `group_test`, from graphs of 50 nodes.
    """
    header("graphs", "groups", "netportrait", "one thread", "scikit-bio", "from the graphs")
    for count, kinds in [
        (32, 4),
        (280, 2),
        (1000, 2),
        (1000, 4),
        (1000, 8),
        (1000, 100),
        (3000, 3),
    ]:
        graphs, groups = random_graphs(count), np.arange(count) % kinds
        distances = netportrait.pairwise_divergence(graphs, measure="cramer")
        test = partial(group_test, distances, groups, measure="precomputed", rng=1)
        peer = partial(permanova, DistanceMatrix(distances), groups, seed=1, engine="fast")
        np.testing.assert_allclose(test().statistic, peer(permutations=0)["test statistic"], 1e-9)
        ours, alone = best_time(test, 0.2), best_time(partial(test, threads=1), 0.2)
        whole = best_time(partial(group_test, graphs, groups), 0.2)
        times = duration(ours), duration(alone), against(best_time(peer), ours), duration(whole)
        row(f"{count:,}", kinds, *times)


@case
def adjusted_tests():
    """999 permutations of 1,000 graphs in two groups, with what scikit-bio does not offer."""
    header("design", "time")
    distances = netportrait.pairwise_divergence(random_graphs(1000), measure="cramer")
    groups, pairs = np.arange(1000) % 2, np.arange(1000) // 2
    covariates = np.random.default_rng(1).normal(size=(1000, 3))
    designs = {
        "pairs": {"strata": pairs},
        "three covariates": {"covariates": covariates},
        "both": {"strata": pairs, "covariates": covariates},
    }
    for name, design in designs.items():
        test = partial(group_test, distances, groups, measure="precomputed", **design)
        row(name, duration(best_time(test)))


@case
def studies():
    """Whole studies with 999 permutations, beside the portraits alone."""
    header("networks", "portraits", "group_test", "node_test")
    collections = {"300 of 300 nodes": (random_graphs(300, 300), np.arange(300) % 2)}
    if path := shared_data("connectomes/mice.npz"):
        mice = np.load(path)
        graphs = [Graph(upper + upper.T, weight=True, reciprocal=True) for upper in mice["upper"]]
        collections["32 weighted mice of 332 nodes"] = graphs, mice["genotype"]
    for name, (graphs, groups) in collections.items():
        tests = (partial(test, graphs, groups) for test in (group_test, node_test))
        calls = [partial(netportrait.portraits, graphs), *tests]
        row(name, *(duration(best_time(call)) for call in calls))


def prepared_by_numpy(matrix, density):
    upper = np.triu_indices(len(matrix), 1)
    weights = abs(matrix[upper])
    kept = weights >= np.quantile(weights, 1 - density)
    result = np.zeros_like(matrix)
    result[upper[0][kept], upper[1][kept]] = kept.sum() / rankdata(weights[kept])
    return Graph(result + result.T, weight=True)


@case
def prepared_weights():
    """From correlations to a graph of ranked lengths, by our options and by hand."""
    header("nodes", "density", "netportrait", "NumPy and SciPy")
    how = {"weight": True, "reciprocal": True, "negative": "abs", "ranks": True}
    for nodes in (264, 1000):
        matrix = np.corrcoef(np.random.default_rng(1).normal(size=(nodes, 200)))
        for density in (0.1, 1):
            ours = best_time(partial(Graph, matrix, density=density, **how), 0.2)
            peer = best_time(partial(prepared_by_numpy, matrix, density), 0.2)
            row(f"{nodes:,}", density, duration(ours), against(peer, ours))
