"""Proposes candidates by scoring every pair of query and sample, where many features matter."""

import math
from abc import abstractmethod

import numpy as np

from mlcore.arrays import Indices, Matrix
from mlcore.models.batches import batches
from mlcore.models.fast.floats import Floats, as_bits, raise_to
from mlcore.models.fast.rounded_search import RoundedSearch
from mlcore.progress import report

FEW = 8  # Up to this many passes for the minimum take less time than one partition.
SPARE = 2  # columns, so that the bits that a partition ignores seldom lower the last score


class AllPairs(RoundedSearch):
    """Scores every pair of query and sample, but keeps only the best score in each group.

    Sample i is in group i mod `groups`. The `width` nearest all lie in the `width` groups with the
    best scores, so only those groups' members are scored again and compared.
    """

    pairs: int  # how many to score in one step

    def _nearest(self, points: Floats, width: int, done: float) -> tuple[Indices, Matrix]:
        groups = max(math.isqrt(self.count * width * (points.shape[1] + 16)) // 2, 2 * width, 2048)
        blocks = batches(self.count, 1, groups if 2 * groups < self.count else self.count)
        powers = np.empty((len(points), width))
        rows = np.empty(powers.shape, dtype=np.intp)
        runs = batches(len(points), blocks[0].stop, self.pairs)
        # Fresh memory for each step would take as long to get as to fill.
        buffer = np.empty((min(len(blocks), 2), runs[0].stop, blocks[0].stop), self.precision)
        for run in runs:
            best = self._scores(points[run], blocks[0], buffer[0, : run.stop - run.start])
            for block in blocks[1:]:
                report(done)
                own = np.s_[: len(best), : block.stop - block.start]
                np.minimum(
                    best[own], self._scores(points[run], block, buffer[1][own]), out=best[own]
                )
            report(done)
            rows[run], powers[run] = _smallest(best, width)
        if len(blocks) > 1:
            for run in batches(len(points), width * len(blocks) * points.shape[1], 1 << 18):
                report(done)
                members = np.add.outer(rows[run], np.arange(0, self.count, groups))
                members = members.reshape(len(members), -1)
                scores = np.empty(members.shape, self.precision)
                self._scores(points[run], np.minimum(members, self.count - 1), scores)
                scores[members >= self.count] = np.inf
                other_groups = powers[run, -1].copy()
                chosen, powers[run] = _smallest(scores, width)
                rows[run] = np.take_along_axis(members, chosen, axis=1)
                powers[run, -1] = np.minimum(powers[run, -1], other_groups)
        return rows, np.maximum(powers, 0) ** (1 / self.exponent)

    @abstractmethod
    def _scores(self, points: Floats, rows: slice | Indices, out: Floats) -> Floats:
        """Distanceᵖ from each point to a run of samples, or to its own line of `rows`."""


class MatrixProduct(AllPairs):
    """For p=2: |x − q|² = |x|² − 2x·q + |q|², which is one matrix product for all pairs.

    Its rounding error is at most a small share of |x|² + |q|², so those are shrunk by that share.
    """

    def _store(self, X: Matrix) -> None:
        # A wide product needs many queries at once, and a narrow one should stay in the cache.
        self.pairs = max(min(X.shape[1], 256) * min(self.count, 8192), 1 << 18)
        self.samples = np.empty((len(X), X.shape[1] + 2), self.precision)
        for run in batches(len(X), X.shape[1], 1 << 15):
            scaled = self._scaled(X[run])
            np.concatenate([scaled, *self._squares_and_ones(scaled)], 1, self.samples[run])

    def _nearest(self, points: Floats, width: int, done: float) -> tuple[Indices, Matrix]:
        return super()._nearest(self._factors(points), width, done)

    def squares(self, points: Floats, out: Floats) -> Floats:
        """From scaled points to every sample. None is above the true |x − q|²."""
        return self._scores(self._factors(points), slice(None), out)

    def _greatest(self, lengths: Matrix, points: Floats, rows: Indices) -> Matrix:
        squares = self.samples[:, -2][rows].max(axis=1) + np.einsum("ij,ij->i", points, points)
        return np.asarray(np.sqrt(lengths**2 + 3.5 * self.rounding * squares[:, None]))

    def _factors(self, points: Floats) -> Floats:
        return np.concatenate([-2 * points, *self._squares_and_ones(points)[::-1]], axis=1)

    def _scores(self, points: Floats, rows: slice | Indices, out: Floats) -> Floats:
        if isinstance(rows, slice):
            np.matmul(points, self.samples[rows].T, out=out)
        else:
            np.matmul(self.samples.take(rows, axis=0), points[:, :, None], out=out[:, :, None])
        return out

    def _squares_and_ones(self, vectors: Floats) -> tuple[Floats, Floats]:
        squares = np.einsum("ij,ij->i", vectors, vectors)[:, None] * (1 - 2 * self.rounding)
        return squares, np.ones_like(squares)


class FeatureScan(AllPairs):
    """For any p: adds up |x − q|ᵖ, one feature at a time."""

    pairs = 1 << 16

    def _store(self, X: Matrix) -> None:
        self.columns = np.ascontiguousarray(self._scaled(X).T)

    def _scores(self, points: Floats, rows: slice | Indices, out: Floats) -> Floats:
        combine = np.maximum if self.p == math.inf else np.add
        columns, gaps = self.columns[:, rows], np.empty(out.shape, self.precision)
        out.fill(0)
        with np.errstate():  # Also restores the buffer size, for this thread.
            np.setbufsize(256)  # numpy copies rows shorter than its buffer, which doubles the time.
            for column, values in zip(columns, points.T[:, :, None], strict=True):
                np.abs(np.subtract(column, values, out=gaps), out=gaps)
                combine(out, raise_to(gaps, self.exponent), out=out)
        return out


def _smallest(scores: Floats, width: int) -> tuple[Indices, Floats]:
    """Each row's `width` smallest columns in order, and their scores. Overwrites `scores`.

    The last score may be lowered, and is a floor for all other columns. Negative ones count as 0.
    """
    starts = np.arange(0, scores.size, scores.shape[1])
    if width > FEW:
        return _partitioned(scores, width, starts[:, None])
    flat, shape = scores.reshape(-1), (width, len(scores))
    columns, least = np.empty(shape, dtype=np.intp), np.empty(shape, scores.dtype)
    for place in range(width):
        cells = starts + scores.argmin(axis=1, out=columns[place])
        least[place], flat[cells] = flat[cells], np.inf
    return columns.T, least.T


def _partitioned(scores: Floats, width: int, starts: Indices) -> tuple[Indices, Floats]:
    """With its column written over each score's last bits, this is quicker than `argpartition`."""
    count, last_bits = scores.shape[1], (1 << scores.shape[1].bit_length()) - 1
    taken, keys = min(width + SPARE, count), as_bits(scores) & ~last_bits
    keys |= np.arange(count, dtype=keys.dtype)
    keys.partition(taken - 1)
    cells = starts + (keys[:, :taken] & last_bits)
    order = np.argsort(scores.take(cells))[:, :width] + np.arange(0, cells.size, taken)[:, None]
    cells = cells.take(order)
    least = scores.take(cells)
    least[:, -1] = np.minimum(least[:, -1], (keys[:, taken - 1] & ~last_bits).view(scores.dtype))
    return cells - starts, least
