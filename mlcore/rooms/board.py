"""Who needs the facilitator, in order."""

from dataclasses import dataclass
from typing import Literal

from mlcore import words
from mlcore.rooms import challenge
from mlcore.rooms.live import HEARTBEAT_SECONDS
from mlcore.rooms.records import ACTIVITIES, CHALLENGE, ELSEWHERE, Member, Plan, Room
from mlcore.workshop.folder import Exercises
from mlcore.workshop.marks import Mark

Need = Literal["stuck", "struggling", "working", "away"]
NEEDS: dict[Need, str] = {  # The most urgent first.
    "stuck": "Says “I'm stuck”",
    "struggling": "May need help",
    "working": "Working",
    "away": "Away",
}
AWAY_SECONDS = 3 * HEARTBEAT_SECONDS
LONG_MINUTES = 4  # On one exercise. After a wrong check or a hint, half of that is long.
MANY_CHECKS = 3


@dataclass(frozen=True)
class Row:
    member: str
    name: str
    need: Need
    step: str
    where: str  # Such as "exercise 3".
    minutes: int  # At that step.
    news: str  # Such as "forgot the square root".
    activity: str  # Such as "2 hints, active just now".
    solved: int


def rows(room: Room, exercises: Exercises, now: float) -> list[Row]:
    """Those who asked first come first, then those who have been at their exercise longest."""
    found = [_row(room, exercises, key, now) for key in room.learners]

    def urgency(row: Row) -> tuple[int, float]:
        member = room.members[row.member]
        waiting = {"stuck": member.stuck, "struggling": member.since}
        return list(NEEDS).index(row.need), waiting.get(row.need, member.number)

    return sorted(found, key=urgency)


def awaited(plan: Plan, exercises: Exercises) -> str | None:
    """The exercise whose prediction the whole room is making, until its answer is revealed."""
    step = plan.move.step if plan.move else ""
    return step if is_unrevealed(plan, exercises, step) else None


def is_unrevealed(plan: Plan, exercises: Exercises, step: str) -> bool:
    """Does this step ask for a prediction whose answer the room has not been shown?"""
    asks = step in exercises and exercises[step].prediction is not None
    return asks and step not in plan.revealed


def is_here(member: Member, now: float) -> bool:
    return now - member.seen < AWAY_SECONDS


def where(exercises: Exercises, step: str) -> str:
    if step in exercises:
        return f"exercise {exercises.number(step)}"
    return (ACTIVITIES | {ELSEWHERE: "on another page"}).get(step, "between exercises").lower()


def _row(room: Room, exercises: Exercises, key: str, now: float) -> Row:
    member = room.members[key]
    mark = member.marks.get(member.step, Mark()) if member.step in exercises else None
    begun = mark is not None and (mark.checks > 0 or mark.hints > 0)
    guessing = member.step == awaited(room.plan, exercises) and not begun
    free_since = None if guessing or room.plan.paused else max(member.since, room.plan.resumed)
    return Row(
        key,
        room.names[key],
        _need(member, mark, free_since, now),
        member.step,
        where(exercises, member.step) if member.seen or not member.files else "handed in",
        int(max(now - member.since, 0) // 60),
        challenge.news(room, key) if member.step == CHALLENGE else _news(mark, guessing),
        _activity(member, mark, now),
        sum(mark.status == "right" for step, mark in member.marks.items() if step in exercises),
    )


def _need(member: Member, mark: Mark | None, free_since: float | None, now: float) -> Need:
    """`free_since` is when they could last begin to work, or None while the room holds them up.

    A call for help stays up while a phone sleeps.
    """
    if member.is_stuck and now - member.seen < 15 * 60:
        return "stuck"
    if not is_here(member, now):
        return "away"
    if mark is None or mark.status == "right" or free_since is None:
        return "working"
    tried = mark.status == "wrong" or mark.hints > 0
    long = (now - free_since) / 60 >= (LONG_MINUTES / 2 if tried else LONG_MINUTES)
    return "struggling" if long or mark.checks >= MANY_CHECKS else "working"


def _news(mark: Mark | None, guessing: bool) -> str:
    if mark is None:
        return ""
    if guessing:
        return "waits for the answer" if mark.prediction else "has not guessed yet"
    if mark.mistake:
        first, space, rest = mark.mistake.partition(" ")
        return f"{first.lower() if first.istitle() else first}{space}{rest}"
    return "solved it" if mark.status == "right" else "not checked yet"


def _activity(member: Member, mark: Mark | None, now: float) -> str:
    parts = []
    if mark and mark.checks:
        parts.append(words.counted(mark.checks, "check"))
    if mark and mark.hints:
        parts.append(words.counted(mark.hints, "hint"))
    if mark and mark.saw_solution:
        parts.append("saw the solution")
    if member.seen:
        parts.append(f"active {_ago(now - member.active)}")
    return ", ".join(parts)


def _ago(seconds: float) -> str:
    for unit, length in (("day", 86_400), ("hour", 3_600), ("minute", 60)):
        if seconds >= length:
            return f"{words.counted(int(seconds // length), unit)} ago"
    return "just now"
