"""Follows a solver, keeps its log, and decides when and why it stops."""

from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import islice
from math import isfinite

import numpy as np

from mlcore.arrays import Matrix
from mlcore.errors import InputError
from mlcore.models.loss import Point
from mlcore.models.numerics.collinearity import Groups
from mlcore.models.numerics.conditioning import out_of_range
from mlcore.models.numerics.problem import Problem
from mlcore.models.numerics.separation import separates
from mlcore.models.solvers import Move, gradient_descent, plain_newton, safeguarded_newton
from mlcore.models.steps import Step, norm, relative_change
from mlcore.progress import report

LAST_SHIFT = 1e-6  # Newton squares its error, so a step this short leaves only rounding.
NEGLIGIBLE_LOSS = 1e-6
STALLED = 1e-10  # A step that promises no more than this, yet is long, hints at separation.
ROUNDING = 1e-9  # The share of the objective by which rounding may seem to raise it.
PATIENCE = 400  # iterations, when Newton runs only to learn about the data


class Ending(Enum):
    """Why a run stopped."""

    OPTIMUM = auto()
    FLAT = auto()  # The gradient is zero to rounding, but that does not rule out separation.
    COMPLETE = auto()
    QUASI_COMPLETE = auto()
    LIMIT = auto()
    DIVERGED = auto()


SEPARATED = (Ending.COMPLETE, Ending.QUASI_COMPLETE)


@dataclass(frozen=True, eq=False)
class Run:
    """A solver's log, how it ended, and any separation or collinearity in the data."""

    steps: list[Step]
    ending: Ending
    separation: Ending | None = None
    collinear: Groups = ()


def solve(problem: Problem, solver: str, start: Matrix, rate: float, max_iter: int) -> Run:
    """Run a solver. If that does not show whether the classes overlap, find out."""
    if solver == "gradient":
        try:  # It goes first, as conditioning may write over Φ.
            run = _descend(problem, start, rate, max_iter)
        except InputError:
            _ = problem.conditioned  # If values are out of range, that is the cause to name.
            raise
    else:
        run = _newton(problem, start, max_iter, safeguarded=solver == "newton")
    _, units = problem.conditioned  # This refuses values out of range, whatever the solver.
    if solver == "newton" and units.back is not None:
        _check_in_user_units(problem, run)
    verdict = run.ending
    is_best_try = solver == "newton" and not start.any() and verdict is Ending.FLAT
    if not (problem.l2 or is_best_try or verdict in (Ending.OPTIMUM, *SEPARATED)):
        verdict = _newton(problem, np.zeros_like(start), PATIENCE, safeguarded=True).ending
    return Run(run.steps, run.ending, verdict if verdict in SEPARATED else None, units.collinear)


def _check_in_user_units(problem: Problem, run: Run) -> None:
    """Refuse weights that lose their meaning to rounding when applied to the user's numbers."""
    last, objective = run.steps[-1], problem.in_user_units
    allowed = 0.5 / len(problem.codes) if run.ending is Ending.COMPLETE else 1e-3 * (1 + last.loss)
    if not abs(objective.at(last.weights.reshape(objective.shape)).loss - last.loss) < allowed:
        raise out_of_range("close together, for their size,")


def _newton(problem: Problem, start: Matrix, max_iter: int, safeguarded: bool) -> Run:
    objective, units = problem.conditioned
    here = objective.at(units.weights_from_user(start))
    steps = [_first_step(here if units.back is None else problem.in_user_units.at(start))]
    if not isfinite(here.objective):
        raise _far_start()
    moves = (safeguarded_newton if safeguarded else plain_newton)(objective, here)
    for move in islice(moves, max_iter):
        weights = units.weights_to_user(move.point.weights)
        step = _next_step(steps[-1], move, weights, units.gradient_to_user(move.point.gradient))
        if step is None:
            if safeguarded:
                raise out_of_range("small")
            return Run(steps, Ending.DIVERGED)
        if safeguarded and 0 < step.objective - steps[-1].objective <= ROUNDING * step.objective:
            loss = step.loss if problem.l2 else steps[-1].loss
            step = replace(step, loss=loss, objective=steps[-1].objective)
        steps.append(step)
        if step.objective > 1000 * (1 + steps[0].objective):
            return Run(steps, Ending.DIVERGED)
        if ending := _newton_ending(problem, move):
            return Run(_trimmed(steps) if ending is Ending.QUASI_COMPLETE else steps, ending)
        # The number of steps is not known in advance.
        objective.curvature.done += (1 - objective.curvature.done) / 8
        report(objective.curvature.done)
    return _out_of_steps(steps)


