"""Every setting, declared once. Its entry drives the control, the link, the file and the docs."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    GetCoreSchemaHandler,
    InstanceOf,
    ValidationError,
)

from mlcore.data.bundled import BUNDLED
from mlcore.data.generators import GENERATORS, MAX_GENERATED_CLASSES, MAX_NOISE
from mlcore.data.samples import Samples
from mlcore.data.seeds import MAX_SEED
from mlcore.errors import InputError, quoted
from mlcore.limits import MAX_COLUMNS, MAX_GENERATED, MAX_K, MAX_ROWS

Page = Literal["knn", "logistic", "compare"]
Kind = Literal["knn", "logistic"]
View = tuple[float, float, float, float]  # x from, x to, y from, y to

KINDS: dict[Kind, str] = {"knn": "Nearest neighbours", "logistic": "Logistic regression"}
DATA = {
    "example": "Six-point example",
    **{name: generator.title for name, generator in GENERATORS.items()},
    **{name: bundled.title for name, bundled in BUNDLED.items()},
    "drawn": "Your drawing",
    "upload": "Your table",
}
TABS = {
    "why": "Why",
    "fit": "Fit",
    "step": "Step",
    "weights": "Weights",
    "samples": "Samples",
    "scores": "Scores",
    "tune": "Tune",
    "predict": "Predict",
    "code": "Code",
}
PARTS = {  # What a link can hide.
    "data": "Choice of data",
    "n": "Number of points",
    "noise": "Noise",
    "seed": "Seed",
    "classes": "Number of classes",
    "features": "Features",
    "axes": "Axes",
    "standardise": "Standardise",
    "k": "k",
    "p": "Norm",
    "weights": "Votes",
    "query": "Query",
    "solver": "Solver",
    "start": "Start",
    "l2": "L2",
    "degree": "Degree",
    "threshold": "Threshold",
    "test": "Test share",
    "draw": "All drawing tools",
    "add": "Add tool",
    "brush": "Brush tool",
    "move": "Move tool",
    "relabel": "Relabel tool",
    "erase": "Erase tool",
    "clear": "Clear and reset",
    "player": "Iteration player",
    "answer": "The answer above the plot",
    "advice": "Suggested settings",
    "naming": "Adding and renaming classes",
    **{f"tab-{name}": f"{title} tab" for name, title in TABS.items()},
    "share": "Share and save",
}
DRAWING = ("add", "brush", "move", "relabel", "erase", "clear")
MIN_P, MAX_P = 0.25, 100
MAX_ITERATIONS = 100
MOST_MODELS = 4
USUAL_THRESHOLD = 0.5
MAX_COORDINATE = 1e305  # Leaves room to take differences and add margins.


@dataclass(frozen=True)
class About:
    """How a setting is put to a person. Pydantic enforces its range or its choices."""

    title: str
    allowed: str
    help: str = ""
    limits: tuple[float, float] | None = None
    choices: Mapping[str, str] = field(default_factory=dict, hash=False)

    def __get_pydantic_core_schema__(self, source: Any, handler: GetCoreSchemaHandler) -> Any:
        return handler(Annotated[source, AfterValidator(self._check)])

    def _check(self, value: Any) -> Any:
        if self.choices and value not in self.choices:
            raise ValueError
        if self.limits and value is not None and not self.limits[0] <= value <= self.limits[1]:
            raise ValueError
        return value


def _number(title: str, low: float, high: float, help: str) -> About:
    return About(title, f"a number from {low:,} to {high:,}", help, (low, high))


def _whole(title: str, low: int, high: int, help: str) -> About:
    return About(title, f"a whole number from {low:,} to {high:,}", help, (low, high))


def _choice(title: str, choices: Mapping[Any, str], help: str = "") -> About:
    return About(title, f"one of {', '.join(choices)}", help, choices=choices)


def _norm(p: float) -> float:
    if not (MIN_P <= p <= MAX_P or p == math.inf):
        raise ValueError
    return p


def _parts(names: tuple[str, ...]) -> tuple[str, ...]:
    if not PARTS.keys() >= set(names):
        raise ValueError
    return tuple(name for name in PARTS if name in names)


def _view(view: View) -> View:
    for low, high in (view[:2], view[2:]):
        if not high - low > max(1e-11 * max(abs(low), abs(high)), 1e-305):  # Pixels must differ.
            raise ValueError
    return view


_Coordinate = Annotated[float, Field(ge=-MAX_COORDINATE, le=MAX_COORDINATE)]
_Column = Annotated[int, Field(ge=0, lt=MAX_COLUMNS)]
_Row = Annotated[int, Field(ge=0, lt=MAX_ROWS)]
_sorted = AfterValidator(lambda items: tuple(sorted(set(items))))


def _weight(title: str) -> About:
    return _number(title, -10, 10, "The model's score is w₀ + w₁·x + w₂·y.")


class Frozen(BaseModel):
    """An immutable, validated value."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    @classmethod
    def of(cls, values: Mapping[str, Any]) -> Self:
        """Validate `values`, or raise an `InputError` that names the first wrong one."""
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            fault = error.errors()[0]
        names = [part for part in fault["loc"] if isinstance(part, str)] or ["settings"]
        if fault["type"] == "extra_forbidden":
            raise InputError(f"There is no setting called {quoted(names[-1])}.")
        name = next((name for name in reversed(names) if name in ABOUT), None)
        if name is None:
            raise InputError(f"{names[-1]} is wrong: {fault['msg']}.")
        value = values.get(name, fault["input"])
        shown = ",".join(map(str, value)) if isinstance(value, list | tuple) else value
        raise InputError(f"{name} is {quoted(shown)}, but it must be {ABOUT[name].allowed}.")

    def but(self, **changes: Any) -> Self:
        """A copy with some values changed, and nothing else."""
        return self.of({**vars(self), **changes})


