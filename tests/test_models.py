import copy
import json
import math
import pickle
import sys
from collections import Counter
from fractions import Fraction
from functools import cache

import networkx as nx
import numpy as np
import pytest
from ensembles import MODELS, cayley_tree, corpus, kept_by, networkx_graphs
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize

from netportrait import (
    Graph,
    constraints,
    description_length,
    ensemble_size,
    onion_decomposition,
    select_model,
)


def terms(graph, model):
    exact = description_length(graph, model)
    mean_field = description_length(graph, model, mean_field=True)
    return exact.to_dict() | {
        "mean_field_entropy": mean_field.entropy,
        "mean_field_matrix_bits": mean_field.matrix_bits,
    }


def assert_terms(graph, model, expected, tolerance):
    found = terms(graph, model)
    for term, bits in expected.items():
        assert found[term] == pytest.approx(bits, rel=1e-12, abs=tolerance), (graph, model, term)


def path(nodes):
    return Graph.from_edges(np.arange(nodes - 1)[:, None] + [0, 1])


def test_named_graphs_match_the_reference(shared):
    for name, models in json.loads((shared / "expected/ensembles.json").read_text()).items():
        if name.startswith("Cayley"):
            graph = cayley_tree()
        else:
            function, arguments = name.rstrip(")").split("(")
            graph = getattr(nx, function)(*json.loads(f"[{arguments}]"))
        for model, expected in models.items():
            assert ensemble_size(graph, model) == Fraction(expected.pop("size"))
            assert_terms(graph, model, expected, 1e-6)


@pytest.mark.parametrize(("table", "folder"), [("corpus", "corpus"), ("large_ensembles", "large")])
def test_real_networks_match_the_reference(shared, table, folder):
    for graph, models in corpus(shared, table, folder).values():
        for model, expected in models.items():
            assert_terms(graph, model, expected, 1e-5)


def test_entropy_is_the_logarithm_of_the_size_on_real_networks(shared):
    cases = [(g, MODELS) for g, _ in corpus(shared).values() if g.num_edges <= 1000]
    dblp, _ = corpus(shared, "large_ensembles", "large")["com-dblp.converted.edges.gz"]
    for graph, models in [*cases, (dblp, ["ccm"])]:
        for model in models:
            entropy = description_length(graph, model).entropy
            assert ensemble_size(graph, model).log2() == pytest.approx(entropy, rel=0, abs=1e-7)


@given(networkx_graphs(max_nodes=60))
def test_more_constraints_make_smaller_ensembles(graph):
    cm, ccm, lcm, lccm = (ensemble_size(graph, model) for model in MODELS)
    assert 1 <= lccm <= min(lcm, ccm) <= max(lcm, ccm) <= cm
    assert all(math.gcd(*size.as_integer_ratio()) == 1 for size in (cm, ccm, lcm, lccm))
    assert ensemble_size(graph, "er") == math.comb(math.comb(len(graph), 2), graph.size())


@given(networkx_graphs(max_nodes=60), st.randoms(use_true_random=True))
def test_labels_and_threads_change_nothing(graph, random):
    shuffled = nx.empty_graph(random.sample(list(graph), len(graph)))
    shuffled.add_edges_from(graph.edges)
    for mean_field in (False, True):
        first = select_model(graph, mean_field=mean_field, threads=1)
        second = select_model(shuffled, mean_field=mean_field, threads=3)
        np.testing.assert_equal(first.to_dict(), second.to_dict())
    assert all(ensemble_size(graph, m) == ensemble_size(shuffled, m) for m in MODELS)


def test_huge_counts_equal_python_integers():
    graph = nx.barabasi_albert_graph(4000, 5, seed=1)
    size, edges = ensemble_size(graph, "cm"), graph.size()
    orders = math.prod(math.factorial(degree) for _, degree in graph.degree)
    assert size == Fraction(math.perm(2 * edges, edges) >> edges, orders)
    assert ensemble_size(graph, "er") == math.comb(math.comb(4000, 2), edges)


