"""One axis's term of distanceᵖ, from samples to pixels or to runs of pixels."""

import numpy as np

from mlcore.arrays import Indices, Matrix, Vector
from mlcore.models.fast.floats import Floats, Precision, raise_to


class Axis:
    """The samples, then a blank at infinity, and the pixels. Terms are [..., tile, sample]."""

    def __init__(self, samples: Vector, pixels: Vector, p: float, dtype: Precision) -> None:
        self.samples, self.pixels, self.p, self.dtype = np.append(samples, np.inf), pixels, p, dtype
        self.offsets = (self.samples - pixels[0]).astype(dtype)
        self.slack = 4 * float(np.finfo(dtype).eps) * float(pixels[-1] - pixels[0])

    def terms(self, candidates: Indices, pixels: Indices, dtype: Precision) -> Floats:
        """At each pixel. Pixels past the end repeat the last one."""
        gaps = self.pixels.take(pixels, mode="clip")[..., None] - self.samples.take(candidates)
        gaps = gaps.astype(dtype, copy=False)
        return raise_to(np.abs(gaps, out=gaps), self.p)

    def edges(self, tiles: Indices, side: int) -> Matrix:
        """Where the first pixel of each tile is, and the last."""
        return self.pixels.take(np.add.outer((0, side - 1), tiles * side), mode="clip")

    def term_range(self, candidates: Indices, tiles: Indices, side: int) -> tuple[Floats, Floats]:
        """The smallest and largest over each tile, made wider by what rounding can move a gap."""
        first, last = self.edges(tiles, side) - self.pixels[0]
        half = float((last - first).max()) / 2 + self.slack
        gaps = ((first + last) / 2).astype(self.dtype)[..., None] - self.offsets.take(candidates)
        np.abs(gaps, out=gaps)
        near = gaps - half
        gaps += half
        return raise_to(near.clip(0, np.inf, out=near), self.p), raise_to(gaps, self.p)
