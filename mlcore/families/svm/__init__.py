"""The support-vector-machine family. Its arithmetic is written out in `models/svm_scores.py`."""

from typing import Any, Self

import numpy as np

from mlcore.analysis.model_code import ModelCode, Script
from mlcore.analysis.tuning import Sweep
from mlcore.arrays import Indices, Matrix, Vector
from mlcore.families.svm import export, plot, sentences, tuning, why
from mlcore.families.svm.measures import MEASURES
from mlcore.families.svm.model import BoundedSvc
from mlcore.families.svm.settings import SvmSettings
from mlcore.figures.answer import Answer
from mlcore.figures.blocks import Tab
from mlcore.scene.fitted import Fitted
from mlcore.scene.scene import Scene
from mlcore.scene.tabs import WHY


class SupportVectors(SvmSettings):
    name = "svm"
    title = "Support vector machine"
    short_title = "SVM"
    opening = {"data": "moons", "c": 10, "query": (0.1, 0.7)}
    description = "Separates the classes with the widest gap that it can find."
    suggestion = "Change C, and watch the gap."
    map_size = 512
    tabs = {"why": Tab(WHY, why.blocks)}
    measures = MEASURES

    def fit(self, X: Matrix, y: Indices, seed: int) -> BoundedSvc:
        return BoundedSvc(self.arguments, self.standardise).fit(X, y)

    def explain(self, scene: Scene, fitted: Fitted[Any]) -> Answer:
        return plot.answer(scene, fitted)

    def rows_used(self, fitted: Fitted[Any]) -> int:
        return len(fitted.model.used)

    def sureness(self, fitted: Fitted[Any], X: Matrix) -> Vector:
        return np.asarray(fitted.in_batches(fitted.model.least_leads, X))

    def prediction_seconds(self, fitted: Fitted[Any]) -> float:
        vectors, inputs = fitted.model.machine.vectors.shape
        return float(3e-8 * len(fitted.model.machine.pairs) + vectors * (6e-9 + 6e-11 * inputs))

    def quicker(self) -> Self:
        """With these kernels, the solver's steps grow with C and with the features' scale."""
        return self if self.kernel == "rbf" else self.but(c=min(self.c, 10), standardise=True)

    def fit_seconds(self, rows: int, inputs: int, classes: int) -> float:
        steps = 1 if self.kernel == "rbf" else 5 + min(self.c, 1000) / 5
        return 2e-3 + 5e-10 * rows**2 * (inputs + 30) * steps

    def caveat(self, fitted: Fitted[Any]) -> str:
        return sentences.caveat(fitted)

    def code(self, script: Script) -> ModelCode:
        return export.code(script)

    def tune(self, scene: Scene, name: str) -> Sweep:
        return tuning.sweep(scene, name, self.kernel == "rbf")
