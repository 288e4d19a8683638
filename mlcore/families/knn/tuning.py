"""Tunes k from one search for neighbours, in place of one for each k."""

import math
from functools import partial

import numpy as np

from mlcore.analysis.scoring import Fold
from mlcore.analysis.tuning import Trials
from mlcore.arrays import Vector
from mlcore.models.k_sweep import hits_by_k
from mlcore.progress import in_turn
from mlcore.scene import sources
from mlcore.scene.fitted import fit
from mlcore.scene.scene import Scene

KS = tuple(range(1, 51))


def affordable_rows(scene: Scene, name: str, p: float) -> float:
    """A search costs up to rows² · features, and most for an odd p."""
    budget = 2e8 if name == "p" else 2e10 if p == 2 else 1e9
    return math.sqrt(budget / len(sources.features_of(scene)))


def every_k(scene: Scene, parts: list[Fold]) -> Trials:
    most = min(len(train) for train, _ in parts)
    accuracies = np.array(in_turn(partial(_accuracies, scene, KS[:most]), parts))
    reason = f"A fold leaves only {most} to vote."
    return Trials(KS[:most], accuracies, dict.fromkeys(KS[most:], reason))


def _accuracies(scene: Scene, ks: tuple[int, ...], part: Fold) -> Vector:
    train, held = part
    fitted = fit(scene, train)
    model, y = fitted.model, fitted.samples.y
    split = model.X_, y[train], fitted.inputs(fitted.samples.X[held]), y[held]
    return hits_by_k(*split, ks, p=model.p, weights=model.weights, threshold=model.threshold)
