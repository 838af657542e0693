"""Public networks, read as their users have them."""

import csv

import pytest

from netportrait import read_graph, read_graphs

MULTIPLEX = {"columns": "layer,source,target,weight"}
CONTACTS = {"columns": "time,source,target"}


@pytest.mark.parametrize(
    ("name", "nodes", "edges", "directed"),
    [
        ("formats/p2p-Gnutella06.txt", 8717, 31525, True),
        ("formats/out.moreno_blogs_blogs", 1224, 19022, True),
        ("formats/foodweb-baydry.konect", 128, 2137, True),
        ("formats/soc-tribes.edges", 16, 58, False),
        ("formats/socfb-Caltech36.mtx", 769, 16656, False),
        ("formats/soc-karate.mtx", 34, 78, False),
        ("formats/ca-netscience.mtx", 379, 914, False),
        ("formats/karate_club.networkx.graphml", 34, 78, False),
        ("formats/got.gephi.graphml", 107, 352, False),
        ("formats/ralph_azham.igraph.graphml", 438, 2060, False),
        ("formats/football.gml", 115, 613, False),
        ("formats/USAir97.net", 332, 2126, False),
        ("formats/jazz.net", 198, 2742, False),
        ("formats/LesMiserables.gexf", 77, 254, False),
        ("formats/asoiaf-book1-edges.csv", 187, 684, False),
        ("formats/string_interactions.tsv", 101, 488, False),
        ("formats/galFiltered.sif", 330, 358, False),
        ("formats/Catlins_foodweb.txt", 49, 110, True),
        ("large/socfb-Northwestern25.edges.gz", 10567, 488337, False),
        ("large/email-Enron.edges.gz", 87273, 297456, False),  # the file declares no direction
        ("large/out.subelj_cora_cora.gz", 23166, 91500, True),
        ("large/wiki-Vote.txt.gz", 7115, 103689, True),
        ("large/as-22july06.gml.gz", 22963, 48436, False),
        ("large/hep-th.gml.gz", 8361, 15751, False),
        ("large/astro-ph.converted.edges.gz", 16046, 121251, False),
        ("large/road-NY.converted.edges.gz", 264346, 365050, False),
        ("large/com-dblp.converted.edges.gz", 317080, 1049866, False),
        ("large/gridkit-north_america.converted.edges.gz", 16167, 20242, False),
    ],
)
def test_counts_and_direction(shared, name, nodes, edges, directed):
    graph = read_graph(shared / "data" / name)
    assert (graph.num_nodes, graph.num_edges, graph.directed) == (nodes, edges, directed)


def test_counts_of_the_corpus(shared):
    with open(shared / "data/SOURCES.tsv", encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if "corpus/" in row["file"]]
    expected = {row["file"][7:]: (int(row["nodes"]), int(row["edges"])) for row in rows}
    graphs = read_graphs(shared / "data/corpus")
    assert {name: (g.num_nodes, g.num_edges) for name, g in graphs.items()} == expected


@pytest.mark.parametrize(
    ("name", "weight", "ends", "length"),
    [
        ("formats/foodweb-baydry.konect", True, (1, 3), 21.9353),
        ("formats/got.gephi.graphml", True, ("Aemon", "Samwell"), 31),
        ("formats/LesMiserables.gexf", True, ("Myriel", "Napoleon"), 1),
        ("formats/LesMiserables.gexf", True, ("Myriel", "MmeMagloire"), 10),
        ("formats/asoiaf-book1-edges.csv", True, ("Addam-Marbrand", "Jaime-Lannister"), 3),
        ("formats/string_interactions.tsv", True, ("AGQ12554.1", "macB"), 0.479),
        ("formats/jazz.net", True, (1, 8), 1),
        ("large/email-Enron.edges.gz", "Weight", (100, 10756), 1),  # and 3 the other way
    ],
)
def test_weights(shared, name, weight, ends, length):
    graph = read_graph(shared / "data" / name, weight=weight)
    edge = sorted(map(graph.labels.index, ends))
    assert graph.lengths()[graph.edges().tolist().index(edge)] == length


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("formats/sr251256.g6", {}, "graph6 is not supported.*format="),
        ("multiplex/arabidopsis_genetic_multiplex.edges", {}, "line 1: .*4 columns.*columns="),
        ("temporal/hospital_lyon_contacts.dat.gz", {}, "line 1: .*5 columns.*columns="),
        ("multiplex/celegans_connectome_nodes.txt", {}, "source= and target="),
        ("formats/soc-tribes.edges", {"weight": True}, r'line 4: .*\("1", "3"\) is -1'),
        ("formats/ralph_azham.igraph.graphml", {"weight": True}, '"Occurrences", "Duration"'),
    ],
)
def test_files_that_need_a_word_from_the_user(shared, name, options, message):
    with pytest.raises(ValueError, match=message):
        read_graph(shared / "data" / name, **options)


def test_direction_can_be_given(shared):
    assert read_graph(shared / "data/large/email-Enron.edges.gz", directed=True).num_edges == 320154
    assert read_graph(shared / "data/large/wiki-Vote.txt.gz", directed=False).num_edges == 100762


@pytest.mark.parametrize(
    ("name", "nodes", "arcs", "layers"),
    [("arabidopsis_genetic", 6980, 17497, 7), ("celegans_connectome", 279, 4574, 3)],
)
def test_multiplexes(shared, name, nodes, arcs, layers):
    path = shared / f"data/multiplex/{name}_multiplex.edges"
    whole = read_graph(path, directed=True, **MULTIPLEX)
    assert (whole.num_nodes, whole.num_edges) == (nodes, arcs)

    rows = [tuple(map(int, line.split())) for line in path.read_text().splitlines()]
    graphs = read_graphs(path, by="layer", **MULTIPLEX)
    assert list(graphs) == list(range(1, layers + 1))
    for layer, graph in graphs.items():
        active = {node for row in rows if row[0] == layer for node in row[1:3]}
        assert list(graph.labels) == sorted(active)


def test_contacts_by_day(shared):
    path = shared / "data/temporal/hospital_lyon_contacts.dat.gz"
    whole = read_graph(path, **CONTACTS)
    assert (whole.num_nodes, whole.num_edges) == (75, 1139)
    days = read_graphs(path, by="time", window="1d", combine="count", **CONTACTS)
    assert list(days) == [day * 86400 for day in range(5)]
    assert sum(day.lengths().sum() for day in days.values()) == 32424
    assert read_graphs(path, by="time", window=86400, cumulative=True, **CONTACTS)[345600] == whole


@pytest.mark.parametrize(
    ("name", "count", "nodes", "edges"),
    [("MUTAG", 135, 2545, 2813), ("PROTEINS", 975, 42323, 79011)],
)
def test_tudatasets(shared, name, count, nodes, edges):
    graphs = read_graphs(shared / "data/collections" / name).values()
    assert len(graphs) == count
    assert (sum(g.num_nodes for g in graphs), sum(g.num_edges for g in graphs)) == (nodes, edges)
