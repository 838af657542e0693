import itertools
import json
import multiprocessing
import pickle
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from typing import get_args

import networkx as nx
import numpy as np
import pytest
from ensembles import MODELS, cayley_tree
from scipy import stats

from netportrait import Graph, null_test, portrait, portrait_divergence, sample
from netportrait._types import Measure

KARATE, LES_MISERABLES = nx.karate_club_graph(), nx.les_miserables_graph()


def assert_uniform(pvalues):
    """For one-sided tests of 9 samples, on graphs with too many portraits to tie."""
    counts = np.bincount(np.rint(np.array(pvalues) * 10).astype(int), minlength=11)
    assert counts[0] == 0
    assert stats.chisquare(counts[1:]).pvalue > 1e-3


@pytest.mark.parametrize(
    ("model", "steps_per_edge"), [*itertools.product(MODELS, [0.3, None]), ("er", None)]
)
def test_pvalues_of_one_graph_are_uniform_however_short_the_chain(model, steps_per_edge):
    options = {"model": model, "steps_per_edge": steps_per_edge, "rng": np.random.default_rng(1)}
    graphs = sample(nx.gnm_random_graph(60, 90, seed=1), model, size=200, rng=2)
    assert_uniform([null_test(graph, n_resamples=9, **options).pvalue for graph in graphs])


@pytest.mark.parametrize("directed", [False, True])
def test_pvalues_of_a_weighted_graph_are_uniform(directed):
    rng = np.random.default_rng(1)
    start = Graph.from_edges(
        rng.integers(30, size=(70, 2)), weights=rng.random(70), directed=directed
    )
    graphs = sample(start, "cm", size=200, rng=rng)
    assert_uniform([null_test(g, n_resamples=9, bins=10, rng=rng).pvalue for g in graphs])


@pytest.mark.parametrize("missing", [0, 2])
def test_pvalues_of_a_full_matrix_of_random_lengths_are_uniform(missing):
    rng, edges = np.random.default_rng(1), list(nx.complete_graph(9).edges)
    edges = [edge for edge in edges if edge not in [(0, 1), (2, 3)][:missing]]
    graphs = (Graph.from_edges(edges, weights=rng.random(len(edges))) for _ in range(200))
    assert_uniform([null_test(g, n_resamples=9, bins=10, rng=rng).pvalue for g in graphs])


def test_the_modules_of_a_full_matrix_are_rejected():
    rng = np.random.default_rng(0)
    series = rng.normal(size=(24, 50)) + 3 * np.repeat(rng.normal(size=(3, 50)), 8, axis=0)
    matrix = abs(np.corrcoef(series))
    assert null_test(matrix, weight=True, reciprocal=True, n_resamples=49, rng=1).pvalue == 0.02


def test_pvalues_of_a_crowded_graph_are_uniform_however_short_the_chain():
    hubs = nx.Graph([(hub, leaf) for hub in range(3) for leaf in range(4 + 2 * hub, 40 - hub)])
    hubs.add_edges_from(nx.gnm_random_graph(44, 30, seed=1).edges)
    graphs, rng = sample(hubs, "cm", size=200, rng=1), np.random.default_rng(1)
    assert_uniform([null_test(g, n_resamples=9, steps_per_edge=1, rng=rng).pvalue for g in graphs])


@pytest.mark.parametrize("randomize", ["both", "first", "second"])
def test_two_graphs_pass_when_their_degrees_explain_the_difference(randomize):
    options = {"randomize": randomize, "alternative": "less", "rng": np.random.default_rng(1)}
    pairs = (
        (nx.gnm_random_graph(40, 60, seed=seed), nx.gnm_random_graph(40, 120, seed=seed + 1000))
        for seed in range(200)
    )
    assert_uniform([null_test(a, b, n_resamples=9, **options).pvalue for a, b in pairs])


def test_ties_make_pvalues_conservative():
    graphs = sample(nx.cycle_graph(8), "cm", size=300, rng=1)
    pvalues = np.array([null_test(g, n_resamples=9, rng=i).pvalue for i, g in enumerate(graphs)])
    for level in np.arange(1, 10) / 10:
        assert stats.binomtest(sum(pvalues <= level), 300, level, "greater").pvalue > 1e-3


@pytest.mark.parametrize("measure", get_args(Measure.__value__))
def test_a_clustered_network_is_rejected(measure):
    result = null_test(LES_MISERABLES, measure=measure, rng=1)
    assert result.pvalue <= 0.02
    assert result.z_score > 3


def test_scores_are_mean_divergences_among_the_members():
    # Degree 2 on six nodes is a ring or two triangles, so the scores follow from the counts. There
    # are enough samples to be compared in several blocks.
    ring, triangles = nx.cycle_graph(6), nx.disjoint_union(*[nx.cycle_graph(3)] * 2)
    result = null_test(triangles, n_resamples=2500, rng=1)
    scores = np.append(result.null_distribution, result.statistic)
    is_ring = scores < result.statistic / 2
    others = np.where(is_ring, (~is_ring).sum(), is_ring.sum())
    assert scores == pytest.approx(others / 2500 * portrait_divergence(ring, triangles))
    assert result.pvalue == (~is_ring).mean() == pytest.approx(10 / 70, abs=0.025)


