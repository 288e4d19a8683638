"""A learner's place in a room. Their browser keeps it, and the room is told what changes."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from time import time
from typing import Annotated, Any, Literal

import streamlit as st
from pydantic import AfterValidator, Field, ValidationError

from mlcore.rooms import challenge, collect, keys, limits
from mlcore.rooms.entrance import read_name
from mlcore.rooms.live import live_rooms
from mlcore.rooms.records import (
    ACTIVITIES,
    ELSEWHERE,
    Entry,
    Member,
    Plan,
    Points,
    Record,
    Room,
    Time,
    Update,
    refusal,
)
from mlcore.workshop import handin
from mlcore.workshop.folder import served_exercises
from mlcore.workshop.handin import Work, write_work
from mlcore.workshop.marks import Mark
from pages.runtime import local_storage, room_watch, session
from pages.workshop.course import Course, catch_up_elsewhere, current_course

PAGE = "workshop"
_STORED = "workshop/room/seat"
_SAFE = "Your work is still in this browser."


class SavedSeat(Record):
    """The learner can edit this, so it holds no mark or score."""

    version: Literal[1] = 1
    room: Annotated[str, Field(pattern=f"^{keys.HEX}$")]
    member: handin.LearnerId
    name: Annotated[handin.LearnerName, AfterValidator(read_name)]
    ticket: Annotated[str, Field(pattern=f"^{keys.HEX}$")]
    used: Time
    left: bool = False
    moved: Time = 0  # The facilitator's last move that this browser has followed.
    stuck: Time = 0
    points: Points = Points()
    entry: Entry | None = None


class Seat:
    """One tab's."""

    def __init__(self) -> None:
        self.saved: SavedSeat | None = None
        self.room = Room("")
        self.notice = ""  # Why the learner is no longer in the room.
        self.last_step: str | None = None
        self._text = ""
        self._moved: float | None = None
        self._has_news = False  # Did the room, and not the learner, start this rerun?
        self._sent = _Sent()

    @property
    def is_taken(self) -> bool:
        return self.saved is not None and not self.saved.left

    @property
    def mine(self) -> SavedSeat:
        """For a seat that is taken."""
        if self.saved is None:
            raise LookupError
        return self.saved

    @property
    def member(self) -> Member | None:
        """What the room holds of this learner. Never show another's."""
        return self.room.members.get(self.saved.member) if self.saved else None

    @property
    def plan(self) -> Plan:
        return self.room.plan

    @property
    def is_live(self) -> bool:
        """Is the room reachable? If not, the learner is never paused or kept waiting."""
        return self.is_taken and self.room.state == "open" and self.room.reachable

    @property
    def is_paused(self) -> bool:
        return self.is_live and self.plan.paused

    def save(self, **changes: Any) -> None:
        if self.saved:
            self._store(self.saved.but(**changes))

    def join(self, course: Course, room_id: str, typed_name: str) -> None:
        name = read_name(typed_name)
        member = course.identity.id_for(name)
        ticket = live_rooms().call(lambda store: store.join(room_id, member, name))
        course.identity.sign(name, member)
        seat = SavedSeat(room=room_id, member=member, name=name, ticket=ticket, used=time())
        if (old := self.saved) and (old.room, old.member) == (room_id, member):
            seat = seat.but(points=old.points, entry=old.entry)
        self.leave()
        self._store(seat)

    def leave(self, notice: str = "") -> None:
        """The room keeps what it was sent."""
        if self.is_taken:
            if self._has_ticket():
                live_rooms().send(self.room.id, self.mine.member, Update({"seen": 0, "stuck": 0}))
            self.save(left=True, stuck=0)
        self.notice, self._moved, self._sent = notice, None, _Sent()

    def catch_up(self) -> None:
        """Take in what the browser's other tabs and the room have to say."""
        if (text := local_storage.get(_STORED)) != self._text:
            before, self._text, self.saved = self.saved, text, _read(text)
            if _place(before) != _place(self.saved):
                self._moved, self._sent = None, _Sent()
        if self.is_taken:
            self._hear()
        if self.is_taken:
            session.visit().meanwhile[PAGE] = meanwhile
        else:
            session.visit().meanwhile.pop(PAGE, None)
            room_watch.stop(PAGE)
            self.room = Room("")

    def move_due(self) -> str | None:
        """The step to which the facilitator has brought everyone, until `moved` is called."""
        move = self.plan.move
        return move.step if self.is_live and move and move.at != self._moved else None

    def moved(self) -> None:
        if move := self.plan.move:
            self._moved = move.at
            self.save(moved=move.at)

    def guide(self, course: Course) -> None:
        """Set which exercises are on offer, and which predictions wait for their answer."""
        plan = self.plan
        course.chosen = plan.exercises
        course.revealed = plan.revealed if self.is_live else None
        course.asked = plan.move.step if self.is_live and plan.move else None

    def report(self, course: Course, step: str | None) -> None:
        """Send what the room does not have yet. Marks are this server's own, from `course`."""
        if step != ELSEWHERE:
            self.last_step = step
        if not self.is_taken or self.room.state != "open":
            return
        if self._sent.copy != self.room.first_read:
            self._sent = _Sent(self.room.first_read, self._sent.doing)
        sent, merges = self._sent, local_storage.merges()
        is_in_use = (
            not self._has_news and merges == sent.merges
        )  # Not rerun because of another learner.
        solved = {key for key in course.works if course.status(key) == "right"}
        if solved - sent.solved and sent.fields.get("stuck"):  # So the call came first.
            self.save(stuck=0)
        works = {
            key: (Mark.of(course.exercises[key], work, course.verdict(key)), write_work(work))
            for key, work in course.works.items()
            if sent.works.get(key) is not work
        }
        fields = self._fields(course, step)
        news = {name: new for name, new in fields.items() if sent.fields.get(name, ...) != new}
        scenes = [workspace.scene for workspace in session.visit().workspaces.values()]
        doing = step, step == ELSEWHERE or scenes, dict(course.works), self.mine.stuck
        if is_in_use and sent.doing not in (None, doing):
            news |= {"active": time(), "step": fields["step"]}
        if news or works:
            news |= {"name": fields["name"], "seen": time()}
            live_rooms().send(self.room.id, self.mine.member, Update(news, works))
        self._sent = _Sent(sent.copy, doing, fields, dict(course.works), solved, merges)

    def _fields(self, course: Course, step: str | None) -> dict[str, Any]:
        known = step in course.exercises or step in (*ACTIVITIES, ELSEWHERE)
        return {
            "name": self.mine.name,
            "step": step if known else "",
            "stuck": self.mine.stuck,
            "points": collect.held(self.plan.collect, self.mine.points),
            **challenge.to_report(self.room, self.mine.member, self.mine.entry),
        }

    def _hear(self) -> None:
        view: Callable[[Room], object] = partial(_view, self.mine.member)
        before = view(self.room)
        self.room = room = room_watch.watch(PAGE, self.mine.room, view, self.mine.member)
        self._has_news, member = view(room) != before, self.member
        if self._moved is None:
            self._moved = self.mine.moved
        if room.state == "deleted":
            self.leave(f"The facilitator has deleted room {room.code}. {_SAFE}")
        elif room.state == "missing" and time() - self.mine.used > limits.KEPT_DAYS * limits.DAY:
            self.leave(f"Room {room.code} was not used for a month, and is erased. {_SAFE}")
        elif room.state == "open" and not self._has_ticket():
            self.leave(f"This browser has lost its place in room {room.code}. Join it again.")
        elif member and member.removed:
            self.save(points=Points(), entry=None)
            self.leave(f"The facilitator has removed you from room {room.code}. {_SAFE}")
        elif room.state == "open" and member is None and (why := _refusal(room)):
            self.leave(f"{why} {_SAFE}")
        elif member and 0 < self.mine.stuck <= member.helped:
            self.save(stuck=0)
        elif room.state == "open" and time() - self.mine.used > limits.DAY:
            self.save(used=time())

    def _has_ticket(self) -> bool:
        right = keys.ticket(self.room.seed, self.mine.member)
        return self.room.state == "open" and self.mine.ticket == right

    def _store(self, saved: SavedSeat) -> None:
        self.saved, self._text = saved, saved.model_dump_json()
        local_storage.put(_STORED, self._text)


