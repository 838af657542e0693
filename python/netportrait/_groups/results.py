"""What the tests of groups and of nodes return."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from netportrait._types import Floats, Measure


@dataclass(frozen=True, eq=False, repr=False)
class GroupTestResult:
    """The result of `group_test`.

    Attributes
    ----------
    statistic
        The pseudo-F: the variation that the groups explain over that which is left, each per degree
        of freedom. It is near 1 if the groups do not matter, and 0 if no graphs differ at all.
    pvalue
        The share of the permutations, the observed order included, whose F is at least as large.
    r_squared
        The share of all variation that the groups explain and the covariates do not. Like F, it can
        fall below 0 if the distances are not Euclidean.
    null_distribution
        The F of each permutation.
    centroid_distances
        How far each graph is from the centroid of its group. Outliers stand out here.
    labels, groups
        The key or position of each graph, and its group.
    distances
        The square matrix that was tested.
    measure
        What it holds.
    """

    statistic: float
    pvalue: float
    r_squared: float
    null_distribution: Floats
    centroid_distances: Floats
    labels: Sequence[Hashable]
    groups: Sequence[Hashable]
    distances: Floats
    measure: Measure | Literal["precomputed"]

    def to_dict(self) -> dict[str, Any]:
        """The attributes as plain values, without the matrix `distances`."""
        return {
            "statistic": self.statistic,
            "pvalue": self.pvalue,
            "r_squared": self.r_squared,
            "measure": self.measure,
            "labels": list(self.labels),
            "groups": list(self.groups),
            "centroid_distances": self.centroid_distances.tolist(),
            "null_distribution": self.null_distribution.tolist(),
        }

    def __repr__(self) -> str:
        return (
            f"<GroupTestResult: statistic {self.statistic:.4g}, pvalue {self.pvalue:.3g}, "
            f"r_squared {self.r_squared:.3g}; {len(self.groups)} graphs in "
            f"{len(set(self.groups))} groups, {len(self.null_distribution)} permutations>"
        )


@dataclass(frozen=True, eq=False, repr=False)
class NodeTestResult:
    """The result of `node_test`.

    Attributes
    ----------
    labels
        The nodes, in the order of the first graph.
    r_squared
        For each node, the share of its profile's variation that the groups explain. It is 0 if the
        profile is the same in all graphs.
    pvalue
        For each node, a family-wise p-value, which needs no further correction.
    null_distribution
        The largest R² of any node under each permutation.
    """

    labels: Sequence[Hashable]
    r_squared: Floats
    pvalue: Floats
    null_distribution: Floats

    def to_dict(self) -> dict[str, list[Any]]:
        """The columns "node", "r_squared" and "pvalue", ready for a data frame."""
        return {
            "node": list(self.labels),
            "r_squared": self.r_squared.tolist(),
            "pvalue": self.pvalue.tolist(),
        }

    def __repr__(self) -> str:
        best = int(self.r_squared.argmax())
        return (
            f"<NodeTestResult: {(self.pvalue <= 0.05).sum()} of {len(self.labels)} nodes with "
            f"pvalue <= 0.05; largest r_squared {self.r_squared[best]:.3g}, "
            f"at node {self.labels[best]!r}>"
        )
