from collections.abc import Hashable, Sequence
from typing import Any, ClassVar, TypeAlias, final

from numpy.typing import NDArray

from netportrait._types import Floats, Integers, Progress

_Work: TypeAlias = tuple[int | None, Progress]

__version__: str

# Graphs

@final
class Graph:
    __hash__: ClassVar[None]  # type: ignore[assignment]
    @staticmethod
    def from_edges(
        labels: Sequence[Hashable],
        edges: NDArray[Any],
        weights: Floats | None,
        directed: bool,
        both_ways: bool,
        reciprocal: bool,
        combine: str,
    ) -> Graph: ...
    @staticmethod
    def from_matrix(
        entries: NDArray[Any] | tuple[int, Integers, Floats],
        rounding: float,
        weighted: bool | None,
        directed: bool | None,
        reciprocal: bool,
        combine: str,
    ) -> Graph: ...
    @property
    def num_nodes(self) -> int: ...
    @property
    def num_edges(self) -> int: ...
    @property
    def directed(self) -> bool: ...
    @property
    def weighted(self) -> bool: ...
    def edges(self) -> Integers: ...
    def lengths(self) -> Floats | None: ...
    def __eq__(self, other: object, /) -> bool: ...

# Reading files

# Portraits

# Onion layers and configuration models

_Length: TypeAlias = tuple[Any, float, float, float, float]

def onion_decomposition(graph: Graph, work: _Work) -> tuple[Integers, Integers, Integers]: ...
def constraints(
    graph: Graph, model: str, work: _Work
) -> tuple[Integers, Integers, Integers, Integers]: ...
def ensemble_size(
    graph: Graph, model: str, max_seconds: float, work: _Work
) -> tuple[bytes, bytes]: ...
def select_model(
    graph: Graph, models: Sequence[str], mean_field: bool, work: _Work
) -> tuple[Any, list[_Length], _Length]: ...

# Random graphs and tests
