"""Description lengths and model selection."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from netportrait import _core
from netportrait._graph import structure
from netportrait._html import html_table
from netportrait._types import GraphLike, Model, Progress, Weight
from netportrait._work import Work


@dataclass(frozen=True)
class DescriptionLength:
    """The bits that it takes to send a graph by way of a model.

    Attributes
    ----------
    model
        The model.
    entropy
        The bits that pick the graph out of its ensemble: the logarithm of `ensemble_size`.
    type_bits
        The bits for every node's degree and, in a layered model, its layer.
    matrix_bits
        The bits for the numbers of edges between groups of nodes.
    compression_factor
        `total` as a share of the 2E log N bits of a list of edges; NaN if there are no edges.
    """

    model: Model
    entropy: float
    type_bits: float
    matrix_bits: float
    compression_factor: float

    @property
    def parameter_bits(self) -> float:
        """The bits that specify the ensemble: `type_bits` and `matrix_bits`."""
        return self.type_bits + self.matrix_bits

    @property
    def total(self) -> float:
        """The whole length: `entropy` and `parameter_bits`."""
        return self.entropy + self.parameter_bits

    def to_dict(self) -> dict[str, Any]:
        """The model and every term."""
        terms = ("entropy", "type_bits", "matrix_bits", "parameter_bits", "total")
        return {name: getattr(self, name) for name in ("model", *terms, "compression_factor")}

    def __repr__(self) -> str:
        return (
            f"<DescriptionLength of the {self.model}: {self.total:.2f} bits = {self.entropy:.2f} "
            f"entropy + {self.type_bits:.2f} types + {self.matrix_bits:.2f} matrix>"
        )


@dataclass(frozen=True, repr=False)
class ModelSelection(Mapping[Model, DescriptionLength]):
    """The result of `select_model`: each model's `DescriptionLength` by name, "er" included.

    Attributes
    ----------
    best
        The name of the candidate with the least total.
    lengths
        The candidates' lengths, from the simplest model.
    baseline
        The length under "er", which can be shorter than the best candidate's.
    mean_field
        Whether the lengths come from the paper's approximations.
    """

    best: Model
    lengths: tuple[DescriptionLength, ...]
    baseline: DescriptionLength
    mean_field: bool

    def __getitem__(self, model: Model) -> DescriptionLength:
        for length in self._by_name().values():
            if length.model == str(model).lower():
                return length
        raise KeyError(f"{model!r} is not among the models {', '.join(self)}")

    def __iter__(self) -> Iterator[Model]:
        return iter(self._by_name())

    def __len__(self) -> int:
        return len(self._by_name())

    def _by_name(self) -> dict[Model, DescriptionLength]:
        return {length.model: length for length in (*self.lengths, self.baseline)}

    def to_dict(self) -> dict[str, Any]:
        """`best`, `mean_field`, and under "models" every term of each model and of "er"."""
        models = {model: length.to_dict() for model, length in self.items()}
        return {"best": self.best, "mean_field": self.mean_field, "models": models}

    def _table(self) -> list[list[str]]:
        notes = {"er": "baseline", self.best: "best"}
        rows = [["model", "entropy", "types", "matrix", "total", "compression", ""]]
        for model, length in self.items():
            bits = (length.entropy, length.type_bits, length.matrix_bits, length.total)
            cells = [*(f"{term:.2f}" for term in bits), f"{length.compression_factor:.3f}"]
            rows.append([model, *cells, notes.get(model, "")])
        return rows

    def _title(self) -> str:
        return "Description lengths in bits" + (", mean-field" if self.mean_field else "")

    def __repr__(self) -> str:
        rows = self._table()
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = [
            "  ".join(
                [model.ljust(widths[0]), *map(str.rjust, numbers, widths[1:-1], strict=True), note]
            ).rstrip()
            for model, *numbers, note in rows
        ]
        return "\n".join([self._title(), *lines])

    def _repr_html_(self) -> str:
        head, *body = self._table()
        return html_table(self._title(), head, body)


def description_length(
    graph: GraphLike,
    model: Model,
    *,
    mean_field: bool = False,
    weight: Weight = None,
    reciprocal: bool | None = None,
    directed: bool | None = None,
    threads: int | None = None,
    progress: Progress = None,
) -> DescriptionLength:
    """The bits that it takes to send a model's parameters and then the graph, at any size.

    Parameters
    ----------
    graph, weight, reciprocal, directed, threads, progress
        As for `onion_decomposition`.
    model
        "cm", "ccm", "lcm", "lccm" or the baseline "er".
    mean_field
        Use the approximations of Hébert-Dufresne et al. (2024), as reconstructed from the prose of
        their paper. They undercount the layered ensembles. By default the entropy is the logarithm
        of the exact size.

    Examples
    --------
    >>> import rustworkx as rx
    >>> description_length(rx.generators.path_graph(4), "lcm")
    <DescriptionLength of the lcm: 10.75 bits = 1.00 entropy + 8.81 types + 0.93 matrix>
    """
    graph = structure(graph, weight, reciprocal, directed)
    with Work(threads, progress) as work:
        _, (length,), _ = _core.select_model(graph._core, [model], mean_field, work)
    return DescriptionLength(*length)


def select_model(
    graph: GraphLike,
    *,
    models: Model | Iterable[Model] = ("cm", "ccm", "lcm", "lccm"),
    mean_field: bool = False,
    weight: Weight = None,
    reciprocal: bool | None = None,
    directed: bool | None = None,
    threads: int | None = None,
    progress: Progress = None,
) -> ModelSelection:
    """Finds the configuration model that describes a graph in the fewest bits.

    Parameters
    ----------
    graph, mean_field, weight, reciprocal, directed, threads, progress
        As for `description_length`.
    models
        The candidates. Totals within 1e-9 of their size tie, and the first of "cm", "ccm", "lcm",
        "lccm" and "er" wins. "er" is always reported, but competes only if it is named here.

    Examples
    --------
    >>> import rustworkx as rx
    >>> selection = select_model(rx.generators.full_rary_tree(2, 1023))
    >>> selection.best
    'lcm'
    >>> selection["lcm"].total < selection.baseline.total
    True
    """
    graph = structure(graph, weight, reciprocal, directed)
    names = [models] if isinstance(models, str) else list(models)
    with Work(threads, progress) as work:
        best, lengths, baseline = _core.select_model(graph._core, names, mean_field, work)
    candidates = tuple(DescriptionLength(*length) for length in lengths)
    return ModelSelection(best, candidates, DescriptionLength(*baseline), mean_field)
