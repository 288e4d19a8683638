"""What a logistic fit minimises, with its gradient and Hessian.

Φ is the design: a row for each sample, a column for each weight, the first all ones. W has a row
of weights for each class but the first, whose score is always 0. With two classes:

    z = σ(Φw)                                   each sample's probability of class 1
    loss = −mean(t ln z + (1 − t) ln(1 − z))    t is 1 for class 1, and 0 for class 0
    gradient = Φᵀ(z − t) / n
    Hessian = ΦᵀRΦ / n                          R = diag(z(1 − z))

With more, softmax takes the place of σ, and z and t have a row for each class.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from mlcore.arrays import Indices, Matrix
from mlcore.models.batches import batches
from mlcore.models.likelihood import likelihood
from mlcore.models.numerics.conjugate_gradients import Guide, Product
from mlcore.models.numerics.curvature import Curvature, hessian_root
from mlcore.models.numerics.linear_algebra import thin_product

EPSILON = float(np.finfo(np.float64).eps)


class Point(NamedTuple):
    """The objective at one set of weights."""

    weights: Matrix  # (classes − 1, columns)
    z: Matrix  # (classes, samples)
    loss: float
    objective: float
    gradient: Matrix  # of the objective, shaped like the weights


class Objective:
    """The mean negative log-likelihood, plus the penalty ½|ridge · w|² if there is a `ridge`."""

    def __init__(
        self, curvature: Curvature, codes: Indices, classes: int, ridge: Matrix | None
    ) -> None:
        self.curvature, self.design = curvature, curvature.design
        self.codes, self.classes, self.ridge = codes, classes, ridge
        self.shape = (classes - 1, self.design.shape[1])
        self.guide: Guide | None = None  # the last Hessian, if the design is large
        self._blocks = [
            (rows, likelihood(codes[rows], classes))
            for rows in batches(len(codes), 4 * classes + self.shape[1] // 16)
        ]

    def at(self, weights: Matrix) -> Point:
        """The loss, the objective and its gradient at these weights."""
        loss, gradient, z = 0.0, np.zeros(self.shape), np.empty((self.classes, len(self.codes)))
        for rows, judge in self._blocks:
            design = self.design[rows]
            cost, residuals = judge(thin_product(weights, design.T), z[:, rows])
            loss += cost
            gradient += thin_product(residuals, design)  # Φᵀ(z − t)
        loss /= len(self.codes)
        gradient /= len(self.codes)
        penalty = 0.0
        if self.ridge is not None:
            pull = self._spread @ weights @ self.ridge.T
            penalty = float(np.vdot(pull, pull)) / 2
            gradient += self._spread.T @ pull @ self.ridge
        return Point(weights, z, loss, loss + penalty, gradient)

    def blocks(self) -> Iterator[tuple[slice, Matrix]]:
        """Φ, a run of rows at a time."""
        return ((rows, self.design[rows]) for rows, _ in self._blocks)

    def hessian(self, point: Point, exact: bool = False) -> Matrix:
        """The second derivatives by the flattened weights: to 6 digits or so, unless `exact`."""
        hessian = self.curvature.exact(point.z) if exact else self.curvature.quick(point.z)
        return hessian if self.ridge is None else hessian + self._penalty_hessian

    def hessian_product(self, point: Point, exact: bool = False) -> Product:
        """v ↦ Hessian · v, to the same precision."""
        times = self.curvature.product(point.z, exact)
        return times if self.ridge is None else lambda v: times(v) + self._penalty_hessian @ v

    def hessian_root(self, point: Point) -> Matrix:
        """A matrix B with BᵀB = Hessian. It keeps the digits that forming the Hessian loses."""
        z = point.z / np.sqrt(len(self.design))
        root = hessian_root(
            self.design, self.classes, lambda a, b: z[a] * z[b], self.curvature.done
        )
        return root if self.ridge is None else np.vstack([root, self._penalty_root])

    def shift(self, step: Matrix) -> float:
        """A bound on how far this step moves any sample's log-odds between two classes."""
        change = self.curvature.scores(step)
        return float(change.max(initial=0) - change.min(initial=0))

    def gradient_error(self, weights: Matrix, of_scores: bool) -> Matrix:
        """How much rounding the gradient holds: from its sum, and perhaps from the scores too."""
        error = np.zeros(self.shape)
        for rows, judge in self._blocks:
            design = self.design[rows]
            _, residuals = judge(weights @ design.T, np.empty((self.classes, len(design))))
            size, residuals = np.abs(design), np.abs(residuals)
            if of_scores:
                residuals *= 1 + np.abs(weights).max(axis=0) @ size.T
            error += residuals @ size / len(self.codes)
        if self.ridge is not None:
            error += (np.abs(self._penalty_hessian) @ np.abs(weights).ravel()).reshape(self.shape)
        return EPSILON * error

    @cached_property
    def _spread(self) -> Matrix:
        """Turns W into the rows that are penalised.

        With three or more classes, those are each class's weights less the mean of all, so that
        it does not matter which class is the reference.
        """
        return np.eye(1) if self.classes == 2 else np.eye(self.classes)[:, 1:] - 1 / self.classes

    @cached_property
    def _penalty_root(self) -> Matrix:
        assert self.ridge is not None
        return np.asarray(np.kron(self._spread, self.ridge), dtype=np.float64)

    @cached_property
    def _penalty_hessian(self) -> Matrix:
        return self._penalty_root.T @ self._penalty_root
