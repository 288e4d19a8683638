"""The vocabulary of goals: all that an exercise can ask about a scene.

Each measure calls what the playground calls, so the grader's numbers are those on the screen.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from mlcore.analysis import scoring, tuning
from mlcore.errors import InputError, quoted
from mlcore.evaluation import Scores
from mlcore.models.knn import Explanation
from mlcore.models.logistic import Step
from mlcore.scene import boundary, log, sources
from mlcore.scene.fitted import Fitted, fit
from mlcore.scene.settings import Scene
from mlcore.workshop import rules
from mlcore.workshop.conditions import Kind, Value

ARGUMENTS = ("label", "row", "term", "step", "loss", "setting")
SETTINGS: dict[str, Kind] = {
    **dict.fromkeys(("k", "p", "n", "noise", "seed", "classes", "test"), "number"),
    **dict.fromkeys(("rate", "w0", "w1", "w2", "l2", "degree", "threshold"), "number"),
    **dict.fromkeys(("weights", "solver", "start"), "text"),
    "standardise": "truth",
}


@dataclass(frozen=True)
class Subject:
    """A scene being measured. Its model is fitted only if a measure needs it."""

    scene: Scene
    start: Scene
    controls: tuple[str, ...]

    @cached_property
    def fitted(self) -> Fitted[Any]:
        return fit(self.scene)

    @cached_property
    def why(self) -> Explanation:
        query = self.fitted.inputs(sources.query_of(self.scene)[None])
        why: Explanation = self.fitted.model.explain(query)
        return why

    @cached_property
    def drawing(self) -> rules.Drawing:
        return rules.drawing(self.scene, self.start, self.controls)

    @cached_property
    def scores(self) -> Scores:
        if (scores := scoring.held_out_scores(self.scene, self.fitted)) is None:
            raise InputError("No samples are held out, so there is no test score.")
        return scores

    def slot(self, label: str) -> int:
        classes = sources.samples_of(self.scene).classes
        if label not in classes:
            raise InputError(f"There is no class called {quoted(label)}.")
        return classes.index(label)

    def step(self, number: int = -1) -> Step:
        """An iterate. Past the end of the fit it is the last."""
        steps: tuple[Step, ...] = self.fitted.model.steps_
        return steps[min(number, len(steps) - 1)]


@dataclass(frozen=True)
class Measure:
    kind: Kind
    read: Callable[..., Value]  # Takes a subject, then `arguments`.
    arguments: tuple[str, ...] = ()
    page: str | None = None  # The only page that has it.


def _prediction(it: Subject) -> str:
    slot = it.fitted.predict(sources.query_of(it.scene)[None])[0]
    return it.fitted.samples.classes[int(slot)]


def _probability(it: Subject, label: str) -> float:
    return float(it.fitted.probabilities(sources.query_of(it.scene)[None])[0, it.slot(label)])


def _distance(it: Subject, row: int) -> float:
    if row not in it.fitted.train:
        raise InputError(f"Row {row} is no training sample.")
    return float(it.why.distances[np.searchsorted(it.fitted.train, row)])


def _log_odds(it: Subject) -> float:
    query = sources.query_of(it.scene)[None]
    return float(next(boundary.scores_by_step(it.fitted, query, [it.step()]))[0, 1])


def _entry(values: Any, term: int) -> float:
    if term >= values.size:
        raise InputError(f"term is {term}, but the terms run from 0 to {values.size - 1}.")
    return float(values.ravel()[term])


def _gradient(it: Subject, term: int, step: int) -> float:
    return _entry(log.update_from(it.fitted, it.step(step)).gradient, term)


def _curvature(it: Subject, term: int, step: int) -> float:
    return _entry(log.update_from(it.fitted, it.step(step)).hessian.diagonal(), term)


def _steps_to(it: Subject, loss: float) -> float:
    return next((step.iteration for step in it.fitted.model.steps_ if step.loss <= loss), math.inf)


def _loss_rises(it: Subject) -> bool:
    return bool((np.diff([step.objective for step in it.fitted.model.steps_]) > 1e-9).any())


def _angle(it: Subject) -> float:
    truth, line = sources.line_of(it.scene), boundary.fitted_line(it.fitted, it.step().weights)
    return boundary.angle_between(truth, line) if truth and line else math.nan


def _fresh_accuracy(it: Subject) -> float:
    return (boundary.fresh_accuracies(it.scene, it.fitted, [it.step()]) or [math.nan])[0]


def _best_cv_accuracy(it: Subject, setting: str) -> float:
    return float(tuning.sweep(it.scene, setting).validated.max())


def _setting(name: str) -> Measure:
    return Measure(SETTINGS[name], lambda it: getattr(it.scene, name))


def _knn(kind: Kind, read: Callable[..., Value], *arguments: str) -> Measure:
    return Measure(kind, read, arguments, "knn")


def _logistic(kind: Kind, read: Callable[..., Value], *arguments: str) -> Measure:
    return Measure(kind, read, arguments, "logistic")


MEASURES: dict[str, Measure] = {
    **{name: _setting(name) for name in SETTINGS},
    "samples": Measure("number", lambda it: len(sources.samples_of(it.scene))),
    "added": Measure("number", lambda it: it.drawing.added),
    "removed": Measure("number", lambda it: it.drawing.removed),
    "moved": Measure("number", lambda it: it.drawing.moved),
    "relabelled": Measure("number", lambda it: it.drawing.relabelled),
    "count": Measure(
        "number",
        lambda it, label: int((sources.samples_of(it.scene).y == it.slot(label)).sum()),
        ("label",),
    ),
    "prediction": Measure("text", _prediction),
    "probability": Measure("share", _probability, ("label",)),
    "training_accuracy": Measure("share", lambda it: scoring.training_accuracy(it.fitted)),
    "test_accuracy": Measure("share", lambda it: it.scores.accuracy),
    "recall": Measure("share", lambda it, label: it.scores.recall[it.slot(label)], ("label",)),
    "precision": Measure(
        "share", lambda it, label: it.scores.precision[it.slot(label)], ("label",)
    ),
    "cv_accuracy": Measure("share", lambda it: scoring.fold_accuracies(it.scene).mean()),
    "best_cv_accuracy": Measure("share", _best_cv_accuracy, ("setting",)),
    "distance": _knn("number", _distance, "row"),
    "votes": _knn("number", lambda it, label: it.why.votes.get(it.slot(label), 0), "label"),
    "vote_tie": _knn("truth", lambda it: bool(it.why.tied_classes)),
    "distance_tie": _knn("truth", lambda it: len(it.why.tied_rows) > 0),
    "log_odds": _logistic("number", _log_odds),
    "loss": _logistic("number", lambda it: it.step().loss),
    "loss_at": _logistic("number", lambda it, step: it.step(step).loss, "step"),
    "status": _logistic("text", lambda it: it.fitted.model.status_),
    "iterations": _logistic("number", lambda it: it.step().iteration),
    "steps_to": _logistic("number", _steps_to, "loss"),
    "loss_rises": _logistic("truth", _loss_rises),
    "weight": _logistic(
        "number", lambda it, term, step: _entry(it.step(step).weights, term), "term", "step"
    ),
    "gradient": _logistic("number", _gradient, "term", "step"),
    "curvature": _logistic("number", _curvature, "term", "step"),
    "angle": _logistic("number", _angle),
    "fresh_accuracy": _logistic("share", _fresh_accuracy),
}
