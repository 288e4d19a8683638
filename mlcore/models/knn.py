"""k-nearest neighbours: measure the distances, rank the samples, let the nearest k vote.

Arrays have one row for each query. `fast/` only spares these functions work, on large jobs.
"""

import math
from collections.abc import Iterable
from typing import Any, NamedTuple, Self

import numpy as np

from mlcore.arrays import Indices, Mask, Matrix
from mlcore.models.base import Classifier
from mlcore.models.batches import batches
from mlcore.models.fast.candidate_search import CandidateSearch
from mlcore.models.inputs import check_settings, training_set, unchanging
from mlcore.models.knn_checks import RULES, check_measurable, checked_k
from mlcore.models.knn_explanation import Explanation as Explanation
from mlcore.models.knn_explanation import describe
from mlcore.models.pixel_grid import Integers, PixelGrid

TIE = 1e-12  # Numbers that agree to 12 digits are equal, so rounding error decides nothing.
LARGE = 200_000  # queries × samples × features², above which a search is worth shortening


def minkowski(a: Matrix, b: Matrix | float, p: float) -> Matrix:
    """d(a, b) = (Σ|aᵢ − bᵢ|ᵖ)^(1/p), along the last axis: Manhattan at p=1, Euclidean at 2.

    9¹⁰⁰⁰ overflows, so the largest gap m is taken outside: m (Σ(|aᵢ − bᵢ|/m)ᵖ)^(1/p). As p grows
    only m is left, which is Chebyshev.
    """
    with np.errstate(over="ignore", under="ignore"):
        # A fixed memory layout fixes the order of each sum. With few features, "F" is quicker.
        gaps = np.abs(np.subtract(a, b, order="F" if a.shape[-1] < 8 else "C"))
        if p == 1:
            return np.asarray(gaps.sum(axis=-1))
        largest = np.asarray(gaps.max(axis=-1))
        if p == math.inf:
            return largest
        gaps /= np.where((largest > 0) & (largest < math.inf), largest, 1)[..., None]
        return np.asarray(largest * (gaps**p).sum(axis=-1) ** (1 / p))


def tied(smaller: Matrix | float, larger: Matrix | float) -> Mask:
    """Are these equal to 12 digits?"""
    return np.asarray(smaller >= larger * (1 - TIE))


def tie_groups(ascending: Matrix) -> Indices:
    """Number sorted distances from 0. One that ties with the one before keeps its number."""
    groups = np.zeros(ascending.shape, dtype=np.intp)
    np.cumsum(~tied(ascending[..., :-1], ascending[..., 1:]), axis=-1, out=groups[..., 1:])
    return groups


def rank(distances: Matrix) -> Indices:
    """The samples in order of distance. Of tied samples, the earlier comes first."""
    order, groups = np.argsort(distances), tie_groups(np.sort(distances))
    offsets = groups * distances.shape[-1]
    return np.asarray(np.sort(offsets + order) - offsets)  # By group, and then by row.


def class_totals(voters: Indices, strengths: Matrix, classes: int) -> Matrix:
    """[query, class]: the sum of the strengths of the voters of that class."""
    cells = voters + classes * np.arange(len(voters))[:, None]
    totals = np.bincount(cells.ravel(), strengths.ravel(), len(voters) * classes)
    return np.asarray(totals, dtype=np.float64).reshape(-1, classes)


def passes(totals: Matrix, threshold: float) -> Indices:
    """1 where the second class's share is above `threshold`, and not tied with it; else 0."""
    return np.where(tied(threshold, totals[:, 1] / totals.sum(axis=1)), 0, 1)


class Vote(NamedTuple):
    """How each query's neighbours voted."""

    strengths: Matrix  # [query, neighbour]
    totals: Matrix  # [query, class]
    leaders: Mask  # [query, class]: those with the top total
    winners: Indices  # [query]


