"""Delimited edge lists and matrices."""

import csv
import gzip
import random

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from reading import edges_of, read

from netportrait import Graph, read_graph, read_graphs

CLEAN = "source,target,weight\nAnn Lee,Bob,1.5\nBob,Cy,1250.25\nCy,Ann Lee,3\nCy,Dee,0.5\n"
EDGES = [("Ann Lee", "Bob", 1.5), ("Ann Lee", "Cy", 3), ("Bob", "Cy", 1250.25), ("Cy", "Dee", 0.5)]
SEMICOLONS = CLEAN.replace(",", ";")
HEADER, BODY = CLEAN.split("\n", 1)


def each_line(change):
    return "".join(change(line) + "\n" for line in CLEAN.splitlines())


AS_PEOPLE_SAVE_IT = {
    "clean": CLEAN,
    "no header": BODY,
    "tabs": CLEAN.replace(",", "\t"),
    "semicolons": SEMICOLONS,
    "bars": CLEAN.replace(",", "|"),
    "spaces": CLEAN.replace("Ann Lee", '"Ann Lee"').replace(",", "   "),
    "spaces around fields": CLEAN.replace(",", " , "),
    "no-break space": CLEAN.replace("Ann Lee", "Ann\xa0Lee", 1),
    "decimal commas": SEMICOLONS.replace(".", ","),
    "decimal commas after spaces": BODY.replace("Ann Lee", '"Ann Lee"').translate(
        {44: " ", 46: ","}
    ),
    "quoted": each_line(lambda line: '"' + line.replace(",", '","') + '"'),
    "windows line ends": CLEAN.replace("\n", "\r\n"),
    "old mac line ends": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.strip(),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "gzip": gzip.compress(CLEAN.encode()),
    "gzip in two members": gzip.compress(CLEAN[:30].encode()) + gzip.compress(CLEAN[30:].encode()),
    "header in capitals": HEADER.upper() + "\n" + BODY,
    "header in a comment": "# " + CLEAN,
    "header of other words": "exporter,importer,tons\n" + BODY,
    "header twice": CLEAN + CLEAN,
    "title": "Who knows whom\n\n" + CLEAN,
    "title with delimiters": "Who knows whom,,\n,,\n" + CLEAN,
    "title without header": "Who knows whom\n" + BODY,
    "export details": "Exported by,Ann\nDate,2024-01-31\n\n" + CLEAN,
    "excel's hint": "sep=;\n" + SEMICOLONS,
    "comments": "% one\n# two, three\n" + CLEAN + "  # four\n",
    "empty rows": CLEAN.replace("\n", "\n \n,,\n"),
    "trailing delimiters": each_line(lambda line: line + ","),
    "reversed columns": each_line(lambda line: ",".join(line.split(",")[::-1])),
    "extra column": each_line(lambda line: line + ",note"),
    "markdown": "| a | b | km |\n|:--|:-:|--:|\n"
    + "".join(f"| {a} | {b} | {w} |\n" for a, b, w in EDGES),
    "markdown without outer bars": (HEADER + "\n-,-,-\n" + BODY).replace(",", " | "),
    "fenced": f"```csv\n{CLEAN}```\n",
    "grid": each_line(lambda line: "+---+---+---+\n|" + line.replace(",", "|") + "|") + "+---+",
    "underlined header": (HEADER + "\n---,---,---\n" + BODY).replace(",", "\t"),
    "pandas index and numbers for names": pd.DataFrame(EDGES).to_csv(),
    "pandas numbers for names": pd.DataFrame(EDGES).to_csv(index=False),
    "pandas index": pd.DataFrame(EDGES, columns=["a", "b", "km"]).to_csv(),
    "r row numbers": '"from" "to" "weight"\n'
    + "".join(f'"{row}" "{a}" "{b}" {w}\n' for row, (a, b, w) in enumerate(EDGES, 1)),
}


