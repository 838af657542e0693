"""Delimited edge lists."""

import gzip
import pickle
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
    "header of other words": "exporter,importer,value\n" + BODY,
    "header twice": CLEAN + CLEAN,
    "title": "Who knows whom\n\n" + CLEAN,
    "title with delimiters": "Who knows whom,,\n,,\n" + CLEAN,
    "export details": "Exported by,Ann\nDate,2024-01-31\n\n" + CLEAN,
    "excel's hint": "sep=;\n" + SEMICOLONS,
    "comments": "% one\n# two, three\n" + CLEAN + "  # four\n",
    "empty rows": CLEAN.replace("\n", "\n \n,,\n"),
    "trailing delimiters": each_line(lambda line: line + ","),
    "reversed columns": each_line(lambda line: ",".join(line.split(",")[::-1])),
    "extra column": each_line(lambda line: line + ",note"),
    "fenced": f"```csv\n{CLEAN}```\n",
    "underlined header": (HEADER + "\n---,---,---\n" + BODY).replace(",", "\t"),
    "pandas index and numbers for names": pd.DataFrame(EDGES).to_csv(),
    "pandas numbers for names": pd.DataFrame(EDGES).to_csv(index=False),
    "pandas index": pd.DataFrame(EDGES, columns=["a", "b", "length"]).to_csv(),
    "r row numbers": '"from" "to" "weight"\n'
    + "".join(f'"{row}" "{a}" "{b}" {w}\n' for row, (a, b, w) in enumerate(EDGES, 1)),
}


@pytest.mark.parametrize("variant", AS_PEOPLE_SAVE_IT)
def test_a_file_as_people_save_it_reads_like_a_clean_one(variant):
    assert edges_of(read(AS_PEOPLE_SAVE_IT[variant], weight=True)) == EDGES
    assert edges_of(read(AS_PEOPLE_SAVE_IT[variant])) == [edge[:2] for edge in EDGES]


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace(",", "|"),
        "| a | b | w |\n|:--|:-:|--:|\n" + "".join(f"| {a} | {b} | {w} |\n" for a, b, w in EDGES),
        (HEADER + "\n-,-,-\n" + BODY).replace(",", " | "),
        each_line(lambda line: "+---+---+---+\n|" + line.replace(",", "|") + "|") + "+---+",
    ],
    ids=["plain", "markdown", "markdown without outer bars", "grid"],
)
def test_bars_separate_fields_on_request(text):
    with pytest.raises(ValueError, match='delimiter="\\|"'):
        read(text)
    assert edges_of(read(text, weight=True, delimiter="|")) == EDGES


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("a#1 b\nb c#2", ["a#1", "b", "c#2"]),
        ("New York\tBoston", ["New York", "Boston"]),
        ("1 2\n2 3\n1 3", [1, 2, 3]),
        ("30 7\n7 -4\n-4 99999999999", [-4, 7, 30, 99999999999]),
        ("1.0 2\n2.000e+00 3\n3 1", [1, 2, 3]),
        ("007 7\n7 2E3\n7 007", ["007", "7", "2E3"]),
        ("u v\nv w", ["u", "v", "w"]),
        ("node1 node2\nnode3 node4", ["node1", "node2", "node3", "node4"]),
        ("node1 node2\na b", ["a", "b"]),
        ("Zachary's karate club\nfirst second\n1 4\n2 4\n3 5", [1, 2, 3, 4, 5]),
        ("Exported by,Ann\n\nfirst,second\n1,4\n2,4\n3,5", [1, 2, 3, 4, 5]),
        ("gi|1 x\ngi|2 x\ngi|2 y", ["gi|1", "x", "gi|2", "y"]),
        ("source,target\nP1;P2,G\nP3;P4,G", ["P1;P2", "G", "P3;P4"]),
        ("#Id A\tId B\tscore\nx\ty\t1", ["x", "y"]),
        ("column_0,column_1\nx,y", ["x", "y"]),
        ("year,alter,ego\n2001,x,y", ["y", "x"]),
        ("1 2\t1\n2 3\t5", [1, 2, 3]),
        ("1\t2\n2 3\n3\t4\n4\t5", [1, 2, 3, 4, 5]),
        ("sp|P1|A sp|P2|B\nsp|P2|B sp|P3|C", ["sp|P1|A", "sp|P2|B", "sp|P3|C"]),
        ("Lee, A;Fox, B\nFox, B;Poe, C", ["Lee, A", "Fox, B", "Poe, C"]),
        ('"Lee, A" "Fox, B"', ["Lee, A", "Fox, B"]),
        ('"a ""b""","c\nd"\n"Al" Y,e', ['a "b"', "c\nd", '"Al" Y', "e"]),
        ("Zoe\u0301 a\nZo\xe9 b", ["Zo\xe9", "a", "b"]),
        ("a a\nb c", ["a", "b", "c"]),
        ("% bip unweighted\n1 1\n1 2", [1, 1, 2]),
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
        ("a b 2\nb c\nc d 1", {}, "line 2: .*2 fields"),
        ("0 1\n1 2\n3\n", {}, "line 3: .*loop"),
        ("from,to,pvalue\na,b,0.01", {"weight": "weight"}, 'no column "weight".*"pvalue"'),
        ("from,to,score,count\na,b,1,2", {"weight": True}, "name one with weight="),
        ("% asym dynamic\n1 2 +1 100\n1 2 -1 300", {}, "line 3: .*removes an edge"),
        ("<NUMBER OF ZONES> 3\n1 2", {}, "TNTP is not supported"),
        (gzip.compress(b"RDX3\nX\n\0\0"), {}, "R workspace.*write.csv"),
        ("graph [ node [ id 1 ] ]", {"delimiter": ","}, "delimiter= does not apply to GML"),
        ("a b", {"encoding": "klingon"}, "unknown encoding"),
        ("mode,to,km\nrail,a,1", {"weight": "km"}, "source= and target="),
        (gzip.compress(CLEAN.encode())[:-9], {}, "damaged or cut short"),
        (b"PK\x03\x04....", {}, "zip archive or workbook is damaged"),
        ('{"a": ["b"]}', {}, "JSON is not supported"),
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
    assert read("\r\n".join(lines), threads=1, header=False) == expected
    assert read("\n".join(lines), threads=3, header=False) == expected
    lines[190_000] = lines[90_000] = "7"
    with pytest.raises(ValueError, match="line 90001:"):
        read("\r\n".join(lines))


