"""A logistic fit's iteration log, and the arithmetic of one of its steps."""

import math
from dataclasses import dataclass

import numpy as np

from mlcore.arrays import Matrix, Vector
from mlcore.data.spreadsheet import to_csv
from mlcore.families.logistic.boundary import LogisticFit, terms
from mlcore.models.logistic import Step

DIGITS, MOST_DIGITS = 6, 15  # significant ones


def weight_names(fitted: LogisticFit) -> list[str]:
    """A name for each of the flattened weights."""
    classes = fitted.class_names[1:]
    return [
        f"{name}: {term}" if len(classes) > 1 else term
        for name in classes
        for term in terms(fitted)
    ]


def marks(fitted: LogisticFit, step: Step) -> list[str]:
    """What is special about a row of the log."""
    model = fitted.model
    shortened = model.solver == "newton" and step.step_length is not None and step.step_length < 1
    flags = {
        "shortened step": shortened and not step.restarted,
        "restarted from zero": step.restarted,
        "textbook rule would stop": step.iteration == model.textbook_stop_,
    }
    return [mark for mark, holds in flags.items() if holds]


def log_csv(fitted: LogisticFit) -> bytes:
    steps = fitted.model.steps_
    header = ["iteration", *(f"w[{name}]" for name in weight_names(fitted))]
    header += ["loss", "loss with L2", "gradient norm", "step length", "|Δw|²/|w|²", "note"]
    rows = (
        [
            *(step.iteration, *step.weights.ravel().tolist(), step.loss, step.objective),
            *(step.gradient_norm, step.step_length, step.change),
            "; ".join(marks(fitted, step) + ([fitted.model.reason_] if step is steps[-1] else [])),
        ]
        for step in steps
    )
    return to_csv(header, rows)


@dataclass(frozen=True, eq=False)
class Update:
    """The derivatives at one iterate, summed over the samples, and the step that followed."""

    weights: Vector
    gradient: Vector
    hessian: Matrix
    following: Step | None
    direction: Vector | None  # H⁻¹g for Newton, g/n for gradient descent


def digits_to_solve(hessian: Matrix) -> int:
    """How many digits of H and g it takes to get H⁻¹g to about five.

    Solving loses as many digits as the condition number has, once H is scaled to a unit diagonal.
    """
    with np.errstate(all="ignore"):
        size = np.sqrt(hessian.diagonal())
        scaled = hessian / size / size[:, None]
    if not np.isfinite(scaled).all():
        return DIGITS
    lost = math.log10(min(np.linalg.cond(scaled), 10.0**MOST_DIGITS))
    return min(DIGITS + int(lost), MOST_DIGITS)


def update_from(fitted: LogisticFit, step: Step) -> Update:
    """The direction is read off the step that the solver took, so it is the one really used."""
    steps = fitted.model.steps_
    gradient, hessian = fitted.model.derivatives(step.weights)
    following = steps[step.iteration + 1] if step.iteration + 1 < len(steps) else None
    direction = None
    if following and following.step_length and not following.restarted:
        with np.errstate(all="ignore"):
            direction = (step.weights - following.weights).ravel() / following.step_length
    return Update(step.weights.ravel(), gradient, hessian, following, direction)