@pytest.mark.parametrize("variant", AS_PEOPLE_SAVE_IT)
def test_a_file_as_people_save_it_reads_like_a_clean_one(variant):
    assert edges_of(read(AS_PEOPLE_SAVE_IT[variant], weight=True)) == EDGES
    assert edges_of(read(AS_PEOPLE_SAVE_IT[variant])) == [edge[:2] for edge in EDGES]


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("a#1 b\nb c#2", ["a#1", "b", "c#2"]),
        ("New York\tBoston", ["New York", "Boston"]),
        ("1 2\n2 3", [1, 2, 3]),
        ("30 7\n7 -4\n-4 99999999999", [-4, 7, 30, 99999999999]),
        ("1.0 2\n2.000e+00 3\n3 1", [1, 2, 3]),
        ("007 7\n7 2E3", ["007", "7", "2E3"]),
        ("u v\nv w", ["u", "v", "w"]),
        ("node1 node2\nnode3 node4", ["node1", "node2", "node3", "node4"]),
        ("node1 node2\na b", ["a", "b"]),
        ("first second\n1 2\n2 3", [1, 2, 3]),
        ("Zachary's karate club\n1 2\n2 3", [1, 2, 3]),
        ("Exported by,Ann\n\nfirst,second\n1,2\n2,3", [1, 2, 3]),
        ("1 2\t1\n2 3\t5", [1, 2, 3]),
        ("1\t2\n2 3\n3\t4\n4\t5", [1, 2, 3, 4, 5]),
        ("sp|P1|A sp|P2|B\nsp|P2|B sp|P3|C", ["sp|P1|A", "sp|P2|B", "sp|P3|C"]),
        ("Lee, A;Fox, B\nFox, B;Poe, C", ["Lee, A", "Fox, B", "Poe, C"]),
        ('"Lee, A" "Fox, B"', ["Lee, A", "Fox, B"]),
        ('"a ""b""","c\nd"\n"Al" Y,e', ['a "b"', "c\nd", '"Al" Y', "e"]),
        ("Zoe\u0301 a\nZo\xe9 b", ["Zo\xe9", "a", "b"]),
        ("a a\nb c", ["a", "b", "c"]),
        ("% bip unweighted\n1 1\n1 2", ["L1", "R1", "R2"]),
        ("protein1 protein2 combined_score\nx y 900", ["x", "y"]),
    ],
)
def test_labels(text, labels):
    assert list(read(text).labels) == labels


@pytest.mark.parametrize(
    ("text", "directed", "edges"),
    [
        ("1 2\n2 1\n2 3", False, 2),
        ("% asym unweighted\n1 2\n2 1\n2 3", True, 3),
        ("% sym positive\n1 2 1 900\n2 1 1 901", False, 1),
        ("# Directed graph: x\n# FromNodeId\tToNodeId\n1\t2\n2\t1", True, 2),
        ("# Undirected graph: x\n1\t2\n2\t1\n2\t3", False, 2),
        ("# Directed by nobody\n1\t2\n2\t1\n2\t3", False, 2),
        ("Source,Target,Type\na,b,Directed\nb,c,directed", True, 2),
        ("Source,Target,Type\na,b,Directed\nb,c,Undirected", True, 3),
        ("Source,Target,Type\na,b,binds\nb,c,Directed", False, 2),
    ],
)
def test_direction_follows_the_file(text, directed, edges):
    graph = read(text)
    assert (graph.directed, graph.num_edges) == (directed, edges)
    assert read(text, directed=not directed).directed != directed


COUNTED = "5 6\n1 2\n2 3\n3 4\n4 5\n5 1\n1 3\n"
TIMED = "".join(f"{100 + t} {t % 7} {(t + 1) % 7}\n" for t in range(20))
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
        ("Town 1,Town 2\nRome,Oslo", "line 1: .*header=True", {"header": True}, 2),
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
    [('"V1" "V2"', '"{}" {} {}'), ("V1\tV2", "{}\t{}\t{}"), ('"x","y"', '"row {}",{},{}')],
)
def test_the_row_names_of_r(header, row):
    rows = [row.format(index + 1, *ends) for index, *ends in PAIRS.itertuples()]
    assert read("\n".join([header, *rows])) == read(PAIRS.to_csv(index=False))


