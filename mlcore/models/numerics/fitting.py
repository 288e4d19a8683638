"""Runs a solver on a training set, and decides when and why it stops."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from math import isfinite, log
from typing import Literal, cast

import numpy as np

from mlcore.arrays import Indices, Matrix, Vector
from mlcore.errors import InputError
from mlcore.models.logistic_algorithm import (
    Iteration,
    Objective,
    Position,
    design_matrix,
    gradient_descent,
    newton,
)
from mlcore.models.numerics.blocks import DesignOnDemand, InBlocks
from mlcore.models.numerics.conditioning import (
    EPSILON,
    Units,
    condition,
    is_ordinary,
    out_of_range,
    row_blocks,
)
from mlcore.models.numerics.conjugate_gradients import ConjugateGradients
from mlcore.models.numerics.many_classes import AllPairsAtOnce, damped_step
from mlcore.models.numerics.separation import gradient_rounding, separates, singular_step
from mlcore.models.numerics.steps import Step, far_start, first_step, next_step
from mlcore.progress import report

LAST_SHIFT = 1e-6  # Newton squares its error, so a step this short leaves only rounding.
NEGLIGIBLE_LOSS = 1e-6
STALLED = 1e-10  # A step that promises no more than this, yet is long, hints at separation.
ROUNDING = 1e-9  # The share of the objective by which rounding may seem to raise it.
FEW_WEIGHTS = 8  # With no more, a Hessian costs as little as any shortcut.
FEW_CLASSES = 5  # With no more, a loop over their pairs takes no time.
FEW_FOR_A_ROOT = 100  # weights
SHORTEST_FAR_STEP = 2**-10
PATIENCE = 400  # iterations, when Newton runs only to learn about the data


@dataclass(frozen=True, eq=False)
class Problem:
    """A training set, with the settings that shape its objective."""

    X: Matrix
    codes: Indices
    shape: tuple[int, int]  # of the weights
    degree: int
    l2: float
    class_weights: Vector | None = None

    @property
    def is_large(self) -> bool:
        """Do the shortcuts save time?"""
        rows, weights = len(self.X), self.shape[0] * self.shape[1]
        return rows > 500 and rows * (weights**2 + 100) > 2_000_000

    @property
    def t(self) -> Matrix:
        return np.asarray(self.codes == np.arange(self.shape[0] + 1)[:, None], np.float64)

    @property
    def s(self) -> Vector | None:
        return None if self.class_weights is None else self.class_weights[self.codes]

    def objective(self, units: Units | None = None, design: Matrix | None = None) -> Objective:
        """In these units, or else in the user's. `design` is Φ in them, if it is at hand."""
        units = units or Units.as_given(self.shape[1])

        def make(rows: slice) -> Matrix:
            return units.applied(design_matrix(self.X[rows], self.degree))

        if design is None:
            on_demand = DesignOnDemand((len(self.X), len(units.back)), make)
            design = cast("Matrix", on_demand) if self.is_large else make(slice(None))
        small = AllPairsAtOnce if self.shape[0] >= FEW_CLASSES else Objective
        kind = InBlocks if self.is_large else small
        return kind(design, self.t, self.penalty(units), self.s)

    def for_newton(self, units: Units, design: Matrix) -> Objective:
        """The same, with the shortcuts that only Newton's steps can take."""
        many = self.shape[0] * self.shape[1] > FEW_WEIGHTS
        if self.is_large and many and self.class_weights is None:
            return ConjugateGradients(design, self.t, self.penalty(units))
        return self.objective(units, design)

    def penalty(self, units: Units) -> Matrix:
        """P, with |Pw|² = l2 · |the user's weights but for the intercept|².

        With three or more classes, those are each class's weights less the mean of all, so that
        it does not matter which class is the reference.
        """
        classes = self.shape[0] + 1
        if not self.l2:
            return np.empty((0, (classes - 1) * len(units.back)))
        spread = np.eye(1) if classes == 2 else np.eye(classes)[:, 1:] - 1 / classes
        return np.asarray(np.kron(spread, np.sqrt(self.l2) * units.forward[1:]), np.float64)


