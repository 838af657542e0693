"""Pictures of portraits, divergences, onion layers, description lengths and null tests.

Each function draws on `ax`, or on a new figure, and returns the axes. They need the extra `plot`.
"""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np

import netportrait

try:
    import matplotlib
except ImportError:
    raise ImportError("plots need Matplotlib: pip install 'netportrait[plot]'") from None
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LogNorm, Normalize
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis
    from numpy.typing import ArrayLike

    from netportrait import ModelSelection, NullTestResult, OnionDecomposition, Portrait
    from netportrait._types import Floats, GraphLike, Integers, Measure

__all__ = ["matrix", "models", "null_test", "onion_spectrum", "portrait", "series"]

# A picture has no room for more cells along a side, names along an axis, or letters in a name.
_MAX_CELLS, _MAX_TICKS, _MAX_LETTERS = 240, 60, 32
_MAX_PRINTED_VALUES, _MAX_LEGEND_CORES = 10, 10
_COLOURS = ("#0072b2", "#e69f00", "#009e73")


def portrait(
    data: Portrait | GraphLike,
    *,
    log_k: bool | None = None,
    colorbar: bool = True,
    cmap: str = "viridis",
    ax: Axes | None = None,
) -> Axes:
    """B[l, k] in logarithmic colours, with white for zero.

    Parameters
    ----------
    data
        A portrait, or a graph. The rows of a weighted portrait are labelled with their bins' edges.
    log_k
        Whether the axis of shell sizes is logarithmic. By default it is past 240 columns. Columns
        too narrow to see are summed, and rows are averaged.
    colorbar, cmap, ax
        Whether to draw a colour bar, a Matplotlib colour map, and the axes to draw on.
    """
    data = data if isinstance(data, netportrait.Portrait) else netportrait.portrait(data)
    ax = ax or _new_axes()
    height, width = data.shape
    log_k = width > _MAX_CELLS if log_k is None else log_k
    row_edges, column_edges = _cell_edges(height, False), _cell_edges(width, log_k)
    rows, columns, nodes = data._core.cells().T
    counts = np.histogram2d(rows, columns, (row_edges, column_edges), weights=nodes)[0]
    counts = np.ma.masked_equal(counts / np.diff(row_edges)[:, None], 0)

    edges = data.bin_edges
    y = row_edges - (0.5 if edges is None else 0)
    colours = matplotlib.colormaps[cmap].with_extremes(bad="white")
    norm = LogNorm(1, max(counts.max(), 2))
    mesh = ax.pcolormesh(column_edges - 0.5, y, counts, cmap=colours, norm=norm, rasterized=True)
    if colorbar:
        ax.figure.colorbar(mesh, ax=ax, label=r"Nodes, $B_{\ell,k}$")
    if log_k:
        ax.set_xscale("symlog", linthresh=1, linscale=0.25)
        ax.set_xticks([0, *10 ** np.arange(len(str(width - 1)))])
    else:
        _whole_ticks(ax.xaxis)
    ax.set(xlim=(-0.5, width - 0.5), ylim=(y[-1], y[0]), xlabel="Nodes at that distance, $k$")
    if edges is None:
        _whole_ticks(ax.yaxis)
        ax.set_ylabel(r"Distance, $\ell$")
    else:
        shown = np.unique(np.linspace(0, height, 11).round().astype(int))
        ax.set_yticks(shown, [f"{edge:.4g}" for edge in edges[shown]])
        ax.set_ylabel("Path length (bin edges)")
    return ax


