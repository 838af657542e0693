"""One portrait, and the difference of two."""

from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.collections import QuadMesh
from matplotlib.colors import LogNorm, Normalize, SymLogNorm
from matplotlib.ticker import StrMethodFormatter

import netportrait
from netportrait import Portrait
from netportrait._types import Floats, GraphLike
from netportrait.plot._axes import MAX_CELLS, new_axes, whole_ticks


def portrait(
    data: Portrait | GraphLike,
    *,
    log_k: bool | None = None,
    colorbar: bool = True,
    cmap: str = "viridis",
    ax: Axes | None = None,
) -> Axes:
    """Draw B[l, k] in logarithmic colours, with white for zero.

    Parameters
    ----------
    data
        A portrait, or a graph. The rows of a weighted portrait are labelled with their bins' edges.
    log_k
        Whether the axis of shell sizes is logarithmic. By default it is past 240 columns. Columns
        too narrow to see are summed, and rows are averaged.
    colorbar, cmap, ax
        Whether to draw a colour bar, a Matplotlib colour map, and the axes to draw on.

    Returns
    -------
    Axes
        The axes drawn on.

    Examples
    --------
    >>> import rustworkx as rx
    >>> from netportrait import plot
    >>> plot.portrait(rx.generators.karate_club_graph()).figure.savefig("karate.png")
    """
    data = data if isinstance(data, Portrait) else netportrait.portrait(data)
    grid = _Grid([data], log_k)
    counts = grid.counts(data)
    ax = ax or new_axes()
    mesh = grid.draw(counts, cmap, LogNorm(1, max(counts.max(), 2)), ax)
    if colorbar:
        ax.figure.colorbar(mesh, ax=ax, label=r"Nodes, $B_{\ell,k}$")
    return ax


def difference(
    a: Portrait | GraphLike,
    b: Portrait | GraphLike,
    *,
    log_k: bool | None = None,
    colorbar: bool = True,
    cmap: str = "RdBu_r",
    ax: Axes | None = None,
) -> Axes:
    """Draw where two portraits differ: red where `a` has more of its nodes, and blue where `b` has.

    Each portrait is divided by its number of nodes, so the graphs may differ in size.

    Parameters
    ----------
    a, b
        Portraits or graphs. Weighted portraits need the same bins, which `portraits` gives them.
    log_k, colorbar, cmap, ax
        As for `portrait`.

    Returns
    -------
    Axes
        The axes drawn on.

    Examples
    --------
    >>> import rustworkx as rx
    >>> from netportrait import plot
    >>> grid, ring = rx.generators.grid_graph(6, 6), rx.generators.cycle_graph(36)
    >>> plot.difference(grid, ring).figure.savefig("difference.png")
    """
    first, second = netportrait.portraits([a, b])
    grid = _Grid([first, second], log_k)
    gaps = grid.counts(first) / first.num_sources - grid.counts(second) / second.num_sources
    top = abs(gaps).max() or 1.0
    # A few cells near k = 0 hold most of the nodes, and would leave the rest too pale to see.
    norm = SymLogNorm(10 ** np.floor(np.log10(top) - 1.5), vmin=-top, vmax=top)
    ax = ax or new_axes()
    mesh = grid.draw(gaps, cmap, norm, ax)
    if colorbar:
        label = "Share of the nodes, first minus second"
        ax.figure.colorbar(mesh, ax=ax, label=label, format=StrMethodFormatter("{x:g}"))
    return ax


class _Grid:
    """The patches that some portraits are drawn in, each of one cell or of several."""

    def __init__(self, portraits: list[Portrait], log_k: bool | None) -> None:
        self.height, self.width = map(int, np.max([each.shape for each in portraits], axis=0))
        self.log_k = self.width > MAX_CELLS if log_k is None else log_k
        self.rows, self.columns = _edges(self.height, False), _edges(self.width, self.log_k)
        self.bin_edges = portraits[0].bin_edges

    def counts(self, portrait: Portrait) -> Floats:
        # Past the portrait's last row, every node's shell is empty.
        beyond = [(row, 0, portrait.num_sources) for row in range(portrait.shape[0], self.height)]
        rows, columns, nodes = np.vstack([portrait._core.cells(), *beyond]).T
        sums = np.histogram2d(rows, columns, (self.rows, self.columns), weights=nodes)[0]
        return sums / np.diff(self.rows)[:, None]

    def draw(self, values: Floats, cmap: str, norm: Normalize, ax: Axes) -> QuadMesh:
        y = self.rows - (0.5 if self.bin_edges is None else 0)
        colours = colormaps[cmap].with_extremes(bad="white")
        shown: Any = np.ma.masked_equal(values, 0)
        mesh = ax.pcolormesh(self.columns - 0.5, y, shown, cmap=colours, norm=norm, rasterized=True)
        if self.log_k:
            ax.set_xscale("symlog", linthresh=1, linscale=0.25)
            ax.set_xticks([0, *10 ** np.arange(len(str(self.width - 1)))])
        else:
            whole_ticks(ax.xaxis)
        ax.set(xlim=(-0.5, self.width - 0.5), ylim=(y[-1], y[0]))
        ax.set_xlabel("Nodes at that distance, $k$")
        if self.bin_edges is None:
            whole_ticks(ax.yaxis)
            ax.set_ylabel(r"Distance, $\ell$")
        else:
            ticks = np.unique(np.linspace(0, self.height, 11).round().astype(int))
            ax.set_yticks(ticks, [f"{edge:.4g}" for edge in self.bin_edges[ticks]])
            ax.set_ylabel("Path length (bin edges)")
        return mesh


def _edges(count: int, logarithmic: bool) -> Floats:
    """Whole numbers from 0 to `count` that bound at most `MAX_CELLS` patches."""
    if logarithmic and count > MAX_CELLS:
        return np.unique(np.append(np.geomspace(1, count, MAX_CELLS).round(), 0))
    return np.append(np.arange(0.0, count, -(-count // MAX_CELLS)), count)
