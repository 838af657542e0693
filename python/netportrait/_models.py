"""Description lengths and model selection."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from netportrait import _core
from netportrait._errors import Hint, Option, invalid
from netportrait._graph import structure
from netportrait._html import html_table
from netportrait._rng import draw_seed
from netportrait._types import GraphLike, Model, Progress, Rng, Weight
from netportrait._work import Work


@dataclass(frozen=True)
class DescriptionLength:
    """The bits that it takes to send a graph by way of a model.

    Attributes
    ----------
    model
        The model.
    entropy
        The bits that pick the graph out of its ensemble: the logarithm of `ensemble_size` or, with
        `simple=True`, of the number of simple graphs.
    type_bits
        The bits for every node's degree and, in a layered model, its layer.
    matrix_bits
        The bits for the numbers of edges between groups of nodes.
    compression_factor
        `total` as a share of the 2E log N bits of a list of edges; NaN if there are no edges.
    standard_error
        That of `entropy` and `total`, in bits. It is 0 unless simple graphs had to be estimated.
    """

    model: Model
    entropy: float
    type_bits: float
    matrix_bits: float
    compression_factor: float
    standard_error: float = 0.0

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
        names = ("model", *terms, "compression_factor", "standard_error")
        return {name: getattr(self, name) for name in names}

    def _total(self) -> str:
        error = f" ± {self.standard_error:.2f}" if self.standard_error else ""
        return f"{self.total:.2f}{error}"

    def __repr__(self) -> str:
        return (
            f"<DescriptionLength of the {self.model}: {self._total()} bits = {self.entropy:.2f} "
            f"entropy + {self.type_bits:.2f} types + {self.matrix_bits:.2f} matrix>"
        )


@dataclass(frozen=True, repr=False)
class ModelSelection(Mapping[Model, DescriptionLength]):
    """The result of `select_model`: each model's `DescriptionLength` by name, "er" included.

    Attributes
    ----------
    best
        The name of the model that describes the graph in the fewest bits.
    lengths
        The candidates' lengths, from the simplest model.
    baseline
        The length under "er".
    mean_field, simple
        How the graphs were counted.
    rivals
        The models that trail `best` by less than two standard errors, and so may be the best.
    simple_lengths
        If the baseline led by the default counts, the rough lengths by simple counts.
    """

    best: Model
    lengths: tuple[DescriptionLength, ...]
    baseline: DescriptionLength
    mean_field: bool
    simple: bool = False
    rivals: tuple[Model, ...] = ()
    simple_lengths: tuple[DescriptionLength, ...] = field(default=(), compare=False)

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
        """The outcome as plain values, with every term of each model under "models"."""
        return {
            "best": self.best,
            "rivals": list(self.rivals),
            "mean_field": self.mean_field,
            "simple": self.simple,
            "models": {model: length.to_dict() for model, length in self.items()},
        }

    def _note(self, model: Model) -> str:
        """What there is to say of one model, beside its numbers."""
        notes = ["best"] * (model == self.best) + ["baseline"] * (model == "er")
        notes += [f"within the error of {self.best}"] * (model in self.rivals)
        notes += [f"{x._total()} by simple counts" for x in self.simple_lengths if x.model == model]
        return "; ".join(notes)

    def _table(self) -> list[list[str]]:
        error = ["error"] * self.simple
        rows = [["model", "entropy", "types", "matrix", "total", *error, "compression", ""]]
        for model, length in self.items():
            bits = [length.entropy, length.type_bits, length.matrix_bits, length.total]
            cells = [f"{term:.2f}" for term in bits + [length.standard_error] * self.simple]
            rows.append([model, *cells, f"{length.compression_factor:.3f}", self._note(model)])
        return rows

    def _title(self) -> str:
        counts = ", mean-field" if self.mean_field else ", simple graphs" if self.simple else ""
        return f"Description lengths in bits{counts}"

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


class Counting(NamedTuple):
    """How the core counts graphs. With a seed, it counts the simple ones."""

    mean_field: bool
    seed: int | None
    tolerance: float | None
    max_seconds: float | None


def _counting(
    simple: bool, tolerance: float | None, max_seconds: float | None, rng: Rng, mean_field: bool
) -> Counting:
    if simple and mean_field:
        raise invalid(t"pass {Hint('simple', True)} or {Hint('mean_field', True)}, but not both")
    for name, value in {"tolerance": tolerance, "max_seconds": max_seconds, "rng": rng}.items():
        if value is not None and not simple:
            raise invalid(t"{Option(name)} applies only with {Hint('simple', True)}")
    return Counting(mean_field, draw_seed(rng) if simple else None, tolerance, max_seconds)


def description_length(
    graph: GraphLike,
    model: Model,
    *,
    simple: bool = False,
    tolerance: float | None = None,
    max_seconds: float | None = None,
    rng: Rng = None,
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
        As for `onion_decomposition`. A two-mode graph is described with its sides given.
    model
        "cm", "ccm", "lcm", "lccm" or the baseline "er".
    simple
        Count only the simple graphs of the ensemble, which a Markov chain estimates. By default the
        count is exact, but includes the matchings of stubs that have loops or repeated edges.
    tolerance
        With `simple`, the standard error wanted, in bits. Half the error takes four times as long.
        The default aims at √E / 20 for E edges, and settles for more where that would be slow.
    max_seconds
        With `simple`, the most time for one model on one core, by default 60. It is estimated in
        the same way on every machine, and a tolerance that needs more is refused.
    rng
        With `simple`, a seed or a NumPy generator. The number of threads changes nothing.
    mean_field
        Use the approximations of Hébert-Dufresne et al. (2024), as reconstructed from the prose of
        their paper. They undercount the layered ensembles.

    Returns
    -------
    DescriptionLength
        The total, its terms and their standard error.

    Examples
    --------
    >>> import rustworkx as rx
    >>> description_length(rx.generators.path_graph(4), "lcm")
    <DescriptionLength of the lcm: 10.75 bits = 1.00 entropy + 8.81 types + 0.93 matrix>

    Six nodes of degree 2 make 70 simple graphs, which is 6.13 bits.

    >>> ring = rx.generators.cycle_graph(6)
    >>> round(description_length(ring, "cm", simple=True, tolerance=0.005, rng=1).entropy, 1)
    6.1
    """
    counting = _counting(simple, tolerance, max_seconds, rng, mean_field)
    graph = structure(graph, weight, reciprocal, directed)
    with Work(threads, progress) as work:
        (length,) = _core.select_model(graph._core, [model], counting, work)["lengths"]
    return DescriptionLength(**length)


