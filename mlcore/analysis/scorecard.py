"""What goes beside the accuracy: each test row's answer, the yardsticks, and the two curves."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from mlcore.analysis.trials import known_pattern
from mlcore.arrays import Indices, Matrix, Vector
from mlcore.evaluation import Curve, Scores, precision_recall_curve, roc_curve, score
from mlcore.scene.fitted import Fitted
from mlcore.scene.scene import Scene

OperatingPoint = tuple[float, float]


@dataclass(frozen=True, eq=False)
class Scorecard:
    """The test rows, each one's true and predicted slot, and the scores that follow."""

    rows: Indices
    truth: Indices
    predicted: Indices
    scores: Scores
    shares: Vector | None = None  # of the second class, if they came with the answers

    @property
    def counts(self) -> tuple[int, int]:
        """How many rows were right, and of how many."""
        return int(self.scores.confusion.trace()), len(self.rows)

    @property
    def slots(self) -> list[int]:
        """The classes that some test row has, or is given."""
        return [int(slot) for slot in np.union1d(self.truth, self.predicted)]

    def row_share(self, truth: int, predicted: int) -> float:
        """The share of a class's test rows that got this answer."""
        return float(self.scores.confusion[truth, predicted] / self.scores.support[truth])

    def cells(self, among: Indices) -> dict[tuple[int, int], list[int]]:
        """Those of the rows `among` that fall in each (true, predicted) cell."""
        cells: dict[tuple[int, int], list[int]] = {}
        table = np.column_stack([self.truth, self.predicted, self.rows])
        for truth, predicted, row in table[np.isin(self.rows, among)].tolist():
            cells.setdefault((truth, predicted), []).append(row)
        return cells

    def operating_points(self, positive: int) -> tuple[OperatingPoint, OperatingPoint]:
        """Where these answers stand on the ROC curve, and on the precision-recall curve."""
        alarms = float(np.mean(self.predicted[self.truth != positive] == positive))
        recall = float(self.scores.recall[positive])
        return (alarms, recall), (recall, float(self.scores.precision[positive]))


@dataclass(frozen=True, eq=False)
class Curves:
    """How the test rows fare at every threshold, when the model looks for the slot `positive`."""

    positive: int
    roc: Curve
    precision_recall: Curve


def scorecard(fitted: Fitted[Any], rows: Indices | None = None) -> Scorecard:
    """How the model does on the test rows, of which there must be some, or else on `rows`."""
    if rows is None:
        return fitted.memo("scorecard", (), lambda: scorecard(fitted, fitted.test))
    samples = fitted.samples
    predicted, shares = _answers(fitted, samples.X[rows])
    scores = score(samples.y[rows], predicted, len(samples.classes), samples.y[fitted.train])
    return Scorecard(rows, samples.y[rows], predicted, scores, shares)


def _answers(fitted: Fitted[Any], X: Matrix) -> tuple[Indices, Vector | None]:
    """The curves need the shares, and a model that has them for free is spared a second pass."""
    if len(fitted.slots) != 2 or not hasattr(fitted.model, "predict_with_proba"):
        return fitted.predict(X), None
    both = fitted.in_batches(lambda some: np.column_stack(fitted.model.predict_with_proba(some)), X)
    return fitted.slots[both[:, 0].astype(np.intp)], both[:, 2].copy()


def ranking_method(fitted: Fitted[Any]) -> str | None:
    """What the curves rank the rows by. A score keeps its order where a probability rounds to 1."""
    methods = ("decision_function", "predict_proba")
    return next((name for name in methods if hasattr(fitted.estimator, name)), None)


def ranking_decimals(fitted: Fitted[Any]) -> int | None:
    """Rows that agree to so many decimals are tied, so that rounding error ranks none of them.

    Equal shares are common in any data, and equal scores in a table of categories.
    """
    if ranking_method(fitted) == "predict_proba":
        return 12
    return None if fitted.samples.table is None else 8


def has_curves(fitted: Fitted[Any]) -> bool:
    """They need a ranking, two classes, and test rows both in and out of the second."""
    slots, truth = fitted.slots, fitted.samples.y[fitted.test]
    mixed = len(slots) == 2 and 0 < int((truth == slots[1]).sum()) < len(truth)
    return mixed and ranking_method(fitted) is not None


def curves(fitted: Fitted[Any], card: Scorecard | None = None) -> Curves:
    """`card` is the test rows' scorecard, if it is at hand."""
    model, X = fitted.model, fitted.samples.X[fitted.test]
    if card and card.shares is not None:
        strength = card.shares
    elif ranking_method(fitted) == "decision_function":
        strength = fitted.in_batches(model.decision_function, X)
    else:
        strength = fitted.in_batches(model.predict_proba, X)[:, 1]
    if decimals := ranking_decimals(fitted):
        strength = strength.round(decimals)
    positive = int(model.classes_[1])
    wanted = fitted.samples.y[fitted.test] == positive
    return Curves(positive, roc_curve(wanted, strength), precision_recall_curve(wanted, strength))


def commonest(fitted: Fitted[Any]) -> tuple[int, float]:
    """The commonest slot in training, and its share of the training rows."""
    counts = np.bincount(fitted.samples.y[fitted.train])
    return int(counts.argmax()), float(counts.max() / counts.sum())


def best_possible(scene: Scene) -> float | None:
    """The long-run accuracy that no model can beat, if the points are a pattern's own."""
    pattern = known_pattern(scene)
    return pattern.best_accuracy() if pattern else None
