"""Proposes candidates from a k-d tree, where few features matter."""

import math

import numpy as np
from scipy.spatial import cKDTree

from mlcore.arrays import Indices, Matrix
from mlcore.models.fast.floats import Floats
from mlcore.models.fast.rounded_search import RoundedSearch, centre_and_spreads


def tree_suits(X: Matrix, k: int) -> bool:
    """A tree's work about doubles with each feature that matters, while a scan's grows with n.

    Cut the samples' box into n/k cubes. A feature matters if it is over half a cube wide.
    """
    most = max(0.8 * math.log2(len(X)) - 4.8, 3)
    spreads = centre_and_spreads(X)[1]
    logs = np.log2(np.sort(spreads[spreads > 0])[::-1])
    sides = (np.cumsum(logs) - math.log2(len(X) / k)) / np.arange(1, len(logs) + 1)
    return int(np.count_nonzero(logs > sides.max(initial=-math.inf) - 1)) <= most


class KdTree(RoundedSearch):
    """For p from 1 up."""

    def _store(self, X: Matrix) -> None:
        self.tree = cKDTree(self._scaled(X), 32, compact_nodes=False, balanced_tree=False)

    def _nearest(self, points: Floats, width: int, done: float) -> tuple[Indices, Matrix]:
        lengths, rows = self.tree.query(points, width, p=self.p)
        return np.asarray(rows), np.asarray(lengths)
