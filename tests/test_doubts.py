"""Edge lists that may have two readings: those that are questioned, and those that must not be."""

import csv
import json
import random
from functools import partial

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from reading import edges_of, read

from netportrait import onion_decomposition, portrait, read_graph

COUNTED = "5 6\n1 2\n2 3\n3 4\n4 5\n5 1\n1 3\n"
TIMED = "".join(f"{100 + t} {t % 7} {(t + 1) % 7}\n" for t in range(20))
PLANTS = "plant_id,insect_id\n1,1\n1,2\n2,2\n2,3\n3,3\n3,1\n"
INCIDENCE = ",bee,fly\nrose,1,1\nsage,0,1\niris,1,0\n"
TF_TARGET = {"source": "tf", "target": "target"}
FRIENDS = "Person,Friend\nAnn,Bob\nBob,Cy\nCy,Dee\nDee,Ann\n"


@pytest.mark.parametrize(
    ("text", "message", "options", "nodes"),
    [
        ("1 1 2 1\n1 2 3 1", "line 1: .*4 columns.*columns=", {"columns": "layer,u,v,w"}, 3),
        ("0 1 1\n1 0 1\n1 1 0", 'format="matrix" or format="edgelist"', {"format": "matrix"}, 3),
        ("1 2 5\n2 3 1\n3 4 2", "3 by 3", {"format": "edgelist"}, 4),
        ("0 1\n1 0", "2 by 2", {"format": "edgelist"}, 2),
        ("a pp b\nb pp c", "line 1: .*columns=", {"columns": "source,type,target"}, 3),
        (TIMED, 'columns="time,source,target"', {"columns": ["time", "i", "j"]}, 7),
        (FRIENDS, "line 1: .*header=True", {"header": True}, 4),
        (FRIENDS, "header=False", {"header": False}, 6),
        ("My network\n\na b\nb c", "line 1: .*a title", {"skip_rows": 1}, 3),
        (COUNTED, "numbers of nodes and edges", {"skip_rows": 1}, 5),
        ("p,q,r,s\n1,2,3,4", "source= and target=", {"source": "R", "target": "s"}, 2),
        ("from,to\n#a,b\nb,c", 'line 2: .*comments=""', {"comments": ""}, 3),
        ("#a #b\n#b #c", 'comments=""', {"comments": ""}, 3),
        ("x,y\nsource,target\na,b", "line 2: .*skip_rows=", {"skip_rows": 1}, 2),
        ("Person,Friend\nAnn,Bob\nBob,Cy", "line 1: .*header=True", {"header": True}, 3),
        ("manager,report\nann,bo\nbo,cy", "line 1: .*header=True", {"header": True}, 3),
        ("0,1\n1,3\n1,4\n2,3", "line 1: .*pandas.*header=True", {"header": True}, 4),
        ("0\t1\t2\n1\t3\t.5\n1\t4\t.5\n2\t3\t1\n4\t5\t1", "pandas", {"header": False}, 6),
        ("Title\nPerson,Friend\na,b", "line 1: .*skip_rows=1", {"header": True}, 2),
        ("Title\na,b\nb,c", "line 1: .*skip_rows=1", {"skip_rows": 1}, 3),
        ("a|b\nb|c", 'line 1: .*delimiter="\\|"', {"delimiter": "|"}, 3),
        ("1 2\n2 3\n3 4\nx y", 'line 4: .*"x".*header=False', {"header": False}, 6),
        ("1 0.5\n0.5 1", "2 by 2", {"format": "matrix", "weight": False}, 2),
        (PLANTS, "line 1: .*bipartite=True", {"bipartite": True}, 6),
        (PLANTS, "bipartite=False", {"bipartite": False}, 3),
        (INCIDENCE, 'line 2: .*"rose".*bipartite=True', {"bipartite": True}, 5),
        ("from,to\na,b\nc,NA", 'line 3: .*missing="NA"', {"missing": "NA"}, 3),
        ("from,to\na,b\nc,NA", 'missing=""', {"missing": []}, 4),
        ("from,to\nAnn,Bo\nBo,ANN", 'line 3: .*case="keep"', {"case": "keep"}, 3),
        ("from,to\nAnn,Bo\nBo,ANN", 'case="fold"', {"case": "FOLD"}, 2),
        ("tf,target,source\na,b,x\nb,c,x\nc,d,y", '"tf", "target".*source=', TF_TARGET, 4),
        ("from,to,u,v\na,b,c,d", "source= and target=", {"source": "u", "target": "v"}, 2),
        ("id,label\n1,Ann\n2,Bo", "source= and target=", {"source": "id", "target": "label"}, 4),
        ("a b\n%c b\nb d", 'line 2: .*comments="%" or comments=""', {"comments": ""}, 4),
        ("from,to\n%a,c\nb,d", 'line 2: .*comments=""', {"comments": ""}, 4),
        ("a %\n% b\nb c", 'line 2: .*comments=""', {"comments": ""}, 4),
        ("0 1 5\n1 2 3\n2 3 1\n3 4 2", "weighted tree", {"columns": "source,target,weight"}, 5),
        ("a:b\nb:c", "delimiter=", {"delimiter": ":"}, 3),
        ("a b\nb Zoë".encode("cp1252"), "line 2: .*encoding=", {"encoding": "cp1252"}, 3),
    ],
)
def test_a_doubt_names_the_option_that_settles_it(text, message, options, nodes):
    with pytest.raises(ValueError, match=rf"^sample\.txt.*{message}"):
        read(text)
    assert read(text, **options).num_nodes == nodes


