"""The random-forest family. Its engine is scikit-learn's `RandomForestClassifier`."""

import math
from copy import copy
from typing import Annotated, Any

from mlcore.analysis.measures import Measure, Subject
from mlcore.analysis.model_code import CodeWriter, ModelCode, Script
from mlcore.analysis.tuning import Sweep
from mlcore.arrays import Indices
from mlcore.families.ensemble.spec import EnsembleSpec, Size
from mlcore.families.ensemble.stages import classes_at, star_scores
from mlcore.families.forest import plot, tuning, why
from mlcore.families.forest.model import ForestModel
from mlcore.families.forest.out_of_bag import out_of_bag
from mlcore.figures.answer import Answer, Stages
from mlcore.figures.blocks import Tab
from mlcore.scene.fitted import Fitted
from mlcore.scene.scene import Scene
from mlcore.scene.settings import Tuning, choice, whole
from mlcore.scene.tabs import WHY

_MAX_FEATURES = {"one": 1, "sqrt": "sqrt", "all": None}
_TREES = whole(
    "Trees",
    1,
    300,
    "More trees make the vote steadier. They do not make it overfit.",
    stops=(1, 2, 3, 5, 10, 15, 20, 30, 50, 75, 100, 150, 200, 300),
    tuning=Tuning((1, 2, 5, 10, 20, 30, 50, 100), "more trees: steadier", lambda n: -n, ranked=()),
)
_DEPTH = whole(
    "Depth",
    1,
    30,
    "The most questions that a tree may ask about a point.",
    stops=(1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 20, 30),
    tuning=Tuning((1, 2, 3, 5, 7, 10, 20), "deeper: more detail", float, ranked=(2, 5, 10, 20)),
)
_TRIED = choice(
    "Features per split",
    {"one": "One", "sqrt": "√p", "all": "All"},
    "How many of the p features each split may choose from, picked at random. Fewer make the "
    "trees differ more. √p, rounded down, is usual. With all, the method is called bagging.",
    buttons=True,
    symbol="features per split",
    tuning=Tuning(tuple(_MAX_FEATURES), "more features: trees more alike", lambda v: v != "sqrt"),
)


def _votes(it: Subject, label: str) -> float:
    return float(star_scores(it.scene, it.fitted)[-1, it.fitted.slots == it.slot(label)].sum())


class Forest(EnsembleSpec):
    name = "forest"
    title = "Random forest"
    short_title = "Forest"
    opening = {"data": "xor", "noise": 0.2, "depth": 20, "query": (0.3, 1.1)}
    description = "Grows many different decision trees, and lets them vote."
    suggestion = "Press Play to add the trees one by one."
    share_name = "vote share"
    length_setting = "trees"
    tabs = {"why": Tab(WHY, why.blocks)}
    measures = {
        "votes": Measure("number", _votes, ("label",)),
        "oob_accuracy": Measure("share", lambda it: float(out_of_bag(it.fitted).accuracies[-1])),
        "oob_rows": Measure("number", lambda it: int(out_of_bag(it.fitted).judged[-1])),
    }
    model_class = ForestModel
    noun = "tree"
    lighter = "less depth or fewer features per split"

    trees: Annotated[int, _TREES] = 30
    depth: Annotated[int, _DEPTH] = 10
    tried: Annotated[str, _TRIED] = "sqrt"

    def unfitted(self) -> Any:
        from sklearn.ensemble import RandomForestClassifier

        return RandomForestClassifier(
            max_depth=self.depth, max_features=_MAX_FEATURES[self.tried], random_state=0
        )

    def code(self, script: Script) -> ModelCode:
        model = copy(script.fitted.estimator).set_params(class_weight=self.class_weight)
        writer = CodeWriter()
        return writer.code(script, writer.value(model))

    def stage_cost(self, size: Size) -> tuple[float, float]:
        """A bootstrap sample holds 63% of the rows."""
        tried = {"one": 1, "sqrt": math.isqrt(size.inputs), "all": size.inputs}[self.tried]
        seconds = 1.5e-3 + 1e-7 * size.rows + 0.63 * size.sorting_seconds(self.depth, tried)
        return seconds, min(2 ** (self.depth + 1), size.rows) * (64 + 8 * size.classes)

    def explain(self, scene: Scene, fitted: Fitted[Any]) -> Answer:
        return plot.answer(scene, fitted)

    def stages(self, scene: Scene, fitted: Fitted[Any]) -> Stages:
        return plot.stages(scene, fitted)

    def stage_map(self, scene: Scene, fitted: Fitted[Any], stage: int, size: int) -> Indices:
        return classes_at(scene, fitted, stage, size)

    def prediction_seconds(self, fitted: Fitted[Any]) -> float:
        return self.trees * (2e-8 + 5e-9 * self.depth + 3e-9 * len(fitted.slots))

    def tune(self, scene: Scene, name: str) -> Sweep:
        return tuning.sweep(scene, name)
