"""A learner's work, and the hand-in file that carries it. docs/workshop.md gives the format.

No mark is stored: whoever reads the work grades its checked attempt again.
"""

import json
from dataclasses import dataclass, replace
from datetime import datetime
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

from pydantic import AwareDatetime, BaseModel, Field, ValidationError

from mlcore import progress
from mlcore.errors import InputError
from mlcore.formats import files
from mlcore.workshop import rules
from mlcore.workshop.exercise import MAX_ITEMS, Attempt, Exercise, Name, ShortText, TypedAnswer
from mlcore.workshop.folder import ID, MAX_EXERCISES
from mlcore.workshop.grading import Verdict, grade

if TYPE_CHECKING:
    from mlcore.workshop.marks import Mark

FORMAT = "classifier-playground-hand-in"
VERSION = 1
MAX_HAND_IN_BYTES = 2**20
MAX_HAND_IN_CELLS = 150_000  # Values of samples, over all its scenes.
MAX_PACKED_LENGTH = 80_000  # of one scene's samples, which bounds what unpacking them can cost
MAX_LEARNER_NAME = 60
MAX_CHECKS = 9_999
LEARNER = "[0-9a-f]{16}"
LearnerId = Annotated[str, Field(pattern=f"^{LEARNER}$")]
LearnerName = Annotated[str, Field(min_length=1, max_length=MAX_LEARNER_NAME)]
_M = TypeVar("_M", bound=BaseModel)


@dataclass(frozen=True)
class Work:
    """All that a learner has done on one exercise."""

    draft: Attempt
    checked: Attempt | None = None  # The last attempt that was marked. A right one stays.
    prediction: str | None = None
    hints: int = 0
    saw_solution: bool = False
    checks: int = 0
    mistakes: tuple[str, ...] = ()  # Each one made on the way, once.

    def mark(self, exercise: Exercise) -> Verdict:
        return grade(exercise, self.checked) if self.checked else Verdict("blank")

    def after_check(self, verdict: Verdict) -> "Work":
        """The work once its draft has had this verdict. Asking twice counts once."""
        if verdict.status == "blank" or (self.checked and self.checked.same_as(self.draft)):
            return self
        mistakes = _union(self.mistakes, (verdict.mistake,) if verdict.mistake else ())
        checks = min(self.checks + 1, MAX_CHECKS)
        return replace(self, checked=self.draft, checks=checks, mistakes=mistakes)

    def same_as(self, other: "Work") -> bool:
        """A change of view, axes, tab or iteration does not count."""
        if not (self.draft.same_as(other.draft) and _same(self.checked, other.checked)):
            return False
        return replace(self, draft=other.draft, checked=other.checked) == other


@dataclass(frozen=True)
class HandIn:
    learner: str  # A random id, which tells apart two people of one name.
    name: str
    saved: datetime
    works: dict[str, Work]
    formerly: tuple[str, ...] = ()  # Other names under which this learner has handed in.
    former_ids: tuple[str, ...] = ()  # Their other ids, from handing in on other browsers.


def merged(exercise: Exercise, ours: Work, theirs: Work) -> Work:
    """Two versions of one exercise as one. Ours leads, unless theirs is further on."""

    def progress_of(work: Work) -> tuple[bool, bool]:
        begun = not work.draft.same_as(Attempt(exercise.start)) or work.checked is not None
        return work.mark(exercise).status == "right", begun

    lead, other = (theirs, ours) if progress_of(theirs) > progress_of(ours) else (ours, theirs)
    return _with_record_of(lead, other)


def caught_up(exercise: Exercise, base: Work, ours: Work, theirs: Work) -> Work:
    """Two tabs' changes to `base` as one. Where both changed a thing, theirs was stored first.

    That one stands, since ours was made without knowing of it.
    """
    moved_on = rules.differences(theirs.draft.scene, base.draft.scene)
    scene = theirs.draft.scene if moved_on else ours.draft.scene
    was, our, their = base.draft.answers, ours.draft.answers, theirs.draft.answers
    answers = {
        name: typed
        for name in their | our
        if (typed := our.get(name) if their.get(name) == was.get(name) else their.get(name))
    }
    last = ours if _same(theirs.checked, base.checked) else theirs
    solved = (work for work in (theirs, ours) if work.mark(exercise).status == "right")
    checked = next(solved, last).checked or theirs.checked
    return _with_record_of(replace(theirs, draft=Attempt(scene, answers), checked=checked), ours)


def combined_record(first: "Work | Mark", second: "Work | Mark") -> dict[str, Any]:
    """The fields that only grow, from two versions of one exercise. The first guess is kept."""
    return {
        "prediction": first.prediction or second.prediction,
        "hints": max(first.hints, second.hints),
        "saw_solution": first.saw_solution or second.saw_solution,
        "checks": max(first.checks, second.checks),
        "mistakes": _union(first.mistakes, second.mistakes),
    }


