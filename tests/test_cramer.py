"""The Cramér distance, wherever a measure is taken."""

import json
import struct
import zlib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import networkx as nx
import numpy as np
import pytest

from netportrait import (
    Portrait,
    _core,
    divergence_by_distance,
    null_test,
    pairwise_divergence,
    portrait_divergence,
    portraits,
)

EXPECTED = json.loads((Path(__file__).parent / "expected/cramer.json").read_text())


@pytest.mark.parametrize("case", EXPECTED, ids=lambda case: f"{case['a']}-{case['b']}")
def test_independent_values(case):
    a, b = (eval(case[side], vars(nx)) for side in "ab")
    options = {key: case[key] for key in ("weight", "bins") if key in case}
    value = portrait_divergence(a, b, measure="cramer", **options)
    assert value == pytest.approx(case["cramer"], abs=1e-12)
    terms = divergence_by_distance(a, b, measure="cramer", **options)
    assert terms.sum() == pytest.approx(value**2, abs=1e-12)


def mixed_graphs():
    graphs = [nx.gnm_random_graph(20 + n, 60, seed=n, directed=n % 3 == 0) for n in range(40)]
    return [*graphs, nx.path_graph(400), nx.star_graph(900), nx.empty_graph(3), graphs[0]]


def test_a_matrix_has_the_bits_of_single_calls_on_any_threads_or_executor():
    ready = portraits(mixed_graphs())
    expected = [[portrait_divergence(a, b, measure="cramer") for b in ready] for a in ready]
    with ThreadPoolExecutor(3) as executor:
        for where in ({}, {"threads": 1}, {"threads": 3}, {"executor": executor}):
            assert pairwise_divergence(ready, measure="cramer", **where).tolist() == expected
    assert expected[0][-1] == 0


def test_rows_with_very_many_sizes():
    ready = [every_size(nodes) for nodes in (140_000, 139_000, 50, 7, 900, 30)]
    expected = [[portrait_divergence(a, b, measure="cramer") for b in ready] for a in ready]
    assert pairwise_divergence(ready, measure="cramer").tolist() == expected


def every_size(nodes):
    """The weighted portrait of a directed path in one bin, which would take long to search."""
    cells = np.column_stack([np.arange(1, nodes + 1), np.ones(nodes)]).astype("<u4")
    content = b"NETPORTR" + struct.pack("<5I4dI", 1, nodes, nodes, 1, 1, 0, 1, 0, 1, nodes)
    content += cells.tobytes()
    return Portrait(_core.Portrait.from_bytes(content + struct.pack("<I", zlib.crc32(content))))


def test_copies_of_a_graph_are_at_distance_zero():
    karate = nx.karate_club_graph()
    assert portrait_divergence(karate, nx.disjoint_union_all([karate] * 7), measure="cramer") == 0


def test_weighted_collections_share_their_bins_unless_told_otherwise():
    graphs = [nx.karate_club_graph(), nx.les_miserables_graph(), nx.path_graph(5)]
    nx.set_edge_attributes(graphs[2], 0.3, "weight")
    options = {"measure": "cramer", "weight": "weight"}
    shared = pairwise_divergence(portraits(graphs, weight="weight"), measure="cramer")
    assert np.array_equal(pairwise_divergence(graphs, **options), shared)
    by_pair = pairwise_divergence(graphs, binning="pair", **options)
    assert by_pair[0, 1] == portrait_divergence(*graphs[:2], **options) != shared[0, 1]


def test_a_null_test_takes_the_measure():
    lattice = nx.watts_strogatz_graph(60, 4, 0)
    assert null_test(lattice, measure="cramer", n_resamples=19, rng=1).pvalue == 0.05


@pytest.mark.parametrize(
    ("options", "message"), [({"resolution": 8}, "no resolution"), ({"sources": 1}, "sources=2")]
)
def test_options_that_cannot_apply(options, message):
    with pytest.raises(ValueError, match=message):
        portrait_divergence(nx.path_graph(3), nx.path_graph(4), measure="cramer", **options)
