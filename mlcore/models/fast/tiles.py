"""The kNN map, tile by tile, so that only pixels near a boundary are looked at singly.

Each tile has a list of candidates: the samples that can be among the k nearest at any of its
pixels. The tile is cut into parts, and distances to each part are bounded (`tile_bounds`). A part
whose vote is the same for all distances within the bounds is filled (`tile_votes`). The others
become tiles, with shorter lists, and the smallest tiles are cut into pixels (`pixel_votes`). No
step decides a case that rounding could change: those pixels go to the model's own `predict`.
"""

import math
from collections.abc import Iterator
from contextvars import copy_context
from typing import NamedTuple

import numpy as np

from mlcore.arrays import Indices
from mlcore.models.batches import batches
from mlcore.models.fast.pixel_votes import pixel_winners
from mlcore.models.fast.relative_bounds import relative_filter
from mlcore.models.fast.tied_pixels import tied_winners
from mlcore.models.fast.tile_bounds import Parts, TileBounds
from mlcore.models.fast.tile_lists import Kept, padded
from mlcore.models.fast.tile_votes import tile_winners
from mlcore.models.knn import KNNClassifier, tied
from mlcore.models.pixel_grid import UNSURE, Integers, PixelGrid
from mlcore.progress import report, watched

MOST_CLASSES = 64  # Votes are kept in bytes, and cost more with each class.
# A list goes through `relative_bounds` if it keeps more than the share STALLED of its parent's
# list, and has more than 4k + SHORT samples.
STALLED = 0.7
SHORT = 40
FEW = 1 << 13  # Up to this many pixels × candidates × features in a step are left to `predict`.


def tiled_map(model: KNNClassifier, grid: PixelGrid) -> Integers | None:
    """The class at each pixel, as [y, x], or None where tiles cannot be used."""
    if len(model.classes_) > MOST_CLASSES:
        return None
    if model.threshold_ and tied(model.threshold_, 1):  # Not even the whole vote is above it.
        return np.zeros((len(grid.ys), len(grid.xs)), dtype=np.int8)
    try:
        bounds = TileBounds(model, grid)
    except OverflowError:
        return None
    image = TiledMap(model, grid, bounds).paint()
    undecided, outside = np.flatnonzero(image == UNSURE), copy_context()
    if len(undecided):
        with watched(lambda _: outside.run(report, 1)):  # It can stop, but the bar stays full.
            for run in batches(len(undecided), model.n_features_in_):
                pixels = np.divmod(undecided[run], len(grid.xs))
                image[pixels] = model.predict_index(grid.points(*pixels))
    return image


class Tiles(NamedTuple):
    """Tiles of one size, placed by row and column among the tiles of that size."""

    height: int
    width: int
    rows: Indices
    columns: Indices
    candidates: Indices  # [tile, sample], ascending, and padded with at least one blank


class TiledMap:
    """Paints the pixels whose vote is certain, and leaves the rest UNSURE."""

    def __init__(self, model: KNNClassifier, grid: PixelGrid, bounds: TileBounds) -> None:
        self.model, self.grid, self.bounds = model, grid, bounds
        height, width = (1 << (len(axis) - 1).bit_length() for axis in (grid.ys, grid.xs))
        self.image = np.empty((height, width), np.int8)  # Sides that halve evenly, cropped later.
        self.painted = 0
        self.long_lists = False  # Once they are met, `predict` may be slow even for a few pixels.

    def paint(self) -> Integers:
        """The image, as [y, x]."""
        origin, (height, width) = np.zeros(1, dtype=np.intp), self.image.shape
        count = np.array([len(self.bounds.rows)])
        candidates = np.minimum(np.arange(padded(count)[0]), count)
        self._refine(Tiles(height, width, origin, origin, candidates[None]))
        return self.image[: len(self.grid.ys), : len(self.grid.xs)]

    def _refine(self, tiles: Tiles) -> None:
        """Cut the tiles into parts, fill the parts whose vote is certain, and refine the rest."""
        report(self.painted / self.image.size)
        down, across = _cuts(tiles.height, tiles.width, tiles.candidates.shape[1])
        height, width = tiles.height // down, tiles.width // across
        rows = tiles.rows * down + np.arange(down)[:, None]
        columns = tiles.columns * across + np.arange(across)[:, None]
        parts = Parts(tiles.candidates, rows, columns, height, width)

        if height == width == 1:
            self._fill(tiles, self._pixels(parts).reshape(down, across, -1))
            self.painted += len(tiles.rows) * down * across
            return
        winners, kept = tile_winners(parts, self.bounds, self.model)
        self._fill(tiles, winners.reshape(down, across, -1))

        shown = rows[:, None] * height < len(self.grid.ys), columns * width < len(self.grid.xs)
        places = np.flatnonzero((winners == UNSURE) & (shown[0] & shown[1]).ravel())
        self.painted += (len(winners) - len(places)) * height * width
        too_long = max(STALLED * tiles.candidates.shape[1], 4 * self.bounds.k + SHORT)
        for group, candidates in self._grouped(kept, places, height, width):
            smaller = Tiles(height, width, *parts.positions(group), candidates)
            if kept.lengths[group[0]] > too_long:
                for each in self._filtered(smaller):
                    self._refine(each)
            else:
                self._refine(smaller)

    def _pixels(self, parts: Parts) -> Integers:
        """The winner at each part of one pixel, or UNSURE."""
        winners = pixel_winners(parts, self.bounds, self.model)
        places = np.flatnonzero(winners == UNSURE)
        work = len(places) * parts.candidates.shape[1] * self.model.n_features_in_
        if self.bounds.sees_ties and len(places) and (work > FEW or self.long_lists):
            winners[places] = tied_winners(parts, places, self.bounds, self.model, self.grid)
        return winners

    def _filtered(self, tiles: Tiles) -> Iterator[Tiles]:
        """The same tiles, with shorter lists."""
        height, width, rows, columns, candidates = tiles
        self.long_lists = True
        mask = relative_filter(self.bounds, candidates, rows, columns, height, width)
        kept = Kept(candidates, mask, np.count_nonzero(mask, axis=1))
        for group, shorter in self._grouped(kept, np.arange(len(rows)), height, width):
            yield Tiles(height, width, rows[group], columns[group], shorter)

    def _grouped(
        self, kept: Kept, places: Indices, height: int, width: int
    ) -> Iterator[tuple[Indices, Indices]]:
        """The places, a step's worth at a time, and their candidates."""
        for group, slots in kept.grouped(places, lambda n: math.prod(_cuts(height, width, n))):
            yield group, kept.lists(group, slots, len(self.bounds.rows))

    def _fill(self, tiles: Tiles, winners: Integers) -> None:
        """Paint each tile with the winners of its parts, given as [down, across, tile]."""
        down, across, _ = winners.shape
        lines = np.ascontiguousarray(winners.transpose(2, 0, 1))
        if tiles.width > across:
            lines = lines.repeat(tiles.width // across, axis=2)
        image = self.image.view(f"V{tiles.width}")  # Each line of a tile is copied as one item.
        blocks = image.reshape(-1, down, tiles.height // down, image.shape[1])
        blocks[tiles.rows, :, :, tiles.columns] = lines.view(image.dtype)


def _cuts(height: int, width: int, samples: int) -> tuple[int, int]:
    """How many parts to make down and across. Any choice is exact; these end on 4×4 tiles."""
    side = max(height, width)
    if side >= 512 and samples <= 30_000:
        cuts = 32 if samples <= 64 else 8
    else:
        cuts = 2 if side in (8, 32) or (side == 64 and samples > 500) else 4
    return min(cuts, height), min(cuts, width)
