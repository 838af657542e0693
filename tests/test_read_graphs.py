"""Layers, time windows and folders."""

from datetime import UTC, datetime, timedelta

import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from reading import as_file, edges_of, split

from netportrait import read_graph, read_graphs

AB, BC, CD = ("a", "b"), ("b", "c"), ("c", "d")


def timed(*times):
    rows = [f"{time};{a};{b}" for time, (a, b) in zip(times, [AB, BC, CD], strict=True)]
    return "\n".join(["when;source;target", *rows])


def test_each_layer_has_its_own_nodes():
    layers = read_graphs(as_file("kind a b\nrail x y\nair y z\nrail y w"), by="kind")
    assert {name: graph.labels for name, graph in layers.items()} == {
        "rail": ("x", "y", "w"),
        "air": ("y", "z"),
    }


@pytest.mark.parametrize(
    "write", [nx.write_gml, nx.write_graphml, nx.write_gexf, nx.write_edgelist]
)
def test_layers_from_attributes(tmp_path, write):
    write(nx.Graph([(*AB, {"year": 2021}), (*BC, {"year": 2020})]), tmp_path / "graph")
    assert split((tmp_path / "graph").read_bytes(), by="year") == {2020: [BC], 2021: [AB]}


def test_layers_of_sif():
    assert split("a pp b\nb pd c", "x.sif", by="type") == {"pp": [AB], "pd": [BC]}


@given(
    st.lists(st.tuples(st.integers(-50, 50), st.integers(0, 6), st.integers(7, 12)), min_size=1),
    st.integers(1, 30),
    st.booleans(),
)
def test_windows_equal_a_filter_of_the_rows(rows, window, cumulative):
    text = "\n".join(" ".join(map(str, row)) for row in [("t", "source", "target"), *rows])
    expected = {
        start: sorted(
            {(a, b) for t, a, b in rows if (cumulative or start <= t) and t < start + window}
        )
        for start in sorted({t // window * window for t, _, _ in rows})
    }
    found = split(text, by="t", window=window, cumulative=cumulative)
    assert list(found.items()) == list(expected.items())


DATES = timed("2024-01-31", "2024-02-01", "2024-02-05")


@pytest.mark.parametrize(
    ("text", "options", "starts"),
    [
        (timed(0.2, 0.29, 0.3), {"window": 0.1}, [0.2, 0.3]),
        (timed("0,2", "0,29", "0,3"), {"window": 0.1}, [0.2, 0.3]),
        (timed(10, 3599, 3600), {"window": "1h"}, [0, 3600]),
        (DATES, {"window": "7d"}, ["2024-01-29", "2024-02-05"]),
        (DATES, {"window": "1W"}, ["2024-01-29", "2024-02-05"]),
        (DATES, {"window": timedelta(days=2)}, ["2024-01-31", "2024-02-04"]),
        (DATES.replace("-", "/"), {"window": "2 days"}, ["2024-01-31", "2024-02-04"]),
        (
            timed("2023-11-30", "2023-12-31", "2024-01-01"),
            {"window": "3 months"},
            ["2023-10-01", "2024-01-01"],
        ),
        (
            timed("2024-01-31 09:10", "2024-01-31T10:50:00+01:00", "2024-01-31T10:00:00Z"),
            {"window": "1h"},
            ["2024-01-31T09:00:00", "2024-01-31T10:00:00"],
        ),
        (
            timed("01/02/2024", "29/02/2024", "01/03/2024"),
            {"window": "1mo", "date_format": "%d/%m/%Y"},
            ["2024-02-01", "2024-03-01"],
        ),
        (
            timed(20240131, 20240131, 20240201),
            {"date_format": "%Y%m%d"},
            ["2024-01-31", "2024-02-01"],
        ),
    ],
)
def test_windows(text, options, starts):
    assert list(split(text, by="when", **options).items()) == [
        (starts[0], [AB, BC]),
        (starts[1], [CD]),
    ]


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
@pytest.mark.parametrize("zone", [None, UTC])
def test_windows_of_a_data_frame(frame, zone):
    times = [datetime(2024, 1, day, 12, tzinfo=zone) for day in (2, 1)]
    days = read_graphs(frame({"at": times, "u": ["a", "b"], "v": ["b", "c"]}), by="at", window="1d")
    assert [(day, edges_of(g)) for day, g in days.items()] == [
        ("2024-01-01", [BC]),
        ("2024-01-02", [AB]),
    ]


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (DATES, {}, "by="),
        (DATES, {"window": 7}, "name it with by="),
        (DATES, {"by": "day"}, 'no column "day"'),
        (DATES, {"by": "when", "window": 7}, "needs a unit"),
        (DATES, {"by": "when", "window": "1M"}, '"1 month"'),
        (DATES, {"by": "when", "window": 0}, "positive"),
        (timed(45000, 45010, 45020), {"by": "when", "window": "7d"}, "their own unit"),
        (
            timed("2024-01-02", "01/02/2024", 3),
            {"by": "when", "window": "1d"},
            "line 3: .*date_format=",
        ),
        (timed("May", "June", "July"), {"by": "when", "cumulative": True}, "line 2: .*neither"),
        (timed(1, "", 3), {"by": "when"}, 'line 3: .*no value for "when"'),
        ("*Vertices 2\n*Edges\n1 2", {"by": "layer"}, "no columns"),
    ],
)
def test_errors(text, options, message):
    with pytest.raises(ValueError, match=message):
        split(text, **options)


