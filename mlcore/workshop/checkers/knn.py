"""Checks a learner's kNN class."""

from collections.abc import Callable
from typing import Any

import numpy as np

from mlcore.arrays import Labels, Matrix
from mlcore.workshop.checkers.knn_cases import Case, cases
from mlcore.workshop.checkers.knn_mistakes import is_right, likely_mistake
from mlcore.workshop.checkers.outcome import Outcome, close, outcome_of
from mlcore.workshop.checkers.result import CheckResult, as_code, shown

Builder = Callable[[int], Any]

_CONTRACT = "It should work as model = KNN(k), model.fit(X, y), model.predict(queries)."

# Asked about the same place, these two disagree, and so do their values of k.
_FIRST = Case(np.array([[1.0, 0], [2, 0], [3, 0]]), np.array([0, 1, 1]), np.zeros((1, 2)), 1)
_SECOND = Case(_FIRST.X / 10, np.array([9, 9, 8]), _FIRST.queries, 3)


def check_knn(cls: Builder) -> CheckResult:
    """Try `cls(k)`, `fit(X, y)` and `predict(queries)` on small problems that have no ties.

    Distance is Euclidean and labels are whole numbers. A failure comes with the smallest input
    found to show it, and with the likely mistake.
    """
    if not callable(cls):
        return CheckResult("wrong", "Pass the class itself, as in check_knn(KNN).", _CONTRACT)
    if _try(cls, _FIRST).blank:
        return CheckResult("blank", "predict returns nothing. Fill it in, and end it with return.")
    if _shares_state(cls):
        return _shared_state_result(cls)

    trials = [(case, _try(cls, case)) for case in cases()]
    if failing := [case for case, tried in trials if not is_right(case, tried)]:
        case = _smallest(failing[0], lambda case: not is_right(case, _try(cls, case)))
        return _failure(cls, case, likely_mistake(trials))
    if changing := [case for case, tried in trials if tried.changed]:
        case = _smallest(changing[0], lambda case: bool(_try(cls, case).changed))
        changed = " and ".join(_try(cls, case).changed)
        return CheckResult(
            "wrong",
            f"The answers are right, but your code changes the caller's {changed}.",
            "Make a new array: a = a - b does, while a -= b and a.sort() overwrite the old one.",
            _example(cls, case),
        )
    if _remembers(cls):
        return CheckResult(
            "wrong",
            "A model is right once, but wrong when it is used again.",
            "Each fit should replace the samples, and predict should leave self as it found it.",
        )
    return CheckResult("right", f"Your class solved all {len(trials)} problems.")


def _fitted(cls: Builder, k: int, X: Matrix, y: Labels) -> Any:
    model = cls(k)
    model.fit(X, y)
    return model


def _try(cls: Builder, case: Case) -> Outcome:
    return outcome_of(
        lambda X, y, queries: _fitted(cls, case.k, X, y).predict(queries),
        X=case.X,
        y=case.y,
        queries=case.queries,
    )


def _smallest(case: Case, fails: Callable[[Case], bool]) -> Case:
    """Take away queries, neighbours, samples and features for as long as it still fails."""
    while simpler := next(filter(fails, case.smaller()), None):
        case = simpler
    return case


def _shares_state(cls: Builder) -> bool:
    """Whether a second model changes the first one's answer, or adds a label to it."""

    def interrupted(queries: Matrix) -> object:
        first = _fitted(cls, _FIRST.k, _FIRST.X.copy(), _FIRST.y.copy())
        _fitted(cls, _SECOND.k, _SECOND.X.copy(), _SECOND.y.copy())
        return first.predict(queries)

    alone, together = _try(cls, _FIRST), outcome_of(interrupted, queries=_FIRST.queries)
    if not isinstance(together.value, np.ndarray):
        return False
    return bool(np.isin(together.value, _SECOND.y).any()) or not close(alone.value, together.value)


def _remembers(cls: Builder) -> bool:
    def reused(queries: Matrix) -> object:
        model = cls(_FIRST.k)
        for case in (_SECOND, _FIRST):
            model.fit(case.X.copy(), case.y.copy())
            model.predict(queries.copy())
        return model.predict(queries)

    return not is_right(_FIRST, outcome_of(reused, queries=_FIRST.queries))


def _shared_state_result(cls: Builder) -> CheckResult:
    other = f"{_name(cls)}({_SECOND.k}).fit({as_code(_SECOND.X)}, {as_code(_SECOND.y)})"
    return CheckResult(
        "wrong",
        "Fitting one model changes another.",
        "They share their state. Keep k and the samples on self, not on the class, in a global, "
        "or in a default argument.",
        f"{_example(cls, _FIRST, other)}\n# should give {shown(_FIRST.answer)}",
    )


def _failure(cls: Builder, case: Case, hint: str) -> CheckResult:
    tried = _try(cls, case)
    working = (
        f"The distances are {shown(case.distances[0])}, "
        f"so the labels that vote are {shown(case.y[case.nearest[0]])}."
    )
    return CheckResult(
        "wrong",
        f"On this input your class {tried.described}. It should give {shown(case.answer)}.",
        hint or (_CONTRACT if tried.error else "Print each of your steps for this input."),
        _example(cls, case) + (f"\n# {working}" if len(case.queries) == 1 else ""),
    )


def _example(cls: Builder, case: Case, *between: str) -> str:
    start = [f"model = {_name(cls)}({case.k})", f"model.fit({as_code(case.X)}, {as_code(case.y)})"]
    return "\n".join([*start, *between, f"model.predict({as_code(case.queries)})"])


def _name(cls: Builder) -> str:
    return cls.__name__ if isinstance(cls, type) else "KNN"
