"""Tables for notebooks."""

from collections.abc import Iterable
from html import escape


def html_table(caption: str, header: Iterable[object], rows: Iterable[Iterable[object]]) -> str:
    """Every cell stays text: neither markup nor, between dollar signs, mathematics."""

    def line(cells: Iterable[object], tag: str) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(str(cell))}</{tag}>" for cell in cells) + "</tr>"

    return (
        f'<table class="tex2jax_ignore mathjax_ignore"><caption>{escape(caption)}</caption>'
        f"<thead>{line(header, 'th')}</thead>"
        f"<tbody>{''.join(line(cells, 'td') for cells in rows)}</tbody></table>"
    )
