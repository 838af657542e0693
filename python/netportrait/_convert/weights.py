"""Edge weights as floats, with errors that name the edge."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence, Set
from contextlib import suppress
from operator import itemgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from netportrait._types import Floats, Weight


def from_payloads(
    payloads: Sequence[Any], weight: Weight, labels: Sequence[Hashable], edges: NDArray[Any]
) -> Floats:
    """What `weight=` picks from the object that each edge carries."""
    if callable(weight):
        ends = ([labels[end] for end in side.tolist()] for side in edges.T)
        arguments = (*ends, payloads) if _takes_ends(weight) else (payloads,)
        return as_floats(list(map(weight, *arguments, strict=True)), labels, edges)
    if weight is True and not (payloads and isinstance(payloads[0], Mapping)):
        return as_floats(payloads, labels, edges)
    name = "weight" if weight is True else weight
    try:
        values = list(map(itemgetter(name), payloads))
    except LookupError, TypeError:
        records = [p if isinstance(p, Mapping) else getattr(p, "__dict__", {}) for p in payloads]
        if not any(name in record for record in records):
            raise no_such_attribute(name, {key for record in records for key in record}) from None
        values = [record.get(name) for record in records]
    return as_floats(values, labels, edges)


def _takes_ends(weight: Callable[..., float]) -> bool:
    """Whether a function is in NetworkX's form, of an edge's two nodes and its payload."""
    from inspect import signature  # too slow for every start-up

    try:
        parameters = signature(weight).parameters.values()
    except ValueError:  # built in, as `float` is
        return False
    return sum(p.default is p.empty and p.kind <= p.POSITIONAL_OR_KEYWORD for p in parameters) == 3


def as_floats(values: Any, labels: Sequence[Hashable], edges: NDArray[Any]) -> Floats:
    if isinstance(values, Mapping | Set):
        raise TypeError(f"weights must be in the order of the edges, not a {type(values).__name__}")
    if hasattr(values, "mask") and isinstance(values, np.ndarray):
        values = values.tolist()  # masked weights become None
    if len(values) != len(edges):
        raise ValueError(f"there are {len(edges)} edges but {len(values)} weights")
    with suppress(ValueError):
        array = np.asarray(values)
        if array.dtype.kind in "biuf" and array.ndim == 1:
            return aligned(array)

    def number(value: Any, edge: NDArray[Any]) -> float:
        if edge[0] == edge[1]:
            return 0.0  # the loop is dropped, whatever it carries
        if not isinstance(value, str | bytes | complex | np.complexfloating):
            with suppress(TypeError, ValueError, OverflowError):
                return float(value)
        problem = "no weight" if value is None else f"the weight {value!r}, which is not a number"
        source, target = (labels[end] if 0 <= end < len(labels) else end for end in edge.tolist())
        raise ValueError(f"edge ({source!r}, {target!r}) has {problem}")

    return np.array(list(map(number, values, edges, strict=True)), np.float64)


def aligned(array: NDArray[Any], dtype: type = np.float64) -> NDArray[Any]:
    """As the core reads arrays. Those that came over a network, or from a buffer, may not be."""
    array = np.ascontiguousarray(array, dtype)
    return array if array.flags.aligned else array.copy()


def no_such_attribute(name: object, present: Iterable[object]) -> ValueError:
    names = ", ".join(sorted(map(repr, present)))
    hint = f"they have {names}" if names else "they have no attributes"
    return ValueError(f"the edges have no attribute {name!r}; {hint}")
