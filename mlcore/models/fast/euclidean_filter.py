"""For p above 2: a matrix product rules out most pairs before their powers are taken.

With d features, the p-distance is at least d^(1/p − 1/2) times the Euclidean one. So once some
samples are known to lie within a reach, any that this bound puts beyond it need no closer look.
"""

import numpy as np

from mlcore.arrays import Indices, Matrix
from mlcore.models.batches import batches
from mlcore.models.fast.all_pairs import FeatureScan, MatrixProduct
from mlcore.models.fast.floats import Floats, raise_to
from mlcore.progress import report

SEEDS = 8  # first guesses for each neighbour that is wanted
MOST_KEPT = 1 / 8  # If the bound leaves more of the pairs, scanning them all is quicker.
FEWEST_SAMPLES = 256  # for each neighbour that is wanted


class EuclideanFilter(FeatureScan):
    def _store(self, X: Matrix) -> None:
        super()._store(X)
        self.euclidean = MatrixProduct(X, 2, self.precision)  # It scales the samples as we do.

    def _nearest(self, points: Floats, width: int, done: float) -> tuple[Indices, Matrix]:
        if self.count < FEWEST_SAMPLES * width:
            return super()._nearest(points, width, done)
        lengths = np.empty((len(points), width))
        rows = np.empty(lengths.shape, dtype=np.intp)
        runs = batches(len(points), self.count, min(64 * self.count, 1 << 22))
        buffer = np.empty((runs[0].stop, self.count), self.precision)
        for run in runs:
            report(done)
            squares = self.euclidean.squares(points[run], buffer[: run.stop - run.start])
            found = self._filtered(points[run], squares, width)
            rows[run], lengths[run] = found or super()._nearest(points[run], width, done)
        return rows, lengths

    def _filtered(
        self, points: Floats, squares: Floats, width: int
    ) -> tuple[Indices, Matrix] | None:
        """What `_nearest` gives, from the squared Euclidean distances, if those are of use."""
        each, step = np.arange(len(points))[:, None], self.count // (SEEDS * width)
        starts = np.arange(SEEDS * width) * step
        seeds = starts + np.transpose([squares[:, at : at + step].argmin(axis=1) for at in starts])
        guesses = self._powers(points[:, None], seeds)
        best = np.argsort(guesses)[:, :width]
        reach = guesses[each, best][:, -1]
        squares[each, seeds[each, best]] = -np.inf  # These stay, whatever the rounding.

        features = points.shape[1]
        kept = squares <= (features ** (1 - 2 / self.p) * reach ** (2 / self.p))[:, None]
        if np.count_nonzero(kept) > MOST_KEPT * kept.size:
            return None
        query, row = np.divmod(np.flatnonzero(kept), self.count)
        runs = batches(len(row), features, 1 << 16)
        powers = np.concatenate([self._powers(points[query[run]], row[run]) for run in runs])
        near = np.flatnonzero((powers <= reach[query]) | (squares[query, row] == -np.inf))
        near = near[np.lexsort((powers[near], query[near]))]
        first = near[np.searchsorted(query[near], each) + np.arange(width)]
        return row[first], np.minimum(powers[first], reach[:, None], dtype=np.float64) ** (
            1 / self.p
        )

    def _powers(self, points: Floats, rows: Indices) -> Floats:
        gaps = self.euclidean.samples.take(rows, axis=0)[..., :-2] - points
        powers: Floats = np.einsum("...j->...", raise_to(np.abs(gaps, out=gaps), self.p))
        return powers
