"""A portrait as a small picture for notebooks, drawn without Matplotlib."""

from html import escape

import numpy as np

from netportrait._types import Integers

# The picture's size in pixels, and the most cells that fit along each side.
_WIDTH, _HEIGHT = 360, 180
_MAX_COLUMNS, _MAX_ROWS = 90, 45


def html_figure(cells: Integers, shape: tuple[int, int], row_name: str, caption: str) -> str:
    """`cells` holds (row, column, count). Darker cells count more nodes, on a log scale."""
    rows, columns = min(shape[0], _MAX_ROWS), min(shape[1], _MAX_COLUMNS)
    counts = np.zeros((rows, columns))
    places = cells[:, 0] * rows // shape[0], cells[:, 1] * columns // shape[1]
    np.maximum.at(counts, places, cells[:, 2])
    shades = np.log1p(counts) / np.log1p(counts.max())
    squares = "".join(
        f'<rect x="{x}" y="{y}" width="1" height="1" opacity="{shades[y, x]:.2f}"/>'
        for y, x in np.argwhere(counts)
    )
    return (
        f'<figure style="margin:0"><svg width="{_WIDTH}" height="{_HEIGHT}" role="img" '
        f'viewBox="0 0 {columns} {rows}" preserveAspectRatio="none" shape-rendering="crispEdges" '
        f'fill="#0072b2" style="border:1px solid #8888">{squares}</svg>'
        f"<figcaption>{escape(caption)}<br><small>Down: {row_name} 0 to {shape[0] - 1}. "
        f"Across: shell size 0 to {shape[1] - 1}. Darker: more nodes.</small></figcaption></figure>"
    )
