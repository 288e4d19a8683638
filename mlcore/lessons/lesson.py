"""A lesson and its steps. A step spells its scene, controls and values as an exercise does."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field, InstanceOf

from mlcore.analysis.measures import Measure
from mlcore.errors import InputError, quoted
from mlcore.formats import links
from mlcore.scene import edits, sources
from mlcore.scene.scene import Scene
from mlcore.workshop import placeholders, rules
from mlcore.workshop.exercise import (
    FEW,
    Attempt,
    Count,
    LongText,
    Measured,
    Name,
    Prediction,
    Rows,
    ShortText,
    WrittenCondition,
    with_rows,
    with_settings,
)
from mlcore.workshop.grading import AttemptValues

_MARKDOWN_SIGNS = re.compile(r"[\\`*_\[\]<>#&]")  # A value such as >99.9% stays text.
MAX_SCORES = 4
MAX_TITLE_LENGTH, MAX_CAPTION_LENGTH = 120, 2_000  # Those of `ShortText` and `LongText`.


class Step(Measured):
    """One screen. `scene` is the one that its link names, or else the start of the step before."""

    title: ShortText | None = None
    caption: LongText
    scene: InstanceOf[Scene]
    erase: Annotated[tuple[Count, ...], Field(max_length=rules.MAX_SAMPLES)] = ()
    only: Annotated[tuple[ShortText, ...], FEW] = ()
    add: Rows = ()
    settings: dict[str, Any] = Field({}, alias="set")
    model: bool = True
    prediction: Prediction | None = None
    line: Literal["draw", "show"] | None = None
    scores: Annotated[dict[Name, ShortText], Field(max_length=MAX_SCORES)] = Field({})
    claims: Annotated[tuple[WrittenCondition, ...], FEW] = ()

    @cached_property
    def start(self) -> Scene:
        count = len(sources.samples_of(self.scene))
        if max(self.erase, default=-1) >= count:
            raise InputError(f"erase names row {max(self.erase)}, but the last is {count - 1}.")
        scene = with_rows(self.scene, self.add, self.erase)
        scene = _with_only(scene, self.only) if self.only else scene
        scene = with_settings(scene.but(iteration=self.scene.iteration), self.settings)
        return scene.but(hide=rules.hidden(scene, self.controls))

    @cached_property
    def measures(self) -> dict[str, Measure]:
        """A comparison has no one model to measure."""
        return {} if self.start.is_comparison else super().measures

    @property
    def texts(self) -> dict[str, str]:
        """The Markdown texts by field."""
        found = {"caption": self.caption}
        if guess := self.prediction:
            found |= {"prediction.question": guess.question, "prediction.outcome": guess.outcome}
        return found

    @cached_property
    def filled(self) -> dict[str, str]:
        """The texts, with each `{name}` measured on the start."""
        values = self.values_on(self.start)

        def value_of(name: str) -> str:
            return _MARKDOWN_SIGNS.sub(r"\\\g<0>", values.filled(f"{{{name}}}"))

        return {field: placeholders.filled(text, value_of) for field, text in self.texts.items()}

    @cached_property
    def key(self) -> tuple[str, str]:
        """Steps with the same key have the same texts, and the same scores on any one scene."""
        return self.start.page + links.write_link(self.start), repr(
            (self.texts, self.values, self.scores)
        )

    def values_on(self, scene: Scene) -> AttemptValues:
        return AttemptValues(self, Attempt(scene))

    def scores_on(self, scene: Scene) -> list[tuple[str, str]]:
        """Each score as it is written, with its label."""
        values = self.values_on(scene)
        return [(values.filled(f"{{{name}}}"), label) for name, label in self.scores.items()]


@dataclass(frozen=True, eq=False)
class Lesson:
    title: str
    summary: str
    steps: tuple[Step, ...]
    document: Mapping[str, Any]  # As its file has it.


def _with_only(scene: Scene, names: tuple[str, ...]) -> Scene:
    """The scene with just these classes, which take the first colours in the order given."""
    classes = sources.samples_of(scene).classes
    if unknown := [name for name in names if name not in classes]:
        known = ", ".join(filter(None, classes))
        raise InputError(f"only names {quoted(unknown[0])}, but the classes are {known}.")
    if sources.samples_of(scene).table is not None:
        raise InputError("only cannot be used on an uploaded table. Remove its rows instead.")
    rows = enumerate(edits.rows_of(edits.editable_samples(scene)))
    scene = edits.with_rows(scene, [(at, row) for at, row in rows if row[1] in names])
    samples, order = sources.samples_of(scene), tuple(dict.fromkeys(names))
    y = np.array([order.index(label) for label in samples.labels], dtype=np.intp)
    return scene.but(samples=replace(samples, y=y, classes=order))
