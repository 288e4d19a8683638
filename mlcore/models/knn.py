"""k-nearest neighbours: measure the distances, rank the samples, let the nearest k vote."""

from collections.abc import Iterator
from dataclasses import dataclass
from numbers import Integral
from typing import Any, Self

import numpy as np

from mlcore.arrays import Indices, Matrix, Vector
from mlcore.errors import InputError, quoted
from mlcore.models.base import Classifier
from mlcore.models.distance import checked_p, gaps_between, minkowski
from mlcore.models.inputs import as_matrix, dense
from mlcore.models.neighbors import NeighborSearch
from mlcore.models.ranking import nearest_first, tie_groups
from mlcore.models.voting import (
    checked_threshold,
    checked_weights,
    leaders,
    passes,
    tally,
    vote_weights,
    winners,
)


@dataclass(frozen=True, eq=False)
class Explanation:
    """Every step from one query to its label. Rows count from 0."""

    query: Vector
    differences: Matrix  # |sample − query|, by row and feature
    distances: Vector  # by row
    order: Indices  # every row, nearest first
    neighbors: Indices  # the first k of those
    weights: Vector  # each neighbour's vote
    votes: dict[Any, float]  # every class's total
    label: Any
    radius: float  # the k-th neighbour's distance
    tied_rows: Indices  # a distance tie that left some rows in and some out, else empty
    tied_classes: tuple[Any, ...]  # the labels that share the top vote, if more than one does


class KNNClassifier(Classifier):
    """Gives a query the commonest label of its `k` nearest samples in the `p`-norm.

    With `weights="distance"`, a neighbour's vote counts 1/distance. Of samples at the same
    distance the earlier row is nearer, and a tied vote goes to the class with the nearest sample.
    Of two classes, a `threshold` other than 0.5 is the share that the second must be above to win.
    """

    def __init__(
        self, k: int = 3, p: float = 2, weights: str = "uniform", threshold: float = 0.5
    ) -> None:
        self.k = k
        self.p = p
        self.weights = weights
        self.threshold = threshold

    def fit(self, X: Any, y: Any) -> Self:
        """Remember the samples. There is nothing else to learn."""
        k, p, weights = checked_k(self.k), checked_p(self.p), checked_weights(self.weights)
        threshold = checked_threshold(self.threshold)
        # Refuse before anything is stored, so that an earlier fit stays whole.
        if samples_given := len(as_matrix(X)):
            checked_k(k, samples_given)
        samples, self.y_ = self._learn_shape(X, y)
        self.X_ = samples.copy()
        self.weights_ = weights
        self.threshold_ = threshold if len(self.classes_) == 2 and threshold != 0.5 else None
        self.search_ = NeighborSearch(self.X_, k, p)
        return self

    def explain(self, query: Any) -> Explanation:
        """Classify one query the plain way, keeping each step."""
        point = self.as_point(query)
        k = self.search_.k

        differences = gaps_between(self.X_, point)
        distances = minkowski(differences, self.search_.p)
        order = nearest_first(distances[None])[0]
        neighbors = order[:k]

        voters = self.y_[neighbors][None]
        weights = vote_weights(distances[neighbors][None], self.weights_)
        totals = tally(voters, weights, len(self.classes_))
        winner = self.decide(voters, totals)[0]

        labels = self.classes_.tolist()
        groups = tie_groups(np.sort(distances))
        straddles = k < len(order) and groups[k] == groups[k - 1]
        top = np.flatnonzero(leaders(totals))
        tied = len(top) > 1 and self.threshold_ is None
        unit = self._vote_unit(distances[order[0]])
        shown = totals[0].astype(int) if self.weights_ == "uniform" else totals[0] / unit
        return Explanation(
            query=point,
            differences=differences,
            distances=distances,
            order=order,
            neighbors=neighbors,
            weights=weights[0] / unit,
            votes=dict(zip(labels, shown.tolist(), strict=True)),
            label=labels[winner],
            radius=float(distances[neighbors[-1]]),
            tied_rows=order[(groups == groups[k - 1]) & straddles],
            tied_classes=tuple(labels[index] for index in top if tied),
        )

    def predict_index(self, X: Any) -> Indices:
        """Each row's predicted class, as an index into `classes_`."""
        return np.concatenate([self.decide(*poll) for poll in self._polls(X)])

    def predict_proba(self, X: Any) -> Matrix:
        """Each class's share of each row's vote, in the order of `classes_`."""
        totals = np.concatenate([totals for _, totals in self._polls(X)])
        shares: Matrix = totals / totals.sum(axis=1, keepdims=True)
        return shares

    def poll(self, rows: Indices, distances: Matrix) -> tuple[Indices, Matrix]:
        """The classes of these neighbours, and the total that they give each class."""
        voters = self.y_[rows]
        return voters, tally(voters, vote_weights(distances, self.weights_), len(self.classes_))

    def decide(self, voters: Indices, totals: Matrix) -> Indices:
        """The class that wins each poll."""
        if self.threshold_ is None:
            return winners(voters, totals)
        return passes(totals, self.threshold_).astype(np.intp)

    def _polls(self, X: Any) -> Iterator[tuple[Indices, Matrix]]:
        queries = self._queries(X)
        for _, rows, distances in self.search_.nearest(queries, len(self.classes_)):
            yield self.poll(rows, distances)

    def as_point(self, query: Any) -> Vector:
        """One query, given as its features or as a table of one row."""
        query = dense(query)
        if hasattr(query, "to_frame"):  # A pandas Series: a table's row, if it has the names.
            named = set(getattr(self, "_columns", None) or [None]) <= set(query.index)
            query = query.to_frame().T if named else query.tolist()
        rows = self._queries(query if np.asarray(query, dtype=object).ndim == 2 else [query])
        if len(rows) != 1:
            raise InputError(f"There are {len(rows)} queries here. Give one, such as [3, 2].")
        point: Vector = rows[0].copy()
        return point

    def _vote_unit(self, nearest: float) -> float:
        """What to divide the votes by so that they read 1/distance, where a float can hold that."""
        return nearest if self.weights_ == "distance" and nearest > 1e-304 else 1


def checked_k(k: Any, samples: int | None = None, where: str = "") -> int:
    """`k` as an int, if that many samples can vote."""
    if isinstance(k, bool) or not isinstance(k, Integral) or int(k) < 1:
        raise InputError(f"k is {quoted(k)}. Give a whole number, 1 or more.")
    if samples is not None and int(k) > samples:
        there = "is only 1 sample" if samples == 1 else f"are only {samples} samples"
        raise InputError(f"k is {k}, but there {there}{where}. Lower k or add a sample.")
    return int(k)
