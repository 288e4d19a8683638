"""A random forest, read tree by tree.

A tree's vote is the share of each class in the leaf that a point falls in. So it is a whole vote
where that leaf is pure, and a split one elsewhere. The forest's answer is the mean of the votes.
"""

from collections.abc import Iterator, Sequence
from copy import copy

import numpy as np
from numpy.typing import NDArray

from mlcore.arrays import Indices
from mlcore.families.ensemble.model import Ensemble, Scores
from mlcore.models.fast.tree_maps import vote_totals
from mlcore.models.pixel_grid import PixelGrid


class ForestModel(Ensemble):
    """A class's score is its number of votes."""

    first_stage = 1

    def start(self) -> Scores:
        return np.zeros(len(self.classes_))

    def step(self, stage: int, X: NDArray[np.float32]) -> Scores:
        return np.asarray(self.estimator.estimators_[stage - 1].tree_.predict(X).T)

    def sums_on(self, grid: PixelGrid, stages: Sequence[int]) -> Iterator[Scores]:
        return vote_totals(self.trees, grid, stages)

    def shares(self, scores: Scores, stage: int) -> Scores:
        return scores / stage


def draws(model: Ensemble, tree: int) -> Indices:
    """How often each training row is in the bootstrap sample of a tree, counted from 1."""
    alone = copy(model.estimator)
    alone.estimators_ = [alone.estimators_[tree - 1]]
    (drawn,) = alone.estimators_samples_
    return np.bincount(drawn, minlength=len(drawn))
