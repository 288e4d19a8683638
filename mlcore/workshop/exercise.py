"""An exercise, as its TOML file declares it. docs/exercises.md describes each field."""

from abc import abstractmethod
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, FiniteFloat, PlainValidator

from mlcore.analysis.measures import Measure, ValueType
from mlcore.errors import InputError, quoted
from mlcore.formats import links
from mlcore.formats.migrations import migrated
from mlcore.scene import edits, sources
from mlcore.scene.changes import changed
from mlcore.scene.scene import Scene
from mlcore.workshop import rules
from mlcore.workshop.conditions import NAME, Condition
from mlcore.workshop.measures import vocabulary
from mlcore.workshop.placeholders import read_label

MAX_ITEMS = 20  # of each kind, in one exercise
MAX_ANSWER_LENGTH = 40


@dataclass(frozen=True)
class Attempt:
    """What a learner offers: a scene, and the answers as they were typed or chosen."""

    scene: Scene
    answers: dict[str, str] = field(default_factory=dict)

    def same_as(self, other: "Attempt") -> bool:
        """A change of view, axes, tab or iteration does not make another attempt."""
        return self.answers == other.answers and not rules.differences(self.scene, other.scene)


def _start(link: object) -> Scene:
    if not isinstance(link, str):
        raise InputError("Give a link in quotes, as Share writes it.")
    scene = links.read_url(link)
    if scene.is_comparison:
        raise InputError("An exercise starts on one model's page, not on a comparison.")
    return scene


def with_settings(scene: Scene, settings: dict[str, Any]) -> Scene:
    """The scene after an exercise's `set` or `with`."""
    return changed(scene, **migrated(scene.page, settings))


def _control(name: str) -> str:
    if name not in (known := rules.controls()):
        raise InputError(f"{quoted(name)} is not one of {', '.join(known)}.")
    return name


Name = Annotated[str, Field(pattern=f"^{NAME}$")]
ShortText = Annotated[str, Field(min_length=1, max_length=120)]
LabelText = Annotated[ShortText, AfterValidator(read_label)]
LongText = Annotated[str, Field(min_length=1, max_length=2_000)]
TypedAnswer = Annotated[str, Field(max_length=MAX_ANSWER_LENGTH)]
WrittenCondition = Annotated[Condition, PlainValidator(Condition.read)]
Controls = tuple[Annotated[str, AfterValidator(_control)], ...]
Choices = Annotated[dict[Name, LabelText], Field(min_length=2, max_length=6)]
Rows = Annotated[
    tuple[tuple[FiniteFloat, FiniteFloat, ShortText], ...], Field(max_length=rules.MAX_SAMPLES)
]
Count = Annotated[int, Field(ge=0, le=10**6)]
FEW = Field(max_length=MAX_ITEMS)


