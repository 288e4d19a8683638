"""Turns the values listed in a call of `mlcore.register` into a setting and its control."""

import inspect
import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import islice
from numbers import Real
from typing import Annotated, Any

import numpy as np

from mlcore import words
from mlcore.errors import InputError, quoted
from mlcore.scene.parts import parts_of
from mlcore.scene.scene import Scene
from mlcore.scene.settings import About, Tuning, choice, whole

MOST_LISTED = 500
MOST_TUNED = 15
_LINK_WORDS = ("v", "end", "kept", "page", "kind", "embed")


@dataclass(frozen=True)
class CustomSetting:
    argument: str  # of the constructor
    about: About
    default: Any
    meanings: Mapping[Any, Any]  # What each choice stands for. A range needs none.

    @property
    def name(self) -> str:
        return self.argument.lower()

    @property
    def field(self) -> tuple[Any, Any]:
        return Annotated[type(self.default), self.about], self.default

    def value(self, setting: Any) -> Any:
        return self.meanings.get(setting, setting)


def declare(argument: str, values: Any, usual: Mapping[str, Any]) -> CustomSetting:
    """The setting starts at the model's `usual` value if that is on offer, or else at the first."""
    name, start = argument.lower(), usual.get(argument, inspect.Parameter.empty)
    if name in (*Scene.declared(), *parts_of([]), *_LINK_WORDS) or name.startswith("_"):
        raise InputError(f"The playground uses the name {name}, so no control can have it.")
    symbol = argument.rpartition("__")[2]  # without the step of a pipeline
    if isinstance(values, range) and values.step == 1 and len(values) > 1:
        about = whole(argument, values[0], values[-1], symbol=symbol, tuning=_tuning(values))
        default = start if type(start) is int and start in values else values[0]
        return CustomSetting(argument, about, default, {})

    listed = _listed(argument, values)
    if all(isinstance(v, Real) and not isinstance(v, bool) and not math.isnan(v) for v in listed):
        # A link gives a number as the control shows it.
        meanings: dict[Any, Any] = {float(f"{v:g}"): v for v in sorted(listed)}
        labels: dict[Any, str] = {key: words.short(key) for key in meanings}
        control: dict[str, Any] = {"stops": list(meanings)} if len(meanings) > 1 else {}
    else:
        meanings = {re.sub(r"[^\w.]+", "-", _label(v).lower()).strip("-"): v for v in listed}
        labels = {key: _label(value) for key, value in meanings.items()}
        control = {"buttons": len(labels) <= 3 and len("".join(labels.values())) <= 20}
    if len(meanings) < len(listed):
        raise InputError(f"Two values of {argument} read the same. List each once.")
    tuning = _tuning(list(meanings)) if len(meanings) > 1 else None
    about = choice(argument, labels, symbol=symbol, tuning=tuning, **control)
    same = (key for key, value in meanings.items() if _is_same(value, start))
    return CustomSetting(argument, about, next(same, next(iter(meanings))), meanings)


def _listed(argument: str, values: Any) -> list[Any]:
    if isinstance(values, Iterable) and not isinstance(values, str | set | frozenset):
        first = islice(values, MOST_LISTED + 1)
        listed = [v.item() if isinstance(v, np.generic) else v for v in first]
        if 0 < len(listed) <= MOST_LISTED:
            return listed
    raise InputError(
        f"{argument} is {quoted(values)}. Give a range or a list of up to {MOST_LISTED} values, "
        "such as range(1, 21) or [0.1, 1, 10]. A fixed value goes in the model's constructor."
    )


def _label(value: Any) -> str:
    return str(getattr(value, "__name__", value))


def _is_same(value: Any, other: Any) -> bool:
    numbers = isinstance(value, Real) and isinstance(other, Real)
    return bool(value == other) if numbers else repr(value) == repr(other)


def _tuning(values: range | list[Any]) -> Tuning:
    """All the values, or a few that lie closer together at the start."""
    if len(values) <= MOST_TUNED:
        return Tuning(values)
    places = np.unique(np.geomspace(1, len(values), MOST_TUNED).round()) - 1
    return Tuning([values[int(place)] for place in places])
