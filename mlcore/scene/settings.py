"""How a setting is declared. Its one `About` drives its control, link, file, message and docs."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, GetCoreSchemaHandler, ValidationError

from mlcore.errors import InputError, quoted


@dataclass(frozen=True, eq=False)
class Tuning:
    """The values that Tune tries. Of those that tie, it takes the one with the least `cost`."""

    values: Sequence[Any]
    effect: str = ""  # What the values mean, for the chart's axis.
    cost: Callable[[Any], float] = lambda value: 0
    ranked: Sequence[Any] | None = None  # Fewer, for Compare's ranking. With (), it is not tuned.


@dataclass(frozen=True, eq=False)
class About:
    """How a setting is shown and checked. Pydantic enforces its range or its choices."""

    title: str
    allowed: str
    help: str = ""
    limits: tuple[float, float] | None = None
    choices: Mapping[Any, str] = field(default_factory=dict)
    symbol: str = ""  # As in "L2 = 0.1", if not the setting's name.
    tuning: Tuning | None = None
    hideable: bool = True  # If not, it is on screen whenever it has an effect.
    at_most_rows: bool = False  # It counts training samples, so it stops at their number.

    # Its control is a switch, a list of its choices, or a slider between its limits.
    buttons: bool = False  # in place of the list
    not_compared: Sequence[str] = ()  # Choices that a comparison does not offer.
    clicked: bool = False  # A click on a chart sets it, so it has a box at most.
    # Adjacent controls with the same `row` share a line. If it names a part, they hide with it.
    row: str = ""
    step: float = 1
    stops: Sequence[float] = ()  # uneven values, in place of steps
    named: Mapping[float, str] = field(default_factory=dict)  # Stops that are shown as a word.
    typed: bool = False  # There is a box to type in, beside the slider.
    slider_end: float | None = None  # With such a box, the slider can end before the upper limit.
    presets: Mapping[float, str] = field(default_factory=dict)  # Buttons, allowed past the limits.

    def end(self, value: float) -> float:
        """Where an even slider ends, while it shows this value."""
        limit = self.limits[1] if self.limits else math.inf
        return max(value, min(self.slider_end or limit, limit))

    def __get_pydantic_core_schema__(self, source: Any, handler: GetCoreSchemaHandler) -> Any:
        return handler(Annotated[source, AfterValidator(self._check)])

    def _check(self, value: Any) -> Any:
        if value is None or value in self.presets:
            return value
        if self.choices and value not in self.choices:
            raise ValueError
        if self.limits and not self.limits[0] <= value <= self.limits[1]:
            raise ValueError
        return value


def number(title: str, low: float, high: float, help: str = "", **more: Any) -> About:
    return About(title, f"a number from {low:,} to {high:,}", help, (low, high), **more)


def whole(title: str, low: int, high: int, help: str = "", **more: Any) -> About:
    return About(title, f"a whole number from {low:,} to {high:,}", help, (low, high), **more)


def choice(title: str, choices: Mapping[Any, str], help: str = "", **more: Any) -> About:
    """`choices` gives each value's name on screen."""
    values = (value if isinstance(value, str) else name for value, name in choices.items())
    return About(title, f"one of {', '.join(values)}", help, choices=choices, **more)


def switch(title: str, help: str = "") -> About:
    return About(title, "1 or 0", help)


class Frozen(BaseModel):
    """An immutable, validated value."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    @classmethod
    @cache
    def declared(cls) -> dict[str, About]:
        """The `About` of each field that has one."""
        return {
            name: item
            for name, info in cls.model_fields.items()
            for item in info.metadata
            if isinstance(item, About)
        }

    @classmethod
    def of(cls, values: Mapping[str, Any]) -> Self:
        """Validate `values`, or raise an `InputError` that names the first wrong one."""
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            fault = error.errors()[0]
        name = str(next(iter(fault["loc"]), "settings"))
        if fault["type"] == "extra_forbidden":
            raise InputError(f"There is no setting called {quoted(name)}.")
        if name not in cls.declared():
            raise InputError(f"{name} is wrong: {fault['msg']}.")
        raise refusal(name, values.get(name), cls.declared()[name].allowed)

    def but(self, /, **changes: Any) -> Self:
        """A copy with some values changed, and nothing else."""
        return self.of({**vars(self), **changes})


def refusal(name: str, value: object, allowed: str) -> InputError:
    shown = ",".join(map(str, value)) if isinstance(value, list | tuple) else value
    return InputError(f"{name} is {quoted(shown)}, but it must be {allowed}.")
