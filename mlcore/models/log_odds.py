"""The scores that logistic weights give to new rows, always finite and in bounded memory."""

import numpy as np

from mlcore.arrays import Matrix
from mlcore.models.batches import batches
from mlcore.models.logistic_algorithm import design_matrix
from mlcore.progress import tracked

SAFE = 1e150  # The product of two numbers up to this size is finite, and so is a sum of many.


@np.errstate(all="ignore")
def log_odds(X: Matrix, degree: int, weights: Matrix) -> Matrix:
    """(sets, rows, classes) scores, from weights that are (sets, classes − 1, terms + 1)."""
    sets, others, width = weights.shape
    result = np.zeros((sets, others + 1, len(X)))  # numpy is slow along a short axis.
    for rows in tracked(batches(len(X), width + sets * others, 2**19)):
        scores = _scores(X[rows], degree, weights)
        if not (finite := np.isfinite(scores)).all():
            # Shrinking a row or a set of weights keeps the order of the overflowing scores.
            near = _shrunk(X[rows], SAFE ** (1 / degree), axis=(1,))
            smaller = _scores(near, degree, _shrunk(weights, SAFE, axis=(1, 2)))
            scores = np.where(finite.all(axis=1, keepdims=True), scores, smaller)
        result[:, 1:, rows] = scores
    return result.transpose(0, 2, 1)


def _scores(X: Matrix, degree: int, weights: Matrix) -> Matrix:
    scores = weights.reshape(-1, weights.shape[2]) @ design_matrix(X, degree).T
    return scores.reshape(*weights.shape[:2], len(X))


def _shrunk(array: Matrix, limit: float, axis: tuple[int, ...]) -> Matrix:
    shrunk: Matrix = array / np.maximum(np.abs(array).max(axis=axis, keepdims=True) / limit, 1)
    return shrunk
