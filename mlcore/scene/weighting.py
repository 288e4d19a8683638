"""The setting of those families that can make a rare class count for more."""

from typing import Annotated

from mlcore.scene.settings import choice
from mlcore.scene.spec import ModelSpec

_WEIGHTING = choice(
    "Class weights",
    {"none": "None", "balanced": "Balanced"},
    "Make every class count the same in training, however rare it is. A sample weighs "
    "n ÷ (number of classes × samples in its class). The model then finds more of a rare class, "
    "and raises more false alarms.",
)


class Weighted(ModelSpec):
    """The setting is shared, as `standardise` is. Only a link that uses it names it."""

    weighting: Annotated[str, _WEIGHTING] = "none"

    @property
    def class_weight(self) -> str | None:
        """As scikit-learn's models take it."""
        return None if self.weighting == "none" else self.weighting

    @classmethod
    def own_settings(cls) -> list[str]:
        return [name for name in super().own_settings() if name != "weighting"]

    def in_use(self) -> list[str]:
        names = super().in_use()
        return [*names, "weighting"] if self.class_weight else names


def is_weighted(spec: ModelSpec) -> bool:
    return isinstance(spec, Weighted) and spec.class_weight is not None
