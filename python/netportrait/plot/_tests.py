"""The results of tests."""

import numpy as np
from matplotlib.axes import Axes

from netportrait import GroupTestResult, NodeTestResult, NullTestResult
from netportrait.plot._axes import (
    ACCENT,
    COLOURS,
    GREY,
    name_ticks,
    new_axes,
    quantity,
    whole_ticks,
)
from netportrait.plot._collection import collection


def group_test(result: GroupTestResult, *, ax: Axes | None = None) -> Axes:
    """Draw the map of the tested collection, with the test's figures as its title.

    Parameters
    ----------
    result
        The result of `netportrait.group_test`.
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
    >>> graphs = [rx.undirected_gnm_random_graph(50, 90 + m, seed=m) for m in range(0, 60, 5)]
    >>> result = npt.group_test(graphs, ["sparse"] * 6 + ["dense"] * 6, rng=1)
    >>> npt.plot.group_test(result).figure.savefig("groups.png")
    """
    _expect(result, GroupTestResult, "group_test")
    ax = collection(result.distances, groups=result.groups, ax=ax)
    statistic = f"{result.statistic:,.{1 if result.statistic >= 10 else 2}f}"
    ax.set_title(f"F = {statistic}, R² = {result.r_squared:.2f}, p = {result.pvalue:.3g}")
    return ax


def node_test(
    result: NodeTestResult, *, top: int = 20, alpha: float = 0.05, ax: Axes | None = None
) -> Axes:
    """Draw the nodes with the largest R², in colour where their p-value is at most `alpha`.

    Parameters
    ----------
    result
        The result of `netportrait.node_test`.
    top
        How many nodes to show.
    alpha
        The family-wise level. A line marks the R² that a node must pass to reach it.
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
    >>> graphs = [rx.generators.path_graph(9)] * 6 + [rx.generators.cycle_graph(9)] * 6
    >>> result = npt.node_test(graphs, ["path"] * 6 + ["ring"] * 6, rng=1)
    >>> npt.plot.node_test(result).figure.savefig("nodes.png")
    """
    _expect(result, NodeTestResult, "node_test")
    if top < 1 or not 0 < alpha < 1:
        raise ValueError(f"top must be 1 or more and alpha between 0 and 1, not {top} and {alpha}")
    nodes = np.argsort(-result.r_squared, kind="stable")[:top]
    colours = np.where(result.pvalue[nodes] <= alpha, COLOURS[0], GREY)
    ax = ax or new_axes()
    ax.barh(range(len(nodes)), result.r_squared[nodes], color=colours)
    name_ticks(ax.yaxis, [result.labels[node] for node in nodes])
    ax.set(xlabel="Share of the variation that the groups explain, R²", xlim=(0, 1))
    ax.set_ylim(len(nodes) - 0.4, -0.6)
    null = np.sort(result.null_distribution)
    if rank := int(alpha * (len(null) + 1)):
        ax.axvline(null[-rank], color=ACCENT, ls="--", label=f"Family-wise p = {alpha:g}")
        ax.legend(loc="lower right")
    return ax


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
    _expect(result, NullTestResult, "null_test")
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


def _expect(result: object, kind: type, test: str) -> None:
    if not isinstance(result, kind):
        raise TypeError(f"expected the result of netportrait.{test}, not {type(result).__name__}")
