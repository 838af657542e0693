"""Counts of simple graphs, against those that are known."""

import csv
import json
import math
import pickle
from collections import Counter
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
from ensembles import (
    MODELS,
    cayley_tree,
    corpus,
    count_simple_graphs,
    hub_with_a_gap,
    kept_by,
    realizations,
    two_mode,
    without,
)

from netportrait import Graph, description_length, select_model
from netportrait._cli import main

KARATE = nx.karate_club_graph()


def count(graph, model, rng=1, **options):
    return description_length(graph, model, simple=True, rng=rng, **options)


def assert_counts(length, graphs):
    assert abs(length.entropy - math.log2(graphs)) <= 4 * length.standard_error + 1e-9, length


def test_counts_equal_the_reference_within_the_tolerance():
    for case in json.loads((Path(__file__).parent / "expected/simple_counts.json").read_text()):
        network = nx.empty_graph(len(case.get("side", range(8))))
        network.add_edges_from(case["edges"])
        graph = two_mode(network, case["side"]) if "side" in case else network
        selection = select_model(graph, simple=True, tolerance=0.05, rng=1)
        for model, graphs in case["simple"].items():
            assert selection[model].standard_error <= 0.05
            assert_counts(selection[model], graphs)


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize(
    "sequence", [(6, 6, 5, 5, 5, 5, 4, 4), (7, 5, 4, 3, 3, 2, 2, 2), (6, 6, 4, 4, 3, 3, 1, 1)]
)
def test_counts_with_forced_edges_and_few_gaps_equal_enumeration(model, sequence):
    sizes, members = Counter(), {}
    for edges in realizations(sequence):
        _, layers, matrix = kept_by(model, nx.Graph(edges))
        sizes[key := (frozenset(layers.items()), frozenset(matrix.items()))] += 1
        members[key] = edges
    for key, graphs in sizes.most_common(6):
        assert_counts(count(Graph.from_edges(members[key]), model), graphs)


def matchings(nodes):
    return math.prod(range(nodes - 1, 0, -2))


def pairs(nodes):
    return [(node, node + 1) for node in range(0, nodes, 2)]


@pytest.mark.parametrize(
    ("graph", "graphs"),
    [
        (nx.empty_graph(3), 1),
        (nx.complete_graph(200), 1),
        (nx.star_graph(5000), 1),
        (nx.Graph(pairs(100)), matchings(100)),
        (without(nx.complete_graph(100), pairs(100)), matchings(100)),
        (without(nx.complete_graph(100), pairs(6)), matchings(6)),
        (nx.Graph([*nx.star_graph(1000).edges, (1, 2), (3, 4)]), 3),
    ],
)
def test_ensembles_with_a_closed_form(graph, graphs):
    selection = select_model(graph, simple=True, rng=1)
    for model in MODELS:
        assert selection[model].standard_error < 0.01
        assert_counts(selection[model], graphs)


@pytest.mark.parametrize(
    "graph",
    [
        nx.cycle_graph(40),
        nx.gnp_random_graph(12, 0.5, seed=1),
        nx.barabasi_albert_graph(14, 2, 1),
        hub_with_a_gap(15),
    ],
)
def test_the_standard_error_is_the_size_of_the_true_error(graph):
    bits = math.log2(count_simple_graphs([degree for _, degree in graph.degree]))
    lengths = [count(graph, "cm", rng=seed, tolerance=0.4) for seed in range(30)]
    scores = np.array([(length.entropy - bits) / length.standard_error for length in lengths])
    assert 0.5 < np.sqrt(np.mean(scores**2)) < 1.4
    assert abs(scores).max() < 4


def test_a_large_sparse_graph_has_the_count_of_its_degrees():
    # In a large 3-regular graph, a share of exp(-2) of the matchings is simple.
    graph = nx.random_regular_graph(3, 4000, seed=1)
    simple, paper = count(graph, "cm", tolerance=0.25), description_length(graph, "cm")
    assert paper.entropy - simple.entropy == pytest.approx(2 / math.log(2), abs=1)


@pytest.mark.parametrize("density", [0.2, 0.5])
def test_a_graph_and_its_complement_have_equal_counts(density):
    graph = nx.gnm_random_graph(25, int(density * 300), seed=1)
    first, second = count(graph, "cm", rng=1), count(nx.complement(graph), "cm", rng=2)
    assert abs(first.entropy - second.entropy) < 4 * math.hypot(
        first.standard_error, second.standard_error
    )


