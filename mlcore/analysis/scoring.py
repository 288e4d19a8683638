"""How well a scene's model does: on the test rows, the training rows, and folds of those."""

from typing import Any, NamedTuple

import numpy as np

from mlcore.analysis.refit import Refit
from mlcore.arrays import Indices, Mask, Vector
from mlcore.data.splits import sample_folds
from mlcore.errors import InputError
from mlcore.progress import in_turn
from mlcore.scene import sources
from mlcore.scene.fitted import Fitted, Fitter
from mlcore.scene.scene import Scene
from mlcore.scene.spec import USUAL_THRESHOLD

FOLDS = 5
Fold = tuple[Indices, Indices]  # the rows to fit on, and the rows to score


def accuracy_on(fitted: Fitted[Any], rows: Indices) -> float:
    return float(np.mean(fitted.predict(fitted.samples.X[rows]) == fitted.samples.y[rows]))


def folds_of(scene: Scene, rows: Indices | None = None) -> list[Fold]:
    """Five stratified folds of the training rows, or of `rows`. Under five rows, one each."""
    rows = sources.training_rows(scene) if rows is None else rows
    fold_of = sample_folds(sources.samples_of(scene), rows, FOLDS, scene.split)
    if not fold_of.any():
        raise InputError("Cross-validation needs two or more training samples. Add some.")
    return [(rows[fold_of != fold], rows[fold_of == fold]) for fold in np.unique(fold_of)]


def for_folds(scene: Scene) -> Scene:
    """A threshold is for two classes. It stays idle in a fold that happens to lack the third."""
    return scene if sources.training_classes(scene) == 2 else scene.but(threshold=USUAL_THRESHOLD)


def fold_hits(scene: Scene, fold: Fold, fitter: Fitter | None = None) -> Mask:
    """Fit the scaler and the model on one part. Which rows of the other does it get right?

    A `fitter` must be for that first part.
    """
    samples, (train, held) = sources.samples_of(scene), fold
    predicted = Refit.on(scene, train, fitter).predict(samples.X[held])
    return np.asarray(predicted == samples.y[held])


def fold_accuracy(scene: Scene, fold: Fold, fitter: Fitter | None = None) -> float:
    return float(fold_hits(scene, fold, fitter).mean())


def fold_accuracies(scene: Scene, kept: dict[int, Fitter] | None = None) -> Vector:
    """The accuracy on each fold of the training rows. The test rows play no part.

    Each fold's fitter goes into `kept`, so that a later call on the same rows can resume its fit.
    """
    scene, folds = for_folds(scene), folds_of(scene)

    def accuracy(at: int) -> float:
        fitter = None if kept is None else kept.setdefault(at, Fitter(folds[at][0]))
        return fold_accuracy(scene, folds[at], fitter)

    return np.array(in_turn(accuracy, range(len(folds))))


class CrossValidated(NamedTuple):
    accuracies: Vector  # of each fold
    balanced_accuracy: float  # of all the folds' answers together, as one may lack a rare class


def cross_validated(scene: Scene) -> CrossValidated:
    scene, folds = for_folds(scene), folds_of(scene)
    hits = in_turn(lambda fold: fold_hits(scene, fold), folds)
    truth = sources.samples_of(scene).y[np.concatenate([held for _, held in folds])]
    right = np.concatenate(hits)
    recall = [right[truth == slot].mean() for slot in np.unique(truth)]
    return CrossValidated(np.array([fold.mean() for fold in hits]), float(np.mean(recall)))
