"""The formats that declare their nodes, NumPy's files and data frames."""

import gzip
import subprocess
import sys
import time

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import scipy.io
import scipy.sparse
from reading import edges_of, read

from netportrait import Graph, read_graph, read_graphs


def random_graph(directed, seed):
    rng = np.random.default_rng(seed)
    graph = nx.gnm_random_graph(30, 25, seed=seed, directed=directed)
    nx.set_edge_attributes(graph, {edge: rng.uniform(0.1, 9) for edge in graph.edges}, "weight")
    return graph


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("write", [nx.write_gml, nx.write_graphml, nx.write_gexf, nx.write_pajek])
def test_what_networkx_writes(tmp_path, write, directed):
    for seed in range(5):
        graph = nx.relabel_nodes(random_graph(directed, seed), lambda node: f"Zoë & <{node}>")
        write(graph, tmp_path / "graph")
        assert read_graph(tmp_path / "graph", weight=True) == Graph(graph, weight=True)
        assert read(gzip.compress((tmp_path / "graph").read_bytes())) == Graph(graph)


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("format", ["gml", "graphml", "pajek"])
def test_what_igraph_writes(tmp_path, format, directed):
    graph = igraph.Graph.from_networkx(random_graph(directed, 1), vertex_attr_hashable="name")
    graph.vs["name"] = [f"v {node}" for node in range(30)]
    graph.write(str(tmp_path / "graph"), format)
    found, expected = Graph(tmp_path / "graph", weight=True), Graph(graph, weight=True)
    assert (found.num_nodes, found.directed) == (30, directed)
    assert found.edges().tolist() == expected.edges().tolist()
    assert found.lengths() == pytest.approx(expected.lengths())


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("form", ["sparse", "dense", "pattern"])
def test_what_scipy_writes(tmp_path, form, directed):
    matrix = nx.to_scipy_sparse_array(random_graph(directed, 2))
    path, weight = tmp_path / "graph.mtx", None if form == "pattern" else True
    field = "pattern" if form == "pattern" else "real"
    scipy.io.mmwrite(path, matrix.toarray() if form == "dense" else matrix, field=field)
    found = read_graph(path, weight=weight)
    assert found._core == Graph(matrix, weight=bool(weight))._core
    assert found.labels == range(1, 31)


def graphml(body, keys="", default="undirected"):
    return f'<graphml>{keys}\n<graph edgedefault="{default}">\n{body}</graph></graphml>'


def gexf(edges, graph=""):
    return f"<gexf><graph {graph}><nodes>{NODES}</nodes><edges>{edges}</edges></graph></gexf>"


NODES = '<node id="a"/><node id="b"/><node id="c"/>\n'
PATTERN = "%%MatrixMarket matrix coordinate pattern symmetric\n"


