"""Do a model's probabilities come true as often as they say, on rows that it did not learn from?"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np

from mlcore.analysis.fresh import scored_pattern
from mlcore.analysis.refit import Refit
from mlcore.analysis.scoring import Fold, folds_of, for_folds
from mlcore.analysis.tuning import USUAL_ROWS, sampled
from mlcore.arrays import Indices, Matrix
from mlcore.data.splits import held_out
from mlcore.errors import InputError
from mlcore.evaluation import Bins, binned, brier_score
from mlcore.progress import in_turn
from mlcore.scene import sources
from mlcore.scene.fitted import Fitted
from mlcore.scene.scene import Scene

FEW_ROWS = 200  # Fewer get five bins, and not ten.
PREDICTING_SECONDS = 3


@dataclass(frozen=True, eq=False)
class Reliability:
    """Each row's true class and its probabilities. Both go by place in `slots`."""

    source: Literal["fresh", "test", "folds"]
    available: int  # how many such rows there are. With too many, these are a sample.
    slots: Indices
    truth: Indices
    probabilities: Matrix

    @cached_property
    def bins(self) -> Bins:
        """Of the second class's probability. With more classes, of each row's most likely class."""
        count = 5 if len(self.truth) < FEW_ROWS else 10
        return self.of_second(count) if len(self.slots) == 2 else self.of_likeliest(count)

    def of_second(self, bins: int) -> Bins:
        return binned(self.truth == 1, self.probabilities[:, 1], bins)

    def of_likeliest(self, bins: int) -> Bins:
        right = self.probabilities.argmax(axis=1) == self.truth
        return binned(right, self.probabilities.max(axis=1), bins)

    @property
    def brier(self) -> float:
        return brier_score(self.truth, self.probabilities)


def reliability(scene: Scene, fitted: Fitted[Any]) -> Reliability:
    """What the page shows."""
    return (on_fresh_points if scored_pattern(scene) else on_own_rows)(scene, fitted)


def on_fresh_points(scene: Scene, fitted: Fitted[Any]) -> Reliability:
    most, fresh = _affordable(fitted), sources.fresh_samples(scene)
    if fresh is None:
        raise InputError("Only a pattern has fresh points.")
    if len(fitted.samples.classes) < len(fresh.classes):
        raise InputError("These samples lack one of the pattern's classes. Reset them.")
    rows = slice(None) if len(fresh) <= most else ~held_out(fresh.y, 1 - most / len(fresh), 0)
    return _of("fresh", len(fresh), fitted, fresh.y[rows], fitted.probabilities(fresh.X[rows]))


def on_own_rows(scene: Scene, fitted: Fitted[Any]) -> Reliability:
    """The test rows. Without any, each training row gets its answer from the other folds."""
    X, y, most = fitted.samples.X, fitted.samples.y, _affordable(fitted)
    if len(fitted.test):
        rows = sampled(scene, fitted.test, most)
        return _of("test", len(fitted.test), fitted, y[rows], fitted.probabilities(X[rows]))

    def answers(fold: Fold) -> Matrix:
        train, held = fold
        model = Refit.on(for_folds(scene), train)
        return model.probabilities(X[held], len(fitted.samples.classes))

    folds = folds_of(scene, sampled(scene, sources.training_rows(scene), USUAL_ROWS))
    truth = np.concatenate([y[held] for _, held in folds])
    return _of("folds", len(fitted.train), fitted, truth, np.vstack(in_turn(answers, folds)))


def _affordable(fitted: Fitted[Any]) -> int:
    """How many rows there is time to predict."""
    if not fitted.spec.gives_shares:
        raise InputError("This model gives no probabilities, so there are none to check.")
    return max(int(PREDICTING_SECONDS / fitted.spec.prediction_seconds(fitted)), 1_000)


def _of(
    source: Literal["fresh", "test", "folds"],
    available: int,
    fitted: Fitted[Any],
    y: Indices,
    probabilities: Matrix,
) -> Reliability:
    """Without the classes that neither the model nor these rows have."""
    present = np.bincount(y, minlength=probabilities.shape[1]) > 0
    present[fitted.slots] = True
    slots = np.flatnonzero(present)
    if len(slots) < 2:
        raise InputError("With one class, every answer is certain. Add a point of another class.")
    return Reliability(source, available, slots, (present.cumsum() - 1)[y], probabilities[:, slots])
