"""Levels that lack a class, and the rest of the fit, which stays valid.

If no training row with plan = trial has the label no, that cell of the table of plan by label is
empty. Its probability then falls towards 0 without end: quasi-complete separation. But the other
weights converge, where they would if that class were simply ruled out for those rows. So that fit
gives their estimates and standard errors, which are those that a GLM prints.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice

import numpy as np

from mlcore import words
from mlcore.arrays import Indices, Mask, Matrix
from mlcore.data.samples import Column
from mlcore.data.scaling import Scaler
from mlcore.families.logistic import boundary
from mlcore.families.logistic.boundary import LogisticFit
from mlcore.figures.style import shortened
from mlcore.models.logistic_algorithm import (
    Iteration,
    Objective,
    Position,
    design_matrix,
    newton,
    softmax,
    with_class_0,
)
from mlcore.progress import report

PATIENCE = 25  # Newton steps. Weights that still move then are separated in some other way too.
FLAT = 1e-11  # of the greatest curvature
MOST_NAMED = 3


@dataclass(frozen=True)
class EmptyCell:
    level: str  # such as "plan = trial"
    rows: int
    present: list[str]
    lacking: list[str]
    indirect: bool  # True if it is empty only without the rows that other levels have decided.


@dataclass(frozen=True, eq=False)
class Limit:
    """Where the fit is heading, in the user's units. Weights that never converge are NaN."""

    cells: list[EmptyCell]
    inputs: list[Column]  # The fit's own, unless a reference level had to change.
    references: dict[str, list[str]]
    weights: Matrix
    covariance: Matrix
    reached: bool  # Has the solver got there?


def limit_of(fitted: LogisticFit) -> Limit | None:
    """None, unless the fit is separated, and by empty cells alone, and has no class weights."""
    if boundary.ending(fitted) != "separated" or fitted.model.class_weight:
        return None
    return fitted.memo("limit", (), partial(_limit, fitted))


def described(limit: Limit, target: str) -> str:
    """Which levels lack which classes, and what that does."""
    sentences = []
    for cell in limit.cells[:MOST_NAMED]:
        rows = f"{'other ' if cell.indirect else ''}training row"
        if len(cell.present) > 1:
            fact = f"None of the {cell.rows:,} {rows}s with {cell.level} has {target} = "
            sentences.append(f"{fact}{' or '.join(cell.lacking)}.")
        elif cell.rows > 1:
            fact = f"{'Both' if cell.rows == 2 else f'All {cell.rows:,}'} {rows}s with {cell.level}"
            sentences.append(f"{fact} have {target} = {cell.present[0]}.")
        else:
            sentences.append(f"The only {rows} with {cell.level} has {target} = {cell.present[0]}.")
    if rest := [cell.level for cell in limit.cells[MOST_NAMED:]]:
        sentences.append(f"A class is also absent for {words.listed(rest)}.")
    whose = "that level's weight" if len(limit.cells) == 1 else "those levels' weights"
    return f"{' '.join(sentences)} So {whose} would grow without end (quasi-complete separation)."


def _limit(fitted: LogisticFit) -> Limit | None:
    X = fitted.encoding.transform(fitted.samples.X[fitted.train])
    one_hot = [column.level is not None for column in fitted.encoding.inputs]
    if not np.isin(X[:, one_hot], (0, 1)).all():  # An edited table of format 1 can have others.
        return None
    codes = np.searchsorted(fitted.slots, fitted.samples.y[fitted.train])
    cells, possible = _empty_cells(fitted, X, codes)
    if not cells or possible.sum() == len(X):
        return None
    inputs, references = _change_references(fitted, X, codes)
    scaler = Scaler.fit(X)
    if (T := boundary.to_user_units(replace(fitted, scaler=scaler))) is None:
        return None
    X = design_matrix(scaler.transform(X), fitted.model.degree)
    objective = _Restricted(X, codes, possible)
    if (best := objective.optimum()) is None:
        return None
    each = np.kron(np.eye(len(best.weights)), T)
    # A weight is settled if no direction that leaves the loss alone can change it.
    loose = np.abs(each @ objective.flat).sum(axis=1) > 1e-6 * np.abs(each).max(axis=1)
    covariance = each @ objective.inverse_hessian(best) @ each.T / len(X)
    covariance[loose] = covariance[:, loose] = np.nan
    weights = np.where(loose.reshape(best.weights.shape), np.nan, best.weights @ T.T)
    reached = fitted.model.steps_[-1].loss < best.loss + 1e-6
    return Limit(cells, inputs, references, weights, covariance, reached)


