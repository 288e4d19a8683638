"""Logistic regression as a model: its settings, its results and its predictions.

The algorithm is in `logistic_algorithm.py`, and its rules are in docs/logistic.md.
"""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from math import comb
from numbers import Integral, Real
from typing import Any, Self

import numpy as np

from mlcore.arrays import Indices, Matrix, Vector
from mlcore.errors import InputError
from mlcore.models import messages
from mlcore.models.base import Classifier
from mlcore.models.class_weights import class_weights
from mlcore.models.inputs import Rules, check_settings, training_set, unchanging
from mlcore.models.log_odds import log_odds
from mlcore.models.logistic_algorithm import Objective, design_matrix, likelihood, softmax
from mlcore.models.numerics.covariance import covariance_root
from mlcore.models.numerics.fitting import Problem, solve
from mlcore.models.numerics.steps import Step, norm

__all__ = ["MAX_WEIGHTS", "LogisticRegression", "Step", "check_size", "softmax"]

TEXTBOOK_CHANGE = 1e-5
SOLVERS = ("newton", "plain", "gradient")
MAX_WEIGHTS = 1_000
MAX_DESIGN_BYTES = 200 * 1024 * 1024

RULES: Rules = {
    "l2": (Real, lambda l2: 0 <= l2 <= 1e100, "Make it a number from 0 to 1e100."),
    "solver": (str, lambda name: name in SOLVERS, "Make it “newton”, “plain” or “gradient”."),
    "learning_rate": (Real, lambda r: 0 < r <= 1e100, "Make it a number above 0, up to 1e100."),
    "degree": (Integral, lambda n: 1 <= n < MAX_WEIGHTS, "Make it a whole number from 1 to 999."),
    "threshold": (Real, lambda z: 0 <= z <= 1, "Make it a probability from 0 to 1."),
    "max_iter": (Integral, lambda n: 0 <= n <= 1e9, "Make it a whole number from 0 to 1e9."),
}


class LogisticRegression(Classifier):
    """Minimises the mean negative log-likelihood + (l2 / 2) |w|², where w omits the intercept.

    Weights have the intercept first. They are a vector for two classes. For more, they have a row
    for each class but `classes_[0]`, which is the reference that the others are compared with.

    `class_weight` makes that mean a weighted one. It is "balanced", or a weight for each label.
    """

    def __init__(
        self,
        l2: float = 0.0,
        solver: str = "newton",
        learning_rate: float = 1.0,
        degree: int = 1,
        threshold: float = 0.5,
        max_iter: int = 100,
        class_weight: str | Mapping[Any, float] | None = None,
    ) -> None:
        self.l2 = l2
        self.solver = solver
        self.learning_rate = learning_rate
        self.degree = degree
        self.threshold = threshold
        self.max_iter = max_iter
        self.class_weight = class_weight

    @np.errstate(all="ignore")  # Overflow is looked for where it matters.
    def fit(self, X: Any, y: Any, start: Any = None) -> Self:
        """Learn the weights, from `start` or from zero. A failed fit changes nothing."""
        check_settings(vars(self), RULES)
        samples, classes, codes = training_set(X, y)
        (rows, features), degree = samples.shape, int(self.degree)
        shape = (len(classes) - 1, 1 + check_size(rows, features, degree, len(classes)))
        start = np.zeros(shape) if start is None else _as_weights(start, shape).copy()
        by_class = None
        if self.class_weight is not None:
            by_class = class_weights(self.class_weight, classes, codes)
        problem = Problem(samples, codes, shape, degree, float(self.l2), by_class)
        run = solve(problem, self.solver, start, float(self.learning_rate), int(self.max_iter))

        # The samples are copied only now, so that a large fit does not hold them twice.
        kept = unchanging(samples) if run.copy_of_X is None else run.copy_of_X
        self._problem, self._run, self.classes_ = replace(problem, X=kept), run, classes
        self.n_features_in_, self._columns = features, list(getattr(X, "columns", []))
        self._root: Matrix | None = None
        self.steps_: tuple[Step, ...] = tuple(run.steps)
        self.weights_: Matrix = run.steps[-1].weights
        self.intercept_: Any = float(self.weights_[0]) if shape[0] == 1 else self.weights_[:, 0]
        self.coef_: Matrix = self.weights_[..., 1:]
        self.n_iter_ = run.steps[-1].iteration
        self.collinear_ = run.units.collinear
        self.diverged_ = run.ending == "diverged"
        self.status_: str = run.ending if run.ending in ("max_iter", "diverged") else "converged"
        if run.separation:
            self.status_ = "separated"
        return self

    @property
    def reason_(self) -> str:
        """Why the solver stopped."""
        return messages.reason(self._run)

    @property
    def remarks_(self) -> tuple[str, ...]:
        """What else a reader of the weights should know."""
        return messages.remarks(self._run, self._problem, self._columns)

    @property
    def textbook_stop_(self) -> int | None:
        """The first iteration at which the textbook's rule would stop."""
        for step in self.steps_:
            if step.change is not None and step.change < TEXTBOOK_CHANGE:
                return step.iteration
        return None

    def scores_along(self, X: Any, weights_list: Iterable[Any]) -> Matrix:
        """(sets of weights, rows, classes): each class's log-odds against class 0."""
        queries = self._queries(X)
        sets = np.array([_as_weights(weights, self._problem.shape) for weights in weights_list])
        return log_odds(queries, self._problem.degree, sets.reshape(-1, *self._problem.shape))

    def decision_function(self, X: Any, weights: Any = None) -> Matrix:
        """The log-odds against class 0: one a row for two classes, otherwise one a class."""
        scores = self._scores(X, weights)
        return scores[:, 1] if len(self.classes_) == 2 else scores

    def predict_proba(self, X: Any, weights: Any = None) -> Matrix:
        """Each row's probability of each class, under the fitted weights or these."""
        return softmax(self._scores(X, weights))

    def predict_index(self, X: Any) -> Indices:
        """The likeliest class. Of two, the second where its probability is above `threshold`."""
        scores = self._scores(X, None)
        if len(self.classes_) > 2:
            return np.asarray(scores.argmax(axis=1))
        check_settings({"threshold": self.threshold}, RULES)
        return (softmax(scores)[:, 1] > self.threshold).astype(np.intp)

    @np.errstate(all="ignore")
    def loss_at(self, weights: Any) -> float:
        """The mean negative log-likelihood of the training data under these weights."""
        self._check_fitted()
        scores = self._scores(self._problem.X, weights).T[1:]
        _, loss, _ = likelihood(scores, self._problem.t, self._problem.s)
        return loss / len(self._problem.X)

    def objective(self, rows: Indices) -> Objective:
        """What the fit minimises, as a function of the weights, on these of its training rows."""
        self._check_fitted()
        part = replace(self._problem, X=self._problem.X[rows], codes=self._problem.codes[rows])
        return part.objective(design=design_matrix(part.X, part.degree))

    @np.errstate(all="ignore")
    def derivatives(self, weights: Any) -> tuple[Vector, Matrix]:
        """Φᵀ(z − t) and ΦᵀRΦ, plus the penalty's part: summed over the samples, and flattened."""
        self._check_fitted()
        objective = self._problem.objective()
        here = objective.at(_as_weights(weights, self._problem.shape))
        rows = objective.samples
        return rows * here.gradient.ravel(), rows * objective.hessian(here)

    @property
    @np.errstate(all="ignore")
    def covariance_(self) -> Matrix | None:
        """The flattened weights' covariance. None if not valid, and NaN for collinear terms."""
        root = self._covariance_root()
        return None if root is None else root @ root.T

    @property
    def standard_errors_(self) -> Matrix | None:
        """Shaped like the weights. None if not valid, and NaN for collinear terms."""
        root = self._covariance_root()
        return None if root is None else np.reshape(list(map(norm, root)), self.weights_.shape)

    def _covariance_root(self) -> Matrix | None:
        """S, where the covariance is SSᵀ. It is worked out on first use."""
        if self._root is None and self.status_ == "converged" and not self._problem.l2:
            optimum = np.atleast_2d(self.weights_)
            self._root = covariance_root(self._problem, self._run.units, optimum)
        return self._root

    def _scores(self, X: Any, weights: Any) -> Matrix:
        self._check_fitted()
        return np.asarray(self.scores_along(X, [self.weights_ if weights is None else weights])[0])