def _newton_ending(problem: Problem, move: Move) -> Ending | None:
    here, (objective, units) = move.point, problem.conditioned
    if not problem.l2 and here.loss < min(NEGLIGIBLE_LOSS, 0.1 / len(problem.codes)):
        return Ending.COMPLETE  # One sample on the wrong side would cost ln 2 / n.
    promised = float(np.vdot(move.origin.gradient, move.step))
    if promised > STALLED or move.restarted:
        return None
    if move.well_posed and (shift := objective.shift(move.step)) < 1e-3:
        # Separated classes would not allow so short a step: see docs/logistic.md.
        if shift < LAST_SHIFT:
            return Ending.OPTIMUM
    elif not problem.l2:
        data, done = problem.in_user_units, objective.curvature.done
        for guess, clear in ((-move.step, 1e-3), (here.weights, 15.0)):
            if separates(data, units.weights_to_user(guess), clear, done):
                return Ending.QUASI_COMPLETE
    if promised > 1e-14:
        return None
    rounding = objective.gradient_error(here.weights, of_scores=True)
    return Ending.FLAT if (np.abs(here.gradient) <= 8 * rounding).all() else None


def _trimmed(steps: list[Step]) -> list[Step]:
    """Leave out the last steps, which only served to prove the separation."""
    near = (step for step in steps[1:] if abs(step.loss - steps[-1].loss) < NEGLIGIBLE_LOSS / 10)
    return steps[: next(near).iteration + 1]


def _descend(problem: Problem, start: Matrix, rate: float, max_iter: int) -> Run:
    objective = problem.in_user_units
    here = objective.at(start)
    steps = [_first_step(here)]
    # In tiny units a gradient is tiny anywhere, so each part is judged beside its term's size.
    sizes = sum(np.abs(block).sum(axis=0) for _, block in objective.blocks())
    flat = 1e-10 * (sizes / len(problem.codes) + problem.l2)
    for move in islice(gradient_descent(objective, here, rate), max_iter):
        step = _next_step(steps[-1], move, move.point.weights, move.point.gradient)
        if step is None:
            return Run(steps, Ending.DIVERGED)
        steps.append(step)
        if (np.abs(move.point.gradient) <= flat).all():
            return Run(steps, Ending.FLAT)
        report(step.iteration / max_iter)
    return _out_of_steps(steps)


def _out_of_steps(steps: list[Step]) -> Run:
    worse = steps[-1].objective > steps[0].objective * (1 + ROUNDING)
    return Run(steps, Ending.DIVERGED if worse else Ending.LIMIT)


def _first_step(point: Point) -> Step:
    slope = norm(point.gradient)
    if not isfinite(point.objective + slope + norm(point.weights)):
        raise _far_start()
    return Step(0, _published(point.weights), point.loss, point.objective, slope, None, None)


def _far_start() -> InputError:
    return InputError("The start gives scores too large to compute with. Start nearer to zero.")


def _next_step(last: Step, move: Move, weights: Matrix, gradient: Matrix) -> Step | None:
    """The next row of the log, or None if its numbers have overflowed."""
    point, weights, slope = move.point, _published(weights), norm(gradient)
    if not isfinite(point.objective + slope + norm(weights)):
        return None
    change = relative_change(last.weights, weights)
    return Step(
        last.iteration + 1, weights, point.loss, point.objective, slope, move.length, change,
        move.restarted,
    )  # fmt: skip


def _published(weights: Matrix) -> Matrix:
    """A read-only view, which is a plain vector for two classes."""
    result: Matrix = weights[0] if len(weights) == 1 else weights.view()
    result.setflags(write=False)
    return result