KARATE = nx.to_pandas_edgelist(nx.karate_club_graph())
PAIRS = KARATE[["source", "target"]]
INDEXED = {"columns": "index,source,target"}


@pytest.mark.parametrize(
    ("header", "row"),
    [('"V1" "V2"', '"{}" {} {}'), ("V1\tV2", "{}\t{}\t{}"), ('"from","to"', '"row {}",{},{}')],
)
def test_the_row_names_of_r(header, row):
    rows = [row.format(index + 1, *ends) for index, *ends in PAIRS.itertuples()]
    assert read("\n".join([header, *rows])) == read(PAIRS.to_csv(index=False))


@pytest.mark.parametrize(
    ("text", "weight", "options"),
    [
        (KARATE.to_csv(index=False, header=[0, 1, 2]), True, {"header": True}),
        (KARATE.to_csv(index=False, header=[0, 1, 2], sep="\t"), True, {"header": True}),
        (KARATE[1:].to_csv(index=False, header=[0, 1, 2]), None, {"header": True}),
        ((PAIRS + 1).to_csv(index=False, header=[0, 1]), None, {"header": True}),
        (PAIRS.to_csv(header=False), None, INDEXED),
        (PAIRS[::2].to_csv(header=False), None, INDEXED),
        (PAIRS.sample(frac=1, random_state=1).to_csv(header=False), None, INDEXED),
        (
            pd.concat([PAIRS[::2], PAIRS[1::2]], keys=[1, 2]).droplevel(1).to_csv(header=False),
            None,
            {"columns": "layer,source,target"},
        ),
    ],
    ids=range(8),
)
def test_what_pandas_adds_is_not_taken_for_edges(text, weight, options):
    (name,) = options
    with pytest.raises(ValueError, match=f"line 1: .*{name}="):
        read(text, weight=weight)
    rows = text.replace(",", " ").splitlines()[name == "header" :]
    expected = {tuple(map(int, row.split()[name == "columns" :][:2])) for row in rows}
    assert {edge[:2] for edge in edges_of(read(text, weight=weight, **options))} == expected


RANDOM = [edge for edge in nx.gnm_random_graph(40, 120, seed=1).edges if edge != (0, 1)]
SHUFFLED = random.Random(2).sample(RANDOM, len(RANDOM))
BOTH_WAYS = sorted(RANDOM + [edge[::-1] for edge in RANDOM])


def as_csv(rows, **options):
    return pd.DataFrame(rows).to_csv(index=False, **options)


@pytest.mark.parametrize("sep", [",", "\t"])
@pytest.mark.parametrize(
    "rows",
    [SHUFFLED, BOTH_WAYS, sorted(edge[::-1] for edge in RANDOM)],
    ids=["shuffled", "both ways", "larger end first"],
)
def test_the_header_of_pandas_breaks_the_order_of_the_rows(rows, sep):
    text = as_csv(rows, sep=sep)
    with pytest.raises(ValueError, match=r"line 1: .*pandas.*header=True"):
        read(text)
    assert edges_of(read(text, header=True)) == sorted(RANDOM)
    assert read(text, header=False).num_edges == len(RANDOM) + 1


@pytest.mark.parametrize(
    "text",
    [
        as_csv(np.array(RANDOM, float)),
        as_csv(np.array([(*edge, 3) for edge in RANDOM], float)),
        pd.DataFrame(RANDOM).to_string(),
        pd.DataFrame(RANDOM).to_csv(index_label=False),
        pd.DataFrame(RANDOM).rename(columns={0: "from", 1: "to"}).value_counts().rename(0).to_csv(),
        pd.Series(1.5, pd.MultiIndex.from_tuples(RANDOM)).reset_index().to_csv(index=False),
    ],
    ids=["floats", "three", "printed", "no corner", "counted", "stacked"],
)
def test_the_header_of_pandas_is_known_by_the_rows_below(text):
    assert edges_of(read(text)) == sorted(RANDOM)


