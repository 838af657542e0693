"""Compressed files, archives, workbooks, and MATLAB's, NumPy's, Parquet and JSON files."""

import bz2
import gzip
import io
import json
import lzma
import sys
import zipfile
from compression import zstd
from datetime import datetime

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.io
import scipy.sparse
import xlsxwriter
from reading import as_file, edges_of, read, split

from netportrait import Graph, portrait_divergence, read_graph, read_graphs
from netportrait._cli import main
from netportrait._read.core import LIMITS

KARATE = nx.karate_club_graph()
MATRIX = nx.to_numpy_array(KARATE)
TABLE = nx.to_pandas_edgelist(KARATE)
EDGES = edges_of(Graph(KARATE, weight=True))
TEXT = TABLE.to_csv(index=False).encode()


def written(write):
    write(file := io.BytesIO())
    return file.getvalue()


def zipped(members):
    def write(file):
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in members.items():
                archive.writestr(name, content)

    return written(write)


def workbook(**sheets):
    def write(file):
        with xlsxwriter.Workbook(file, {"default_date_format": "yyyy-mm-dd"}) as book:
            for name, rows in sheets.items():
                sheet = book.add_worksheet(name)
                for number, row in enumerate(rows):
                    sheet.write_row(number, 1, row)

    return written(write)


def matlab(**variables):
    return written(lambda file: scipy.io.savemat(file, variables, do_compression=True))


ROWS = [list(TABLE), *TABLE.to_numpy().tolist()]
FILES = {
    "bzip2": bz2.compress(TEXT),
    "xz": lzma.compress(TEXT),
    "zstd": zstd.compress(TEXT),
    "zip": zipped({"README.txt": "?", "__MACOSX/._k.csv": "?", "data/k.csv": TEXT}),
    "zip with a list of nodes": zipped({"edges.csv": TEXT, "nodes.csv": "id,label\n1,a\n2,b"}),
    "gzip in a zip": zipped({"k.csv.gz": gzip.compress(TEXT)}),
    "parquet": written(TABLE.to_parquet),
    "excel": workbook(Notes=[["From Zachary"]], Ties=[["The club"], [], *ROWS]),
    "node-link": json.dumps(nx.node_link_data(KARATE)),
    "d3": json.dumps(nx.node_link_data(KARATE, edges="links")).replace('"weight"', '"value"'),
    "cytoscape": json.dumps(nx.cytoscape_data(KARATE), indent=1),
    "gzipped json": gzip.compress(json.dumps(nx.node_link_data(KARATE)).encode()),
    "matlab": matlab(A=MATRIX, xyz=np.ones((34, 3)), n=34, title="karate"),
    "sparse matlab in a struct": matlab(Problem={"A": scipy.sparse.csc_array(MATRIX), "id": 7}),
    "gzipped npy": gzip.compress(written(lambda file: np.save(file, MATRIX))),
    "records": written(lambda file: np.save(file, TABLE.to_records(index=False))),
}


@pytest.mark.parametrize("kind", FILES)
def test_each_kind_is_known_by_its_content(tmp_path, capsys, kind):
    (path := tmp_path / "karate").write_bytes(as_file(FILES[kind]).read())
    assert edges_of(read(FILES[kind], weight=True)) == EDGES
    graph = read_graph(path, weight=True)
    assert edges_of(graph) == EDGES
    assert portrait_divergence(path, KARATE, weight=True) == 0
    assert main(["onion", str(path), "--weighted"]) == 0
    assert capsys.readouterr().err == graph.origin + "\n"


