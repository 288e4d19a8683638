"""Finds identical samples. They rank in the order of their rows, so only the first k can vote."""

import numpy as np

from mlcore.arrays import Mask, Matrix
from mlcore.models.batches import batches


def among_first_copies(X: Matrix, k: int) -> Mask:
    """The rows of `X` that have fewer than k rows of the same bytes before them."""
    kept = np.ones(len(X), dtype=bool)
    if not np.diff(np.sort(X[:, 0] / 2)).all():  # Most data has no repeats even in one column.
        rows = np.ascontiguousarray(X).view(f"V{X[0].nbytes}")[:, 0]
        order = np.argsort(rows, kind="stable")
        later, earlier = order[k:], order[:-k]
        for run in batches(len(later), X.shape[1]):
            kept[later[run]] = rows[later[run]] != rows[earlier[run]]
    return kept