class ModelSettings(Frozen):
    """What decides a fitted model, given the data."""

    standardise: Annotated[
        bool,
        About(
            "Standardise",
            "1 or 0",
            "Measure each feature in standard deviations from its mean, so that one with large "
            "numbers cannot drown the others. The axes keep your units.",
        ),
    ] = False
    k: Annotated[
        int, _whole("Neighbours, k", 1, MAX_K, "How many of the nearest samples vote.")
    ] = 3
    p: Annotated[
        float,
        AfterValidator(_norm),
        About(
            "Norm",
            f"a number from {MIN_P} to {MAX_P}, or inf",
            "How distance is measured. Manhattan adds the differences, Euclidean takes the "
            "straight line, and Chebyshev keeps only the largest difference.",
        ),
    ] = 2.0
    weights: Annotated[
        str,
        _choice(
            "Votes",
            {"uniform": "Equal", "distance": "By distance"},
            "By distance, a neighbour's vote is 1 ÷ its distance.",
        ),
    ] = "uniform"
    solver: Annotated[
        str,
        _choice(
            "Solver",
            {
                "newton": "Safeguarded Newton",
                "plain": "Plain Newton",
                "gradient": "Gradient descent",
                "hand": "By hand",
            },
            "How the weights are found. Safeguarded Newton halves a step until the loss falls; "
            "plain Newton always takes all of it; gradient descent uses the slope alone.",
        ),
    ] = "newton"
    rate: Annotated[
        float, _number("Learning rate", 0.0001, 100, "Each step is the gradient times this.")
    ] = 1.0
    start: Annotated[
        str, _choice("Start at", {"zero": "Zero", "random": "Random"}, "The first weights.")
    ] = "zero"
    w0: Annotated[float, _weight("Intercept, w₀")] = 0.0
    w1: Annotated[float, _weight("First weight, w₁")] = 1.0
    w2: Annotated[float, _weight("Second weight, w₂")] = 0.0
    l2: Annotated[
        float,
        _number(
            "L2 penalty", 0, 100, "Charges the model for large weights, which keeps it modest."
        ),
    ] = 0.0
    degree: Annotated[
        int, _whole("Degree", 1, 6, "Adds products such as x² and x·y, so the boundary can bend.")
    ] = 1
    threshold: Annotated[
        float,
        _number("Threshold", 0.01, 0.99, "Predict the second class above this probability."),
    ] = USUAL_THRESHOLD


