"""Finds identical samples. They rank in the order of their rows, so only the first k can vote."""

import numpy as np

from mlcore.arrays import Mask, Matrix


def among_first_copies(X: Matrix, k: int) -> Mask:
    """The rows of `X` that have fewer than k identical rows before them."""
    kept = np.ones(len(X), dtype=bool)
    if not np.diff(np.sort(X[:, 0] / 2)).all():  # Most data has no repeats even in one column.
        rows = np.ascontiguousarray(X + 0.0).view(f"V{X[0].nbytes}")[:, 0]  # −0 + 0 is 0.
        order = np.argsort(rows, kind="stable")
        kept[order[k:]] = rows[order[k:]] != rows[order[:-k]]
    return kept
