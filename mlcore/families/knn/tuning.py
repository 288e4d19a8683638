"""Tunes k from one search for neighbours, in place of one for each k."""

import math
from collections.abc import Sequence
from functools import partial

import numpy as np

from mlcore.analysis.scoring import Fold
from mlcore.analysis.tuning import Sweep, one_by_one, only_best_wanted, parts_for
from mlcore.arrays import Indices, Matrix, Vector
from mlcore.models.k_sweep import hits_by_k
from mlcore.progress import in_turn
from mlcore.scene import sources
from mlcore.scene.fitted import fit, input_count
from mlcore.scene.scene import Scene

KS = tuple(range(1, 51))
MOST_VALUES = 500_000


def sweep(scene: Scene, name: str, p: float) -> Sweep:
    budget = 2e8 if name == "p" else 2e10 if p == 2 else 1e9
    if name == "p" and only_best_wanted():
        budget /= 10
    # A search costs up to rows² · features, and most for an odd p.
    inputs = input_count(scene)
    rows = math.sqrt(budget / inputs)
    if inputs > len(sources.features_of(scene)):  # Encoded categories take far more memory.
        rows = min(rows, MOST_VALUES / inputs)
    parts = parts_for(scene, rows)
    if name != "k":
        return one_by_one(scene, name, parts)
    most = min(len(train) for train, _ in parts)
    by_k = np.transpose(in_turn(partial(_accuracies, scene, KS[:most]), parts)).tolist()
    too_many = dict.fromkeys(KS[most:], f"Cross-validation trains on only {most}.")
    return Sweep.of(scene.spec, name, parts, dict(zip(KS[:most], by_k, strict=True)) | too_many)


def _accuracies(scene: Scene, ks: tuple[int, ...], part: Fold) -> Vector:
    samples, (train, held) = sources.samples_of(scene), part
    return accuracy_at_each_k(scene, ks, train, samples.X[held], samples.y[held])


def accuracy_at_each_k(
    scene: Scene, ks: Sequence[int], train: Indices, X: Matrix, y: Indices
) -> Vector:
    """How well the rows `train` label the points `X`, whose classes are `y`."""
    fitted = fit(scene, train)
    model = fitted.model
    split = model.X_, fitted.samples.y[fitted.train], fitted.inputs(X), y
    return hits_by_k(*split, ks, p=model.p, weights=model.weights, threshold=model.threshold)