@pytest.mark.parametrize(
    ("text", "weight", "options"),
    [
        (KARATE.to_csv(index=False, header=[0, 1, 2]), True, {"header": True}),
        (KARATE.to_csv(index=False, header=[0, 1, 2], sep=" "), True, {"header": True}),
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
        as_csv([(float(a), b) for a, b in RANDOM]),
        as_csv(np.array([(*edge, 3) for edge in RANDOM], float)),
        pd.DataFrame(RANDOM).to_string(),
        pd.DataFrame(RANDOM).to_csv(index_label=False),
        pd.DataFrame(RANDOM).rename(columns={0: "from", 1: "to"}).value_counts().rename(0).to_csv(),
        pd.Series(1.5, pd.MultiIndex.from_tuples(RANDOM)).reset_index().to_csv(index=False),
    ],
    ids=["floats", "one of floats", "three", "printed", "no corner", "counted", "stacked"],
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
def test_a_clean_list_may_start_with_the_same_numbers(graph):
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
        assert edges_of(read(as_csv(rows, header=False))) == expected


NAMED = as_csv(nx.florentine_families_graph().edges, header=["from", "to"])
NUMBERS = as_csv(RANDOM, header=False)
MELTED = nx.to_pandas_adjacency(nx.path_graph(6)).stack().reset_index().to_csv(index=False)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (NAMED + "Total,20", "line 22: .*a note or a total"),
        (NAMED + "\nSource: Padgett, Ansell\n# end", "line 23: .*a note or a total"),
        (NUMBERS + "Exported,2024-01-05", "line 121: .*a note or a total"),
        ("Year,2020\n" + NUMBERS, "line 1: .*a title"),
        ("Nodes,40\nEdges,120\n" + NUMBERS, "line 1: .*a title"),
        ("\n".join(map(str, RANDOM)), "line 1: .*brackets"),
        ("\n".join(str(list(edge)) for edge in RANDOM), "line 1: .*brackets"),
        (MELTED, "line 4: every pair.*weight=False"),
        ("ann bob\n" + "".join(f"#tag{n} bob\n" for n in range(5)), 'comments=""'),
        (
            as_csv(sorted({(1 + a % 2, a // 8, 100 + b) for a, b in RANDOM}), header=False),
            "columns=",
        ),
    ],
    ids=range(10),
)
def test_rows_that_are_not_what_they_seem(text, message):
    with pytest.raises(ValueError, match=message):
        read(text)


def test_rows_that_only_look_odd():
    assert read(NAMED + "Alien: Covenant,Medici").num_edges == 21
    assert read(NAMED + "Total,Shell").num_edges == 21
    assert read(NUMBERS + "hub,3").num_edges == 121
    assert read("hub,3\n" + NUMBERS + "4,hub").num_edges == 122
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
        (PAIRS.to_csv(index=False, header=False), 78),
        (KARATE.to_csv(index=False, header=False), 78),
        (KARATE.to_csv(index=False, header=[0, 1, 2]), 78),
        (KARATE.to_csv(header=[0, 1, 2]), 78),
        ("".join(f"{node},{node + 1}\n" for node in range(9)), 9),
        ("".join(f"{node} {node + 1} 0.5\n" for node in range(9)), 9),
        ("0 1 2\n0 2 1\n1 2 4\n2 3 1", 4),
        ("%made today\n#a b\na c\nb c", 2),
        ("Ann,Bob\nCy,Dee", 2),
    ],
    ids=range(9),
)
def test_ordinary_files_raise_no_doubt(text, edges):
    assert read(text).num_edges == edges


def test_a_comma_before_three_digits_is_not_guessed_at():
    with pytest.raises(ValueError, match=r'line 1: .*"1,250".*decimal=","'):
        read("a;b;1,250\nb;c;2", weight=True)
    assert read("a;b;1,250\nb;c;2", weight=True, decimal=",").lengths().tolist() == [1.25, 2]
    assert read("a;b;1,250\nb;c;2,5", weight=True).lengths().tolist() == [1.25, 2.5]


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("a b 2\nb c", {"weight": True}, r'line 2: edge \("b", "c"\) has no weight'),
        ("a b 2\r\n\r\nb c NaN", {"weight": True}, "line 3: .* has no weight"),
        ("a b 2\rb c -1", {"weight": True}, "line 2: .* is -1"),
        ("a b 2\nb c two", {"weight": True}, 'line 2: .*"two"'),
        ("a;b;2,5\nb;c;1.250", {"weight": True}, "line 2: .*decimal commas"),
        (CLEAN, {"weight": "km"}, 'no column "km"; the columns are "source", "target", "weight"'),
        ("from,to,year\na,b,2020", {"weight": True}, "name one with weight="),
        (CLEAN + "Total,,1255.25", {}, 'line 6: .*none under "target"'),
        (CLEAN + "Eve,Fay,1,5", {}, "line 6: .*4 fields"),
        ("1 2\n2 3\n3 4\n4 NA", {}, 'line 4: .*"NA"'),
        ("1,2\n#DIV/0!,3\n3,4\n4,5", {}, "line 2: #DIV/0! is a spreadsheet's error"),
        ("1,2\n2,#REF!\n3,4\n4,5", {}, 'line 2: .*"#REF!"'),
        ("1,2\n2,\uff13\n3,4\n4,5", {}, "line 2: the nodes are numbers"),
        ("1 2\n2 3\n3\n4 5", {}, "line 3: an edge needs two nodes"),
        ('a,b\n"c,d\ne,f', {}, "line 2: a quote opens"),
        ("", {}, "empty"),
        ("mode,to,km\nrail,a,1", {"weight": "km"}, "source= and target="),
        (gzip.compress(CLEAN.encode())[:-9], {}, "damaged or cut short"),
        (b"PK\x03\x04....", {}, "zip archive or a workbook"),
        ('{"nodes": [], "links": []}', {}, "JSON is not supported"),
        ("digraph {\na -> b\n}", {}, "DOT is not supported"),
        ("t,u,v\n1,a,b", {"weight": True, "combine": "count"}, "leave out weight="),
        (b"NETPORTR\x01\0\xff", {}, r"saved portrait.*Portrait\.load"),
        ("a b", {"format": "csv"}, "choose from edgelist, matrix"),
        ("a b", {"source": "source"}, "source= and target= together"),
    ],
)
def test_errors(text, options, message):
    with pytest.raises(ValueError, match=message):
        read(text, **options)


