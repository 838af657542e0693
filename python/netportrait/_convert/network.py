"""What a conversion is told, and what it gives."""

from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from netportrait import _core
from netportrait._types import Combine, Floats, Negative, Weight

#: The keywords of `Graph`, which every source takes.
OF_GRAPHS = (
    *("weight", "reciprocal", "directed", "combine"),
    *("negative", "density", "ranks", "bipartite"),
)


class Conversion:
    """The keywords of `Graph`, with NumPy's booleans, 0 and 1 as Python's."""

    __slots__ = (
        "bipartite",
        "combine",
        "density",
        "directed",
        "negative",
        "ranks",
        "reciprocal",
        "weight",
        "weight_is_unasked",
    )

    def __init__(
        self,
        weight: Weight = None,
        reciprocal: bool | None = None,
        directed: bool | None = None,
        combine: Combine | None = None,
        negative: Negative | None = None,
        density: float | None = None,
        ranks: bool | None = None,
        bipartite: bool | None = None,
    ) -> None:
        self.weight = None if weight is None else _checked_weight(weight)
        self.reciprocal = None if reciprocal is None else flag("reciprocal", reciprocal)
        self.directed = None if directed is None else flag("directed", directed)
        self.ranks = None if ranks is None else flag("ranks", ranks)
        self.bipartite = None if bipartite is None else flag("bipartite", bipartite)
        self.combine, self.negative, self.density = combine, negative, density
        #: Whether `weight` is False only because the work at hand has no use for lengths.
        self.weight_is_unasked = False


class Network(NamedTuple):
    """What a `Graph` holds."""

    core: _core.Graph
    labels: Sequence[Hashable]
    #: Whether the lengths were made from strengths, and so must not be inverted again.
    inverted: bool = False
    #: How a file or table was read, and the names of the columns that were used.
    origin: tuple[str, tuple[str, ...]] | None = None


# Node labels, edges as positions in them, weights, and whether the edges have a direction.
type Export = tuple[Sequence[Hashable], NDArray[Any], Floats | None, bool]


def build(export: Export, sides: NDArray[np.bool_] | None, how: Conversion) -> Network:
    labels, edges, weights, has_direction = export
    directed = has_direction if how.directed is None else how.directed
    core = _core.Graph.from_edges(labels, edges, weights, sides, directed, not has_direction, how)
    return Network(core, labels, how.reciprocal is True)


def summary(networks: Sequence[Network]) -> str:
    """The sizes and the kind of some graphs that were made alike."""

    def span(counts: list[int]) -> str:
        return str(counts[0]) if min(counts) == max(counts) else f"{min(counts)} to {max(counts)}"

    cores, first = [network.core for network in networks], networks[0]
    nodes, edges = span([g.num_nodes for g in cores]), span([g.num_edges for g in cores])
    several = f"{len(cores)} networks of " if len(cores) > 1 else ""
    kinds = " and ".join(sorted({"directed" if core.directed else "undirected" for core in cores}))
    meaning = "strengths" if first.inverted else "lengths"
    weights = f"weighted by {meaning}" if first.core.weighted else "unweighted"
    modes = "" if first.core.sides() is None else ", bipartite"
    return f"{several}{nodes} nodes, {edges} edges, {kinds}, {weights}{modes}"


def flag(name: str, value: Any) -> bool:
    if value is True or value is False or (np.isscalar(value) and value in (0, 1)):
        return bool(value)
    raise TypeError(f"{name} must be True or False, not {value!r}")


def _checked_weight(weight: Any) -> Weight:
    if isinstance(weight, bool | np.bool_):
        return bool(weight)
    if isinstance(weight, str) or callable(weight):
        return weight  # type: ignore[no-any-return]
    raise TypeError(
        f"weight must be True, False, a name or a function, not {type(weight).__name__}; "
        "an array of weights goes to Graph.from_edges as weights="
    )