def _change_references(
    fitted: LogisticFit, X: Matrix, codes: Indices
) -> tuple[list[Column], dict[str, list[str]]]:
    """Recode `X` against each category's first level of those that have the most classes.

    It is the same model, but no odds ratio exists against a level that lacks a class.
    """
    inputs, references = [*fitted.encoding.inputs], dict(fitted.encoding.references)
    for source, levels in fitted.encoding.references.items():
        own = [at for at, column in enumerate(inputs) if column.source == source]
        columns = [Column(source, " or ".join(levels)), *(inputs[at] for at in own)]
        has_level = np.column_stack([1 - X[:, own].sum(axis=1), X[:, own]])
        if best := int(np.argmax([len(np.unique(codes[has == 1])) for has in has_level.T])):
            references[source] = [str(columns.pop(best).level)]
            X[:, own] = np.delete(has_level, best, axis=1)
            for at, column in zip(own, columns, strict=True):
                inputs[at] = column
    return inputs, references


def _empty_cells(fitted: LogisticFit, X: Matrix, codes: Indices) -> tuple[list[EmptyCell], Mask]:
    """And which classes they leave possible for each row, as (classes, rows)."""
    names, levels = np.array(fitted.class_names), list(_levels(fitted, X))
    cells, possible = list[EmptyCell](), np.ones((len(names), len(X)), dtype=bool)
    while True:
        known, before = len(cells), possible.copy()
        undecided = before.sum(axis=0) > 1
        for level, has_it in levels:
            rows = np.flatnonzero(has_it & undecided)
            present = np.bincount(codes[rows], minlength=len(names)) > 0
            if before[np.ix_(~present, rows)].any():
                possible[np.ix_(~present, rows)] = False
                classes = names[present].tolist(), names[~present].tolist()
                name = shortened(level, 50, head=0.5)
                cells.append(EmptyCell(name, len(rows), *classes, len(rows) < has_it.sum()))
        if len(cells) == known:
            return cells, possible


def _levels(fitted: LogisticFit, X: Matrix) -> Iterator[tuple[str, Mask]]:
    """Each level of a category, or of a feature with only two values, and the rows that have it."""
    inputs = fitted.encoding.inputs
    for column, values in zip(inputs, X.T, strict=True):
        ends = values.min(), values.max()
        if column.level is not None:
            yield column.name, values == 1
        elif ends[0] < ends[1] and np.isin(values, ends).all():
            yield from ((f"{column.name} = {words.number(end)}", values == end) for end in ends)
    for source, levels in fitted.encoding.references.items():
        if own := [at for at, column in enumerate(inputs) if column.source == source]:
            yield f"{source} = {' or '.join(levels)}", X[:, own].sum(axis=1) == 0


class _Restricted(Objective):
    """The loss when each row's probability is shared among its `possible` classes only."""

    def __init__(self, design: Matrix, codes: Indices, possible: Mask) -> None:
        t = (codes == np.arange(len(possible))[:, None]).astype(np.float64)
        self.zero, self.possible = np.zeros((len(t) - 1, design.shape[1])), possible
        super().__init__(design, t, np.empty((0, self.zero.size)))
        curvatures, axes = np.linalg.eigh(self.hessian(self.at(self.zero)))
        curved = curvatures > FLAT * curvatures[-1]
        self.curved, self.flat = axes[:, curved], axes[:, ~curved]

    def sums(self, weights: Matrix) -> tuple[Matrix, float, Matrix]:
        z = softmax(np.where(self.possible, with_class_0(weights @ self.design.T), -np.inf), axis=0)
        return z, -float(np.log(z[self.t == 1]).sum()), (z - self.t)[1:] @ self.design

    def inverse_hessian(self, here: Position) -> Matrix:
        """In the directions along which the loss is not flat."""
        B = self.curved
        return np.asarray(B @ np.linalg.solve(B.T @ self.hessian(here) @ B, B.T), np.float64)

    def newton_step(self, here: Position) -> Matrix:
        return (self.inverse_hessian(here) @ here.gradient.ravel()).reshape(here.weights.shape)

    @np.errstate(all="ignore")
    def optimum(self) -> Position | None:
        def goes_up(jump: Iteration) -> bool:
            return jump.length > 1e-3 and not jump.end.loss <= jump.start.loss + 1e-12

        jumps = newton(self, self.at(self.zero), goes_up, lambda _, here: self.newton_step(here))
        with suppress(np.linalg.LinAlgError):
            for count, jump in enumerate(islice(jumps, PATIENCE)):
                report(count / PATIENCE)
                if np.abs(jump.step).max() < 1e-6:
                    return jump.end
        return None
