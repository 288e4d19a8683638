"""The lines of an exported script that make and fit its model."""

import inspect
import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar, Literal, NamedTuple

import numpy as np

from mlcore.analysis import scoring
from mlcore.arrays import Indices
from mlcore.errors import InputError, quoted
from mlcore.progress import in_turn
from mlcore.scene.fitted import Fitted, fit
from mlcore.scene.scene import Scene

Flavour = Literal["mlcore", "sklearn"]  # The library that the script uses.
WIDTH = 96
DATA_FILE = "playground_data.csv"
MOST_INLINE = 1_000  # numbers


@dataclass(frozen=True)
class ModelCode:
    """`lines` leave a fitted `model`. `notes` say where its results can differ from the page's."""

    imports: Sequence[str]
    lines: Sequence[str]
    notes: Sequence[str] = ()
    definitions: str = ""  # What must stand before them.
    by_hand: bool = False  # The lines set the model's weights, and have no `fit_call`.


class Download(NamedTuple):
    """A file that must be saved beside the script."""

    what: str
    name: str
    content: Callable[[], bytes]


class FoldLoop(NamedTuple):
    """The pieces of code that go through the folds."""

    head: str  # It sets `held`, the rows to score.
    rest: str  # The other rows.
    fit: str  # The line that fits them.
    predictor: str


@dataclass(frozen=True, eq=False)
class Script(ABC):
    """How a script holds its data: in an array, or in a user's table.

    A family's lines go into its function `fit(rows)`, where `y[rows]` are the classes.
    """

    scene: Scene
    fitted: Fitted[Any]
    flavour: Flavour

    row_count: ClassVar[str]  # The code for how many `rows` there are.
    train: ClassVar[str]  # The code for the training rows, beside those called `test`.
    predictor: ClassVar[str]  # What the script calls the thing that predicts.

    @property
    def tested(self) -> bool:
        return len(self.fitted.test) > 0

    @cached_property
    def folds(self) -> list[scoring.Fold]:
        """Without test rows, the script cross-validates."""
        return [] if self.tested or len(self.fitted.train) < 2 else scoring.folds_of(self.scene)

    @property
    def parts(self) -> Indices:
        """For each sample, 1 if it is a test row; without any of those, its fold."""
        parts = np.zeros(len(self.fitted.samples), dtype=np.intp)
        parts[self.fitted.test] = 1
        for number, (_, held) in enumerate(self.folds):
            parts[held] = number
        return parts

    @property
    def trained_on(self) -> list[Indices]:
        """The classes of the rows of each fit that the script makes, the main one first."""
        parts = self.fitted.train, *(train for train, _ in self.folds)
        return [self.fitted.samples.y[rows] for rows in parts]

    def scored(self) -> list[tuple[Fitted[Any], Indices]]:
        """Each model that the script scores, fitted here, with the rows that it is scored on."""
        if not self.folds:
            return [(self.fitted, self.fitted.test)]
        folds = [(on, held) for on, held in self.folds if np.ptp(self.fitted.samples.y[on])]
        return in_turn(lambda fold: (fit(scoring.for_folds(self.scene), fold[0]), fold[1]), folds)

    @property
    def classes(self) -> list[str]:
        """Those that have rows. In the script, `y` holds places in this list."""
        return [self.fitted.samples.classes[slot] for slot in np.unique(self.fitted.samples.y)]

    @abstractmethod
    def fit_call(self, argument: str = "") -> str:
        """The code that fits `model`, passing it any variable that `argument` names."""

    @abstractmethod
    def around(self, model: ModelCode) -> ModelCode:
        """The whole of `fit(rows)`, with all that the data adds to the model's own code."""

    @abstractmethod
    def seen(self, rows: str | None) -> str:
        """Those rows, or else the query, as the predictor must be given them."""

    @abstractmethod
    def main_fit(self) -> str:
        """The code that fits the page's own model, and sets up the query."""

    @abstractmethod
    def fold_loop(self) -> FoldLoop: ...

    @property
    @abstractmethod
    def downloads(self) -> list[Download]: ...


@dataclass
class CodeWriter:
    """Writes values as Python, and collects the imports that they need."""

    imports: list[str] = field(default_factory=list)

    def code(self, script: Script, model: str) -> ModelCode:
        """The code that fits the model written as `model`."""
        modules = {line.split()[1].partition(".")[0] for line in self.imports}
        notes = [
            f"This script imports {name}. Save that file beside it as {name}.py, or install it."
            for name in sorted(modules - {"mlcore", "numpy", "scipy", "sklearn"})
        ]
        return ModelCode(self.imports, [f"model = {model}", script.fit_call()], notes)

    def value(self, value: Any) -> str:
        if inspect.isclass(value) or inspect.isroutine(value):
            return self._name(value)
        if hasattr(value, "get_params"):
            return self.call(type(value), value.get_params(deep=False))
        if isinstance(value, np.ndarray):
            return f"np.array({self.value(value.tolist())})"
        if isinstance(value, np.generic):
            return self.value(value.item())
        if isinstance(value, dict):
            pairs = (f"{self.value(key)}: {self.value(each)}" for key, each in value.items())
            return f"{{{', '.join(pairs)}}}"
        if isinstance(value, list):
            return f"[{', '.join(map(self.value, value))}]"
        if isinstance(value, tuple):
            return f"({', '.join(map(self.value, value))}{',' if len(value) == 1 else ''})"
        if isinstance(value, float) and not math.isfinite(value):
            return repr(value).replace("inf", "np.inf").replace("nan", "np.nan")
        if value is None or isinstance(value, str | int | float | range | slice):
            return repr(value)
        raise _unwritable(type(value))

    def call(self, kind: type, arguments: Mapping[str, Any]) -> str:
        """A constructor's call, without the arguments that have their defaults."""
        usual = {name: each.default for name, each in inspect.signature(kind).parameters.items()}
        given = [
            f"{name}={self.value(value)}"
            for name, value in arguments.items()
            if name not in usual or repr(value) != repr(usual[name])
        ]
        return f"{self._name(kind)}({', '.join(given)})"

    def _name(self, thing: Any) -> str:
        if not thing.__qualname__.isidentifier():
            raise _unwritable(thing)
        module = thing.__module__.partition("._")[0]  # scikit-learn's own modules are private.
        self.imports.append(f"from {module} import {thing.__qualname__}")
        return str(thing.__qualname__)


def _unwritable(thing: Any) -> InputError:
    return InputError(
        f"This model holds {quoted(thing.__name__)}, which a script cannot write as code."
    )


def bracketed(opening: str, items: Sequence[str], closing: str) -> str:
    """Items between brackets: on one line if they fit, and otherwise as many a line as do."""
    if len(line := f"{opening}{', '.join(items)}{closing}") <= WIDTH:
        return line
    lines = [opening]
    for item in items:
        if len(lines) == 1 or len(lines[-1]) + len(item) + 2 > WIDTH:
            lines.append("   ")
        lines[-1] += f" {item},"
    return "\n".join([*lines, closing])


def listed(opening: str, values: Iterable[object], closing: str) -> str:
    """Plain values between brackets."""
    return bracketed(opening, list(map(repr, values)), closing)
