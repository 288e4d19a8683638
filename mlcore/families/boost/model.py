"""Gradient boosting, read round by round.

    score = start + rate · (tree₁ + tree₂ + …)        probabilities = softmax(scores)

Each class has a score, and a tree in every round. Of two classes only the second has them: the
first one's score stays 0, which makes the second one's the log-odds.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from mlcore.arrays import Indices
from mlcore.families.ensemble.model import Ensemble, Scores
from mlcore.models.fast.tree_maps import boosting_start, boosting_terms, running_totals
from mlcore.models.pixel_grid import PixelGrid


class BoostModel(Ensemble):
    first_stage = 0

    def __init__(self, longest: Any, length: int, threshold: float) -> None:
        super().__init__(longest, length, threshold)
        self.estimator.n_estimators_ = length
        self.estimator.train_score_ = longest.train_score_[:length]

    def start(self) -> Scores:
        return _for_each_class(boosting_start(self.estimator))

    def step(self, stage: int, X: NDArray[np.float32]) -> Scores:
        leaves = [each.tree_.predict(X)[:, 0] for each in self.estimator.estimators_[stage - 1]]
        return _for_each_class(self.estimator.learning_rate * np.array(leaves))

    def sums_on(self, grid: PixelGrid, stages: Sequence[int]) -> Iterator[Scores]:
        trees, values, start = boosting_terms(self.estimator)
        counts = [len(start) * stage for stage in stages]
        return map(_for_each_class, running_totals(trees, values, grid, counts))

    def has_quick_map(self) -> bool:
        """Not once a correction is so large that its rounding error would hide all the others."""
        return all(np.abs(tree.value).max() < 1e6 for tree in self.trees)

    def shares(self, scores: Scores, stage: int) -> Scores:
        return np.asarray(softmax(scores, axis=0))

    def chosen(self, scores: Scores, stage: int) -> Indices:
        if len(scores) > 2:
            return np.asarray(scores.argmax(axis=0))
        if self.threshold == 0.5:
            return np.asarray(scores[1] >= 0, dtype=np.intp)  # A tie goes to the second.
        return super().chosen(scores, stage)


def _for_each_class(scores: Scores) -> Scores:
    return np.concatenate([np.zeros_like(scores), scores]) if len(scores) == 1 else scores
