"""A grid of pixels laid through feature space."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlcore.arrays import Indices, Matrix, Vector

Integers = NDArray[np.signedinteger[Any]]


@dataclass(frozen=True, eq=False)
class PixelGrid:
    """Feature `x_axis` takes the values `xs`, `y_axis` takes `ys`, and the rest are `through`'s.

    A side whose axis is None has one pixel.
    """

    xs: Vector
    ys: Vector
    x_axis: int | None
    y_axis: int | None
    through: Vector

    def points(self, rows: Indices, columns: Indices) -> Matrix:
        """The features at these pixels. Pixels past the end repeat the last one."""
        points = np.tile(self.through, (len(rows), 1))
        if self.x_axis is not None:
            points[:, self.x_axis] = self.xs.take(columns, mode="clip")
        if self.y_axis is not None:
            points[:, self.y_axis] = self.ys.take(rows, mode="clip")
        return points
