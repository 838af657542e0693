"""What the pictures share: figures, colours, and users' names as plain text."""

from collections.abc import Hashable, Iterable, Sequence
from typing import Any

from matplotlib import colormaps
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis, XAxis
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from matplotlib.typing import ColorType

from netportrait._types import Measure

# A picture has no room for more cells along a side, names along an axis, or letters in a name.
MAX_CELLS, MAX_TICKS, MAX_LETTERS = 240, 60, 32

# Okabe and Ito's colours, which colour-blind readers can tell apart.
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#000000", "#f0e442")
ACCENT, GREY = "#d55e00", "#9aa0a6"

# A name such as `$x$` is text, not mathematics.
PLAIN: dict[str, Any] = {"parse_math": False, "usetex": False}

_QUANTITIES = {
    "js": "Portrait Divergence (Jensen-Shannon)",
    "js-distance": "Jensen-Shannon distance",
    "js-2018": "Portrait Divergence (js-2018)",
    "cramer": "Cramér distance",
    "ks": "Kolmogorov-Smirnov (KS) distance",
    "hellinger": "Hellinger distance",
    "bhattacharyya": "Bhattacharyya distance",
    "total-variation": "Total variation distance",
}


def new_axes() -> Axes:
    from matplotlib import pyplot

    return pyplot.subplots(layout="compressed")[1]


def blank_figure(extension: str) -> tuple[Figure, str]:
    """A figure that needs no display, and the format that a file with this extension is in."""
    figure, kind = Figure((7, 5.25), layout="compressed"), extension.lstrip(".").lower()
    if kind not in figure.canvas.get_supported_filetypes():
        raise ValueError(f"a plot is saved as .png, .pdf or .svg, not as {extension!r}")
    return figure, kind


def quantity(measure: Measure | None) -> str:
    """What an axis calls the values of a measure."""
    if measure is None:
        return "Portrait divergence"
    if (name := _QUANTITIES.get(str(measure).lower())) is None:
        raise ValueError(f"unknown measure {measure!r}; choose from {', '.join(_QUANTITIES)}")
    return name


def palette(count: int) -> Sequence[ColorType]:
    if count <= len(COLOURS):
        return COLOURS[:count]
    return [colormaps["turbo"]((index + 0.5) / count) for index in range(count)]


def keys_of(labels: Iterable[Hashable] | None, count: int) -> list[Hashable]:
    keys = list(range(count) if labels is None else labels)
    if len(keys) != count:
        raise ValueError(f"there are {len(keys)} labels for {count} networks")
    return keys


def short(label: object) -> str:
    half = MAX_LETTERS // 2
    name = "".join(letter if letter.isprintable() else " " for letter in str(label))
    return name if len(name) <= MAX_LETTERS else f"{name[: half - 1]}…{name[-half:]}"


def name_ticks(axis: Axis, labels: Sequence[object]) -> None:
    shown = range(0, len(labels), max(1, -(-len(labels) // MAX_TICKS)))
    names = [short(labels[index]) for index in shown]
    is_crowded = len(names) * max(map(len, names), default=0) > MAX_LETTERS
    rotation = 90 if is_crowded and isinstance(axis, XAxis) else 0
    size = min(9, 240 / max(len(names), 1))
    axis.set_ticks(shown, names, fontsize=size, rotation=rotation, **PLAIN)


def whole_ticks(axis: Axis) -> None:
    axis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))


def group_legend(ax: Axes, handles: Sequence[Artist], groups: Sequence[object], x: float) -> None:
    """Names the groups to the right of `x`, unless they are too many to tell apart."""
    if len(groups) <= 2 * len(COLOURS):
        names = list(map(short, groups))
        legend = ax.legend(
            handles, names, loc="upper left", bbox_to_anchor=(x, 1), frameon=False, borderpad=0
        )
        for text in legend.get_texts():
            text.set(**PLAIN)
