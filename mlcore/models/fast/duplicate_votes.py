"""Decides tiles among identical samples, whose bounds always overlap but whose order is known."""

import numpy as np

from mlcore.arrays import Mask
from mlcore.models.fast.floats import Floats, ascending
from mlcore.models.fast.tile_bounds import UNDECIDED, Parts, TileBounds
from mlcore.models.fast.tile_lists import Kept
from mlcore.models.knn import KNNClassifier
from mlcore.models.pixel_grid import Integers


def among_copies(near: Floats, far: Floats, parts: Parts, bounds: TileBounds) -> tuple[Mask, Mask]:
    """Who surely votes, and who may, given that a sample is behind just its earlier copies."""
    k, nears, fars = bounds.k, ascending(near), ascending(far)
    sure = far < bounds.narrowed(nears[:, k : k + 1])
    maybe = near <= bounds.widened(fars[:, k - 1 : k])

    before, after = bounds.before.take(parts.candidates), bounds.after.take(parts.candidates)
    copied, width = np.flatnonzero(before + after), near.shape[1]
    tables = np.arange(0, near.size, before.size)[:, None]  # Places from here on are flat.
    own, starts = tables + copied, tables + copied // width * width
    beyond = nears.take(starts + np.minimum(k + after.take(copied), width - 1))
    within = fars.take(starts + (k - 1 - before.take(copied)))
    sure.reshape(-1)[own] = far.take(own) < bounds.narrowed(beyond)
    maybe.reshape(-1)[own] = near.take(own) <= bounds.widened(within)
    return sure, maybe


def fill_where_copies_vote(
    winners: Integers, kept: Kept, bounds: TileBounds, model: KNNClassifier
) -> None:
    """Where the k neighbours are copies of one sample, the vote is the same at every pixel."""
    if len(places := np.flatnonzero((winners == UNDECIDED) & (kept.lengths == bounds.k))):
        samples = kept.lists(places, bounds.k, len(bounds.rows))
        identical = bounds.before[samples[:, -1]] == bounds.k - 1
        rows = bounds.rows[samples[identical]]
        winners[places[identical]] = model.vote(rows, np.ones(rows.shape)).winners
