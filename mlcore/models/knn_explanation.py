"""The steps of one k-nearest-neighbours prediction, laid out for a reader."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from mlcore.arrays import Indices, Matrix, Vector

if TYPE_CHECKING:
    from mlcore.models.knn import KNNClassifier, Vote


@dataclass(frozen=True, eq=False)
class Explanation:
    """Every step from one query to its label. Rows count from 0."""

    query: Vector
    samples: Matrix
    distances: Vector  # by row
    order: Indices  # every row, nearest first
    neighbors: Indices  # the first k of those
    weights: Vector  # each neighbour's vote
    votes: dict[Any, float]  # every class's total
    label: Any
    radius: float  # the k-th neighbour's distance
    tied_rows: Indices  # a distance tie that left some rows in and some out, else empty
    tied_classes: tuple[Any, ...]  # the labels that share the top vote, if more than one does

    @property
    def differences(self) -> Matrix:
        """|sample − query|, by row and feature."""
        return self.differences_of(slice(None))

    def differences_of(self, rows: int | slice) -> Matrix:
        with np.errstate(over="ignore"):
            return np.asarray(np.abs(self.samples[rows] - self.query))


def describe(
    model: "KNNClassifier",
    query: Vector,
    distances: Vector,
    order: Indices,
    tie_groups: Indices,
    vote: "Vote",
) -> Explanation:
    """Name the results of each step. `tie_groups` goes by place in `order`."""
    k, labels = model.k_, model.classes_.tolist()
    # Votes are shares of the nearest one's. Show them as 1/distance, where a float can hold that.
    nearest = distances[order[0]]
    unit = nearest if model.by_distance_ and nearest > 1e-304 else 1
    totals = vote.totals[0] / unit if model.by_distance_ else vote.totals[0].astype(int)
    last_is_tied = k < len(order) and tie_groups[k] == tie_groups[k - 1]
    leaders = tuple(labels[index] for index in np.flatnonzero(vote.leaders[0]))
    return Explanation(
        query=query,
        samples=model.X_,
        distances=distances,
        order=order,
        neighbors=order[:k],
        weights=vote.strengths[0] / unit,
        votes=dict(zip(labels, totals.tolist(), strict=True)),
        label=labels[vote.winners[0]],
        radius=float(distances[order[k - 1]]),
        tied_rows=order[tie_groups == tie_groups[k - 1]] if last_is_tied else order[:0],
        tied_classes=leaders if len(leaders) > 1 and model.threshold_ is None else (),
    )
