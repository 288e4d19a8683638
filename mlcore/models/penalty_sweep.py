"""A fast path for trying many L2 penalties on two classes: Newton's method for all at once.

A small fit spends its time calling numpy rather than computing. With a penalty the optimum is
unique, so the way there does not matter. An answer is given only if the optimum was reached and no
query lies on the boundary. `LogisticRegression` then gives the same one.
"""

from collections.abc import Sequence

import numpy as np

from mlcore.arrays import Mask, Matrix
from mlcore.models.numerics.conditioning import is_ordinary
from mlcore.models.polynomial import design_matrix, term_count

LARGEST = 2**18  # rows × weights², past which single fits are as quick
MOST_STEPS = 20
SETTLED = 1e-9  # the last step's change in any log-odds
CLEAR = 1e-6  # a query's distance from the boundary, beside the size of its terms


@np.errstate(all="ignore")
def calls_by_l2(
    X: Matrix, t: Mask, queries: Matrix, l2s: Sequence[float], degree: int, cut: float
) -> dict[float, Mask]:
    """For each penalty that has an answer, the queries whose log-odds of `t` are above `cut`."""
    width = term_count(X.shape[1], degree) + 1
    if len(X) * width**2 > LARGEST:
        return {}
    design, asked = design_matrix(X, degree), design_matrix(queries, degree)
    if not is_ordinary(design.T @ design / len(X), max(l2s)):
        return {}
    positive = [l2 for l2 in l2s if l2 > 0]
    try:
        weights, settled = _newton(design, t, np.outer(positive, np.arange(width) > 0))
    except np.linalg.LinAlgError:
        return {}
    margins = weights @ asked.T - cut
    clear = np.abs(margins) > CLEAR * (1 + np.abs(weights)) @ np.abs(asked).T
    return {positive[at]: margins[at] > 0 for at in np.flatnonzero(settled & clear.all(axis=1))}


def _newton(design: Matrix, t: Mask, ridges: Matrix) -> tuple[Matrix, Mask]:
    """A row of weights for each row of penalties, and whether it has settled."""
    rows, width = design.shape
    products = (design[:, :, None] * design[:, None, :]).reshape(rows, -1) / rows
    bends = ridges[:, :, None] * np.eye(width)
    weights, scores = np.zeros(ridges.shape), np.zeros((len(ridges), rows))
    for _ in range(MOST_STEPS):
        z = 1 / (1 + np.exp(-scores))
        gradients = (z - t) @ design / rows + ridges * weights
        hessians = ((z * (1 - z)) @ products).reshape(bends.shape) + bends
        weights -= np.linalg.solve(hessians, gradients[:, :, None])[:, :, 0]
        before, scores = scores, weights @ design.T
        if (settled := np.abs(scores - before).max(axis=1) < SETTLED).all():
            break
    return weights, settled
