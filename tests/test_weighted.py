"""Weighted portraits, which must not depend on the unit."""

from bisect import bisect_right
from fractions import Fraction

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.sparse import csgraph

from netportrait import Graph, portrait, portrait_divergence, portraits


def path(*weights):
    return Graph.from_edges([(i, i + 1) for i in range(len(weights))], weights=weights)


def random_edges(n, seed):
    rng = np.random.default_rng(seed)
    return rng.integers(n, size=(3 * n, 2)), rng.random(3 * n)


def all_lengths(graph):
    matrix = sparse.csr_array((graph.lengths(), graph.edges().T), shape=(graph.num_nodes,) * 2)
    return csgraph.dijkstra(matrix, directed=graph.directed)


def exact_portraits(graphs, bins):
    """Appendix A in rational arithmetic."""
    tables = [
        [list(row.values()) for _, row in nx.all_pairs_dijkstra_path_length(g)] for g in graphs
    ]
    distinct = sorted({length for table in tables for row in table for length in row})
    edges = []
    for edge in range(bins):
        rank, part = divmod(Fraction(edge * (len(distinct) - 1), bins), 1)
        edges.append(distinct[rank] + (part and part * (distinct[rank + 1] - distinct[rank])))
    for table in tables:
        matrix = np.zeros((bins, len(table) + 1), int)
        for row in table:
            sizes = np.bincount([bisect_right(edges, length) - 1 for length in row], minlength=bins)
            matrix[range(bins), sizes] += 1
        yield matrix[:, : matrix.any(axis=0).nonzero()[0][-1] + 1]


@st.composite
def fractional_graphs(draw):
    graph = nx.gnm_random_graph(
        draw(st.integers(1, 12)),
        draw(st.integers(0, 25)),
        draw(st.integers(0, 99)),
        draw(st.booleans()),
    )
    for _, _, data in graph.edges(data=True):
        data["weight"] = Fraction(draw(st.integers(0, 12)), draw(st.sampled_from([1, 3, 7, 10])))
    return graph


@given(fractional_graphs(), fractional_graphs(), st.integers(2, 100))
def test_floats_give_what_exact_arithmetic_does(a, b, bins):
    found = portraits([a, b], weight=True, bins=bins)
    for ours, exact in zip(found, exact_portraits([a, b], bins), strict=True):
        assert np.array_equal(ours.to_numpy(), exact)


@pytest.mark.parametrize("n", [30, 1000])
@pytest.mark.parametrize("bins", [100, "fd"])
def test_unit_labels_and_threads_do_not_matter(n, bins):
    def divergence(scale=1.0, labels=None, threads=None):
        labels = np.arange(n) if labels is None else labels
        pair = [
            Graph.from_edges(labels[edges], num_nodes=n, weights=weights * scale)
            for edges, weights in (random_edges(n, seed) for seed in (1, 2))
        ]
        return portrait_divergence(*pair, bins=bins, threads=threads)

    expected = divergence()
    assert [divergence(scale) for scale in (0.1, 3.7, 1e-150, 1e150)] == [expected] * 4
    assert divergence(labels=np.random.default_rng(3).permutation(n)) == expected
    assert divergence(threads=1) == divergence(threads=5) == expected


@pytest.mark.parametrize("bins", [2, 7, 100, "sturges", "fd"])
def test_without_tolerance_edges_are_numpys_percentiles(bins):
    edges, weights = random_edges(150, 4)
    graph = Graph.from_edges(edges, weights=weights)
    lengths = all_lengths(graph)
    distinct = np.unique(lengths[np.isfinite(lengths)])
    count = len(np.histogram_bin_edges(distinct, bins)) - 1
    found = portrait(graph, bins=bins, rtol=0)
    assert (
        found.bin_edges.tolist() == np.percentile(distinct, np.linspace(0, 100, count + 1)).tolist()
    )
    assert found.diameter == distinct[-1]


def test_sampled_edges_share_the_lengths_out_evenly():
    edges, weights = random_edges(1500, 5)
    graph = Graph.from_edges(edges, weights=weights, directed=True)
    lengths = all_lengths(graph)
    sampled = portrait(graph, bins=10, memory=2e7)
    assert sampled != portrait(graph, bins=10)
    shares = np.histogram(np.unique(lengths[np.isfinite(lengths)]), sampled.bin_edges)[0]
    assert shares / shares.mean() == pytest.approx(1, abs=0.02)
    assert sampled == portrait(graph, bins=sampled.bin_edges, rtol=1e-13)


