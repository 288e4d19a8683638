"""The kNN map, tile by tile, so that only pixels near a boundary are looked at singly.

Each tile carries a shortlist: the samples that can be among the k nearest at any of its pixels.
The tile is cut into parts, and distances to each part are bounded (`tile_bounds`). A part whose
vote is the same for all distances within the bounds is filled (`tile_votes`). The others become
tiles, with shorter lists (`thinning`), and the smallest tiles are cut into pixels (`pixels`). No
step decides a case that rounding could change, so the map equals `predict` at every pixel.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mlcore.arrays import Indices
from mlcore.models.fast.ballots import Integers
from mlcore.models.fast.crowds import crowded_reaches, reach_of
from mlcore.models.fast.pixels import Pixels
from mlcore.models.fast.plane import Plane
from mlcore.models.fast.shortlists import Marks, padded
from mlcore.models.fast.thinning import contenders
from mlcore.models.fast.tile_bounds import Parts
from mlcore.models.fast.tile_votes import UNDECIDED, call_tiles
from mlcore.models.knn import KNNClassifier
from mlcore.progress import report

MOST_CLASSES = 64  # Votes are kept in bytes, and cost more with each class.
STALL = 0.7  # A list that keeps this share of its parent's is thinned.
SHORT = 40  # A list with no more than 4k and this many samples is not worth thinning.


class Tiles(NamedTuple):
    """Tiles of one size, placed by row and column among the tiles of that size."""

    height: int
    width: int
    rows: Indices
    columns: Indices
    shortlists: Indices  # [tile, sample], ascending, and padded with at least one blank


class TiledMap:
    """Paints a fitted model's predictions over a plane."""

    def __init__(self, model: KNNClassifier, plane: Plane) -> None:
        self.model, self.plane = model, plane
        self.pixels = Pixels(model, plane, self._report)
        self.bounds = self.pixels.bounds
        height, width = (1 << (len(axis) - 1).bit_length() for axis in (plane.ys, plane.xs))
        self.image = np.empty((height, width), np.int8)  # Sides that halve evenly, cropped later.
        self.reaches = crowded_reaches(self.bounds, height, width)
        self.painted, self.thinned = 0, False

    def paint(self) -> Integers:
        """The class at each pixel, as [y, x]."""
        origin, (height, width) = np.zeros(1, dtype=np.intp), self.image.shape
        count = np.array([len(self.bounds.rows)])
        everyone = np.minimum(np.arange(padded(count)[0]), count)
        self._refine(Tiles(height, width, origin, origin, everyone[None]))
        for rows, columns, verdicts in self.pixels.call_strays():
            self.image[rows, columns] = verdicts
        return self.image[: len(self.plane.ys), : len(self.plane.xs)]

    def _report(self) -> None:
        report(self.painted / self.image.size)

    def _refine(self, tiles: Tiles) -> None:
        """Cut the tiles into parts, fill the parts whose vote is certain, and refine the rest."""
        self._report()
        down, across = _cuts(tiles.height, tiles.width, tiles.shortlists.shape[1])
        height, width = tiles.height // down, tiles.width // across
        rows = tiles.rows * down + np.arange(down)[:, None]
        columns = tiles.columns * across + np.arange(across)[:, None]
        parts = Parts(tiles.shortlists, rows, columns, height, width)

        if height == width == 1:
            verdicts = self.pixels.call(parts, self.thinned)
            self._fill(tiles, verdicts.reshape(down, across, -1))
            self.painted += len(verdicts)
            return
        reach = reach_of(parts, self.reaches)
        verdicts, marks = call_tiles(
            parts, self.pixels.classes, reach, self.bounds, self.pixels.rule
        )
        if self.bounds.has_copies:
            self._call_heaps(verdicts, marks)
        self._fill(tiles, verdicts.reshape(down, across, -1))

        shown = rows[:, None] * height < len(self.plane.ys), columns * width < len(self.plane.xs)
        places = np.flatnonzero((verdicts == UNDECIDED) & (shown[0] & shown[1]).ravel())
        self.painted += (len(verdicts) - len(places)) * height * width
        stalled = max(STALL * tiles.shortlists.shape[1], 4 * self.bounds.k + SHORT)
        for group, shortlists in self._grouped(marks, places, height, width):
            smaller = Tiles(height, width, *parts.positions(group), shortlists)
            for each in self._thinned(smaller) if marks.lengths[group[0]] > stalled else [smaller]:
                self._refine(each)

    def _thinned(self, tiles: Tiles) -> Iterator[Tiles]:
        """The same tiles, with shorter lists."""
        height, width, rows, columns, shortlists = tiles
        self.thinned = True
        kept = contenders(self.bounds, shortlists, rows, columns, height, width)
        marks = Marks(shortlists, kept, np.count_nonzero(kept, axis=1))
        for group, shorter in self._grouped(marks, np.arange(len(rows)), height, width):
            yield Tiles(height, width, rows[group], columns[group], shorter)

    def _grouped(
        self, marks: Marks, places: Indices, height: int, width: int
    ) -> Iterator[tuple[Indices, Indices]]:
        """The places, a step's worth at a time, and their shortlists."""
        for group, slots in marks.grouped(places, lambda n: math.prod(_cuts(height, width, n))):
            yield group, marks.lists(group, slots, len(self.bounds.rows))

    def _call_heaps(self, verdicts: Integers, marks: Marks) -> None:
        """Where the k neighbours are copies of one sample, the vote is the same at every pixel."""
        k = self.bounds.k
        if len(places := np.flatnonzero((verdicts == UNDECIDED) & (marks.lengths == k))):
            samples = marks.lists(places, k, len(self.bounds.rows))
            heaps = self.bounds.before[samples[:, -1]] == k - 1
            rows = self.bounds.rows[samples[heaps]]
            verdicts[places[heaps]] = self.model.decide(*self.model.poll(rows, np.ones(rows.shape)))

    def _fill(self, tiles: Tiles, verdicts: Integers) -> None:
        """Paint each tile with the verdicts of its parts, given as [down, across, tile]."""
        down, across, _ = verdicts.shape
        lines = np.ascontiguousarray(verdicts.transpose(2, 0, 1))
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
