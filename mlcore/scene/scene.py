"""The scene: the data, one or more models, the query and the view."""

from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, InstanceOf

from mlcore.data.bundled import BUNDLED
from mlcore.data.generators import GENERATORS, MAX_GENERATED_CLASSES, MAX_NOISE
from mlcore.data.samples import Samples
from mlcore.data.seeds import MAX_SEED
from mlcore.errors import InputError, quoted
from mlcore.limits import MAX_COLUMNS, MAX_GENERATED, MAX_ROWS
from mlcore.scene.settings import About, Frozen, choice, number, switch, whole
from mlcore.scene.spec import ModelSpec

View = tuple[float, float, float, float]  # x from, x to, y from, y to

COMPARE = "compare"  # The page of a scene with several models.
GALLERY = "gallery"  # A tab that only that page has.
DATA = {
    "example": "Six-point example",
    **{name: generator.title for name, generator in GENERATORS.items()},
    **{name: bundled.title for name, bundled in BUNDLED.items()},
    "drawn": "Your drawing",
    "upload": "Your table",
}
TABLES = ("upload", *BUNDLED)  # The data whose features have units of their own.
DRAWING = ("add", "brush", "move", "relabel", "erase", "clear")
COMPLICATIONS = ("balance", "useless", "stretch", "outliers")  # Any pattern can have these.
RECIPE = ("n", "noise", "seed", "classes", *COMPLICATIONS)  # They decide a pattern's points.
# A link that hides none of these parts may be older than they are. Each is then hidden if the
# older part beside it is.
HIDDEN_WITH = {
    **dict.fromkeys(COMPLICATIONS, "noise"),
    **dict.fromkeys(("truth", "pin"), "share"),
    **dict.fromkeys(("tab-folds", "tab-resample", "tab-reliability"), "tab-scores"),
    **dict.fromkeys(("tab-grid", "tab-learning", "tab-dimensions"), "tab-tune"),
    "tab-landscape": "tab-fit",
    "shade": "weights",
    "weighting": "standardise",
}
N_STOPS = (10, 20, 30, 50, 75, 100, 150, 200, 300, 400, 500, 750, 1000, 2000, 3000, 5000)
MAX_USELESS = 50
LAST_STAGE = 10_000
LAST_PART = 1_000_000
FEWEST_MODELS, MOST_MODELS = 2, 4  # in a comparison
MAX_PIN_LENGTH = 4_000
MAX_COORDINATE = 1e305  # Leaves room to take differences and add margins.


def _view(view: View) -> View:
    for low, high in (view[:2], view[2:]):
        if not high - low > max(1e-11 * max(abs(low), abs(high)), 1e-305):  # Pixels must differ.
            raise ValueError
    return view


_Coordinate = Annotated[float, Field(ge=-MAX_COORDINATE, le=MAX_COORDINATE)]
CheckedView = Annotated[
    tuple[_Coordinate, _Coordinate, _Coordinate, _Coordinate], AfterValidator(_view)
]
_Column = Annotated[int, Field(ge=0, lt=MAX_COLUMNS)]
_Row = Annotated[int, Field(ge=0, lt=MAX_ROWS)]
_sorted = AfterValidator(lambda items: tuple(sorted(set(items))))
_BALANCE = number(
    "Class balance",
    1,
    20,
    "Makes class a this many times as common as each other class. Accuracy can then be high for "
    "a model that never finds a rare class.",
    stops=(1, 2, 3, 4, 5, 10, 20),
    named={times: f"a × {times}" for times in range(1, 21)},
)
_USELESS = whole(
    "Useless features",
    0,
    MAX_USELESS,
    "Extra features of pure noise, which the model sees too. The plot still shows x and y.",
    stops=(0, 1, 2, 3, 5, 10, 20, 30, MAX_USELESS),
)
_STRETCH = number(
    "Stretch x",
    1,
    100,
    "Multiplies x, as a smaller unit would. Distances then depend mostly on x, unless the model "
    "standardises.",
    stops=(1, 2, 5, 10, 20, 50, 100),
    named={times: f"× {times}" for times in range(1, 101)},
)
_OUTLIERS = number(
    "Outliers",
    0,
    0.2,
    "This share of the points keep their class, but are placed anywhere on the plot.",
    step=0.01,
)
_GAPS = choice(
    "Rows with missing values",
    {"fill": "Fill them in", "drop": "Leave the rows out"},
    "A missing number is filled with the median of the training rows, and a missing category "
    "counts as one more category.",
    buttons=True,
)