@pytest.mark.parametrize("weight", [None, "weight"])
def test_the_fields_follow_from_the_divergence_and_the_null_distribution(weight):
    def run(alternative):
        options = {"weight": weight, "n_resamples": 49, "alternative": alternative}
        return null_test(KARATE, LES_MISERABLES, rng=1, **options)

    result = run(None)
    statistic, null = result.statistic, result.null_distribution
    assert statistic == portrait_divergence(KARATE, LES_MISERABLES, weight=weight)
    assert result.z_score == pytest.approx((statistic - null.mean()) / null.std(ddof=1))
    less, greater = (1 + sum(null <= statistic)) / 50, (1 + sum(null >= statistic)) / 50
    assert (run("less").pvalue, run("greater").pvalue) == (less, greater)
    assert (result.pvalue, result.alternative) == (min(1, 2 * min(less, greater)), "two-sided")


def test_randomize_picks_the_graph_that_changes():
    star = nx.star_graph(20)
    assert np.ptp(null_test(star, KARATE, randomize="first").null_distribution) == 0
    assert np.ptp(null_test(star, KARATE, randomize="second").null_distribution) > 0
    assert null_test(KARATE, KARATE, rng=1).null_distribution.min() > 0


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("graph", [nx.star_graph(500), nx.complete_graph(100), nx.empty_graph(1)])
def test_an_ensemble_of_one_graph_returns_at_once(model, graph):
    for graphs in ([graph], [graph, nx.path_graph(3)]):
        result = null_test(*graphs, model=model, steps_per_edge=1e9)
        assert (result.pvalue, result.z_score, len(result.null_distribution)) == (1, 0, 199)


def test_layers_explain_a_cayley_tree_and_degrees_do_not():
    assert null_test(cayley_tree(), model="lcm", rng=1).pvalue == 1
    assert null_test(cayley_tree(), model="cm", rng=1).pvalue == 1 / 200


@pytest.fixture(scope="module")
def executors():
    spawn = multiprocessing.get_context("spawn")
    with ThreadPoolExecutor(3) as threads, ProcessPoolExecutor(1, spawn) as processes:
        yield threads, processes


@pytest.mark.parametrize("graphs", [[KARATE], [KARATE, LES_MISERABLES]])
@pytest.mark.parametrize("options", [{}, {"weight": "weight"}, {"sources": 20, "resolution": 4}])
def test_threads_and_executors_change_nothing(executors, graphs, options):
    def run(**where):
        return null_test(*graphs, model="lcm", n_resamples=19, rng=3, **options, **where).to_dict()

    expected = run(threads=1)
    assert run(threads=3) == expected
    for executor in executors:
        fractions = []
        assert run(executor=executor, progress=fractions.append) == expected
        assert fractions == sorted(fractions)
        assert fractions[-1] == 1


def test_a_count_may_be_the_largest_of_its_numpy_type(executors):
    result = null_test(KARATE, n_resamples=np.int8(127), executor=executors[0])
    assert len(result.null_distribution) == 127


def test_the_result_prints_and_pickles():
    result = null_test(nx.star_graph(4), n_resamples=9)
    assert repr(result) == (
        "<NullTestResult: statistic 0, pvalue 1 (greater), z_score 0; 9 samples of the cm>"
    )
    assert pickle.loads(pickle.dumps(result)).to_dict() == json.loads(json.dumps(result.to_dict()))


@pytest.mark.parametrize(
    ("graphs", "options", "error", "message"),
    [
        ([KARATE], {"n_resamples": 0}, ValueError, "n_resamples"),
        ([KARATE], {"n_resamples": 10**9}, ValueError, "n_resamples"),
        ([KARATE], {"alternative": "more"}, ValueError, "two-sided, less, greater"),
        ([KARATE], {"randomize": "first"}, ValueError, "two graphs"),
        ([KARATE], {"measure": "kl"}, ValueError, "unknown measure"),
        ([KARATE], {"sources": 5}, ValueError, "resolution"),
        ([np.full((3, 3), 0.5)], {}, ValueError, "weight="),
        ([KARATE], {"rng": -1}, ValueError, "rng must be a seed of 0 or more"),
        ([KARATE, "lcm"], {}, TypeError, "pass model='lcm'"),
        ([portrait(KARATE)], {}, TypeError, "pass its graph"),
        ([KARATE, nx.Graph()], {}, ValueError, "other: .*no nodes"),
        ([KARATE, nx.DiGraph([(0, 1)])], {"model": "lcm"}, ValueError, "other: .*directed=False"),
        ([KARATE, Graph(KARATE, weight="weight")], {}, ValueError, "to all or to none"),
    ],
)
def test_bad_input_is_named(graphs, options, error, message):
    with pytest.raises(error, match=message):
        null_test(*graphs, **options)
