"""Tighter bounds for ranking a tile's candidates, taken at its corners.

Beside a group of samples, their distances grow and shrink together, and the bounds of `tile_bounds`
overlap more than they need to. For p ≥ 1, one sample's term less another's only rises or only falls
along an axis. So a sample that is nearer than another at a tile's four corners is nearer all over
it. To rank them it is enough to bound the corners, after adding to each corner an amount that is
the same for all the samples, chosen to make the four about equally far.
"""

import numpy as np

from mlcore.models.fast.axis_terms import ends
from mlcore.models.fast.floats import Floats, as_bits
from mlcore.models.fast.tile_bounds import Parts, TileBounds


def corner_bounds(parts: Parts, bounds: TileBounds) -> tuple[Floats, Floats]:
    """A lower and an upper bound for each part and sample. They rank, but are not distances."""
    xs = bounds.x.terms(parts.candidates, ends(parts.columns, parts.width), bounds.dtype)
    ys = bounds.y.terms(parts.candidates, ends(parts.rows, parts.height), bounds.dtype)
    outer = (0, 1), (0, -1)  # The whole tile's edges.
    corners = bounds.summed(xs[outer], ys[outer], parts)
    as_bits(corners).partition(bounds.k - 1)
    levels = np.einsum("ij->i", corners[:, : bounds.k]).reshape(2, 2, -1, 1) / (2 * bounds.k)
    for terms, edges in (xs, levels[0] + levels[1]), (ys, levels[:, 0] + levels[:, 1]):
        terms += ((np.maximum(*edges) - edges) / terms.shape[1])[:, None]
    near = bounds.summed(np.minimum(*xs), np.minimum(*ys), parts)
    return near, bounds.summed(np.maximum(*xs), np.maximum(*ys), parts)
