"""Small kNN problems with one right answer each, whatever rule is used for ties."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import product

import numpy as np

from mlcore.arrays import Indices, Labels, Matrix

_GAPPED_LABELS = np.array([7, 3, 12])


@dataclass(frozen=True)
class Case:
    X: Matrix
    y: Labels
    queries: Matrix
    k: int

    @property
    def offsets(self) -> Matrix:
        """[query, sample, feature]"""
        return self.X - self.queries[:, np.newaxis]

    @property
    def distances(self) -> Matrix:
        """[query, sample]"""
        return np.asarray(np.linalg.norm(self.offsets, axis=2))

    @property
    def order(self) -> Indices:
        return self.distances.argsort(axis=1)

    @property
    def nearest(self) -> Indices:
        """[query, neighbour]"""
        return self.order[:, : self.k]

    @property
    def answer(self) -> Labels:
        return np.array([winners(labels)[0] for labels in self.y[self.nearest]])

    def is_fair(self) -> bool:
        """Whether it has two classes, enough samples, and no tie in distance or in votes."""
        return (
            len(set(self.y)) > 1
            and self.k <= len(self.y)
            and bool(np.diff(np.sort(self.distances), axis=1).min() > 0.01)
            and all(len(winners(labels)) == 1 for labels in self.y[self.nearest])
        )

    def smaller(self) -> Iterator["Case"]:
        """The fair cases that are one step simpler."""
        X, y, queries, k = self.X, self.y, self.queries, self.k
        steps = [Case(X, y, np.delete(queries, row, 0), k) for row in range(len(queries))]
        steps += [replace(self, k=lower) for lower in range(1, k)]
        for row in range(len(X)):
            steps.append(Case(np.delete(X, row, 0), np.delete(y, row), queries, k))
        for column in range(X.shape[1]):
            steps.append(Case(np.delete(X, column, 1), y, np.delete(queries, column, 1), k))
        return (step for step in steps if step.queries.size and step.is_fair())


def winners(labels: Labels, weights: Matrix | None = None) -> Labels:
    """The labels with the most votes."""
    classes, which = np.unique(labels, return_inverse=True)
    votes = np.bincount(which, weights)
    return np.asarray(classes[votes >= votes.max(initial=0)])


@cache
def cases() -> tuple[Case, ...]:
    """Every mix of size, k, features and kind of label, with the most ordinary first."""
    random = np.random.RandomState(0)
    sizes = [(2, 1), (3, 1), (3, 3), (4, 3), (6, 1), (6, 3), (7, 4), (8, 5), (12, 3), (12, 7)]
    found = []
    for (n, k), features, gapped, asked in product(sizes, (2, 1, 3, 5), (False, True), (1, 4)):
        while True:
            points = random.randint(-30, 31, (n + asked, features)) / (2 if n < 6 else 10)
            y = np.unique(random.randint(3, size=n), return_inverse=True)[1]
            if asked > 1:
                points[-1] = points[0]  # A sample is its own nearest neighbour.
            case = Case(points[:n], _GAPPED_LABELS[y] if gapped else y, points[n:], k)
            if case.is_fair():
                found.append(case)
                break
    return tuple(found)
