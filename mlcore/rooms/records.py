"""What a room holds. Each record is stored as JSON, so a new field needs a default.

Times are seconds since 1970.
"""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cached_property
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, FiniteFloat

from mlcore.data.generators import GENERATORS, MAX_NOISE
from mlcore.rooms import keys
from mlcore.rooms.limits import MAX_LEARNERS, MAX_POINTS, MAX_SENT_SCENE_BYTES
from mlcore.workshop.exercise import ShortText
from mlcore.workshop.folder import MAX_EXERCISES
from mlcore.workshop.handin import combined_record
from mlcore.workshop.marks import Mark, Result
from mlcore.workshop.names import numbered

# Where a learner can be, besides an exercise. No exercise's id has an underscore.
SCENE, COLLECT, CHALLENGE = "room_scene", "room_collect", "room_challenge"
ACTIVITIES = {SCENE: "Scene", COLLECT: "Collect", CHALLENGE: "Challenge"}
ELSEWHERE = "room_elsewhere"  # On another page of the app.
MOST_CLASSES = 6  # in a call for points
MAX_TRIES = 10**6  # More are not counted.
CHALLENGE_SIZES = (50, 100, 200, 300, 500)  # Training points.

Step = Annotated[str, Field(max_length=60)]
Steps = Annotated[tuple[Step, ...], Field(max_length=MAX_EXERCISES)]
Time = Annotated[FiniteFloat, Field(ge=0, le=1e11)]
Range = tuple[FiniteFloat, FiniteFloat]


class Record(BaseModel):
    model_config = ConfigDict(frozen=True)

    def but(self, **changes: Any) -> Self:
        return self.model_validate(vars(self) | changes)


class Move(Record):
    """Everyone is brought to a step, once."""

    at: Time
    step: Step


class SentScene(Record):
    at: Time
    file: Annotated[str, Field(max_length=MAX_SENT_SCENE_BYTES)]  # A scene file.


class Collect(Record):
    """A call for points."""

    at: Time
    names: tuple[ShortText, ShortText]  # across, up
    ranges: tuple[Range, Range]
    classes: Annotated[tuple[ShortText, ...], Field(min_length=2, max_length=MOST_CLASSES)]
    each: Annotated[int, Field(ge=1, le=MAX_POINTS)]


class Points(Record):
    """One learner's answer to the call that began `at` this time. A point is x, y and a class."""

    at: Time = 0
    rows: Annotated[
        tuple[tuple[FiniteFloat, FiniteFloat, int], ...], Field(max_length=MAX_POINTS)
    ] = ()


class Challenge(Record):
    """A pattern to learn. Its points follow from `at` and the room's seed."""

    at: Time
    pattern: Annotated[str, Field(pattern=f"^({'|'.join(GENERATORS)})$")] = "spirals"
    n: Annotated[int, Field(ge=CHALLENGE_SIZES[0], le=CHALLENGE_SIZES[-1])] = 200
    noise: Annotated[float, Field(ge=0, le=MAX_NOISE)] = 0.3
    ended: Time | None = None


class Entry(Record):
    """One learner's latest model, in the challenge that began `at` this time."""

    at: Time
    link: Annotated[str, Field(max_length=1_000)]  # Only its family and settings count.
    tries: Annotated[int, Field(ge=1, le=MAX_TRIES)]


class ScoredEntry(Entry):
    """With its accuracy on each hidden set. This never goes to a learner's browser."""

    score: float
    final_score: float


class Projected(Record):
    """What the projector shows."""

    kind: Literal["invitation", "prediction", "learner", "activity"] = "invitation"
    step: Step = ""
    member: Step = ""
    page: Step = ""  # That of the model which is put on the room's points.


class Plan(Record):
    """What the facilitator has decided."""

    exercises: Steps | None = None  # None is all of them.
    move: Move | None = None
    paused: bool = False
    revealed: Steps = ()
    resumed: Time = 0  # When learners last stopped waiting, after a pause or for an answer.
    scene: SentScene | None = None
    collect: Collect | None = None
    challenge: Challenge | None = None
    closed: bool = False  # To new learners.
    hide_names: bool = False
    projected: Projected = Projected()

    @cached_property
    def for_learners(self) -> tuple[object, ...]:
        """A learner's page changes only if this does."""
        own = ("closed", "hide_names", "projected")
        return tuple(getattr(self, name) for name in type(self).model_fields if name not in own)

    @property
    def activities(self) -> list[str]:
        begun = {SCENE: self.scene, COLLECT: self.collect, CHALLENGE: self.challenge}
        return [step for step in ACTIVITIES if begun[step]]