def test_real_networks_agree_with_the_reference(shared):
    with open(shared / "expected/corpus_simple.tsv") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    for row in rows[::6]:
        graph, paper = corpus(shared)[row["file"]]
        selection = select_model(graph, simple=True, rng=1)
        for model in MODELS:
            share, error = (float(row[f"{model}_{x}"]) for x in ("log2_share", "standard_error"))
            margin = 4 * math.hypot(error, selection[model].standard_error) - 0.005 * share
            assert selection[model].entropy - paper[model]["entropy"] == pytest.approx(
                share, abs=margin
            )


def test_a_seed_gives_one_result():
    selection = select_model(KARATE, simple=True, rng=5, threads=1)
    assert selection == select_model(KARATE.to_directed(), simple=True, rng=5, threads=3)
    assert selection["lcm"] == count(KARATE, "lcm", rng=5) != count(KARATE, "lcm", rng=6)
    assert selection["lcm"].parameter_bits == description_length(KARATE, "lcm").parameter_bits
    assert pickle.loads(pickle.dumps(selection)) == selection
    assert json.loads(json.dumps(selection.to_dict()))["models"]["cm"]["standard_error"] > 0


def test_equal_ensembles_tie_exactly():
    selection = select_model(cayley_tree(), simple=True)
    assert (selection.best, selection.rivals) == ("lcm", ())
    assert selection["lcm"].total == selection["lccm"].total


def test_a_lead_within_the_error_is_named():
    # By simple counts, this graph's two lengths are less than a bit apart.
    def compare(**options):
        graph = nx.barabasi_albert_graph(20, 3, seed=1)
        return select_model(graph, models=["cm", "er"], simple=True, **options)

    rough = [compare(tolerance=10, rng=seed) for seed in range(20)]
    for selection in rough:
        lead, error = selection["er"].total - selection["cm"].total, selection["cm"].standard_error
        assert bool(selection.rivals) == (abs(lead) < 2 * error)
        assert bool(selection.rivals) == (f"within the error of {selection.best}" in str(selection))
    assert any(selection.rivals for selection in rough)
    assert compare(tolerance=0.05, rng=1).rivals == ()


@pytest.mark.parametrize(
    "graph",
    [
        nx.gnp_random_graph(60, 0.9, seed=1),
        nx.gnm_random_graph(2000, 6000, seed=1),
        nx.complete_graph(30),
    ],
)
def test_the_baseline_is_best_for_a_random_graph(graph):
    selection = select_model(graph)
    assert selection.best == select_model(graph, simple=True, rng=1).best == "er"
    assert selection["cm"] == description_length(graph, "cm")
    assert str(selection).count("by simple counts") == 4
    assert select_model(graph, models=MODELS).best != "er"
    assert select_model(graph, mean_field=True).best != "er"


def test_the_baseline_does_not_win_by_the_surplus_alone():
    selection = select_model(KARATE)
    assert selection.simple_lengths[0].total < selection["er"].total < selection["cm"].total
    assert selection.best == "cm"
    assert select_model(cayley_tree()).simple_lengths == ()


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"simple": True, "tolerance": 1e-6}, ValueError, "raise tolerance= or max_seconds="),
        ({"simple": True, "tolerance": 1e-300}, ValueError, "would take"),
        ({"simple": True, "max_seconds": 1e-6}, ValueError, "would take"),
        ({"simple": True, "tolerance": 0}, ValueError, "tolerance must be above 0"),
        ({"simple": True, "tolerance": math.nan}, ValueError, "tolerance must be above 0"),
        ({"simple": True, "tolerance": "1"}, TypeError, "tolerance must be a number"),
        ({"simple": True, "mean_field": True}, ValueError, "not both"),
        ({"tolerance": 1}, ValueError, "tolerance applies only with simple=True"),
        ({"rng": 1}, ValueError, "rng applies only with simple=True"),
    ],
)
def test_bad_options_are_named(options, error, message):
    with pytest.raises(error, match=message):
        select_model(KARATE, **options)


def test_a_long_count_can_be_stopped():
    def stop(done):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        count(KARATE, "cm", tolerance=1e-4, max_seconds=math.inf, progress=stop)


def test_the_command_line_counts_simple_graphs(tmp_path, capfd):
    nx.write_edgelist(KARATE, path := tmp_path / "karate.edges", data=False)
    options = ["--tolerance", "0.3", "--seed", "1", "--output-format", "json", "-q"]
    assert main(["models", str(path), "--simple", *options]) == 0
    rows = json.loads(capfd.readouterr().out)
    expected = select_model(path, simple=True, tolerance=0.3, rng=1)
    assert [row["total"] for row in rows] == [length.total for length in expected.values()]
    assert 0 < rows[0]["standard_error"] <= 0.3
    assert [(row["best"], row["within_error"]) for row in rows[:2]] == [
        (True, False),
        (False, False),
    ]
    assert main(["models", str(path), *options]) != 0
    assert "--tolerance applies only with --simple" in capfd.readouterr().err
