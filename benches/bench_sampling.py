"""Edge swaps, null tests, and the evidence for the default length of a chain."""

import igraph
import networkit as nk
import numpy as np
import rustworkx as rx
from bench_models import corpus, heavy_tailed, timed, to_networkit
from harness import against, best_time, case, duration, header, row
from scipy.special import xlogy

import netportrait

MODELS = ("cm", "ccm", "lcm", "lccm")


def to_igraph(graph):
    return igraph.Graph(graph.num_nodes, graph.edges().tolist())


@case
def swaps():
    """Accepted swaps of the configuration model on one thread, in graphs with power-law degrees.

    All three draw the same moves, so NetworKit's share of accepted ones serves for igraph, which
    does not report its own. Only our time includes making a graph of the result.
    """
    header("edges", "million swaps a second", "time", "NetworKit EdgeSwitching", "igraph rewire")
    for edges in (10**3, 10**4, 10**5, 10**6):
        graph, attempts = heavy_tailed(edges), max(10**6, 3 * edges)
        peer = nk.randomization.EdgeSwitching(
            to_networkit(graph), attempts / graph.num_edges, False
        )
        networkit = best_time(peer.run, budget=0)
        accepted = peer.getNumberOfAffectedEdges() // 2
        ours = timed(netportrait.rewire, graph, accepted, preserve_degrees=True, rng=1, threads=1)
        rewiring = timed(to_igraph(graph).rewire, attempts)
        rate = f"{accepted / ours / 1e6:.1f}"
        row(f"{edges:,}", rate, duration(ours), against(networkit, ours), against(rewiring, ours))


def movable_edges(graph, model):
    kept = netportrait.constraints(graph, model)
    has_choice = np.bincount(kept.node_group)[kept.node_group] > 1
    return has_choice[graph.edges()].sum() / 2


@case
def swap_steps():
    """Nanoseconds for a step of each model's chain on one thread, setup included."""
    header("edges", *MODELS)
    for edges in (10**3, 10**4, 10**5, 10**6):
        graph, steps, times = heavy_tailed(edges), 10**7, []
        for model in MODELS:
            options = {"steps_per_edge": steps / movable_edges(graph, model), "threads": 1}
            times.append(timed(netportrait.sample, graph, model, rng=1, **options) / steps)
        row(f"{edges:,}", *(f"{time * 1e9:.0f} ({time / times[0]:.1f}x)" for time in times))


@case
def counting_steps():
    """A step of the count of simple graphs, as a multiple of a sampler's, with setup on both sides.

    A tolerance that is met at once makes the count take 16 and then 128 steps an edge.
    """
    header("edges", *MODELS)
    for edges in (10**4, 10**5):
        graph, cells = heavy_tailed(edges), []
        for model in MODELS:
            options = {"rng": 1, "threads": 1}
            count = timed(
                netportrait.description_length, graph, model, simple=True, tolerance=1e9, **options
            )
            draw = timed(netportrait.sample, graph, model, steps_per_edge=144, **options)
            step = count / 144 / movable_edges(graph, model)
            cells.append(f"{step * 1e9:.0f} ns ({count / draw:.1f}x)")
        row(f"{edges:,}", *cells)


def null_test_by_peers(graph, n_resamples, steps):
    """The test of one graph, from igraph's swaps, rustworkx's distances and NumPy."""

    def rewired(start):
        copy = start.copy()
        copy.rewire(steps)
        return copy

    def cells(member):
        """Each occupied cell of the portrait, with its share of the connected pairs."""
        nodes, network = member.vcount(), rx.PyGraph()
        network.add_nodes_from(range(nodes))
        network.extend_from_edge_list(member.get_edgelist())
        # Unreachable pairs come out as 0, and row 0 is set right afterwards.
        distances = rx.distance_matrix(network).astype(np.int64)
        rows = distances.max() + 1
        distances += rows * np.arange(nodes)[:, None]
        shells = np.bincount(distances.ravel(), minlength=nodes * rows).reshape(nodes, rows)
        shells[:, 0] = 1
        pairs = np.bincount((shells + nodes * np.arange(rows)).ravel(), shells.ravel())
        return np.flatnonzero(pairs), pairs[pairs > 0] / pairs.sum()

    hub = rewired(graph)
    members = [cells(graph), *(cells(rewired(hub)) for _ in range(n_resamples))]
    columns = np.unique(np.concatenate([occupied for occupied, _ in members]))
    table = np.zeros((len(members), len(columns)))
    for line, (occupied, shares) in zip(table, members, strict=True):
        line[np.searchsorted(columns, occupied)] = shares

    def entropy(shares):
        return -xlogy(shares, shares).sum(axis=-1) / np.log(2)

    own, divergences = entropy(table), np.zeros((len(table), len(table)))
    for i, line in enumerate(table):
        divergences[i, :i] = entropy((table[:i] + line) / 2) - (own[:i] + own[i]) / 2
    return (divergences + divergences.T).sum(axis=1)[0] / n_resamples


