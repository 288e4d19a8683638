"""The neural-network family. The algorithm is in `mlcore/models/net.py`."""

from typing import Any

from mlcore.analysis.model_code import ModelCode, Script
from mlcore.analysis.tuning import Sweep
from mlcore.arrays import Indices, Matrix
from mlcore.families.net import export, faults, stages, training, tuning, why
from mlcore.families.net.measures import MEASURES
from mlcore.families.net.settings import NetSettings
from mlcore.figures.answer import Answer, Stages
from mlcore.figures.blocks import Tab, threshold_rule
from mlcore.models.neural_network import NeuralNetwork
from mlcore.scene.fitted import Fitted
from mlcore.scene.scene import Scene
from mlcore.scene.tabs import WHY


class Net(NetSettings):
    name = "net"
    title = "Neural network"
    short_title = "Network"
    opening = {"data": "spirals", "query": (0.9, 0.9)}
    description = "Combines many simple units to learn a boundary of almost any shape."
    suggestion = "Press Play to watch it learn."
    length_setting = "epochs"
    map_size = 512
    never_certain = True
    tabs = {"why": Tab(WHY, why.blocks)}
    flavours = ("mlcore",)
    measures = MEASURES

    def fit(self, X: Matrix, y: Indices, seed: int) -> NeuralNetwork:
        return training.trained(self, X, y)

    def resumed(self, earlier: NeuralNetwork, X: Matrix, y: Indices, seed: int) -> NeuralNetwork:
        return training.trained(self, X, y, earlier.checkpoints_)

    def explain(self, scene: Scene, fitted: Fitted[Any]) -> Answer:
        says = "The background shows the prediction, and fades where the network is less sure."
        return Answer(background=f"{says} {threshold_rule(fitted)}".strip())

    def stages(self, scene: Scene, fitted: Fitted[Any]) -> Stages:
        return stages.stages(scene, fitted)

    def stage_map(self, scene: Scene, fitted: Fitted[Any], stage: int, size: int) -> Indices:
        return stages.classes_at(scene, fitted, stage, size)

    def caveat(self, fitted: Fitted[Any]) -> str:
        return faults.caveat(fitted)

    def tune(self, scene: Scene, name: str) -> Sweep:
        return tuning.sweep(self, scene, name)

    def prediction_seconds(self, fitted: Fitted[Any]) -> float:
        return 1e-7 + training.row_seconds(fitted.model.sizes_)

    def fit_seconds(self, rows: int, inputs: int, classes: int) -> float:
        each_row = training.row_seconds(training.sizes_of(self, inputs, classes))
        return self.epochs * (3e-5 * (self.layers + 1) + rows * each_row)

    def code(self, script: Script) -> ModelCode:
        return export.code(script)
