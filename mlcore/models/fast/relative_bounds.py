"""Shortens the lists that bounds on distance leave long, as they do for tiles far from the samples.

Across such a tile all the distances grow and shrink together. So this bounds each sample's excess:
its distanceᵖ less that of one near sample, the reference r. Along an axis, |q − s|ᵖ − |q − r|ᵖ only
rises or only falls, so its extremes are at the tile's edges; below p = 1 it also turns at the two
samples. A sample leaves the list if k others surely have less excess, or if k earlier rows have the
same to within rounding. `tied_pixels` allows for the little that this can widen a gap in a chain.

Under Chebyshev, ties are exact and seldom chain, so it is enough that k earlier rows have no more
excess. `tied_pixels` then leaves undecided any pixel that a missing link could change.
"""

from functools import reduce
from typing import NamedTuple

import numpy as np

from mlcore.arrays import Indices, Mask, Matrix
from mlcore.models.fast.axis_terms import Axis
from mlcore.models.fast.floats import gaps_between, raise_to
from mlcore.models.fast.tile_bounds import TileBounds

ROUNDING = 1e-13  # More than the error of a float64 gap to the power of 100.


class Span(NamedTuple):
    """The least and the greatest of something over each tile, as [tile, sample]."""

    low: Matrix
    high: Matrix


def relative_filter(
    bounds: TileBounds,
    candidates: Indices,
    rows: Indices,
    columns: Indices,
    height: int,
    width: int,
) -> Mask:
    """Which entries of `candidates`, as [tile, sample], may be neighbours in their tile."""
    k, blank = bounds.k, candidates == len(bounds.rows)
    sides = [(bounds.x, columns, width), (bounds.y, rows, height)]
    if bounds.is_slice:
        sides.append((bounds.depth, rows, 1))
    terms = [_Term(*side, candidates, bounds.exponent) for side in sides]
    near, far = (
        reduce(bounds.combine, ends) for ends in zip(*(t.span for t in terms), strict=True)
    )
    reference = np.arange(len(rows))[:, None], np.where(blank, np.inf, far).argmin(axis=1)[:, None]

    excesses = [term.excess(reference) for term in terms]
    if bounds.combine is np.maximum:
        excesses = [
            _over_largest(term, excess, terms, reference)
            for term, excess in zip(terms, excesses, strict=True)
        ]
    low, high = (reduce(bounds.combine, ends) for ends in zip(*excesses, strict=True))
    low[blank] = high[blank] = np.inf

    kth = np.partition(high, k - 1)[:, k - 1 : k]
    kept: Mask = (
        low <= kth + (far[reference] + np.abs(kth)) * (bounds.tie_span - 1) + bounds.underflow64
    )
    if bounds.sees_ties:
        tolerance = near * (bounds.rounding64 / 8) - bounds.underflow64
        inner, outer = high <= kth + tolerance, low >= kth - tolerance
        if bounds.combine is not np.maximum:
            inner = outer = inner & outer
        after_k = np.cumsum(inner, axis=1, dtype=np.int32) - inner >= k
        kept &= ~(outer & after_k)
    return kept


class _Term:
    """One axis's part of distanceᵖ."""

    def __init__(
        self, axis: Axis, tiles: Indices, side: int, candidates: Indices, p: float
    ) -> None:
        self.p, self.samples = p, axis.samples[:-1].take(candidates, mode="clip")
        self.edges = axis.edges(tiles, side)[:, :, None]
        self.closest = np.clip(self.samples, *self.edges)
        self.at_edges = self._powers(self.edges, self.samples)
        near, far = self._powers(self.closest, self.samples), np.maximum(*self.at_edges)
        self.span = Span(near * (1 - ROUNDING), far * (1 + ROUNDING))

    def excess(self, reference: tuple[Indices, Indices]) -> Span:
        """This term less the reference's, which is exactly 0 where they share a coordinate."""
        own, base = self.at_edges, self._powers(self.edges, self.samples[reference])
        if self.p < 1:
            turns = np.array(
                np.broadcast_arrays(*self.edges, self.closest, self.closest[reference])
            )
            own = self._powers(turns, self.samples)
            base = self._powers(turns, self.samples[reference])
        excesses = own - base
        error = (own + base) * np.where(self.samples == self.samples[reference], 0, ROUNDING)
        return Span((excesses - error).min(axis=0), (excesses + error).max(axis=0))

    def _powers(self, pixels: Matrix, samples: Matrix) -> Matrix:
        return np.asarray(raise_to(gaps_between(pixels, samples), self.p), np.float64)


def _over_largest(
    term: _Term, excess: Span, terms: list[_Term], reference: tuple[Indices, Indices]
) -> Span:
    """For Chebyshev: this term less the reference's largest, whichever axis that is along."""
    others = [other.span for other in terms if other is not term]
    low = term.span.low - np.max([span.high[reference] for span in others], axis=0)
    high = term.span.high - np.max([span.low[reference] for span in others], axis=0)
    return Span(np.minimum(excess.low, low), np.minimum(excess.high, high))
