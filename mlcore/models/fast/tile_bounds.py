"""Bounds on the distance from a sample to all the pixels of a tile.

Every p-distance grows with the gap along each axis, also for p < 1. So the smallest gaps to a
tile's pixels give a lower bound, and the largest an upper one. The bounds are on distanceᵖ, a sum
of three terms: x's, y's, and one for all the features that are not plotted, which is the same at
every pixel. A tile's parts share their x terms by column and their y terms by row.

Beside a group of samples, their distances grow and shrink together, and such bounds overlap more
than they need to. For p ≥ 1, one sample's term less another's only rises or only falls along an
axis. So a sample that is nearer than another at a tile's four corners is nearer all over it. To
rank them it is enough to bound the corners, after adding to each whatever evens them out: a tilt.
"""

import math
from typing import NamedTuple

import numpy as np

from mlcore.arrays import Indices, Mask, Matrix
from mlcore.models.batches import batches
from mlcore.models.distance import Floats, Precision, gaps_between, minkowski, raise_to
from mlcore.models.fast.axis import Axis, ends
from mlcore.models.fast.ballots import Integers
from mlcore.models.fast.copies import copies
from mlcore.models.fast.plane import Plane
from mlcore.models.ranking import DUST, TIE, widest_tie


class Parts(NamedTuple):
    """The parts of some tiles. Results are [part, sample], by row, then column, then tile."""

    shortlists: Indices  # [tile, sample]
    rows: Indices  # [row, tile], counted in parts
    columns: Indices  # [column, tile]
    height: int  # of each part, in pixels
    width: int

    def positions(self, places: Indices) -> tuple[Indices, Indices]:
        """The rows and the columns of the parts at these places in a result."""
        tiles = len(self.shortlists)
        row = places // self.columns.size
        within = places - row * self.columns.size
        tile = within - within // tiles * tiles
        return self.rows.take(row * tiles + tile), self.columns.take(within)


