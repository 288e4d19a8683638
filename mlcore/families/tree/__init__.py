"""The decision-tree family. scikit-learn grows the tree, and these files explain it."""

from typing import Annotated, Any

from mlcore.analysis.tuning import Sweep, one_by_one, parts_for
from mlcore.arrays import Indices, Matrix
from mlcore.families.tree import plot, why
from mlcore.families.tree.measures import MEASURES
from mlcore.families.tree.model import TreeModel, grown, too_close
from mlcore.families.tree.regions import SIZE, regions_of
from mlcore.figures.answer import Answer, Stages
from mlcore.figures.blocks import Tab
from mlcore.scene.fitted import Fitted, input_count
from mlcore.scene.scene import Scene
from mlcore.scene.settings import Tuning, choice, number, whole
from mlcore.scene.tabs import WHY
from mlcore.scene.weighting import Weighted

_DEPTH = whole(
    "Depth",
    1,
    30,
    "The most questions that the tree may ask about one sample. A deep tree can learn the noise.",
    tuning=Tuning(
        (1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 20),
        "deeper: more detail",
        lambda at: at,
        ranked=(1, 2, 3, 4, 6, 10),
    ),
)
_LEAF = whole(
    "Minimum samples per leaf",
    1,
    1_000,
    "No split may leave fewer training samples than this on either side.",
    stops=(1, 2, 3, 5, 7, 10, 15, 20, 30, 50, 100, 200, 500, 1_000),
    tuning=Tuning(
        (1, 2, 3, 5, 10, 20, 50), "larger leaves: simpler", lambda size: -size, ranked=(1, 5, 20)
    ),
)
_CRITERION = choice(
    "Impurity",
    {"gini": "Gini", "entropy": "Entropy"},
    "Two ways to measure how mixed the classes are. Both are 0 for samples of one class, and "
    "each split lowers the impurity as far as it can. They seldom disagree.",
    buttons=True,
)
_ALPHA = number(
    "Pruning, α",
    0,
    1,
    "Removes branches that help too little (cost-complexity pruning). After the tree has grown, "
    "a branch is removed unless it lowers the tree's impurity by more than α for each leaf that "
    "it adds.",
    symbol="α",
    stops=(0, 0.0001, 0.0003, 0.001, 0.002, 0.003, 0.005, 0.01, 0.02, 0.03, 0.05, 0.1, 0.2),
    tuning=Tuning(
        (0, 0.001, 0.003, 0.01, 0.03, 0.1),
        "more pruning: simpler",
        lambda at: -at,
        ranked=(0, 0.003, 0.01),
    ),
)
# Sums of class weights round, so scikit-learn can split a node of one class. This α undoes that.
_ROUNDING = 1e-12
_TUNED_VALUES = 100_000  # rows × inputs


class Tree(Weighted):
    name = "tree"
    title = "Decision tree"
    short_title = "Tree"
    opening = {"data": "blobs", "classes": 4, "depth": 3}
    description = "Asks yes-or-no questions, one at a time, until it can name a class."
    suggestion = "Change Depth to allow more questions."
    map_size = SIZE
    tabs = {"why": Tab(WHY, why.blocks)}
    measures = MEASURES

    depth: Annotated[int, _DEPTH] = 4
    leaf: Annotated[int, _LEAF] = 1
    criterion: Annotated[str, _CRITERION] = "gini"
    alpha: Annotated[float, _ALPHA] = 0.0

    def fit(self, X: Matrix, y: Indices, seed: int) -> TreeModel:
        from sklearn.tree import DecisionTreeClassifier

        estimator = DecisionTreeClassifier(
            criterion=self.criterion,
            max_depth=self.depth,
            min_samples_leaf=self.leaf,
            ccp_alpha=max(self.alpha, _ROUNDING) if self.class_weight else self.alpha,
            class_weight=self.class_weight,
            random_state=0,  # It decides between cuts of equal gain.
        )
        return grown(estimator, self.threshold, X, y)

    def summary(self) -> list[str]:
        return list(dict.fromkeys([self.equation("depth", self.depth), *super().summary()]))

    def explain(self, scene: Scene, fitted: Fitted[Any]) -> Answer:
        return plot.answer(scene, fitted)

    def stages(self, scene: Scene, fitted: Fitted[Any]) -> Stages:
        return plot.stages(scene, fitted)

    def stage_map(self, scene: Scene, fitted: Fitted[Any], stage: int, size: int) -> Indices:
        return regions_of(scene, fitted).classes(stage).astype(int)

    def prediction_seconds(self, fitted: Fitted[Any]) -> float:
        return 3e-7 + 1e-8 * len(fitted.columns)

    def caveat(self, fitted: Fitted[Any]) -> str:
        if warning := too_close(fitted):
            return warning
        if fitted.estimator.tree_.node_count == 1:
            return "It has no splits, so it gives the same answer everywhere."
        return ""

    def tune(self, scene: Scene, name: str) -> Sweep:
        parts = parts_for(scene, _TUNED_VALUES / input_count(scene))
        return one_by_one(scene, name, parts)
