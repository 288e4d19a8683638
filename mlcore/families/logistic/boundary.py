"""What a logistic fit's iterates mean: in the user's units, and against the truth."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from mlcore import progress
from mlcore.arrays import Indices, Matrix, Vector
from mlcore.data.generators import Line
from mlcore.families.logistic.settings import settings_of
from mlcore.models.logistic import LogisticRegression, Step
from mlcore.models.polynomial import term_names
from mlcore.scene import sources
from mlcore.scene.fitted import Fitted
from mlcore.scene.scene import Scene

LogisticFit = Fitted[LogisticRegression]


def step_at(fitted: LogisticFit, iteration: int | None) -> Step:
    """That iterate. For None, or past the end of the fit, the last."""
    steps = fitted.model.steps_
    return steps[-1 if iteration is None else min(iteration, len(steps) - 1)]


def ending(fitted: LogisticFit) -> str:
    """The model's `status_`, but divergence outranks separation: it explains the weights shown."""
    if settings_of(fitted).by_hand:
        return "set by hand"
    return "diverged" if fitted.model.diverged_ else fitted.model.status_


def terms(fitted: LogisticFit) -> list[str]:
    """What each weight of a class multiplies."""
    return ["intercept", *term_names(fitted.feature_names, fitted.model.degree)]


def cut(fitted: LogisticFit) -> float:
    """The log-odds above which the second of two classes is predicted."""
    return math.log(fitted.model.threshold / (1 - fitted.model.threshold))


def scores_by_step(fitted: LogisticFit, X: Matrix, steps: Sequence[Step]) -> Iterator[Matrix]:
    """Each iterate's (rows, classes) log-odds for rows in the user's units, a few at a time."""
    inputs = fitted.inputs(X)
    batch = max(1, 100_000 // (len(X) * len(fitted.model.classes_) + 1))
    for first in progress.tracked(range(0, len(steps), batch)):
        weights = [step.weights for step in steps[first : first + batch]]
        yield from fitted.model.scores_along(inputs, weights)


def chosen(fitted: LogisticFit, scores: Matrix) -> Indices:
    """The index into the model's classes that these log-odds pick for each row."""
    picked = scores.argmax(axis=1) if scores.shape[1] > 2 else scores[:, 1] > cut(fitted)
    return np.asarray(picked, dtype=np.intp)


def unscaling(fitted: LogisticFit) -> Matrix:
    """T such that T·w is w in the user's units, for one class's weights at degree 1."""
    scaler = fitted.scaler
    with np.errstate(over="ignore"):
        T = np.diag([1.0, *(1 / scaler.scale)])
        T[0, 1:] = -scaler.mean / scaler.scale
    return T


def line_weights(fitted: LogisticFit, weights: Vector) -> Line | None:
    """The log-odds as ax + by + c in the user's units, if they are linear in columns 0 and 1."""
    if weights.shape != (3,) or fitted.columns != [0, 1]:
        return None
    with np.errstate(all="ignore"):
        c, a, b = (unscaling(fitted) @ weights).tolist()
    return a, b, c


def fitted_line(fitted: LogisticFit, weights: Vector) -> Line | None:
    """Where the probability is one half, as ax + by + c = 0 with a² + b² = 1."""
    line = line_weights(fitted, weights)
    return unit_line(line) if line else None


def threshold_level(fitted: LogisticFit, weights: Vector) -> float:
    """The d for which `fitted_line`'s ax + by + c = d is the boundary at the threshold."""
    a, b, _ = line_weights(fitted, weights) or (0, 0, 0)
    return cut(fitted) / math.hypot(a, b) if a or b else math.nan


def unit_line(line: Line) -> Line | None:
    """The same line and sides, scaled so that a² + b² = 1. None if a = b = 0."""
    a, b, c = line
    length = math.hypot(a, b)
    return (a / length, b / length, c / length) if 0 < length < math.inf else None


def angle_between(one: Line, other: Line) -> float:
    """In degrees. It passes 90 when the lines put the classes on opposite sides."""
    (a, b, _), (d, e, _) = one, other
    return abs(math.degrees(math.atan2(a * e - b * d, a * d + b * e)))


def fresh_accuracies(
    scene: Scene, fitted: LogisticFit, steps: Sequence[Step]
) -> list[float] | None:
    """Each iterate's accuracy on new points of the scene's pattern, if it has one."""
    if (new := sources.fresh_samples(scene)) is None:
        return None
    truth = np.full(len(new), -1)  # as an index into the model's classes, which may lack some
    for index, slot in enumerate(fitted.model.classes_):
        truth[new.y == slot] = index
    return [
        int(np.count_nonzero(chosen(fitted, scores) == truth)) / len(truth)
        for scores in scores_by_step(fitted, new.X, steps)
    ]
