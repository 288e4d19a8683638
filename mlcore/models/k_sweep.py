"""Scores every k from one neighbour search.

The order of the samples does not depend on k, so the k nearest are the first k of the longest
list, and the totals for k are those for k − 1 plus one more vote.
"""

import math
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from mlcore.arrays import Indices, Labels, Matrix, Vector
from mlcore.errors import InputError
from mlcore.models.batches import batches
from mlcore.models.fast.rounded_order import Nearest
from mlcore.models.inputs import as_labels, encode, one_per_row, training_set
from mlcore.models.knn import KNNClassifier, passes, tied
from mlcore.models.knn_checks import check_measurable, checked_k
from mlcore.progress import in_turn


def accuracy_by_k(
    X: Any,
    y: Any,
    ks: Iterable[int] = range(1, 51),
    folds: Any = None,
    *,
    p: float = 2,
    weights: str = "uniform",
) -> Vector:
    """Cross-validated accuracy for each of `ks`: the mean of the folds' accuracies.

    `folds` gives each row's fold. Without it, each row is a fold of its own (leave one out).
    """
    samples, classes, codes = training_set(X, y)
    fold_of = np.arange(len(samples)) if folds is None else _fold_numbers(folds, samples)
    sizes = np.bincount(fold_of)
    if len(sizes) < 2:
        raise InputError("Cross-validation needs two or more folds. Add a sample or a fold.")
    checked = _checked_ks(ks, len(samples) - sizes.max(), " left to train on")
    if len(sizes) == len(samples):
        model = KNNClassifier(max(checked) + 1, p, weights).fit(samples, codes)
        return _accuracies(model, _nearest_others(model), codes, checked)

    def score(fold: int) -> Vector:
        held = fold_of == fold
        model = KNNClassifier(max(checked), p, weights).fit(samples[~held], codes[~held])
        truth = _class_indices(model.classes_, np.arange(len(classes)))[codes[held]]
        return _accuracies(model, model.nearest(samples[held]), truth, checked)

    return np.asarray(np.mean(in_turn(score, range(len(sizes))), axis=0))


def hits_by_k(
    X_train: Any,
    y_train: Any,
    X_query: Any,
    y_query: Any,
    ks: Iterable[int],
    *,
    p: float = 2,
    weights: str = "uniform",
    threshold: float = 0.5,
) -> Vector:
    """For each of `ks`, the share of the queries that a model with that k labels rightly."""
    checked = _checked_ks(ks, None)
    model = KNNClassifier(max(checked), p, weights, threshold).fit(X_train, y_train)
    queries = model._queries(X_query)
    if not len(queries):
        raise InputError("There are no samples to score. Add at least one.")
    truth = _class_indices(model.classes_, as_labels(y_query, len(queries)))
    return _accuracies(model, model.nearest(queries), truth, checked)


def _nearest_others(model: KNNClassifier) -> Iterator[Nearest]:
    """To leave one out: each sample's k nearest, with the sample taken off its own list."""
    done = 0
    for rows, distances in model.nearest(model.X_):
        others = rows != done + np.arange(len(rows))[:, None]
        others[others.all(axis=1), -1] = False  # Earlier copies of a row can fill its list.
        yield rows[others].reshape(len(rows), -1), distances[others].reshape(len(rows), -1)
        done += len(rows)


def _accuracies(
    model: KNNClassifier, found: Iterable[Nearest], truth: Indices, ks: list[int]
) -> Vector:
    rising, places = np.unique(ks, return_inverse=True)
    hits, done = np.zeros(len(rising)), 0
    for rows, distances in found:
        for run in batches(len(rows), len(rising) * len(model.classes_), 1 << 16):
            winners = _winners(model, rows[run], distances[run], rising)
            hits += (winners == truth[done : done + len(rows)][run]).sum(axis=1)
        done += len(rows)
    return hits[places] / len(truth)


def _winners(model: KNNClassifier, rows: Indices, distances: Matrix, ks: Indices) -> Indices:
    """The class that the first k neighbours choose, as [k, query]. `ks` must rise."""
    check_measurable(distances)
    rows, distances = rows[:, : ks[-1]], distances[:, : ks[-1]]
    voters, places, queries = model.y_[rows], np.arange(ks[-1]), np.arange(len(rows))[:, None]
    shape = len(model.classes_), len(ks), len(rows)
    joins_at = np.searchsorted(ks, places, side="right")  # The first k that counts each neighbour.
    cells = (voters * len(ks) + joins_at) * len(rows) + queries
    strengths = model.vote(rows, distances).strengths.ravel() if model.by_distance_ else None
    totals = np.bincount(cells.ravel(), strengths, math.prod(shape)).reshape(shape).cumsum(axis=1)
    if model.threshold_ is not None:
        return passes(totals.reshape(2, -1).T, model.threshold_).reshape(shape[1:])
    nearest = np.array([(voters == each).argmax(axis=1) for each in range(shape[0])])
    leaders = tied(totals, totals.max(axis=0))  # Of these, the one with the nearest sample wins.
    return np.asarray(voters[queries.T, np.where(leaders, nearest[:, None], ks[-1]).min(axis=0)])


def _checked_ks(ks: Iterable[int], samples: int | None, where: str = "") -> list[int]:
    checked = [checked_k(k, samples, where) for k in ks] if isinstance(ks, Iterable) else []
    if not checked:
        raise InputError("ks must list at least one k, such as range(1, 11).")
    return checked


def _fold_numbers(folds: Any, samples: Matrix) -> Indices:
    try:
        return encode(one_per_row(folds, len(samples)))[1]
    except InputError:
        raise InputError(f"folds must name a fold for each of the {len(samples)} rows.") from None


def _class_indices(classes: Labels, labels: Labels) -> Indices:
    """Each label's index in `classes`, or −1 for one that the model has never seen."""
    index = {label: code for code, label in enumerate(classes.tolist())}
    return np.array([index.get(label, -1) for label in labels.tolist()], dtype=np.intp)
