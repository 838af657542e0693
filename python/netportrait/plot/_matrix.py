"""A matrix of divergences as a heat map."""

from collections.abc import Hashable, Iterable
from textwrap import fill
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import Normalize, to_rgba_array
from matplotlib.image import AxesImage
from matplotlib.patches import Patch
from numpy.typing import ArrayLike

from netportrait._columns import Categories, Column, categories
from netportrait._types import Floats, Integers, Measure
from netportrait.plot._axes import group_legend, keys_of, name_ticks, new_axes, palette, quantity

_MAX_PRINTED_VALUES = 10

# As shares of the heat map's side.
_GAP, _STRIP, _TREE = 0.01, 0.03, 0.2


def matrix(
    divergences: ArrayLike,
    labels: Iterable[Hashable] | None = None,
    column_labels: Iterable[Hashable] | None = None,
    *,
    groups: Column | None = None,
    cluster: bool = False,
    dendrogram: bool = False,
    vmin: float | None = None,
    vmax: float | None = None,
    colorbar: bool = True,
    measure: Measure | None = None,
    cmap: str = "viridis",
    ax: Axes | None = None,
) -> Axes:
    """Draw the result of `pairwise_divergence` as a labelled heat map.

    Parameters
    ----------
    divergences
        A matrix, or its condensed form.
    labels, column_labels
        Names for the rows and the columns. In a symmetric matrix, `labels` serves both. A mapping
        gives its keys. Past 60 networks, evenly spaced ones are named.
    groups
        The group of each row, shown as a coloured strip. A mapping or a pandas series is matched
        with `labels`. The networks of a group stand together, unless they are clustered.
    cluster
        Put similar networks side by side, by average linkage.
    dendrogram
        Cluster the networks of a symmetric matrix, and draw their tree above it.
    vmin, vmax
        The ends of the colour scale. By default it spans the finite values off the diagonal. With
        `vmax` alone it starts at 0, so that several plots can share it.
    colorbar
        Whether to draw a colour bar.
    measure, cmap, ax
        The measure that the colour bar names, a Matplotlib colour map, and the axes to draw on.

    Returns
    -------
    Axes
        The axes of the heat map.

    Examples
    --------
    >>> import rustworkx as rx
    >>> from netportrait import pairwise_divergence, plot
    >>> paths = {size: rx.generators.path_graph(size) for size in (4, 20, 5, 21)}
    >>> ax = plot.matrix(pairwise_divergence(paths), paths, dendrogram=True, measure="js")
    >>> ax.figure.savefig("paths.png")
    """
    values, label = as_matrix(divergences), quantity(measure)
    height, width = values.shape
    # Two collections of one size also give a square, but its columns are other networks.
    is_one_collection = is_symmetric(values) and column_labels is None
    if dendrogram and not is_one_collection:
        raise ValueError("a dendrogram needs the symmetric matrix of one collection")
    names = keys_of(labels, height)
    column_names = names if is_one_collection else keys_of(column_labels, width)
    keys = None if labels is None else names
    grouping = None if groups is None else categories(groups, "groups", keys, height)

    is_diagonal = np.eye(height, width, dtype=bool) & is_one_collection
    finite = values[np.isfinite(values) & ~is_diagonal]
    norm = _scale(finite, vmin, vmax)
    # Disjoint portraits are infinitely far apart by the Bhattacharyya distance.
    shades = np.minimum(values, 2 * max(finite.max(initial=0), norm.vmax or 0))

    rows, tree = np.arange(height), None
    if (cluster or dendrogram) and height > 1:
        rows, tree = _clustered(shades, is_one_collection)
    elif grouping:
        rows = np.argsort(grouping.codes, kind="stable")
    columns = rows if is_one_collection else np.arange(width)
    cells = np.ix_(rows, columns)

    ax = ax or new_axes()
    shown: Any = np.ma.masked_where(is_diagonal[cells], shades[cells])
    colours = colormaps[cmap].with_extremes(bad="white")
    image = ax.imshow(shown, colours, norm, aspect="equal" if height == width else "auto")
    name_ticks(ax.yaxis, [names[row] for row in rows])
    name_ticks(ax.xaxis, [column_names[column] for column in columns])
    if max(height, width) <= _MAX_PRINTED_VALUES:
        _print_values(values[cells], image, ax)
    if grouping:
        _draw_groups(grouping, rows, is_one_collection, ax)
    if dendrogram and tree is not None:
        _draw_tree(tree, rows, 1 + _GAP + (_STRIP + _GAP if grouping else 0), ax)
    if colorbar:
        _draw_colorbar(image, label, ax)
    return ax


