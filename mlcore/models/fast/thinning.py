"""Shortens the lists that bounds on distance leave long, as they do for tiles far from the samples.

Across such a tile all the distances grow and shrink together. So this bounds each sample's lag: its
distanceᵖ less that of one near sample, the leader. Along an axis, |q − s|ᵖ − |q − leader|ᵖ only
rises or only falls, so its extremes are at the tile's edges; below p = 1 it also turns at the two
samples. A sample leaves the list if k others surely lag less, or if k earlier rows are level with
it to within rounding. `tied_votes` allows for the hair by which that can widen a gap in a chain.

Under Chebyshev, ties are exact and seldom chain, so it is enough that k earlier rows lag no more.
`tied_votes` then doubts any pixel that a missing link could change.
"""

from functools import reduce
from typing import NamedTuple

import numpy as np

from mlcore.arrays import Indices, Mask, Matrix
from mlcore.models.distance import gaps_between, raise_to
from mlcore.models.fast.axis import Axis
from mlcore.models.fast.tile_bounds import TileBounds

ROUNDING = 1e-13  # More than the error of a float64 gap to the power of 100.


class Span(NamedTuple):
    """The least and the greatest of something over each tile, as [tile, sample]."""

    low: Matrix
    high: Matrix


def contenders(
    bounds: TileBounds,
    shortlists: Indices,
    rows: Indices,
    columns: Indices,
    height: int,
    width: int,
) -> Mask:
    """Which entries of `shortlists`, as [tile, sample], may be neighbours in their tile."""
    k, blank = bounds.k, shortlists == len(bounds.rows)
    sides = [(bounds.x, columns, width), (bounds.y, rows, height)]
    if bounds.is_slice:
        sides.append((bounds.depth, rows, 1))
    terms = [_Term(*side, shortlists, bounds.exponent) for side in sides]
    near, far = (
        reduce(bounds.combine, ends) for ends in zip(*(t.span for t in terms), strict=True)
    )
    leader = np.arange(len(rows))[:, None], np.where(blank, np.inf, far).argmin(axis=1)[:, None]

    lags = [term.lag(leader) for term in terms]
    if bounds.combine is np.maximum:
        lags = [
            _behind_largest(term, lag, terms, leader) for term, lag in zip(terms, lags, strict=True)
        ]
    low, high = (reduce(bounds.combine, ends) for ends in zip(*lags, strict=True))
    low[blank] = high[blank] = np.inf

    kth = np.partition(high, k - 1)[:, k - 1 : k]
    kept: Mask = low <= kth + (far[leader] + np.abs(kth)) * (bounds.tie_span - 1) + bounds.fine_dust
    if bounds.sees_ties:
        hair = near * (bounds.blur / 8) - bounds.fine_dust
        inner, outer = high <= kth + hair, low >= kth - hair
        if bounds.combine is not np.maximum:
            inner = outer = inner & outer
        crowded = np.cumsum(inner, axis=1, dtype=np.int32) - inner >= k
        late, last = outer & crowded, (shortlists * ~crowded).max(axis=1, keepdims=True)
        # Copies stay or go together, since `tile_votes` counts on finding them all.
        kept &= ~late | (bounds.first.take(shortlists, mode="clip") <= last)
    return kept


class _Term:
    """One axis's part of distanceᵖ."""

    def __init__(
        self, axis: Axis, tiles: Indices, side: int, shortlists: Indices, p: float
    ) -> None:
        self.p, self.samples = p, axis.samples[:-1].take(shortlists, mode="clip")
        self.edges = axis.edges(tiles, side)[:, :, None]
        self.closest = np.clip(self.samples, *self.edges)
        self.at_edges = self._powers(self.edges, self.samples)
        near, far = self._powers(self.closest, self.samples), np.maximum(*self.at_edges)
        self.span = Span(near * (1 - ROUNDING), far * (1 + ROUNDING))

    def lag(self, leader: tuple[Indices, Indices]) -> Span:
        """This term less the leader's, which is exactly 0 where they have the same coordinate."""
        own, led = self.at_edges, self._powers(self.edges, self.samples[leader])
        if self.p < 1:
            turns = np.array(np.broadcast_arrays(*self.edges, self.closest, self.closest[leader]))
            own, led = self._powers(turns, self.samples), self._powers(turns, self.samples[leader])
        lags, doubt = own - led, (own + led) * (ROUNDING * (self.samples != self.samples[leader]))
        return Span((lags - doubt).min(axis=0), (lags + doubt).max(axis=0))

    def _powers(self, pixels: Matrix, samples: Matrix) -> Matrix:
        return np.asarray(raise_to(gaps_between(pixels, samples), self.p), np.float64)


def _behind_largest(
    term: _Term, lag: Span, terms: list[_Term], leader: tuple[Indices, Indices]
) -> Span:
    """For Chebyshev: this term less the largest of the leader's, whichever axis that is along."""
    others = [other.span for other in terms if other is not term]
    low = term.span.low - np.max([span.high[leader] for span in others], axis=0)
    high = term.span.high - np.max([span.low[leader] for span in others], axis=0)
    return Span(np.minimum(lag.low, low), np.minimum(lag.high, high))