class TomlTable(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", str_strip_whitespace=True)


class Prediction(TomlTable):
    """A guess that is asked for before the model is shown. It earns no mark."""

    question: LongText
    choices: Choices
    answer: Name
    outcome: LongText


class Question(TomlTable):
    label: LabelText
    percent: bool = False
    choices: Choices | None = None

    @property
    def kind(self) -> ValueType:
        return "text" if self.choices else "share" if self.percent else "number"


class Measurement(TomlTable):
    """A measure, taken `on` the learner's scene or the start, `with` other settings."""

    measure: Name
    on: Literal["scene", "start"] = "scene"
    settings: dict[str, Any] = Field({}, alias="with")
    label: ShortText | None = None
    row: Count | None = None
    term: Count | None = None
    step: Count | None = None
    loss: FiniteFloat | None = None
    setting: Name | None = None
    other: Name | None = None
    size: Count | None = None
    fold: Count | None = None

    @property
    def arguments(self) -> set[str]:
        return {name for name, value in self if value is not None} - {"measure", "on", "settings"}


class Goal(TomlTable):
    need: WrittenCondition
    otherwise: LongText


class Example(TomlTable):
    """An attempt, as changes to the start."""

    settings: dict[str, Any] = Field({}, alias="set")
    erase: tuple[Count, ...] = ()
    add: Rows = ()
    answers: dict[Name, TypedAnswer] = {}

    def attempt(self, start: Scene) -> Attempt:
        scene = with_settings(start, self.settings)
        rows = edits.rows_of(sources.samples_of(scene))
        if max(self.erase, default=-1) >= len(rows):
            raise InputError(f"erase names row {max(self.erase)}, but the last is {len(rows) - 1}.")
        return Attempt(with_rows(scene, self.add, self.erase), dict(self.answers))


class Solution(Example):
    text: LongText


class Mistake(TomlTable):
    name: LabelText
    when: Annotated[tuple[WrittenCondition, ...], Field(min_length=1), FEW]
    say: LongText
    example: Example


class Measured(TomlTable):
    """A starting scene with its controls and named values: an exercise, or a lesson's step."""

    controls: Controls = ()
    values: Annotated[dict[Name, Measurement], FEW] = {}

    @cached_property
    @abstractmethod
    def start(self) -> Scene: ...

    @property
    def asked(self) -> dict[str, Question]:
        return {}

    @cached_property
    def measures(self) -> dict[str, Measure]:
        return vocabulary(self.start)

    @cached_property
    def measurements(self) -> dict[str, Measurement]:
        """Its own values, and the measures that need no arguments."""
        plain = {
            name: Measurement.model_validate({"measure": name})
            for name, measure in self.measures.items()
            if not measure.arguments and name not in self.asked
        }
        return plain | self.values

    @cached_property
    def kinds(self) -> dict[str, ValueType]:
        """Every name that a condition or a message may use."""
        measured = {
            name: self.measures[each.measure].type for name, each in self.measurements.items()
        }
        return measured | {name: question.kind for name, question in self.asked.items()}


class Exercise(Measured):
    title: LabelText
    track: LabelText
    link: Annotated[Scene, PlainValidator(_start)] = Field(alias="start")
    add: Rows = ()
    reveal: Controls = ()
    prediction: Prediction | None = None
    prompt: LongText
    questions: Annotated[dict[Name, Question], FEW] = {}
    goals: Annotated[tuple[Goal, ...], Field(min_length=1), FEW]
    mistakes: Annotated[tuple[Mistake, ...], FEW] = ()
    hints: Annotated[tuple[LongText, ...], FEW] = ()
    solution: Solution
    lesson: LongText

    def __hash__(self) -> int:
        return hash((self.title, self.prompt))

    @cached_property
    def start(self) -> Scene:
        drawn = with_rows(self.link, self.add)
        return drawn.but(hide=rules.hidden(drawn, self.controls), iteration=self.link.iteration)

    @property
    def asked(self) -> dict[str, Question]:
        return self.questions

    @property
    def examples(self) -> dict[str, Example]:
        """The solution and each mistake's example, by field."""
        wrong = {f"mistakes[{n}].example": each.example for n, each in enumerate(self.mistakes, 1)}
        return {"solution": self.solution, **wrong}

    @cached_property
    def scenes(self) -> list[Scene]:
        """The start, and the scene of each example that keeps to the rules."""
        scenes = [self.start]
        for example in self.examples.values():
            with suppress(InputError):
                scene = example.attempt(self.start).scene
                if not rules.broken_rule(scene, self.start, self.controls):
                    scenes.append(scene)
        return scenes

    @property
    def texts(self) -> dict[str, str]:
        """The Markdown texts by field. Their placeholders are measured on the start."""
        found = {"prompt": self.prompt, "solution.text": self.solution.text, "lesson": self.lesson}
        if guess := self.prediction:
            found |= {"prediction.question": guess.question, "prediction.outcome": guess.outcome}
        return found | {f"hints[{n}]": hint for n, hint in enumerate(self.hints, 1)}


def with_rows(scene: Scene, rows: Rows, erased: tuple[int, ...] = ()) -> Scene:
    """The scene without the rows `erased`, with `rows` added where they fall on the plot."""
    if not (rows or erased):
        return scene
    old = edits.rows_of(edits.editable_samples(scene))
    kept = [(number, sample) for number, sample in enumerate(old) if number not in erased]
    added = [
        (None, (tuple(sources.query_of(edits.Query(at=(x, y)).apply(scene)).tolist()), label))
        for x, y, label in rows
    ]
    return edits.with_rows(scene, [*kept, *added])