def check_size(rows: int, features: int, degree: int, classes: int) -> int:
    """The number of terms, if a fit of this size can be done."""
    if classes < 2:
        raise InputError(
            "All the samples are of one class, and a classifier needs two. Add a sample of "
            "another class."
        )
    terms = comb(features + degree, degree) - 1
    fewer = "lower the degree or use fewer features" if degree > 1 else "use fewer features"
    source = f"{features:,} feature{'s' if features > 1 else ''} at degree {degree}"
    if (weights := (classes - 1) * (terms + 1)) > MAX_WEIGHTS:
        raise InputError(
            f"With {source} and {classes:,} classes, the model has {_count(weights)} weights, and "
            f"the limit is {MAX_WEIGHTS:,}. Please {fewer}{' or classes' if classes > 2 else ''}."
        )
    if (size := 8 * rows * max(terms + 1, classes)) > MAX_DESIGN_BYTES:
        raise InputError(
            f"With {source}, {rows:,} rows of {terms:,} terms and {classes:,} classes take "
            f"{size / 2**20:,.0f} MB, and the limit is {MAX_DESIGN_BYTES // 2**20} MB. "
            f"Please {fewer} or rows."
        )
    return terms


def _as_weights(weights: Any, shape: tuple[int, int]) -> Matrix:
    """`weights`, flat or not, as a row for each class but the first."""
    try:
        array = np.asarray(weights, dtype=np.float64)
    except (TypeError, ValueError, OverflowError):
        array = np.empty(0)
    if array.shape not in (shape, (shape[0] * shape[1],)) or not np.isfinite(array).all():
        rows = f"{shape[0]} rows of " if shape[0] > 1 else ""
        raise InputError(
            f"These weights do not suit the model. Give {rows}{shape[1]} finite numbers, "
            "with the intercept first."
        )
    return array.reshape(shape)


def _count(number: int) -> str:
    return f"{number:,}" if number < 10**15 else "over a thousand trillion"
