"""Quick ways to shortlist the samples near a query: a k-d tree, a matrix product, or a scan.

A screen may round, and may use a norm that is never longer than the real one. What it promises is
its floor, which is lowered by the most that rounding can have raised it. Ranking is not its job.
"""

import math
from abc import ABC, abstractmethod

import numpy as np
from scipy.spatial import cKDTree

from mlcore.arrays import Indices, Matrix, Vector
from mlcore.models.batches import batches
from mlcore.models.distance import Floats, Precision, gaps_between, raise_to
from mlcore.models.fast.selection import smallest
from mlcore.models.ranking import DUST
from mlcore.progress import report

FAR = 1000  # in units of the samples' usual spread


def screen_for(X: Matrix, k: int, p: float, precision: Precision) -> "Screen":
    """The screen that should be quickest on these samples."""
    few = np.sort(X[:: len(X) // 64 + 1], axis=0)
    centre, spreads = few[len(few) // 2], np.minimum(gaps_between(few[-1], few[0]), 1e304)
    unit = min(max(float(spreads.max() or gaps_between(X, centre).max()), 1e-304), 1e304)
    # A tree's work about doubles with each feature that matters, while a scan's grows with n.
    if _features_that_matter(spreads, len(X) / k) <= max(0.8 * math.log2(len(X)) - 4.8, 3):
        return Tree(X, centre, unit, max(p, 1), np.float64)  # Below p=1, distances only grow.
    if p == 2:
        return Product(X, centre, unit, p, precision)
    return Scan(X, centre, unit, p, precision if 1 <= p <= 8 or p == math.inf else np.float64)


def _features_that_matter(spreads: Vector, cells: float) -> int:
    """Cut the samples' box into this many cubes. How many features are over half a cube wide?"""
    logs = np.log2(np.sort(spreads[spreads > 0])[::-1])
    sides = (np.cumsum(logs) - math.log2(cells)) / np.arange(1, len(logs) + 1)
    return int(np.count_nonzero(logs > sides.max(initial=-math.inf) - 1))


class Screen(ABC):
    """Works on points that are centred, scaled and clipped, so that no sum of powers overflows.

    Clipping can only shorten a distance, so floors stay true.
    """

    def __init__(
        self, X: Matrix, centre: Vector, unit: float, p: float, precision: Precision
    ) -> None:
        self.count, self.centre, self.unit, self.precision = len(X), centre, unit, precision
        self.p = p if p <= 64 else math.inf  # No norm is shorter than Chebyshev's.
        self.exponent = 1 if self.p == math.inf else self.p
        self.rounding = (X.shape[1] + 64) * float(np.finfo(precision).eps)
        self._hold(X)

    def shortlists(self, queries: Matrix, width: int, done: float) -> tuple[Indices, Vector]:
        """`width` rows for each query, and a distance that no other row is nearer than."""
        points = self._scaled(queries)
        with np.errstate(over="ignore"):
            rows, last = self._nearest(points, width + 1, done)
            floor = self._lowered(last, points) * self.unit - DUST
        return rows[:, :-1], np.minimum(floor, np.finfo(np.float64).max)

    def _scaled(self, X: Matrix) -> Floats:
        scaled = np.empty(X.shape, self.precision)
        with np.errstate(over="ignore"):
            for run in batches(len(X), X.shape[1], 1 << 15):
                moved = X[run] - self.centre
                moved *= 1 / self.unit
                scaled[run] = moved
        return np.clip(scaled, -FAR, FAR, out=scaled)

    def _lowered(self, lengths: Vector, points: Floats) -> Vector:
        """Allow for rounded sums and coordinates. d^r obeys the triangle inequality."""
        limits, r = np.finfo(self.precision), min(self.p, 1)
        underflow = float(limits.tiny) ** (1 / max(self.exponent, 1))
        nudge = 4 * float(limits.eps) * np.abs(points).max(axis=1).astype(np.float64) + underflow
        lowered = lengths**r * (1 - self.rounding) - points.shape[1] ** (r / self.p) * nudge**r
        floor: Vector = np.maximum(lowered, 0) ** (1 / r)
        return floor

    @abstractmethod
    def _hold(self, X: Matrix) -> None:
        """Keep the samples, scaled, in the form that the search needs."""

    @abstractmethod
    def _nearest(self, points: Floats, width: int, done: float) -> tuple[Indices, Vector]:
        """The `width` rows that seem nearest to each point, the farthest last, and its distance."""


class Tree(Screen):
    """For few features."""

    def _hold(self, X: Matrix) -> None:
        self.tree = cKDTree(self._scaled(X), 32, compact_nodes=False, balanced_tree=False)

    def _nearest(self, points: Floats, width: int, done: float) -> tuple[Indices, Vector]:
        lengths, rows = self.tree.query(points, width, p=self.p)
        return np.asarray(rows), np.asarray(lengths)[:, -1]


class AllPairs(Screen):
    """Scores every pair of query and sample, but keeps only the best score in each group.

    The samples are dealt round into groups. The `width` nearest all lie in the `width` groups with
    the best scores, so only those groups' members are scored again and compared.
    """

    pairs: int  # how many to score in one step

    def _nearest(self, points: Floats, width: int, done: float) -> tuple[Indices, Vector]:
        groups = max(math.isqrt(self.count * width * (points.shape[1] + 16)) // 2, 2 * width, 2048)
        deals = batches(self.count, 1, groups if 2 * groups < self.count else self.count)
        rows, last = np.empty((len(points), width), dtype=np.intp), np.empty(len(points))
        runs = batches(len(points), deals[0].stop, self.pairs)
        # Fresh memory for each step would take as long to get as to fill.
        room = _aligned((min(len(deals), 2), runs[0].stop, deals[0].stop), self.precision)
        for run in runs:
            best = self._scores(points[run], deals[0], room[0, : run.stop - run.start])
            for deal in deals[1:]:
                report(done)
                own = np.s_[: len(best), : deal.stop - deal.start]
                np.minimum(best[own], self._scores(points[run], deal, room[1][own]), out=best[own])
            report(done)
            rows[run], last[run] = smallest(best, width)
        if len(deals) > 1:
            for run in batches(len(points), width * len(deals) * points.shape[1], 1 << 18):
                report(done)
                members = np.add.outer(rows[run], np.arange(0, self.count, groups))
                members = members.reshape(len(members), -1)
                scores = np.empty(members.shape, self.precision)
                self._scores(points[run], np.minimum(members, self.count - 1), scores)
                scores[members >= self.count] = np.inf
                chosen, worst = smallest(scores, width)
                rows[run] = np.take_along_axis(members, chosen, axis=1)
                last[run] = np.minimum(last[run], worst)
        return rows, np.maximum(last, 0) ** (1 / self.exponent)

    @abstractmethod
    def _scores(self, points: Floats, rows: slice | Indices, out: Floats) -> Floats:
        """Distanceᵖ from each point to a run of samples, or to its own line of `rows`."""


class Product(AllPairs):
    """For p=2: |x − q|² = |x|² − 2x·q + |q|², which is one matrix product for all pairs.

    Its rounding error is at most a small share of |x|² + |q|², so those are shrunk by that share.
    """

    def _hold(self, X: Matrix) -> None:
        # A wide product needs many queries at once, and a narrow one should stay in the cache.
        self.pairs = max(min(X.shape[1], 256) * min(self.count, 8192), 1 << 18)
        self.samples = np.empty((len(X), X.shape[1] + 2), self.precision)
        for run in batches(len(X), X.shape[1], 1 << 15):
            scaled = self._scaled(X[run])
            np.concatenate([scaled, *self._squares_and_ones(scaled)], 1, self.samples[run])

    def _nearest(self, points: Floats, width: int, done: float) -> tuple[Indices, Vector]:
        factors = np.concatenate([-2 * points, *self._squares_and_ones(points)[::-1]], axis=1)
        return super()._nearest(factors, width, done)

    def _scores(self, points: Floats, rows: slice | Indices, out: Floats) -> Floats:
        if isinstance(rows, slice):
            np.matmul(points, self.samples[rows].T, out=out)
        else:
            np.matmul(self.samples.take(rows, axis=0), points[:, :, None], out=out[:, :, None])
        return out

    def _squares_and_ones(self, vectors: Floats) -> tuple[Floats, Floats]:
        squares = np.einsum("ij,ij->i", vectors, vectors)[:, None] * (1 - 2 * self.rounding)
        return squares, np.ones_like(squares)


class Scan(AllPairs):
    """For any p: adds up |x − q|ᵖ, one feature at a time."""

    pairs = 1 << 16

    def _hold(self, X: Matrix) -> None:
        self.columns = np.ascontiguousarray(self._scaled(X).T)

    def _scores(self, points: Floats, rows: slice | Indices, out: Floats) -> Floats:
        combine = np.maximum if self.p == math.inf else np.add
        columns, gaps = self.columns[:, rows], _aligned(out.shape, self.precision)
        out.fill(0)
        with np.errstate():  # Also restores the buffer size, for this thread.
            np.setbufsize(256)  # numpy copies rows shorter than its buffer, which doubles the time.
            for column, values in zip(columns, points.T[:, :, None], strict=True):
                np.abs(np.subtract(column, values, out=gaps), out=gaps)
                combine(out, raise_to(gaps, self.exponent), out=out)
        return out


def _aligned(shape: tuple[int, ...], precision: Precision) -> Floats:
    """An empty array that starts on a cache line, where numpy's widest loops run a fifth faster."""
    spare = np.empty(math.prod(shape) + 16, precision)
    start = -spare.ctypes.data % 64 // spare.itemsize
    return spare[start : start + math.prod(shape)].reshape(shape)
