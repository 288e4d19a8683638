"""All that a scene means, as JSON values: its settings, its data, and what its models answer."""

import json

import numpy as np

from mlcore.analysis import scoring
from mlcore.analysis.comparison import Results
from mlcore.analysis.scorecard import scorecard
from mlcore.scene import sources
from mlcore.scene.fitted import fit

GRID = 6


def outcome(scene):
    samples = sources.samples_of(scene)
    if scene.page == "compare":
        models = [_compared(scene.with_model(model)) for model in scene.models]
    else:
        fitted = fit(scene)
        scores = scorecard(fitted).scores if len(fitted.test) else None
        models = [_answers(scene, fitted, scores, scoring.fold_accuracies(scene))]
    values = {
        "settings": _settings(scene),
        "samples": samples.digest,
        "classes": samples.classes,
        "test rows": np.flatnonzero(sources.held_mask(scene)),
        "query": sources.query_of(scene),
        "view": sources.view_of(scene),
        "models": models,
    }
    return json.loads(json.dumps(values, default=lambda array: array.tolist()))


def _settings(scene):
    settings = scene.settings | {"page": scene.page, "samples": None}
    if scene.is_comparison:
        settings["models"] = [{"kind": spec.name, **vars(spec)} for spec in scene.models]
    return settings


def _compared(scene):
    results = Results(scene)
    return _answers(scene, results.fitted, results.scores, results.folds.accuracies)


def _answers(scene, fitted, scores, folds):
    places = {
        "query": sources.query_of(scene)[None],
        "test rows": fitted.samples.X[fitted.test],
        "grid": _grid(scene),
    }
    answers = {
        place: {"classes": fitted.predict(X), "probabilities": fitted.probabilities(X).round(8)}
        for place, X in places.items()
        if len(X)
    }
    answers |= {
        "training accuracy": scoring.accuracy_on(fitted, fitted.train),
        "fold accuracies": folds,
    }
    if scores is not None:
        names = ("confusion", "accuracy", "baseline", "interval", "precision", "recall", "f1")
        answers["scores"] = {name: getattr(scores, name) for name in names}
    if scene.page == "logistic":
        model = fitted.model
        answers["fit"] = {
            "status": model.status_,
            "start": model.steps_[0].weights,
            "weights": model.weights_,
            "first losses": [step.loss for step in model.steps_[:4]],
        }
    return answers


def _grid(scene):
    x0, x1, y0, y1 = sources.view_of(scene)
    x, y = np.meshgrid(np.linspace(x0, x1, GRID), np.linspace(y0, y1, GRID))
    return sources.from_plane(scene, np.column_stack([x.ravel(), y.ravel()]))
