"""JSON as NetworkX and D3 write it (node-link), and as Cytoscape does."""

import json
from collections.abc import Hashable
from typing import Any

import numpy as np

from netportrait._convert.network import build
from netportrait._convert.weights import from_payloads
from netportrait._errors import Hint, invalid
from netportrait._read.core import Blob, Found, damage_in, said_of
from netportrait._read.frames import Texts, Values, read_columns
from netportrait._read.options import OF_GROUPS, Options
from netportrait._work import Work

type Record = dict[str, Any]


def read_json(file: Blob, options: Options, work: Work) -> Found:
    with damage_in(file.name, "JSON"):
        document = json.loads(file.content)
    with said_of(file.name):
        options.check_only(OF_GROUPS if options.by else (), "JSON")
        kind, nodes, links = _records(document)
        ids = [
            _hashable(node.get("id", node.get("name", index))) for index, node in enumerate(nodes)
        ]
        labels, edges = _labels(nodes, ids, kind), _edges(ids, links, nodes)
        sides = _sides(nodes, labels) if options.bipartite else None
        directed = bool(document.get("directed", False))
        origin = (f"{file.name}: {kind}", ())
        if options.by is not None:
            found = _split(links, edges, sides, directed, options, work)
            return {
                key: network._replace(
                    labels=tuple(labels[int(str(n))] for n in network.labels), origin=origin
                )
                for key, network in found.items()
            }
        weights = _weights(links, options.weight, labels, edges) if options.weight else None
        network = build((labels, edges, weights, directed), sides, options)
        if options.weight is None and network.core.complete and not network.core.weighted:
            values = [
                link.get("weight", link.get("value"))
                for link in links
                if link["source"] != link["target"]
            ]
            network.core.check_ignoring(
                np.array([v for v in values if isinstance(v, int | float)], float)
            )
        return {None: network._replace(origin=origin)}


def _records(document: Any) -> tuple[str, list[Record], list[Record]]:
    """The name of the dialect, and the attributes of the nodes and of the edges."""

    def are_records(*lists: Any) -> bool:
        return all(
            isinstance(items, list) and all(isinstance(item, dict) for item in items)
            for items in lists
        )

    match document:
        case {"elements": {"nodes": nodes} as parts} if are_records(nodes, parts.get("edges", [])):
            elements = nodes + parts.get("edges", [])
        case {"elements": elements} if are_records(elements):
            pass
        case {"nodes": nodes, "edges": links} | {"nodes": nodes, "links": links} if are_records(
            nodes, links
        ):
            return "node-link JSON", nodes, links
        case _:
            raise ValueError(
                'this JSON is not supported; a network has lists of "nodes" and of "edges" or '
                '"links", or the "elements" of Cytoscape'
            )
    data = [element.get("data") for element in elements]
    if not are_records(data):
        raise ValueError('each element must have its "data"')
    is_edge = [{"source", "target"} <= record.keys() for record in data]
    return (
        "Cytoscape JSON",
        [record for record, edge in zip(data, is_edge, strict=True) if not edge],
        [record for record, edge in zip(data, is_edge, strict=True) if edge],
    )


def _hashable(value: Any) -> Hashable:
    """JSON has lists for tuples."""
    return tuple(map(_hashable, value)) if isinstance(value, list) else value


def _labels(nodes: list[Record], ids: list[Hashable], kind: str) -> tuple[Hashable, ...]:
    # Cytoscape makes up its ids. NetworkX keeps the node itself as the value.
    for key in ["value", "name"] if kind.startswith("Cytoscape") else []:
        names = [_hashable(node.get(key)) for node in nodes]
        is_own = key == "name" or list(map(str, names)) == ids
        if is_own and None not in names and len(set(names)) == len(names):
            return tuple(names)
    return tuple(ids)


def _edges(ids: list[Hashable], links: list[Record], nodes: list[Record]) -> Any:
    position = {name: index for index, name in enumerate(ids)}
    if len(position) < len(ids):
        twice = next(name for index, name in enumerate(ids) if position[name] != index)
        raise ValueError(f"node {twice!r} is declared twice")
    ends = [_hashable(link.get(end)) for link in links for end in ("source", "target")]
    # Ids may be text where the edges have numbers, and D3's edges may give positions.
    by_text = {str(name): index for name, index in position.items()}
    by_place = {str(index): index for index in range(len(nodes)) if isinstance(ids[index], str)}
    if all(end in position for end in ends):
        return np.array([position[end] for end in ends], np.int64).reshape(-1, 2)
    for table in (by_text, by_place if not any("id" in node for node in nodes) else {}):
        if all(str(end) in table for end in ends):
            return np.array([table[str(end)] for end in ends], np.int64).reshape(-1, 2)
    unknown = next(index for index, end in enumerate(ends) if str(end) not in by_text)
    raise ValueError(f"edge {unknown // 2}: no node has the id {ends[unknown]!r}")


def _sides(nodes: list[Record], labels: tuple[Hashable, ...]) -> Any:
    sides = [node.get("bipartite", node.get("type")) for node in nodes]
    for label, side in zip(labels, sides, strict=True):
        if side not in (0, 1):
            raise invalid(
                t"for {Hint('bipartite', True)}, node {label!r} needs the attribute "
                t'"bipartite" to be 0 or 1'
            )
    return np.array(sides, bool)


def _weight_name(links: list[Record], weight: Any) -> str:
    """D3 calls the weight "value"."""
    if weight is not True:
        return str(weight)
    is_value = not any("weight" in link for link in links) and any(
        "value" in link for link in links
    )
    return "value" if is_value else "weight"


def _weights(links: list[Record], weight: Any, labels: tuple[Hashable, ...], edges: Any) -> Any:
    return from_payloads(links, _weight_name(links, weight), labels, edges)


def _split(
    links: list[Record], edges: Any, sides: Any, directed: bool, options: Options, work: Work
) -> Found:
    """The groups of the edges, as a table would give them, on the positions of the nodes."""

    def column(name: str | None) -> Texts:
        return Texts.of(links, lambda part: [str(link.get(name, "")) for link in part])

    columns: dict[str, Values] = {"source": edges[:, 0].copy(), "target": edges[:, 1].copy()}
    if sides is not None:
        columns |= {
            f"{end}_side": sides[edges[:, n]].astype(np.int64) for n, end in enumerate(columns)
        }
    columns["type"] = Texts.of(
        links, lambda part: ["Directed" if directed else "Undirected"] * len(part)
    )
    by = f"{options.by} " if options.by in (*columns, "weight") else str(options.by)
    columns[by] = column(options.by)
    if options.weight:
        columns["weight"] = column(_weight_name(links, options.weight))
    settled = options.but(source="source", target="target", by=by, missing=[])
    settled.weight = "weight" if options.weight else False
    return read_columns(list(columns), list(columns.values()), "", settled, work)