@pytest.mark.parametrize(
    ("text", "nodes", "edges"),
    [
        (PATTERN[1:] + "4 4 2\n2 1\n3 2", 4, [(1, 2), (2, 3)]),
        (PATTERN + "% 4 4 2\n2 1\n3 2", 4, [(1, 2), (2, 3)]),
        (PATTERN + "3 3 4\n2 1\n1 2\n2 3\n2 3", 3, [(1, 2), (2, 3)]),
        (PATTERN.replace("pattern", "real") + "% 3 3 1\n2 1 1.0", 3, [(1, 2)]),
        ("*Vertices 3\n*Arcslist\n1 -2 3\n*Hierarchy h\n*Vertices 3", 3, [(1, 2), (1, 3)]),
        ("words\n" * 7 + '*Vertices 2\n1 "a \\"b\\" c"\n2 d\n*Edges\n1 2', 2, [('a "b" c', "d")]),
        (
            "graph [ node [ id 1 ID 2 ] node [ ID 1 id 2 ] node [ id 3 ] "
            "edge [ source 1 target 3 Source x ] ]",
            3,
            [(1, 3)],
        ),
        (
            "graph [ directed 1 node [ id 1 ] node [ id 2 ] edge [ source 1 target 2 directed 0 ] "
            "node [ id 3 ] edge [ source 2 target 3 ] ]",
            3,
            [(1, 2), (2, 1), (2, 3)],
        ),
        (
            'graph [ node [ id 1 label "C:\\" ] node [ id 2 label "&uuml; &amp; &" ] '
            'node [ label "x" ] edge [ source 1 target 2 ] ]',
            3,
            [("C:\\", "ü & &")],
        ),
        (
            gexf('<edge source="a" target="b" type="directed"/><edge source="b" target="c"/>'),
            3,
            [("a", "b"), ("b", "c"), ("c", "b")],
        ),
        (
            gexf('<edge source="b" target="a" type="double"/>', 'defaultedgetype="directed"'),
            3,
            [("a", "b")],
        ),
        (
            graphml(
                NODES + '<edge source="a" target="b"><graph><node id="d"/>'
                '<edge source="c" target="d"/></graph></edge>'
            ),
            4,
            [("a", "b"), ("c", "d")],
        ),
        (
            '<g:graphml><g:graph><g:node id="a b"/><g:node id="a\xa0b"/></g:graph></g:graphml>',
            2,
            [],
        ),
        (
            (
                "<?xml version='1.0' encoding='iso-8859-1'?>"
                + graphml('<node id="é"/><node id="a"/><edge source="é" target="a"/>')
            ).encode("latin-1"),
            2,
            [("a", "é")],
        ),
        ("*Vertices 4\n*Edgeslist\n1 2 3", 4, [(1, 2), (1, 3)]),
        ("*Network x\n*vertices 3\n*arcslist\n2 1 3", 3, [(2, 1), (2, 3)]),
        ("*Vertices 3\n*Arcs\n3 1\n*Edges\n1 2", 3, [(1, 2), (2, 1), (3, 1)]),
        ("*Vertices 2\n*Matrix\n0 0\n1 0\n*Partition p\n*Vertices 2\n5\n6", 2, [(2, 1)]),
        ("*Vertices 3 1\n*Matrix\n1 1", 3, [(1, 2), (1, 3)]),
        ('*Vertices 2\n1 "x"\n2 "x"\n*Edges\n1 2', 2, [(1, 2)]),
        ("graph[edge[source 7 target 5]node[id 5 g[id 1]]node[id 7]]", 2, [(5, 7)]),
        ('# x\ngraph [ node [ id 1 label "R&D ]" ] node [ id 2 label "b" ] ]', 2, []),
        (
            graphml(
                NODES + '<edge source="b" target="a" directed="true"/><edge source="b" target="c"/>'
            ),
            3,
            [("b", "a"), ("b", "c"), ("c", "b")],
        ),
        (
            graphml(
                '<node id="a"><graph><node id="b"/></graph></node><edge source="a" target="b"/>'
            ),
            2,
            [("a", "b")],
        ),
    ],
)
def test_corners_of_the_formats(text, nodes, edges):
    graph = read(text)
    assert (graph.num_nodes, edges_of(graph)) == (nodes, edges)


def test_sif():
    graph = read("a pp b c\nlone\nb pd a", "genes.SIF")
    assert (graph.labels, edges_of(graph)) == (("a", "b", "c", "lone"), [("a", "b"), ("a", "c")])
    assert read("a pp b\n%fat pp b", "genes.sif").num_edges == 2
    assert read("New York\troad\tBoston", format="sif").labels == ("New York", "Boston")


def test_default_weights():
    key = '<key id="k" for="edge" attr.name="km"><default>4</default></key>'
    edges = (
        '<edge source="a" target="b"><data key="k"> 2 </data></edge><edge source="b" target="c"/>'
    )
    assert read(graphml(NODES + edges, key), weight="km").lengths().tolist() == [2, 4]
    pajek = "*Vertices 3\n*Edges\n1 2 2.5 c Red\n2 3 c Blue"
    assert read(pajek, weight=True).lengths().tolist() == [2.5, 1]
    gml = "graph [ node [ id 1 ] node [ id 2 ] edge [ source 1 target 2 value 3 ] ]"
    assert read(gml, weight=True).lengths().tolist() == [3]
    with pytest.raises(ValueError, match=r'no attribute "km"; .* "value"'):
        read(gml, weight="km")


