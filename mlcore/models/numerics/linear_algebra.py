"""Products and factorisations, arranged for tall matrices and in steps that report progress."""

from typing import Any, cast

import numpy as np
from numpy.typing import NDArray
from scipy.linalg.lapack import dpotrf

from mlcore.arrays import Matrix, Vector
from mlcore.models.batches import batches
from mlcore.models.polynomial import Design
from mlcore.progress import report

NARROW = 12  # columns, up to which a design is quickest to multiply one column at a time


def thin_product(left: NDArray[Any], right: NDArray[Any]) -> NDArray[Any]:
    """left · right. For a few rows, BLAS is quicker given one at a time: it then copies nothing."""
    if right.size <= 2**12:
        return cast("NDArray[Any]", left.dot(right))  # It is called in half the time of `@`.
    rows = len(left)
    one_by_one = rows > 1 and (rows <= 4 or right.shape[1] <= NARROW)
    result: NDArray[Any] = (left[:, None] @ right)[:, 0] if one_by_one else left @ right
    return result


def exceeds(matrix: Matrix, floor: Vector) -> bool:
    """Is this symmetric matrix still positive definite with `floor` taken off its diagonal?"""
    factor, failed = dpotrf(matrix - np.diag(floor))
    return not failed and bool(np.isfinite(factor.trace()))


def triangle(design: Design, row_weights: Vector, done: float) -> Matrix:
    """The triangle of the QR decomposition of the weighted rows."""
    width = design.shape[1]
    result: Matrix = np.empty((0, width))
    for rows in batches(len(design), width, max(2**16, 3 * width**2)):
        weighted = (design[rows] * row_weights[rows, None])[row_weights[rows] != 0]
        result = reduced(np.vstack([result, weighted]), done)
    return result


def singular(rows: Matrix, done: float) -> tuple[Vector, Matrix]:
    """The singular values, largest first, and a full set of right singular vectors as rows."""
    if len(rows) > rows.shape[1]:
        rows = reduced(rows, done)
    report(done)
    sizes, directions = np.linalg.svd(rows)[1:]
    report(done)
    return sizes, directions


def reduced(rows: Matrix, done: float) -> Matrix:
    """A triangle T with TᵀT = rowsᵀrows."""
    report(done)
    return np.asarray(np.linalg.qr(rows, mode="r"))