def test_options_of_the_wrong_type():
    with pytest.raises(TypeError, match="weight= must be the name"):
        read(CLEAN, weight=len)
    with pytest.raises(TypeError, match="cannot read a graph from list"):
        read_graph([(0, 1)])
    with pytest.raises(FileNotFoundError, match=r"absent\.csv"):
        read_graph("absent.csv")
    with pytest.raises(FileNotFoundError, match="absent"):
        read_graphs("absent")


def test_repeats_combine():
    text = "a b 1\nb a 3\nb c 2\nc c -1"
    assert read(text, weight=True).lengths().tolist() == [1, 2]
    assert read(text, weight=True, combine="sum", reciprocal=True).lengths().tolist() == [0.25, 0.5]
    assert read(text, combine="count").lengths().tolist() == [2, 1]


@pytest.mark.parametrize("delimiter", [" ", ",", "\t"])
def test_networkx_dicts(tmp_path, delimiter):
    graph = nx.Graph()
    graph.add_edge("a", "b", note="x, 'weight': 9}", weight=np.float64(2.5), km=4)
    graph.add_edge("b", "c", km=6, tags=[1, {"weight": 7}], weight=3)
    path = tmp_path / "dicts"
    nx.write_edgelist(graph, path, delimiter=delimiter)
    assert edges_of(Graph(path, weight=True)) == [("a", "b", 2.5), ("b", "c", 3)]
    assert edges_of(Graph(path, weight="km")) == [("a", "b", 4), ("b", "c", 6)]


@given(
    st.lists(st.tuples(st.integers(0, 30), st.integers(0, 10**10), st.floats(0, 1e9)), min_size=1),
    st.sampled_from([" ", "\t", ",", ";", ", "]),
    st.sampled_from(["\n", "\r\n", "\r"]),
)
def test_any_list_of_edges_equals_networkx(rows, delimiter, line_end):
    text = line_end.join(delimiter.join(map(str, row)) for row in [("from", "to", "w"), *rows])
    expected = nx.DiGraph()
    expected.add_weighted_edges_from(sorted(rows, key=lambda row: -row[2]))
    graph = read(text, weight=True, directed=True)
    assert list(graph.labels) == sorted(expected)
    assert edges_of(graph) == sorted(e for e in expected.edges(data="weight") if e[0] != e[1])


@pytest.mark.parametrize("prefix", ["", "gene"])
def test_a_long_file_reads_the_same_in_parallel_parts(prefix):
    rng = random.Random(1)
    rows = [(rng.randrange(5000), rng.randrange(5000)) for _ in range(200_000)]
    rows[150_000] = rows[70_000] = ("late", 3)
    lines = [f"{prefix}{a} {prefix}{b}" for a, b in rows]
    expected = Graph.from_edges([line.split() for line in lines])
    assert read("\r\n".join(lines), threads=1) == read("\n".join(lines), threads=3) == expected
    lines[190_000] = lines[90_000] = "7"
    with pytest.raises(ValueError, match="line 90001:"):
        read("\r\n".join(lines))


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
