"""Calls the vote for whole tiles, where each distance is known only to lie between two bounds.

A sample may be a neighbour unless k others are surely nearer. It surely is one if all but k are
surely farther. That bounds each class's total, and a tile is won when one class's worst total
beats every other's best.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlcore.arrays import Mask
from mlcore.models.distance import Floats
from mlcore.models.fast.ballots import Ballots, Integers, members_of
from mlcore.models.fast.shortlists import Marks
from mlcore.models.fast.tile_bounds import Parts, TileBounds, as_bits
from mlcore.models.ranking import TIE

UNDECIDED = -1
MARGIN = 1e-4  # A weighted win by less than this share is left to the plain definition.


@dataclass(frozen=True)
class Rule:
    """How a vote is counted, and the share that the second of two classes needs, if any."""

    classes: int
    weighted: bool
    threshold: float | None

    def rivals(self, worst: NDArray[Any], best: NDArray[Any]) -> Mask:
        """The classes that may win, given their least and greatest totals as [class, place]."""
        if self.threshold is None:
            return np.asarray(best >= worst.max(axis=0))
        # The second class passes where v₁ / (v₀ + v₁) > t, that is, where v₁(1 − t) > v₀t.
        t = np.float64(self.threshold / (1 - TIE))
        with np.errstate(invalid="ignore"):  # An infinite vote times 0 rules nobody out.
            first_loses = best[0] * t < worst[1] * (1 - t - 1e-15)
            second_loses = best[1] * (1 - t + 1e-15) < worst[0] * t
        return ~np.array([first_loses, second_loses])

    def weighted_rivals(self, worst: Floats, best: Floats, terms: int, bounds: TileBounds) -> Mask:
        """The same for rounded sums of so many `bounds.votes`."""
        margin = MARGIN + 2 * terms * float(np.finfo(bounds.dtype).eps)
        share = bounds.stretch ** (-1 / bounds.exponent) * (1 - margin)
        worst = worst.clip(0, bounds.top_vote) * share
        best = best + 1e-30  # Votes can underflow.
        best[best >= bounds.top_vote] = np.inf
        return self.rivals(worst, best)


def call_tiles(
    parts: Parts, classes: Integers, reach: Floats | float, bounds: TileBounds, rule: Rule
) -> tuple[Integers, Marks]:
    """Each part's winner or UNDECIDED, and the samples that may be neighbours there.

    `reach` is what is already known to bound each part's k-th power.
    """
    k, (tiles, width) = bounds.k, parts.shortlists.shape
    countable = width <= 8 * (k + 10)  # The parts of a longer list are still too long to count.
    # No one tilt suits the whole picture, and weights need the plain bounds as well.
    tilted = countable and bounds.tilts and tiles > 1 and (k > 8 or not rule.weighted)
    near, far = bounds.tilted(parts) if tilted else bounds.over_tiles(parts)
    ranked = far.copy() if countable else far
    as_bits(ranked).partition(k - 1)
    kth = ranked[:, k - 1 : k]
    maybe = near <= bounds.widened(kth if tilted else np.minimum(kth, reach))

    ballots = Ballots(classes.take(parts.shortlists), rule.classes)
    counts = ballots.counts(maybe)
    lengths, verdicts = counts.sum(axis=0, dtype=counts.dtype), sole(counts > 0)
    marks = Marks(parts.shortlists, maybe, lengths.astype(np.intp))
    # Counting pays only where a good part of the list is sure to vote.
    mixed = verdicts == UNDECIDED
    short = mixed & (marks.lengths <= 2 * k + 20)
    if not countable or 2 * np.count_nonzero(short) <= np.count_nonzero(mixed):
        return verdicts, marks

    if bounds.has_copies:
        sure, maybe = _among_copies(near, far, parts, bounds)
        counts = ballots.counts(maybe)
    else:
        sure = far < bounds.narrowed(_ascending(near)[:, k : k + 1])
    if rule.weighted:
        near, far = bounds.over_tiles(parts) if tilted else (near, far)
        with np.errstate(over="ignore"):
            worst, best = ballots.totals(bounds.votes(far, sure), bounds.votes(near, maybe))
        rivals = rule.weighted_rivals(worst, best, width, bounds)
    else:
        fewest, most = _equal_totals(ballots.counts(sure), counts, k)
        rivals = rule.rivals(fewest, most)
        if rule.threshold is None:
            _break_ties(rivals, fewest, most, near, far, ballots.classes, bounds)
    return np.maximum(verdicts, sole(rivals)), marks


def _among_copies(near: Floats, far: Floats, parts: Parts, bounds: TileBounds) -> tuple[Mask, Mask]:
    """Who surely votes, and who may, given that a sample is behind just its earlier copies."""
    k, nears, fars = bounds.k, _ascending(near), _ascending(far)
    sure = far < bounds.narrowed(nears[:, k : k + 1])
    maybe = near <= bounds.widened(fars[:, k - 1 : k])

    before, after = bounds.before.take(parts.shortlists), bounds.after.take(parts.shortlists)
    twins, width = np.flatnonzero(before + after), near.shape[1]
    tables = np.arange(0, near.size, before.size)[:, None]  # Places from here on are flat.
    own, starts = tables + twins, tables + twins // width * width
    beyond = nears.take(starts + np.minimum(k + after.take(twins), width - 1))
    within = fars.take(starts + (k - 1 - before.take(twins)))
    sure.reshape(-1)[own] = far.take(own) < bounds.narrowed(beyond)
    maybe.reshape(-1)[own] = near.take(own) <= bounds.widened(within)
    return sure, maybe


def _equal_totals(sure: Integers, maybe: Integers, k: int) -> tuple[Integers, Integers]:
    """Each class's worst and best total when every vote counts 1."""
    # Exactly k vote, so what the other classes can take limits what is left for this one.
    worst = np.maximum(sure, maybe + (k - maybe.sum(axis=0, dtype=maybe.dtype)))
    best = np.minimum(maybe, sure + (k - sure.sum(axis=0, dtype=sure.dtype)))
    return worst, best


def _break_ties(
    rivals: Mask,
    worst: Integers,
    best: Integers,
    near: Floats,
    far: Floats,
    classes: Integers,
    bounds: TileBounds,
) -> None:
    """Where nobody can pass the leaders, strike off the rivals with no sample as near as theirs."""
    top = worst.max(axis=0)
    level = np.flatnonzero((best.max(axis=0) == top) & (rivals.sum(axis=0, dtype=np.int8) > 1))
    if len(level):
        # These arrays are [sample, part].
        near, far = (table.take(level, axis=0).T.copy() for table in (near, far))
        members = members_of(classes.T.take(level % len(classes), axis=1), len(rivals))
        leading = (members & (worst == top).take(level, axis=1)[:, None]).any(axis=0)
        to_beat = np.maximum(far, ~leading * np.float32(1e30)).min(axis=0)  # Quicker than `where`.
        rivals[:, level] &= (members & (near <= bounds.widened(to_beat))).any(axis=1)


def sole(rivals: Mask) -> Integers:
    """For marks by [class, place]: the one class that is marked, or UNDECIDED."""
    codes = np.arange(len(rivals), dtype=np.int8)[:, None]
    alone = rivals.view(np.int8).sum(axis=0, dtype=np.int8) == 1
    verdicts: Integers = ((rivals * codes).max(axis=0) + 1) * alone - 1
    return verdicts


def _ascending(powers: Floats) -> Floats:
    return np.sort(as_bits(powers)).view(powers.dtype)