class Member(Record):
    """A learner as the room knows them. Their id is the one in their hand-ins."""

    number: int  # In order of joining.
    name: str
    removed: bool = False
    step: str = ""
    since: float = 0  # When they came to that step.
    active: float = 0  # When they last did something.
    seen: float = 0  # When their page was last known to be open.
    stuck: float = 0  # When they pressed "I'm stuck".
    helped: float = 0  # When the facilitator last answered that.
    marks: dict[str, Mark] = {}
    sizes: dict[str, int] = {}  # Of the work on each exercise. 0 if there was no room for it.
    points: Points = Points()
    entry: ScoredEntry | None = None
    files: tuple[str, ...] = ()  # The hand-ins that were dropped in.
    only_handed_in: bool = False  # They have never joined.

    @property
    def is_stuck(self) -> bool:
        return self.stuck > self.helped


@dataclass(frozen=True)
class Update:
    """For one learner: fields of their `Member`, and each exercise's mark and saved work."""

    fields: dict[str, Any]
    works: dict[str, tuple[Mark, str]] = field(default_factory=dict)

    def then(self, newer: "Update") -> "Update":
        return Update(self.fields | newer.fields, self.works | newer.works)


@dataclass(frozen=True, eq=False)
class Room:
    """A room as it was last read. One that is `missing` may come back, with its facilitator."""

    id: str
    state: Literal["unread", "open", "missing", "deleted"] = "unread"
    reachable: bool = True  # Does the database answer?
    opened: float = 0
    reopened: bool = False  # After the database had lost it.
    version: int = 0
    stamp: str = ""  # Of the last change that this copy has.
    first_read: float = 0  # This changes if the database may have lost some of the room.
    seed: str = field(default="", repr=False)
    plan: Plan = field(default_factory=Plan)
    members: dict[str, Member] = field(default_factory=dict)

    @property
    def code(self) -> str:
        return keys.code_of(self.id)

    @cached_property
    def learners(self) -> dict[str, Member]:
        """Those who have not been removed, in order of joining."""
        members = sorted(self.members.items(), key=lambda item: item[1].number)
        return {key: member for key, member in members if not member.removed}

    @cached_property
    def real_names(self) -> dict[str, str]:
        names = numbered([member.name for member in self.learners.values()])
        return dict(zip(self.learners, names, strict=True))

    @cached_property
    def names(self) -> dict[str, str]:
        """What each learner is called on screen."""
        if not self.plan.hide_names:
            return self.real_names
        return {key: f"Learner {member.number}" for key, member in self.learners.items()}

    @cached_property
    def entries(self) -> dict[str, ScoredEntry]:
        """Each learner's model in the present challenge, if they have entered one."""
        at = self.plan.challenge and self.plan.challenge.at
        learners = self.learners.items()
        return {key: each.entry for key, each in learners if each.entry and each.entry.at == at}

    @cached_property
    def final_scores(self) -> tuple[float, ...]:
        """Empty until the challenge has ended. Then a learner's place depends on them."""
        ended = self.plan.challenge and self.plan.challenge.ended
        return tuple(entry.final_score for entry in self.entries.values()) if ended else ()

    def results(self, names: dict[str, str]) -> list[Result]:
        return [
            Result(
                names[key],
                datetime.fromtimestamp(int(member.active), UTC),
                member.marks,
                files=member.files,
            )
            for key, member in self.learners.items()
        ]


def refusal(plan: Plan, learners: int, let_in: bool) -> str | None:
    """Why one more learner cannot come in."""
    if learners >= MAX_LEARNERS:
        return f"This room is full, with {MAX_LEARNERS} learners. The facilitator can open another."
    if plan.closed and not let_in:
        return "This room is closed to new learners. Ask the facilitator to let you in."
    return None


def merged(old: Mark, new: Mark) -> Mark:
    """A right answer stays, and otherwise the status is that of the latest check."""
    last = max(new, old, key=lambda mark: (mark.status == "right", mark.checks))
    return Mark(last.status, last.mistake, **combined_record(old, new))
