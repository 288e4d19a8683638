"""Separated classes: the proof that no finite weights are best, and Newton's step on the way.

A sample's margin over a rival class is its own class's score less the rival's. The classes are
separated if some direction in the weights raises a margin and lowers none: along it the loss falls
for ever. If it raises them all, the separation is complete. Otherwise it is quasi-complete, and the
margins that stay as they are belong to ties.

Newton's method runs off along such a direction, so its steps and weights are good guesses. A guess
is straightened until it leaves the ties alone, and then checked on the user's own numbers. Only
that check decides, so a poor guess cannot lead to a false claim.

Along that direction the Hessian H vanishes. Forming H then loses the digits that a step needs, so
the step comes from a root B with BᵀB = H, which keeps twice as many.
"""

from collections.abc import Callable, Iterator
from itertools import combinations

import numpy as np

from mlcore.arrays import Mask, Matrix, Vector
from mlcore.models.logistic_algorithm import Objective, Position, likelihood, weighted, with_class_0
from mlcore.models.numerics.conditioning import (
    EPSILON,
    reduced,
    row_blocks,
    singular_values,
    triangle,
)

ROUNDING = 32 * EPSILON  # A margin this small, beside the numbers that it is made of, is 0.
ATTEMPTS = 8


def separates(data: Objective, guess: Matrix, clear: float) -> bool:
    """Is there a separating direction near `guess`? Margins below `clear` are taken for ties."""
    rivals = data.t == 0
    tied = rivals & ~(_margins(data, guess) > clear)
    for _ in range(ATTEMPTS):
        if (tied == rivals).all():
            return False
        direction, slack = _straightened(data, guess, tied)
        margins = _margins(data, direction)
        reach = np.abs(direction).max(axis=0)
        rounding = ROUNDING * np.hstack([np.abs(block) @ reach for _, block in _blocks(data)])
        doubtful = rivals & ~tied & ~(margins > rounding + slack)
        if not doubtful.any():
            return bool((margins[tied] >= -slack).all() and margins.max() > 1e3 * slack)
        tied |= doubtful
    return False


def _margins(data: Objective, weights: Matrix) -> Matrix:
    """(classes, samples): each sample's margin over each class, which is 0 for its own."""
    scores = with_class_0(np.hstack([weights @ block.T for _, block in _blocks(data)]))
    own: Vector = np.where(data.t == 1, scores, 0).sum(axis=0)
    return own - scores


def _straightened(data: Objective, guess: Matrix, tied: Mask) -> tuple[Matrix, float]:
    """The nearest direction that changes no tied margin, and how well that can be told."""
    rows = np.asarray(tied.any(axis=0))
    if not rows.any():
        return guess, 0.0
    # Sizes come from the tied rows alone: beside an outlier, any overlap would look like a tie.
    size = np.max([np.abs(block[rows[part]]).max(0, initial=0) for part, block in _blocks(data)], 0)
    used = size > 0
    root = _hessian_root(data, lambda a, b: data.t[a] * tied[b] + data.t[b] * tied[a])
    root = root.reshape(len(root), *guess.shape)[:, :, used] / size[used]
    sizes, directions = singular_values(root.reshape(len(root), -1))
    free = directions[(sizes > ROUNDING * sizes[0]).sum() :]
    scaled = (free.T @ (free @ (guess[:, used] * size[used]).ravel())).reshape(len(guess), -1)
    direction = guess.copy()
    direction[:, used] = scaled / size[used]
    return direction, ROUNDING * float(np.abs(scaled).max(axis=0).sum())


def singular_step(objective: Objective, here: Position) -> Matrix:
    """H⁻¹g where H is nearly singular. It is always finite."""
    axes, radii = principal_axes(objective, here)
    slopes = axes @ here.gradient.ravel()
    # Along a flat axis, rounding in the gradient would set off a huge step to nowhere.
    rounding = np.abs(axes) @ gradient_rounding(objective, here.weights, of_scores=False).ravel()
    step: Vector = np.where(np.abs(slopes) > 4 * rounding, slopes, 0) * radii**2 @ axes
    return np.nan_to_num(step).reshape(here.weights.shape)


def principal_axes(objective: Objective, here: Position) -> tuple[Matrix, Vector]:
    """Rows A and radii r with H⁻¹ = Aᵀ diag(r²) A. Curvature below rounding counts as rounding."""
    z = here.z / np.sqrt(objective.samples)
    root = _hessian_root(objective, lambda a, b: weighted(z[a] * z[b], objective.s))
    root = np.vstack([root, objective.penalty])
    size = np.maximum(np.abs(root).max(axis=0, initial=0), 1e-100)
    sizes, axes = singular_values(np.vstack([root / size, EPSILON * np.eye(len(size))]))
    return axes / size, 1 / np.maximum(sizes, EPSILON)


def gradient_rounding(objective: Objective, weights: Matrix, of_scores: bool) -> Matrix:
    """How much rounding the gradient holds: from its sum, and perhaps from the scores too."""
    total: Matrix = (np.abs(objective.penalty_hessian) @ np.abs(weights).ravel()).reshape(
        weights.shape
    )
    for rows, block in _blocks(objective):
        s = None if objective.s is None else objective.s[rows]
        _, _, residuals = likelihood(weights @ block.T, objective.t[:, rows], s)
        size, residuals = np.abs(block), np.abs(residuals)
        if of_scores:
            residuals *= 1 + np.abs(weights).max(axis=0) @ size.T
        total += residuals @ size / objective.samples
    return EPSILON * total


def _hessian_root(data: Objective, r: Callable[[int, int], Vector]) -> Matrix:
    """B with BᵀB = ΦᵀRΦ, given the diagonal `r(a, b)` of R for each pair of classes."""
    pick = np.eye(len(data.t))[:, 1:]  # Row a picks class a's weights out of W.
    root: Matrix = np.empty((0, data.penalty.shape[1]))
    for a, b in combinations(range(len(pick)), 2):
        if not (diagonal := r(a, b)).any():
            continue
        part = triangle(data.design, np.sqrt(diagonal), data.done)
        root = np.vstack([root, np.kron(pick[b] - pick[a], part)])
        if len(root) > 3 * root.shape[1]:
            root = reduced(root)
    return reduced(root) if len(root) > root.shape[1] else root


def _blocks(data: Objective) -> Iterator[tuple[slice, Matrix]]:
    return row_blocks(data.design, data.done)
