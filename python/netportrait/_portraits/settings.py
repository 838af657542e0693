"""How portraits are made and compared. The core checks these, and holds their defaults."""

from numbers import Integral
from typing import NamedTuple

from netportrait import _core
from netportrait._errors import Option, invalid
from netportrait._rng import draw_seed
from netportrait._types import Binning, Bins, Measure, Rng

type Item = _core.Graph | _core.Portrait

# "square", "condensed", "consecutive", or how many items are compared with the rest.
type Pairs = str | int


class Sample(NamedTuple):
    size: int
    seed: int


class Aim(NamedTuple):
    """What an estimate must reach, and the seed of its sources."""

    tolerance: float
    confidence_level: float
    seed: int


class Settings(NamedTuple):
    bins: Bins | None = None
    rtol: float | None = None
    memory: float | None = None
    sources: Sample | list[int] | None = None
    measure: Measure | None = None
    resolution: float | None = None
    binning: Binning | None = None


def sample_of(sources: int | None, rng: Rng) -> Sample | None:
    if sources is None:
        return None
    if isinstance(sources, bool) or not isinstance(sources, Integral) or sources < 1:
        raise invalid(t"{Option('sources')} must be a number of nodes, 1 or more, not {sources!r}")
    return Sample(min(int(sources), 2**32), draw_seed(rng))
