"""The gradient-boosting family. Its engine is scikit-learn's `GradientBoostingClassifier`."""

import math
from typing import Annotated, Any

from mlcore.analysis.measures import Measure, Subject
from mlcore.analysis.model_code import CodeWriter, ModelCode, Script
from mlcore.analysis.tuning import Sweep, one_by_one, only_best_wanted, parts_for
from mlcore.arrays import Indices
from mlcore.errors import InputError
from mlcore.families.boost import plot, why
from mlcore.families.boost.losses import held_loss, training_loss
from mlcore.families.boost.model import BoostModel
from mlcore.families.ensemble.spec import EnsembleSpec, Size
from mlcore.families.ensemble.stages import classes_at, star_scores
from mlcore.figures.answer import Answer, Stages
from mlcore.figures.blocks import Tab
from mlcore.scene.fitted import Fitted
from mlcore.scene.scene import Scene
from mlcore.scene.settings import Tuning, number, whole
from mlcore.scene.tabs import WHY

_ROUNDS = whole(
    "Rounds",
    1,
    300,
    "Each round adds a tree that corrects the ones before it. Too many rounds make the model "
    "learn the noise (overfit).",
    stops=(1, 2, 3, 5, 10, 15, 20, 30, 40, 50, 75, 100, 150, 200, 300),
    tuning=Tuning(
        (1, 2, 5, 10, 20, 50, 100, 200), "more rounds: closer fit", float, ranked=(5, 10, 20, 50)
    ),
)
_DEPTH = whole(
    "Depth",
    1,
    6,
    "The most questions that a tree may ask about a point. A tree of depth 1, a stump, cannot "
    "combine two features.",
    tuning=Tuning((1, 2, 3, 4, 6), "deeper: more detail", float, ranked=(1, 2, 4)),
)
_RATE = number(
    "Learning rate",
    0.01,
    1,
    "The share of each tree's correction that is used. A small rate needs more rounds.",
    stops=(0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 1),
    tuning=Tuning((0.02, 0.05, 0.1, 0.2, 0.5, 1), "higher: larger corrections", float, ranked=()),
)


def _score(it: Subject, label: str) -> float:
    score = star_scores(it.scene, it.fitted)[-1, it.fitted.slots == it.slot(label)]
    return float(score[0]) if len(score) else math.nan


def _test_loss(it: Subject) -> Any:
    if (losses := held_loss(it.fitted)) is None:
        raise InputError("No samples are held out, so there is no test loss.")
    return losses


class Boosting(EnsembleSpec):
    name = "boost"
    title = "Boosting"
    opening = {"data": "circles", "noise": 0.15, "query": (-2.1, 0.0)}
    description = "Adds small trees one by one, each correcting the mistakes so far."
    suggestion = "Press Play to watch the mistakes shrink."
    length_setting = "rounds"
    never_certain = True
    tabs = {"why": Tab(WHY, why.blocks)}
    measures = {
        "class_score": Measure("number", _score, ("label",)),
        "loss": Measure("number", lambda it: float(training_loss(it.fitted)[-1])),
        "test_loss": Measure("number", lambda it: float(_test_loss(it)[-1])),
        "best_round": Measure("number", lambda it: int(_test_loss(it).argmin())),
    }
    model_class = BoostModel
    noun = "round"
    lighter = "less depth or fewer features"

    rounds: Annotated[int, _ROUNDS] = 30
    depth: Annotated[int, _DEPTH] = 2
    rate: Annotated[float, _RATE] = 0.3

    def unfitted(self) -> Any:
        from sklearn.ensemble import GradientBoostingClassifier

        return GradientBoostingClassifier(
            learning_rate=self.rate, max_depth=self.depth, random_state=0
        )

    def code(self, script: Script) -> ModelCode | None:
        if not self.class_weight:
            return None
        writer = CodeWriter(["from sklearn.utils.class_weight import compute_sample_weight"])
        lines = [
            f"model = {writer.value(script.fitted.estimator)}",
            'sample_weight = compute_sample_weight("balanced", y[rows])',
            script.fit_call("sample_weight"),
        ]
        return ModelCode(writer.imports, lines)

    def stage_cost(self, size: Size) -> tuple[float, float]:
        trees, leaves = _trees_a_round(size.classes), min(2**self.depth, size.rows)
        seconds = 4e-4 + 5e-8 * size.rows + leaves * (3e-5 + 1e-9 * size.rows)
        seconds += size.sorting_seconds(self.depth, size.inputs)
        return trees * seconds, trees * 2 * leaves * (72 + 8 * trees)

    def explain(self, scene: Scene, fitted: Fitted[Any]) -> Answer:
        return plot.answer(fitted)

    def stages(self, scene: Scene, fitted: Fitted[Any]) -> Stages:
        return plot.stages(scene, fitted)

    def stage_map(self, scene: Scene, fitted: Fitted[Any], stage: int, size: int) -> Indices:
        return classes_at(scene, fitted, stage, size)

    def prediction_seconds(self, fitted: Fitted[Any]) -> float:
        return 2e-7 + 5e-9 * self.rounds * self.depth * _trees_a_round(len(fitted.slots))

    def caveat(self, fitted: Fitted[Any]) -> str:
        losses = fitted.estimator.train_score_
        if losses[-1] > 1.5 * losses.min() + 0.01:
            return (
                "Its corrections were too large, and the training loss rose. Lower the learning "
                "rate."
            )
        return super().caveat(fitted)

    def tune(self, scene: Scene, name: str) -> Sweep:
        size = Size.of_scene(scene)
        work = size.inputs * size.effort * _trees_a_round(size.classes)
        if not only_best_wanted():
            return one_by_one(scene, name, parts_for(scene, min(2_000, 30_000 / work)), size.check)
        parts = parts_for(scene, min(2_000, 15_000 / work))
        return one_by_one(scene, name, parts[:4], size.check)


def _trees_a_round(classes: int) -> int:
    return 1 if classes == 2 else classes
