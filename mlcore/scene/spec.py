"""What the playground asks of a family of models. docs/contributing.md has an example."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Self

from mlcore import words
from mlcore.arrays import Indices, Matrix, Vector
from mlcore.scene.settings import Frozen, number, switch

if TYPE_CHECKING:
    from mlcore.analysis.measures import Measure
    from mlcore.analysis.model_code import Flavour, ModelCode, Script
    from mlcore.analysis.tuning import Sweep
    from mlcore.figures.answer import Answer, Stages
    from mlcore.figures.blocks import Tab
    from mlcore.scene.fitted import Fitted
    from mlcore.scene.scene import Scene

USUAL_THRESHOLD = 0.5


class ModelSpec(Frozen):
    """A family is a subclass, whose fields are its settings. An instance is one model, unfitted.

    Only `name`, `title` and `fit` are needed. The rest has defaults that suit any classifier.
    """

    name: ClassVar[str]  # Its address.
    title: ClassVar[str]
    opening: ClassVar[Mapping[str, Any]] = {"data": "moons"}  # The settings that a newcomer sees.
    short_title: ClassVar[str] = ""  # on Compare and in the menu, if not the title
    description: ClassVar[str] = "Learns from the points, and predicts the class of a new one."
    suggestion: ClassVar[str] = "Drag ★ to see the prediction change."  # What to try first.
    picture: ClassVar[str] = ""  # The link to its start page picture, if not the opening.

    needs_two_classes: ClassVar[bool] = True
    is_lazy: ClassVar[bool] = False  # Its fit only stores the rows.
    is_foreign: ClassVar[bool] = False  # Its code is the host's, so its speed is not known.
    length_setting: ClassVar[str] = ""  # The one that says how long it trains. See `resumed`.
    drops_first_level: ClassVar[bool] = False  # of each category, where an intercept covers it
    share_name: ClassVar[str] = "probability"  # what `predict_proba` gives
    never_certain: ClassVar[bool] = False  # A share of exactly 0 or 1 is only rounding.
    threshold_help: ClassVar[str] = ""
    draws_curve: ClassVar[bool] = False  # Probability against a single feature. See `curve.py`.
    map_size: ClassVar[int] = 200  # Pixels a side. More suit a model that has a fast map.
    tabs: ClassVar[Mapping[str, Tab]] = {}  # Its own, by name. By default, the shares at the query.
    plot_switches: ClassVar[tuple[str, ...]] = ()  # Settings of the scene that its plot acts on.
    tune_title: ClassVar[str] = ""
    flavours: ClassVar[tuple[Flavour, ...]] = ("sklearn",)  # of its exported script
    measures: ClassVar[Mapping[str, Measure]] = {}  # What else an exercise can ask about it.

    threshold: Annotated[
        float,
        number(
            "Threshold",
            0.01,
            0.99,
            "The second class is predicted when its probability is above this.",
            step=0.01,
        ),
    ] = USUAL_THRESHOLD
    standardise: Annotated[
        bool,
        switch(
            "Standardise",
            "Put all features on one scale (standard deviations from the mean), so that one with "
            "large numbers does not count for more than the others. The axes keep your units.",
        ),
    ] = False

    # Fitting

    @abstractmethod
    def fit(self, X: Matrix, y: Indices, seed: int) -> Any:
        """A fitted classifier of ours, or an `AnyClassifier`. Classes are whole numbers."""

    def resumed(self, earlier: Any, X: Matrix, y: Indices, seed: int) -> Any:
        """Just what `fit` gives, from a model that differs only in `length_setting` or threshold.

        `earlier` is what `fit` or `resumed` gave. It must go on predicting as it did.
        """
        return self.fit(X, y, seed)

    @property
    def gives_shares(self) -> bool:
        """Does the model have `predict_proba`?"""
        return True

    @property
    def uses_seed(self) -> bool:
        return False

    # Settings

    @classmethod
    def own_settings(cls) -> list[str]:
        """The settings that not every family has."""
        return [name for name in cls.model_fields if name not in ModelSpec.model_fields]

    def own_in_use(self) -> list[str]:
        """Those of them that have an effect now, in the order of their controls."""
        return self.own_settings()

    def in_use(self) -> list[str]:
        shared = ["threshold", "standardise"] if self.gives_shares else ["standardise"]
        return [*self.own_in_use(), *shared]

    def for_rows(self, rows: int) -> Self:
        """With no setting that counts training samples above their number."""
        counts = [name for name, about in self.declared().items() if about.at_most_rows]
        return self.but(**{name: max(1, min(getattr(self, name), rows)) for name in counts})

    @classmethod
    def written(cls, name: str, value: Any) -> str:
        """A setting's value, as on screen."""
        about = cls.declared()[name]
        return about.choices.get(value) or about.named.get(value) or words.short(value)

    @classmethod
    def symbol(cls, name: str) -> str:
        return cls.declared()[name].symbol or name

    @classmethod
    def equation(cls, name: str, value: Any) -> str:
        """Such as "depth = 5"."""
        return f"{cls.symbol(name)} = {cls.written(name, value)}"

    def summary(self) -> list[str]:
        """What tells this model from others of its family."""
        usual = vars(type(self)())
        unusual = [name for name in self.own_in_use() if getattr(self, name) != usual[name]]
        return [self.equation(name, getattr(self, name)) for name in unusual]

    # Showing

    def explain(self, scene: Scene, fitted: Fitted[Any]) -> Answer | None:
        """The sentence and the marks for the query. By default, its class and probability."""
        return None

    def stages(self, scene: Scene, fitted: Fitted[Any]) -> Stages | None:
        """The steps of the fit, for the player."""
        return None

    def stage_map(self, scene: Scene, fitted: Fitted[Any], stage: int, size: int) -> Indices | None:
        """For Pin: [y, x] indices into its classes at an earlier stage, about `size` a side."""
        return None

    def map_side(self, fitted: Fitted[Any]) -> int:
        """The map's size for this fit."""
        return self.map_size

    def prediction_seconds(self, fitted: Fitted[Any]) -> float:
        """Roughly how long it takes to predict one row of many. It sets the size of a sample."""
        return 1e-5

    def fit_seconds(self, rows: int, inputs: int, classes: int) -> float:
        """Roughly how long it takes to fit and score this much. It sets the size of a curve."""
        return 3e-3 + 1e-6 * rows * inputs

    def quicker(self) -> Self:
        """For a coarse map: much the same model, without what makes even a small fit slow."""
        return self

    def rows_used(self, fitted: Fitted[Any]) -> int:
        """How many of the training rows it learnt from."""
        return len(fitted.train)

    def sureness(self, fitted: Fitted[Any], X: Matrix) -> Vector | None:
        """For a model without shares: a number for each row that grows with its confidence."""
        return None

    def caveat(self, fitted: Fitted[Any]) -> str:
        """A few words on a fit that should not be trusted."""
        return ""

    def percent(self, share: float) -> str:
        return words.percent(min(max(share, 1e-9), 1 - 1e-9) if self.never_certain else share)

    def code(self, script: Script) -> ModelCode | None:
        """The exported lines that fit the model. By default, its constructor written out."""
        return None

    def tune(self, scene: Scene, name: str) -> Sweep | None:
        """The accuracy at each value of a setting. By default, from a fit for each."""
        return None

    def accuracies_along(
        self,
        scene: Scene,
        name: str,
        values: Sequence[Any],
        train: Indices,
        target: tuple[Matrix, Indices],
    ) -> Vector | None:
        """The accuracy on `target` at each value, if one fit on `train` can give them all."""
        return None


Family = type[ModelSpec]
