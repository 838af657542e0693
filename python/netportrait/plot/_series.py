"""Divergences in a row: over time, or by distance."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import datetime
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter, date2num
from numpy.typing import ArrayLike

from netportrait._types import Floats, Measure
from netportrait.plot._axes import COLOURS, MAX_TICKS, name_ticks, new_axes, quantity, whole_ticks

# A step this many times the usual one has skipped a window. Months differ by less.
_GAP = 1.5


def series(
    divergences: ArrayLike,
    labels: Iterable[object] | None = None,
    *,
    measure: Measure | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw the result of `consecutive_divergence` or `divergence_by_distance` as a line.

    Parameters
    ----------
    divergences
        The values.
    labels
        One for each value, or one for each network: a step then has the label of its later network.
        A mapping gives its keys. Increasing dates or numbers, such as the keys of time windows from
        `read_graphs`, make a true time axis, on which the line breaks where windows are missing.
    measure, ax
        The measure that the axis names, and the axes to draw on.

    Returns
    -------
    Axes
        The axes drawn on.

    Examples
    --------
    >>> from netportrait import plot
    >>> days = ["2026-03-05", "2026-03-06", "2026-03-09", "2026-03-10", "2026-03-11"]
    >>> plot.series([0.2, 0.6, 0.3, 0.2], days).figure.savefig("week.png")
    """
    values, label = np.asarray(divergences, np.float64), quantity(measure)
    if values.ndim != 1:
        raise ValueError(f"expected a series of divergences, not the shape {values.shape}")
    names = list(range(len(values)) if labels is None else labels)
    if (first := len(names) - len(values)) not in (0, 1):
        raise ValueError(
            f"there are {len(names)} labels for {len(values)} values; pass one for each value, "
            f"or one for each of the {len(values) + 1} networks"
        )

    ax = ax or new_axes()
    if (times := _times(names)) is None:
        _draw(np.arange(len(values)), values, [], ax)
        name_ticks(ax.xaxis, names[first:])
    else:
        points, positions = times
        steps = np.diff(positions)
        usual = np.sort(steps)[(len(steps) - 1) // 2] if len(steps) else 0
        _draw(points[first:], values, list(np.flatnonzero(steps[first:] > _GAP * usual) + 1), ax)
        _time_ticks(points, ax)
    ax.set_ylabel(label)
    return ax


def _times(labels: Sequence[Any]) -> tuple[Sequence[Any], Floats] | None:
    """The labels as numbers or dates and their places on an axis, if they are such and increase."""
    for read in (_numbers, _dates):
        with suppress(TypeError, ValueError):
            points, positions = read(labels)
            if np.isfinite(positions).all() and (np.diff(positions) > 0).all():
                return points, positions
    return None


def _numbers(labels: Sequence[Any]) -> tuple[Sequence[Any], Floats]:
    # By way of text, which the command line passes, and which NumPy's dates fail.
    numbers = [float(str(label)) for label in labels]
    return numbers, np.array(numbers)


def _dates(labels: Sequence[Any]) -> tuple[Sequence[Any], Floats]:
    dates = [datetime.fromisoformat(str(label)) for label in labels]
    return dates, np.asarray(date2num(dates))


def _draw(x: Any, values: Floats, breaks: list[Any], ax: Axes) -> None:
    colour = COLOURS[len({str(line.get_color()) for line in ax.lines}) % len(COLOURS)]
    is_short = len(values) <= MAX_TICKS
    # A value between two gaps is on no line, and needs its marker.
    marker = "o" if is_short or breaks else ""
    style = "" if breaks else "-"
    (line,) = ax.plot(x, values, color=colour, ls=style, marker=marker, ms=4 if is_short else 2.5)
    if breaks:
        joined = np.insert(np.arange(len(values)), breaks, breaks)
        ax.plot([x[index] for index in joined], np.insert(values, breaks, np.nan), color=colour)
    # The axis starts at zero. Fixed limits would cut off a second series on the same axes.
    line.sticky_edges.y.append(0)
    ax.update_datalim([(0, 0), (0, 0 if values.any() else 1)], updatex=False)


def _time_ticks(points: Sequence[Any], ax: Axes) -> None:
    if points and isinstance(points[0], datetime):
        locator = AutoDateLocator(points[0].tzinfo)
        ax.xaxis.set_major_locator(locator)
        formatter = ConciseDateFormatter(locator, points[0].tzinfo)
        # By default a day lacks its month, and the corner names the month of the last tick alone.
        formatter.formats[2] = formatter.zero_formats[2] = formatter.zero_formats[3] = "%d %b"
        formatter.offset_formats[2:4] = "%Y", "%Y"
        ax.xaxis.set_major_formatter(formatter)
    elif all(point.is_integer() for point in points):
        whole_ticks(ax.xaxis)
