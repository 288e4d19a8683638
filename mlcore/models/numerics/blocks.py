"""A shortcut for large tables: the same sums, taken over a block of rows at a time.

A block fits the processor's cache, no temporary array grows with the table, and the work can be
stopped between blocks.
"""

from collections.abc import Callable
from dataclasses import dataclass
from math import inf
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlcore.arrays import Matrix, Vector
from mlcore.models.logistic_algorithm import Objective, Position, hessian, likelihood
from mlcore.models.numerics.conditioning import row_blocks

NARROW = 12  # terms, up to which BLAS is quickest given one row of a product at a time


@dataclass(frozen=True, eq=False)
class DesignOnDemand:
    """Stands in for a Φ that is too large to hold twice, and makes its rows when asked."""

    shape: tuple[int, int]
    make: Callable[[slice], Matrix]

    def __len__(self) -> int:
        return self.shape[0]

    def __getitem__(self, rows: slice) -> Matrix:
        return self.make(rows)


class InBlocks(Objective):
    def at(self, weights: Matrix) -> Position:
        z, loss, gradient = np.empty(self.t.shape), 0.0, np.zeros(weights.shape)
        for rows, block in row_blocks(self.design, self.done):
            scores = thin_product(weights, block.T)
            cost, residuals = _likelihood(scores, self.t[:, rows], z[:, rows])
            loss += cost
            gradient += thin_product(residuals, block)
        return self.position(weights, z, loss, gradient)

    def hessian(self, here: Position) -> Matrix:
        return self.hessian_of(self.design, here.z)

    def hessian_of(self, design: NDArray[Any], z: NDArray[Any]) -> Matrix:
        total = np.zeros(self.penalty_hessian.shape)
        for rows, block in row_blocks(design, self.done):
            total += hessian(block, z[:, rows], _weighted_square)
        return total / self.samples + self.penalty_hessian


def thin_product(left: NDArray[Any], right: NDArray[Any]) -> NDArray[Any]:
    """left · right. For a few rows, BLAS is quicker given one at a time: it then copies nothing."""
    if len(left) <= 4 or right.shape[1] <= NARROW:
        left = left[:, None]
    product: NDArray[Any] = left @ right
    return product.reshape(len(left), -1)


def _likelihood(scores: Matrix, t: Matrix, z: Matrix) -> tuple[float, Matrix]:
    """`likelihood`, written into z. Two classes take one exponential a sample, and not three."""
    if len(t) == 2:
        sign = t[0] - t[1]
        odds_against = np.exp(sign * scores[0])
        if (loss := float(np.log1p(odds_against).sum())) < inf:
            # The own class comes first in z, as only the product of the two is used.
            right = np.divide(1, 1 + odds_against, out=z[0])
            return loss, (sign * np.multiply(odds_against, right, out=z[1]))[None]
    z[:], loss, residuals = likelihood(scores, t)
    return loss, residuals


def _weighted_square(design: Matrix, r: Vector) -> Matrix:
    if design.shape[1] <= NARROW:
        return thin_product(design.T * r, design)
    root = design.T * np.sqrt(r)
    return root @ root.T  # numpy sees the symmetry, and does half the work.
