"""Matrices in delimited files and in data frames."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest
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
        (
            MATRIX.to_csv(sep="|").replace("\n", "|\n|").replace("\n", "\n|---|\n", 1).join("| "),
            PATH,
        ),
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
        ("1 0.5\n0.5 1", [(0, 1, 0.5)]),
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
    with pytest.raises(ValueError, match='line 3: the entry "#REF!" is not a plain number'):
        read(MATRIX.to_csv().replace("b,1.5,", "b,#REF!,"))
    with pytest.raises(ValueError, match="square"):
        read("0 1 0\n1 0 1", format="matrix")
