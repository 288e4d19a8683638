"""The logistic-regression family. The algorithm is in `mlcore/models/logistic_algorithm.py`."""

import math
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import Any, Self

import numpy as np

from mlcore import words
from mlcore.analysis.model_code import ModelCode, Script
from mlcore.analysis.tuning import Sweep, one_by_one, only_best_wanted, parts_for
from mlcore.arrays import Indices, Matrix, Vector
from mlcore.data.seeds import Use, stream
from mlcore.errors import InputError
from mlcore.families.logistic import (
    boundary,
    export,
    fit_tab,
    l2_path,
    landscape_tab,
    plot,
    step_tab,
    weights_tab,
    why,
)
from mlcore.families.logistic.empty_cells import limit_of
from mlcore.families.logistic.frames import frames
from mlcore.families.logistic.measures import MEASURES
from mlcore.families.logistic.settings import MAX_DEGREE, MOST_ITERATIONS, LogisticSettings
from mlcore.figures.answer import Answer, Stages
from mlcore.figures.blocks import Tab
from mlcore.models.logistic import MAX_WEIGHTS, LogisticRegression, check_size
from mlcore.models.polynomial import term_count
from mlcore.scene import sources
from mlcore.scene.fitted import Fitted, input_count
from mlcore.scene.scene import Scene
from mlcore.scene.tabs import WHY

MOST_RANKED_WEIGHTS = 100  # Each degree is fitted 36 times, and with more that takes minutes.
_CAVEATS = {
    "separated": "The classes are separated.",
    "max_iter": "It stopped before it converged.",
    "diverged": "Its solver diverged.",
}


class Logistic(LogisticSettings):
    name = "logistic"
    title = "Logistic regression"
    short_title = "Logistic"
    opening = {"data": "line", "tab": "fit"}
    description = "Finds a line between the classes, and how likely each class is on each side."
    suggestion = "Press Play to watch it learn."
    picture = "data=moons&n=150&noise=0.3&degree=3&l2=0.003&test=0"
    drops_first_level = True
    draws_curve = True
    map_size = 512
    never_certain = True
    tabs = {
        "why": Tab(WHY, why.blocks, inside="S-curve"),
        "fit": Tab("Fit", fit_tab.blocks, group="fit", inside="Log"),
        "step": Tab("Step", step_tab.blocks, group="fit"),
        "landscape": Tab("Landscape", landscape_tab.blocks, group="fit"),
        "weights": Tab("Weights", weights_tab.blocks),
    }
    flavours = ("sklearn", "mlcore")
    measures = MEASURES

    def fit(self, X: Matrix, y: Indices, seed: int) -> LogisticRegression:
        classes = len(np.unique(y))
        model = LogisticRegression(
            l2=self.l2,
            solver="newton" if self.by_hand else self.solver,
            learning_rate=self.rate,
            degree=self.degree,
            max_iter=0 if self.by_hand else MOST_ITERATIONS,
            class_weight=self.class_weight,
        )
        if classes == 2:
            model.set_params(threshold=self.threshold)
        X.flags.writeable = False  # So the model needs no copy of its own.
        return model.fit(X, y, start=self._start(seed, classes, X.shape[1]))

    def _start(self, seed: int, classes: int, features: int) -> Matrix | None:
        """Where the solver starts: None for zero. Weights set by hand are a start with no steps."""
        if self.by_hand:
            if (classes, features, self.degree) != (2, 2, 1):
                raise InputError(
                    "A line can be set by hand for two classes, two features and degree 1. "
                    "Choose another solver."
                )
            return np.array([self.w0, self.w1, self.w2])
        terms = term_count(features, self.degree) + 1
        if self.start == "zero" or terms * (classes - 1) > MAX_WEIGHTS:  # The fit will refuse that.
            return None
        if self.start == "random":
            start = stream(seed, Use.START).uniform(-1, 1, (classes - 1, terms))
        else:
            start = np.zeros((classes - 1, terms))
            for term, value in ((self.term_x, self.start_x), (self.term_y, self.start_y)):
                start[0, term : term + 1] = value  # Other data may have no such term.
        return start[0] if classes == 2 else start

    def explain(self, scene: Scene, fitted: Fitted[Any]) -> Answer:
        return plot.answer(scene, fitted)

    def stages(self, scene: Scene, fitted: Fitted[Any]) -> Stages:
        pictures, answers = partial(frames, scene, fitted), partial(plot.answers, scene, fitted)
        return Stages("iteration", range(fitted.model.n_iter_ + 1), pictures, answers)

    def stage_map(self, scene: Scene, fitted: Fitted[Any], stage: int, size: int) -> Indices:
        return boundary.classes_at(scene, fitted, stage, size)

    def prediction_seconds(self, fitted: Fitted[Any]) -> float:
        return 1e-7 + 6e-9 * float(fitted.model.weights_.size)

    def quicker(self) -> Self:
        """Without a penalty, a small sample is often separated, and takes every iteration."""
        return self.but(l2=max(self.l2, 0.001))

    def fit_seconds(self, rows: int, inputs: int, classes: int) -> float:
        weights = (classes - 1) * math.comb(inputs + self.degree, inputs)
        if weights > MAX_WEIGHTS:  # It is refused at once.
            return 0.0
        return 3e-3 + rows * (1e-6 + 4e-10 * weights**2)

    def caveat(self, fitted: Fitted[Any]) -> str:
        if (limit := limit_of(fitted)) and limit.reached:
            levels = words.listed([cell.level for cell in limit.cells], most=2)
            return f"It is overconfident for rows with {levels}, where it has not seen every class."
        return _CAVEATS.get(boundary.ending(fitted), "")

    def code(self, script: Script) -> ModelCode:
        return export.code(script)

    def tune(self, scene: Scene, name: str) -> Sweep:
        if self.by_hand:
            raise InputError("A line set by hand has nothing to tune. Choose another solver.")
        count = 1
        with suppress(InputError):  # The first degree that is refused ends the search.
            for degree in range(1, MAX_DEGREE + 1) if name == "degree" else [self.degree]:
                count = _weight_count(scene.but(degree=degree))
        parts = parts_for(scene, 1e9 / count**2)  # A Newton step costs rows · weights².
        return one_by_one(scene, name, parts, check=_weight_count)

    def accuracies_along(
        self,
        scene: Scene,
        name: str,
        values: Sequence[Any],
        train: Indices,
        target: tuple[Matrix, Indices],
    ) -> Vector | None:
        return l2_path.accuracies(scene, values, train, *target) if name == "l2" else None


def _weight_count(scene: Scene) -> int:
    """The size of a model of all the training rows. Raises `InputError` if it is past a limit."""
    rows, classes = sources.training_count(scene), sources.training_classes(scene)
    terms = check_size(rows, input_count(scene), scene.settings["degree"], classes)
    count = (classes - 1) * (terms + 1)
    if only_best_wanted() and scene.settings["degree"] > 1 and count > MOST_RANKED_WEIGHTS:
        raise InputError(f"A ranking tries no degree with over {MOST_RANKED_WEIGHTS} weights.")
    return count
