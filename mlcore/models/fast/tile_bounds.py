"""Bounds on the distance from a sample to all the pixels of a tile.

Every p-distance grows with the gap along each axis, also for p < 1. So the smallest gaps to a
tile's pixels give a lower bound, and the largest an upper one. The bounds are on distanceᵖ, a sum
of three terms: x's, y's, and one for all the features that are not plotted, which is the same at
every pixel. A tile's parts share their x terms by column and their y terms by row.

A "power" in these files is such a value of distanceᵖ.
"""

import math
from typing import NamedTuple

import numpy as np

from mlcore.arrays import Indices, Mask, Matrix
from mlcore.models.batches import batches
from mlcore.models.fast.axis_terms import Axis
from mlcore.models.fast.duplicates import among_first_copies
from mlcore.models.fast.floats import TINY, Floats, Precision, gaps_between, raise_to, widest_tie
from mlcore.models.knn import TIE, KNNClassifier, minkowski
from mlcore.models.pixel_grid import PixelGrid


class Parts(NamedTuple):
    """The parts of some tiles. Results are [part, sample], by row, then column, then tile."""

    candidates: Indices  # [tile, sample]
    rows: Indices  # [row, tile], counted in parts
    columns: Indices  # [column, tile]
    height: int  # of each part, in pixels
    width: int

    def positions(self, places: Indices) -> tuple[Indices, Indices]:
        """The rows and the columns of the parts at these places in a result."""
        shape = len(self.rows), len(self.columns), len(self.candidates)
        row, column, tile = np.unravel_index(places, shape)
        return self.rows[row, tile], self.columns[column, tile]


class TileBounds:
    """The samples that can be neighbours somewhere in the grid, and then a blank to pad with."""

    def __init__(self, model: KNNClassifier, grid: PixelGrid) -> None:
        X, k, p = model.X_, model.k_, model.p_
        self.k, longest_tie = k, widest_tie(TIE, len(X))
        xs = np.zeros(1) if grid.x_axis is None else grid.xs
        ys = np.zeros(1) if grid.y_axis is None else grid.ys
        projected = _projected(X, p, grid)
        first, last = np.array([[xs[0], ys[0], 0], [xs[-1], ys[-1], 0]])
        widest = np.maximum(gaps_between(projected, first), gaps_between(projected, last))
        narrowest = gaps_between(projected, np.clip(projected, first, last))
        reach = float(np.partition(minkowski(widest, 0, p), k - 1)[k - 1]) * longest_tie + TINY
        if reach > 1e307:
            raise OverflowError("The distances are too near the largest float to bound.")
        in_reach = minkowski(narrowest, 0, p) <= reach
        self.rows = np.flatnonzero(in_reach & among_first_copies(projected, k))
        self.classes = np.append(model.y_[self.rows], 0).astype(np.int8)

        # Dividing by a power of two is exact, and this one brings every gap below 1.
        kept = projected.T.take(self.rows, axis=1)
        extent = max(widest.T.take(self.rows, axis=1).max(), np.abs(kept).max() * 1e-300, TINY)
        unit = 2.0 ** math.frexp(extent)[1]
        if 8 < p <= 100:  # Below 256 is enough for float64, and fewer powers then underflow.
            unit /= 256

        # Powers above 100 underflow. There the distance is Chebyshev's, times at most 3^(1/p).
        self.exponent = p if p <= 100 else 1
        self.combine = np.add if p <= 100 else np.maximum
        self.dtype: Precision = np.float32 if 0.25 <= self.exponent <= 8 else np.float64
        limits = np.finfo(self.dtype)
        # Powers in a greater ratio than `tie_span` are never tied. In float64, a ratio of two is
        # within the share `rounding64` of the plain definition's.
        self.tie_span = longest_tie ** max(self.exponent, 1) * 3 ** (0 if p <= 100 else 1 / p)
        self.rounding64 = (32 + 2 * X.shape[1]) * math.ulp(1) * max(self.exponent, 1)
        self.sees_ties = not 100 < p < math.inf and self.rounding64 < TIE * self.exponent / 2
        # 128 is for rounding, and as much again for the class that `pixel_votes` writes in a power.
        self.margin = self.tie_span * (1 + 256 * float(limits.eps))
        self.underflow, self.underflow64 = (
            8 * max(float(np.finfo(dtype).tiny) ** min(p, 1), (TINY / unit) ** self.exponent)
            for dtype in (self.dtype, np.float64)
        )
        self.too_near = 1e6 * self.underflow / min(p, 1)  # Below this power, a vote is too low.
        with np.errstate(over="ignore"):
            self.top_vote = self.votes(np.array([self.too_near], self.dtype))[0]

        self.x, self.y, self.depth = (
            Axis(samples / unit, pixels / unit, self.exponent, self.dtype)
            for samples, pixels in zip(kept, (xs, ys, np.zeros(1)), strict=True)
        )
        self.is_slice = bool(kept[2].any())

    def at_pixels(self, parts: Parts, dtype: Precision) -> Floats:
        """The powers at parts of one pixel."""
        x = self.x.terms(parts.candidates, parts.columns, dtype)
        y = self.y.terms(parts.candidates, parts.rows, dtype)
        return self.summed(x, y, parts)

    def over_tiles(self, parts: Parts) -> tuple[Floats, Floats]:
        """The smallest and the largest power over each part."""
        near_x, far_x = self.x.term_range(parts.candidates, parts.columns, parts.width)
        near_y, far_y = self.y.term_range(parts.candidates, parts.rows, parts.height)
        return self.summed(near_x, near_y, parts), self.summed(far_x, far_y, parts)

    def widened(self, powers: Floats) -> Floats:
        """A sample whose computed power is above this is truly farther, and not tied."""
        return powers * self.margin + self.underflow

    def narrowed(self, powers: Floats) -> Floats:
        """A sample whose computed power is below this is truly nearer, and not tied."""
        return (powers - self.underflow) / self.margin

    def votes(self, powers: Floats, voting: Mask | bool = True) -> Floats:
        """1/distance. It is kept finite, and so too low from `top_vote` up. Overwrites `powers`."""
        powers += self.underflow
        if self.exponent == 3:
            np.cbrt(powers, out=powers)
        else:
            raise_to(powers, 1 / self.exponent)
        return np.divide(voting, powers, out=powers)

    def summed(self, by_column: Floats, by_row: Floats, parts: Parts) -> Floats:
        """Each part's powers, from its column's terms and its row's."""
        if self.is_slice:
            depths = self.depth.samples.take(parts.candidates).astype(by_row.dtype, copy=False)
            by_row = self.combine(by_row, raise_to(depths, self.exponent))
        powers: Floats = self.combine(by_row[:, None], by_column)
        return powers.reshape(-1, parts.candidates.shape[1])


def _projected(X: Matrix, p: float, grid: PixelGrid) -> Matrix:
    """Each sample's x, y and distance from the grid's plane."""
    projected = np.zeros((len(X), 3), order="F")
    for column, axis in enumerate((grid.x_axis, grid.y_axis)):
        if axis is not None:
            projected[:, column] = X[:, axis]
    if others := [f for f in range(X.shape[1]) if f not in (grid.x_axis, grid.y_axis)]:
        for run in batches(len(X), len(others)):
            projected[run, 2] = minkowski(X[run, others], grid.through[others], p)
    return projected
