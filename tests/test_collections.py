"""Many pairs in one call, here and on executors."""

import os
import signal
import weakref
from concurrent.futures import InterpreterPoolExecutor, ProcessPoolExecutor, ThreadPoolExecutor
from itertools import pairwise

import networkx as nx
import numpy as np
import pytest
import rustworkx as rx
from distributed import Client, LocalCluster
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import squareform
from sklearn.neighbors import NearestNeighbors

from netportrait import (
    Graph,
    consecutive_divergence,
    pairwise_divergence,
    portrait,
    portrait_divergence,
    portraits,
)

GRAPHS = [nx.gnm_random_graph(20 + seed, 40, seed) for seed in range(9)] + [nx.empty_graph(3)]
STACK = np.triu(np.random.default_rng(0).random((7, 15, 15)), 1)
STACK += STACK.transpose(0, 2, 1)


@pytest.mark.parametrize("measure", ["js", "js-2018", "ks", "bhattacharyya"])
@pytest.mark.parametrize(("graphs", "options"), [(GRAPHS, {}), (STACK, {"weight": True})])
def test_every_entry_is_the_single_call(graphs, options, measure):
    options = {**options, "measure": measure}
    expected = np.array([[portrait_divergence(a, b, **options) for b in graphs] for a in graphs])
    assert np.array_equal(pairwise_divergence(graphs, **options), expected)
    assert np.array_equal(
        pairwise_divergence(iter(graphs), condensed=True, **options), squareform(expected)
    )
    assert np.array_equal(pairwise_divergence(graphs[:2], graphs[2:], **options), expected[:2, 2:])
    assert np.array_equal(
        consecutive_divergence(dict(enumerate(graphs)), **options), expected.diagonal(1)
    )


def test_shared_bins_equal_the_call_with_those_edges():
    shared = portraits(STACK, weight=True, bins=9)
    options = {"weight": True, "bins": shared[0].bin_edges}
    expected = [[portrait_divergence(a, b, **options) for b in STACK] for a in STACK]
    assert pairwise_divergence(STACK, weight=True, bins=9, binning="shared").tolist() == expected
    assert pairwise_divergence(shared).tolist() == expected
    assert pairwise_divergence(shared, STACK, weight=True).tolist() == expected


def test_a_ready_portrait_leaves_the_other_pairs_alone():
    items = [STACK[0], portrait(9 * STACK[1], weight=True), *STACK[2:5]]
    expected = np.array([[portrait_divergence(a, b, weight=True) for b in items] for a in items])
    with ThreadPoolExecutor(2) as pool:
        for options in ({"weight": True}, {"weight": True, "executor": pool}):
            assert np.array_equal(pairwise_divergence(items, **options), expected)
            assert np.array_equal(consecutive_divergence(items, **options), expected.diagonal(1))
            across = pairwise_divergence(items[:3], items[3:], **options)
            assert np.array_equal(across, expected[:3, 3:])


@pytest.mark.parametrize(
    "option", [{"bins": 100}, {"rtol": 1e-13}, {"memory": 1e9}, {"binning": "pair"}]
)
def test_an_option_for_weights_needs_them(option):
    with pytest.raises(ValueError, match=f"{min(option)}= is for weighted graphs"):
        pairwise_divergence(GRAPHS, **option)


@pytest.mark.parametrize(
    "option",
    [{"sources": 5}, {"rtol": 1e-4}, {"memory": 1e9}, {"directed": True}, {"weight": False}],
)
def test_an_option_that_ready_portraits_cannot_follow(option):
    with pytest.raises(ValueError, match=f"{min(option)}="):
        pairwise_divergence(portraits(STACK, weight=True), resolution=4, **option)


def test_batches_change_nothing(monkeypatch):
    items = [portrait(GRAPHS[0]), *GRAPHS]
    options = {"sources": 8, "rng": 1, "resolution": 2}
    expected, reported = pairwise_divergence(items, items, **options), []
    monkeypatch.setattr("netportrait._portraits.request.BATCH", 100)
    found = pairwise_divergence(items, items, **options, progress=reported.append)
    assert np.array_equal(found, expected)
    assert (reported, reported[-1]) == (sorted(reported), 1)
    with pytest.raises(ValueError, match=r"graph 7: .*no nodes"):
        portraits([*GRAPHS[:7], nx.Graph(), *GRAPHS])