def matrix(
    divergences: ArrayLike,
    labels: Iterable[object] | None = None,
    column_labels: Iterable[object] | None = None,
    *,
    cluster: bool = False,
    vmax: float | None = None,
    colorbar: bool = True,
    measure: Measure = "js",
    cmap: str = "viridis",
    ax: Axes | None = None,
) -> Axes:
    """A labelled heat map of the result of `pairwise_divergence`.

    Parameters
    ----------
    divergences
        A matrix, or its condensed form.
    labels, column_labels
        Names for the rows and the columns. In a symmetric matrix, `labels` serves both. A mapping
        gives its keys. Past 60 networks, evenly spaced ones are named.
    cluster
        Put similar networks side by side, by average linkage.
    vmax
        The top of the colour scale, for plots that share one. By default, the largest finite value.
    colorbar
        Whether to draw a colour bar.
    measure, cmap, ax
        What the colour bar names, a Matplotlib colour map, and the axes to draw on.
    """
    values = np.asarray(divergences, np.float64)
    if values.ndim == 1:
        from scipy.spatial.distance import squareform

        values = squareform(values)
    if values.ndim != 2 or not values.size:
        raise ValueError(f"expected a matrix of divergences, not the shape {values.shape}")
    if vmax is not None and not 0 < vmax < np.inf:
        raise ValueError(f"vmax= must be a positive number, not {vmax!r}")
    height, width = values.shape
    names = _names(labels, height)
    # Two collections of one size also give a square, but its columns are other networks.
    is_symmetric = height == width and np.allclose(values, values.T, equal_nan=True)
    is_one_collection = is_symmetric and column_labels is None
    column_names = names if is_one_collection else _names(column_labels, width)
    # Disjoint portraits are infinitely far apart by the Bhattacharyya distance.
    top = values.max(initial=0, where=np.isfinite(values)) or 1.0
    shades = np.minimum(values, 2 * top)
    if cluster:
        order = _clustered(shades, is_one_collection)
        columns = order if is_one_collection else np.arange(width)
        values, shades = values[np.ix_(order, columns)], shades[np.ix_(order, columns)]
        names, column_names = [names[i] for i in order], [column_names[i] for i in columns]

    top = vmax or top
    ax = ax or _new_axes()
    shades[np.isinf(values)] = 2 * top
    image = ax.imshow(shades, cmap, vmin=0, vmax=top, aspect="equal" if height == width else "auto")
    if colorbar:
        extend = "max" if shades.max() > top else "neither"
        ax.figure.colorbar(image, ax=ax, label=_quantity(measure), extend=extend)
    _name_ticks(ax.yaxis, names)
    _name_ticks(ax.xaxis, column_names)
    if max(values.shape) <= _MAX_PRINTED_VALUES:
        for (row, column), value in np.ndenumerate(values):
            is_light = np.dot(image.cmap(shades[row, column] / top)[:3], [0.3, 0.6, 0.1]) > 0.5
            ink = "black" if is_light else "white"
            ax.text(column, row, f"{value:.2f}", ha="center", va="center", color=ink, size="small")
    return ax


def series(
    divergences: ArrayLike,
    labels: Iterable[object] | None = None,
    *,
    measure: Measure = "js",
    ax: Axes | None = None,
) -> Axes:
    """The result of `consecutive_divergence` or `divergence_by_distance`.

    `labels` names the values, or the networks: each step then has the name of its later network.
    """
    values = np.asarray(divergences, np.float64)
    if values.ndim != 1:
        raise ValueError(f"expected a series of divergences, not the shape {values.shape}")
    ax = ax or _new_axes()
    colour = _COLOURS[len(ax.lines) % len(_COLOURS)]
    (line,) = ax.plot(values, color=colour, marker="o" if len(values) <= _MAX_TICKS else "", ms=4)
    # The axis starts at zero. Fixed limits would cut off a second series on the same axes.
    line.sticky_edges.y.append(0)
    ax.update_datalim([(0, 0), (0, 0 if values.any() else 1)], updatex=False)
    ax.set_ylabel(_quantity(measure))
    if labels is None:
        _whole_ticks(ax.xaxis)
    else:
        names = list(map(str, labels))
        if len(names) - len(values) not in (0, 1):
            raise ValueError(
                f"there are {len(names)} labels for {len(values)} values; pass one for each value, "
                f"or one for each of the {len(values) + 1} networks"
            )
        _name_ticks(ax.xaxis, names[len(names) - len(values) :])
    return ax


def onion_spectrum(data: OnionDecomposition | GraphLike, *, ax: Axes | None = None) -> Axes:
    """The share of the nodes in each onion layer, with a colour for each core."""
    is_onion = isinstance(data, netportrait.OnionDecomposition)
    onion = data if is_onion else netportrait.onion_decomposition(data)
    shares = onion.spectrum()
    core_of = np.zeros(len(shares), np.int64)
    core_of[onion.layer - 1] = onion.core
    cores = np.unique(core_of)
    scale = ScalarMappable(Normalize(cores[0], cores[-1]), "turbo")
    has_legend = len(cores) <= _MAX_LEGEND_CORES

    ax = ax or _new_axes()
    for index, core in enumerate(cores):
        layers = np.flatnonzero(core_of == core)
        colour = f"C{index}" if has_legend else scale.to_rgba(core)
        marker = "o" if len(layers) <= _MAX_CELLS else ""
        ax.plot(layers + 1, shares[layers], color=colour, marker=marker, ms=3, lw=1, label=core)
    ax.set(xlabel="Onion layer", ylabel="Share of the nodes", yscale="log")
    _whole_ticks(ax.xaxis)
    if has_legend:
        ax.legend(title="Core", loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    else:
        ax.figure.colorbar(scale, ax=ax, label="Core", ticks=MaxNLocator(integer=True))
    return ax


def models(data: ModelSelection | GraphLike, *, ax: Axes | None = None) -> Axes:
    """Each model's description length as a stack of its terms, beside the baseline's."""
    is_selection = isinstance(data, netportrait.ModelSelection)
    selection = data if is_selection else netportrait.select_model(data)
    names = [model.upper() for model in selection]
    terms = {"entropy": "Entropy", "type_bits": "Node types", "matrix_bits": "Edge matrix"}

    ax = ax or _new_axes()
    bottom = np.zeros(len(names))
    for (term, label), colour in zip(terms.items(), _COLOURS, strict=True):
        bits = [getattr(length, term) for length in selection.values()]
        bars = ax.bar(names, bits, bottom=bottom, color=colour, label=label)
        bottom = bottom + bits
    totals = [
        ("best\n" if model == selection.best else "") + f"{length.total:,.0f}"
        for model, length in selection.items()
    ]
    ax.bar_label(bars, totals, padding=2)
    ax.set(ylabel="Description length (bits)", ylim=(0, 1.15 * bottom.max() or 1))
    ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3, frameon=False)
    return ax