def test_a_header_does_not_swallow_the_edge_that_it_spells():
    assert read(as_csv(PAIRS.to_numpy()), header=True).num_edges == 78
    assert read("a,b\nb,c\na,b\nc,a", header=True).num_edges == 3
    assert edges_of(read("0,1,2\n1,2,5\n0,1,2", header=True, weight=True)) == [(0, 1, 2), (1, 2, 5)]


@pytest.mark.parametrize("header", [None, True])
@pytest.mark.parametrize("rows", [RANDOM, SHUFFLED, [(*edge, 7) for edge in RANDOM]], ids=range(3))
def test_files_that_pandas_joined(rows, header):
    text = "".join(as_csv(rows[start : start + 50]) for start in (0, 50, 100))
    with pytest.raises(ValueError, match=r"line 1: .*comes again below"):
        read(text, header=header)


def test_joined_files_without_a_node_0():
    edges = list(nx.florentine_families_graph().edges)
    assert read(as_csv(edges[:5]) + as_csv(edges[5:])) == read(NAMED)
    shifted = np.array(SHUFFLED) + 100
    with pytest.raises(ValueError, match="comes again below"):
        read(as_csv(shifted[:5]) + as_csv(shifted[5:]))


def test_the_header_of_pandas_is_not_counted_as_a_repeat():
    with pytest.raises(ValueError, match="header=True"):
        read(as_csv(PAIRS.to_numpy()), combine="count")


@pytest.mark.parametrize(
    "graph",
    [
        nx.karate_club_graph(),
        nx.barabasi_albert_graph(200, 3, seed=1),
        nx.watts_strogatz_graph(60, 4, 0.2, seed=1),
        nx.cycle_graph(50),
        nx.balanced_tree(2, 5),
        nx.convert_node_labels_to_integers(nx.grid_2d_graph(7, 7)),
        nx.Graph([(0, 1), *RANDOM]),
    ],
    ids=range(7),
)
def test_a_list_with_spaces_may_start_with_the_same_numbers(graph):
    edges = sorted(tuple(sorted(edge)) for edge in graph.edges)
    by_appearance = nx.convert_node_labels_to_integers(nx.Graph(SHUFFLED))
    for rows in [
        edges,
        edges + edges,
        sorted(edges, key=lambda edge: edge[::-1]),
        sorted(edges + [edge[::-1] for edge in edges]),
        edges + [edge[::-1] for edge in edges],
        list(nx.edge_bfs(graph, 0)),
        list(nx.edge_dfs(graph, 0)),
        list(by_appearance.edges),
        [(0, 1), (9, 30), (7, 21), *((node, (node + 1) % 40) for node in range(3, 40))],
    ]:
        expected = sorted({tuple(sorted(edge)) for edge in rows})
        assert edges_of(read(as_csv(rows, header=False, sep=" "))) == expected


NAMED = as_csv(nx.florentine_families_graph().edges, header=["from", "to"])
NUMBERS = as_csv(RANDOM, header=False)
MELTED = nx.to_pandas_adjacency(nx.path_graph(6)).stack().reset_index().to_csv(index=False)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (NAMED + "Total,20", "line 22: .*a note or a total"),
        (NAMED + "\nSource: Padgett, Ansell\n# end", "line 23: .*a note or a total"),
        (NUMBERS + "Exported,2024-01-05", 'line 121: .*numbers, but for "Exported"'),
        ("Year,2020\n" + NUMBERS, "line 1: .*a title"),
        ("Nodes,40\nEdges,120\n" + NUMBERS, "line 1: .*a title"),
        ("\n".join(map(str, RANDOM)), "line 1: .*brackets"),
        ("\n".join(str(list(edge)) for edge in RANDOM), "line 1: .*brackets"),
        (MELTED, "line 4: every pair.*weight=False"),
        ("ann bob\n" + "".join(f"#tag{n} bob\n" for n in range(5)), 'comments=""'),
        ("1 2\n2 3\n3 4\n#4 5", 'line 4: .*comments=""'),
    ],
    ids=range(10),
)
def test_rows_that_are_not_what_they_seem(text, message):
    with pytest.raises(ValueError, match=message):
        read(text)


def test_rows_that_only_look_odd():
    assert read(NAMED + "Alien: Covenant,Medici").num_edges == 21
    assert read(NAMED + "Total,Shell").num_edges == 21
    assert read(NUMBERS + "hub,3", header=False).num_edges == 121
    assert read("hub,1\nhub,2\nhub,3\nhub,4").num_edges == 4
    assert read('from,to,text\na,b,"x\n#y,z,w"').num_edges == 1
    assert read('from,to\n"NA",Nan').labels == ("NA", "Nan")
    assert read("(a),(b)\n(b),(c)").labels == ("(a)", "(b)", "(c)")
    assert read(MELTED, weight=False).num_edges == 15