def test_huge_counts_print_and_pickle():
    size = ensemble_size(nx.empty_graph(2000), "cm")
    assert (str(size), repr(size)) == ("1", "EnsembleSize(1, 1)")
    size = ensemble_size(path(2002), "ccm")  # about 10^5700
    assert str(size) == f"{size}" == "about " + scientific(size)
    assert repr(size) == f"<EnsembleSize: {size}>"
    for protocol in range(pickle.HIGHEST_PROTOCOL + 1):
        assert pickle.loads(pickle.dumps(size, protocol)) == size
    assert copy.deepcopy(size) == size


@pytest.mark.parametrize("spec", [".3e", "E", "+.40e", ">30.2e", ".4g", ".2f", ",.0f", ".1%"])
def test_huge_counts_take_the_formats_of_small_ones(spec):
    size = ensemble_size(path(2000), "cm")
    assert size.denominator > 1
    limit = sys.get_int_max_str_digits()
    found = format(size, spec)
    try:
        sys.set_int_max_str_digits(0)
        assert found == format(Fraction(size), spec)
    finally:
        sys.set_int_max_str_digits(limit)
    assert f"{size:>40}" == f"{size:40}" == str(size).rjust(40)


def scientific(fraction):
    exponent = math.floor(math.log10(int(fraction)))
    return f"{float(fraction / 10**exponent):.6f}e+{exponent}"


def test_a_costly_count_is_refused_and_the_limit_can_be_raised():
    with pytest.raises(ValueError, match=r"max_seconds.*description_length"):
        ensemble_size(nx.gnm_random_graph(30_000, 100_000, seed=1), "lcm")
    karate = nx.karate_club_graph()
    with pytest.raises(ValueError, match="max_seconds"):
        ensemble_size(karate, "lcm", max_seconds=1e-9)
    assert ensemble_size(karate, "lcm", max_seconds=math.inf).log2() == pytest.approx(122.7, 1e-3)


@given(networkx_graphs(max_nodes=30), st.sampled_from(MODELS))
def test_constraints_follow_their_definition(graph, model):
    degrees, layers, matrix = kept_by(model, graph)
    kept = constraints(graph, model)
    assert kept.types["degree"][kept.node_type].tolist() == list(degrees.values())
    assert kept.groups["layer"][kept.node_group].tolist() == [layers[node] for node in graph]
    assert kept.types["count"].tolist() == np.bincount(kept.node_type).tolist()
    assert kept.edge_matrix["edges"].tolist() == [matrix[pair] for pair in sorted(matrix)]

    stubs = np.zeros((len(kept.groups),) * 2, int)
    colours = Counter()
    for u, v in graph.to_directed().edges:
        stubs[kept.node_group[u], kept.node_group[v]] += 1
        drop = layers[u] - layers[v]
        colours[kept.node_group[u], "red" if drop < 1 else "black" if drop == 1 else "green"] += 1
    assert (kept.to_scipy().toarray() == stubs).all()
    for colour in ("red", "black", "green"):
        assert kept.groups[colour].tolist() == [colours[g, colour] for g in range(len(stubs))]


def test_matrix_bits_equal_a_dense_solution():
    graph = nx.les_miserables_graph()
    sums = constraints(graph, "lccm").to_scipy().sum(axis=1)

    def means(t):
        return np.exp(-t[:, None] - t) / -np.expm1(-t[:, None] - t)

    def excess(ln_t):
        return (means(np.exp(ln_t)).sum(axis=1) + means(np.exp(ln_t)).diagonal()) / sums - 1

    t = np.exp(optimize.root(excess, np.zeros(len(sums)), tol=1e-13).x)
    variances = means(t) * (1 + means(t))
    hessian = variances + np.diag(variances.sum(axis=1) + 2 * variances.diagonal())
    least = t @ sums + np.triu(np.log1p(means(t))).sum()
    nats = least + math.log(2) - np.linalg.slogdet(2 * math.pi * hessian)[1] / 2
    assert description_length(graph, "lccm").matrix_bits == pytest.approx(nats / math.log(2))


