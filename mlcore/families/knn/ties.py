"""Finds the rows on which scikit-learn's neighbours could answer otherwise than ours."""

import math
from collections import Counter

import numpy as np

from mlcore.arrays import Matrix
from mlcore.models.knn import KNNClassifier, tie_groups
from mlcore.scene.fitted import Fitted

PAST_K = 12  # How far past the k-th neighbour a distance tie is followed.


def hard_cases(fitted: Fitted[KNNClassifier], X: Matrix) -> Counter[str]:
    """How often these rows meet a "tie" that could matter, and how many meet an "overflow"."""
    model, counts = fitted.model, Counter[str]()
    k, p = model.k_, model.p_
    wider = KNNClassifier(min(k + PAST_K, len(model.X_)), p).fit(model.X_, model.y_)
    for rows, distances in wider.nearest(fitted.inputs(X)):
        vote = model.vote(rows[:, :k], distances[:, :k])
        if fitted.threshold is None:
            counts["tie"] += int((vote.leaders.sum(axis=1) > 1).sum())
        if model.by_distance_:  # scikit-learn may find a twin sample not quite at 0.
            counts["tie"] += int((distances[:, 0] == 0).sum())
        groups = tie_groups(distances)
        tied = groups == groups[:, k - 1 : k]
        mixed = (tied & (model.y_[rows] != model.y_[rows[:, k - 1 : k]])).any(axis=1)
        unseen = tied[:, -1] & (wider.k_ < len(model.X_))
        counts["tie"] += int((tied[:, k:].any(axis=1) & (mixed | unseen)).sum())
        if p != math.inf:
            voting = distances[:, :k]
            digits = np.log10(voting, out=np.zeros(voting.shape), where=voting > 0)
            counts["overflow"] += int((p * np.abs(digits) > 300).any(axis=1).sum())
    return counts
