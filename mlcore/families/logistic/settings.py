"""The settings of a logistic model."""

from typing import Annotated, Any, cast

from mlcore.models.logistic import MAX_WEIGHTS
from mlcore.scene.fitted import Fitted
from mlcore.scene.settings import About, Tuning, choice, number, whole
from mlcore.scene.weighting import Weighted

MAX_DEGREE = 6
MOST_ITERATIONS = 100
_L2S = (0, 0.0001, 0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 100)
_SOLVER = choice(
    "Solver",
    {
        "newton": "Safeguarded Newton",
        "plain": "Plain Newton",
        "gradient": "Gradient descent",
        "hand": "By hand",
    },
    "How the weights are found. Safeguarded Newton halves a step until the loss falls; plain "
    "Newton always takes all of it; gradient descent uses the slope alone.",
    not_compared=("hand",),
)
_RATE = number(
    "Learning rate",
    0.0001,
    100,
    "The size of each step: the slope of the loss (the gradient) is multiplied by this.",
    stops=(0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 2, 3, 5, 10, 20, 30, 100),
    hideable=False,
)
_START = choice(
    "Start at",
    {"zero": "Zero", "random": "Random", "chosen": "Chosen"},
    "The first weights. To choose two of them, type them or click on the Landscape, under Fit. "
    "The others then start at zero.",
    buttons=True,
    not_compared=("chosen",),
)
_L2 = number(
    "L2 penalty",
    0,
    100,
    "A penalty on large weights (regularisation). It keeps the model simpler and less confident, "
    "which reduces overfitting.",
    symbol="L2",
    stops=_L2S,
    tuning=Tuning(_L2S, "higher: simpler", lambda l2: -l2),
    row="flexibility",
)
_DEGREE = whole(
    "Degree",
    1,
    MAX_DEGREE,
    "Adds products such as x² and x·y, so the boundary can bend.",
    tuning=Tuning(range(1, MAX_DEGREE + 1), "higher: more bends", lambda degree: degree),
    row="flexibility",
)


def _weight(title: str) -> About:
    says = "The model's score is w₀ + w₁·x + w₂·y."
    return number(title, -10, 10, says, step=0.05, hideable=False)


def _start_value(title: str) -> About:
    far = 10**12
    return number(title, -far, far, hideable=False, clicked=True, typed=True, step=0.5, row="start")


def _start_term(title: str) -> About:
    return whole(title, 0, MAX_WEIGHTS - 1, hideable=False, clicked=True)


class LogisticSettings(Weighted):
    solver: Annotated[str, _SOLVER] = "newton"
    rate: Annotated[float, _RATE] = 1.0
    start: Annotated[str, _START] = "zero"
    start_x: Annotated[float, _start_value("Start, horizontal axis")] = 0.0
    start_y: Annotated[float, _start_value("Start, vertical axis")] = 0.0
    term_x: Annotated[int, _start_term("Term that starts at start_x")] = 1
    term_y: Annotated[int, _start_term("Term that starts at start_y")] = 2
    w0: Annotated[float, _weight("Intercept, w₀")] = 0.0
    w1: Annotated[float, _weight("First weight, w₁")] = 1.0
    w2: Annotated[float, _weight("Second weight, w₂")] = 0.0
    degree: Annotated[int, _DEGREE] = 1
    l2: Annotated[float, _L2] = 0.0

    @property
    def by_hand(self) -> bool:
        return self.solver == "hand"

    @property
    def uses_seed(self) -> bool:
        return self.start == "random"

    def own_in_use(self) -> list[str]:
        if self.by_hand:
            return ["solver", "w0", "w1", "w2", "degree"]
        rate = ["rate"] if self.solver == "gradient" else []
        place = ["start_x", "start_y", "term_x", "term_y"] if self.start == "chosen" else []
        return ["solver", *rate, "start", *place, "l2", "degree"]

    def summary(self) -> list[str]:
        unusual = {
            f"degree {self.degree}": self.degree > 1,
            self.equation("l2", self.l2): self.l2 > 0,
            "plain Newton": self.solver == "plain",
            f"gradient descent, rate {self.rate:g}": self.solver == "gradient",
            "set by hand": self.by_hand,
            "random start": self.start == "random",
            "chosen start": self.start == "chosen",
        }
        return [part for part, holds in unusual.items() if holds]


def settings_of(fitted: Fitted[Any]) -> LogisticSettings:
    return cast(LogisticSettings, fitted.spec)