# Why a run stopped. "flat" is a gradient that is zero to rounding, which may yet be separation.
Ending = Literal["optimum", "flat", "complete", "quasi-complete", "max_iter", "diverged"]
SEPARATIONS = ("complete", "quasi-complete")
Log = tuple[list[Step], Ending]


@dataclass(frozen=True, eq=False)
class Run:
    """A solver's log, how it ended, and what it found out about the data."""

    solver: str
    steps: list[Step]
    ending: Ending
    separation: Ending | None
    units: Units
    copy_of_X: Matrix | None  # Φ without its ones, where that is all that it holds


def solve(problem: Problem, solver: str, start: Matrix, rate: float, max_iter: int) -> Run:
    """Run a solver. If that does not show whether the classes overlap, find out."""
    design = design_matrix(problem.X, problem.degree)
    if solver == "gradient":  # It goes first, as conditioning writes over Φ.
        try:
            steps, ending = _descend(
                problem.objective(design=design), problem.l2, start, rate, max_iter
            )
        except InputError:
            condition(design, problem.l2)  # If values are out of range, that is the cause to name.
            raise
    runner = _Newton(problem, design)
    if solver != "gradient":
        steps, ending = runner.run(start, max_iter, halving=solver == "newton")
    if solver == "newton":
        runner.check(steps[-1], ending)
    verdict = ending
    is_best_try = solver == "newton" and not start.any() and ending == "flat"
    if not (problem.l2 or is_best_try or ending in ("optimum", *SEPARATIONS)):
        _, verdict = runner.run(np.zeros_like(start), PATIENCE, halving=True)
    separation = verdict if verdict in SEPARATIONS else None
    copy = design[:, 1:] if problem.degree == 1 and runner.users is runner.objective else None
    return Run(solver, steps, ending, separation, runner.units, copy)


class _Newton:
    """Newton's method works in its own `units`, and is logged and judged in the user's."""

    def __init__(self, problem: Problem, design: Matrix) -> None:
        self.l2, self.units = problem.l2, Units.as_given(problem.shape[1])
        self.lightest = 1.0 if problem.class_weights is None else problem.class_weights.min()
        self.objective = self.users = problem.for_newton(self.units, design)
        if not is_ordinary(_gram(self.objective), problem.l2):
            self.objective = self.users = problem.objective()  # This frees any copy of Φ.
            self.units, design = condition(design, problem.l2)
            self.objective = problem.for_newton(self.units, design)

    def run(self, start: Matrix, max_iter: int, halving: bool) -> Log:
        objective, units = self.objective, self.units
        here = objective.at(start @ units.back.T)
        steps = [first_step(here if self.users is objective else self.users.at(start))]
        if not isfinite(here.objective):
            raise far_start()
        for iteration, restarted in islice(self._iterations(here, halving), max_iter):
            end = iteration.end
            weights, gradient = end.weights.dot(units.forward.T), end.gradient.dot(units.back)
            step = next_step(steps[-1], iteration, weights, gradient, restarted)
            if step is None:
                if halving:
                    raise out_of_range("small")
                return steps, "diverged"
            if halving and 0 < step.objective - steps[-1].objective <= ROUNDING * step.objective:
                loss = step.loss if self.l2 else steps[-1].loss
                step = replace(step, loss=loss, objective=steps[-1].objective)
            steps.append(step)
            if step.objective > 1000 * (1 + steps[0].objective):
                return steps, "diverged"
            if not restarted and (ending := self._ending(iteration)):
                return _trimmed(steps) if ending == "quasi-complete" else steps, ending
            # The number of steps is not known in advance.
            objective.done = self.users.done = objective.done + (1 - objective.done) / 8
            report(objective.done)
        return _out_of_steps(steps)

    def _iterations(self, here: Position, halving: bool) -> Iterator[tuple[Iteration, bool]]:
        """Each iteration, and whether it went back to zero weights, as halving did not help."""
        goes_up = self._goes_up if halving else lambda _: False
        many = len(here.z) > FEW_CLASSES and here.weights.size > FEW_FOR_A_ROOT
        if_singular = damped_step if many else singular_step
        for iteration in newton(self.objective, here, goes_up, if_singular):
            start = iteration.start
            fell = iteration.end.objective < start.objective
            if iteration.length <= SHORTEST_FAR_STEP and _is_far_off(start) and not fell:
                break
            yield iteration, False
        zero = self.objective.at(np.zeros_like(start.weights))
        yield Iteration(start, start.weights, 1.0, zero), True
        yield from self._iterations(zero, halving)

    def _goes_up(self, jump: Iteration) -> bool:
        before, after = jump.start.objective, jump.end.objective
        if after < before:
            return False
        if _is_far_off(jump.start):  # Every z may be 0 or 1, which leaves no curve to follow.
            return jump.length > SHORTEST_FAR_STEP
        # Near the optimum, rounding hides the fall. But a short Newton step always goes down.
        if after <= before * (1 + 4 * EPSILON):
            return False
        return not (isfinite(after) and self._shift(jump.length * jump.step) < 1)

    def _shift(self, step: Matrix) -> float:
        """A bound on how far a step moves any sample's log-odds between two classes."""
        change = step @ self.objective.design.T
        return float(change.max(initial=0) - change.min(initial=0))

    def _ending(self, iteration: Iteration) -> Ending | None:
        here, objective = iteration.end, self.objective
        if not self.l2 and here.loss < self.lightest * min(
            NEGLIGIBLE_LOSS, 0.1 / objective.samples
        ):
            return "complete"  # One sample on the wrong side would cost s · ln 2 / n.
        promised = float(np.vdot(iteration.start.gradient, iteration.step))
        if promised > STALLED:
            return None
        if not iteration.singular and (shift := self._shift(iteration.step)) < 1e-3:
            # Separated classes would not allow so short a step: see docs/logistic.md.
            if shift < LAST_SHIFT:
                return "optimum"
        elif not self.l2:
            for guess, clear in ((-iteration.step, 1e-3), (here.weights, 15.0)):
                if separates(self.users, guess @ self.units.forward.T, clear):
                    return "quasi-complete"
        if promised > 1e-14:
            return None
        rounding = gradient_rounding(objective, here.weights, of_scores=True)
        return "flat" if (np.abs(here.gradient) <= 8 * rounding).all() else None

    def check(self, last: Step, ending: Ending) -> None:
        """Refuse weights that lose their meaning to rounding when applied to the user's numbers."""
        if self.users is self.objective:
            return
        one_mistake = 0.5 * self.lightest / self.users.samples
        allowed = one_mistake if ending == "complete" else 1e-3 * (1 + last.loss)
        if not abs(self.users.at(np.atleast_2d(last.weights)).loss - last.loss) < allowed:
            raise out_of_range("close together, for their size,")