class KNNClassifier(Classifier):
    """Gives a query the commonest label of its `k` nearest samples in the `p`-norm.

    With `weights="distance"`, a neighbour's vote counts 1/distance. Of two classes, a `threshold`
    other than 0.5 is the share of the vote that the second must be above to win.
    """

    def __init__(
        self, k: int = 3, p: float = 2, weights: str = "uniform", threshold: float = 0.5
    ) -> None:
        self.k, self.p, self.weights, self.threshold = k, p, weights, threshold

    def fit(self, X: Any, y: Any) -> Self:
        """Remember the samples. There is nothing else to learn."""
        check_settings(vars(self), RULES)
        samples, classes, codes = training_set(X, y)
        self.k_, self.p_ = checked_k(self.k, len(samples)), float(self.p)
        self.X_, self.y_, self.classes_ = unchanging(samples), codes, classes
        self.n_features_in_, self._columns = samples.shape[1], list(getattr(X, "columns", []))
        self.by_distance_ = self.weights == "distance"
        has_threshold = len(classes) == 2 and self.threshold != 0.5
        self.threshold_ = float(self.threshold) if has_threshold else None
        self._search = CandidateSearch(self.X_, self.k_, self.p_, TIE)
        return self

    def predict_index(self, X: Any) -> Indices:
        """Each row's predicted class, as an index into `classes_`."""
        found = self.nearest(self._queries(X))
        return np.concatenate([self.vote(rows, distances).winners for rows, distances in found])

    def predict_proba(self, X: Any) -> Matrix:
        """Each class's share of each row's vote, in the order of `classes_`."""
        return self.predict_with_proba(X)[1]

    def predict_with_proba(self, X: Any) -> tuple[Indices, Matrix]:
        """`predict_index` and `predict_proba`, from one search."""
        votes = (self.vote(*found) for found in self.nearest(self._queries(X)))
        parts = [(vote.winners, vote.totals) for vote in votes]
        winners, totals = map(np.concatenate, zip(*parts, strict=True))
        return winners, totals / totals.sum(axis=1, keepdims=True)

    def nearest(self, queries: Matrix) -> Iterable[tuple[Indices, Matrix]]:
        """The rows of each query's k nearest samples, and their distances, in batches.

        Equal votes need only the order. On a large job, their distances may then be rounded.
        """
        if len(queries) * self.X_.size * max(self.n_features_in_, 2) > LARGE:
            steps = self._distances, self._first_k
            return self._search.nearest(queries, *steps, len(self.classes_), self.by_distance_)
        rows = np.arange(len(self.X_))[None]
        return [self._first_k(rows, self._distances(queries, rows))]

    def _distances(self, queries: Matrix, rows: Indices) -> Matrix:
        """To these rows: one list for all the queries, or one for each."""
        return minkowski(self.X_.take(rows, axis=0), queries[:, None], self.p_)

    def _first_k(self, rows: Indices, distances: Matrix) -> tuple[Indices, Matrix]:
        first_k = rank(distances)[:, : self.k_]
        return np.take_along_axis(rows, first_k, 1), np.take_along_axis(distances, first_k, 1)

    def vote(self, rows: Indices, distances: Matrix) -> Vote:
        """Add up each class's votes. A tie goes to the class with the nearest sample."""
        check_measurable(distances)
        each, voters, classes = np.arange(len(rows)), self.y_[rows], len(self.classes_)
        strengths = np.ones(rows.shape)
        if self.by_distance_:  # 1/d as a share of the nearest one's, so d = 0 takes the whole vote.
            np.divide(distances[:, :1], distances, out=strengths, where=distances > 0)
        totals = class_totals(voters, strengths, classes)
        leaders = tied(totals, totals.max(axis=1, keepdims=True))
        if self.threshold_ is None:
            winners = voters[each, leaders[each[:, None], voters].argmax(axis=1)]
        else:
            winners = passes(totals, self.threshold_)
        return Vote(strengths, totals, leaders, winners)

    def explain(self, query: Any) -> Explanation:
        """Classify one query, and keep each step."""
        point = self._one_query(query)
        runs = batches(*self.X_.shape)
        distances = np.concatenate([minkowski(self.X_[run], point, self.p_) for run in runs])
        order = rank(distances)
        neighbors = order[None, : self.k_]
        vote = self.vote(neighbors, distances[neighbors])
        return describe(self, point, distances, order, tie_groups(np.sort(distances)), vote)

    def predict_grid(self, grid: PixelGrid) -> Integers | None:
        """For `decision_map`: the same answers as `predict_index`, a whole tile at a time."""
        from mlcore.models.fast.tiles import tiled_map  # It imports this file.

        return tiled_map(self, grid)