@pytest.mark.parametrize(
    "write", [nx.write_graphml, nx.write_gexf, nx.write_gml, nx.write_edgelist]
)
def test_the_exact_spelling_of_an_attribute_comes_first(tmp_path, write):
    for attributes in ({"r": 0.5, "R": 9.0}, {"R": 9.0, "r": 0.5}, {"R": 0.5}):
        write(nx.Graph([("a", "b", attributes)]), tmp_path / "graph")
        assert read_graph(tmp_path / "graph", weight="r").lengths().tolist() == [0.5]


def test_no_attribute_stands_in_for_some_of_the_weights():
    nodes = "node [ id 1 ] node [ id 2 ] node [ id 3 ]"
    edges = ["edge [ source 1 target 2 value 50 ]", "edge [ source 2 target 3 weight 2 value 60 ]"]
    for order in (edges, edges[::-1]):
        with pytest.raises(ValueError, match='no attribute "weight"'):
            read(f"graph [ {nodes} {' '.join(order)} ]", weight=True)
    value = '<attvalues><attvalue for="weight" value="2" startopen="1"/></attvalues>'
    with pytest.raises(ValueError, match="change over time"):
        read(gexf(f'<edge source="a" target="b">{value}</edge>'), weight=True)


def test_metis_is_told_from_a_list_of_edges():
    with pytest.raises(ValueError, match="METIS is not supported; convert"):
        read("4 4 0\n2 4\n1 3\n2 4\n1 3\n", "ring.graph")
    assert read("1 2\n2 3\n3 4\n", "path.graph").num_edges == 3


def test_an_undirected_edge_goes_both_ways_in_a_directed_graph():
    text = graphml(NODES + '<edge source="b" target="a"/>')
    assert edges_of(read(text, directed=True)) == [("a", "b"), ("b", "a")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (PATTERN + "3 3 2\n2 1\n", "ends after 1 of the 2"),
        (PATTERN + "3 3 1\n2 1\n3 1", "line 4: .*only 1"),
        (PATTERN + "3 3 1\n4 1", "line 3: there is no node 4"),
        (PATTERN + "3 4 1\n2 1", "line 2: .*square"),
        ("*Vertices 2\n*Edges\n0 1", "line 3: there is no node 0"),
        ("*Vertices 2\n*Matrix\n0 1", "ends after 1 of its 2 rows"),
        ("*Vertices 2\n*Edges\n*Vertices 2", "line 3: a second network"),
        ("graph [\nnode [ id 1 ]\nedge [ source 1 target 2 ] ]", 'line 3: no node has the id "2"'),
        ("graph [\nnode [ id 1 ]\nnode [ id 1 ] ]", "line 3: .*twice"),
        ("graph [\nnode [ id 1 ]", "line 2: .*cut short"),
        (graphml(NODES + '<edge source="a"/>'), "line 4: <edge> needs the attribute target"),
        (graphml(NODES + "<hyperedge/>"), "line 4: hyperedges"),
        (graphml(NODES)[:-18], "cut short"),
        (graphml("<node id='a'></edge>"), "line 3: the XML is not valid"),
        ("<?xml version='1.0'?><svg/>", "neither GraphML nor GEXF"),
    ],
)
def test_errors_give_file_and_line(text, message):
    with pytest.raises(ValueError, match=rf"^sample\.txt.*{message}"):
        read(text)


def test_entities_are_never_expanded(tmp_path):
    (tmp_path / "other").write_text("contents")
    for entity in [f'SYSTEM "{(tmp_path / "other").as_uri()}"', '"contents"']:
        with pytest.raises(ValueError, match="not valid") as error:
            read(f"<!DOCTYPE graphml [<!ENTITY e {entity}>]>" + graphml('<node id="&e;"/>'))
        assert "contents" not in str(error.value)


