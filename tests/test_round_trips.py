"""Two properties of the reader of tables, on seeded random inputs."""

import csv
import io
import random
from collections import Counter

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from reading import edges_of, read

from netportrait import Graph, read_graph

ODD_NAMES = [
    *("NA", "nan", "-", "#x", "%y", "Total", "source", "target", "u", "v", "0", "1", "007"),
    *("A", "a", "#REF!", "(0", "1)", "{}", "{'a':", "---", "x|y"),
]
NAMES = st.one_of(
    st.sampled_from(ODD_NAMES),
    st.integers(0, 9).map(str),
    st.text("ab,;\t\n\"'\\#é ", min_size=1, max_size=5).map(str.strip).filter(bool),
)


@settings(max_examples=400)
@given(
    rows=st.lists(st.tuples(NAMES, NAMES, st.sampled_from([0, 1, 2, 0.25]), NAMES), min_size=1),
    order=st.permutations(range(4)),
    width=st.integers(3, 4),
    delimiter=st.sampled_from(",;\t|"),
    header=st.booleans(),
    titles=st.integers(0, 2),
)
def test_a_table_read_with_every_option_is_exactly_its_rows(
    rows, order, width, delimiter, header, titles
):
    order = [column for column in order if column < width]
    names = [["one", "other", "cost", "note"][column] for column in order]
    text = io.StringIO("a, title\n" * titles)
    text.seek(0, io.SEEK_END)
    writer = csv.writer(text, delimiter=delimiter)
    writer.writerows([names] * header + [[row[column] for column in order] for row in rows])
    graph = read(
        text.getvalue(),
        format="edgelist",
        delimiter=delimiter,
        decimal=".",
        comments="",
        skip_rows=titles,
        header=header,
        columns=names,
        source="one",
        target="other",
        weight="cost",
        missing=[],
        case="keep",
        bipartite=False,
        directed=True,
        reciprocal=False,
    )
    shortest = {(a, b): w for a, b, w, _ in sorted(rows, key=lambda row: -row[2]) if a != b}
    assert {(str(a), str(b)): w for a, b, w in edges_of(graph)} == shortest
    assert set(map(str, graph.labels)) == {name for row in rows for name in row[:2]}


def random_graph(seed):
    rng = random.Random(seed)
    size = rng.choice([5, 8, 30, 100])
    graph = rng.choice(
        [
            lambda: nx.gnm_random_graph(size, rng.randint(size, 2 * size - 2), seed=seed),
            lambda: nx.barabasi_albert_graph(size, 2, seed=seed),
            lambda: nx.random_labeled_tree(size, seed=seed),
            lambda: nx.cycle_graph(size),
            lambda: nx.star_graph(size),
        ]
    )()
    graph = nx.convert_node_labels_to_integers(nx.Graph(graph.edges), ordering="sorted")
    weight = rng.choice([None, lambda: rng.randint(1, 9), lambda: round(rng.uniform(0.1, 9), 3)])
    for edge in graph.edges if weight else []:
        graph.edges[edge]["weight"] = weight()
    return nx.relabel_nodes(graph, "n{}".format) if rng.random() < 0.4 else graph


def rows_of(graph):
    return [(a, b, *data.values()) for a, b, data in graph.edges(data=True)]


def as_igraph(graph):
    return igraph.Graph.TupleList(
        ((str(a), str(b), *w) for a, b, *w in rows_of(graph)), weights=nx.is_weighted(graph)
    )


def numbered(graph):
    return nx.convert_node_labels_to_integers(graph)


# Each gives the graph that the file holds, if that is not the one that it was given.
WRITERS = {
    "pandas, edges": lambda g, path: nx.to_pandas_edgelist(g).to_csv(path),
    "pandas, unnamed": lambda g, path: pd.DataFrame(rows_of(g)).to_csv(path),
    "pandas, unnamed, no index": lambda g, path: pd.DataFrame(rows_of(g)).to_csv(path, index=False),
    "pandas, matrix": lambda g, path: nx.to_pandas_adjacency(g).to_csv(path),
    "Polars, edges": lambda g, path: pl.from_pandas(nx.to_pandas_edgelist(g)).write_csv(path),
    "Polars, unnamed": lambda g, path: pl.DataFrame(rows_of(g), orient="row").write_csv(path),
    "NetworkX, edges": nx.write_edgelist,
    "NetworkX, weighted edges": nx.write_weighted_edgelist,
    "igraph, ncol": lambda g, path: as_igraph(g).write_ncol(
        str(path), weights="weight" if nx.is_weighted(g) else None
    ),
    "igraph, edges": lambda g, path: (
        igraph.Graph(list(numbered(g).edges)).write_edgelist(str(path))
        or nx.Graph(numbered(g).edges)
    ),
    "NumPy, edges": lambda g, path: np.savetxt(path, rows_of(numbered(g))) or numbered(g),
    "NumPy, matrix": lambda g, path: np.savetxt(path, nx.to_numpy_array(g)) or numbered(g),
}


@pytest.mark.parametrize("writer", WRITERS)
def test_what_libraries_write_is_the_same_graph_or_a_question(tmp_path, writer):
    questions, path, rounds = Counter(), tmp_path / "graph.txt", 40
    for seed in range(rounds):
        graph = random_graph(seed)
        graph = WRITERS[writer](graph, path) or graph
        weight = nx.is_weighted(graph) or None
        try:
            assert edges_of(read_graph(path, weight=weight)) == edges_of(
                Graph(graph, weight=weight)
            )
        except ValueError as error:
            options = [part[0] for part in error.parts if isinstance(part, tuple)]
            questions[options[0]] += 1
    print(f"{writer}: {questions.total()} questions in {rounds} files", dict(questions))
    assert set(questions) <= {"header", "columns", "skip_rows"}
    assert questions.total() <= rounds * (0.5 if "no index" in writer else 0.2)
