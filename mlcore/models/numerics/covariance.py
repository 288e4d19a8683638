"""The covariance of the best weights, (ΦᵀRΦ)⁻¹."""

import numpy as np
from scipy.linalg import solve_triangular

from mlcore.arrays import Matrix
from mlcore.models.numerics.conditioning import Units, exceeds
from mlcore.models.numerics.fitting import Problem
from mlcore.models.numerics.separation import principal_axes


@np.errstate(all="ignore")
def covariance_root(problem: Problem, units: Units, optimum: Matrix) -> Matrix:
    """S with SSᵀ = (ΦᵀRΦ)⁻¹ in the user's units, and rows of NaN for collinear terms."""
    objective = problem.objective(units)
    here = objective.at(optimum @ units.back.T)
    H = objective.hessian(here)
    if exceeds(H, 1e-6 * H.diagonal()):
        columns = solve_triangular(np.linalg.cholesky(H), np.eye(len(H)), lower=True)
    else:
        axes, radii = principal_axes(objective, here)
        columns = axes * radii[:, None]
    root: Matrix = (
        columns.reshape(-1, *here.weights.shape) / objective.samples**0.5 @ units.forward.T
    )
    root[..., [term for group in units.collinear for term in group]] = np.nan
    return root.reshape(len(root), -1).T
