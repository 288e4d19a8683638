"""Finds each query's k nearest samples, without the exact distance to every sample.

A screen proposes a shortlist for each query, with a floor: a distance that no sample off the list
is nearer than. The shortlist is ranked by the plain definition. If the k-th distance is below the
floor by more than any tie can span, nothing off the list could have changed the result. Otherwise
the query is asked again with a longer list, and in the end with every sample.
"""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from mlcore.arrays import Indices, Matrix, Vector
from mlcore.models.batches import batches
from mlcore.models.fast.copies import copies
from mlcore.models.fast.screens import Screen, screen_for
from mlcore.models.ranking import distances_to, first_k, widest_tie
from mlcore.progress import report

SMALL = 4096  # With no more differences than this to take, a screen costs more than it saves.


class NeighborSearch:
    """The `k` nearest rows of `X` in the `p`-norm."""

    def __init__(self, X: Matrix, k: int, p: float) -> None:
        self.X, self.k, self.p = X, k, p

    def nearest(self, queries: Matrix, classes: int = 1) -> Iterator[tuple[slice, Indices, Matrix]]:
        """For each batch of queries: their neighbours' rows, nearest first, and the distances.

        Batches are small enough for the caller to keep a total for each of `classes`.
        """
        for batch in batches(len(queries), max(self.k, classes // 4, 32)):
            yield batch, *self._search(queries[batch], batch.start / max(len(queries), 1))

    def _search(self, queries: Matrix, done: float) -> tuple[Indices, Matrix]:
        rows = np.empty((len(queries), self.k), dtype=np.intp)
        distances = np.empty(rows.shape)
        settled = np.zeros(len(queries), dtype=bool)
        width = len(self.X) if len(queries) * self.X.size <= SMALL else self.k
        while len(pending := np.flatnonzero(~settled)):
            for run in batches(len(pending), min(width, len(self.X))):
                asked = pending[run]
                points = queries[asked]
                candidates, floor = self._shortlists(points, width, done)
                measured = np.empty(candidates.shape)
                for part in batches(len(asked), candidates.shape[1] * self.X.shape[1], 1 << 15):
                    report(done)
                    measured[part] = distances_to(self.X, points[part], candidates[part], self.p)
                rows[asked], distances[asked] = first_k(candidates, measured, self.k)
                clear = distances[asked, -1] < floor / widest_tie(len(self.X))
                settled[asked] = clear | np.isinf(floor)
            width = 4 * width + 3
        return rows, distances

    def _shortlists(self, queries: Matrix, width: int, done: float) -> tuple[Indices, Vector]:
        """Candidate rows for each query, ascending, and the floor for all other rows."""
        hard = 4 * self.k + 3 < width < len(self.X)
        rows = self._contenders if hard else np.arange(len(self.X))
        if 2 * (width + 1) > len(rows):
            return np.broadcast_to(rows, (len(queries), len(rows))), np.full(len(queries), np.inf)
        found, floor = (self._fine if hard else self._quick).shortlists(queries, width, done)
        return rows[np.sort(found, axis=1)], floor

    @cached_property
    def _quick(self) -> Screen:
        return screen_for(self.X, self.k, self.p, np.float32)

    @cached_property
    def _fine(self) -> Screen:
        """For queries that short lists did not settle, through ties or too few digits."""
        return screen_for(self.X[self._contenders], self.k, self.p, np.float64)

    @cached_property
    def _contenders(self) -> Indices:
        """The rows that can be neighbours at all: not those with k earlier copies."""
        return np.flatnonzero(copies(self.X).before < self.k)