@cache
def count_matrices(sums, left=0, served=()):
    """The edge matrices with these row sums, once another row has put `left` more stubs into
    `sums` or its own diagonal. It is done with the columns whose remaining sums are `served`."""
    if not left:
        rest = sorted(filter(None, sums + served))
        return count_matrices(tuple(rest[1:]), rest[0]) if rest else 1
    if not sums:
        return 0 if left % 2 else count_matrices(served)
    return sum(
        count_matrices(sums[1:], left - entry, tuple(sorted((*served, sums[0] - entry))))
        for entry in range(min(left, sums[0]) + 1)
    )


def row_sums(graph, model):
    return tuple(sorted(filter(None, constraints(graph, model).to_scipy().sum(axis=1).tolist())))


def small_row_bits(sums):
    return sum(0.12 / stubs for stubs in sums)


def test_matrix_bits_are_as_close_to_exact_counts_as_the_docs_state():
    assert count_matrices((1,) * 8) == 7 * 5 * 3  # The perfect matchings.
    atlas = [Graph(graph) for graph in nx.graph_atlas_g()[1:]]
    small = {row_sums(g, model): (g, model) for g in atlas for model in MODELS}
    small = {sums: case for sums, case in small.items() if len(sums) > 1}
    assert len(small) == 655
    larger = [path(20), path(30), nx.star_graph(1000), *(nx.lollipop_graph(40, k) for k in (1, 10))]
    for sums, case in (small | {row_sums(g, "lcm"): (g, "lcm") for g in larger}).items():
        error = description_length(*case).matrix_bits - math.log2(count_matrices(sums))
        assert -0.3 < error < 0.7
        assert abs(error - small_row_bits(sums)) < 0.55
    count_matrices.cache_clear()


def test_small_rows_add_few_bits_in_real_networks(shared):
    graphs = [graph for graph, _ in corpus(shared).values()]
    for model, most in {"ccm": 0.3, "lcm": 1.2, "lccm": 7.9}.items():
        bits = max(small_row_bits(row_sums(graph, model)) for graph in graphs)
        assert most - 0.1 < bits <= most


def log2_factorial(n):
    return math.lgamma(n + 1) / math.log(2)