def select_model(
    graph: GraphLike,
    *,
    models: Model | Iterable[Model] | None = None,
    simple: bool = False,
    tolerance: float | None = None,
    max_seconds: float | None = None,
    rng: Rng = None,
    mean_field: bool = False,
    weight: Weight = None,
    reciprocal: bool | None = None,
    directed: bool | None = None,
    threads: int | None = None,
    progress: Progress = None,
) -> ModelSelection:
    """Finds the model that describes a graph in the fewest bits.

    That is the best of the four configuration models, unless the baseline "er" is shorter than all
    of them even by counts of simple graphs. Those are estimated only if the baseline leads by the
    default counts. With `mean_field`, as in the paper, the baseline does not compete.

    Parameters
    ----------
    graph, simple, tolerance, max_seconds, rng, mean_field
        As for `description_length`.
    models
        Let only these compete, by their totals as they stand. Totals within 1e-9 of their size tie,
        and the first of "cm", "ccm", "lcm", "lccm" and "er" wins. "er" is always reported.
    weight, reciprocal, directed, threads, progress
        As for `onion_decomposition`. The models are counted in parallel.

    Returns
    -------
    ModelSelection
        The name of the `best` model, and each model's `DescriptionLength`. It prints as a table.

    Examples
    --------
    >>> import rustworkx as rx
    >>> selection = select_model(rx.generators.full_rary_tree(2, 1023))
    >>> selection.best
    'lcm'
    >>> selection["lcm"].total < selection.baseline.total
    True
    >>> select_model(rx.undirected_gnp_random_graph(60, 0.8, seed=1)).best
    'er'
    """
    counting = _counting(simple, tolerance, max_seconds, rng, mean_field)
    graph = structure(graph, weight, reciprocal, directed)
    names = None if models is None else [models] if isinstance(models, str) else list(models)
    with Work(threads, progress) as work:
        found = _core.select_model(graph._core, names, counting, work)
    return ModelSelection(
        best=found["best"],
        lengths=tuple(DescriptionLength(**length) for length in found["lengths"]),
        baseline=DescriptionLength(**found["baseline"]),
        mean_field=mean_field,
        simple=simple,
        rivals=tuple(found["rivals"]),
        simple_lengths=tuple(DescriptionLength(**length) for length in found["simple_lengths"]),
    )
