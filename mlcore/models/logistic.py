"""Logistic regression: a class's log-odds are a weighted sum of the features.

The maths is in `loss.py` and `solvers.py`, and its rules are in docs/logistic.md.
"""

from collections.abc import Iterable
from typing import Any, Self

import numpy as np

from mlcore.arrays import Indices, Matrix, Vector
from mlcore.models.base import Classifier
from mlcore.models.log_odds import log_odds, softmax
from mlcore.models.numerics import words
from mlcore.models.numerics.checks import MAX_WEIGHTS, as_weights, check_settings, check_size
from mlcore.models.numerics.problem import Problem
from mlcore.models.numerics.stopping import Ending, solve
from mlcore.models.polynomial import Terms, design_matrix
from mlcore.models.steps import Step, norm, textbook_stop

__all__ = ["MAX_WEIGHTS", "LogisticRegression", "Step", "check_size", "softmax"]


class LogisticRegression(Classifier):
    """Minimises the mean negative log-likelihood + (l2 / 2) |w|², sparing the intercept.

    Weights have the intercept first. They are a vector for two classes. For more, they have a row
    for each class but `classes_[0]`, which is the reference that the others are compared with.
    """

    def __init__(
        self,
        l2: float = 0.0,
        solver: str = "newton",
        learning_rate: float = 1.0,
        degree: int = 1,
        threshold: float = 0.5,
        max_iter: int = 100,
    ) -> None:
        self.l2 = l2
        self.solver = solver
        self.learning_rate = learning_rate
        self.degree = degree
        self.threshold = threshold
        self.max_iter = max_iter

    @np.errstate(all="ignore")  # Overflow is looked for where it matters.
    def fit(self, X: Any, y: Any, start: Any = None) -> Self:
        """Learn the weights, from `start` or from zero. A failed fit changes nothing."""
        before = dict(vars(self))
        try:
            self._fit(X, y, start)
        except BaseException:
            self.__dict__ = before
            raise
        return self

    def _fit(self, X: Any, y: Any, start: Any) -> None:
        check_settings(vars(self))
        matrix, self._codes = self._learn_shape(X, y)
        self._degree, self._l2, classes = int(self.degree), float(self.l2), len(self.classes_)
        terms = check_size(len(matrix), self.n_features_in_, self._degree, classes)
        self._shape = (classes - 1, terms + 1)
        start = np.zeros(self._shape) if start is None else as_weights(start, self._shape).copy()
        self._design = design_matrix(matrix, 1)  # Higher terms are not kept: they can be large.

        rate, max_iter = float(self.learning_rate), int(self.max_iter)
        problem = self._problem(matrix)
        run = solve(problem, self.solver, start, rate, max_iter)

        self.steps_: tuple[Step, ...] = tuple(run.steps)
        self.weights_: Matrix = run.steps[-1].weights
        self.intercept_: Any = float(self.weights_[0]) if classes == 2 else self.weights_[:, 0]
        self.coef_: Matrix = self.weights_[..., 1:]
        self.n_iter_ = run.steps[-1].iteration
        self.status_ = words.status(run)
        self.diverged_ = run.ending is Ending.DIVERGED  # also where `status_` is "separated"
        self.reason_ = words.reason(run, self.solver)
        self.textbook_stop_ = textbook_stop(run.steps)
        self.collinear_ = run.collinear
        self.remarks_ = words.remarks(run, self._columns, matrix.shape, self._degree, self._l2)
        self._error_root: Matrix | None = None
        if problem.overwritten and self._degree == 1:
            self._covariance_root(problem)  # Later, this would take a second design.
            self._design[:, 0], self._design[:, 1:] = 1, matrix

    def scores_along(self, X: Any, weights_list: Iterable[Any]) -> Matrix:
        """(sets of weights, rows, classes): each class's log-odds against class 0."""
        queries = self._queries(X)
        sets = np.array([as_weights(weights, self._shape) for weights in weights_list])
        return log_odds(queries, self._degree, sets.reshape(-1, *self._shape))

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
            likeliest: Indices = scores.argmax(axis=1)
            return likeliest
        check_settings({"threshold": self.threshold})
        return (softmax(scores)[:, 1] > self.threshold).astype(np.intp)

    @np.errstate(all="ignore")
    def loss_at(self, weights: Any) -> float:
        """The mean negative log-likelihood of the training data under these weights."""
        self._check_fitted()
        scores = self._scores(self._design[:, 1:], weights)
        own = scores[np.arange(len(scores)), self._codes]
        return float(np.logaddexp.reduce(scores - own[:, None], axis=1).mean())

    @np.errstate(all="ignore")
    def derivatives(self, weights: Any) -> tuple[Vector, Matrix]:
        """Φᵀ(z − t) and ΦᵀRΦ, plus the penalty's part: summed over the samples, and flattened."""
        self._check_fitted()
        objective, rows = self._problem().in_user_units, len(self._codes)
        point = objective.at(as_weights(weights, self._shape))
        return rows * point.gradient.ravel(), rows * objective.hessian(point, exact=True)

    @property
    @np.errstate(all="ignore")
    def covariance_(self) -> Matrix | None:
        """Of the flattened weights. None if not valid, and NaN for collinear terms."""
        root = self._covariance_root()
        return None if root is None else root @ root.T

    @property
    def standard_errors_(self) -> Matrix | None:
        """Shaped like the weights. None if not valid, and NaN for collinear terms."""
        root = self._covariance_root()
        return None if root is None else np.reshape(list(map(norm, root)), self.weights_.shape)

    @np.errstate(all="ignore")
    def _covariance_root(self, problem: Problem | None = None) -> Matrix | None:
        """S with SSᵀ = (ΦᵀRΦ)⁻¹, worked out on first use."""
        if self.status_ != "converged" or self._l2:
            return None
        if self._error_root is None:
            problem = problem or self._problem()
            self._error_root = problem.covariance_root(self.weights_.reshape(self._shape))
        return self._error_root

    def _problem(self, samples: Matrix | None = None) -> Problem:
        """It may write over `_design` only while the caller's `samples` are there to mend it."""
        design, terms = self._design, None if samples is None else Terms(samples, 1)
        if self._degree > 1:
            terms = Terms(design[:, 1:], self._degree)
            design = terms[:]
        return Problem(design, self._codes, len(self.classes_), self._l2, terms)

    def _scores(self, X: Any, weights: Any) -> Matrix:
        self._check_fitted()
        scores: Matrix = self.scores_along(X, [self.weights_ if weights is None else weights])[0]
        return scores
