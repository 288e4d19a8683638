"""A shortcut for large tables: H d = g by conjugate gradients, guided by an earlier Hessian.

Forming H costs as much as many products Hv, and with an earlier Hessian M as the preconditioner a
few products give the same step. That can be checked. A sample's part of H is a variance under its
probabilities z, so if no z has shrunk below m times what it was, H ≥ m M. The error of a step with
residual r is then at most √(rᵀM⁻¹r / m), measured by H, and a step is accepted only on that bound.
"""

from collections.abc import Callable
from math import log, sqrt
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.linalg.lapack import dpotrs

from mlcore.arrays import Matrix, Vector
from mlcore.models.logistic_algorithm import Position, cholesky_solve, with_class_0
from mlcore.models.numerics.blocks import thin_product
from mlcore.models.numerics.conditioning import EPSILON, row_blocks
from mlcore.models.numerics.single_precision import SinglePrecision, rounded

Product = Callable[[Vector], Vector]

MOST_SHRUNK = 1e-3  # the smallest m
MOST_MOVED = 0.5  # the mean relative change in z


class Guide(NamedTuple):
    """An earlier Hessian M, as its Cholesky factor, and the probabilities that it belongs to."""

    factor: Matrix
    z: Matrix

    def solve(self, gradient: Vector) -> Vector:
        """M⁻¹g."""
        solution: Vector = dpotrs(self.factor, gradient)[0]
        return solution

    @property
    def worth(self) -> int:
        """About how many products cost as much as a Hessian."""
        return min(2 + len(self.factor) // 16, 40)

    def conjugate_gradients(self, times: Product, gradient: Vector, error: float) -> Vector | None:
        """A step whose residual has √(rᵀM⁻¹r) ≤ `error`; None if that takes too long."""
        step, residual, direction = np.zeros_like(gradient), gradient, self.solve(gradient)
        size = float(residual @ direction)
        for _ in range(2 * self.worth):
            if 0 <= size <= error**2:
                return step
            length = sqrt(direction @ direction)  # At length 1, single precision cannot underflow.
            bent = times(direction / length) * length
            share = size / (direction @ bent)
            step, residual = step + share * direction, residual - share * bent
            guess = self.solve(residual)
            before, size = size, float(residual @ guess)
            direction = guess + size / before * direction
        return None


class ConjugateGradients(SinglePrecision):
    guide: Guide | None = None

    def newton_step(self, here: Position) -> Matrix | None:
        gradient = here.gradient.ravel()
        if self.guide and (step := self._guided(self.guide, here)) is not None:
            return step.reshape(here.weights.shape)
        H, self.guide = self.hessian(here), None
        if (solved := cholesky_solve(H, gradient)) is None:
            return None
        factor, step = solved
        if (factor.diagonal() ** 2 > 1e-6 * H.diagonal()).all():
            self.guide = Guide(factor, here.z)
            if self._needs_double(sqrt(abs(gradient @ step))):
                step += self.guide.solve(self._residual(here, step))
        return step.reshape(here.weights.shape)

    def _guided(self, guide: Guide, here: Position) -> Vector | None:
        """The step, or None if a new Hessian is the quicker way."""
        moved = float(np.abs(here.z[:, :256] / guide.z[:, :256] - 1).mean())
        if not moved < MOST_MOVED or log(1e-6) / log(moved / 8 + 1e-16) > guide.worth:
            return None  # Each product leaves about `moved` / 8 of the error.
        shrunk = min(float(np.fmin.reduce(here.z / guide.z, axis=None)), 1.0)
        if not shrunk > MOST_SHRUNK:
            return None
        gradient, times = here.gradient.ravel(), self._product(here.z, double=False)
        size = sqrt(abs(gradient @ guide.solve(gradient)))
        error = _allowed_error(size) * sqrt(shrunk)
        if not self._needs_double(size):
            return guide.conjugate_gradients(times, gradient, error)
        # Half the digits, and then the rest, from a residual in double precision.
        if (step := guide.conjugate_gradients(times, gradient, sqrt(error * size))) is None:
            return None
        rest = guide.conjugate_gradients(times, self._residual(here, step), error)
        return None if rest is None else step + rest

    def _residual(self, here: Position, step: Vector) -> Vector:
        """g − Hd, in double precision."""
        return here.gradient.ravel() - self._product(here.z, double=True)(step)

    def _needs_double(self, size: float) -> bool:
        return self.single is not None and _allowed_error(size) < 1e-7 * size

    def _product(self, z: NDArray[Any], double: bool) -> Product:
        """v ↦ Hv = ΦᵀR(Φv), which never forms H."""
        design: NDArray[Any] = self.design
        if self.single is not None and not double:
            design, z = self.single, rounded(z)

        def times(v: Vector) -> Vector:
            V = v.reshape(len(z) - 1, -1).astype(design.dtype)
            total = np.zeros(V.shape)
            for rows, block in row_blocks(design, self.done):
                total += thin_product(_times_r(thin_product(V, block.T), z[:, rows]), block)
            return total.ravel() / self.samples + self.penalty_hessian @ v

        return times


def _times_r(scores: NDArray[Any], z: NDArray[Any]) -> NDArray[Any]:
    if len(z) == 2:
        scores *= z[0] * z[1]
        return scores
    centred = with_class_0(scores)
    for _ in range(2):  # The second pass restores the digits lost where one z is nearly 1.
        centred -= np.einsum("ij,ij->j", z, centred)
    centred *= z
    return centred[1:]


def _allowed_error(size: float) -> float:
    """For a step of this size. The next is about its square, and should keep its first digits."""
    return min(1e-6 * size, 3e-3 * size**2) + EPSILON
