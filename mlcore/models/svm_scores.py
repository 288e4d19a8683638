"""What a fitted scikit-learn `SVC` computes, written out.

Each pair of classes has a score, which sums over that pair's support vectors xᵢ:

    f(x) = Σ αᵢ yᵢ K(xᵢ, x) + b

Here yᵢ is −1 in the pair's first class and +1 in its second. The pair votes for the first class
if f(x) < 0, and otherwise for the second. The first class with the most votes is predicted.
"""

from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from mlcore.arrays import Indices, Matrix, Vector

KERNELS = ("linear", "poly", "rbf")
EPSILON = float(np.finfo(float).eps)


class Pair(NamedTuple):
    first: int  # These two are places in `classes_`.
    second: int
    vectors: Indices  # places in `support_vectors_`
    weights: Vector  # αᵢ yᵢ
    intercept: float


class Machine:
    """A fitted SVC's support vectors, kernel and pairs of classes.

    The linear kernel is held as (γ u·v + offset)^degree, with γ = 1, offset = 0 and degree = 1.
    """

    def __init__(self, svc: Any) -> None:
        self.vectors: Matrix = svc.support_vectors_
        self.classes = len(svc.classes_)
        self.radial = svc.kernel == "rbf"
        linear = svc.kernel == "linear"
        # With gamma="scale", scikit-learn keeps the number nowhere else.
        self.gamma = 1.0 if linear else float(svc._gamma)
        self.offset, self.degree = (0.0, 1) if linear else (float(svc.coef0), int(svc.degree))

        sign = 1 if self.classes == 2 else -1  # With more classes, its scores favour the first.
        self._weights = sign * svc.dual_coef_  # [other class, vector]
        self._intercepts = sign * svc.intercept_
        self._of_class = np.split(np.arange(len(self.vectors)), np.cumsum(svc.n_support_)[:-1])
        pairs = combinations(range(self.classes), 2)
        self.pairs = [self._pair(*two, b) for two, b in zip(pairs, self._intercepts, strict=True)]
        self._first, self._second = np.triu_indices(self.classes, 1)

    def _pair(self, first: int, second: int, intercept: float) -> Pair:
        ours, theirs = self._of_class[first], self._of_class[second]
        weights = np.concatenate([self._weights[second - 1, ours], self._weights[first, theirs]])
        used = weights != 0
        vectors = np.concatenate([ours, theirs])[used]
        return Pair(first, second, vectors, weights[used], float(intercept))

    def kernel(self, point: Vector) -> Vector:
        """K(xᵢ, point) for every support vector."""
        with np.errstate(all="ignore"):
            if self.radial:
                squares: Vector = ((self.vectors - point) ** 2).sum(axis=1)
                return np.exp(-self.gamma * squares)
            return np.asarray((self.gamma * (self.vectors @ point) + self.offset) ** self.degree)

    def scores(self, kernels: Matrix) -> Matrix:
        """[pair, point], from the [vector, point] values of the kernel."""
        with np.errstate(all="ignore"):
            sums = np.stack([self._weights[:, own] @ kernels[own] for own in self._of_class])
            both = sums[self._first, self._second - 1] + sums[self._second, self._first]
            return np.asarray(both + self._intercepts[:, None])

    def votes(self, scores: Matrix) -> Indices:
        """[class, point], from [pair, point] scores."""
        winners = np.where(scores < 0, self._first[:, None], self._second[:, None])
        points = scores.shape[1]
        cells = (winners * points + np.arange(points)).ravel()
        return np.bincount(cells, minlength=self.classes * points).reshape(self.classes, points)

    def leads(self, scores: Matrix, winners: Indices) -> Matrix:
        """[pair, point]: how far each score favours the point's winner, or ∞ if it is not in it."""
        first, second = self._first[:, None] == winners, self._second[:, None] == winners
        return np.where(second, scores, np.where(first, -scores, np.inf))
