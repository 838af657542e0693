"""The names that the public signatures share.

An alias is worked out only when asked for, so it can name a library that is not installed.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from os import PathLike
from typing import TYPE_CHECKING, Any, Literal, Protocol

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    import concurrent.futures

    import distributed
    import igraph
    import networkx
    import rustworkx
    import scipy.sparse
    from narwhals.typing import IntoFrame

    from netportrait import Graph, Portrait

type Floats = NDArray[np.float64]
type Integers = NDArray[np.int64]


class Readable(Protocol):
    """An open file."""

    def read(self) -> str | bytes: ...


type Rustworkx = rustworkx.PyGraph[Any, Any] | rustworkx.PyDiGraph[Any, Any]
type NetworkX = networkx.Graph[Any]
type Sparse[T: np.number[Any]] = scipy.sparse.csr_array[T]
type Path = str | PathLike[str]
type Source = Path | Readable | IntoFrame
type GraphLike = (
    Graph
    | Rustworkx
    | NetworkX
    | igraph.Graph
    | NDArray[Any]
    | scipy.sparse.sparray[Any, Any]
    | scipy.sparse.spmatrix[Any]
    | Path
    | IntoFrame
)
type Graphs = Iterable[GraphLike | Portrait] | Mapping[Any, GraphLike | Portrait]

type Weight = str | bool | Callable[[Any], float] | Callable[[Any, Any, Any], float] | None
type Combine = Literal["shortest", "sum", "count"]
type Negative = Literal["zero", "abs"]
type Measure = Literal[
    "js", "js-distance", "js-2018", "ks", "hellinger", "bhattacharyya", "total-variation", "cramer"
]
type Model = Literal["cm", "ccm", "lcm", "lccm", "er"]
type Bins = int | Literal["sturges", "fd"] | Sequence[float] | Floats
type Binning = Literal["pair", "shared"]

# True for a bar, or a function that is given the fraction done.
type Progress = bool | Callable[[float], object] | None
type Rng = int | np.random.Generator | np.random.SeedSequence | None
type Executor = concurrent.futures.Executor | distributed.Client | None