class Scene(Frozen):
    """All that is on a page follows from this. None stands for the default."""

    models: Annotated[
        Annotated[tuple[InstanceOf[ModelSpec], ...], Field(min_length=1, max_length=MOST_MODELS)],
        About("Models", "two to four models, each a family and then any :name:value"),
    ]
    keep_scale: Annotated[bool, switch("Keep each model's Standardise on other data")] = False
    data: Annotated[str, choice("Data", DATA)] = "example"
    n: Annotated[int, whole("Number of points", 2, MAX_GENERATED, stops=N_STOPS)] = 200
    noise: Annotated[float, number("Noise", 0, MAX_NOISE, step=0.01)] = 0.05
    seed: Annotated[
        int,
        whole(
            "Seed",
            0,
            MAX_SEED,
            "The number that the random points are made from. The same seed gives the same points.",
        ),
    ] = 1
    classes: Annotated[int, whole("Classes", 2, MAX_GENERATED_CLASSES)] = 2
    balance: Annotated[float, _BALANCE] = 1.0
    useless: Annotated[int, _USELESS] = 0
    stretch: Annotated[float, _STRETCH] = 1.0
    outliers: Annotated[float, _OUTLIERS] = 0.0
    samples: Annotated[
        InstanceOf[Samples] | None, About("Samples", "samples packed by the playground")
    ] = None
    public: Annotated[
        bool, switch("Put my table in the link", "Anyone with the link can then read it.")
    ] = False
    remember: Annotated[
        bool,
        switch(
            "Keep my table in this browser",
            "It is then there in a new tab or a bookmark, for anyone who uses this browser.",
        ),
    ] = False
    features: Annotated[
        Annotated[tuple[_Column, ...], Field(min_length=1), _sorted] | None,
        About(
            "Features",
            "column numbers from 0, such as 0,2,3",
            "The measurements that the model predicts from.",
        ),
    ] = None
    axes: Annotated[
        tuple[_Column, _Column], About("Axes", "two column numbers from 0, such as 0,1")
    ] = (0, 1)
    log: Annotated[
        tuple[_Column, ...], _sorted, About("Log scale", "column numbers from 0, such as 0,2")
    ] = ()
    jitter: Annotated[
        bool,
        switch(
            "Jitter",
            "Spread out points that would hide each other, on an axis of whole numbers or "
            "categories. The model still sees their true values.",
        ),
    ] = False
    gaps: Annotated[str, _GAPS] = "fill"
    test: Annotated[
        float,
        number(
            "Test share",
            0,
            0.9,
            "The share of the samples that is hidden from the model while it learns, and then "
            "used to score it (the test set).",
            step=0.05,
        ),
    ] = 0.0
    split: Annotated[
        int,
        whole("Split seed", 0, MAX_SEED, "Another number picks other samples for the test set."),
    ] = 0
    held: Annotated[
        Annotated[tuple[_Row, ...], _sorted] | None,
        About("Test rows", "row numbers packed by the playground"),
    ] = None
    query: Annotated[
        Annotated[tuple[_Coordinate, ...], Field(max_length=MAX_COLUMNS)] | None,
        About("Query", f"one number for each feature, such as 3,2, within ±{MAX_COORDINATE:g}"),
    ] = None
    row: Annotated[
        int | None, whole("Row", 0, MAX_ROWS - 1, "The sample that the query was taken from.")
    ] = None
    view: Annotated[
        CheckedView | None,
        About("View", "two rising ranges, x then y, such as 0,5,0,5"),
    ] = None
    iteration: Annotated[int | None, whole("Iteration", 0, LAST_STAGE)] = None
    fold: Annotated[int, whole("Fold", 1, 5, "The one that the Folds tab shows.")] = 1
    focus: Annotated[
        int | None, whole("Part in focus", 0, LAST_PART, "Such as one node of a tree.")
    ] = None
    truth: Annotated[
        bool,
        switch(
            "Best boundary",
            "The Bayes boundary. We know how these points were made, so we can draw the boundary "
            "that does best on fresh ones.",
        ),
    ] = False
    pin: Annotated[
        Annotated[str, Field(max_length=MAX_PIN_LENGTH)] | None,
        About("Pin", "a boundary packed by the playground"),
    ] = None
    shade: Annotated[
        bool, switch("Shade by vote share", "The closer the vote, the paler the colour.")
    ] = False
    tuned: Annotated[
        Annotated[tuple[str, ...], Field(max_length=2)],
        About("Settings to tune", "one or two of the model's settings, such as c,gamma"),
    ] = ()
    fresh: Annotated[
        bool, switch("On fresh points", "Score the heat map on new points of the pattern.")
    ] = False
    tab: Annotated[str, About("Tab", "the name of a tab")] = "why"
    hide: Annotated[tuple[str, ...], _sorted, About("Hide", "names of parts of the page")] = ()

    @property
    def is_comparison(self) -> bool:
        return len(self.models) > 1

    @property
    def spec(self) -> ModelSpec:
        """The model of a scene that has just one."""
        (spec,) = self.models
        return spec

    @property
    def page(self) -> str:
        return COMPARE if self.is_comparison else self.spec.name

    @property
    def settings(self) -> dict[str, Any]:
        """Every setting by its name in a link. A single model's own settings are included."""
        if self.is_comparison:
            return dict(vars(self))
        rest = {name: value for name, value in self if name not in ("models", "keep_scale")}
        return vars(self.spec) | rest

    def about(self, name: str) -> About:
        return self.declared().get(name) or self.spec.declared()[name]

    def but(self, /, **changes: Any) -> Self:
        """A copy with some settings changed, which may include those of a single model."""
        own = {name: changes.pop(name) for name in [*changes] if name not in self.declared()}
        if own and self.is_comparison:
            raise InputError(f"There is no setting called {quoted(min(own))}.")
        if own:
            changes["models"] = (self.spec.but(**own),)
        return super().but(**changes)

    def with_model(self, spec: ModelSpec) -> Self:
        """This scene's data and split under that model alone."""
        tab = "why" if self.tab == GALLERY else self.tab
        return self.but(models=(spec,), keep_scale=False, tab=tab)

    def per_model(self) -> list[Self]:
        """A scene for each of its models."""
        return [self.with_model(spec) for spec in self.models]

    def shows(self, part: str) -> bool:
        """Is this part, as `parts.py` names them, on screen?"""
        if part in self.hide or (part in DRAWING and "draw" in self.hide):
            return False
        if any(name in HIDDEN_WITH for name in self.hide):
            return True  # The link is recent enough to name each part that it hides.
        return HIDDEN_WITH.get(part) not in self.hide
