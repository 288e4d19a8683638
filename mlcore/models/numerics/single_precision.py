"""A shortcut for large tables: the Hessian in single precision, which takes half the time.

It is used only while H is so far from singular that this changes a step in its seventh digit or so.
The optimum depends on the gradient alone, so it stays exact.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlcore.arrays import Matrix, Vector
from mlcore.models.logistic_algorithm import Position
from mlcore.models.numerics.blocks import InBlocks, gram_in_blocks, square_in_blocks
from mlcore.models.numerics.conditioning import exceeds

LARGEST_COPIED = 48 * 2**20  # bytes; a larger design is not worth the memory of a second copy
SMALLEST = 1e-12  # Smaller probabilities would underflow in products, which is slow.


class SinglePrecision(InBlocks):
    def __init__(self, design: Matrix, t: Matrix, penalty: Matrix) -> None:
        super().__init__(design, t, penalty)
        self.single: NDArray[np.float32] | None = None  # the design, while that precision will do
        if design.nbytes <= LARGEST_COPIED:
            single = design.astype(np.float32)
            gram = gram_in_blocks(single)
            if exceeds(gram, 1e-3 * gram.diagonal() + 1e-12):
                self.single, self.gram = single, gram

    def hessian(self, here: Position) -> Matrix:
        H, squares = super().hessian(here), np.tile(self.gram.diagonal(), len(here.weights))
        if self.single is None or exceeds(H, 1e-3 * H.diagonal() + 1e-7 * squares):
            return H
        self.single = None
        return super().hessian(here)

    def square(self, r: Vector) -> Matrix:
        if self.single is None:
            return super().square(r)
        return square_in_blocks(self.single, rounded(r), self.done)


def rounded(z: Matrix) -> NDArray[Any]:
    return np.maximum(z, SMALLEST, dtype=np.float32)
