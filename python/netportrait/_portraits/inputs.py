"""What callers pass: options, and collections of graphs and portraits."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from numbers import Integral
from typing import Any, NamedTuple, TypedDict

from netportrait._convert.network import Conversion
from netportrait._errors import placed, renamed
from netportrait._graph import Graph, convert, is_graph
from netportrait._portraits.result import Portrait
from netportrait._rng import draw_seed
from netportrait._types import Bins, Executor, GraphLike, Progress, Rng, Weight

BINS, RTOL, MEMORY = 100, 1e-13, 1e9

type Graphs = Iterable[GraphLike] | Mapping[Any, GraphLike]

# What errors call an item, and the item.
type Named = tuple[str, Graph | Portrait]


class Settings(TypedDict, total=False):
    """The keywords of `portrait`, which every function that makes portraits takes."""

    weight: Weight
    reciprocal: bool
    directed: bool | None
    bins: Bins
    rtol: float
    memory: float
    sources: int | None
    rng: Rng
    threads: int | None
    progress: Progress
    executor: Executor


class Options(NamedTuple):
    """How to make portraits, as the core takes it."""

    bins: Bins
    rtol: float
    memory: float
    sources: tuple[int, int] | list[int] | None

    @property
    def has_edges(self) -> bool:
        return not isinstance(self.bins, str | Integral)


DEFAULTS = Options(BINS, RTOL, MEMORY, None)


def conversion(settings: Settings) -> tuple[Weight, bool, bool | None]:
    return settings.get("weight"), settings.get("reciprocal"), settings.get("directed")


def sample_of(sources: int | None, rng: Rng) -> tuple[int, int] | None:
    if sources is None:
        return None
    if isinstance(sources, bool) or not isinstance(sources, Integral) or sources < 1:
        raise ValueError(f"sources must be a number of nodes, 1 or more, not {sources!r}")
    return min(int(sources), 2**32), draw_seed(rng)


def members(graphs: Graphs, argument: str = "graphs") -> Iterator[tuple[str, GraphLike]]:
    """The items of a collection, each with its name."""
    if is_graph(graphs) or isinstance(graphs, Graph | Portrait) or not isinstance(graphs, Iterable):
        raise TypeError(
            f"{argument} must be a list, mapping or 3-D array of graphs, not one "
            f"{type(graphs).__name__}; put a single graph in a list, and read a folder with "
            "read_graphs"
        )
    suffix = "" if argument == "graphs" else f" of {argument}"
    items = graphs.items() if isinstance(graphs, Mapping) else enumerate(graphs)
    return ((f"graph {key!r}{suffix}", item) for key, item in items)


def converted(
    items: Iterable[tuple[str, GraphLike]], weight: Weight, reciprocal: bool, directed: bool | None
) -> Iterator[Named]:
    """Each item as a portrait, or as a graph without its labels."""
    for name, item in items:
        if not isinstance(item, Portrait):
            try:
                item = Graph._wrap(convert(item, Conversion(weight, reciprocal, directed)))
            except (TypeError, ValueError) as error:
                raise placed(name, error) from None
        yield name, item


@contextmanager
def blaming(names: Sequence[str]) -> Iterator[None]:
    """Names the graph that the core finds at fault, which it knows by position alone."""
    try:
        yield
    except ValueError as error:
        raise renamed(error, names.__getitem__) from None
