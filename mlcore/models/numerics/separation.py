"""Proves that classes are separated, so that no finite weights are best.

A sample's margin over a rival class is its own class's score less the rival's. The classes are
separated if some direction in the weights raises a margin and lowers none: along it the loss falls
for ever. If it raises them all, the separation is complete. Otherwise it is quasi-complete, and the
margins that stay as they are belong to ties.

Newton's method runs off along such a direction, so its steps and weights are good guesses. A guess
is straightened until it leaves the ties alone, and then checked on the user's own numbers. Only
that check decides, so a poor guess cannot lead to a false claim.
"""

import numpy as np

from mlcore.arrays import Mask, Matrix
from mlcore.models.likelihood import with_reference
from mlcore.models.loss import EPSILON, Objective
from mlcore.models.numerics.curvature import hessian_root
from mlcore.models.numerics.linear_algebra import singular

ROUNDING = 32 * EPSILON  # A margin this small, beside the numbers that it is made of, is 0.
ATTEMPTS = 8


def separates(data: Objective, guess: Matrix, clear: float, done: float) -> bool:
    """Is there a separating direction near `guess`? Margins below `clear` are taken for ties."""
    rivals = data.codes != np.arange(data.classes)[:, None]
    tied = rivals & ~(_margins(data, guess) > clear)
    for _ in range(ATTEMPTS):
        if (tied == rivals).all():
            return False
        direction, slack = _straightened(data, guess, tied, done)
        margins = _margins(data, direction)
        reach = np.abs(direction).max(axis=0)
        rounding = ROUNDING * np.hstack([np.abs(block) @ reach for _, block in data.blocks()])
        doubtful = rivals & ~tied & ~(margins > rounding + slack)
        if not doubtful.any():
            return bool((margins[tied] >= -slack).all() and margins.max() > 1e3 * slack)
        tied |= doubtful
    return False


def _margins(data: Objective, weights: Matrix) -> Matrix:
    """(classes, samples): each sample's margin over each class, which is 0 for its own."""
    scores = with_reference(np.hstack([weights @ block.T for _, block in data.blocks()]))
    return scores[data.codes, np.arange(len(data.codes))] - scores


def _straightened(data: Objective, guess: Matrix, tied: Mask, done: float) -> tuple[Matrix, float]:
    """The nearest direction that changes no tied margin, and how well that can be told."""
    rows = np.asarray(tied.any(axis=0))
    if not rows.any():
        return guess, 0.0
    # Sizes come from the tied rows alone: beside an outlier, any overlap would look like a tie.
    size = np.max([np.abs(block[rows[part]]).max(0, initial=0) for part, block in data.blocks()], 0)
    used = size > 0
    own = data.codes == np.arange(data.classes)[:, None]
    root = hessian_root(
        data.design, data.classes, lambda a, b: 1.0 * (own[a] & tied[b] | own[b] & tied[a]), done
    )
    root = root.reshape(len(root), *guess.shape)[:, :, used] / size[used]
    sizes, directions = singular(root.reshape(len(root), -1), done)
    free = directions[(sizes > ROUNDING * sizes[0]).sum() :]
    scaled = (free.T @ (free @ (guess[:, used] * size[used]).ravel())).reshape(len(guess), -1)
    direction = guess.copy()
    direction[:, used] = scaled / size[used]
    return direction, ROUNDING * float(np.abs(scaled).max(axis=0).sum())
