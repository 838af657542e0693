import pickle

import networkx as nx
import numpy as np
import pytest
import rustworkx as rx
from ensembles import corpus, networkx_graphs, to_networkx
from hypothesis import given

from netportrait import Graph, onion_decomposition


def assert_matches_networkx(graph):
    onion = onion_decomposition(graph)
    assert dict(zip(onion.labels, onion.layer, strict=True)) == nx.onion_layers(graph)
    assert dict(zip(onion.labels, onion.core, strict=True)) == nx.core_number(graph)
    assert dict(zip(onion.labels, onion.degree, strict=True)) == dict(graph.degree)


@given(networkx_graphs(max_nodes=40))
def test_equals_networkx(graph):
    assert_matches_networkx(graph)


def test_equals_networkx_on_the_corpus(shared):
    for graph, _ in corpus(shared).values():
        assert_matches_networkx(to_networkx(graph))


@given(networkx_graphs(max_nodes=40))
def test_layers_count_from_one_within_each_core(graph):
    onion = onion_decomposition(graph)
    first = np.array([onion.layer[onion.core == core].min() for core in onion.core])
    assert (onion.layer_in_core == onion.layer - first + 1).all()
    shares = [(onion.layer == layer + 1).mean() for layer in range(onion.num_layers)]
    assert onion.spectrum().tolist() == shares


@pytest.mark.parametrize("extra", [[(1, 1)], [(0, 1), (2, 1)]])
def test_loops_and_repeats_are_ignored_and_left_in_place(extra):
    graph = nx.MultiGraph([(0, 1), (1, 2), *extra])
    assert onion_decomposition(graph).layer.tolist() == [1, 2, 1]
    assert graph.number_of_edges() == 2 + len(extra)


def test_results_follow_rustworkx_indices():
    path = rx.generators.path_graph(5)
    path.remove_node(1)
    assert onion_decomposition(path).to_dict() == {
        "node": [0, 2, 3, 4],
        "degree": [0, 1, 2, 1],
        "core": [0, 1, 1, 1],
        "layer": [1, 2, 3, 2],
        "layer_in_core": [1, 1, 2, 1],
    }


def test_a_matrix_needs_no_weight_argument():
    matrix = np.array([[0, 0.5, 0], [0.5, 0, 7], [0, 7, 0]])
    assert onion_decomposition(matrix).layer.tolist() == [1, 2, 1]


def test_a_path_of_a_million_nodes():
    nodes = np.arange(10**6)
    onion = onion_decomposition(Graph.from_edges(np.column_stack([nodes[:-1], nodes[1:]])))
    assert (onion.layer == np.minimum(nodes, nodes[::-1]) + 1).all()


def test_directed_graphs_need_edges_both_ways_or_an_argument():
    one_way = nx.DiGraph([(0, 1), (1, 2)])
    with pytest.raises(ValueError, match="directed=False"):
        onion_decomposition(one_way)
    assert onion_decomposition(one_way, directed=False).layer.tolist() == [1, 2, 1]
    assert onion_decomposition(nx.path_graph(3).to_directed()).layer.tolist() == [1, 2, 1]


def test_a_graph_without_nodes_is_an_error():
    with pytest.raises(ValueError, match="no nodes"):
        onion_decomposition(nx.Graph())


def test_the_result_prints_and_pickles():
    onion = onion_decomposition(nx.karate_club_graph())
    assert repr(onion) == "<OnionDecomposition: 34 nodes, 7 layers, largest coreness 4>"
    assert pickle.loads(pickle.dumps(onion)).to_dict() == onion.to_dict()


def test_a_notebook_shows_the_first_nodes_as_text():
    html = onion_decomposition(nx.path_graph(["<b>", *range(50)]))._repr_html_()
    assert "<td>&lt;b&gt;</td><td>1</td>" in html
    assert html.count("<tr>") == 12
