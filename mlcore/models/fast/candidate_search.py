"""Finds each query's k nearest samples, without the exact distance to every sample.

A rounded search proposes candidates for each query, with a floor: a distance that no other sample
is nearer than. The model measures and ranks the candidates as it would all the samples. If the k-th
distance is below the floor by more than any tie can span, no other sample could have changed the
result. Otherwise the query is asked again with more candidates, and in the end with every sample.
"""

import threading
from collections.abc import Iterator
from functools import cached_property, partial

import numpy as np

from mlcore.arrays import Indices, Mask, Matrix, Vector
from mlcore.models.batches import batches
from mlcore.models.fast.all_pairs import FeatureScan, MatrixProduct
from mlcore.models.fast.duplicates import among_first_copies
from mlcore.models.fast.euclidean_filter import EuclideanFilter
from mlcore.models.fast.floats import Precision, widest_tie
from mlcore.models.fast.kd_tree import KdTree, tree_suits
from mlcore.models.fast.rounded_order import FirstK, Measure, Nearest, in_order
from mlcore.models.fast.rounded_search import LARGEST_P, RoundedSearch
from mlcore.models.fast.threads import shared_out
from mlcore.progress import report

SHORT_LIST = 200  # In a longer one, most distances are too close for float32 to order.
_building = threading.Lock()


class CandidateSearch:
    """For the `k` nearest rows of `X` in the `p`-norm. Nothing is built until it is needed."""

    def __init__(self, X: Matrix, k: int, p: float, tie: float) -> None:
        self.X, self.k, self.p, self.span = X, k, p, widest_tie(tie, len(X))

    def nearest(
        self, queries: Matrix, measure: Measure, first_k: FirstK, classes: int, exact: bool
    ) -> Iterator[Nearest]:
        """The `first_k` of all the rows, in batches with room for each class's total."""
        search = self._search if exact else self._search_for_order
        steps = len(self.X) * (self.X.shape[1] + self.k + 16)  # for a query, roughly
        for batch in batches(len(queries), max(self.k, classes // 4, 32)):
            done = batch.start / len(queries)
            part = partial(search, measure=measure, first_k=first_k, width=self.k, done=done)
            yield shared_out(part, queries[batch], steps)

    def _search_for_order(
        self, queries: Matrix, measure: Measure, first_k: FirstK, width: int, done: float
    ) -> Nearest:
        """The same rows, with only those distances exact that their order depends on."""
        width += self.X.shape[1] // 64  # More features bring more rounding, and lower floors.
        if 2 * (width + 1) > len(self.X) or not (1 <= self.p <= LARGEST_P or self.p == np.inf):
            return self._search(queries, measure, first_k, width, done)
        report(done)
        rows, low, high = self._rounded(precise=False).ranges(queries, width, done)
        found = in_order(queries, rows, low / self.span, high, measure, first_k)
        rows, distances = found[0][:, : self.k], found[1][:, : self.k]
        if len(again := np.flatnonzero(~self._is_settled(distances, low[:, -1]))):
            found = self._search(queries[again], measure, first_k, 4 * self.k + 3, done)
            rows[again], distances[again] = found
        return rows, distances

    def _search(
        self, queries: Matrix, measure: Measure, first_k: FirstK, width: int, done: float
    ) -> Nearest:
        rows = np.empty((len(queries), self.k), dtype=np.intp)
        distances, settled = np.empty(rows.shape), np.zeros(len(queries), dtype=bool)
        while len(pending := np.flatnonzero(~settled)):
            for run in batches(len(pending), min(width, len(self.X))):
                asked = pending[run]
                candidates, floor = self._candidates(queries[asked], width, done)
                for part in batches(len(asked), candidates.shape[1] * self.X.shape[1], 1 << 15):
                    report(done)
                    some, among = asked[part], candidates[part]
                    rows[some], distances[some] = first_k(among, measure(queries[some], among))
                settled[asked] = self._is_settled(distances[asked], floor)
            width = 4 * width + 3
        return rows, distances

    def _is_settled(self, distances: Matrix, floor: Vector) -> Mask:
        return np.asarray((distances[:, -1] < floor / self.span) | np.isinf(floor))

    def _candidates(self, queries: Matrix, width: int, done: float) -> tuple[Indices, Vector]:
        """`width` or more rows for each query, ascending, and the floor for all other rows."""
        hard = 4 * self.k + 3 < width < len(self.X)
        rows = self._possible_rows if hard else np.arange(len(self.X))
        if 2 * (width + 1) > len(rows):
            return np.broadcast_to(rows, (len(queries), len(rows))), np.full(len(queries), np.inf)
        found, floor = self._rounded(precise=hard).candidates(queries, width, done)
        return rows[np.sort(found, axis=1)], floor

    def _rounded(self, precise: bool) -> RoundedSearch:
        with _building:  # Otherwise each thread of a search would build one of its own.
            return self._precise if precise else self._quick

    @cached_property
    def _quick(self) -> RoundedSearch:
        return self._best_search(self.X, np.float32 if self.k <= SHORT_LIST else np.float64)

    @cached_property
    def _precise(self) -> RoundedSearch:
        """For queries that short lists did not settle, through ties or too few digits."""
        return self._best_search(self.X[self._possible_rows], np.float64)

    @cached_property
    def _possible_rows(self) -> Indices:
        """A row with k earlier copies is nobody's neighbour."""
        return np.flatnonzero(among_first_copies(self.X, self.k))

    def _best_search(self, X: Matrix, precision: Precision) -> RoundedSearch:
        p = self.p
        if tree_suits(X, self.k):
            return KdTree(X, max(p, 1), np.float64)  # Below p=1, distances only grow.
        if p == 2:
            return MatrixProduct(X, p, precision)
        if 2 < p <= 8:
            return EuclideanFilter(X, p, precision)
        return FeatureScan(X, p, precision if 1 <= p <= 8 or p == np.inf else np.float64)
