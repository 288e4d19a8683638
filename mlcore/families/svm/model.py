"""scikit-learn's SVC, held to the playground's limits."""

import warnings
from functools import cached_property
from typing import Any, Self

import numpy as np

from mlcore.arrays import Labels, Matrix, Vector
from mlcore.families.svm import limits
from mlcore.models.any_classifier import AnyClassifier
from mlcore.models.batches import batches
from mlcore.models.fast import svm_rows
from mlcore.models.pixel_grid import UNSURE
from mlcore.models.svm_scores import Machine
from mlcore.progress import in_turn
from mlcore.scene.fitted import Fitted

_MANY = 200_000  # kernel values. libsvm works out fewer in a few milliseconds.
_CLOSE = 1e-6  # A quick score that may be further than this from libsvm's is not used.


class BoundedSvc(AnyClassifier):
    """`used` are the places of the rows that it was fitted on: all of them, or a sample."""

    def __init__(self, arguments: dict[str, Any], standardised: bool) -> None:
        from sklearn.svm import SVC

        super().__init__(SVC(**arguments, decision_function_shape="ovo"))
        self.arguments, self.standardised = arguments, standardised

    def fit(self, X: Matrix, y: Labels) -> Self:
        self.used = limits.sample(y, limits.most_rows(X.shape[1]))
        self.sampled = len(self.used) < len(y)
        X, y = X[self.used], y[self.used]
        limits.check_scale(X, self.arguments, self.standardised)
        self.estimator.max_iter = limits.most_steps(len(y), len(np.unique(y)))
        with warnings.catch_warnings(), np.errstate(all="ignore"):
            limits.mute_warning_of_early_stop()
            return super().fit(X, y)

    @property
    def stopped_early(self) -> bool:
        return bool(self.estimator.n_iter_.max() >= self.estimator.max_iter)

    @cached_property
    def machine(self) -> Machine:
        return Machine(self.estimator)

    def predict(self, X: Matrix) -> Labels:
        if self._are_few(X):
            return super().predict(X)
        runs = self._batches(X)
        places = np.concatenate(in_turn(lambda at: svm_rows.classes_of(self.machine, X[at]), runs))
        labels: Labels = self.classes_[places]
        unsure = places == UNSURE
        labels[unsure] = super().predict(X[unsure])
        return labels

    def decision_function(self, X: Matrix) -> Vector:
        if self._are_few(X):
            return super().decision_function(X)
        scores: Vector = svm_rows.scores_of(self.machine, X)[0]
        rough = ~(svm_rows.rounding_of(self.machine, X)[0] < _CLOSE * (1 + np.abs(scores)))
        scores[rough] = super().decision_function(X[rough])
        return scores

    def libsvm_scores(self, X: Matrix) -> Matrix:
        """[pair, row], from the engine itself, with the signs that `Machine` gives them."""
        with np.errstate(all="ignore"):
            scores: Matrix = self.estimator.decision_function(X)
        return scores[None] if scores.ndim == 1 else -scores.T

    def least_leads(self, X: Matrix) -> Vector:
        """By how much each row's predicted class wins the closest of its pairs."""

        def leads(rows: slice) -> Vector:
            scores = svm_rows.scores_of(self.machine, X[rows])
            winners = self.machine.votes(scores).argmax(axis=0)
            return np.asarray(self.machine.leads(scores, winners).min(axis=0))

        return np.concatenate(in_turn(leads, self._batches(X)))

    def _batches(self, X: Matrix) -> list[slice]:
        return batches(len(X), len(self.machine.pairs), 1 << 20)

    def _are_few(self, X: Matrix) -> bool:
        return len(X) * len(self.estimator.support_) < _MANY


Svm = Fitted[BoundedSvc]