def test_row_numbers_of_r_beside_names():
    edges = list(nx.florentine_families_graph().edges)
    text = pd.DataFrame(edges, range(1, 21), ["V1", "V2"]).to_csv(quoting=csv.QUOTE_ALL)
    assert read(text) == read(NAMED)


@pytest.mark.parametrize("write", [nx.write_adjlist, nx.write_multiline_adjlist])
def test_adjacency_lists_are_known_without_their_extension(tmp_path, write):
    write(nx.karate_club_graph(), tmp_path / "karate.txt")
    with pytest.raises(ValueError, match="adjacency list is not supported"):
        read_graph(tmp_path / "karate.txt")


def test_layers_that_come_in_turn_are_noticed():
    rng = random.Random(1)
    rows = [f"{row // 900} {rng.randrange(3000)} {rng.randrange(3000)}" for row in range(4000)]
    with pytest.raises(ValueError, match='columns="layer,source,target"'):
        read("\n".join(rows))


@pytest.mark.parametrize(
    ("text", "edges"),
    [
        (PAIRS.to_csv(index=False, header=False, sep=" "), 78),
        (KARATE.to_csv(index=False, header=False), 78),
        ("id,friend_id,since\nann,bo,2001\nbo,cy,2004\ncy,di,2001", 3),
        (KARATE.to_csv(header=[0, 1, 2]), 78),
        ("".join(f"{node} {(node + 1) % 30} {node % 5 + 1}\n" for node in range(30)), 30),
        ("".join(f"{node} {node + 1} 0.5\n" for node in range(9)), 9),
        ("0 1 2\n0 2 1\n1 2 4\n2 3 1", 4),
        ("%made today\n#a b\na c\nb c", 2),
        ("Ann,Bob\nCy,Dee", 2),
    ],
    ids=range(9),
)
def test_ordinary_files_raise_no_doubt(text, edges):
    assert read(text).num_edges == edges


@pytest.mark.parametrize("edges", [KARATE, KARATE[1:], KARATE[40:]], ids=range(3))
def test_the_header_of_pandas_is_no_edge_unless_it_changes_nothing(edges):
    """The karate club has the edge 0-1 itself, so only its parts can show the misread."""
    for table in (edges, edges[["source", "target"]]):
        text = as_csv(table.to_numpy())
        expected = sorted(map(tuple, edges[["source", "target"]].to_numpy().tolist()))
        if len(edges) < len(KARATE):
            with pytest.raises(ValueError, match=r"pandas.*header=True"):
                read(text)
        assert edges_of(read(text, header=None if len(edges) == len(KARATE) else True)) == expected


LONG = nx.to_pandas_adjacency(nx.path_graph("abcd")).stack().rename_axis(["from", "to"])
LONG = LONG.rename("weight").reset_index()


@pytest.mark.parametrize("as_frame", [False, True])
def test_zeros_in_a_row_for_every_pair(tmp_path, as_frame):
    LONG.to_csv(table := tmp_path / "long.csv", index=False)
    table = LONG if as_frame else table
    for call in (read_graph, onion_decomposition, partial(portrait, weight=True)):
        with pytest.raises(ValueError, match=r"every pair.*missing=0"):
            call(table)
    assert read_graph(table, missing=0).num_edges == 3
    assert read_graph(table, weight=True, reciprocal=True).num_edges == 3
    assert read_graph(table, weight=False).num_edges == 6
    assert sorted(read_graph(table, weight=True, missing=()).lengths()) == [0, 0, 0, 1, 1, 1]


@pytest.mark.parametrize(
    "write",
    [
        *(nx.write_gml, nx.write_graphml, nx.write_gexf, nx.write_pajek),
        *(nx.write_edgelist, nx.write_weighted_edgelist),
        lambda graph, path: nx.to_pandas_edgelist(graph).to_parquet(path),
        lambda graph, path: path.write_text(json.dumps(nx.node_link_data(graph))),
    ],
)
def test_a_complete_graph_lies_in_its_weights(tmp_path, write):
    graph, path = nx.complete_graph("abcd"), tmp_path / "complete"
    nx.set_edge_attributes(graph, 0.5, "weight")
    write(graph, path)
    assert read_graph(path).num_edges == 6
    graph["a"]["c"]["weight"] = 0.25
    write(graph, path)
    with pytest.raises(ValueError, match=r"complete.*weight=True"):
        read_graph(path)
    assert read_graph(path, weight=False).num_edges == 6
    assert onion_decomposition(path).core.max() == 3


def test_no_question_depends_on_the_order_of_the_rows():
    rows = [f"{time} {a} {b}" for time, (a, b) in enumerate(RANDOM * 10, 1000)]
    for order in (rows, rows[::-1], random.Random(1).sample(rows, len(rows))):
        with pytest.raises(ValueError, match="columns 2 and 3"):
            read("\n".join(order))
