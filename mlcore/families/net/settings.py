"""The settings of a neural network."""

from typing import Annotated, Any, cast

from mlcore import words
from mlcore.data.seeds import MAX_SEED
from mlcore.models.neural_network import NeuralNetwork
from mlcore.scene.fitted import Fitted
from mlcore.scene.settings import Tuning, choice, number, whole
from mlcore.scene.spec import ModelSpec

NetFit = Fitted[NeuralNetwork]

MAX_EPOCHS = 5_000
_LAYERS = whole(
    "Hidden layers",
    1,
    4,
    "Each layer builds its shapes from those of the layer before.",
    row="layout",
)
_UNITS = whole(
    "Units per layer",
    1,
    16,
    "A unit takes a weighted sum of the layer before, and applies the activation. More units can "
    "make more shapes.",
    tuning=Tuning((1, 2, 4, 8, 16), "more: more shapes", lambda units: units, ranked=()),
    row="layout",
)
_ACTIVATION = choice(
    "Activation",
    {"tanh": "tanh", "relu": "ReLU", "sigmoid": "sigmoid"},
    "The curve that a unit applies to its sum. tanh squeezes it between −1 and 1, and sigmoid "
    "between 0 and 1. ReLU turns a negative sum into 0, which gives boundaries with corners.",
    buttons=True,
)
_RATE = number(
    "Learning rate",
    0.0001,
    10,
    "About how far a weight may move in one epoch (by Adam). Too low is slow; too high jumps "
    "past the best weights.",
    stops=(0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10),
    row="descent",
)
_L2S = (0, 0.0001, 0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1)
_L2 = number(
    "L2 penalty",
    0,
    1,
    "A penalty on large weights (regularisation). It smooths the boundary, which reduces "
    "overfitting.",
    symbol="L2",
    stops=_L2S,
    tuning=Tuning(_L2S[:-2], "higher: smoother", lambda l2: -l2, ranked=(0.0003, 0.003, 0.03)),
    row="descent",
)
_EPOCHS = whole(
    "Epochs",
    1,
    MAX_EPOCHS,
    "How long it trains. In each epoch it sees every training sample, and takes one step.",
    stops=(1, 5, 10, 20, 30, 50, 100, 150, 200, 300, 500, 700, 1000, 1500, 2000, 3000, MAX_EPOCHS),
    tuning=Tuning(
        (10, 20, 50, 100, 200, 300, 500, 1000), "more: a closer fit", lambda n: n, ranked=()
    ),
    row="training",
)
_INIT = whole(
    "Weight seed",
    0,
    MAX_SEED,
    "The weights start at random. Another seed gives another start, and so another network.",
    slider_end=20,
    symbol="weight seed",
    row="training",
)


class NetSettings(ModelSpec):
    layers: Annotated[int, _LAYERS] = 2
    units: Annotated[int, _UNITS] = 8
    activation: Annotated[str, _ACTIVATION] = "tanh"
    rate: Annotated[float, _RATE] = 0.03
    l2: Annotated[float, _L2] = 0.0003
    epochs: Annotated[int, _EPOCHS] = 300
    init: Annotated[int, _INIT] = 0

    def summary(self) -> list[str]:
        shape = f"{words.counted(self.layers, 'layer')} of {self.units}"
        usual = type(self)().but(layers=self.layers, units=self.units)
        others = [name for name in self.own_in_use() if getattr(self, name) != getattr(usual, name)]
        return [shape, *(self.equation(name, getattr(self, name)) for name in others)]


def settings_of(fitted: Fitted[Any]) -> NetSettings:
    return cast(NetSettings, fitted.spec)
