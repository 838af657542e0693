"""The exact size of an ensemble."""

import math
import numbers
import re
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
# The end of a format that asks for digits: any precision, and the type.
_NUMBER_FORMAT = re.compile(r"(?:\.(\d+))?([eEfFgG%])\Z")
# Digits that are worked out beyond those that are shown.
_GUARD_DIGITS = 30


class EnsembleSize(Fraction):
    """A `Fraction` that can always be printed: past 640 digits it shows the first seven.

    It takes the formats of a float, such as f"{size:.3e}", however large it is.
    """

    __slots__ = ()

    def log2(self) -> float:
        """The entropy of the ensemble, in bits."""
        return math.log2(self.numerator) - math.log2(self.denominator)

    def __str__(self) -> str:
        if self.numerator < _PRINTABLE:
            return super().__str__()
        return f"about {self:.6e}"

    def __repr__(self) -> str:
        return super().__repr__() if self.numerator < _PRINTABLE else f"<EnsembleSize: {self}>"

    def __format__(self, spec: str, /) -> str:
        if self.numerator < _PRINTABLE:
            return super().__format__(spec)
        if not (found := _NUMBER_FORMAT.search(spec)):
            return format(str(self), ">" + spec if spec.isdigit() else spec)
        precision, kind = int(found[1] or 6), found[2]
        whole_digits = 0 if kind in "eEgG" else int(self.log2() * math.log10(2))
        value = self._to_decimal(whole_digits + precision + _GUARD_DIGITS)
        return format(value, f"{spec[: found.start()]}.{precision}{kind}")

    def _to_decimal(self, digits: int) -> Decimal:
        """The value to so many digits, from the leading bits alone."""
        context = Context(prec=digits, Emax=MAX_EMAX)

        def leading(integer: int) -> Decimal:
            shift = max(0, integer.bit_length() - 4 * digits)
            return context.multiply(integer >> shift, context.power(2, shift))

        return context.divide(leading(self.numerator), leading(self.denominator))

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
    max_seconds: float | None = None,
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
    `description_length(..., simple=True)` estimates that number.

    Parameters
    ----------
    graph, weight, reciprocal, directed, threads, progress
        As for `onion_decomposition`.
    model
        "cm", "ccm", "lcm", "lccm", or "er" for all simple graphs with as many nodes and edges.
    max_seconds
        The time on one core is estimated first, the same on every machine. Past this limit, by
        default 60, the call is refused at once. `description_length` gives the logarithm.

    Returns
    -------
    EnsembleSize
        A fraction that prints at any length, and has `log2()`.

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
        return _from_bytes(**_core.ensemble_size(graph._core, model, max_seconds, work))
