"""What the k-d tree and the all-pairs searches share: scaling, and an allowance for rounding.

A rounded search may use a norm that is never longer than the real one. What it promises is its
floor, which is lowered by the most that rounding can have raised it. Ranking is not its job.
"""

import math
from abc import ABC, abstractmethod

import numpy as np

from mlcore.arrays import Indices, Matrix, Vector
from mlcore.models.fast.floats import TINY, Floats, Precision, gaps_between

FAR = 1000  # in units of the samples' usual spread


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
        self.p = p if p <= 64 else math.inf  # No norm is shorter than Chebyshev's.
        self.exponent = 1 if self.p == math.inf else self.p
        self.rounding = (X.shape[1] + 64) * float(np.finfo(precision).eps)
        self._store(X)

    def candidates(self, queries: Matrix, width: int, done: float) -> tuple[Indices, Vector]:
        """`width` rows for each query, and a distance that no other row is nearer than."""
        points = self._scaled(queries)
        with np.errstate(over="ignore"):
            rows, last = self._nearest(points, width + 1, done)
            floor = self._lowered(last, points) * self.unit - TINY
        return rows[:, :-1], np.minimum(floor, np.finfo(np.float64).max)

    def _scaled(self, X: Matrix) -> Floats:
        with np.errstate(over="ignore"):
            scaled = ((X - self.centre) * (1 / self.unit)).astype(self.precision, copy=False)
        return np.clip(scaled, -FAR, FAR, out=scaled)

    def _lowered(self, lengths: Vector, points: Floats) -> Vector:
        """Allow for rounded sums and coordinates. d^r obeys the triangle inequality."""
        limits, r = np.finfo(self.precision), min(self.p, 1)
        underflow = float(limits.tiny) ** (1 / max(self.exponent, 1))
        shift = 4 * float(limits.eps) * np.abs(points).max(axis=1).astype(np.float64) + underflow
        lowered = lengths**r * (1 - self.rounding) - points.shape[1] ** (r / self.p) * shift**r
        floor: Vector = np.maximum(lowered, 0) ** (1 / r)
        return floor

    @abstractmethod
    def _store(self, X: Matrix) -> None:
        """Keep the samples, scaled, in the form that the search needs."""

    @abstractmethod
    def _nearest(self, points: Floats, width: int, done: float) -> tuple[Indices, Vector]:
        """The `width` rows that seem nearest to each point, the farthest last, and its distance."""
