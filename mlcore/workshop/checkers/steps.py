"""Checks the values that the notebooks ask for on the way to a class or a function."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from mlcore.data import bundled
from mlcore.errors import InputError, quoted
from mlcore.workshop.checkers.knn_cases import Case
from mlcore.workshop.checkers.newton_mistakes import NewtonStep
from mlcore.workshop.checkers.outcome import close, is_blank, plain
from mlcore.workshop.checkers.result import CheckResult, shown

FLOWER = 43  # The test flower that the kNN notebook follows. Its neighbours disagree.


@dataclass(frozen=True)
class _Expected:
    value: Any
    lesson: str
    mistakes: dict[str, Any]  # A hint, and the value that calls for it.


def check_step(name: str, value: object) -> CheckResult:
    """Check the notebook variable of this name."""
    steps = _knn_steps() | _newton_steps()
    if name not in steps:
        raise InputError(f"No step is called {quoted(name)}. Choose from {', '.join(steps)}.")
    if is_blank(value):
        return CheckResult("blank", f"Replace the ... above, so that {name} gets a value.")
    step, value = steps[name], plain(value)
    if close(value, step.value):
        return CheckResult("right", step.lesson)
    hint = next((hint for hint, wrong in step.mistakes.items() if close(value, wrong)), "")
    return CheckResult("wrong", _difference(name, value, np.asarray(step.value)), hint)


def _difference(name: str, value: object, expected: Any) -> str:
    if not isinstance(value, np.ndarray):
        return f"{name} should hold numbers, but it is {shown(value)}."
    if value.shape != expected.shape:
        wanted = f"have shape {expected.shape}" if expected.ndim else "be one number"
        return f"{name} should {wanted}, but its shape is {value.shape}."
    at = next(at for at in np.ndindex(value.shape) if not close(plain(value[at]), expected[at]))
    return f"{name}{list(at) if at else ''} is {value[at]:.5g}, but should be {expected[at]:.5g}."


@cache
def _knn_steps() -> dict[str, _Expected]:
    iris = bundled.load("iris")
    held = np.isin(np.arange(len(iris.y)), bundled.LECTURE_TEST_ROWS)
    train, test, y = iris.X[~held], iris.X[held], iris.y[~held]
    mean, sd = train.mean(axis=0), train.std(axis=0)
    case = Case((train - mean) / sd, y, (test - mean) / sd, k=3)
    offsets, distances, order = case.offsets[FLOWER], case.distances[FLOWER], case.order[FLOWER]
    right = case.answer == iris.y[held]
    return {
        "Z_train": _Expected(
            case.X,
            "Every column now has mean 0 and standard deviation 1.",
            {
                "One mean is used for the whole table. Give axis=0 for one a column.": (
                    (train - train.mean()) / train.std()
                ),
                "Division comes before subtraction: add brackets.": train - mean / sd,
                "It is centred, but not yet divided by the standard deviation.": train - mean,
                "Use numpy's default standard deviation, without ddof=1.": (
                    (train - mean) / train.std(axis=0, ddof=1)
                ),
            },
        ),
        "Z_test": _Expected(
            case.queries,
            "The test flowers are on the training flowers' scale, and did not affect it.",
            {
                "This uses the test flowers' own mean and spread. Use the training flowers'.": (
                    (test - test.mean(axis=0)) / test.std(axis=0)
                )
            },
        ),
        "distances": _Expected(
            distances,
            f"The nearest training flower is {distances.min():.2f} away.",
            {
                "These are squared. Take the square root.": distances**2,
                "This is Manhattan distance. Square the differences.": np.abs(offsets).sum(axis=1),
                "This adds down the columns. Give axis=1.": np.linalg.norm(offsets, axis=0),
                "This adds up the whole table. Give axis=1.": np.linalg.norm(offsets),
                "These are in centimetres. Use Z_train.": np.linalg.norm(
                    train - test[FLOWER], 2, 1
                ),
            },
        ),
        "nearest": _Expected(
            order[:3],
            f"Their labels are {shown(y[order[:3]])}, so they will have to vote.",
            {
                "These are distances. np.argsort gives the rows.": distances[order[:3]],
                "These are the farthest. np.argsort puts the nearest first.": order[-3:],
                "The nearest is skipped. It is at position 0.": order[1:4],
                "These are all the rows. Keep the first k.": order,
            },
        ),
        "label": _Expected(
            case.answer[FLOWER],
            f"The vote goes to {iris.classes[case.answer[FLOWER]]}.",
            {"Labels are names, not amounts: take the most common.": y[order[:3]].mean()},
        ),
        "predictions": _Expected(case.answer, f"All {len(test)} test flowers have a label.", {}),
        "accuracy": _Expected(
            right.mean(),
            f"That is {right.sum()} of {len(right)}, on flowers that the model never saw.",
            {
                "This is the count. Divide by the number of test flowers.": right.sum(),
                "Give it as a fraction, from 0 to 1.": 100 * right.mean(),
            },
        ),
    }


@cache
def _newton_steps() -> dict[str, _Expected]:
    X = np.c_[np.ones(8), np.repeat([0, 1], 4)]
    step = NewtonStep(X, np.array([1.0, 0, 0, 0, 1, 1, 1, 0]), np.array([-0.5, 0.5]))
    z, t, g, H = step.z, step.t, step.g, step.H
    loss = -np.mean(t * np.log(z) + (1 - t) * np.log(1 - z))
    return {
        "z": _Expected(
            z,
            f"These weights give a probability of {z[0]:.0%} without revision, and {z[-1]:.0%} "
            "with it.",
            {"The sign in exp is flipped.": 1 - z, "Now apply the sigmoid.": X @ step.w},
        ),
        "loss": _Expected(
            loss,
            f"The loss is {loss:.4f}. A coin toss would score ln 2 = {np.log(2):.4f}.",
            {"The minus sign is missing.": -loss, "Take the mean, not the sum.": loss * len(t)},
        ),
        "g": _Expected(
            g,
            f"The gradient is {shown(g)}: a larger slope would lower the loss.",
            {"It is z − t, not t − z.": -g, "Keep the sum: do not divide by n.": g / len(t)},
        ),
        "H": _Expected(
            H,
            "H is symmetric, and its curvature is upward in every direction.",
            {"R is missing.": X.T @ X, "Keep the sum: do not divide by n.": H / len(t)},
        ),
        "w_new": _Expected(
            step.answer,
            f"One step reaches {shown(step.answer)}.",
            {
                "Subtract the step, rather than adding it.": step.w + step.d,
                "This is the step. Subtract it from w.": step.d,
                "This is gradient descent. Solve H d = g first.": step.w - g,
                "1 / H is not the inverse. Use np.linalg.solve(H, g).": step.w - (1 / H) @ g,
            },
        ),
    }
