"""Graphs from files and tables."""

from collections.abc import Hashable, Sequence
from datetime import timedelta

from netportrait._graph import Graph
from netportrait._read.options import Case, Format, Missing, Options, TimeUnit
from netportrait._read.sources import read, read_one
from netportrait._types import Combine, Negative, Progress, Source, Weight
from netportrait._work import Work


def read_graph(
    file: Source,
    *,
    weight: Weight = None,
    reciprocal: bool | None = None,
    directed: bool | None = None,
    combine: Combine = "shortest",
    negative: Negative | None = None,
    density: float | None = None,
    ranks: bool = False,
    bipartite: bool | None = None,
    format: Format | None = None,
    columns: str | Sequence[str] | None = None,
    source: str | None = None,
    target: str | None = None,
    header: bool | None = None,
    missing: Missing | None = None,
    case: Case | None = None,
    delimiter: str | None = None,
    decimal: str | None = None,
    comments: str | None = None,
    skip_rows: int | None = None,
    encoding: str | None = None,
    threads: int | None = None,
    progress: Progress = None,
) -> Graph:
    """Read a network from a file, or from a table of edges.

    The format and layout are found from the content. Where a file can be read in two ways, the
    error names the option that settles it.

    Parameters
    ----------
    file
        A path, "-" for standard input, an open file, or a pandas, Polars or Arrow table. A file is
        a delimited edge list or matrix, SIF, Matrix Market, Pajek, GML, GraphML, GEXF, JSON, Excel,
        Parquet, MATLAB or NumPy, and may be compressed or zipped.
    weight
        Weights count only on request: the name of a column or attribute, or True for the file's
        own weights. False ignores them, even in a matrix.
    reciprocal, combine, negative, density, ranks
        As for `Graph`.
    directed
        By default, what the file declares, and else undirected.
    bipartite
        True makes a two-mode graph: of the rows and the columns of a matrix, of the two end columns
        of a table, or by the node attribute "bipartite" or "type".
    format
        "edgelist", "matrix", "sif", "mtx", "pajek", "gml", "graphml" or "gexf".
    columns
        Names for the first columns of a table, such as "time,source,target".
    source, target
        The columns that hold the ends of the edges.
    header
        Whether the first row names the columns.
    missing
        What a table writes for "no edge", such as "NA" or 0, or a list of such markers. The nodes
        of such a row stay. "" or an empty list takes NA and the like for names.
    case
        Whether names that differ only in letter case are different ("keep") or the same ("fold").
    delimiter
        The character between fields. A space stands for any run of spaces and tabs.
    decimal
        The decimal mark, "." or ",".
    comments
        The characters that make a line a comment; "#%" by default.
    skip_rows
        How many lines to skip above a table.
    encoding
        For text that is not UTF-8 and has no byte-order mark, such as "windows-1252" or any
        other encoding that Python knows.
    threads, progress
        How many threads to use; and True for a progress bar, or a function of the fraction done.

    Returns
    -------
    Graph
        Its `labels` are integers if all names are whole numbers, and else strings. Its `origin`
        says how the file was read.

    Raises
    ------
    ValueError
        If the file is malformed or ambiguous. The message gives the file and the line.

    Examples
    --------
    >>> from io import StringIO
    >>> roads = read_graph(StringIO("From,To,km\\nNew York,Boston,346\\n"), weight="km")
    >>> roads.labels, roads.lengths()
    (('New York', 'Boston'), array([346.]))
    """
    options = Options(
        weight=weight,
        reciprocal=reciprocal,
        directed=directed,
        combine=combine,
        negative=negative,
        density=density,
        ranks=ranks,
        bipartite=bipartite,
        format=format,
        columns=columns,
        source=source,
        target=target,
        header=header,
        missing=missing,
        case=case,
        delimiter=delimiter,
        decimal=decimal,
        comments=comments,
        skip_rows=skip_rows,
        encoding=encoding,
    )
    with Work(threads, progress) as work:
        return Graph._wrap(read_one(file, options, work))


def read_graphs(
    file: Source,
    *,
    by: str | None = None,
    window: float | str | timedelta | None = None,
    cumulative: bool = False,
    date_format: str | None = None,
    time_unit: TimeUnit | None = None,
    weight: Weight = None,
    reciprocal: bool | None = None,
    directed: bool | None = None,
    combine: Combine = "shortest",
    negative: Negative | None = None,
    density: float | None = None,
    ranks: bool = False,
    bipartite: bool | None = None,
    format: Format | None = None,
    columns: str | Sequence[str] | None = None,
    source: str | None = None,
    target: str | None = None,
    header: bool | None = None,
    missing: Missing | None = None,
    case: Case | None = None,
    delimiter: str | None = None,
    decimal: str | None = None,
    comments: str | None = None,
    skip_rows: int | None = None,
    encoding: str | None = None,
    threads: int | None = None,
    progress: Progress = None,
) -> dict[Hashable, Graph]:
    """Read several networks: layers, time windows, a folder, or a stack of matrices.

    Parameters
    ----------
    file
        With `by`, whatever `read_graph` takes. Without it, a TUDataset, a folder or zip archive of
        network files, a workbook, or a MATLAB or NumPy file of several matrices.
    by
        The column or edge attribute that holds each edge's layer or time.
    window
        The width of a time window: a number, a `timedelta`, or a duration such as "15min", "7d" or
        "1 month". Windows without edges are left out.
    cumulative
        Give each graph the edges of those before it too.
    date_format
        The layout of dates other than ISO 8601, such as "%d/%m/%Y".
    time_unit
        What numeric times count, if the window is a duration: "s", "ms", "us" or "ns". By default
        they are seconds, and times too large for that are an error.
    weight, reciprocal, directed, combine, negative, density, ranks, bipartite
        As for `read_graph`.
    format, columns, source, target, header, missing, case
        As for `read_graph`.
    delimiter, decimal, comments, skip_rows, encoding, threads, progress
        As for `read_graph`.

    Returns
    -------
    dict
        Graphs by layer, by the start of their window, by number, or by the name of their file,
        sheet or variable. With `by`, each has the nodes that its own edges touch.

    Examples
    --------
    >>> from io import StringIO
    >>> calls = StringIO("time,source,target\\n5,a,b\\n12,b,c\\n17,c,d\\n")
    >>> {start: graph.labels for start, graph in read_graphs(calls, by="time", window=10).items()}
    {0: ('a', 'b'), 10: ('b', 'c', 'd')}
    """
    options = Options(
        by=by,
        window=window,
        cumulative=cumulative,
        date_format=date_format,
        time_unit=time_unit,
        weight=weight,
        reciprocal=reciprocal,
        directed=directed,
        combine=combine,
        negative=negative,
        density=density,
        ranks=ranks,
        bipartite=bipartite,
        format=format,
        columns=columns,
        source=source,
        target=target,
        header=header,
        missing=missing,
        case=case,
        delimiter=delimiter,
        decimal=decimal,
        comments=comments,
        skip_rows=skip_rows,
        encoding=encoding,
    )
    with Work(threads, progress) as work:
        networks = read(file, options, work, "several")
    return {key: Graph._wrap(network) for key, network in networks.items()}