def log2_matchings(stubs):
    return log2_factorial(stubs) - log2_factorial(stubs // 2) - stubs // 2


@pytest.mark.parametrize("nodes", [1, 5])
def test_graphs_without_edges(nodes):
    for mean_field in (False, True):
        selection = select_model(nx.empty_graph(nodes), mean_field=mean_field)
        assert selection.best == "cm"
        for length in selection.values():
            assert length.total == pytest.approx(0, abs=1e-12)
            assert math.isnan(length.compression_factor)


@pytest.mark.parametrize(
    "graph",
    [
        nx.complete_graph(30),
        nx.random_regular_graph(4, 100, seed=1),
        nx.disjoint_union(nx.cycle_graph(5), nx.cycle_graph(8)),
    ],
)
def test_regular_graphs_tie_and_the_simplest_model_wins(graph):
    degree = graph.degree[0]
    entropy = log2_matchings(degree * len(graph)) - len(graph) * log2_factorial(degree)
    selection = select_model(graph, models=reversed(MODELS))
    assert selection.best == "cm"
    assert [selection[model].entropy for model in MODELS] == pytest.approx([entropy] * 4)


def test_a_star_of_a_million_leaves():
    leaves = 10**6
    selection = select_model(Graph.from_edges(np.arange(1, leaves + 1)[:, None] * [0, 1]))
    entropy = log2_matchings(2 * leaves) - log2_factorial(leaves)
    assert [selection[model].entropy for model in MODELS] == pytest.approx([entropy, 0, 0, 0])
    assert all(0 < length.total < math.inf for length in selection.values())


def test_a_path_of_a_million_nodes():
    selection = select_model(path(10**6))
    # Each layer's two nodes can trade their partners in the next.
    assert selection["lcm"].entropy == pytest.approx(10**6 // 2 - 1, rel=0, abs=1e-6)
    assert all(0 < length.total < math.inf for length in selection.values())


def test_hubs_in_a_deep_core():
    # Around a clique, 600 nodes of degree 50 open the 50-core. Four hubs leave just after them.
    def join(node, others):
        edges.extend((node, other) for other in others)

    rng, edges = np.random.default_rng(1), list(nx.complete_graph(60).edges)
    hubs = np.arange(60, 64)
    for node in range(64, 664):
        near = hubs[rng.random(4) < 0.9]
        join(node, [*near, *range(50 - len(near))])
    for index, hub in enumerate(hubs):
        join(hub, range(25 + index))
        join(hub, range(664, 664 + 10**5 + 999 * index))
    graph = Graph.from_edges(np.array(edges))
    onion = onion_decomposition(graph)
    assert set(zip(onion.core[hubs], onion.layer_in_core[hubs], strict=True)) == {(50, 2)}

    selection = select_model(graph)
    cm, ccm, lcm, lccm = (selection[model].entropy for model in MODELS)
    assert 0 < lccm < min(lcm, ccm) <= max(lcm, ccm) < cm < math.inf
    assert ensemble_size(graph, "lccm").log2() == pytest.approx(lccm, rel=0, abs=1e-6)


def test_the_cayley_tree_of_the_paper():
    selection = select_model(cayley_tree())
    assert selection.best == "lcm"
    assert selection["lcm"].entropy * math.log(2) == pytest.approx(502.94, abs=0.005)


def test_a_selection_is_a_table_and_a_mapping():
    selection = select_model(nx.karate_club_graph(), models=["lcm", "cm"])
    assert list(selection) == ["cm", "lcm", "er"]
    assert selection["er"] == selection.baseline
    assert selection["lcm"] == description_length(nx.karate_club_graph(), "lcm")
    lines = str(selection).splitlines()
    assert [line.split()[0] for line in lines[1:]] == ["model", "cm", "lcm", "er"]
    assert f"{selection['lcm'].total:.2f}" in lines[3]
    assert selection._repr_html_().count("<tr>") == 4
    assert json.loads(json.dumps(selection.to_dict()))["models"]["cm"]["matrix_bits"] == 0
    assert pickle.loads(pickle.dumps(selection)) == selection


def test_a_selection_takes_names_in_any_case():
    selection = select_model(nx.path_graph(5))
    assert selection["LCM"] is selection["lcm"]
    with pytest.raises(KeyError, match="among the models cm, ccm"):
        selection["sbm"]


def test_constraints_compare_and_pickle():
    kept = constraints(nx.karate_club_graph(), "lcm")
    assert pickle.loads(pickle.dumps(kept)) == kept != constraints(nx.path_graph(34), "lcm")
    assert sum(json.loads(json.dumps(kept.to_dict()))["edge_matrix"]["edges"]) == 78


@pytest.mark.parametrize("model", MODELS)
def test_constraints_match_nodes_by_label(model):
    edges = [("a", "b"), ("b", "c"), ("c", "d")]
    kept = constraints(nx.Graph(edges), model)
    assert kept == constraints(nx.Graph(edges[::-1]), model)
    assert kept == constraints(nx.path_graph("dbca"), model)
    assert kept != constraints(nx.path_graph("bacd"), model)
    assert kept != constraints(nx.path_graph("abce"), model)


@pytest.mark.parametrize("function", [constraints, ensemble_size, description_length])
def test_bad_input_is_named(function):
    with pytest.raises(ValueError, match="directed=False"):
        function(nx.DiGraph([(0, 1)]), "cm")
    with pytest.raises(ValueError, match="no nodes"):
        function(nx.Graph(), "cm")
    with pytest.raises(ValueError, match="choose from cm, ccm, lcm, lccm"):
        function(nx.path_graph(3), "sbm")


def test_edges_both_ways_count_once():
    graph = nx.karate_club_graph()
    assert select_model(graph.to_directed()) == select_model(graph)
    assert ensemble_size(graph.to_directed(), "er") == ensemble_size(graph, "er")


def test_an_empty_list_of_models_is_an_error():
    with pytest.raises(ValueError, match="at least one"):
        select_model(nx.path_graph(3), models=[])
