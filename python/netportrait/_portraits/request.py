"""The one route from what callers pass to the core: convert, batch, call."""

from collections.abc import Iterable, Iterator, Mapping
from operator import length_hint
from typing import Self

from netportrait import _core
from netportrait._convert.network import Conversion
from netportrait._errors import Hint, invalid, placed, renamed
from netportrait._graph import convert, is_graph
from netportrait._portraits.result import Portrait
from netportrait._portraits.settings import Item, Pairs, Settings
from netportrait._types import Executor, Floats, GraphLike, Graphs
from netportrait._work import Work

# Enough nodes and edges to keep all threads busy, and few enough to hold.
BATCH = 500_000


class Request:
    """The graphs and portraits of one call. As a context, it names them in any error."""

    __slots__ = ("_converted", "_done", "cluster", "how", "items", "names", "settings", "work")

    def __init__(self, how: Conversion, settings: Settings, work: Work, executor: Executor) -> None:
        self.how, self.settings, self.work = how, settings, work
        self.items: list[Item] = []
        self.names: list[str] = []
        self._done, self._converted = 0.0, False
        self.cluster = None
        if executor is not None:
            from netportrait._distributed import Cluster

            self.cluster = Cluster(executor, work.threads)

    def __enter__(self) -> Self:
        self.work.__enter__()
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        self.work.__exit__(kind, error, traceback)
        if self.cluster:
            self.cluster.stop()
        if isinstance(error, ValueError) and (named := renamed(error, self.names)) is not error:
            raise named from None

    def add(self, name: str, item: GraphLike | Portrait) -> None:
        self.names.append(name)
        if isinstance(item, Portrait):
            self._check_ready(name, item)
            self.items.append(item._core)
            return
        try:
            self.items.append(convert(item, self.how).core)
        except (TypeError, ValueError) as error:
            raise placed(name, error) from None
        self._converted = True

    def add_only(self, graph: GraphLike) -> None:
        """Adds the one graph of a call, which errors need not name."""
        self.items.append(convert(graph, self.how).core)
        self._converted = True

    def extend(self, graphs: Graphs, argument: str = "graphs") -> None:
        """Adds a collection. Unweighted graphs become portraits in batches, to spare memory."""
        start, size = len(self.items), 0
        expected, room = length_hint(graphs), BATCH * (self.cluster.slots if self.cluster else 1)
        for name, item in members(graphs, argument):
            self.add(name, item)
            if isinstance(core := self.items[-1], _core.Graph) and not core.weighted:
                size += core.num_nodes + core.num_edges
            if size >= room:
                self._search_from(start, (len(self.items) - start) / expected if expected else 0)
                start, size = len(self.items), 0

    def portraits(self) -> list[_core.Portrait]:
        return (self.cluster or _core).portraits(self.items, self.settings, self._rest())

    def divergences(self, pairs: Pairs) -> Floats:
        return (self.cluster or _core).divergences(self.items, pairs, self.settings, self._rest())

    def _search_from(self, start: int, share: float) -> None:
        """Turns the latest items, which are a `share` of their collection, into portraits."""
        # Each of two collections has its turn, and the comparing comes after.
        before, self._done = self._done, min(self._done + 0.45 * share, 0.9)
        work, batch = self.work.between(before, self._done), self.items[start:]
        try:
            self.items[start:] = (self.cluster or _core).portraits(batch, self.settings, work)
        except ValueError as error:
            raise renamed(error, self.names[start:]) from None

    def _rest(self) -> Work:
        """The work of the last call, once the keywords for graphs have met one."""
        if self.items and not self._converted:
            for option in ("reciprocal", "directed"):
                if getattr(self.how, option) is not None:
                    raise invalid(t"{Hint(option)} is for graphs, and these are ready portraits")
        return self.work.between(self._done, 1.0) if self._done else self.work

    def _check_ready(self, name: str, portrait: Portrait) -> None:
        if self.how.weight is None:
            return
        weighted = portrait.bin_edges is not None
        if bool(self.how.weight) != weighted:
            kind = "a weighted" if weighted else "an unweighted"
            raise invalid(
                t"{name} is {kind} portrait; pass its graph, or leave out {Hint('weight')}"
            )


def members(graphs: Graphs, argument: str = "graphs") -> Iterator[tuple[str, GraphLike | Portrait]]:
    """The items of a collection, each with the name that errors call it by."""
    if is_graph(graphs) or not isinstance(graphs, Iterable):
        raise TypeError(
            f"{argument} must be a list, mapping or 3-D array of graphs, not one "
            f"{type(graphs).__name__}; put a single graph in a list, and read a folder with "
            "read_graphs"
        )
    suffix = "" if argument == "graphs" else f" of {argument}"
    keyed = graphs.items() if isinstance(graphs, Mapping) else enumerate(graphs)
    return ((f"graph {key!r}{suffix}", item) for key, item in keyed)
