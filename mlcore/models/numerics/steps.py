"""The rows of a solver's log."""

from dataclasses import dataclass
from math import dist, hypot, inf, isfinite
from sys import float_info

from mlcore.arrays import Matrix
from mlcore.errors import InputError
from mlcore.models.logistic_algorithm import Iteration, Position


@dataclass(frozen=True, eq=False)
class Step:
    """One row of the log, in the user's units."""

    iteration: int
    weights: Matrix
    loss: float  # the mean negative log-likelihood
    objective: float  # the loss plus the penalty
    gradient_norm: float  # of the objective
    step_length: float | None  # the share of the full step that led here, or the learning rate
    change: float | None  # |Δw|²/|w|², where w is the previous row's weights
    restarted: bool = False  # Newton's step was of no use, so this one went to zero weights.


def first_step(here: Position) -> Step:
    slope = norm(here.gradient)
    if not isfinite(here.objective + slope + norm(here.weights)):
        raise far_start()
    return Step(0, _published(here.weights), here.loss, here.objective, slope, None, None)


def far_start() -> InputError:
    return InputError("The start gives scores too large to compute with. Start nearer to zero.")


def next_step(
    last: Step, iteration: Iteration, weights: Matrix, gradient: Matrix, restarted: bool = False
) -> Step | None:
    """The next row of the log, or None if its numbers have overflowed."""
    end, slope = iteration.end, norm(gradient)
    before, after = last.weights.ravel().tolist(), weights.ravel().tolist()
    if not isfinite(end.objective + slope + hypot(*after)):
        return None
    moved, size = dist(before, after), hypot(*before)
    change = inf if moved else 0.0  # It is infinite only for a step away from zero.
    if size:
        change = min((moved / size) * (moved / size), float_info.max)
    numbers = end.loss, end.objective, slope, iteration.length, change
    return Step(last.iteration + 1, _published(weights), *numbers, restarted)


def norm(array: Matrix) -> float:
    """The Euclidean length, also of numbers whose squares overflow."""
    return hypot(*array.ravel().tolist())


def _published(weights: Matrix) -> Matrix:
    """A read-only view, which is a plain vector for two classes."""
    result: Matrix = weights[0] if len(weights) == 1 else weights.view()
    result.setflags(write=False)
    return result
