"""Matrices in delimited files and in data frames."""

import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import scipy.io
from reading import edges_of, read

from netportrait import read_graph

NAMES = list("abcde")
MATRIX = pd.DataFrame(nx.to_numpy_array(nx.path_graph(5)) * 1.5, NAMES, NAMES)
PATH = [(a, b, 1.5) for a, b in zip("abcd", "bcde", strict=True)]
NUMBERED = [(node, node + 1, 1.5) for node in range(4)]


@pytest.mark.parametrize(
    ("text", "edges"),
    [
        (MATRIX.to_csv(), PATH),
        (MATRIX.to_csv(index_label="region"), PATH),
        (MATRIX.to_csv(index_label=False, sep=" "), PATH),
        (MATRIX.to_csv(index=False), PATH),
        (MATRIX.to_csv(header=False), PATH),
        (MATRIX[NAMES[::-1]].to_csv(sep="\t"), PATH),
        (MATRIX.to_csv(sep=";", decimal=","), PATH),
        (MATRIX.replace(0, np.nan).to_csv(), PATH),
        ((MATRIX + np.diag([np.nan] * 5)).to_csv(na_rep="NA"), PATH),
        ("Subject 7, left side\n\n" + MATRIX.to_csv(), PATH),
        (MATRIX.to_csv(index=False, header=False, sep=" ", float_format="%.18e"), NUMBERED),
        (pd.DataFrame(MATRIX.to_numpy()).to_csv(), NUMBERED),
        (pd.DataFrame(MATRIX.to_numpy()).to_csv(index=False), NUMBERED),
        (",a,b\na,0,1\nb,1,0", [("a", "b", 1)]),
    ],
)
def test_matrices(text, edges):
    assert edges_of(read(text, weight=True)) == edges


@pytest.mark.parametrize("format", [None, "matrix"])
def test_the_rows_of_a_pandas_matrix_go_by_name(format):
    assert edges_of(read_graph(MATRIX.loc[list("caebd")], weight=True, format=format)) == PATH
    reread = pd.DataFrame(MATRIX.to_numpy(), columns=list("01234"))
    assert read_graph(reread, weight=True, format=format).num_edges == 4


def test_the_rules_for_matrices_hold_in_files():
    with pytest.raises(ValueError, match=r"sample\.txt: .*1\.5 at \(a, b\).*weight=True"):
        read(MATRIX.to_csv())
    upper = pd.DataFrame(np.triu(MATRIX), NAMES, NAMES).to_csv()
    with pytest.raises(ValueError, match="directed=False"):
        read(upper, weight=True)
    assert edges_of(read(upper, weight=True, directed=False)) == PATH
    with pytest.raises(ValueError, match="line 3: expected 5 entries"):
        read(MATRIX.to_csv().replace("b,1.5,0.0,", "b,1.5,"), weight=False)
    with pytest.raises(ValueError, match='line 7: the matrix has a row "Total" but no such column'):
        read(MATRIX.to_csv() + "Total,1,2,2,2,1")
    with pytest.raises(ValueError, match='line 3: the entry is "#REF!", which is not a plain'):
        read(MATRIX.to_csv().replace("b,1.5,", "b,#REF!,"))
    with pytest.raises(ValueError, match="square"):
        read("0 1 0\n1 0 1", format="matrix")


CORRELATIONS = pd.DataFrame(
    np.corrcoef(np.random.default_rng(1).random((5, 3)) + np.array([0, 2, 4]))
)
CORRELATIONS.index = CORRELATIONS.columns = NAMES


@pytest.mark.parametrize(
    "write",
    [
        lambda table, path: table.to_csv(path),
        lambda table, path: table.to_parquet(path),
        lambda table, path: table.to_excel(path.open("wb"), engine="xlsxwriter"),
        lambda table, path: np.savetxt(path, table),
        lambda table, path: np.save(path.open("wb"), table),
        lambda table, path: scipy.io.savemat(path.open("wb"), {"r": table.to_numpy()}),
        lambda table, path: scipy.io.mmwrite(path.open("wb"), table.to_numpy()),
        lambda table, path: path.write_text(
            "*Vertices 5\n*Matrix\n" + table.to_csv(sep=" ", header=False, index=False)
        ),
    ],
    ids=["csv", "parquet", "excel", "text", "npy", "mat", "mtx", "pajek"],
)
def test_every_reader_passes_the_diagonal_on(tmp_path, write):
    write(CORRELATIONS, path := tmp_path / "r")
    with pytest.raises(ValueError, match="reciprocal=True"):
        read_graph(path, weight=True)
    graph = read_graph(path, weight=True, reciprocal=True, directed=False)
    assert graph.lengths() == pytest.approx(1 / CORRELATIONS.to_numpy()[np.triu_indices(5, 1)])


def test_regions_without_data(tmp_path):
    table = CORRELATIONS.copy()
    table["c"] = table.loc["c"] = np.nan
    table.to_csv(text := tmp_path / "r.csv", na_rep="n/a")
    np.save(array := tmp_path / "r.npy", table)
    for source, marker in [(text, "n/a"), (table, np.nan), (array, np.nan)]:
        with pytest.raises(ValueError, match=r"missing=|no edge"):
            read_graph(source, weight=True, reciprocal=True)
        with pytest.raises(ValueError, match="reciprocal="):
            read_graph(source, weight=True, missing=marker)
        assert read_graph(source, weight=True, reciprocal=True, missing=marker).num_edges == 6


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame, pa.table])
def test_a_frame_with_only_column_names(frame):
    assert edges_of(read_graph(frame(MATRIX.to_dict("list")), weight=True)) == PATH
    small = frame({"a": [0, 1, 1], "b": [1, 0, 0], "c": [1, 0, 0]})
    with pytest.raises(ValueError, match="3 by 3"):
        read_graph(small)
    assert edges_of(read_graph(small, format="matrix")) == [("a", "b"), ("a", "c")]


def test_a_pandas_matrix_of_any_types():
    assert edges_of(read_graph(MATRIX.convert_dtypes(), weight=True)) == PATH
    assert read_graph(MATRIX > 0).num_edges == 4
    grid = nx.grid_2d_graph(2, 3)
    assert read_graph(nx.to_pandas_adjacency(nx.relabel_nodes(grid, str))).num_edges == 7
