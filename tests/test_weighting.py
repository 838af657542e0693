"""`negative=`, `density=` and `ranks=`, against NumPy, through every kind of input."""

import io
import math
from fractions import Fraction
from itertools import product

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pytest
import rustworkx as rx
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import coo_array, csr_array
from scipy.stats import rankdata

import netportrait
from netportrait import Graph, read_graph, read_graphs
from netportrait._cli import main

SIZE = 9
SETTINGS = [
    {"negative": negative, "density": density, "ranks": ranks, "reciprocal": reciprocal}
    for negative, density, ranks, reciprocal in product(
        ["zero", "abs"], [None, 0.25, 1], [False, True], [False, True]
    )
]


def signed(seed, directed=False, size=SIZE):
    """A matrix with ties, zeros and both signs."""
    matrix = np.random.default_rng(seed).integers(-6, 10, (size, size)) / 8
    np.fill_diagonal(matrix, 0)
    return matrix if directed else np.triu(matrix) + np.triu(matrix).T


def expected(matrix, directed, negative, density, ranks, reciprocal):
    """The length of each edge, by the definitions."""
    matrix = abs(matrix) if negative == "abs" else matrix.clip(0)
    ends = np.argwhere(matrix if directed else np.triu(matrix))
    weights = matrix[tuple(ends.T)]
    if density and len(weights):
        pairs = len(matrix) * (len(matrix) - 1) // (1 if directed else 2)
        shortness = -weights if reciprocal else weights
        last = np.sort(shortness)[: math.ceil(Fraction(str(density)) * pairs)][-1]
        ends, weights = ends[shortness <= last], weights[shortness <= last]
    if ranks:
        weights = rankdata(weights) / len(weights)
    lengths = 1 / weights if reciprocal else weights
    return pytest.approx(dict(zip(map(tuple, ends.tolist()), lengths, strict=True)), rel=1e-15)


def lengths_of(graph):
    ends = np.array([int(label) for label in graph.labels])[graph.edges()]
    ends = ends if graph.directed else np.sort(ends)
    return dict(zip(map(tuple, ends.tolist()), graph.lengths(), strict=True))


def edge_table(matrix, directed):
    sources, targets = (matrix if directed else np.triu(matrix)).nonzero()
    return {"source": sources, "target": targets, "weight": matrix[sources, targets]}


def as_networkx(matrix, directed):
    return nx.from_numpy_array(matrix, create_using=nx.DiGraph if directed else nx.Graph)


def from_edges(matrix, directed, **how):
    *ends, weights = edge_table(matrix, directed).values()
    return Graph.from_edges(np.column_stack(ends), weights=weights, directed=directed, **how)


def through(make, read=Graph):
    def convert(matrix, directed, **how):
        return read(make(matrix, directed), weight=True, directed=directed, **how)

    return convert


def text(write):
    return through(lambda *given: io.StringIO(write(*given)), read_graph)


def one_layer(table, **how):
    return read_graphs(table, by="layer", **how)["only"]


def as_npz(matrix, directed):
    np.savez("stack.npz", other=matrix + matrix.T, wanted=matrix)
    return "stack.npz"


