"""Graphs and plain definitions, for the tests of the onion, the models and their samples."""

import csv
import itertools
import math
from collections import Counter
from functools import cache

import networkx as nx
import numpy as np
from hypothesis import strategies as st
from scipy import stats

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


def two_mode(network, sides):
    network = network.copy()
    nx.set_node_attributes(network, dict(zip(network, sides, strict=True)), "bipartite")
    return Graph(network, bipartite=True)


def without(network, edges):
    network.remove_edges_from(edges)
    return network


def hub_with_a_gap(leaves):
    """A hub is joined to all but one of the other nodes, which have a few edges of their own."""
    return nx.Graph([*nx.star_graph(leaves).edges, (1, 2), (3, 4), (5, leaves + 1)])


def count_simple_graphs(degrees):
    """With these degrees, by joining a node of the highest degree in every possible way."""

    def ways(nodes, degree, left):
        """Joins `left` edges to the nodes of `degree` or more; those below have had theirs."""
        if degree == len(nodes):
            return 0 if left else count(nodes[1:])
        total = 0
        for joined in range(max(0, left - sum(nodes[degree + 1 :])), min(left, nodes[degree]) + 1):
            rest = list(nodes)
            rest[degree - 1 : degree + 1] = nodes[degree - 1] + joined, nodes[degree] - joined
            total += math.comb(nodes[degree], joined) * ways(tuple(rest), degree + 1, left - joined)
        return total

    @cache
    def count(nodes):
        """`nodes` has the number of nodes of each degree from 1."""
        nodes = np.trim_zeros(list(nodes), "b")
        if not nodes:
            return 1
        below = np.trim_zeros([*nodes[:-1], nodes[-1] - 1], "b")
        return ways((0, *below), 1, len(nodes))

    return count(tuple(np.bincount(degrees)[1:].tolist()))


def realizations(wanted, node=0):
    """The edge lists of all simple graphs with these degrees."""
    if node == len(wanted):
        yield []
        return
    later = [other for other in range(node + 1, len(wanted)) if wanted[other]]
    for partners in itertools.combinations(later, wanted[node]):
        left = [degree - (other in partners) for other, degree in enumerate(wanted)]
        for rest in realizations(left, node + 1):
            yield [(node, other) for other in partners] + rest


def edge_set(graph):
    return frozenset(map(tuple, graph.edges().tolist()))


def assert_uniform(samples, expected):
    counts = Counter(map(edge_set, samples))
    assert counts.keys() == expected
    assert stats.chisquare(list(counts.values())).pvalue > 1e-3