@pytest.mark.parametrize("kind", FILES)
def test_a_file_that_is_cut_short_is_an_error(kind):
    with pytest.raises(ValueError, match=r"^sample\.txt"):
        read(FILES[kind][: len(FILES[kind]) // 2], weight=True)


@pytest.mark.parametrize(
    ("content", "keys"),
    [
        (zipped({"day10.csv": TEXT, "day2.csv": TEXT}), ["day2.csv", "day10.csv"]),
        (workbook(May=ROWS, Empty=[], June=ROWS), ["May", "June"]),
        (matlab(rest=MATRIX, task=MATRIX), ["rest", "task"]),
        (matlab(subjects=np.dstack([MATRIX] * 3)), [0, 1, 2]),
        (
            matlab(subjects=np.stack([MATRIX] * 2), mean=MATRIX),
            ["subjects[0]", "subjects[1]", "mean"],
        ),
        (matlab(cells=np.array([MATRIX, None, MATRIX], object)[::2]), ["cells{1}", "cells{2}"]),
        (written(lambda f: scipy.sparse.save_npz(f, scipy.sparse.coo_array([MATRIX] * 2))), [0, 1]),
    ],
    ids=range(7),
)
def test_several_networks_in_a_file(content, keys):
    assert list(split(content, weight=True).items()) == [(key, EDGES) for key in keys]
    with pytest.raises(ValueError, match=f"use read_graphs, whose keys are {str(keys[0])[:4]}"):
        read(content, weight=True)


def test_a_zipped_tudataset():
    files = {"X/X_graph_indicator.txt": "1\n1\n2\n", "X/X_A.txt": "1, 2\n", "X/X_labels.txt": "1"}
    assert split(zipped(files)) == {1: [(1, 2)], 2: []}


def test_the_cells_of_a_sheet():
    days = [datetime(2024, 1, day) for day in (1, 9)]
    rows = [["on", "from", "to", "w"], [days[0], "007", 7, 1 / 3e9], [days[1], 7, "b", 2]]
    assert split(workbook(A=rows), by="on", window="7d", weight=True) == {
        "2024-01-01": [("007", "7", pytest.approx(1 / 3e9, rel=1e-14, abs=0))],
        "2024-01-08": [("7", "b", 2)],
    }
    with pytest.raises(ValueError, match=r"sheet A, line 3: .*has no weight"):
        read(workbook(A=[*rows[:2], rows[2][:3]]), weight=True)


def test_json_keeps_nodes_directions_and_attributes():
    graph = nx.DiGraph(
        [((0, 1), "b", {"year": 2020, "km": 2}), ("c", "b", {"year": 2021, "km": 3})]
    )
    graph.add_node("lone")
    text = json.dumps(nx.node_link_data(graph))
    assert read(text, weight="km") == Graph(graph, weight="km")
    assert split(text, by="year", weight="km") == {2020: [((0, 1), "b", 2)], 2021: [("c", "b", 3)]}
    by_position = {"nodes": [{"name": "a"}, {"name": "b"}], "links": [{"source": 1, "target": 0}]}
    assert edges_of(read(json.dumps(by_position))) == [("a", "b")]
    with pytest.raises(ValueError, match=r"sample\.txt: edge 0: no node has the id 'x'"):
        read('{"nodes": [{"id": "a"}], "edges": [{"source": "a", "target": "x"}]}')


def test_large_labels_in_an_array():
    edges = np.array([[2**63 + 1, 1], [1, 2], [2, 3], [3, 1]], "u8")
    assert str(2**63 + 1) in read(written(lambda file: np.save(file, edges)), header=False).labels


@pytest.mark.parametrize("kind", ["bzip2", "xz", "zstd", "zip", "gzipped npy", "excel", "matlab"])
def test_unpacking_obeys_the_limit(monkeypatch, kind):
    monkeypatch.setitem(LIMITS, "bytes", 100)
    with pytest.raises(ValueError, match="past the limit"):
        read(FILES[kind])


def test_archives_within_archives():
    content = TEXT
    for _ in range(6):
        content = zipped({"inner.zip": content})
    with pytest.raises(ValueError, match="nest past the limit"):
        read_graphs(as_file(content))


@pytest.mark.parametrize(("kind", "module"), [("excel", "fastexcel"), ("matlab", "scipy.io")])
def test_a_missing_library_gives_the_command_to_install_it(monkeypatch, kind, module):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(ImportError, match=r"pip install 'netportrait\[formats\]'"):
        read(FILES[kind])


def test_an_option_that_cannot_apply_is_an_error():
    for content in (FILES["node-link"], FILES["matlab"], FILES["parquet"], FILES["excel"]):
        with pytest.raises(ValueError, match="delimiter= does not apply"):
            read(content, delimiter=";")
    with pytest.raises(ValueError, match="skip_rows= does not apply"):
        read_graph(pd.DataFrame({"u": [1], "v": [2]}), skip_rows=1)