def test_a_quoted_field_may_span_the_parts_of_a_long_file():
    rows = [(node, node + 1, "x\n1,2,y\n" * (node % 40)) for node in range(9000)]
    text = pd.DataFrame(rows, columns=["source", "target", "body"]).to_csv(index=False)
    assert edges_of(read(text, threads=2)) == [row[:2] for row in rows]


def test_quoting_is_that_of_rfc_4180():
    table = pd.DataFrame({"source": ['5\\"', "a\\"], "target": ["{b}", 'say "hi", ok']})
    table["tags"], table["weight"], table["more"] = "{x}", 2, '{"t": "5\\"", "u": 1}'
    graph = read(table.to_csv(index=False), weight=True, directed=True)
    assert edges_of(graph) == [('5\\"', "{b}", 2), ("a\\", 'say "hi", ok', 2)]


def test_a_named_column_is_the_one_spelled_exactly_so():
    assert read("from,to,R,r\na,b,9,0.5", weight="r").lengths().tolist() == [0.5]
    assert read("from,to,R\na,b,9", weight="r").lengths().tolist() == [9]


def test_missing_values_keep_their_nodes():
    text = "from,to,weight\na,b,1\nc,NA,NA\nd,e,NA\n,f,2\n"
    graph = read(text, missing="NA", weight=True)
    assert (graph.labels, edges_of(graph)) == (tuple("abcdef"), [("a", "b", 1)])
    graph = read("child parent\n1 0\n2 1\n3 1\n4 0", missing=0)
    assert (list(graph.labels), edges_of(graph)) == ([1, 2, 3, 4], [(1, 2), (1, 3)])


def test_negative_weights_on_request():
    text = "a b -2\nb c 1"
    assert read(text, weight=True, negative="abs").lengths().tolist() == [2, 1]
    assert read(text, weight=True, negative="zero").num_edges == 1


@pytest.mark.parametrize("name", ["latin-1", "utf-8-sig", "utf_8", "utf-16-le", "utf-32", "cp850"])
def test_encodings_by_their_names_in_python(name):
    assert read("source,target\né,b\n".encode(name), encoding=name).labels == ("é", "b")


def test_a_graph_shows_how_it_was_read():
    graph = read(CLEAN, weight=True)
    assert graph.origin == (
        "sample.txt: comma-separated edge list (source, target, weight); 4 nodes, 4 edges, "
        "undirected, weighted by lengths"
    )
    assert repr(graph).endswith("from the columns 'source', 'target', 'weight'>")
    assert pickle.loads(pickle.dumps(graph)).origin == graph.origin
