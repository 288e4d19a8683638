"""What a logistic fit's iterates mean: in the user's units, and against the truth."""

import math
from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np

from mlcore import progress
from mlcore.arrays import Indices, Matrix, Vector
from mlcore.data.generators import Line
from mlcore.families.logistic.settings import settings_of
from mlcore.models.decision_map import pixel_centres
from mlcore.models.logistic import LogisticRegression, Step
from mlcore.models.logistic_algorithm import products
from mlcore.models.polynomial import term_names
from mlcore.scene import sources
from mlcore.scene.fitted import Fitted
from mlcore.scene.scene import Scene

LogisticFit = Fitted[LogisticRegression]
ROOM = 1e120  # A change of units within this factor leaves the variances room in a float.


def step_at(fitted: LogisticFit, iteration: int | None) -> Step:
    """That iterate. For None, or past the end of the fit, the last."""
    steps = fitted.model.steps_
    return steps[-1 if iteration is None else min(iteration, len(steps) - 1)]


def ending(fitted: LogisticFit) -> str:
    """The model's `status_`, but divergence comes first, since it explains the weights shown."""
    if settings_of(fitted).by_hand:
        return "set by hand"
    return "diverged" if fitted.model.diverged_ else fitted.model.status_


def terms(fitted: LogisticFit) -> list[str]:
    """What each weight of a class multiplies."""
    return ["intercept", *term_names(fitted.feature_names, fitted.model.degree)]


def cut(fitted: LogisticFit) -> float:
    """The log-odds above which the second of two classes is predicted."""
    return math.log(fitted.model.threshold / (1 - fitted.model.threshold))


def score_batches(fitted: LogisticFit, X: Matrix, steps: Sequence[Step]) -> Iterator[Matrix]:
    """(iterates, rows, classes) log-odds, for as many iterates as suit the processor's cache."""
    inputs = fitted.inputs(X)
    batch = max(1, 100_000 // (len(X) * len(fitted.slots)))
    for first in progress.tracked(range(0, len(steps), batch)):
        weights = [step.weights for step in steps[first : first + batch]]
        yield fitted.model.scores_along(inputs, weights)


def scores_by_step(fitted: LogisticFit, X: Matrix, steps: Sequence[Step]) -> Iterator[Matrix]:
    """Each iterate's (rows, classes) log-odds, for rows in the user's units."""
    return chain.from_iterable(score_batches(fitted, X, steps))


def chosen(fitted: LogisticFit, scores: Matrix) -> Indices:
    """The index into the model's classes that these log-odds pick for each row."""
    picked = scores.argmax(axis=1) if scores.shape[1] > 2 else scores[:, 1] > cut(fitted)
    return np.asarray(picked, dtype=np.intp)


def followed_class(fitted: LogisticFit, query: Vector) -> int:
    """Its place among the model's classes: the second of two, or else the predicted one."""
    if len(fitted.slots) == 2:
        return 1
    return int(fitted.model.predict_index(fitted.inputs(query[None]))[0])


def against_rest(scores: Matrix, subject: int) -> Matrix:
    """One class's log-odds against all the others, from [..., class] scores."""
    rest = np.logaddexp.reduce(np.delete(scores, subject, axis=-1), axis=-1)
    return np.asarray(scores[..., subject] - rest)


def classes_at(scene: Scene, fitted: LogisticFit, iteration: int, size: int) -> Indices:
    """[y, x] indices into the model's classes, at one iterate."""
    x0, x1, y0, y1 = sources.view_of(scene)
    x, y = np.meshgrid(pixel_centres(x0, x1, size), pixel_centres(y0, y1, size))
    rows = sources.from_plane(scene, np.column_stack([x.ravel(), y.ravel()]))
    (scores,) = scores_by_step(fitted, rows, [fitted.model.steps_[iteration]])
    return chosen(fitted, scores).reshape(size, size)


def unscaling(fitted: LogisticFit) -> Matrix:
    """T such that T·w is w in the user's units, for one class's weights at degree 1."""
    scaler = fitted.scaler
    with np.errstate(over="ignore"):
        T = np.diag([1.0, *(1 / scaler.scale)])
        T[0, 1:] = -scaler.mean / scaler.scale
    return T


def to_user_units(fitted: LogisticFit) -> Matrix | None:
    """T such that T·w weighs the terms of x as w weighs those of z. None if it would overflow.

    Each z is a + b·x, so a product of them multiplies out into terms of no higher degree. Column
    t of T holds term t multiplied out: the column of its first factors, times its last factor.
    """
    linear, terms = unscaling(fitted), products(len(fitted.columns), fitted.model.degree)
    a, b = linear[0, 1:], linear.diagonal()[1:]
    place = {factors: index for index, factors in enumerate(terms)}
    T = np.zeros((len(terms), len(terms)))
    T[0, 0] = 1
    with np.errstate(all="ignore"):
        for term, (*first, last) in enumerate(terms[1:], 1):
            before = T[:, place[tuple(first)]]
            for part in np.flatnonzero(before):
                T[part, term] += before[part] * a[last]
                T[place[tuple(sorted((*terms[part], last)))], term] += before[part] * b[last]
    return T if np.abs(T).max() < ROOM and T.diagonal().min() > 1 / ROOM else None


def is_straight(fitted: LogisticFit) -> bool:
    """Is the boundary a line in columns 0 and 1?"""
    return fitted.model.weights_.shape == (3,) and fitted.columns == [0, 1]


def fitted_line(fitted: LogisticFit, step: Step) -> Line | None:
    """The log-odds as ax + by + c in the user's units, if there is a line on which they are 0."""
    if not is_straight(fitted):
        return None
    with np.errstate(all="ignore"):
        c, a, b = (unscaling(fitted) @ step.weights).tolist()
    return (a, b, c) if 0 < math.hypot(a, b) < math.inf else None


def angle_between(one: Line, other: Line) -> float:
    """In degrees. It passes 90 when the lines put the classes on opposite sides."""
    (a, b, _), (d, e, _) = one, other
    return abs(math.degrees(math.atan2(a * e - b * d, a * d + b * e)))


def fresh_accuracies(scene: Scene, fitted: LogisticFit) -> list[float] | None:
    """Each iterate's accuracy on new points of the scene's pattern, if it has one."""
    if (new := sources.fresh_samples(scene)) is None:
        return None
    return [
        np.count_nonzero(fitted.slots[chosen(fitted, scores)] == new.y) / len(new)
        for scores in scores_by_step(fitted, new.X, fitted.model.steps_)
    ]
