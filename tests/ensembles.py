"""Graphs and plain definitions, for the tests of the onion, the models and their samples."""

import csv
from collections import Counter
from functools import cache

import networkx as nx
import numpy as np
from hypothesis import strategies as st

from netportrait import Graph

MODELS = ("cm", "ccm", "lcm", "lccm")


@st.composite
def networkx_graphs(draw, max_nodes):
    nodes = draw(st.integers(1, max_nodes))
    edges = draw(st.integers(0, 3 * nodes))
    return nx.gnm_random_graph(nodes, edges, seed=draw(st.integers(0, 2**32)))


def to_networkx(graph):
    result = nx.empty_graph(graph.num_nodes, nx.DiGraph if graph.directed else nx.Graph)
    result.add_edges_from(graph.edges().tolist())
    return result


def cayley_tree():
    """Degree 3 and 190 nodes."""
    return nx.Graph([(0, 1), (0, 2), (0, 3), *((child // 2 - 1, child) for child in range(4, 190))])


@cache
def corpus(shared, table="corpus", folder="corpus"):
    """By file name, each network with its expected terms under each model."""
    networks = {}
    with open(shared / "expected" / f"{table}.tsv") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            name, nodes, _, model = (row.pop(key) for key in ("file", "nodes", "edges", "model"))
            if name not in networks:
                edges = np.loadtxt(shared / "data" / folder / name, np.int64, usecols=(0, 1))
                edges = np.unique(edges, return_inverse=True)[1]
                networks[name] = Graph.from_edges(edges, num_nodes=int(nodes)), {}
            networks[name][1][model] = {term: float(bits) for term, bits in row.items()}
    return networks


def kept_by(model, graph):
    """What a model keeps of a NetworkX graph: degrees, layers, and the edges between groups."""
    degrees = dict(graph.degree)
    layers = nx.onion_layers(graph) if model in ("lcm", "lccm") else dict.fromkeys(graph, 1)
    group = {node: (layers[node], degrees[node] * (model in ("ccm", "lccm"))) for node in graph}
    return degrees, layers, Counter(tuple(sorted((group[u], group[v]))) for u, v in graph.edges)
