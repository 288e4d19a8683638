"""A shortcut for large tables: H d = g by conjugate gradients, guided by an earlier Hessian.

Forming H costs as much as many products Hv, and with an earlier Hessian M as the preconditioner a
few products give the same step. That can be checked. A sample's part of H is a variance under its
probabilities z, so if no z has shrunk below m times what it was, H ≥ m M. The error of a step with
residual r is then at most √(rᵀM⁻¹r / m), measured by H, and a step is accepted only on that bound.
"""

from collections.abc import Callable
from functools import partial
from math import log, sqrt
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.linalg.lapack import dtrtri

from mlcore.arrays import Matrix, Vector
from mlcore.models.logistic_algorithm import Position, with_class_0
from mlcore.models.numerics.blocks import thin_product
from mlcore.models.numerics.conditioning import EPSILON, cholesky_solve, row_blocks
from mlcore.models.numerics.single_precision import SinglePrecision, rounded

MOST_SHRUNK = 1e-3  # the smallest m
MOST_MOVED = 0.5  # the mean relative change in z


class Guide(NamedTuple):
    """An earlier Hessian M, as S with SSᵀ = M⁻¹, and the probabilities that it belongs to."""

    S: Matrix
    z: Matrix


class ConjugateGradients(SinglePrecision):
    guide: Guide | None = None

    def newton_step(self, here: Position) -> Matrix | None:
        step = self._guided(self.guide, here) if self.guide else None
        if step is None:
            step = self._from_new_hessian(here)
        return None if step is None else step.reshape(here.weights.shape)

    def _from_new_hessian(self, here: Position) -> Vector | None:
        H, gradient, self.guide = self.hessian(here), here.gradient.ravel(), None
        if (solved := cholesky_solve(H, gradient)) is None:
            return None
        U, step = solved
        if (U.diagonal() ** 2 > 1e-6 * H.diagonal()).all():
            S = np.triu(dtrtri(U)[0])
            self.guide = Guide(S, here.z)
            if self.single is not None and _needs_double(sqrt(abs(gradient @ step))):
                step += S @ (S.T @ (gradient - self._times_h(step, self.design, here.z)))
        return step

    def _guided(self, guide: Guide, here: Position) -> Vector | None:
        """The step, or None if a new Hessian is the quicker way."""
        S, z = guide.S, here.z
        worth = min(2 + len(S) // 16, 40)  # About so many products cost as much as a Hessian.
        moved = float(np.abs(z[:, :256] / guide.z[:, :256] - 1).mean())
        if not moved < MOST_MOVED or log(1e-6) / log(moved / 8 + 1e-16) > worth:
            return None  # Each product leaves about `moved` / 8 of the error.
        shrunk = min(float(np.fmin.reduce(z / guide.z, axis=None)), 1.0)
        if not shrunk > MOST_SHRUNK:
            return None
        # Solving SᵀHS y = Sᵀg, for d = Sy, makes the residual's length √(rᵀM⁻¹r).
        gradient = S.T @ here.gradient.ravel()
        size = float(np.linalg.norm(gradient))
        error = _allowed_error(size) * sqrt(shrunk)
        rough = (self.design, z) if self.single is None else (self.single, rounded(z))
        solve = partial(_solve, lambda v: S.T @ self._times_h(S @ v, *rough), steps=2 * worth)
        if self.single is None or not _needs_double(size):
            y = solve(gradient, error)
        elif (y := solve(gradient, sqrt(error * size))) is not None:
            # That gave half the digits. The rest come from a residual in double precision.
            rest = solve(gradient - S.T @ self._times_h(S @ y, self.design, z), error)
            y = None if rest is None else y + rest
        return None if y is None else S @ y

    def _times_h(self, v: Vector, design: NDArray[Any], z: NDArray[Any]) -> Vector:
        """Hv = ΦᵀR(Φv), in the precision of `design` and z. It never forms H."""
        V = v.reshape(len(z) - 1, -1).astype(design.dtype)
        total = np.zeros(V.shape)
        for rows, block in row_blocks(design, self.done):
            total += thin_product(_times_r(thin_product(V, block.T), z[:, rows]), block)
        return total.ravel() / self.samples + self.penalty_hessian @ v


def _solve(A: Callable[[Vector], Vector], b: Vector, error: float, steps: int) -> Vector | None:
    """Conjugate gradients: x with |b − Ax| ≤ `error`, or None if that takes more steps."""
    x, residual, direction = np.zeros_like(b), b, b
    for _ in range(steps):
        if (square := residual @ residual) <= error**2:
            return x
        product = A(direction)
        length = square / (direction @ product)
        x, residual = x + length * direction, residual - length * product
        direction = residual + (residual @ residual) / square * direction
    return None


def _times_r(scores: NDArray[Any], z: NDArray[Any]) -> NDArray[Any]:
    if len(z) == 2:
        return np.asarray(scores * (z[0] * z[1]))
    centred = with_class_0(scores)
    for _ in range(2):  # The second pass restores the digits lost where one z is nearly 1.
        centred -= np.einsum("ij,ij->j", z, centred)
    centred *= z
    return centred[1:]


def _needs_double(size: float) -> bool:
    return _allowed_error(size) < 1e-7 * size


def _allowed_error(size: float) -> float:
    """For a step of this size. The next is about its square, and should keep its first digits."""
    return min(1e-6 * size, 3e-3 * size**2) + EPSILON