def test_the_cases_that_other_tools_get_wrong():
    assert portrait_divergence(path(1, 2), path(3, 3)) == pytest.approx(4 / 9)
    assert portrait_divergence(path(0.1, 0.2), path(0.3, 0.3)) == pytest.approx(4 / 9)
    star = Graph.from_edges([(0, 1), (0, 2), (0, 3)], weights=[1, 1, 1])
    assert portrait_divergence(path(1, 1, 1), star, bins=7) == pytest.approx(0.598289, abs=1e-6)
    pair = nx.les_miserables_graph(), nx.karate_club_graph()
    assert portrait_divergence(*pair, weight=True, reciprocal=True) == pytest.approx(
        0.534852, abs=1e-6
    )


def test_portraits_carry_their_edges():
    a, b = path(1, 5, 0.5), path(10, 50, 5)
    with pytest.raises(ValueError, match="different bin edges"):
        portrait_divergence(portrait(a), portrait(b))
    assert (
        portrait_divergence(a, b) == portrait_divergence(*portraits([a, b])) == pytest.approx(0.625)
    )
    assert portrait_divergence(a, portrait(b)) == portrait_divergence(
        a, b, bins=portrait(b).bin_edges
    )
    with pytest.raises(ValueError, match="weighted"):
        portrait_divergence(a, nx.path_graph(4))
    with pytest.raises(ValueError, match="no degrees"):
        portrait(a).degree_counts()


def test_options_are_never_dropped_in_silence():
    graph, plain = path(1, 5, 0.5), nx.path_graph(4)
    with pytest.raises(ValueError, match=r"bins= is for weighted graphs"):
        portrait_divergence(plain, plain, bins=5)
    with pytest.raises(ValueError, match="unweighted portrait"):
        portrait_divergence(portrait(plain), portrait(plain), weight=True)
    with pytest.raises(ValueError, match="leave out bins="):
        portrait_divergence(portrait(graph), graph, bins=5)
    with pytest.raises(ValueError, match="graph 'b' is weighted and graph 'a' is not"):
        portraits({"a": plain, "b": graph})
    novel = Graph(nx.les_miserables_graph(), weight=True, reciprocal=True)
    assert [portrait_divergence(portrait(novel, rtol=rtol), novel) for rtol in (0, 1e-3)] == [0, 0]


def test_explicit_edges_must_cover_every_length():
    assert portrait(path(1, 2), bins=[0, 2, np.inf]).path_length_counts().tolist() == [5, 4]
    assert portrait(path(0.1, 0.2), bins=[0, 0.3]).path_length_counts().tolist() == [9]
    for edges in ([0, 1, 2], [1, 2, 3]):
        with pytest.raises(ValueError, match=r"from 0 to 3\.0"):
            portrait(path(1, 2), bins=edges)


@pytest.mark.parametrize(
    "weights", [(0, 0), (0, 1), (2, 2), (1e-150, 1e150), (1e308, 1), (5e-324, 0), ()]
)
@pytest.mark.parametrize("bins", [2, 1000, "sturges", "fd"])
def test_extreme_lengths_all_count(weights, bins):
    graph = path(*weights) if weights else Graph.from_edges([], num_nodes=1, weights=[])
    found = portrait(graph, bins=bins)
    assert found.path_length_counts().sum() == graph.num_nodes**2
    assert found.diameter == found.bin_edges[-1] == sum(weights)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"bins": 1}, "from 2 to"),
        ({"bins": 10**9}, "from 2 to"),
        ({"bins": 2.5}, "bins must be"),
        ({"bins": "auto"}, "bins must be"),
        ({"bins": [0, 5, 4]}, "4 follows 5"),
        ({"bins": [0, np.nan]}, "increasing"),
        ({"rtol": -1}, "rtol must be"),
        ({"memory": 2}, "in bytes"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(ValueError, match=message):
        portrait(path(1, 2), **options)


def test_a_sum_that_overflows_is_an_error():
    with pytest.raises(ValueError, match="overflows"):
        portrait(path(1e308, 1e308))


def test_independent_values(expected):
    for case in expected("divergences")["weighted"]:
        a, b = (eval(call, vars(nx)) for call in case.pop("networkx graphs"))
        value = case.pop("js")
        assert portrait_divergence(a, b, weight=True, **case) == pytest.approx(value, abs=1e-12)
