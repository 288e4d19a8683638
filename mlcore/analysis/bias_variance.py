"""Splits the share of wrong answers into three parts. docs/bias-variance.md has the reasons.

noise    = the error of the Bayes classifier
bias     = the error of the models' majority vote − noise
variance = the mean error of the models − the error of their vote
"""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from mlcore.analysis.resampling import Resamples
from mlcore.analysis.trials import FRESH_SECONDS, largest
from mlcore.arrays import Indices, Mask, Matrix
from mlcore.data.copies import Copies
from mlcore.data.pattern import Pattern
from mlcore.data.seeds import Use, stream
from mlcore.errors import InputError
from mlcore.progress import in_turn
from mlcore.scene import sources
from mlcore.scene.scene import Scene

_POINTS = (1_000, 2_000, 5_000, sources.FRESH_POINTS)


@dataclass(frozen=True)
class Split:
    error: float  # the mean over the models
    vote_error: float
    noise: float  # NaN if it is unknown. It is then a part of the bias.
    points: int  # how many the errors were measured on

    @property
    def bias(self) -> float:
        return self.vote_error - (0 if math.isnan(self.noise) else self.noise)

    @property
    def variance(self) -> float:
        return self.error - self.vote_error


def split_error(scene: Scene, found: Resamples) -> Split:
    seconds = sum(scene.spec.prediction_seconds(m.fitted) for m in found.models if m.fitted)
    count = largest(_POINTS, lambda count: count * seconds <= FRESH_SECONDS)
    if found.pattern:
        return _on_fresh_points(found, found.pattern, count)
    return _on_unseen_rows(scene, found, count)


def mean_losses(answers: Indices, asked: Mask, loss: Matrix) -> tuple[float, float]:
    """The mean loss of one model, and of the vote, in which tied classes share a point equally.

    `answers` and `asked` are [model, point]. `loss` is [point, class], for giving that answer.
    """
    votes = np.column_stack([((answers == c) & asked).sum(axis=0) for c in range(loss.shape[1])])
    winners = votes == votes.max(axis=1, keepdims=True)
    of_one, of_vote = (np.average(loss, axis=1, weights=each).mean() for each in (votes, winners))
    return float(of_one), float(of_vote)


def _on_fresh_points(found: Resamples, pattern: Pattern, count: int) -> Split:
    """Answering c at x is wrong more often than the Bayes classifier, by max P(· | x) − P(c | x).

    No label is drawn, so no model can be lucky, and the bias is never negative.
    """
    X, posterior = _fresh_points(pattern, count)
    answers, noise = _answers(found, X), 1 - pattern.best_accuracy()
    excess = posterior.max(axis=1, keepdims=True) - posterior
    of_one, of_vote = mean_losses(answers, np.ones(answers.shape, dtype=bool), excess)
    return Split(noise + of_one, noise + of_vote, noise, count)


def _on_unseen_rows(scene: Scene, found: Resamples, most: int) -> Split:
    """Each row is predicted only by the models that learnt from neither it nor a copy of it."""
    samples = sources.samples_of(scene)
    rows = np.concatenate([sources.training_rows(scene), sources.held_rows(scene)])
    rows = stream(scene.split, Use.BOOTSTRAPS).permutation(rows)[:most]
    groups = Copies.of(samples).groups
    unseen = np.array([~np.isin(groups[rows], groups[model.train]) for model in found.models])
    if not (can_vote := unseen.sum(axis=0) > 1).any():
        raise InputError(
            "The models have seen nearly every sample. Add more samples, so that they can be "
            "tested."
        )
    rows, unseen = rows[can_vote], unseen[:, can_vote]
    wrong = 1 - np.eye(len(samples.classes))[samples.y[rows]]
    of_one, of_vote = mean_losses(_answers(found, samples.X[rows]), unseen, wrong)
    return Split(of_one, of_vote, math.nan, len(rows))


def _answers(found: Resamples, X: Matrix) -> Indices:
    return np.array(in_turn(lambda model: model.predict(X), found.models))


@lru_cache(maxsize=4)  # They stay the same while a model's settings change.
def _fresh_points(pattern: Pattern, count: int) -> tuple[Matrix, Matrix]:
    X = pattern.fresh(count).X
    return X, pattern.posterior(X)
