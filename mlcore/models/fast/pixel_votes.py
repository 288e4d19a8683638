"""Decides the vote at single pixels from rounded distances, wherever rounding cannot matter.

Each sample's class is written over the last bits of its distanceᵖ, so that one sort carries both.
`TileBounds.widened` allows for those bits.
"""

import numpy as np

from mlcore.arrays import Mask
from mlcore.models.fast.floats import Floats, as_bits
from mlcore.models.fast.tile_bounds import Parts, TileBounds
from mlcore.models.fast.tile_votes import contenders, members_of, only_class, past_rounding
from mlcore.models.knn import KNNClassifier
from mlcore.models.pixel_grid import UNSURE, Integers


def pixel_winners(parts: Parts, bounds: TileBounds, model: KNNClassifier) -> Integers:
    """The winner at each part of one pixel, or UNSURE."""
    if parts.candidates.shape[1] > 20 * bounds.k + 400:  # Only ties keep a list so long.
        return np.full(len(parts.rows) * parts.columns.size, UNSURE, np.int8)
    powers, classes = bounds.at_pixels(parts, bounds.dtype), bounds.classes.take(parts.candidates)
    k, last_bits = bounds.k, (1 << (len(model.classes_) - 1).bit_length()) - 1
    bits = as_bits(powers)
    bits &= ~last_bits
    by_part = bits.reshape(-1, *classes.shape)
    by_part |= classes.astype(bits.dtype)
    bits.sort()

    first = np.ascontiguousarray(powers[:, : k + 1].T)  # From here on, arrays are [place, pixel].
    members = members_of(as_bits(first[:k]).astype(np.int8) & last_bits, len(model.classes_))
    clear = bounds.widened(first[k - 1]) < first[k]
    if model.by_distance_:
        nearest = first[0].copy()
        with np.errstate(over="ignore"):
            totals = np.einsum("cij,ij->cj", members, bounds.votes(first[:k]))
        may_win = contenders(*past_rounding(totals, totals, k, nearest, bounds), model.threshold_)
    else:
        may_win = _may_win_by_count(members, first[:k], bounds, model.threshold_)
    return only_class(may_win & clear)


def _may_win_by_count(
    members: Mask, powers: Floats, bounds: TileBounds, threshold: float | None
) -> Mask:
    """The classes with the most votes, and of those the earliest where the order is certain."""
    narrow = np.min_scalar_type(bounds.k)
    totals = members.view(np.uint8).sum(axis=1, dtype=narrow)
    may_win = contenders(totals, totals, threshold)
    if threshold is None and np.count_nonzero(may_win) > powers.shape[1]:
        countdown = np.arange(bounds.k, 0, -1, dtype=narrow)[:, None]
        earliness = (members.view(np.uint8) * countdown).max(axis=1) * may_win
        unordered = (bounds.widened(powers[:-1]) >= powers[1:]).any(axis=0)
        may_win &= unordered | (earliness == earliness.max(axis=0))
    return may_win
