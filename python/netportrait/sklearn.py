"""Graphs as features for scikit-learn. This needs the extra `sklearn`."""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from netportrait import _core
from netportrait._convert.network import Conversion
from netportrait._portraits.embed import column_names, columns_of, row_limit
from netportrait._portraits.request import Request
from netportrait._portraits.settings import Settings, sample_of
from netportrait._types import Bins, Floats, Graphs, Rng, Weight
from netportrait._work import Work

try:
    from sklearn.base import BaseEstimator, TransformerMixin
    from sklearn.utils.validation import check_is_fitted
except ModuleNotFoundError as error:
    raise ImportError(
        "netportrait.sklearn needs scikit-learn: pip install 'netportrait[sklearn]'"
    ) from error

__all__ = ["PortraitVectorizer"]


class PortraitVectorizer(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Turns graphs or portraits into the vectors of `netportrait.embed`, as a step of a pipeline.

    `fit` fixes the columns and, for weighted graphs, the bins. `transform` takes any graphs. One
    that is larger than those it has seen loses only the entries outside the columns, and longer
    paths count in the last bin.

    Parameters
    ----------
    max_rows
        As for `netportrait.embed`.
    weight, reciprocal, directed, bins, rtol, memory, sources, rng, threads
        As for `netportrait.portrait`.

    Attributes
    ----------
    columns_ : numpy.ndarray
        What each column stands for, as `embed` returns it.
    bin_edges_ : numpy.ndarray or None
        The bins of weighted graphs. The last edge is infinite.

    Examples
    --------
    >>> import rustworkx as rx
    >>> from sklearn.neighbors import KNeighborsClassifier
    >>> from sklearn.pipeline import make_pipeline
    >>> ring, star = rx.generators.cycle_graph, rx.generators.star_graph
    >>> model = make_pipeline(PortraitVectorizer(), KNeighborsClassifier(1))
    >>> model.fit([ring(8), star(8)], ["ring", "star"]).predict([star(50), ring(50)]).tolist()
    ['star', 'ring']
    >>> model[0].get_feature_names_out()[:2].tolist()
    ['distance1_size1', 'distance1_size2']
    """

    def __init__(
        self,
        *,
        max_rows: int | None = None,
        weight: Weight = None,
        reciprocal: bool | None = None,
        directed: bool | None = None,
        bins: Bins | None = None,
        rtol: float | None = None,
        memory: float | None = None,
        sources: int | None = None,
        rng: Rng = None,
        threads: int | None = None,
    ) -> None:
        self.max_rows = max_rows
        self.weight = weight
        self.reciprocal = reciprocal
        self.directed = directed
        self.bins = bins
        self.rtol = rtol
        self.memory = memory
        self.sources = sources
        self.rng = rng
        self.threads = threads

    def fit(self, X: Graphs, y: object = None) -> Self:
        """Fix the columns and any bins from the graphs or portraits `X`. `y` is ignored."""
        self._fit(X)
        return self

    def fit_transform(self, X: Graphs, y: object = None) -> Floats:
        """Fit, and return a row for each of `X`. `y` is ignored."""
        portraits = self._fit(X)
        return _core.embed(portraits, self._widths, Work(self.threads))

    def transform(self, X: Graphs) -> Floats:
        """A row for each of the graphs or portraits `X`, in the fitted columns."""
        check_is_fitted(self)
        with self._request() as request:
            request.extend(X)
            portraits = self._on_fitted_rows(request)
        return _core.embed(portraits, self._widths, Work(self.threads))

    def get_feature_names_out(self, input_features: object = None) -> NDArray[np.object_]:
        """A name for each column, which gives its distance or bin and its shell sizes."""
        check_is_fitted(self)
        return np.array(column_names(self.columns_, self.bin_edges_ is not None), object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array = False
        return tags

    def _request(self) -> Request:
        how = Conversion(self.weight, self.reciprocal, self.directed)
        settings = Settings(self.bins, self.rtol, self.memory, self._sample)
        return Request(how, settings, Work(self.threads), None)

    def _fit(self, X: Graphs) -> list[_core.Portrait]:
        limit, self._sample = row_limit(self.max_rows), sample_of(self.sources, self.rng)
        with self._request() as request:
            request.extend(X)
            if not (portraits := request.portraits()):
                raise ValueError("there are no graphs to fit")
            self.bin_edges_ = portraits[0].bin_edges()
            if self.bin_edges_ is not None:
                self.bin_edges_[-1] = np.inf
                # Given edges have a tolerance of their own, and `transform` must agree.
                portraits = self._on_fitted_rows(request)
        self._widths = _core.column_widths(portraits, limit)
        self.columns_ = columns_of(self._widths, self.bin_edges_)
        return portraits

    def _on_fitted_rows(self, request: Request) -> list[_core.Portrait]:
        edges = self.bin_edges_
        are_weighted_graphs = all(
            isinstance(item, _core.Graph) and item.weighted for item in request.items
        )
        if edges is not None and are_weighted_graphs:
            request.settings = request.settings._replace(bins=edges)
        portraits = request.portraits()
        if portraits and _lower(portraits[0].bin_edges()) != _lower(edges):
            fitted = "unweighted graphs" if edges is None else "weighted graphs and bin_edges_"
            raise ValueError(f"the vectorizer was fitted to {fitted}, and these have other rows")
        return portraits


def _lower(edges: Floats | None) -> list[float]:
    """The edges that decide a length's bin."""
    return [] if edges is None else list(edges[:-1])
