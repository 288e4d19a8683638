"""One Newton step for logistic regression, and the ways in which it commonly goes wrong."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.linalg import solve

from mlcore.arrays import Matrix, Vector
from mlcore.workshop.checkers.outcome import Outcome, close


@dataclass(frozen=True)
class NewtonStep:
    """The textbook's parts: w − H⁻¹g, where g = Xᵀ(z − t), H = XᵀRX and R = diag(z(1 − z))."""

    X: Matrix
    t: Vector
    w: Vector

    @property
    def z(self) -> Vector:
        return np.asarray(1 / (1 + np.exp(-self.X @ self.w)))

    @property
    def g(self) -> Vector:
        return self.X.T @ (self.z - self.t)

    @property
    def H(self) -> Matrix:
        return self.hessian_with(self.z * (1 - self.z))

    @property
    def d(self) -> Vector:
        return np.asarray(solve(self.H, self.g), dtype=np.float64)

    @property
    def answer(self) -> Vector:
        return self.w - self.d

    def hessian_with(self, r: Vector) -> Matrix:
        return (self.X.T * r) @ self.X


_STEP_ONLY = "This is the step, not the new weights. Return w minus H⁻¹g."
_ELEMENTWISE = (
    "H is inverted element by element, as by 1 / H, H ** -1 or g / H. Use np.linalg.solve(H, g)."
)
_MEAN = "One of g and H is a mean over the samples, and the other a sum. Use the same for both."
_WRONG_R = "R has the wrong diagonal. It holds z(1 − z)."

_MISTAKES: list[tuple[str, Callable[[NewtonStep], object]]] = [
    ("The weights come back unchanged. Subtract the step from them.", lambda s: s.w),
    ("The sign is flipped, so the loss rises. With g = Xᵀ(z − t), subtract.", lambda s: s.w + s.d),
    (_STEP_ONLY, lambda s: s.d),
    (_STEP_ONLY, lambda s: -s.d),
    (
        "R is missing: H is XᵀRX, where R has z(1 − z) on its diagonal, and not XᵀX.",
        lambda s: s.w - solve(s.X.T @ s.X, s.g),
    ),
    (_WRONG_R, lambda s: s.w - solve(s.hessian_with(s.z), s.g)),
    (_WRONG_R, lambda s: s.w - solve(s.hessian_with(1 - s.z), s.g)),
    (_ELEMENTWISE, lambda s: s.w - (1 / s.H) @ s.g),
    (_ELEMENTWISE, lambda s: s.w - s.g / s.H),
    (_ELEMENTWISE, lambda s: s.w - s.g / np.diag(s.H)),
    ("g is multiplied by H, not by its inverse. Solve H d = g.", lambda s: s.w - s.H @ s.g),
    (
        "H⁻¹ * g multiplies element by element. A matrix product is written @.",
        lambda s: s.w - np.linalg.inv(s.H) * s.g,
    ),
    (_MEAN, lambda s: s.w - s.d / len(s.t)),
    (_MEAN, lambda s: s.w - s.d * len(s.t)),
    (
        "The numbers are right, but in a column. Return them flat, like w: use .ravel().",
        lambda s: s.answer[:, np.newaxis],
    ),
    (
        "The sigmoid is reversed. It is 1 / (1 + exp(−Xw)), with the minus.",
        lambda s: s.w - NewtonStep(s.X, s.t, -s.w).d,
    ),
]

# Mistakes that give no one value: what holds of each answer.
_PATTERNS: dict[str, Callable[[NewtonStep, Outcome], bool]] = {
    "This is gradient descent. Newton's step is H⁻¹g: it needs the Hessian, and no rate.": (
        lambda s, tried: _moves_along(s.g, s, tried)
    ),
    "The direction is right, but not the length. Take the whole step, with no rate.": (
        lambda s, tried: _moves_along(s.d, s, tried)
    ),
    "It assumes two weights. X may have any number of columns.": (
        lambda s, tried: close(tried.value, s.answer) or len(s.w) != 2
    ),
    "It is right only when w is 0. Calculate z and R from the w that is given.": (
        lambda s, tried: close(tried.value, s.answer) or bool(s.w.any())
    ),
}


@np.errstate(all="ignore")  # The learner's numbers may be infinite.
def likely_mistake(trials: Sequence[tuple[NewtonStep, Outcome]]) -> str:
    """A hint that explains every answer, or nothing."""
    for hint, mistaken in _MISTAKES:
        if all(close(tried.value, mistaken(step)) for step, tried in trials):
            return hint
    for hint, holds in _PATTERNS.items():
        if all(holds(step, tried) for step, tried in trials):
            return hint
    return ""


def _moves_along(direction: Vector, step: NewtonStep, tried: Outcome) -> bool:
    if not isinstance(tried.value, np.ndarray) or tried.value.shape != step.w.shape:
        return False
    rate = (step.w - tried.value) @ direction / (direction @ direction)
    return close(tried.value, step.w - rate * direction)
