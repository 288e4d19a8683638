"""Checks a learner's Newton step."""

from collections.abc import Callable
from functools import cache
from itertools import product

import numpy as np

from mlcore.arrays import Matrix, Vector
from mlcore.workshop.checkers.newton_mistakes import NewtonStep, likely_mistake
from mlcore.workshop.checkers.outcome import close, outcome_of
from mlcore.workshop.checkers.result import CheckResult, as_code, shown

_CONTRACT = (
    "It should work as newton_step(X, t, w), and return the new weights. "
    "X has a row for each sample, and already begins with a column of ones."
)


def check_newton_step(function: Callable[[Matrix, Vector, Vector], object]) -> CheckResult:
    """Try `function(X, t, w)`, which should return w − (XᵀRX)⁻¹Xᵀ(z − t).

    X is the design matrix, with its column of ones, and t holds 0s and 1s. A failure comes with
    the smallest input found to show it, and with the likely mistake.
    """
    if not callable(function):
        summary = "Pass the function itself, as in check_newton_step(newton_step)."
        return CheckResult("wrong", summary, _CONTRACT)
    trials = [(step, outcome_of(function, X=step.X, t=step.t, w=step.w)) for step in _cases()]
    if all(tried.blank for _, tried in trials):
        return CheckResult("blank", "It returns nothing. Fill it in, and end it with return.")
    for step, tried in trials:
        if not close(tried.value, step.answer):
            return CheckResult(
                "wrong",
                f"On this input yours {tried.described}. It should give {shown(step.answer)}.",
                likely_mistake(trials) or _CONTRACT,
                f"{_example(function, step)}\n# z is {shown(step.z)}, g is {shown(step.g)} "
                f"and H is {shown(step.H)}.",
            )
    for step, tried in trials:
        if tried.changed:
            return CheckResult(
                "wrong",
                f"It is right, but it changes the caller's {' and '.join(tried.changed)}.",
                "Make a new array: w - step does, while w -= step overwrites the old one.",
                _example(function, step),
            )
    return CheckResult("right", f"Your function took the right step in all {len(trials)} problems.")


@cache
def _cases() -> tuple[NewtonStep, ...]:
    """Smallest first. Each full step lowers the loss, so a line search would change nothing."""
    random = np.random.RandomState(0)
    sizes = [(2, 1), (2, 2), (3, 2), (4, 2), (5, 3), (8, 2), (8, 4), (20, 3)]
    found = []
    for (n, columns), reach in product(sizes, (0, 1, 1)):
        while True:
            X = np.c_[np.ones(n), random.randint(-3, 4, (n, columns - 1))]
            t = random.randint(2, size=n).astype(np.float64)
            step = NewtonStep(X, t, reach * random.choice([-0.5, -0.25, 0.25, 0.5], columns) + 0.0)
            if _shows_mistakes(step):
                found.append(step)
                break
    return tuple(found)


def _shows_mistakes(step: NewtonStep) -> bool:
    """Whether it is well conditioned and far enough from its optimum for mistakes to show."""
    if min(np.linalg.eigvalsh(step.H)[0], np.abs(step.H).min(), np.abs(step.g).max()) < 0.1:
        return False
    margins = (2 * step.t - 1) * np.array([step.X @ step.w, step.X @ step.answer])
    before, after = np.logaddexp(0, -margins).sum(axis=1)
    return bool(after < before)


def _example(function: object, step: NewtonStep) -> str:
    name = getattr(function, "__name__", "")
    lines = [f"{part} = {as_code(values)}" for part, values in vars(step).items()]
    return "\n".join([*lines, f"{name if name.isidentifier() else 'newton_step'}(X, t, w)"])