@pytest.mark.skipif(sys.platform != "linux", reason="the cap on memory needs Linux")
def test_absurd_files_are_refused_quickly_under_a_memory_cap(tmp_path):
    files = {
        "a.net": "*Vertices 99999999\n*Edges\n1 2",
        "b.mtx": PATTERN + "4000000000 4000000000 1\n2 1",
        "c.mtx": PATTERN + "3 3 999999999999\n2 1",
        "d.mtx": "%%MatrixMarket matrix array real general\n900000 900000\n1",
        "e.gml": "graph [" + "a [" * 10**6,
        "f.graphml": "<graphml>" + "<graph><node id='a'>" * 10**5,
        "g.gexf": "<gexf><graph>" + "<nodes>" * 10**6,
        "h.csv": "a," * 10**7,
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    with open(tmp_path / "i.npy", "wb") as file:
        header = {"descr": "<f8", "fortran_order": False, "shape": (10**6, 10**6)}
        np.lib.format.write_array_header_1_0(file, header)
    np.save(tmp_path / "j.npy", np.zeros((10**8, 0, 0)))
    np.savez_compressed(tmp_path / "k.npz", np.zeros((2 * 10**6, 2, 2), bool))
    program = """
import os, resource, time
from netportrait import read_graph
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + 2**29,) * 2)
for name in os.listdir():
    start = time.process_time()
    try:
        read_graph(name, threads=1)
    except ValueError:
        print(time.process_time() - start)
"""
    seconds = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path).split()
    assert len(seconds) == len(files) + 3
    assert max(map(float, seconds)) < 2


@pytest.mark.skipif(sys.platform != "linux", reason="the cap on memory needs Linux")
def test_small_files_that_need_much_memory_raise_an_error():
    program = r"""
import gzip, io, resource
from netportrait import read_graph, read_graphs
repeats = gzip.compress(b"1 2\n" * 10**6) * 40
path = b"source,target,t\n" + b"".join(b"%d,%d,%d\n" % (n, n + 1, n) for n in range(30000))
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + 2**28,) * 2)
growing = dict(by="t", cumulative=True)
for read, content, options in [(read_graph, repeats, {}), (read_graphs, path, growing)]:
    try:
        read(io.BytesIO(content), threads=2, **options)
    except MemoryError:
        pass
"""
    subprocess.run([sys.executable, "-c", program], check=True, timeout=60)


def test_reading_reports_progress_and_can_be_stopped():
    packed = gzip.compress(b"12345 67890\n" * 10**6, 1)
    done = []
    read(packed, progress=done.append)
    assert (done, done[-1]) == (sorted(done), 1)

    def stop(done):
        stopped.append(time.process_time())
        raise KeyboardInterrupt

    stopped = []
    with pytest.raises(KeyboardInterrupt):
        read(packed * 40, progress=stop, threads=1)
    assert time.process_time() - stopped[0] < 0.5


