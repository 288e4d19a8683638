"""One training set, ready for any solver."""

from functools import cached_property

import numpy as np
from scipy.linalg.lapack import dtrtri

from mlcore.arrays import Indices, Matrix
from mlcore.models.loss import Objective
from mlcore.models.numerics.conditioning import Conditioning, condition
from mlcore.models.numerics.curvature import Curvature
from mlcore.models.numerics.linear_algebra import exceeds
from mlcore.models.numerics.newton_equation import principal_axes
from mlcore.models.polynomial import Terms
from mlcore.progress import report

LARGEST_HELD_TWICE = 2**26  # bytes


class Problem:
    """The same objective twice: as the textbook writes it, and as Newton's method needs it.

    Given `terms` that can make Φ again, a large design is conditioned in place.
    """

    def __init__(
        self, design: Matrix, codes: Indices, classes: int, l2: float, terms: Terms | None
    ) -> None:
        self.codes, self.classes, self.l2 = codes, classes, l2
        self.overwritten = False
        self._curvature = Curvature(design, classes)
        self._terms = terms if design.nbytes > LARGEST_HELD_TWICE else None

    @cached_property
    def in_user_units(self) -> Objective:
        """The objective on Φ = [1, terms]."""
        return self._objective(Conditioning(), self._curvature)

    @cached_property
    def conditioned(self) -> tuple[Objective, Conditioning]:
        """The objective on better columns, and the way between its weights and the user's."""
        units, curvature = condition(self._curvature, self.l2, self._terms is not None)
        if self._terms is not None and curvature is not self._curvature:
            self._curvature, self.overwritten = Curvature(self._terms, self.classes), True
            vars(self).pop("in_user_units", None)
        return self._objective(units, curvature), units

    def covariance_root(self, optimum: Matrix) -> Matrix:
        """S with SSᵀ = (ΦᵀRΦ)⁻¹ in the user's units, and rows of NaN for collinear terms."""
        objective, units = self.conditioned
        point = objective.at(units.weights_from_user(optimum))
        hessian = objective.hessian(point, exact=True)
        report(objective.curvature.done)
        if exceeds(hessian, 1e-6 * hessian.diagonal()):
            columns = dtrtri(np.linalg.cholesky(hessian), lower=True)[0]
        else:  # Slower, but it keeps twice the digits.
            axes, radii = principal_axes(objective, point)
            columns = axes * radii[:, None]
        root = units.weights_to_user(columns.reshape(-1, *objective.shape) / len(self.codes) ** 0.5)
        root[..., [term for group in units.collinear for term in group]] = np.nan
        return root.reshape(len(root), -1).T

    def _objective(self, units: Conditioning, curvature: Curvature) -> Objective:
        ridge = None
        if self.l2:  # Leaving out the first row spares the intercept.
            each = np.sqrt(self.l2) * np.eye(curvature.design.shape[1])
            ridge = units.weights_to_user(each).T[1:]
        return Objective(curvature, self.codes, self.classes, ridge)
