"""Wald tests and intervals for the weights of a logistic fit."""

from dataclasses import dataclass
from math import erfc, sqrt
from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike

from mlcore.arrays import Matrix
from mlcore.errors import InputError, quoted


@dataclass(frozen=True, eq=False)
class CoefficientTable:
    """Read-only arrays shaped like the weights, with NaN where a value is withheld."""

    estimate: Matrix
    standard_error: Matrix
    z: Matrix
    p_value: Matrix
    odds_ratio: Matrix
    odds_low: Matrix
    odds_high: Matrix

    def __post_init__(self) -> None:
        for column in vars(self).values():
            column.flags.writeable = False


def coefficient_table(
    weights: ArrayLike, covariance: ArrayLike | None, level: float = 0.95
) -> CoefficientTable:
    """Test each weight against 0, and give its odds ratio eʷ with an interval at `level`.

    `covariance` is that of the flattened weights. Without it, only the estimates and their odds
    ratios are given.
    """
    if not 0 < level < 1:
        raise InputError(f"The level is {quoted(level)}. Choose one between 0 and 1, such as 0.95.")
    estimate = np.array(weights, dtype=np.float64, ndmin=1)
    variance = _variances(covariance, estimate.size).reshape(estimate.shape)
    with np.errstate(all="ignore"):  # An odds ratio may be infinite.
        error = np.sqrt(np.where((variance > 0) & (variance < np.inf), variance, np.nan))
        z = estimate / error
        margin = -NormalDist().inv_cdf((1 - level) / 2) * error
        return CoefficientTable(
            estimate=estimate,
            standard_error=error,
            z=z,
            p_value=np.reshape([erfc(abs(each) / sqrt(2)) for each in z.flat], z.shape),
            odds_ratio=np.exp(estimate),
            odds_low=np.exp(estimate - margin),
            odds_high=np.exp(estimate + margin),
        )


def _variances(covariance: ArrayLike | None, count: int) -> Matrix:
    if covariance is None:
        return np.full(count, np.nan)
    matrix = np.asarray(covariance, dtype=np.float64)
    if matrix.shape != (count, count):
        raise InputError(
            f"The covariance has shape {matrix.shape}. Give one of {count} by {count}, "
            "with a row and a column for each weight."
        )
    return matrix.diagonal()