def _gram(objective: Objective) -> Matrix:
    """ΦᵀΦ / n."""
    if isinstance(objective, InBlocks):
        return objective.gram
    return objective.design.T @ objective.design / objective.samples


def _is_far_off(here: Position) -> bool:
    """Is this worse than zero weights, whose loss is ln(classes)?"""
    return here.objective > log(len(here.z)) + 0.01


def _trimmed(steps: list[Step]) -> list[Step]:
    """Leave out the last steps, which only served to prove the separation."""
    near = (step for step in steps[1:] if abs(step.loss - steps[-1].loss) < NEGLIGIBLE_LOSS / 10)
    return steps[: next(near).iteration + 1]


def _descend(objective: Objective, l2: float, start: Matrix, rate: float, max_iter: int) -> Log:
    here = objective.at(start)
    steps = [first_step(here)]
    # In tiny units a gradient is tiny anywhere, so each part is judged beside its term's size.
    sizes = sum(np.abs(block).sum(axis=0) for _, block in row_blocks(objective.design, done=0.0))
    flat = 1e-10 * (sizes / objective.samples + l2)
    for iteration in islice(gradient_descent(objective, here, rate), max_iter):
        step = next_step(steps[-1], iteration, iteration.end.weights, iteration.end.gradient)
        if step is None:
            return steps, "diverged"
        steps.append(step)
        if (np.abs(iteration.end.gradient) <= flat).all():
            return steps, "flat"
        objective.done = step.iteration / max_iter
        report(objective.done)
    return _out_of_steps(steps)


def _out_of_steps(steps: list[Step]) -> Log:
    worse = steps[-1].objective > steps[0].objective * (1 + ROUNDING)
    return steps, "diverged" if worse else "max_iter"