def _with_record_of(lead: Work, other: Work) -> Work:
    return Work(lead.draft, lead.checked or other.checked, **combined_record(lead, other))


def _same(first: Attempt | None, second: Attempt | None) -> bool:
    return first.same_as(second) if first and second else first is second


# The saved forms. A whole file is held to their limits before any scene in it is unpacked.


class _SavedAttempt(BaseModel):
    scene: dict[str, Any]
    answers: dict[Name, TypedAnswer] = Field(max_length=MAX_ITEMS)


class _SavedWork(BaseModel):
    draft: _SavedAttempt
    checked: _SavedAttempt | None
    prediction: Name | None
    hints: int = Field(ge=0, le=MAX_ITEMS)
    saw_solution: bool
    checks: int = Field(ge=0, le=MAX_CHECKS)
    mistakes: tuple[ShortText, ...] = Field(max_length=2 * MAX_ITEMS)


class _SavedHandIn(BaseModel):
    learner: LearnerId
    name: LearnerName
    formerly: tuple[LearnerName, ...] = Field((), max_length=MAX_ITEMS)
    former_ids: tuple[LearnerId, ...] = Field((), max_length=MAX_ITEMS)
    saved: AwareDatetime
    exercises: dict[Annotated[str, Field(pattern=f"^{ID}$")], _SavedWork] = Field(
        max_length=MAX_EXERCISES
    )


class _WorkReader:
    """Stops at the first scene that takes a file past its share of memory."""

    def __init__(self) -> None:
        self._cells = 0

    def work(self, read: _SavedWork) -> Work:
        draft = self._attempt(read.draft)
        checked = None
        if read.checked:
            checked = draft if read.checked == read.draft else self._attempt(read.checked)
        return Work(draft, checked, **read.model_dump(exclude={"draft", "checked"}))

    def _attempt(self, read: _SavedAttempt) -> Attempt:
        too_large = InputError("This hand-in holds more samples than a workshop can.")
        settings = read.scene.get("scene")
        packed = settings.get("samples") if isinstance(settings, dict) else None
        if isinstance(packed, str) and len(packed) > MAX_PACKED_LENGTH:
            raise too_large
        scene = files.from_document(read.scene)
        self._cells += scene.samples.nbytes // 8 if scene.samples else 0
        if self._cells > MAX_HAND_IN_CELLS:
            raise too_large
        return Attempt(scene, read.answers)


def write_hand_in(hand_in: HandIn) -> bytes:
    document = {
        "format": FORMAT,
        "version": VERSION,
        "learner": hand_in.learner,
        "name": hand_in.name,
        "formerly": hand_in.formerly[-MAX_ITEMS:],
        "former_ids": hand_in.former_ids[-MAX_ITEMS:],
        "saved": hand_in.saved.isoformat(timespec="seconds"),
        "exercises": {key: _work_document(work) for key, work in hand_in.works.items()},
    }
    return json.dumps(document).encode()


def read_hand_in(data: bytes) -> HandIn:
    document = files.read_json(data, "hand-in", MAX_HAND_IN_BYTES)
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise InputError("This is not a hand-in. Those come from “Hand in” in the workshop.")
    read = _validated(_SavedHandIn, document)
    reader = _WorkReader()
    works = {key: reader.work(read.exercises[key]) for key in progress.tracked([*read.exercises])}
    return HandIn(read.learner, read.name, read.saved, works, read.formerly, read.former_ids)


def write_work(work: Work) -> str:
    """One exercise, as the browser keeps it."""
    return json.dumps({"version": VERSION, **_work_document(work)})


def read_work(text: str) -> Work:
    document = files.read_json(text.encode(errors="replace"), "saved exercise", MAX_HAND_IN_BYTES)
    return _WorkReader().work(_validated(_SavedWork, document))


def _validated(model: type[_M], document: object) -> _M:
    version = document.get("version") if isinstance(document, dict) else None
    if isinstance(version, int) and version > VERSION:
        raise InputError(
            "This hand-in was made by a newer playground, so this one needs an update."
        )
    if version != VERSION:
        raise InputError("This hand-in has no format version. Ask for it again.")
    try:
        return model.model_validate(document)
    except ValidationError as error:
        place = ascii(".".join(map(str, error.errors(include_input=False)[0]["loc"]))[:80])
        raise InputError(f"This hand-in is damaged at {place}. Ask for it again.") from None


def _work_document(work: Work) -> dict[str, Any]:
    return {
        name: {"scene": files.to_document(value.scene.but(hide=())), "answers": value.answers}
        if isinstance(value, Attempt)
        else value
        for name, value in vars(work).items()
    }


def _union(first: tuple[str, ...], second: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(first + second))[: 2 * MAX_ITEMS]
