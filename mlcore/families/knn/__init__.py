"""The k-nearest-neighbours family. The algorithm itself is in `mlcore/models/knn.py`."""

import math
from collections.abc import Sequence
from typing import Annotated, Any

from mlcore import words
from mlcore.analysis.model_code import ModelCode, Script
from mlcore.analysis.tuning import Sweep
from mlcore.arrays import Indices, Matrix, Vector
from mlcore.families.knn import export, plot, tuning, why
from mlcore.families.knn.measures import MEASURES
from mlcore.figures.answer import Answer
from mlcore.figures.blocks import Tab
from mlcore.limits import MAX_GENERATED
from mlcore.models.knn import KNNClassifier
from mlcore.scene.fitted import Fitted
from mlcore.scene.scene import Scene
from mlcore.scene.settings import About, Tuning, choice, whole
from mlcore.scene.spec import ModelSpec
from mlcore.scene.tabs import WHY

_K = whole(
    "Neighbours, k",
    1,
    MAX_GENERATED,
    "How many of the nearest samples vote. More neighbours give a smoother boundary.",
    at_most_rows=True,
    typed=True,
    slider_end=50,
    tuning=Tuning(tuning.KS, "more neighbours: smoother", lambda k: -k),
)
_P = About(
    "Distance",
    "a number from 0.25 to 100, or inf",
    "How distance is measured (the norm). Manhattan adds the differences, Euclidean takes the "
    "straight line, and Chebyshev keeps only the largest difference.",
    limits=(0.25, 100),
    presets={1.0: "Manhattan", 2.0: "Euclidean", math.inf: "Chebyshev"},
    stops=(0.25, 0.35, 0.5, 0.75, 1, 1.25, 1.5, 2, 2.5, 3, 4, 6, 10, 20, 50, 100, math.inf),
    typed=True,
    tuning=Tuning(
        (0.25, 0.5, 1, 1.5, 2, 3, 4, 6, 10, math.inf),
        "1 Manhattan, 2 Euclidean, ∞ Chebyshev",
        lambda p: abs(math.log(p / 2)),
    ),
)
_VOTES = choice(
    "Votes",
    {"uniform": "Equal", "distance": "By distance"},
    "By distance, a neighbour's vote is 1 ÷ its distance.",
    buttons=True,
)


class NearestNeighbours(ModelSpec):
    name = "knn"
    title = "Nearest neighbours"
    short_title = "kNN"
    opening = {"data": "example", "p": 3}  # php-ml's example, with its Minkowski distance.
    description = "Gives a new point, ★, the most common class among its nearest points."
    suggestion = "Drag ★, or change k."
    picture = "data=spirals&classes=3&n=150&k=5&p=2&test=0"
    needs_two_classes = False
    is_lazy = True
    share_name = "vote share"
    threshold_help = "At 0.5 a tied vote goes to the nearest sample."
    map_size = 512
    tabs = {"why": Tab(WHY, why.blocks)}
    plot_switches = ("shade",)
    tune_title = "Which k?"
    flavours = ("sklearn", "mlcore")
    measures = MEASURES

    k: Annotated[int, _K] = 3
    p: Annotated[float, _P] = 2.0
    weights: Annotated[str, _VOTES] = "uniform"

    def fit(self, X: Matrix, y: Indices, seed: int) -> KNNClassifier:
        X.flags.writeable = False  # So the model needs no copy of its own.
        return KNNClassifier(self.k, self.p, self.weights, self.threshold).fit(X, y)

    def summary(self) -> list[str]:
        parts = [f"k = {self.k}"]
        if self.p != 2:
            parts.append(f"p = {words.number(self.p)}")
        return [*parts, "by distance"] if self.weights == "distance" else parts

    def explain(self, scene: Scene, fitted: Fitted[Any]) -> Answer:
        return plot.answer(scene, fitted)

    def map_side(self, fitted: Fitted[Any]) -> int:
        """Where nearly all vote, the whole map is close to a tie, and each pixel needs a count."""
        voters = min(self.k, len(fitted.train))
        if voters <= 500 or voters < 0.9 * len(fitted.train):
            return self.map_size
        return 256 if voters <= 1_500 else 128

    def prediction_seconds(self, fitted: Fitted[Any]) -> float:
        return self._query_seconds(len(fitted.train), len(fitted.columns))

    def fit_seconds(self, rows: int, inputs: int, classes: int) -> float:
        return 1e-3 + rows * self.for_rows(rows)._query_seconds(rows, inputs) / 2

    def _query_seconds(self, rows: int, inputs: int) -> float:
        each = 2.3e-11 * (inputs + 16) if self.p == 2 else (4e-10 if self.p >= 1 else 2e-9) * inputs
        return 2e-6 + 4e-7 * self.k + rows * each

    def code(self, script: Script) -> ModelCode:
        return export.code(script)

    def tune(self, scene: Scene, name: str) -> Sweep:
        return tuning.sweep(scene, name, self.p)

    def accuracies_along(
        self,
        scene: Scene,
        name: str,
        values: Sequence[Any],
        train: Indices,
        target: tuple[Matrix, Indices],
    ) -> Vector | None:
        return tuning.accuracy_at_each_k(scene, values, train, *target) if name == "k" else None
