"""The results of tests."""

import numpy as np
from matplotlib.axes import Axes

from netportrait import NullTestResult
from netportrait.plot._axes import ACCENT, COLOURS, new_axes, quantity, whole_ticks


def null_test(result: NullTestResult, *, ax: Axes | None = None) -> Axes:
    """Draw the null distribution, with the observed value marked.

    Parameters
    ----------
    result
        The result of `netportrait.null_test`.
    ax
        The axes to draw on.

    Returns
    -------
    Axes
        The axes drawn on.

    Examples
    --------
    >>> import rustworkx as rx
    >>> import netportrait as npt
    >>> result = npt.null_test(rx.generators.karate_club_graph(), rng=1)
    >>> npt.plot.null_test(result).figure.savefig("null.png")
    """
    if not isinstance(result, NullTestResult):
        raise TypeError(
            f"expected the result of netportrait.null_test, not {type(result).__name__}"
        )
    values = result.null_distribution[np.isfinite(result.null_distribution)]
    ax = ax or new_axes()
    # Bars must stay visible where the observed value lies far outside them.
    reach = np.append(values, result.statistic if np.isfinite(result.statistic) else [])
    has_spread = reach.size and np.ptp(reach) > 1e-9
    span = (reach.min(), reach.max()) if has_spread else (0, reach.max(initial=1))
    label = f"{len(result.null_distribution)} samples of the {result.model.upper()}"
    ax.hist(values, 50, range=span, color=COLOURS[0], label=label)
    label = f"Observed: {result.statistic:.3g} (p = {result.pvalue:.3g})"
    ax.axvline(result.statistic, color=ACCENT, linewidth=2, label=label)
    ax.set(xlabel=quantity(result.measure), ylabel="Samples")
    whole_ticks(ax.yaxis)
    ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2, frameon=False)
    return ax