def test_distances_go_straight_into_scipy_and_scikit_learn():
    condensed = pairwise_divergence(GRAPHS, measure="js-distance", condensed=True)
    assert linkage(condensed, "average").shape == (len(GRAPHS) - 1, 4)
    matrix = pairwise_divergence(GRAPHS, measure="js-distance")
    _, nearest = (
        NearestNeighbors(n_neighbors=1, metric="precomputed").fit(matrix).kneighbors(matrix)
    )
    assert nearest.ravel().tolist() == list(range(len(GRAPHS)))


def test_short_collections():
    assert portraits([]) == []
    assert pairwise_divergence([]).shape == (0, 0)
    assert pairwise_divergence(GRAPHS[:1]).tolist() == [[0]]
    assert pairwise_divergence(GRAPHS[:2], []).shape == (2, 0)
    assert consecutive_divergence(GRAPHS[:1]).shape == (0,)


def test_a_generator_is_never_all_in_memory():
    alive, most = weakref.WeakSet(), []

    def graphs():
        for seed in range(20):
            alive.add(graph := nx.gnm_random_graph(30, 60, seed))
            most.append(len(alive))
            yield graph

    assert pairwise_divergence(graphs()).shape == (20, 20)
    assert max(most) <= 3


def test_an_error_says_which_graph():
    with pytest.raises(ValueError, match=r"graph 2: .*no nodes"):
        pairwise_divergence([*GRAPHS[:2], nx.Graph()])
    with pytest.raises(ValueError, match=r"graph 'rest': .*no nodes"):
        portraits({"task": STACK[0], "rest": np.zeros((0, 0))}, weight=True)
    with pytest.raises(ValueError, match=r"graph 1 of others: edge \(0, 1\)"):
        pairwise_divergence(STACK, [STACK[0], -STACK[1]], weight=True)
    with pytest.raises(TypeError, match="graph 1: cannot make a graph from int"):
        portraits([GRAPHS[0], 7])
    for single in (GRAPHS[0], STACK[0], rx.generators.path_graph(3), "ring.edges"):
        with pytest.raises(TypeError, match="put a single graph in a list"):
            pairwise_divergence(single)


def check_executor(executor):
    weighted = {"weight": True, "bins": 12}
    for graphs, options in [
        (GRAPHS, {}),
        (STACK, weighted),
        (STACK, {**weighted, "binning": "shared"}),
    ]:
        for arguments, layout in [
            ([graphs], {}),
            ([graphs], {"condensed": True}),
            ([graphs[:3], graphs], {}),
        ]:
            expected = pairwise_divergence(*arguments, **options, **layout)
            assert np.array_equal(
                pairwise_divergence(*arguments, **options, **layout, executor=executor), expected
            )
        found = consecutive_divergence(iter(graphs), **options, executor=executor)
        assert np.array_equal(found, consecutive_divergence(graphs, **options))

    rng = np.random.default_rng(1)
    large = Graph.from_edges(rng.integers(700, size=(1500, 2)), weights=rng.random(1500))
    for options in [
        {"weight": False},
        {"weight": False, "sources": 90, "rng": 1},
        {},
        {"memory": 1e6},
    ]:
        assert portrait(large, **options, executor=executor) == portrait(large, **options)
    with pytest.raises(ValueError, match=r"graph 10: .*no nodes"):
        portraits([*GRAPHS, nx.Graph()], executor=executor)


def test_thread_pool():
    with ThreadPoolExecutor(3) as executor:
        check_executor(executor)


def test_process_pool():
    with ProcessPoolExecutor(2) as executor:
        check_executor(executor)


def test_an_interpreter_pool_is_refused():
    with InterpreterPoolExecutor(1) as executor, pytest.raises(TypeError, match="ThreadPool"):
        portrait(GRAPHS[0], executor=executor)


@pytest.fixture(scope="module")
def client():
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 50}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster,
        Client(cluster) as client,
    ):
        yield client


def test_dask(client):
    check_executor(client)


def test_dask_outlives_a_worker(client):
    graphs = [Graph(rx.barabasi_albert_graph(3000, 3, seed)) for seed in range(60)]
    victims, reported = list(client.run(os.getpid).values())[:1], []

    def kill_a_worker(done):
        reported.append(done)
        if victims:
            os.kill(victims.pop(), signal.SIGTERM)

    found = pairwise_divergence(graphs, executor=client, progress=kill_a_worker)
    assert np.array_equal(found, pairwise_divergence(graphs))
    assert reported[0] < 0.5
    assert all(a <= b for a, b in pairwise(reported))
