"""Permutation importance: how much accuracy a model loses when one feature's values are shuffled.

Shuffling keeps a feature's values, but breaks their link to the label and to the other features.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import NormalDist
from typing import Any

import numpy as np

from mlcore.analysis.scoring import Fold, folds_of, for_folds
from mlcore.arrays import Indices, Mask, Matrix, Vector
from mlcore.data.copies import Copies
from mlcore.data.seeds import Use, stream
from mlcore.data.splits import held_out
from mlcore.models.batches import batches
from mlcore.progress import in_turn
from mlcore.scene import sources
from mlcore.scene.fitted import Fitted, fit
from mlcore.scene.scene import Scene

SECONDS = 1.5  # Repeats, and then rows, are cut down to about this much predicting.
FEWEST_REPEATS, MOST_REPEATS = 3, 10
SAMPLE_SIZES = (100, 200, 300, 500, 1_000, 2_000, 3_000, 5_000, 10_000, 20_000)
FALSE_ALARM = 0.05  # the chance that any of the useless features is said to matter


@dataclass(frozen=True, eq=False)
class Importance:
    features: dict[str, list[int]]  # the samples' columns that were shuffled together
    right: Mask  # [row]: is it predicted correctly as it is?
    still_right: Mask  # [feature, repeat, row]: and with that feature shuffled?
    available: int  # how many rows could have been scored
    folds: int  # 0 if the rows are test rows
    copies: float = 1  # how often a row comes among them, on average

    @property
    def rows(self) -> int:
        return len(self.right)

    @property
    def repeats(self) -> int:
        return int(self.still_right.shape[1])

    @property
    def accuracy(self) -> float:
        return float(self.right.mean())

    @cached_property
    def drops(self) -> Matrix:
        """[feature, repeat]: the fall in accuracy."""
        return np.asarray((self.right.sum() - self.still_right.sum(axis=2)) / self.rows)

    @property
    def mean(self) -> Vector:
        return np.asarray(self.drops.mean(axis=1).round(12) + 0.0)

    @property
    def spread(self) -> Vector:
        """The standard deviation over the repeats."""
        return np.asarray(self.drops.std(axis=1))

    @property
    def order(self) -> Indices:
        """The features from the largest mean to the smallest."""
        return np.argsort(-self.mean, kind="stable")

    @cached_property
    def clear(self) -> Mask:
        """Which means are above 0 by more than chance explains, with Bonferroni's correction."""
        return _above_zero(self._losses, FALSE_ALARM / len(self.features), self.copies)

    @cached_property
    def leaders(self) -> Indices:
        """The feature with the largest mean, and then those that are not clearly behind it."""
        losses = self._losses[self.order]
        return self.order[~_above_zero(losses[0] - losses, FALSE_ALARM / 2, self.copies)]

    @cached_property
    def _losses(self) -> Matrix:
        """[feature, row]: each row's part in the mean fall."""
        return np.asarray(self.right - self.still_right.mean(axis=1))


def _above_zero(values: Matrix, chance: float, copies: float) -> Mask:
    """A one-sided z-test of each line's mean over the rows.

    More shuffles cannot make up for few rows, so their spread would be the wrong measure. The
    standard error is at least one row's worth, as a handful of rows can agree by luck. Copies of
    a row count as one.
    """
    rows = values.shape[1] / copies
    error = np.maximum(values.std(axis=1) / np.sqrt(max(rows - 1, 1)), 1 / rows)
    return np.asarray(values.mean(axis=1) > NormalDist().inv_cdf(1 - chance) * error)


def importance(scene: Scene, fitted: Fitted[Any]) -> Importance:
    """On the test rows. Without any, each row is scored by a model of the other folds."""
    features = sources.named_features(scene)
    rows = fitted.test if len(fitted.test) else fitted.train
    available = len(rows)
    affordable = SECONDS / fitted.spec.prediction_seconds(fitted) / len(features)
    if available > max(affordable / FEWEST_REPEATS, SAMPLE_SIZES[0]):
        sizes = [size for size in SAMPLE_SIZES if size <= affordable / FEWEST_REPEATS]
        share = max(sizes, default=SAMPLE_SIZES[0]) / available
        rows = rows[held_out(fitted.samples.y[rows], share, scene.split)]
    repeats = int(np.clip(affordable / len(rows), FEWEST_REPEATS, MOST_REPEATS))
    random = stream(scene.split, Use.SHUFFLES)
    shuffles = np.array([random.permutation(len(rows)) for _ in range(repeats)])
    groups = list(features.values())
    alike = np.bincount(Copies.of(fitted.samples).groups[rows])
    copies = float(alike @ alike / len(rows))
    if len(fitted.test):
        return Importance(features, *outcomes(fitted, groups, rows, shuffles), available, 0, copies)

    def on_fold(fold: Fold) -> tuple[Mask, Mask]:
        train, held = fold
        y, scored = fitted.samples.y, np.isin(rows, held)
        if np.ptp(y[train]) and scored.any():
            return outcomes(fit(for_folds(scene), train), groups, rows, shuffles, scored)
        right = y[rows[scored]] == y[train[0]]  # A model of one class can only answer with it.
        return right, np.tile(right, (len(groups), repeats, 1))

    parts = in_turn(on_fold, folds_of(scene))
    right, still_right = (np.concatenate(each, axis=-1) for each in zip(*parts, strict=True))
    return Importance(features, right, still_right, available, len(parts), copies)


def outcomes(
    fitted: Fitted[Any],
    groups: Sequence[list[int]],
    rows: Indices,
    shuffles: Indices,
    scored: Mask | slice = slice(None),
) -> tuple[Mask, Mask]:
    """Is each of `rows[scored]` predicted correctly, as it is and with each group shuffled?

    In repeat r, row i takes the group's values from row `shuffles[r, i]`.
    """
    every = fitted.inputs(fitted.samples.X[rows])
    X, y, donors = every[scored], fitted.samples.y[rows[scored]], shuffles[:, scored]
    right = fitted.model.predict(X) == y

    def with_shuffled(group: list[int]) -> Mask:
        inputs = np.flatnonzero(np.isin(fitted.columns, group))
        values, still_right = every[:, inputs], np.tile(right, (len(donors), 1))
        changed = np.zeros(donors.shape, dtype=bool)
        for column in values.T:
            changed |= column[donors] != column[scored]
        repeat, row = np.nonzero(changed)  # The others keep their answers.
        for batch in batches(len(row), X.shape[1]) if len(row) else ():
            at = repeat[batch], row[batch]
            shuffled = X.take(row[batch], axis=0)
            shuffled[:, inputs] = values[donors[at]]
            still_right[at] = fitted.model.predict(shuffled) == y[row[batch]]
        return still_right

    return right, np.array(in_turn(with_shuffled, groups))
