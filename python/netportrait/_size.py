"""The exact size of an ensemble."""

import math
import numbers
from dataclasses import dataclass
from decimal import MAX_EMAX, Context, Decimal
from fractions import Fraction
from typing import Any, cast

from netportrait import _core
from netportrait._graph import structure
from netportrait._types import GraphLike, Model, Progress, Weight
from netportrait._work import Work

# The fewest digits to which Python can be set to limit the text of an integer.
_PRINTABLE = 10**640


class EnsembleSize(Fraction):
    """A `Fraction` that can always be printed: past 640 digits it shows the first seven."""

    __slots__ = ()

    def log2(self) -> float:
        """The entropy of the ensemble, in bits."""
        return math.log2(self.numerator) - math.log2(self.denominator)

    def __str__(self) -> str:
        if self.numerator < _PRINTABLE:
            return super().__str__()
        return f"about {Context(Emax=MAX_EMAX).power(2, Decimal(self.log2())):.6e}"

    def __repr__(self) -> str:
        return super().__repr__() if self.numerator < _PRINTABLE else f"<EnsembleSize: {self}>"

    def __format__(self, spec: str, /) -> str:
        return super().__format__(spec) if spec else str(self)

    def __reduce__(self) -> tuple[Any, ...]:
        parts = (self.numerator, self.denominator)
        return _from_bytes, tuple(n.to_bytes(n.bit_length() // 8 + 1, "little") for n in parts)


@numbers.Rational.register
@dataclass
class _LowestTerms:
    """`Fraction` trusts a rational to be reduced, which spares a gcd that can take minutes."""

    numerator: int
    denominator: int


def _from_bytes(numerator: bytes, denominator: bytes) -> EnsembleSize:
    terms = _LowestTerms(int.from_bytes(numerator, "little"), int.from_bytes(denominator, "little"))
    return EnsembleSize(cast(Fraction, terms))


def ensemble_size(
    graph: GraphLike,
    model: Model,
    *,
    max_seconds: float = 60,
    weight: Weight = None,
    reciprocal: bool | None = None,
    directed: bool | None = None,
    threads: int | None = None,
    progress: Progress = None,
) -> EnsembleSize:
    """The exact size of the ensemble that a model makes of a graph, as a `fractions.Fraction`.

    It is the number of ways to match the stubs within the model's constraints, divided by the
    product of the factorials of the degrees. Nodes are labelled. Matchings with loops and repeated
    edges count too, so the size need not be whole, and is at least the number of simple graphs.

    Parameters
    ----------
    graph, weight, reciprocal, directed, threads, progress
        As for `onion_decomposition`.
    model
        "cm", "ccm", "lcm", "lccm", or "er" for all simple graphs with as many nodes and edges.
    max_seconds
        The time on one core is estimated first, the same on every machine. Past this limit the
        call is refused at once. `description_length` gives the logarithm at any size.

    Raises
    ------
    ValueError
        Past `max_seconds`, and as `onion_decomposition`.

    Examples
    --------
    >>> import rustworkx as rx
    >>> path = rx.generators.path_graph(4)
    >>> [str(ensemble_size(path, model)) for model in ("er", "cm", "ccm", "lcm")]
    ['20', '15/4', '3', '2']
    """
    graph = structure(graph, weight, reciprocal, directed)
    with Work(threads, progress) as work:
        return _from_bytes(*_core.ensemble_size(graph._core, model, max_seconds, work))