@dataclass
class _Sent:
    """What this tab has told the room."""

    copy: float = 0  # The room's `first_read` at the time.
    doing: object = None
    fields: dict[str, Any] = field(default_factory=dict)
    works: dict[str, Work] = field(default_factory=dict)
    solved: set[str] = field(default_factory=set)
    merges: int = 0  # Of other tabs' texts.


def current_seat() -> Seat:
    return session.visit().states.of(Seat)


def _read(text: str) -> SavedSeat | None:
    try:
        return SavedSeat.model_validate_json(text)
    except ValidationError:
        return None


def _refusal(room: Room) -> str | None:
    return refusal(room.plan, len(room.learners), let_in=True)


def _place(saved: SavedSeat | None) -> object:
    return saved and (saved.room, saved.member, saved.left)


def _view(key: str, room: Room) -> object:
    """All of the room that a learner's page depends on."""
    member = room.members.get(key)
    own = member and (member.removed, member.helped, 0 in member.sizes.values(), room.final_scores)
    return room.state, room.reachable, room.first_read, room.plan.for_learners, own


def meanwhile() -> None:
    """On another page, a learner stays in the room, and comes back if everyone is moved or paused.

    The room learns that they are elsewhere, and nothing of what is on that page.
    """
    visit, seat = session.visit(), current_seat()
    was_paused, is_leading = seat.is_paused, visit.page == "facilitator"
    catch_up_elsewhere()
    if course := current_course(served_exercises()):
        seat.catch_up()
        if not is_leading and (seat.move_due() or (seat.is_paused and not was_paused)):
            back = {"step": seat.last_step} if seat.last_step else {}
            st.switch_page(visit.pages[PAGE], query_params=back)
        seat.report(course, ELSEWHERE)
    if not is_leading:  # That page mounts it too.
        local_storage.mount()
