"""The family of Gaussian classifiers: naive Bayes, LDA and QDA. `engine.py` fits them."""

from typing import Any

from mlcore.analysis.model_code import ModelCode, Script
from mlcore.arrays import Indices, Matrix
from mlcore.families.gaussian import export, plot, why
from mlcore.families.gaussian.measures import MEASURES
from mlcore.families.gaussian.model import GaussianModel
from mlcore.families.gaussian.settings import GaussianSettings
from mlcore.figures.answer import Answer
from mlcore.figures.blocks import Tab
from mlcore.scene.fitted import Fitted
from mlcore.scene.scene import Scene
from mlcore.scene.tabs import WHY


class Gaussian(GaussianSettings):
    name = "gaussian"
    title = "Gaussian classifiers"
    short_title = "Gaussian"
    opening = {
        "data": "penguins",
        "features": (0, 1),
        "axes": (0, 1),
        "query": (42.2, 17.0, 197, 4050),  # Here the prior decides.
    }
    description = "Fits a bell curve to each class, and picks the most likely class for ★."
    suggestion = "Change Method, and watch the boundary."
    drops_first_level = True
    map_size = 512
    never_certain = True
    tabs = {"why": Tab(WHY, why.blocks)}
    measures = MEASURES

    def fit(self, X: Matrix, y: Indices, seed: int) -> GaussianModel:
        from mlcore.families.gaussian.engine import GaussianClassifier  # It loads scikit-learn.

        classifier = GaussianClassifier(self.method, self.priors_for(y))
        return GaussianModel(classifier, self.threshold).fit(X, y)

    def explain(self, scene: Scene, fitted: Fitted[Any]) -> Answer:
        return plot.answer(scene, fitted)

    def prediction_seconds(self, fitted: Fitted[Any]) -> float:
        inputs, classes = len(fitted.columns), len(fitted.slots)
        each = {"nb": 3e-9, "lda": 2e-10, "qda": 3e-9 + 4e-11 * inputs}[self.method]
        return 3e-7 + inputs * (8e-9 + classes * each)

    def caveat(self, fitted: Fitted[Any]) -> str:
        return (
            "A covariance matrix was singular (it had no width in some direction), so it is "
            "smoothed."
            if fitted.estimator.smoothing_
            else ""
        )

    def code(self, script: Script) -> ModelCode:
        return export.code(script)
