"""Two-mode networks in files and tables."""

import io
import json

import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pytest
import scipy.io
import scipy.sparse
from reading import as_file, read

from netportrait import Graph, read_graph, read_graphs
from netportrait._cli import main

VISITS = pd.DataFrame(
    [[1, 0, 2, 0], [0, 3, 1, 0], [0, 0, 0, 0]],
    ["rose", "sage", "rue"],
    ["bee", "fly", "ant", "rue"],
)
LINKS = [(0, 0, 1), (0, 2, 2), (1, 1, 3), (1, 2, 1)]


def links(graph):
    """Each edge as its row, its column and its length."""
    rows = int((graph.sides == 0).sum())
    return [
        (a, b - rows, w) for (a, b), w in zip(graph.edges().tolist(), graph.lengths(), strict=True)
    ]


def binary(write):
    write(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        VISITS.to_csv(),
        "Visits in May\n\n" + VISITS.to_csv(index_label="plant", sep=";"),
        VISITS.to_csv(index_label=False, sep=" "),
        VISITS.to_csv(index=False),
        VISITS.to_csv(header=False),
        VISITS.to_csv(header=False, index=False),
        VISITS.replace(0, np.nan).to_csv(),
        pd.DataFrame(VISITS.to_numpy()).to_csv(),
        pd.DataFrame(VISITS.to_numpy()).to_csv(index_label="plant"),
        binary(lambda file: np.save(file, VISITS)),
        binary(lambda file: scipy.io.savemat(file, {"B": VISITS.to_numpy()})),
        binary(lambda file: scipy.io.mmwrite(file, VISITS.to_numpy())),
        binary(lambda file: scipy.io.mmwrite(file, scipy.sparse.coo_array(VISITS))),
        binary(lambda file: VISITS.to_excel(file, engine="xlsxwriter")),
    ],
    ids=range(14),
)
def test_a_matrix_of_rows_against_columns(content):
    graph = read(content, bipartite=True, weight=True)
    assert (graph.sides.tolist(), links(graph)) == ([0, 0, 0, 1, 1, 1, 1], LINKS)
    with pytest.raises(ValueError, match=r"bipartite=True|source= and target="):
        read(content, weight=True)


@pytest.mark.parametrize("table", [VISITS, pl.from_pandas(VISITS.reset_index(names="plant"))])
def test_a_frame_of_rows_against_columns(table):
    graph = Graph(table, bipartite=True, weight=True)
    assert (graph.labels, links(graph)) == ((*VISITS.index, *VISITS.columns), LINKS)


def test_a_narrow_table_of_counts_with_numbers_for_names():
    graph = read_graph(
        pd.crosstab(pd.Series([1, 1, 2, 3]), pd.Series([1, 2, 2, 1])), bipartite=True
    )
    assert (graph.labels, graph.num_edges) == ((1, 2, 3, 1, 2), 4)


def test_each_end_column_has_names_of_its_own():
    text = "plant,insect,visits,year\n1,1,5,2020\n2,1,6,2020\n2,NA,,2021\n3,2,7,2021\n"
    options = {"source": "plant", "target": "insect", "weight": "visits"}
    options |= {"missing": "NA", "bipartite": True}
    graph = read(text, **options)
    assert (graph.labels, links(graph)) == ((1, 2, 3, 1, 2), [(0, 0, 5), (1, 0, 6), (2, 1, 7)])
    assert read_graph(pd.read_csv(as_file(text)), **options) == graph
    year = read_graphs(as_file(text), by="year", **options)[2021]
    assert (year.labels, year.sides.tolist()) == ((2, 3, 2), [0, 0, 1])
    assert read("from,to\nabc,ABC\nabc,abc1", bipartite=True).num_nodes == 3


@pytest.mark.parametrize(
    "text", ["% bip unweighted\n1 1\n1 2", '*Vertices 3 1\n1 "1"\n2 "1"\n3 "2"\n*Edges\n1 2\n1 3']
)
def test_files_that_declare_their_sides(text):
    graph = read(text)
    assert (graph.labels, graph.sides.tolist(), graph.num_edges) == ((1, 1, 2), [0, 1, 1], 2)
    assert read(text, bipartite=False).sides is None


@pytest.mark.parametrize(
    "write",
    [
        nx.write_gml,
        nx.write_graphml,
        nx.write_gexf,
        lambda g, path: path.write_text(json.dumps(nx.node_link_data(g))),
    ],
)
def test_sides_from_an_attribute(tmp_path, write):
    women, path = nx.davis_southern_women_graph(), tmp_path / "women"
    women.graph.clear()
    write(women, path)
    assert read_graph(path, bipartite=True) == Graph(women, bipartite=True)
    women.add_edge("E1", "E2")
    write(women, path)
    with pytest.raises(ValueError, match="one side"):
        read_graph(path, bipartite=True)
    write(nx.path_graph(3), path)
    with pytest.raises(ValueError, match='needs the attribute "bipartite"'):
        read_graph(path, bipartite=True)


@pytest.mark.parametrize("name", ["sample.csv", "sample.txt"])
@pytest.mark.parametrize("flags", [[], ["--weighted"], ["--directed"]])
def test_a_sample_reads_back(tmp_path, name, flags):
    def described(graph):
        nodes = list(zip(graph.sides.tolist(), graph.labels, strict=True))
        degrees = np.bincount(graph.edges().ravel(), minlength=len(nodes)).tolist()
        return dict(zip(nodes, degrees, strict=True)), graph.directed

    star = pd.DataFrame([[1, 2, 3, 0], [0, 0, 0, 0]], ["NA", "#1"], ["bee", "NA", "ant", "rue"])
    star.to_csv(source := tmp_path / "visits.csv", quoting=2)
    assert (
        main(
            [
                "sample",
                str(source),
                "--bipartite",
                "--model",
                "cm",
                *flags,
                "-o",
                str(tmp_path / name),
            ]
        )
        == 0
    )
    expected = read_graph(source, bipartite=True, weight=False, directed="--directed" in flags)
    assert described(read_graph(tmp_path / name)) == described(expected)
