"""Bounds the k-th distance where samples are dense, by counting them on a grid of cells.

`tile_votes` looks for k samples that are near all of a tile, so its bound is never less than half
the tile's side. Among many samples, each cell has k of its own much nearer than that, and the worst
cell gives a bound that keeps the tile's list about half as long.
"""

import numpy as np

from mlcore.arrays import Indices, Vector
from mlcore.models.fast.axis_terms import Axis
from mlcore.models.fast.floats import Floats, raise_to
from mlcore.models.fast.tile_bounds import Parts, TileBounds

MANY = 8000  # With fewer samples, counting them costs more than it saves.
CELLS = 256  # along each side of the image
MARGINS = (2, 3, 4, 6, 9, 13)  # How many cells around a cell to look in.
BORDER = MARGINS[-1] + 1  # Samples beyond every margin are counted in the outermost cells.


def density_bounds(bounds: TileBounds, height: int, width: int) -> dict[int, Floats]:
    """For each side of tile: by row and column, a power that every pixel has k samples within."""
    if len(bounds.rows) < MANY or bounds.is_slice or not height == width >= CELLS:
        return {}
    if min(np.ptp(bounds.x.pixels), np.ptp(bounds.y.pixels)) < 1e-290:
        return {}
    (columns, gaps_x), (rows, gaps_y) = (_cells(a, width // CELLS) for a in (bounds.x, bounds.y))
    terms = raise_to(gaps_x, bounds.exponent), raise_to(gaps_y, bounds.exponent)
    powers = np.append(bounds.combine(*terms), np.inf).astype(bounds.dtype)

    size = CELLS + 2 * BORDER
    sums = np.bincount(rows * size + columns, minlength=size * size).reshape(size, size)
    sums = sums.cumsum(axis=0, dtype=np.int32).cumsum(axis=1, dtype=np.int32)
    misses = np.zeros((CELLS, CELLS), np.int8)  # How many of the margins hold too few.
    for margin in MARGINS:
        high, low = (np.s_[at : at + CELLS] for at in (BORDER + margin, BORDER - margin - 1))
        strips = sums[high] - sums[low]
        misses += (strips[:, high] - strips[:, low] < bounds.k).view(np.int8)

    by_side = {}
    while len(misses) > 1:
        misses = np.maximum(misses[::2], misses[1::2])
        misses = np.maximum(misses[:, ::2], misses[:, 1::2])
        by_side[width // len(misses)] = powers.take(misses)
    return by_side


def bound_for(parts: Parts, by_side: dict[int, Floats]) -> Floats | float:
    """The same for these parts, as a column, or infinity where it is not known."""
    if parts.height not in by_side:
        return np.inf
    return by_side[parts.height][parts.rows[:, None], parts.columns].reshape(-1, 1)


def _cells(axis: Axis, cell: int) -> tuple[Indices, Vector]:
    """Each sample's cell, and the widest gap from a pixel to a sample within each margin."""
    pixels = axis.pixels - axis.pixels[0]
    step = pixels[-1] / (len(pixels) - 1)
    uneven = np.abs(pixels - np.arange(len(pixels)) * step).max() + step * 1e-6
    places = (axis.samples[:-1] - axis.pixels[0] + step / 2) / (step * cell) + BORDER
    gaps = (np.add(MARGINS, 1) * cell - 0.5) * step + uneven
    return places.clip(0, CELLS + 2 * BORDER - 1).astype(np.intp), gaps
