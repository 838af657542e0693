"""Graphs as vectors: `embed`, the vectorizer and the command; and what a portrait sums up."""

import json
import math
import pickle

import networkx as nx
import numpy as np
import pytest
from scipy.spatial.distance import pdist
from sklearn.base import clone
from sklearn.ensemble import RandomForestClassifier
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline

from netportrait import embed, pairwise_divergence, portrait, portrait_divergence, portraits
from netportrait._cli import main
from netportrait.sklearn import PortraitVectorizer

KARATE, MISERABLES = nx.karate_club_graph(), nx.les_miserables_graph()
GRAPHS = [KARATE, MISERABLES, nx.star_graph(70), nx.empty_graph(2), nx.gn_graph(50, seed=1)]


@pytest.mark.parametrize("options", [{}, {"weight": "weight", "bins": 5}])
def test_entries_follow_their_definition(options):
    ready = portraits([KARATE, MISERABLES], **options)
    vectors, columns = embed(ready, return_columns=True)
    for vector, each in zip(vectors, ready, strict=True):
        dense = np.pad(each.to_numpy(), (0, 100)) / each.num_nodes
        for entry, (row, near, far, first, last) in zip(vector, columns.tolist(), strict=True):
            sizes = range(first, last + 1)
            assert sizes == same_band(first)
            assert (near, far) == ((*each.bin_edges[row : row + 2],) if options else (row, row))
            weight = 1 / (row + 1) / sum(1 / np.arange(1, 6)) if options else 1 / row**2
            total = sum(dense[row, k:].sum() * math.log1p(1 / k) for k in sizes)
            assert entry == pytest.approx(total * (weight / math.log((last + 1) / first)) ** 0.5)


def same_band(size):
    sizes = [k for k in range(1, 200) if int(4 * math.log2(k)) == int(4 * math.log2(size))]
    return range(sizes[0], sizes[-1] + 1)


def test_distances_are_just_below_the_cramer_distance():
    ratios = pdist(embed(GRAPHS)) / pairwise_divergence(GRAPHS, measure="cramer", condensed=True)
    assert (ratios <= 1 + 1e-12).all()
    assert ratios.min() > 0.97


@pytest.mark.parametrize("max_rows", [None, 3, 40])
def test_a_huge_diameter_costs_a_bounded_width_and_error(max_rows):
    graphs, limit = [nx.path_graph(3000), nx.path_graph(3)], max_rows or 256
    vectors = embed(graphs, max_rows=max_rows)
    assert vectors.shape == (2, 2 * limit)
    lost = portrait_divergence(*graphs, measure="cramer") ** 2 - pdist(vectors)[0] ** 2
    assert 0 < lost < math.log(3000) / limit


def test_nothing_to_embed():
    assert embed([]).shape == (0, 0)
    assert embed([nx.empty_graph(3)]).shape == (1, 0)


@pytest.mark.parametrize("max_rows", [0, -1, 2.5, True])
def test_bad_limits(max_rows):
    with pytest.raises(ValueError, match="max_rows"):
        embed(GRAPHS, max_rows=max_rows)


def test_the_vectorizer_keeps_its_columns():
    vectorizer = PortraitVectorizer()
    assert np.array_equal(vectorizer.fit_transform(iter(GRAPHS)), embed(GRAPHS))
    larger = nx.barabasi_albert_graph(600, 2, seed=1)
    vectors, columns = embed([*GRAPHS, larger], return_columns=True)
    kept = [column in vectorizer.columns_.tolist() for column in columns.tolist()]
    assert not all(kept)
    for copy in (vectorizer, pickle.loads(pickle.dumps(vectorizer)), clone(vectorizer).fit(GRAPHS)):
        assert np.array_equal(
            copy.transform([larger, portrait(larger)]), vectors[[-1, -1]][:, kept]
        )
    frame = vectorizer.set_output(transform="pandas").transform(GRAPHS)
    assert frame.columns.is_unique
    assert frame.columns[0] == "distance1_size1"


def test_the_vectorizer_keeps_its_bins():
    vectorizer = PortraitVectorizer(weight="weight", bins=6)
    fitted = vectorizer.fit_transform([KARATE, MISERABLES])
    assert np.array_equal(fitted, embed([KARATE, MISERABLES], weight="weight", bins=6))
    assert np.array_equal(vectorizer.transform([KARATE]), fitted[:1])
    longer = nx.Graph([(0, 1, {"weight": 1e6})])
    assert vectorizer.transform([longer])[0, vectorizer.columns_["row"] == 5].any()
    with pytest.raises(ValueError, match="bin_edges_"):
        vectorizer.transform([portrait(longer, weight="weight", bins=6)])


def test_the_vectorizer_refuses_what_it_was_not_fitted_to():
    with pytest.raises(NotFittedError):
        PortraitVectorizer().transform(GRAPHS)
    with pytest.raises(ValueError, match="no graphs"):
        PortraitVectorizer().fit([])
    with pytest.raises(ValueError, match="fitted to unweighted"):
        PortraitVectorizer().fit(GRAPHS).transform([portrait(KARATE, weight="weight")])
    with pytest.raises(ValueError, match="fitted to weighted"):
        PortraitVectorizer().fit([portrait(KARATE, weight="weight")]).transform(GRAPHS)


def test_a_pipeline_tells_two_generators_apart():
    graphs = [nx.gnm_random_graph(n, 2 * n, seed=n) for n in range(40, 55)]
    graphs += [nx.watts_strogatz_graph(n, 4, 0.1, seed=n) for n in range(40, 55)]
    model = make_pipeline(PortraitVectorizer(), RandomForestClassifier(10, random_state=0))
    assert cross_val_score(model, graphs, np.arange(30) // 15, cv=3).mean() > 0.9


def test_the_command_writes_the_vectors(tmp_path):
    graphs = {"ring": nx.cycle_graph(9), "star": nx.star_graph(12)}
    for name, graph in graphs.items():
        nx.write_edgelist(graph, tmp_path / f"{name}.edges", data=False)
    files = [str(tmp_path / f"{name}.edges") for name in graphs]
    for result in ("v.json", "v.csv"):
        assert main(["embed", *files, "--max-rows", "3", "-o", str(tmp_path / result)]) == 0
    document = json.loads((tmp_path / "v.json").read_text())
    assert document["labels"] == list(graphs)
    assert document["vectors"] == embed(graphs, max_rows=3).tolist()
    assert (tmp_path / "v.csv").read_text().startswith("network,distance1_size1,")


@pytest.mark.parametrize("graph", [KARATE, GRAPHS[-1], nx.disjoint_union(KARATE, nx.path_graph(9))])
def test_mean_distance_and_effective_diameter(graph):
    hops = [d for _, row in nx.shortest_path_length(graph) for d in row.values() if d]
    own = portrait(graph)
    assert own.mean_distance() == pytest.approx(np.mean(hops))
    within = np.bincount(hops).cumsum() / len(hops)
    for share in (0.1, 0.9, 1):
        expected = np.interp(share, within, np.arange(len(within)))
        assert own.effective_diameter(share) == pytest.approx(expected)


def test_summaries_that_do_not_exist():
    alone = portrait(nx.empty_graph(3))
    assert np.isnan([alone.mean_distance(), alone.effective_diameter()]).all()
    with pytest.raises(ValueError, match="quantile"):
        alone.effective_diameter(90)
    with pytest.raises(ValueError, match="weighted"):
        portrait(KARATE, weight="weight").mean_distance()
