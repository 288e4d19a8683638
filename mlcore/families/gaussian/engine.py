"""Fits one of scikit-learn's Gaussian classifiers, also where a covariance has no inverse.

An exported script may hold all that follows the imports, so it uses nothing else of `mlcore`.
"""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.naive_bayes import GaussianNB
from sklearn.utils.metaestimators import available_if

SINGULAR = 1e-10  # A smaller variance, in any direction, counts as none.
SMOOTHING = 0.05


class GaussianClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Leaves out constant inputs, and smooths the covariances if one of them is singular.

    So that units do not matter, an input is measured in standard deviations. One with just two
    values becomes 0 or 1 instead: a rare level would otherwise lie dozens of deviations out.
    """

    def __init__(self, method: str, priors: Any = None) -> None:
        self.method = method
        self.priors = priors

    def fit(self, X: Any, y: Any) -> Self:
        self.classes_, y = np.unique(y, return_inverse=True)
        low, high = X.min(axis=0), X.max(axis=0)
        self.kept_ = np.flatnonzero(low < high)
        two_values = ((low == X) | (high == X)).all(axis=0)[self.kept_]
        self.origin_ = low[self.kept_]
        self.unit_ = high[self.kept_] - self.origin_  # First the range, so no square overflows.
        self.unit_ *= np.where(two_values, 1, self.scaled(X).std(axis=0))
        Z = self.scaled(X)
        self.engine_ = self._engine(Z, y).fit(Z, y)
        return self

    def _engine(self, Z: Any, y: Any) -> Any:
        classes = [Z[y == k] for k in range(y.max() + 1)]
        self.variances_ = np.array([rows.var(axis=0) for rows in classes])
        if self.method == "nb":
            self.smoothing_ = _smoothing(self.variances_)
            largest = Z.var(axis=0).max()  # `var_smoothing` is a share of this.
            return GaussianNB(priors=self.priors, var_smoothing=self.smoothing_ / largest)
        if self.method == "qda":
            self.smoothing_ = _smoothing([np.linalg.eigvalsh(_pooled([rows])) for rows in classes])
            return QuadraticDiscriminantAnalysis(
                priors=self.priors, reg_param=self.smoothing_, tol=0
            )
        # LDA's own divisor changes with the version, and some solvers weigh the classes by prior.
        pooled = _pooled(classes)
        self.smoothing_ = share = _smoothing(np.linalg.eigvalsh(pooled))
        given = _Given((1 - share) * pooled + share * np.eye(len(pooled)))
        return LinearDiscriminantAnalysis("lsqr", priors=self.priors, covariance_estimator=given)

    def scaled(self, X: Any) -> Any:
        """The rows as the engine sees them. They stop where squares would soon overflow."""
        with np.errstate(over="ignore"):
            Z = X[:, self.kept_] - self.origin_
            Z /= self.unit_  # In place, as a table may be large.
            return Z.clip(-1e100, 1e100, out=Z)

    def predict(self, X: Any) -> Any:
        return self.classes_[self.engine_.predict(self.scaled(X))]

    def predict_proba(self, X: Any) -> Any:
        shares = self.engine_.predict_proba(self.scaled(X))
        return shares / shares.sum(axis=1, keepdims=True)  # Far away, GaussianNB's sum drifts.

    @available_if(lambda self: self.method != "nb")  # type: ignore[untyped-decorator]
    def decision_function(self, X: Any) -> Any:
        return self.engine_.decision_function(self.scaled(X))


def _pooled(classes: list[Any]) -> Any:
    """The covariance of the rows about their own class's mean, divided by n − K."""
    deviations = np.vstack([rows - rows.mean(axis=0) for rows in classes])
    return deviations.T @ deviations / (len(deviations) - len(classes))


def _smoothing(variances: Any) -> float:
    return SMOOTHING if np.min(variances) < SINGULAR else 0.0


class _Given:
    """Gives every class the same covariance, so that no weighting of them can change it."""

    def __init__(self, covariance: Any) -> None:
        self.covariance_ = covariance

    def fit(self, X: Any) -> Self:
        return self
