"""Random graphs from the models of a graph, and small random changes to one."""

from numbers import Integral
from typing import overload

from netportrait import _core
from netportrait._errors import Option, invalid
from netportrait._graph import Graph, structure
from netportrait._rng import draw_seed
from netportrait._types import GraphLike, Model, Progress, Rng, Weight
from netportrait._work import Work


@overload
def sample(
    graph: GraphLike,
    model: Model,
    *,
    size: None = None,
    steps_per_edge: float | None = None,
    rng: Rng = None,
    weight: Weight = None,
    reciprocal: bool | None = None,
    directed: bool | None = None,
    threads: int | None = None,
    progress: Progress = None,
) -> Graph: ...
@overload
def sample(
    graph: GraphLike,
    model: Model,
    *,
    size: int,
    steps_per_edge: float | None = None,
    rng: Rng = None,
    weight: Weight = None,
    reciprocal: bool | None = None,
    directed: bool | None = None,
    threads: int | None = None,
    progress: Progress = None,
) -> list[Graph]: ...
def sample(
    graph: GraphLike,
    model: Model,
    *,
    size: int | None = None,
    steps_per_edge: float | None = None,
    rng: Rng = None,
    weight: Weight = None,
    reciprocal: bool | None = None,
    directed: bool | None = None,
    threads: int | None = None,
    progress: Progress = None,
) -> Graph | list[Graph]:
    """Random simple graphs on the same nodes, which keep what a model keeps of `graph`.

    Parameters
    ----------
    graph
        Anything that `Graph` accepts.
    model
        "cm" keeps each node's degree, and "ccm" also the number of edges between any two degrees.
        "lcm" keeps degrees, onion layers and the edges between any two layers, and "lccm" the edges
        between any two pairs of a degree and a layer. "er" keeps only the number of edges. A graph
        with one-way edges takes "cm", which keeps in- and out-degrees, or "er". A two-mode graph
        keeps its sides under every model.
    size
        Return a list of this many samples, drawn in parallel, in place of one.
    steps_per_edge
        The attempted double-edge swaps behind each sample, for each edge that can move. The default
        is 20, or 60 with layers. It does not apply to "er", which is drawn directly.
    rng
        A seed or a NumPy generator. A seed gives the same graphs on any number of threads.
    weight, reciprocal, directed
        As for `Graph`. If you ask for weights, the lengths are dealt out at random among the edges
        of each sample. In a directed graph, "cm" leaves each length with its source.
    threads, progress
        The most threads to use, and True for a bar or a function of the fraction done.

    Returns
    -------
    Graph or list of Graph
        One sample, or a list if `size` is given. Each has the labels of `graph`.

    Examples
    --------
    >>> import rustworkx as rx
    >>> from netportrait import constraints
    >>> karate = rx.generators.karate_club_graph()
    >>> other = sample(karate, "lcm", rng=1)
    >>> other == Graph(karate), constraints(other, "lcm") == constraints(karate, "lcm")
    (False, True)
    """
    count = 1 if size is None else as_count("size", size)
    graph = structure(graph, weight, reciprocal, directed)
    with Work(threads, progress) as work:
        cores = _core.sample(graph._core, model, count, steps_per_edge, draw_seed(rng), work)
    samples = [graph._with_edges_of(core) for core in cores]
    return samples[0] if size is None else samples


def rewire(
    graph: GraphLike,
    n_changes: int,
    *,
    preserve_degrees: bool = False,
    rng: Rng = None,
    weight: Weight = None,
    reciprocal: bool | None = None,
    directed: bool | None = None,
    threads: int | None = None,
    progress: Progress = None,
) -> Graph:
    """A copy of a graph after a set number of random changes.

    Parameters
    ----------
    graph, rng, weight, reciprocal, directed, threads, progress
        As for `sample`.
    n_changes
        How many changes to make. Attempts that would give a loop or a repeated edge do not count,
        and later changes may undo earlier ones. For uniform random graphs, use `sample`.
    preserve_degrees
        By default a change moves a random edge to a random pair of nodes that had none. With this,
        two random edges exchange ends; in a directed graph, a triangle may also turn round.

    Returns
    -------
    Graph
        It has the labels and any sides of `graph`. Each length has moved with its edge.

    Raises
    ------
    ValueError
        If the graph admits no such change, as with the degrees of a star.

    Examples
    --------
    >>> path = Graph.from_edges([(0, 1), (1, 2), (2, 3)])
    >>> rewire(path, 1, preserve_degrees=True).edges().tolist()
    [[0, 2], [1, 2], [1, 3]]
    """
    changes = as_count("n_changes", n_changes)
    graph = structure(graph, weight, reciprocal, directed)
    with Work(threads, progress) as work:
        rewired = _core.rewire(graph._core, changes, preserve_degrees, draw_seed(rng), work)
    return graph._with_edges_of(rewired)


def as_count(name: str, value: object) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise TypeError(f"{name} must be a whole number, not {value!r}")
    if not 0 <= int(value) < 2**63:
        raise invalid(t"{Option(name)} must not be negative or past 2**63, and is {value}")
    return int(value)