class TileBounds:
    """The samples that can be neighbours somewhere in the plane, and then a blank to pad with."""

    def __init__(self, X: Matrix, k: int, p: float, plane: Plane) -> None:
        self.k = k
        xs = np.zeros(1) if plane.x_axis is None else plane.xs
        ys = np.zeros(1) if plane.y_axis is None else plane.ys
        folded = _folded(X, p, plane)
        first, last = np.array([[xs[0], ys[0], 0], [xs[-1], ys[-1], 0]])
        widest = np.maximum(gaps_between(folded, first), gaps_between(folded, last))
        narrowest = gaps_between(folded, np.clip(folded, first, last))
        reach = float(np.partition(minkowski(widest, p), k - 1)[k - 1]) * widest_tie(len(X)) + DUST
        if reach > 1e307:
            raise OverflowError("The distances are too near the largest float to bound.")
        original, before, after = copies(folded)
        self.rows = np.flatnonzero((minkowski(narrowest, p) <= reach) & (before < k))
        self.first = (
            np.searchsorted(self.rows, original[self.rows])
            if before.any()
            else np.arange(len(self.rows))
        )
        self.before = np.append(before[self.rows], 0)
        self.has_copies = bool(self.before.any())
        self.after = np.append(np.minimum(after, k - 1 - before)[self.rows], 0)

        # Dividing by a power of two is exact, and this one brings every gap below 1.
        kept = folded.T.take(self.rows, axis=1)
        extent = max(widest.T.take(self.rows, axis=1).max(), np.abs(kept).max() * 1e-300, DUST)
        unit = 2.0 ** math.frexp(extent)[1]

        # Powers above 100 underflow. There the distance is Chebyshev's, times at most 3^(1/p).
        self.exponent = p if p <= 100 else 1
        self.combine = np.add if p <= 100 else np.maximum
        self.dtype: Precision = np.float32 if 0.25 <= self.exponent <= 8 else np.float64
        limits = np.finfo(self.dtype)
        # Powers in a greater ratio than `tie_span` are never tied. In float64, a ratio of two is
        # within the share `blur` of the plain definition's.
        self.tie_span = widest_tie(len(X)) ** max(self.exponent, 1) * 3 ** (
            0 if p <= 100 else 1 / p
        )
        self.blur = (32 + 2 * X.shape[1]) * math.ulp(1) * max(self.exponent, 1)
        self.sees_ties = not 100 < p < math.inf and self.blur < TIE * self.exponent / 2
        # 128 is for rounding, and as much again for the class that `pixel_votes` writes in a power.
        self.stretch = self.tie_span * (1 + 256 * float(limits.eps))
        self.dust, self.fine_dust = (
            8 * max(float(np.finfo(dtype).tiny) ** min(p, 1), (DUST / unit) ** self.exponent)
            for dtype in (self.dtype, np.float64)
        )
        with np.errstate(over="ignore"):
            self.top_vote = self.votes(np.array([1e6 * self.dust / min(p, 1)], self.dtype))[0]

        self.x, self.y, self.depth = (
            Axis(samples / unit, pixels / unit, self.exponent, self.dtype)
            for samples, pixels in zip(kept, (xs, ys, np.zeros(1)), strict=True)
        )
        self.tilts = 1 <= p <= 8
        self.is_slice = bool(kept[2].any())

    def at_pixels(self, parts: Parts, dtype: Precision) -> Floats:
        """The powers at parts of one pixel."""
        x = self.x.terms(parts.shortlists, parts.columns, dtype)
        y = self.y.terms(parts.shortlists, parts.rows, dtype)
        return self._summed(x, y, parts)

    def over_tiles(self, parts: Parts) -> tuple[Floats, Floats]:
        """The smallest and the largest power over each part."""
        near_x, far_x = self.x.term_range(parts.shortlists, parts.columns, parts.width)
        near_y, far_y = self.y.term_range(parts.shortlists, parts.rows, parts.height)
        return self._summed(near_x, near_y, parts), self._summed(far_x, far_y, parts)

    def tilted(self, parts: Parts) -> tuple[Floats, Floats]:
        """Bounds that rank the samples as `over_tiles` does, more tightly, but measure nothing."""
        xs = self.x.terms(parts.shortlists, ends(parts.columns, parts.width), self.dtype)
        ys = self.y.terms(parts.shortlists, ends(parts.rows, parts.height), self.dtype)
        outer = (0, 1), (0, -1)  # The whole tile's edges.
        corners = self._summed(xs[outer], ys[outer], parts)
        as_bits(corners).partition(self.k - 1)
        heights = np.einsum("ij->i", corners[:, : self.k]).reshape(2, 2, -1, 1) / (2 * self.k)
        for terms, edges in (xs, heights[0] + heights[1]), (ys, heights[:, 0] + heights[:, 1]):
            terms += ((np.maximum(*edges) - edges) / terms.shape[1])[:, None]
        near = self._summed(np.minimum(*xs), np.minimum(*ys), parts)
        return near, self._summed(np.maximum(*xs), np.maximum(*ys), parts)

    def widened(self, powers: Floats) -> Floats:
        """A sample whose computed power is above this is truly farther, and not tied."""
        return powers * self.stretch + self.dust

    def narrowed(self, powers: Floats) -> Floats:
        """A sample whose computed power is below this is truly nearer, and not tied."""
        return (powers - self.dust) / self.stretch

    def votes(self, powers: Floats, voting: Mask | bool = True) -> Floats:
        """1/distance. It is kept finite, and so too low from `top_vote` up. Spoils `powers`."""
        powers += self.dust
        if self.exponent == 3:
            np.cbrt(powers, out=powers)
        else:
            raise_to(powers, 1 / self.exponent)
        return np.divide(voting, powers, out=powers)

    def _summed(self, by_column: Floats, by_row: Floats, parts: Parts) -> Floats:
        if self.is_slice:
            depths = self.depth.samples.take(parts.shortlists).astype(by_row.dtype, copy=False)
            by_row = self.combine(by_row, raise_to(depths, self.exponent))
        powers: Floats = self.combine(by_row[:, None], by_column)
        return powers.reshape(-1, parts.shortlists.shape[1])


def as_bits(powers: Floats) -> Integers:
    """Floats from 0 up are in the same order as their bits, and integers are sorted sooner."""
    return powers.view(f"i{powers.itemsize}")


def _folded(X: Matrix, p: float, plane: Plane) -> Matrix:
    """Each sample's x, y and distance from the plane."""
    folded = np.zeros((len(X), 3), order="F")
    for column, axis in enumerate((plane.x_axis, plane.y_axis)):
        if axis is not None:
            folded[:, column] = X[:, axis]
    if others := [f for f in range(X.shape[1]) if f not in (plane.x_axis, plane.y_axis)]:
        for run in batches(len(X), len(others)):
            folded[run, 2] = minkowski(gaps_between(X[run, others], plane.through[others]), p)
    return folded
