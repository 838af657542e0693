"""The names that the public signatures share."""

from collections.abc import Callable, Sequence
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Integers: TypeAlias = NDArray[np.int64]

# Anything that `Graph` accepts. Optional libraries cannot be named without importing them.
GraphLike: TypeAlias = Any
Weight: TypeAlias = str | bool | Callable[[Any], float] | None
Combine: TypeAlias = Literal["shortest", "sum", "count"]
Measure: TypeAlias = Literal[
    "js", "js-distance", "js-2018", "ks", "hellinger", "bhattacharyya", "total-variation"
]
Model: TypeAlias = Literal["cm", "ccm", "lcm", "lccm", "er"]

# True for a bar, or a function that is given the fraction done.
Progress: TypeAlias = bool | Callable[[float], object] | None
Rng: TypeAlias = "int | np.random.Generator | np.random.SeedSequence | None"

Bins: TypeAlias = int | Literal["sturges", "fd"] | Sequence[float] | Floats
Binning: TypeAlias = Literal["pair", "shared"]

# A `concurrent.futures.Executor` or a Dask `Client`.
Executor: TypeAlias = Any