def test_numpy_files(tmp_path):
    matrix = nx.to_numpy_array(random_graph(False, 3))
    expected = Graph(matrix, weight=True)
    np.save(tmp_path / "dense.npy", matrix)
    np.savez(tmp_path / "dense.npz", matrix)
    scipy.sparse.save_npz(tmp_path / "sparse.npz", scipy.sparse.csr_array(matrix))
    for name in ["dense.npy", "dense.npz", "sparse.npz"]:
        assert read_graph(tmp_path / name, weight=True) == expected

    np.save(tmp_path / "stack.npy", [matrix, matrix])
    np.savez(tmp_path / "named.npz", rest=matrix, task=matrix)
    assert read_graphs(tmp_path / "stack.npy", weight=True) == {0: expected, 1: expected}
    assert list(read_graphs(tmp_path / "named.npz", weight=True)) == ["rest", "task"]
    with pytest.raises(ValueError, match="2 graphs; use read_graphs"):
        read_graph(tmp_path / "stack.npy", weight=True)

    np.save(tmp_path / "edges.npy", [[1, 2], [2, 3], [3, 5]])
    assert edges_of(read_graph(tmp_path / "edges.npy")) == [(1, 2), (2, 3), (3, 5)]
    np.save(tmp_path / "objects.npy", np.array([{}, {}]))
    with pytest.raises(ValueError, match=r"objects\.npy"):
        read_graph(tmp_path / "objects.npy")


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame, pl.LazyFrame, pa.table])
def test_data_frames(frame):
    columns = {"km": [0.1, 2.0], "To": ["b", "#c"], "From": ["a", "b"], "n": [7, 8], "m": [8, 9]}
    assert edges_of(read_graph(frame(columns), weight="km")) == [("#c", "b", 2), ("a", "b", 0.1)]
    assert edges_of(read_graph(frame(columns), source="n", target="m")) == [(7, 8), (8, 9)]
    with pytest.raises(ValueError, match=r'row 1: edge \("b", "#c"\) has no weight'):
        read_graph(frame(columns | {"km": [1.0, None]}), weight="km")
    numbered = {"source": [7, 8], "target": [8, 9], "weight": [0.1, 2.0]}
    assert edges_of(read_graph(frame(numbered), weight=True)) == [(7, 8, 0.1), (8, 9, 2)]
    with pytest.raises(ValueError, match=r"row 1: .* is -1"):
        read_graph(frame(numbered | {"weight": [1, -1]}), weight=True)
    for ends in (["a", None], [1, None]):
        with pytest.raises(ValueError, match="row 1: an edge needs two nodes"):
            read_graph(frame(columns | {"From": ends}))


def test_a_pandas_matrix_keeps_its_names():
    table = pd.DataFrame([[1, 0.5], [0.5, 1]], ["x", "y"], ["x", "y"])
    assert edges_of(read_graph(table, weight=True, reciprocal=True)) == [("x", "y", 2)]


def test_the_index_of_pandas(tmp_path):
    log = pd.DataFrame({"source": list("aabc"), "target": list("bbcd"), "km": 1, "read": True})
    path = [("a", "b"), ("b", "c"), ("c", "d")]
    assert edges_of(read_graph(log)) == path
    assert edges_of(read_graph(log.groupby(["source", "target"]).sum())) == path
    assert edges_of(read_graph(log.set_index("source", drop=False))) == path
    filtered = log.iloc[[0, 2, 3], :2]
    filtered.to_parquet(tmp_path / "edges")
    for table in (filtered, tmp_path / "edges", pl.read_parquet(tmp_path / "edges")):
        assert edges_of(read_graph(table)) == path
        with pytest.raises(ValueError, match="name one with weight="):
            read_graph(table, weight=True)


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame, pa.record_batch])
def test_long_columns_of_text(frame):
    names = [f"n{node}" for node in range(2000)]
    assert read_graph(frame({"u": names[:-1], "v": names[1:]})).labels == tuple(names)
    with pytest.raises(ValueError, match='"tf", "target" share'):
        read_graph(frame({"tf": names[:-1], "target": names[1:], "source": ["db"] * 1999}))


def test_missing_nodes_among_pairs():
    nullable = pd.DataFrame({"s": ["a", "b"], "t": ["b", None]}, dtype="string").to_numpy()
    for pairs in (nullable, np.ma.masked_equal([[0, 1], [1, 99]], 99)):
        with pytest.raises(ValueError, match="edge 1 has"):
            Graph.from_edges(pairs)


def test_repeated_entries_of_a_boolean_matrix():
    matrix = scipy.sparse.csr_array((np.ones(3, bool), [1, 1, 0], [0, 2, 3]), (2, 2))
    assert Graph(matrix, weight=True) == Graph(matrix.toarray(), weight=True)
