"""Picks the neighbours at pixels where distances are tied, or too close for float32 to order.

Sorted distances that are each tied with the next form a chain. The neighbours are the samples
before the chain through the k-th place, and then that chain's earliest rows. The chain is found
twice, with the least and the greatest gap that rounding can make a tie. If the two give different
neighbours, the pixel is in doubt. A "power" is a distance to the power p.
"""

import numpy as np

from mlcore.arrays import Indices, Mask, Matrix, Vector
from mlcore.models.batches import batches
from mlcore.models.fast.floats import Floats
from mlcore.models.fast.tile_bounds import Parts, TileBounds
from mlcore.models.fast.tile_votes import contenders, only_class, past_rounding
from mlcore.models.knn import TIE, KNNClassifier, class_totals, minkowski, rank
from mlcore.models.pixel_grid import UNSURE, Integers, PixelGrid


def tied_winners(
    parts: Parts, places: Indices, bounds: TileBounds, model: KNNClassifier, grid: PixelGrid
) -> Integers:
    """The winner, or UNSURE, at these places among parts of one pixel."""
    part, tile = np.divmod(places, len(parts.candidates))
    some, among = np.unique(tile, return_inverse=True)
    asked = Parts(parts.candidates[some], parts.rows[:, some], parts.columns[:, some], 1, 1)
    powers = np.asarray(bounds.at_pixels(asked, np.float64), np.float64)
    if len(places) < len(powers):
        powers = powers[part * len(some) + among]
    picked, start, doubt = _pick(powers, bounds)
    nearest = np.take_along_axis(powers, picked, axis=1)
    chained = nearest >= start[:, None]
    rows = bounds.rows[parts.candidates[tile[:, None], picked]]
    winners = _clear_winners(rows, nearest, bounds, model)
    close = np.flatnonzero((winners == UNSURE) & ~doubt)
    if len(close):
        for batch in batches(len(close), bounds.k * model.n_features_in_):
            run = close[batch]
            points = grid.points(*parts.positions(places[run]))
            distances = minkowski(model.X_.take(rows[run], axis=0), points[:, None], model.p_)
            winners[run] = model.vote(*_in_order(rows[run], distances, chained[run])).winners
    return np.where(doubt, UNSURE, winners)


def _clear_winners(
    rows: Indices, powers: Matrix, bounds: TileBounds, model: KNNClassifier
) -> Integers:
    """Where one class leads by more than rounding, the order of the neighbours does not matter."""
    nearest = powers.min(axis=1)
    with np.errstate(over="ignore"):
        votes = bounds.votes(powers) if model.by_distance_ else np.ones(rows.shape)
    totals = class_totals(model.y_.take(rows), np.asarray(votes, np.float64), len(model.classes_)).T
    ends: tuple[Floats, Floats] = totals, totals
    if model.by_distance_:
        ends = past_rounding(*ends, bounds.k, nearest, bounds)
    return only_class(contenders(*ends, model.threshold_))


def _pick(powers: Matrix, bounds: TileBounds) -> tuple[Indices, Vector, Mask]:
    """Each pixel's k columns in order, the least power in the chain, and the pixels in doubt.

    `powers` is [pixel, sample], with a blank at the end of each row.
    """
    k, ascending, tie = bounds.k, np.sort(powers), (1 - TIE) ** bounds.exponent
    strict, loose = tie * (1 + bounds.rounding64), tie * (1 - bounds.rounding64)
    start, (end, after) = _chain_start(ascending, k, strict), _chain_end(ascending, k, strict)
    columns = _first_rows(powers, k, start, end)
    doubt = (_chain_start(ascending, k, loose) < start) | (
        start * bounds.rounding64 <= bounds.underflow64
    )
    # Under Chebyshev, `relative_bounds` may have taken links from the far end.
    span = bounds.tie_span if bounds.combine is np.maximum else 1
    if len(longer := np.flatnonzero(end * span >= after * loose)):
        latest = _chain_end(ascending[longer], k, loose)[0] * span
        others = _first_rows(powers[longer], k, start[longer], latest)
        doubt[longer] |= (others != columns[longer]).any(axis=1)
    return columns, start, doubt


def _in_order(rows: Indices, distances: Matrix, chained: Mask) -> tuple[Indices, Matrix]:
    """The picked rows and their distances, nearest first. Those in the chain keep their order."""
    level = np.where(chained, distances, np.inf).min(axis=1, keepdims=True)
    order = rank(np.minimum(distances, level)) + np.arange(0, rows.size, rows.shape[1])[:, None]
    return rows.take(order), distances.take(order)


def _chain_start(ascending: Matrix, k: int, tie: float) -> Vector:
    """The least power in the chain through the k-th place."""
    first = np.ascontiguousarray(ascending[:, :k].T)
    start: Vector = (first[1:] * (first[:-1] < first[1:] * tie)).max(axis=0, initial=0)
    np.maximum(start, first[0], out=start)
    return start


def _chain_end(ascending: Matrix, k: int, tie: float) -> tuple[Vector, Vector]:
    """The greatest power in that chain, and the next one."""
    flat, breaks = ascending.ravel(), np.empty(ascending.shape, dtype=bool)
    np.less(flat[:-1], flat[1:] * tie, out=breaks.reshape(-1)[:-1])  # One comes before each blank.
    breaks[:, : k - 1] = False
    last = breaks.argmax(axis=1) + np.arange(0, flat.size, ascending.shape[1])
    return flat[last], flat[last + 1]


def _first_rows(powers: Matrix, k: int, start: Vector, end: Vector) -> Indices:
    """The columns below `start`, and then the first up to `end`: k in all, ascending."""
    shift = powers.shape[1].bit_length()
    stages = (powers >= start[:, None]).view(np.int8) + (powers > end[:, None]).view(np.int8)
    keys = stages.astype(np.int32)
    keys <<= shift
    keys |= np.arange(powers.shape[1], dtype=np.int32)
    keys.partition(k - 1)
    return np.sort(keys[:, :k] & ((1 << shift) - 1)).astype(np.intp)