@case
def null_tests():
    """A graph of 1,000 nodes against 199 samples, with 20 steps an edge on both sides."""
    header("graph", "netportrait", "igraph, rustworkx and NumPy", "our statistic", "theirs")
    for name, network in [
        ("Barabási-Albert, 3,000 edges", rx.barabasi_albert_graph(1000, 3, seed=1)),
        ("Erdős-Rényi, 5,000 edges", rx.undirected_gnm_random_graph(1000, 5000, seed=1)),
    ]:
        graph, found = netportrait.Graph(network), {}

        def ours(network=network, found=found):
            found["ours"] = netportrait.null_test(network, steps_per_edge=20, rng=1).statistic

        def theirs(graph=graph, found=found):
            found["theirs"] = null_test_by_peers(to_igraph(graph), 199, 20 * graph.num_edges)

        seconds, peer = best_time(ours, budget=1), best_time(theirs)
        row(name, duration(seconds), against(peer, seconds), *(f"{s:.3f}" for s in found.values()))


def kept_share(graph, model, steps_per_edge, seed):
    """The mean share of the graph's edges that its samples still have."""
    size = max(1, 4000 // graph.num_edges)
    samples = netportrait.sample(graph, model, size=size, steps_per_edge=steps_per_edge, rng=seed)
    new = np.concatenate([sample.edges() for sample in samples]) @ [graph.num_nodes, 1]
    return np.isin(new, graph.edges() @ [graph.num_nodes, 1]).mean()


@case
def mixing_of_edges():
    """The share of original edges that samples of real networks keep, beyond what a long run keeps.

    Each cell has the median network and, in brackets, the worst. A long run is 500 steps an edge,
    so that row shows the noise.
    """
    networks = [graph for graph in corpus() if graph.num_edges <= 5000]
    lengths, columns = (1, 3, 10, None, 500), []
    for model in MODELS if networks else ():
        limits = [[kept_share(graph, model, 500, 1)] for graph in networks]
        shares = [[kept_share(graph, model, n, 2) for n in lengths] for graph in networks]
        excess = np.subtract(shares, limits)
        spread = zip(np.median(excess, axis=0), np.max(excess, axis=0), strict=True)
        columns.append([f"{median:z.1%} ({worst:.1%})" for median, worst in spread])
    header(f"steps an edge, {len(networks)} networks", *MODELS)
    for length, *cells in zip(lengths, *columns, strict=False):
        row(length or "default", *cells)


@case
def mixing_of_portraits():
    """The mean divergence of 20 samples from their real network, as a share of that of long runs.

    Each cell has the median network and, in brackets, the farthest from 1. A long run is 300 steps
    an edge, so that row shows the noise.
    """

    def divergence(graph, model, steps, seed):
        samples = netportrait.sample(graph, model, size=20, steps_per_edge=steps, rng=seed)
        return netportrait.pairwise_divergence([graph], samples).mean()

    networks = [g for g in corpus() if 2500 <= g.num_edges <= 4500 and g.num_nodes <= 3000]
    lengths, columns = (1, 3, 10, None, 300), []
    for model in MODELS if networks else ():
        limits = [[divergence(graph, model, 300, 1)] for graph in networks]
        found = [[divergence(graph, model, n, 2) for n in lengths] for graph in networks]
        ratios = np.divide(found, limits).T
        columns.append([f"{np.median(r):.2f} ({r[abs(r - 1).argmax()]:.2f})" for r in ratios])
    header(f"steps an edge, {len(networks)} networks", *MODELS)
    for length, *cells in zip(lengths, *columns, strict=False):
        row(length or "default", *cells)
