"""Paints the smallest tiles pixel by pixel, by the quickest way that is sure of each pixel.

First comes a vote from rounded distances (`pixel_votes`). What that leaves open is ranked with all
the digits (`tied_votes`), and what is open even then goes to the model's own `predict`.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextvars import copy_context

import numpy as np

from mlcore.arrays import Indices, Matrix
from mlcore.models.batches import batches
from mlcore.models.fast.ballots import Integers
from mlcore.models.fast.pixel_votes import call_pixels
from mlcore.models.fast.plane import Plane
from mlcore.models.fast.tied_votes import in_rank, pick
from mlcore.models.fast.tile_bounds import Parts, TileBounds
from mlcore.models.fast.tile_votes import UNDECIDED, Rule
from mlcore.models.knn import KNNClassifier
from mlcore.models.ranking import distances_to, first_k
from mlcore.progress import watched

FEW = 1 << 13  # With no more differences than this to take, the plain ranking is the quickest.
WAITING = 32  # So many lots of stray pixels can wait, to be ranked together.


class Pixels:
    """A fitted model's verdicts on single pixels. `pulse` reports the whole map's progress."""

    def __init__(self, model: KNNClassifier, plane: Plane, pulse: Callable[[], None]) -> None:
        self.model, self.plane, self.pulse = model, plane, pulse
        self.bounds = TileBounds(model.X_, model.search_.k, model.search_.p, plane)
        self.rule = Rule(len(model.classes_), model.weights_ == "distance", model.threshold_)
        self.rows = np.append(self.bounds.rows, -1)
        self.strays: dict[int, list[tuple[Indices, ...]]] = defaultdict(list)  # by list width
        self.classes = np.append(model.y_[self.bounds.rows], 0).astype(np.int8)

    def call(self, parts: Parts, thinned: bool) -> Integers:
        """The winner at each part of one pixel, or UNDECIDED if it is left for `call_strays`."""
        shortlists, (tiles, width) = parts.shortlists, parts.shortlists.shape
        if width > 20 * self.bounds.k + 400:  # Only ties keep a list so long.
            verdicts = np.full(len(parts.rows) * parts.columns.size, UNDECIDED, np.int8)
        else:
            powers = self.bounds.at_pixels(parts, self.bounds.dtype)
            verdicts = call_pixels(powers, self.classes.take(shortlists), self.bounds, self.rule)
        if len(places := np.flatnonzero(verdicts == UNDECIDED)):
            few = len(places) * width * self.model.n_features_in_ <= FEW
            # A thinned list may lack a link in a chain of ties, which the plain ranking would miss.
            if few and not thinned and len(self.strays[width]) < WAITING:
                self.strays[width].append((*parts.positions(places), shortlists[places % tiles]))
            else:
                verdicts[places] = self._settle(parts, places)
        return verdicts

    def call_strays(self) -> Iterator[tuple[Indices, Indices, Indices]]:
        """The rows, columns and winners of the pixels that `call` has left."""
        model, search = self.model, self.model.search_
        for waiting in self.strays.values():
            rows, columns, shortlists = map(np.concatenate, zip(*waiting, strict=True))
            points, candidates = self.plane.points(rows, columns), self.rows[shortlists]
            distances = distances_to(search.X, points, candidates, search.p)
            poll = model.poll(*first_k(candidates, distances, search.k))
            yield rows, columns, model.decide(*poll)

    def _settle(self, parts: Parts, places: Indices) -> Indices:
        """The winners at these places."""
        model, search = self.model, self.model.search_

        def points(run: slice) -> Matrix:
            return self.plane.points(*parts.positions(places[run]))

        runs = batches(len(places), search.k * model.n_features_in_)
        if not self.bounds.sees_ties:
            return np.concatenate([self._predict(points(run)) for run in runs])
        part, tile = np.divmod(places, len(parts.shortlists))
        some, among = np.unique(tile, return_inverse=True)
        asked = Parts(parts.shortlists[some], parts.rows[:, some], parts.columns[:, some], 1, 1)
        powers = np.asarray(self.bounds.at_pixels(asked, np.float64), np.float64)
        if len(places) < len(powers):
            powers = powers[part * len(some) + among]
        picked, chained, doubt = pick(powers, self.bounds)
        voters = self.rows[parts.shortlists[tile[:, None], picked]]
        verdicts = np.empty(len(tile), dtype=np.intp)
        for run in runs:
            self.pulse()
            queries = points(run)
            distances = distances_to(search.X, queries, voters[run], search.p)
            verdicts[run] = model.decide(
                *model.poll(*in_rank(voters[run], distances, chained[run]))
            )
            if doubt[run].any():
                verdicts[run][doubt[run]] = self._predict(queries[doubt[run]])
        return verdicts

    def _predict(self, points: Matrix) -> Indices:
        """Ask the model itself. It can be stopped, but its own progress is no share of the map."""
        whole = copy_context()
        with watched(lambda _: whole.run(self.pulse)):
            return self.model.predict_index(points)
