"""Decides the vote for whole tiles, where each distance is known only to lie between two bounds.

A sample may be a neighbour unless k others are surely nearer. It surely is one if all but k are
surely farther. That bounds each class's total, and a tile is won when one class's worst total
beats every other's best.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlcore.arrays import Mask
from mlcore.models.fast.floats import Floats, as_bits
from mlcore.models.fast.tile_bounds import Parts, TileBounds
from mlcore.models.fast.tile_lists import Kept
from mlcore.models.knn import TIE, KNNClassifier
from mlcore.models.pixel_grid import UNSURE, Integers

CLOSE = 1e-4  # A weighted win by less than this share is left to the plain definition.


def contenders(worst: NDArray[Any], best: NDArray[Any], threshold: float | None) -> Mask:
    """The classes that may win, given their least and greatest totals as [class, place]."""
    if threshold is None:
        return np.asarray(best >= worst.max(axis=0))
    # The second class passes where v₁ / (v₀ + v₁) > t, that is, where v₁(1 − t) > v₀t.
    t = np.float64(threshold / (1 - TIE))
    with np.errstate(invalid="ignore"):  # An infinite vote times 0 rules out no class.
        first_loses = best[0] * t < worst[1] * (1 - t - 1e-15)
        second_loses = best[1] * (1 - t + 1e-15) < worst[0] * t
    return ~np.array([first_loses, second_loses])


def past_rounding(
    worst: Floats, best: Floats, terms: int, nearest: Floats, bounds: TileBounds
) -> tuple[Floats, Floats]:
    """Totals that still hold though they are rounded sums of so many `bounds.votes`.

    `nearest` is each place's least power, which tells whether any of its votes can be too low.
    """
    error = CLOSE + 2 * terms * float(np.finfo(bounds.dtype).eps)
    share = bounds.margin ** (-1 / bounds.exponent) * (1 - error)
    best = best + 1e-30  # Votes can underflow.
    top = np.where(nearest > bounds.too_near, np.finfo(bounds.dtype).max, bounds.top_vote)
    best[best >= top] = np.inf
    return np.minimum(worst, top) * share, best


def tile_winners(parts: Parts, bounds: TileBounds, model: KNNClassifier) -> tuple[Integers, Kept]:
    """Each part's winner or UNSURE, and the samples that may be neighbours there."""
    k, width = bounds.k, parts.candidates.shape[1]
    countable = width <= 8 * (k + 10)  # The parts of a longer list are still too long to count.
    near, far = bounds.over_tiles(parts)
    ranked = far.copy() if countable else far
    as_bits(ranked).partition(k - 1)
    maybe = near <= bounds.widened(ranked[:, k - 1 : k])

    classes = bounds.classes.take(parts.candidates)
    members = members_of(classes, len(model.classes_))
    counts = _counts(maybe, members)
    lengths, winners = counts.sum(axis=0, dtype=counts.dtype), only_class(counts > 0)
    kept = Kept(parts.candidates, maybe, lengths.astype(np.intp))
    # Counting saves time only where a good part of the list is sure to vote.
    mixed = winners == UNSURE
    short = mixed & (kept.lengths <= 2 * k + 20)
    if not countable or 2 * np.count_nonzero(short) <= np.count_nonzero(mixed):
        return winners, kept

    ascending = np.sort(as_bits(near)).view(near.dtype)
    sure = far < bounds.narrowed(ascending[:, k : k + 1])
    if model.by_distance_:
        with np.errstate(over="ignore"):
            worst = _sums(bounds.votes(far, sure), members)
            best = _sums(bounds.votes(near, maybe), members)
        totals = past_rounding(worst, best, width, ascending[:, 0], bounds)
        may_win = contenders(*totals, model.threshold_)
    else:
        fewest, most = _equal_totals(_counts(sure, members), counts, k)
        may_win = contenders(fewest, most, model.threshold_)
        if model.threshold_ is None:
            _break_ties(may_win, fewest, most, near, far, classes, bounds)
    return np.maximum(winners, only_class(may_win)), kept


def members_of(classes: Integers, count: int) -> Mask:
    """Which entries are of each class, along a new first axis."""
    return np.asarray(classes == np.arange(count, dtype=np.int8)[:, None, None])


def _counts(marked: Mask, members: Mask) -> Integers:
    """Count a [part, sample] mask as [class, part], as bits. Lists are padded to whole bytes."""

    def words(mask: Mask) -> NDArray[Any]:
        packed = np.packbits(mask).view(f"u{math.gcd(members.shape[2], 64) // 8}")
        return packed.reshape(-1, members.shape[1], members.shape[2] // 8 // packed.itemsize)

    by_part, by_class = (words(mask).transpose(2, 0, 1).copy() for mask in (marked, members))
    counts = np.bitwise_count(by_part[:, None] & by_class[:, :, None]).view(np.int8)
    narrow = np.min_scalar_type(-members.shape[2])  # The blank is never marked.
    return np.asarray(counts.sum(axis=0, dtype=narrow)).reshape(len(members), -1)


def _sums(table: Floats, members: Mask) -> Floats:
    """Add up a [part, sample] table as [class, part]. A tile's parts share its `members`."""
    by_tile = table.reshape(-1, *members.shape[1:])
    sums = by_tile.swapaxes(0, 1) @ members.astype(table.dtype).transpose(1, 2, 0)
    return np.ascontiguousarray(sums.T).reshape(len(members), -1)


def _equal_totals(sure: Integers, maybe: Integers, k: int) -> tuple[Integers, Integers]:
    """Each class's worst and best total when every vote counts 1."""
    # Exactly k vote, so what the other classes can take limits what is left for this one.
    worst = np.maximum(sure, maybe + (k - maybe.sum(axis=0, dtype=maybe.dtype)))
    best = np.minimum(maybe, sure + (k - sure.sum(axis=0, dtype=sure.dtype)))
    return worst, best


def _break_ties(
    may_win: Mask,
    worst: Integers,
    best: Integers,
    near: Floats,
    far: Floats,
    classes: Integers,
    bounds: TileBounds,
) -> None:
    """Where no class can pass the leaders, rule out those with no sample as near as theirs."""
    top = worst.max(axis=0)
    level = np.flatnonzero((best.max(axis=0) == top) & (may_win.sum(axis=0, dtype=np.int8) > 1))
    if len(level):
        # These arrays are [sample, part].
        near, far = (table.take(level, axis=0).T.copy() for table in (near, far))
        members = members_of(classes.T.take(level % len(classes), axis=1), len(may_win))
        leading = (members & (worst == top).take(level, axis=1)[:, None]).any(axis=0)
        to_beat = np.where(leading, far, np.inf).min(axis=0)
        may_win[:, level] &= (members & (near <= bounds.widened(to_beat))).any(axis=1)


def only_class(may_win: Mask) -> Integers:
    """For a mask by [class, place]: the one class that is marked, or UNSURE."""
    marks, codes = may_win.view(np.int8), np.arange(len(may_win), dtype=np.int8)[:, None]
    winners: Integers = (marks * codes).max(axis=0)
    winners[marks.sum(axis=0, dtype=np.int8) != 1] = UNSURE
    return winners
