"""Onion layers, and the description lengths of models."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
from matplotlib.ticker import MaxNLocator, StrMethodFormatter

from netportrait import ModelSelection, OnionDecomposition, onion_decomposition, select_model
from netportrait._types import GraphLike
from netportrait.plot._axes import COLOURS, GREY, MAX_CELLS, new_axes, whole_ticks

_MAX_LEGEND_CORES = 10
_TERMS = {"entropy": "Entropy", "type_bits": "Node types", "matrix_bits": "Edge matrix"}


def onion_spectrum(data: OnionDecomposition | GraphLike, *, ax: Axes | None = None) -> Axes:
    """Draw the share of the nodes in each onion layer, with a colour for each core.

    Parameters
    ----------
    data
        The result of `onion_decomposition`, or a graph.
    ax
        The axes to draw on.

    Returns
    -------
    Axes
        The axes drawn on.

    Examples
    --------
    >>> import rustworkx as rx
    >>> from netportrait import plot
    >>> plot.onion_spectrum(rx.generators.karate_club_graph()).figure.savefig("onion.png")
    """
    onion = data if isinstance(data, OnionDecomposition) else onion_decomposition(data)
    shares = onion.spectrum()
    core_of = np.zeros(len(shares), np.int64)
    core_of[onion.layer - 1] = onion.core
    cores = np.unique(core_of)
    scale = ScalarMappable(Normalize(cores[0], cores[-1]), "turbo")
    has_legend = len(cores) <= _MAX_LEGEND_CORES

    ax = ax or new_axes()
    for index, core in enumerate(cores):
        layers = np.flatnonzero(core_of == core)
        colour = f"C{index}" if has_legend else scale.to_rgba(core)
        marker = "o" if len(layers) <= MAX_CELLS else ""
        ax.plot(layers + 1, shares[layers], color=colour, marker=marker, ms=3, lw=1, label=core)
    ax.set(xlabel="Onion layer", ylabel="Share of the nodes", yscale="log")
    whole_ticks(ax.xaxis)
    if has_legend:
        ax.legend(title="Core", loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    else:
        ax.figure.colorbar(scale, ax=ax, label="Core", ticks=MaxNLocator(integer=True))
    return ax


def models(
    data: ModelSelection | GraphLike, *, terms: bool = False, ax: Axes | None = None
) -> Axes:
    """Draw how many bits each model needs beyond the best one.

    The Erdős-Rényi baseline is grey. It is no candidate, so its bar can be negative.

    Parameters
    ----------
    data
        The result of `select_model`, or a graph.
    terms
        Draw each whole description length instead, as a stack of its terms.
    ax
        The axes to draw on.

    Returns
    -------
    Axes
        The axes drawn on.

    Examples
    --------
    >>> import rustworkx as rx
    >>> from netportrait import plot
    >>> plot.models(rx.generators.karate_club_graph()).figure.savefig("models.png")
    """
    selection = data if isinstance(data, ModelSelection) else select_model(data)
    ax = ax or new_axes()
    (_draw_terms if terms else _draw_excess)(selection, ax)
    ax.yaxis.set_major_formatter(StrMethodFormatter("{x:,.10g}"))
    return ax


def _draw_excess(selection: ModelSelection, ax: Axes) -> None:
    least = selection[selection.best].total
    excess = {model: length.total - least for model, length in selection.items()}
    colours = [GREY if model == selection.baseline.model else COLOURS[0] for model in excess]
    bars = ax.bar([model.upper() for model in excess], list(excess.values()), color=colours)
    texts = [
        f"best\n{least:,.0f} bits"
        if model == selection.best
        else f"{bits:+,.{int(abs(bits) < 100)}f}".replace("-", "\N{MINUS SIGN}")
        for model, bits in excess.items()
    ]
    ax.bar_label(bars, texts, padding=2)
    ax.axhline(0, color="black", linewidth=0.8)
    low, high = min(excess.values()), max(excess.values())
    room = 0.15 * (high - low) or 1
    ax.set(ylabel="Bits above the best model", ylim=(low and low - room, high + room))


def _draw_terms(selection: ModelSelection, ax: Axes) -> None:
    names = [model.upper() for model in selection]
    bottom = np.zeros(len(names))
    for (term, label), colour in zip(_TERMS.items(), COLOURS, strict=False):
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
