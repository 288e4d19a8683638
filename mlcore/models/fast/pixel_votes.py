"""Calls the vote at single pixels from rounded distances, wherever rounding cannot matter.

Each sample's class is written over the last bits of its distanceᵖ, so that one sort carries both.
`TileBounds.widened` allows for those bits.
"""

import numpy as np

from mlcore.arrays import Mask
from mlcore.models.distance import Floats
from mlcore.models.fast.ballots import Integers, members_of
from mlcore.models.fast.tile_bounds import TileBounds, as_bits
from mlcore.models.fast.tile_votes import Rule, sole


def call_pixels(powers: Floats, classes: Integers, bounds: TileBounds, rule: Rule) -> Integers:
    """Each pixel's winner or UNDECIDED. `powers` is [pixel, sample]; `classes` repeats down it."""
    k, last_bits = bounds.k, (1 << (rule.classes - 1).bit_length()) - 1
    bits = as_bits(powers)
    bits &= ~last_bits
    by_part = bits.reshape(-1, *classes.shape)
    by_part |= classes.astype(bits.dtype)
    bits.sort()

    first = np.ascontiguousarray(powers[:, : k + 1].T)  # From here on, arrays are [place, pixel].
    members = members_of(as_bits(first[:k]).astype(np.int8) & last_bits, rule.classes)
    clear = bounds.widened(first[k - 1]) < first[k]
    if rule.weighted:
        with np.errstate(over="ignore"):
            totals = np.einsum("cij,ij->cj", members, bounds.votes(first[:k]))
        rivals = rule.weighted_rivals(totals, totals, k, bounds)
    else:
        rivals = _equal_rivals(members, first[:k], bounds, rule)
    return sole(rivals & clear)


def _equal_rivals(members: Mask, powers: Floats, bounds: TileBounds, rule: Rule) -> Mask:
    """The classes with the most votes, and of those the earliest where the order is certain."""
    narrow = np.min_scalar_type(bounds.k)
    totals = members.view(np.uint8).sum(axis=1, dtype=narrow)
    rivals = rule.rivals(totals, totals)
    if rule.threshold is None and np.count_nonzero(rivals) > powers.shape[1]:
        countdown = np.arange(bounds.k, 0, -1, dtype=narrow)[:, None]
        earliness = (members.view(np.uint8) * countdown).max(axis=1) * rivals
        unordered = (bounds.widened(powers[:-1]) >= powers[1:]).any(axis=0)
        rivals &= unordered | (earliness == earliness.max(axis=0))
    return rivals