INPUTS = {
    "edges": from_edges,
    "numpy": through(lambda matrix, _: matrix),
    "float32": through(lambda matrix, _: np.asfortranarray(matrix, np.float32)),
    "csr": through(lambda matrix, _: csr_array(matrix)),
    "coo": through(lambda matrix, _: coo_array(matrix)),
    "networkx": through(as_networkx),
    "igraph": through(lambda *given: igraph.Graph.from_networkx(as_networkx(*given))),
    "rustworkx": through(
        lambda matrix, directed: (rx.PyDiGraph if directed else rx.PyGraph).from_adjacency_matrix(
            matrix
        )
    ),
    "pandas": through(lambda *given: pd.DataFrame(edge_table(*given))),
    "polars": through(lambda *given: pl.DataFrame(edge_table(*given))),
    "pandas matrix": through(lambda matrix, _: pd.DataFrame(matrix)),
    "edge list": text(lambda *given: pd.DataFrame(edge_table(*given)).to_csv(index=False)),
    "matrix file": text(lambda matrix, _: pd.DataFrame(matrix).to_csv(index=False, header=False)),
    "gml": text(lambda *given: "\n".join(nx.generate_gml(as_networkx(*given)))),
    "graphml": text(lambda *given: "\n".join(nx.generate_graphml(as_networkx(*given)))),
    "pajek": text(lambda *given: "\n".join(nx.generate_pajek(as_networkx(*given)))),
    "layers": through(
        lambda *given: pd.DataFrame(edge_table(*given) | {"layer": "only"}), one_layer
    ),
    "npz": through(as_npz, lambda file, **how: read_graphs(file, **how)["wanted"]),
}


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("kind", INPUTS)
def test_every_kind_of_input(kind, directed, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    matrix = signed(1, directed)
    for how in SETTINGS:
        assert lengths_of(INPUTS[kind](matrix, directed, **how)) == expected(
            matrix, directed, **how
        )


@given(
    st.integers(0, 999),
    st.integers(1, 25),
    st.integers(1, 100),
    st.sampled_from(SETTINGS),
    st.booleans(),
)
def test_any_density(seed, size, percent, how, directed):
    matrix, how = signed(seed, directed, size), how | {"density": percent / 100}
    graph = Graph(matrix, weight=True, directed=directed, **how)
    assert (graph.num_nodes, lengths_of(graph)) == (size, expected(matrix, directed, **how))


@pytest.mark.parametrize("how", SETTINGS)
def test_a_graph_can_be_prepared_in_steps(how):
    first = Graph(signed(2), weight=True, negative=how["negative"], reciprocal=how["reciprocal"])
    second = Graph(first, density=how["density"], ranks=how["ranks"])
    assert lengths_of(second) == expected(signed(2), False, **how)


def test_signs_go_before_repeats_merge_and_ranks_after():
    edges, weights = [(0, 1), (0, 1), (1, 2), (0, 2)], [3, -2, 4, 1]
    how = {"weights": weights, "combine": "sum"}
    assert Graph.from_edges(edges, negative="zero", **how).lengths().tolist() == [3, 1, 4]
    ranked = Graph.from_edges(edges, negative="ABS", ranks=True, **how)
    assert (3 * ranked.lengths()).tolist() == [3, 1, 2]
    assert Graph.from_edges(edges, combine="count", reciprocal=True, density=0.3).num_edges == 1


def test_the_pairs_of_a_two_mode_graph_join_its_sides():
    matrix = np.arange(1.0, 13).reshape(3, 4)
    graph = Graph(matrix, weight=True, bipartite=True, density=0.5)
    assert graph.lengths().tolist() == [1, 2, 3, 4, 5, 6]


@pytest.mark.parametrize("negative", ["zero", "abs"])
def test_correlations_are_not_taken_for_lengths_unasked(negative):
    matrix = np.corrcoef(np.random.default_rng(1).normal(size=(SIZE, 20)))
    for data in (matrix, nx.from_numpy_array(matrix), pd.DataFrame(edge_table(matrix, True))):
        with pytest.raises(ValueError, match="reciprocal=True"):
            Graph(data, weight=True, negative=negative, density=0.2)
        graph = Graph(data, weight=True, negative=negative, density=0.25, reciprocal=True)
        assert (graph.num_edges, graph.directed) == (9, False)


@pytest.mark.parametrize(
    ("how", "cause"),
    [
        ({"weight": True}, 'negative="zero" to drop'),
        ({"weight": True, "negative": "drop"}, "choose from zero, abs"),
        (
            {"weight": True, "negative": "abs", "density": 10},
            "density must be above 0 and at most 1",
        ),
        ({"weight": True, "negative": "abs", "density": 0}, "density must be above 0"),
        ({"weight": True, "negative": "abs", "density": math.nan}, "density must be above 0"),
        ({"weight": False, "density": 0.5}, "density=0.5 needs weights"),
        ({"weight": False, "ranks": True}, "ranks=True needs weights"),
        ({"weight": False, "negative": "abs"}, 'negative="abs" needs weights'),
    ],
)
def test_options_that_cannot_apply(how, cause):
    for data in (
        signed(1),
        as_networkx(signed(1), False),
        pd.DataFrame(edge_table(signed(1), False)),
    ):
        with pytest.raises(ValueError, match=cause):
            Graph(data, **how)


@pytest.mark.parametrize("suffix", [".csv", ".npy"])
def test_signed_correlations_on_the_command_line(suffix, tmp_path, capsys):
    matrices = [np.corrcoef(np.random.default_rng(seed).normal(size=(20, 30))) for seed in (1, 2)]
    files = [str(tmp_path / f"{name}{suffix}") for name in "ab"]
    for file, matrix in zip(files, matrices, strict=True):
        np.save(file, matrix) if suffix == ".npy" else np.savetxt(file, matrix, delimiter=",")
    command = ["compare", *files, "--weighted", "--reciprocal"]
    assert main(command) == 1
    assert "--negative" in capsys.readouterr().err

    assert main([*command, "--negative", "Zero", "--density", "0.3", "--ranks"]) == 0
    how = {"weight": True, "reciprocal": True, "negative": "zero", "density": 0.3, "ranks": True}
    divergence = netportrait.portrait_divergence(*(Graph(matrix, **how) for matrix in matrices))
    assert float(capsys.readouterr().out) == pytest.approx(divergence)
