"""A map of a collection, on which similar networks lie close together."""

from collections.abc import Hashable, Iterable
from itertools import cycle

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from netportrait._columns import Column, categories
from netportrait._types import Floats
from netportrait.plot._axes import PLAIN, group_legend, keys_of, new_axes, palette, short
from netportrait.plot._matrix import as_matrix, is_symmetric

_MAX_NAMED = 30
_MARKERS = "os^Dv"


def collection(
    divergences: ArrayLike,
    labels: Iterable[Hashable] | None = None,
    *,
    groups: Column | None = None,
    annotate: bool | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw a map of a collection: its first two principal coordinates, coloured by group.

    Each network is a point, and the distances between the points come as close to the given ones as
    a projection on a plane allows. Each axis says what share of the variation it shows.

    Parameters
    ----------
    divergences
        The symmetric matrix from `pairwise_divergence` or its condensed form, or the `distances` of
        a `group_test`. The measures "cramer", "js-distance" and "hellinger" suit a map best.
    labels
        The names of the networks. A mapping gives its keys.
    groups
        The group of each network. A mapping or a pandas series is matched with `labels`.
    annotate
        Whether to write each label beside its point. By default they are written for up to 30
        networks without groups.
    ax
        The axes to draw on.

    Returns
    -------
    Axes
        The axes drawn on.

    Examples
    --------
    >>> import rustworkx as rx
    >>> from netportrait import pairwise_divergence, plot
    >>> graphs = [rx.undirected_gnm_random_graph(50, m, seed=m) for m in (90, 91, 150, 151)]
    >>> groups = ["sparse", "sparse", "dense", "dense"]
    >>> plot.collection(pairwise_divergence(graphs), groups=groups).figure.savefig("map.png")
    """
    values = as_matrix(divergences)
    if not is_symmetric(values) or len(values) < 2:
        raise ValueError("a map needs the symmetric matrix of two or more networks")
    count = len(values)
    names = keys_of(labels, count)
    if not np.isfinite(values).all():
        row, column = np.argwhere(~np.isfinite(values))[0]
        raise ValueError(
            f"a map needs finite values, and that of {names[row]!r} and {names[column]!r} is "
            f"{values[row, column]}; use another measure"
        )
    keys = None if labels is None else names
    grouping = categories([0] * count if groups is None else groups, "groups", keys, count)
    (x, y), shares = _principal_coordinates(values)

    ax = ax or new_axes()
    size = float(np.clip(4000 / count, 6, 40))
    styles = zip(palette(len(grouping.names)), cycle(_MARKERS))
    handles = [
        ax.scatter(
            x[grouping.codes == code],
            y[grouping.codes == code],
            size,
            color=colour,
            marker=marker,
            lw=0,
            alpha=0.85,
        )
        for code, (colour, marker) in enumerate(styles)
    ]
    if groups is not None:
        group_legend(ax, handles, grouping.names, 1)
    is_roomy = labels is not None and groups is None and count <= _MAX_NAMED
    if is_roomy if annotate is None else annotate:
        for name, point in zip(names, zip(x, y, strict=True), strict=True):
            ax.annotate(short(name), point, (4, 4), textcoords="offset points", size=8, **PLAIN)
    ax.set_xlabel(f"Principal coordinate 1 ({shares[0]:.0%})")
    ax.set_ylabel(f"Principal coordinate 2 ({shares[1]:.0%})")
    ax.margins(0.08)
    ax.set_aspect("equal", "datalim")
    return ax


def _principal_coordinates(distances: Floats) -> tuple[Floats, Floats]:
    """Gower's first two coordinates, and the share of the total sum of squares that each holds."""
    from scipy.sparse.linalg import eigsh

    products = -0.5 * distances**2
    products -= products.mean(0)
    products -= products.mean(1, keepdims=True)
    total = products.trace()
    if total <= 0:
        return np.zeros((2, len(distances))), np.zeros(2)
    if len(products) <= 200:
        values, vectors = np.linalg.eigh(products)
    else:
        values, vectors = eigsh(products, 2, which="LA", v0=np.cos(np.arange(len(products))))
    largest = np.argsort(-values)[:2]
    values, vectors = values[largest].clip(0), vectors[:, largest]
    # An eigenvector's sign is arbitrary. Fixing it gives the same map on every machine.
    signs = np.sign(vectors[abs(vectors).argmax(0), [0, 1]])
    return (vectors * signs * np.sqrt(values)).T, values / total
