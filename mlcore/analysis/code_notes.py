"""Where scikit-learn's result for a scene can differ from ours, found from the scene's own data."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from mlcore import words
from mlcore.analysis import scoring
from mlcore.arrays import Indices, Matrix
from mlcore.models.knn import KNNClassifier, tie_groups
from mlcore.progress import in_turn
from mlcore.scene import boundary, sources
from mlcore.scene.fitted import Fitted, fit
from mlcore.scene.settings import Scene

PAST_K = 12  # How far past the k-th neighbour a distance tie is followed.

_OVERFLOW = (
    "For {}, a distance to the power p is past what a float holds, so this script may pick the "
    "wrong neighbours."
)
_SEPARATED = (
    "The classes are separated{}, so no weights are best, and each library stops somewhere else. "
    "Probabilities and answers can differ. With L2 they agree."
)
_UNSETTLED = (
    "This solver stopped short of the best weights{}. scikit-learn goes on to them, so its "
    "results differ."
)
_COLLINEAR = (
    "Some terms are collinear{}. scikit-learn may warn and share their weight another way, which "
    "can change its results."
)
_EXTREME = "Some values are so large, small or close that scikit-learn may lose them, or refuse."
_counted: WeakKeyDictionary[Fitted[Any], Counter[str]] = WeakKeyDictionary()


def score_notes(scene: Scene, fitted: Fitted[Any]) -> list[str]:
    """About the fit, and the rows that are scored: the test rows, or else every fold's."""
    notes = [_EXTREME] if _extreme(fitted.samples.X[:, fitted.columns]) else []
    if scene.page == "logistic":
        return notes + _logistic_notes(scene, fitted, [each for each, _ in _scored(scene, fitted)])
    if count := _scored_cases(scene, fitted)["overflow"]:
        noun = "test sample" if len(fitted.test) else "cross-validated sample"
        notes.append(_OVERFLOW.format(words.counted(count, noun)))
    return notes


def query_notes(scene: Scene, fitted: Fitted[Any]) -> list[str]:
    if scene.page != "logistic" and _knn_cases(fitted, sources.query_of(scene)[None])["overflow"]:
        return [_OVERFLOW.format("the query")]
    return []


def has_ties(scene: Scene, fitted: Fitted[KNNClassifier]) -> bool:
    """Could a tie decide the answer for the query, or for a row that is scored?"""
    at_query = _knn_cases(fitted, sources.query_of(scene)[None])
    return bool(at_query["tie"] or _scored_cases(scene, fitted)["tie"])


def _scored(scene: Scene, fitted: Fitted[Any]) -> list[tuple[Fitted[Any], Indices]]:
    """Each model that the script scores, with the rows that it is scored on."""
    if len(fitted.test) or len(fitted.train) < 2:
        return [(fitted, fitted.test)]
    folds = [(on, held) for on, held in scoring.folds_of(scene) if np.ptp(fitted.samples.y[on])]
    return in_turn(lambda fold: (fit(scoring.for_folds(scene), fold[0]), fold[1]), folds)


def _scored_cases(scene: Scene, fitted: Fitted[KNNClassifier]) -> Counter[str]:
    """The search is slow, so its result is kept for as long as the fit lives."""
    if fitted not in _counted:
        X = fitted.samples.X
        cases = in_turn(lambda each: _knn_cases(each[0], X[each[1]]), _scored(scene, fitted))
        _counted[fitted] = sum(cases, Counter())
    return _counted[fitted]


def _extreme(X: Matrix) -> bool:
    """Do squares overflow or vanish in some column, or do its values differ only in late digits?"""
    size, reach = np.abs(X).max(axis=0), np.ptp(X / 2, axis=0)
    return bool(((size > 1e30) | ((reach > 0) & (reach < np.maximum(size * 1e-6, 1e-30)))).any())


def _logistic_notes(scene: Scene, fitted: Fitted[Any], scored: Sequence[Fitted[Any]]) -> list[str]:
    if scene.solver == "hand":
        return []

    def cases(each: Fitted[Any]) -> tuple[bool, bool, bool]:
        status = boundary.ending(each)
        tangled = bool(each.model.collinear_) and not scene.l2
        return status == "separated", status in ("max_iter", "diverged"), tangled

    whole, folds = cases(fitted), [cases(each) for each in scored]
    return [
        note.format("" if whole[case] else " in a fold")
        for case, note in enumerate((_SEPARATED, _UNSETTLED, _COLLINEAR))
        if whole[case] or any(fold[case] for fold in folds)
    ]


def _knn_cases(fitted: Fitted[KNNClassifier], X: Matrix) -> Counter[str]:
    """How often these rows meet a "tie" that could matter, and how many meet an "overflow"."""
    model, counts = fitted.model, Counter[str]()
    k, p = model.k_, model.p_
    wider = KNNClassifier(min(k + PAST_K, len(model.X_)), p).fit(model.X_, model.y_)
    for rows, distances in wider.nearest(fitted.inputs(X)):
        vote = model.vote(rows[:, :k], distances[:, :k])
        if fitted.threshold is None:
            counts["tie"] += int((vote.leaders.sum(axis=1) > 1).sum())
        if model.by_distance_:  # scikit-learn may find a twin sample not quite at 0.
            counts["tie"] += int((distances[:, 0] == 0).sum())
        groups = tie_groups(distances)
        tied = groups == groups[:, k - 1 : k]
        mixed = (tied & (model.y_[rows] != model.y_[rows[:, k - 1 : k]])).any(axis=1)
        unseen = tied[:, -1] & (wider.k_ < len(model.X_))
        counts["tie"] += int((tied[:, k:].any(axis=1) & (mixed | unseen)).sum())
        if p != math.inf:
            voting = distances[:, :k]
            digits = np.log10(voting, out=np.zeros(voting.shape), where=voting > 0)
            counts["overflow"] += int((p * np.abs(digits) > 300).any(axis=1).sum())
    return counts
