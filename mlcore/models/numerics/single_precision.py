"""A shortcut for large tables: the Hessian in single precision, which takes half the time.

It is used only while H is so far from singular that this changes a step in its seventh digit or so.
The optimum depends on the gradient alone, so it stays exact.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlcore.arrays import Matrix
from mlcore.models.logistic_algorithm import Position
from mlcore.models.numerics.blocks import InBlocks, thin_product
from mlcore.models.numerics.conditioning import exceeds, row_blocks

LARGEST_COPIED = 2**27  # bytes; a larger design is not worth the memory of a second copy
SMALLEST = 1e-12  # Smaller probabilities would underflow in products, which is slow.


class SinglePrecision(InBlocks):
    def __init__(self, design: Matrix, t: Matrix, penalty: Matrix) -> None:
        super().__init__(design, t, penalty)
        self.single: NDArray[np.float32] | None = None  # the design, while that precision will do
        if design.nbytes <= LARGEST_COPIED:
            self.single = design.astype(np.float32)
            self.gram = _gram(self.single)
        if self.single is None or not exceeds(self.gram, 1e-3 * self.gram.diagonal() + 1e-12):
            self.single, self.gram = None, _gram(design)

    def hessian(self, here: Position) -> Matrix:
        classes = len(here.z)
        if not here.weights.any():  # Every z is 1 / classes, so R is a constant.
            R = (np.eye(classes - 1) - 1 / classes) / classes
            return np.kron(R, self.gram) + self.penalty_hessian
        if self.single is not None:
            H = self.hessian_of(self.single, rounded(here.z))
            if exceeds(H, 1e-3 * H.diagonal() + 1e-7 * np.tile(self.gram.diagonal(), classes - 1)):
                return H
            self.single = None
        return super().hessian(here)


def _gram(design: NDArray[Any]) -> Matrix:
    """ΦᵀΦ / n."""
    total = np.zeros((design.shape[1], design.shape[1]))
    for _, block in row_blocks(design, done=0.0):
        total += thin_product(block.T, block)
    return total / len(design)


def rounded(z: Matrix) -> NDArray[Any]:
    single = z.astype(np.float32)
    return single if single.min() > SMALLEST else np.maximum(single, SMALLEST)
