"""What the k-d tree and the all-pairs searches share: scaling, and an allowance for rounding.

A rounded search may use a norm that is never longer than the real one. What it promises is its
floor, which is lowered by the most that rounding can have raised it. Ranking is not its job.
"""

import math
from abc import ABC, abstractmethod

import numpy as np

from mlcore.arrays import Indices, Matrix, Vector
from mlcore.models.fast.floats import TINY, Floats, Precision, gaps_between, raise_to

FAR = 1000  # in units of the samples' usual spread
LARGEST_P = 64  # Higher powers of such lengths overflow.


def centre_and_spreads(X: Matrix) -> tuple[Vector, Vector]:
    """Each feature's median and range, in up to 64 of the rows."""
    few = np.sort(X[:: len(X) // 64 + 1], axis=0)
    return few[len(few) // 2], np.minimum(gaps_between(few[-1], few[0]), 1e304)


class RoundedSearch(ABC):
    """Works on points that are centred, scaled and clipped, so that no sum of powers overflows.

    Clipping can only shorten a distance, so floors stay true.
    """

    def __init__(self, X: Matrix, p: float, precision: Precision) -> None:
        self.count, self.precision = len(X), precision
        self.centre, spreads = centre_and_spreads(X)
        widest = float(spreads.max() or gaps_between(X, self.centre).max())
        self.unit = min(max(widest, 1e-304), 1e304)
        self.p = p if p <= LARGEST_P else math.inf  # No norm is shorter than Chebyshev's.
        self.exponent = 1 if self.p == math.inf else self.p
        self.rounding = (X.shape[1] + 64) * float(np.finfo(precision).eps)
        self._store(X)

    def candidates(self, queries: Matrix, width: int, done: float) -> tuple[Indices, Vector]:
        """`width` rows for each query, and a distance that no other row is nearer than."""
        points = self._scaled(queries)
        with np.errstate(over="ignore"):
            rows, lengths = self._nearest(points, width + 1, done)
            return rows[:, :-1], self._lowered(lengths[:, -1:], self._shift(points))[:, 0]

    def ranges(self, queries: Matrix, width: int, done: float) -> tuple[Indices, Matrix, Matrix]:
        """The same rows, with the least and the greatest that each one's distance can be.

        The least end with the floor. It is for p from 1 up, and only in the real norm.
        """
        points = self._scaled(queries)
        with np.errstate(over="ignore"):
            rows, lengths = self._nearest(points, width + 1, done)
            rows, shift = rows[:, :-1], self._shift(points)
            high = self._greatest(lengths[:, :-1], points, rows) * (1 + self.rounding) + shift
            high[high[:, -1] + np.abs(points).max(axis=1) >= FAR] = np.inf  # It may be clipped.
            return rows, self._lowered(lengths, shift), high * self.unit + TINY

    def _scaled(self, X: Matrix) -> Floats:
        with np.errstate(over="ignore"):
            scaled = ((X - self.centre) * (1 / self.unit)).astype(self.precision, copy=False)
        return np.clip(scaled, -FAR, FAR, out=scaled)

    def _shift(self, points: Floats) -> Matrix:
        """How far rounded coordinates can move each point's d^r, with r = min(p, 1)."""
        limits = np.finfo(self.precision)
        underflow = float(limits.tiny) ** (1 / max(self.exponent, 1))
        largest = np.abs(points).max(axis=1, keepdims=True).astype(np.float64)
        each: Matrix = 4 * float(limits.eps) * largest + underflow
        return np.asarray(each ** min(self.p, 1) * points.shape[1] ** min(1 / self.p, 1))

    def _lowered(self, lengths: Matrix, shift: Matrix) -> Matrix:
        """Allow for rounding, in the samples' own units. d^r obeys the triangle inequality."""
        r = min(self.p, 1)
        lowered = np.maximum(raise_to(lengths.copy(), r) * (1 - self.rounding) - shift, 0)
        floor: Matrix = raise_to(lowered, 1 / r) * self.unit - TINY
        return np.minimum(floor, np.finfo(np.float64).max)

    def _greatest(self, lengths: Matrix, points: Floats, rows: Indices) -> Matrix:
        """Undo anything that `_nearest` took off these lengths."""
        return lengths

    @abstractmethod
    def _store(self, X: Matrix) -> None:
        """Keep the samples, scaled, in the form that the search needs."""

    @abstractmethod
    def _nearest(self, points: Floats, width: int, done: float) -> tuple[Indices, Matrix]:
        """The `width` rows that seem nearest to each point, in order, and their distances.

        The last distance may be given too low, and no row outside the list seems nearer than it.
        """
