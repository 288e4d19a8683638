"""How sure one can be of a cross-validated accuracy, and of the gap between two of them.

Folds share training rows, so the mean of k folds varies more than s²/k. Nadeau and Bengio (2003)
put its variance at (1/k + rows scored / rows fitted) · s², which is (1/k + 1/(k − 1)) · s².
"""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import bdtr, stdtr, stdtrit

from mlcore.arrays import Mask, Vector
from mlcore.evaluation import wilson

LEVEL = 0.05  # The accepted chance of a false claim.


@dataclass(frozen=True, eq=False)
class FoldScores:
    """For each fold, which of its rows got the right answer."""

    right: list[Mask]

    @property
    def accuracies(self) -> Vector:
        return np.array([fold.mean() for fold in self.right])

    @property
    def mean(self) -> float:
        return float(self.accuracies.mean())

    @property
    def interval(self) -> tuple[float, float]:
        """The corrected 95% t interval, widened to hold Wilson's, as folds can agree by luck."""
        half = float(stdtrit(len(self.right) - 1, 1 - LEVEL / 2)) * standard_error(self.accuracies)
        rows = np.concatenate(self.right)
        low, high = wilson(int(rows.sum()), len(rows))
        return max(min(self.mean - half, low), 0.0), min(max(self.mean + half, high), 1.0)

    def p_value(self, other: "FoldScores") -> float:
        """For being no better than `other`: the larger from two paired, one-sided tests.

        The corrected t test compares the folds. It would be sure of any lead that is the same in
        each, even of one row, so McNemar's exact test must also find it among the rows.
        """
        leads = self.accuracies - other.accuracies
        lead, error = float(leads.mean()), standard_error(leads)
        by_fold = stdtr(len(leads) - 1, -lead / error) if error else lead <= 0
        ours, theirs = np.concatenate(self.right), np.concatenate(other.right)
        wins, losses = int((ours & ~theirs).sum()), int((theirs & ~ours).sum())
        return float(max(by_fold, bdtr(losses, wins + losses, 0.5)))


def standard_error(by_fold: Vector) -> float:
    """Of the mean over the folds, with the correction for their shared training rows."""
    k = len(by_fold)
    return math.sqrt((1 / k + 1 / (k - 1)) * by_fold.var(ddof=1))