def as_matrix(divergences: ArrayLike) -> Floats:
    values = np.asarray(divergences, np.float64)
    if values.ndim == 1:
        from scipy.spatial.distance import squareform

        values = squareform(values)
    if values.ndim != 2 or not values.size:
        raise ValueError(f"expected a matrix of divergences, not the shape {values.shape}")
    return values


def is_symmetric(values: Floats) -> bool:
    return values.shape == values.T.shape and np.allclose(values, values.T, equal_nan=True)


def _scale(finite: Floats, vmin: float | None, vmax: float | None) -> Normalize:
    if vmax is not None and not 0 < vmax < np.inf:
        raise ValueError(f"vmax must be a positive number, not {vmax!r}")
    top = vmax or finite.max(initial=0) or 1.0
    if vmin is None:
        has_spread = vmax is None and finite.size and finite.min() < finite.max()
        vmin = finite.min() if has_spread else 0
    if not -np.inf < vmin < top:
        raise ValueError(f"vmin must be a number below the top of the scale, {top:g}, not {vmin!r}")
    return Normalize(vmin, top)


def _clustered(values: Floats, is_one_collection: bool) -> tuple[Integers, Floats]:
    """An order of the rows, and their tree. Against another collection, rows are vectors."""
    from scipy.cluster.hierarchy import leaves_list, linkage
    from scipy.spatial.distance import pdist

    distances = values[np.triu_indices(len(values), 1)] if is_one_collection else pdist(values)
    # The best order of the leaves takes cubic time.
    tree = linkage(distances, "average", optimal_ordering=len(values) <= 500)
    return leaves_list(tree).astype(np.int64), tree


def _print_values(values: Floats, image: AxesImage, ax: Axes) -> None:
    top = image.get_clim()[1]
    digits = 2 if top >= 0.1 else 3 if top >= 0.01 else 4
    brightness = image.to_rgba(np.ma.asarray(image.get_array()))[..., :3] @ [0.3, 0.6, 0.1]
    for (row, column), value in np.ndenumerate(values):
        ink = "black" if brightness[row, column] > 0.5 else "white"
        text = f"{value:.{digits}f}" if value else "0"
        ax.text(column, row, text, ha="center", va="center", color=ink, size="small")


def _draw_groups(grouping: Categories, rows: Integers, has_columns: bool, ax: Axes) -> None:
    colours = palette(len(grouping.names))
    strip = to_rgba_array(colours)[grouping.codes[rows]]
    sides = [((1 + _GAP, 0, _STRIP, 1), strip[:, None]), ((0, 1 + _GAP, 1, _STRIP), strip[None])]
    for bounds, pixels in sides[: 1 + has_columns]:
        side = ax.inset_axes(bounds)
        side.imshow(pixels, aspect="auto", interpolation="nearest")
        side.set_axis_off()
    group_legend(ax, [Patch(color=colour) for colour in colours], grouping.names, 1 + 2 * _STRIP)


def _draw_tree(tree: Floats, leaves: Integers, bottom: float, ax: Axes) -> None:
    # SciPy's own drawing is recursive, and fails on the deep trees of a long series.
    joints = [(float(x), 0.0) for x in np.argsort(leaves)]
    brackets = []
    for left, right, height, _ in tree:
        (x0, y0), (x1, y1) = joints[int(left)], joints[int(right)]
        brackets.append([(x0, y0), (x0, height), (x1, height), (x1, y1)])
        joints.append(((x0 + x1) / 2, height))
    above = ax.inset_axes((0, bottom, 1, _TREE))
    above.add_collection(LineCollection(brackets, colors="0.25", linewidths=0.8))
    above.set(xlim=ax.get_xlim(), ylim=(0, 1.03 * tree[-1, 2] or 1))
    above.set_axis_off()


def _draw_colorbar(image: AxesImage, label: str, ax: Axes) -> None:
    shades, (low, high) = np.ma.asarray(image.get_array()), image.get_clim()
    ends = bool((shades < low).filled(False).any()), bool((shades > high).filled(False).any())
    extend = ("neither", "min", "max", "both")[ends[0] + 2 * ends[1]]
    # A legend of groups takes the upper part of that side.
    below_legend = ax.inset_axes((1 + 3 * _STRIP, 0, 0.04, 0.5)) if ax.get_legend() else None
    label = fill(label, 22) if below_legend else label
    ax.figure.colorbar(image, below_legend, ax, label=label, extend=extend)