def test_too_many_cumulative_graphs_are_refused():
    text = "t u v\n" + "".join(f"{t} 1 2\n" for t in range(40_000))
    with pytest.raises(ValueError, match="wider window="):
        split(text, by="t", cumulative=True)


def test_a_folder_of_files(tmp_path):
    for name, text in {
        "day10.txt": "b c",
        "day2.txt": "a b",
        "README": "?",
        ".hidden": "?",
    }.items():
        (tmp_path / name).write_text(text)
    graphs = read_graphs(tmp_path)
    assert [(name, edges_of(g)) for name, g in graphs.items()] == [
        ("day2.txt", [AB]),
        ("day10.txt", [BC]),
    ]
    with pytest.raises(ValueError, match="read_graphs"):
        read_graph(tmp_path)


def test_a_tudataset_keeps_isolated_nodes(tmp_path):
    (tmp_path / "X_graph_indicator.txt").write_text("1\n1\n2\n2\n2\n")
    (tmp_path / "X_A.txt").write_text("1, 2\n2, 1\n3, 5\n5, 3\n")
    graphs = read_graphs(tmp_path)
    assert {n: (list(g.labels), edges_of(g)) for n, g in graphs.items()} == {
        1: ([1, 2], [(1, 2)]),
        2: ([3, 4, 5], [(3, 5)]),
    }
    (tmp_path / "X_A.txt").write_text("1, 2\n2, 3\n")
    with pytest.raises(ValueError, match=r"X_A\.txt, line 2: .*two different graphs"):
        read_graphs(tmp_path)


def test_layers_that_differ_only_in_case():
    with pytest.raises(ValueError, match='line 3: the names "bus" and "BUS" differ only in'):
        split("mode,from,to\nbus,a,b\nBUS,b,c", by="mode")
    assert list(split("genotype,from,to\nAa,a,b\naa,b,c", by="genotype")) == ["Aa", "aa"]


def test_arrays_of_edges_with_names_or_more_columns(tmp_path):
    path = tmp_path / "edges.npy"
    np.save(path, [("a", "b", 1.5), ("b", "c", 2)])
    assert edges_of(read_graph(path, weight=True)) == [("a", "b", 1.5), ("b", "c", 2)]
    np.save(path, [(9, 1, 2, 5), (9, 2, 3, 6)])
    assert edges_of(read_graph(path, columns="time,source,target,weight")) == [(1, 2), (2, 3)]


@pytest.mark.parametrize(("unit", "second"), [("ms", 10**3), ("us", 10**6), ("ns", 10**9)])
def test_times_in_smaller_units(unit, second):
    text = timed(*(time * second for time in (1_700_000_000, 1_700_000_600, 1_700_090_000)))
    with pytest.raises(ValueError, match=f'time_unit="{unit}"'):
        split(text, by="when", window="1d")
    days = split(text, by="when", window="1d", time_unit=unit)
    assert days == {1_699_920_000 * second: [AB, BC], 1_700_006_400 * second: [CD]}
    with pytest.raises(ValueError, match="time_unit needs"):
        split(text, by="when", window=10, time_unit=unit)


def test_layers_whose_case_is_folded():
    assert split("mode,from,to\nbus,a,b\nBUS,b,c", by="mode", case="fold") == {"bus": [AB, BC]}
