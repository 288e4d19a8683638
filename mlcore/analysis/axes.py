"""Which two columns of a table make the best first picture of its classes."""

import numpy as np

from mlcore.arrays import Matrix
from mlcore.data.samples import Samples
from mlcore.data.scaling import Scaler

ENOUGH_ROWS = 5_000
FEW = 5
BLUR = 0.05  # Of a column's variance. The eye cannot part classes inside a thinner band.


def best_axes(samples: Samples) -> tuple[int, int]:
    """The pair with the least Wilks' Λ = det W / det T: spread within classes over all spread.

    Columns with few values come later, and those with two last, since their points pile up.
    """
    if len(samples.columns) == 1:
        return 0, 0
    rows = np.argsort(samples.y, kind="stable")[:: 1 + len(samples) // ENOUGH_ROWS]
    X, y = np.nan_to_num(samples.X[rows]), samples.y[rows]
    Z = Scaler.fit(X).transform(X)
    within = Z.copy()
    for slot in np.unique(y):
        within[y == slot] -= Z[y == slot].mean(axis=0)
    distinct = np.array([len(np.unique(column)) for column in X.T])
    coarse = np.select([distinct == 1, distinct == 2, distinct <= FEW], [9, 3, 1])
    across, up = np.triu_indices(X.shape[1], 1)
    wilks = _determinants(within)[across, up] / _determinants(Z)[across, up]
    best = np.lexsort((wilks, coarse[across] + coarse[up]))[0]
    return int(across[best]), int(up[best])


def _determinants(centred: Matrix) -> Matrix:
    """The determinant of the blurred covariance matrix of each two columns."""
    covariance = centred.T @ centred / len(centred)
    variance = covariance.diagonal() + BLUR
    return np.asarray(np.outer(variance, variance) - covariance**2)
