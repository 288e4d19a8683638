"""Finds identical samples. They rank in the order of their rows, so only the first k can vote."""

from typing import NamedTuple

import numpy as np

from mlcore.arrays import Indices, Matrix


class Duplicates(NamedTuple):
    """For each row: the first row that is identical to it, and how many come before and after."""

    first: Indices
    before: Indices
    after: Indices


def find_duplicates(X: Matrix) -> Duplicates:
    """The copies among the rows of `X`."""
    first, (before, after) = np.arange(len(X)), np.zeros((2, len(X)), dtype=np.intp)
    if np.diff(np.sort(X[:, 0] / 2)).all():
        return Duplicates(first, before, after)
    rows = np.ascontiguousarray(X + 0.0).view(f"V{X[0].nbytes}")[:, 0]  # −0 + 0 is 0.
    order = np.argsort(rows, kind="stable")
    starts = np.flatnonzero(np.r_[True, rows[order[1:]] != rows[order[:-1]]])
    sizes = np.diff(starts, append=len(X))
    first[order] = np.repeat(order[starts], sizes)
    before[order] = np.arange(len(X)) - np.repeat(starts, sizes)
    after[order] = np.repeat(sizes, sizes) - 1 - before[order]
    return Duplicates(first, before, after)
