"""Shortcuts for many classes, where a loop over every pair of them is most of a fit's time."""

import numpy as np
from scipy.linalg.lapack import dposv

from mlcore.arrays import Matrix
from mlcore.models.logistic_algorithm import Objective, Position, weighted
from mlcore.models.numerics.conditioning import EPSILON
from mlcore.models.numerics.separation import singular_step


class AllPairsAtOnce(Objective):
    def hessian(self, here: Position) -> Matrix:
        """The block −Φᵀ diag(zₐ z_b) Φ is −(zₐΦ)ᵀ(z_bΦ), so one product gives all of them."""
        z, (classes, terms) = here.z, here.weights.shape
        shares = weighted(z[1:], self.s) / self.samples
        left, right = (each[:, None] * self.design.T for each in (-shares, z[1:]))
        H = left.reshape(-1, self.samples) @ right.reshape(-1, self.samples).T
        r = shares * ((1 - np.eye(len(z))[1:]) @ z)  # zₐ(1 − zₐ), with no digits lost to the minus
        each = np.arange(classes)
        own = (r[:, None] * self.design.T) @ self.design
        H.reshape(classes, terms, classes, terms)[each, :, each] = own
        if len(self.penalty):
            H += self.penalty_hessian
        return H.T  # It is symmetric, and LAPACK reads by column.


def damped_step(objective: Objective, here: Position) -> Matrix:
    """`singular_step`, without its root of H, which takes a hundred times as long as H itself.

    Raising the diagonal by as much as rounding can have lowered it makes H safe to solve. That
    shortens the step only along axes whose curvature was lost to rounding. The step still goes
    downhill, and an optimum or a separation is still proved as before.
    """
    H = objective.hessian(here)
    np.fill_diagonal(H, H.diagonal() * (1 + len(H) * EPSILON) + 1e-200)
    _, step, failed = dposv(H, here.gradient.ravel(), lower=True, overwrite_a=True)
    if failed or not np.isfinite(step).all():
        return singular_step(objective, here)
    return np.asarray(step).reshape(here.weights.shape)