def null_test(result: NullTestResult, *, ax: Axes | None = None) -> Axes:
    """The null distribution, with the observed value marked."""
    if not isinstance(result, netportrait.NullTestResult):
        raise TypeError(
            f"expected the result of netportrait.null_test, not {type(result).__name__}"
        )
    values = result.null_distribution[np.isfinite(result.null_distribution)]
    ax = ax or _new_axes()
    # Bars must stay visible where the observed value lies far outside them.
    reach = np.append(values, result.statistic if np.isfinite(result.statistic) else [])
    has_spread = reach.size and np.ptp(reach) > 1e-9
    span = (reach.min(), reach.max()) if has_spread else (0, reach.max(initial=1))
    label = f"{len(result.null_distribution)} samples of the {result.model.upper()}"
    ax.hist(values, 50, range=span, color=_COLOURS[0], label=label)
    label = f"Observed: {result.statistic:.3g} (p = {result.pvalue:.3g})"
    ax.axvline(result.statistic, color="#d55e00", linewidth=2, label=label)
    ax.set(xlabel=_quantity(result.measure), ylabel="Samples")
    _whole_ticks(ax.yaxis)
    ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2, frameon=False)
    return ax


def _new_axes() -> Axes:
    from matplotlib import pyplot

    return pyplot.subplots(layout="constrained")[1]


def _blank_figure(extension: str) -> tuple[Figure, str]:
    """A figure that needs no display, and the format that a file with this extension is in."""
    figure, kind = Figure((7, 5.25)), extension.lstrip(".").lower()
    if kind not in figure.canvas.get_supported_filetypes():
        raise ValueError(f"a plot is saved as .png, .pdf or .svg, not as {extension!r}")
    return figure, kind


def _quantity(measure: str) -> str:
    return "Portrait divergence" + ("" if measure == "js" else f" ({measure})")


def _cell_edges(count: int, logarithmic: bool) -> Floats:
    """Whole numbers from 0 to `count` that bound at most `_MAX_CELLS` cells."""
    if logarithmic and count > _MAX_CELLS:
        return np.unique(np.append(np.geomspace(1, count, _MAX_CELLS).round(), 0))
    return np.append(np.arange(0.0, count, -(-count // _MAX_CELLS)), count)


def _clustered(values: Floats, is_one_collection: bool) -> Integers:
    """An order of the rows. Against another collection, they are as far apart as their values."""
    from scipy.cluster.hierarchy import leaves_list, linkage

    if len(values) < 3:
        return np.arange(len(values))
    distances = values[np.triu_indices(len(values), 1)] if is_one_collection else values
    # The best order of the leaves takes cubic time.
    tree = linkage(distances, "average", optimal_ordering=len(values) <= 500)
    return leaves_list(tree).astype(np.int64)


def _names(labels: Iterable[object] | None, count: int) -> list[str]:
    names = list(map(str, range(count) if labels is None else labels))
    if len(names) != count:
        raise ValueError(f"there are {len(names)} labels for {count} networks")
    return names


def _name_ticks(axis: Axis, names: list[str]) -> None:
    def short(name: str) -> str:
        half = _MAX_LETTERS // 2
        name = "".join(letter if letter.isprintable() else " " for letter in name)
        return name if len(name) <= _MAX_LETTERS else f"{name[: half - 1]}…{name[-half:]}"

    shown = range(0, len(names), max(1, -(-len(names) // _MAX_TICKS)))
    size = min(9, 240 / max(len(shown), 1))
    # A name such as `$x$` is text, not mathematics.
    plain: dict[str, Any] = {"parse_math": False, "usetex": False, "fontsize": size}
    if axis is axis.axes.xaxis and len(shown) * max(map(len, names), default=0) > _MAX_LETTERS:
        plain["rotation"] = 90
    axis.set_ticks(shown, [short(names[index]) for index in shown], **plain)


def _whole_ticks(axis: Axis) -> None:
    axis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))