USED_BY: dict[Kind, tuple[str, ...]] = {
    "knn": ("k", "p", "weights", "threshold", "standardise"),
    "logistic": ("solver", "start", "l2", "degree", "threshold", "standardise"),
}


class Model(ModelSettings):
    """One of the models on the comparison page."""

    kind: Annotated[Kind, _choice("Model", KINDS)] = "knn"


class Scene(ModelSettings):
    """The data, the model's settings, the query and the view. None stands for "the usual"."""

    page: Annotated[Page, About("Page", "knn, logistic or compare")] = "knn"
    data: Annotated[str, _choice("Data", DATA)] = "example"
    n: Annotated[int, _whole("Number of points", 2, MAX_GENERATED, "")] = 200
    noise: Annotated[float, _number("Noise", 0, MAX_NOISE, "")] = 0.05
    seed: Annotated[int, _whole("Seed", 0, MAX_SEED, "The same seed gives the same points.")] = 1
    classes: Annotated[int, _whole("Classes", 2, MAX_GENERATED_CLASSES, "")] = 2
    samples: Annotated[
        InstanceOf[Samples] | None, About("Samples", "samples packed by the playground")
    ] = None
    public: Annotated[
        bool, About("Put my table in the link", "1 or 0", "Anyone with the link can then read it.")
    ] = False
    remember: Annotated[
        bool,
        About(
            "Keep my table in this browser",
            "1 or 0",
            "It is then there in a new tab or a bookmark, for anyone who uses this browser.",
        ),
    ] = False
    features: Annotated[
        Annotated[tuple[_Column, ...], Field(min_length=1), _sorted] | None,
        About("Features", "column numbers from 0, such as 0,2,3", "What the model may look at."),
    ] = None
    axes: Annotated[
        tuple[_Column, _Column], About("Axes", "two column numbers from 0, such as 0,1")
    ] = (0, 1)
    test: Annotated[
        float,
        _number("Test share", 0, 0.9, "These samples are hidden from the model, to score it on."),
    ] = 0.0
    split: Annotated[
        int, _whole("Split seed", 0, MAX_SEED, "Another seed holds out other samples.")
    ] = 0
    held: Annotated[
        Annotated[tuple[_Row, ...], _sorted] | None,
        About("Test rows", "row numbers packed by the playground"),
    ] = None
    query: Annotated[
        Annotated[tuple[_Coordinate, ...], Field(max_length=MAX_COLUMNS)] | None,
        About("Query", f"one number for each feature, such as 3,2, within ±{MAX_COORDINATE:g}"),
    ] = None
    view: Annotated[
        Annotated[tuple[_Coordinate, _Coordinate, _Coordinate, _Coordinate], AfterValidator(_view)]
        | None,
        About("View", "two rising ranges, x then y, such as 0,5,0,5"),
    ] = None
    iteration: Annotated[int | None, _whole("Iteration", 0, MAX_ITERATIONS, "")] = None
    models: Annotated[
        Annotated[tuple[Model, ...], Field(max_length=MOST_MODELS)],
        About("Models", "two to four models, such as knn:k:1,logistic:degree:2"),
    ] = ()
    tab: Annotated[str, _choice("Tab", TABS)] = "why"
    hide: Annotated[
        tuple[str, ...], AfterValidator(_parts), About("Hide", f"some of {', '.join(PARTS)}")
    ] = ()

    def shows(self, part: str) -> bool:
        """Is this one of `PARTS` on screen?"""
        return part not in self.hide and not (part in DRAWING and "draw" in self.hide)

    def with_model(self, model: Model) -> "Scene":
        """This scene's data and split under another model."""
        settings = {name: getattr(model, name) for name in ModelSettings.model_fields}
        return self.but(page=model.kind, models=(), **settings)


ABOUT: dict[str, About] = {
    name: next(item for item in info.metadata if isinstance(item, About))
    for name, info in (Scene.model_fields | Model.model_fields).items()
}
