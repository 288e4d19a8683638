"""A facilitator's access to their room: all that the screens read from it and do to it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from time import time
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

import streamlit as st

from mlcore.errors import InputError
from mlcore.memo import Memo
from mlcore.rooms import board
from mlcore.rooms.live import live_rooms
from mlcore.rooms.records import ACTIVITIES, Move, Plan, Projected, Room
from mlcore.workshop.folder import Exercises
from mlcore.workshop.marks import Result
from pages.runtime import room_watch
from pages.runtime.states import States

if TYPE_CHECKING:
    from mlcore.rooms.change import Change
    from mlcore.rooms.store import Store

T = TypeVar("T")
PAGE = "facilitator"
REFRESH_SECONDS = 0.5  # A busy board changes no more often.
CLOCK_SECONDS = 20  # A quiet one still has its minutes to count.


@dataclass
class Host:
    """It lasts for as long as the tab stays with one room. The secret must never reach the page."""

    is_sample: ClassVar[bool] = False
    secret: str = field(repr=False)
    exercises: Exercises
    room: Room
    tab: str = "Board"
    notice: str = ""  # Why the last action failed.

    def __post_init__(self) -> None:
        self.states, self.memo = States(), Memo()

    @property
    def title(self) -> str:
        return f"Room {self.room.code}"

    @property
    def plan(self) -> Plan:
        return self.room.plan

    @property
    def now(self) -> float:
        return time()

    @property
    def chosen(self) -> list[str]:
        """The exercises on offer."""
        return self.exercises.among(self.plan.exercises)

    @property
    def has_projector(self) -> bool:
        """Has the projector a window of its own?"""
        return live_rooms().has_projector(self.room.id)

    @property
    def awaited(self) -> str | None:
        return board.awaited(self.plan, self.exercises)

    def saved_work(self, key: str, step: str) -> str | None:
        return self.call(lambda store: store.work(self.secret, key, step))

    def results(self) -> list[Result]:
        return self.room.results(self.room.names)

    def catch_up(self) -> None:
        """Read the room, and have the page rerun when it changes."""
        self.room = room_watch.watch(
            PAGE, self.room.id, _view, gap=REFRESH_SECONDS, is_projector=is_projector_window()
        )

    def call(self, job: "Callable[[Store], T]") -> T:
        return live_rooms().call(job)

    def act(self, job: "Callable[[Store], object]") -> None:
        """For a button. If it cannot be done, `notice` says why."""
        self.notice = ""
        try:
            self.call(job)
        except InputError as error:
            self.notice = str(error)

    def edit(self, job: "Callable[[Change], object]") -> None:
        def leading(store: "Store") -> None:
            with store.leading(self.secret) as room:
                job(room)

        self.act(leading)

    def revise(self, change: Callable[[Plan], Plan]) -> None:
        """Change the plan as it is stored, which another tab may have changed meanwhile."""
        self.edit(lambda room: room.set_plan(change(room.plan)))

    def set(self, **changes: Any) -> None:
        self.revise(lambda plan: plan.but(**changes))

    def pause(self, on: bool) -> None:
        self.revise(lambda plan: plan.but(paused=True) if on else self._resumed(plan))

    def answer_call(self, key: str) -> None:
        self.edit(lambda room: room.answer_call(key))

    def remove(self, key: str) -> None:
        self.edit(lambda room: room.remove(key))

    def bring(self, step: str, **changes: Any) -> None:
        """Bring everyone to a step. The projector follows if it has something to show there."""
        if step in ACTIVITIES:
            changes["projected"] = Projected(kind="activity", step=step)
        elif self.is_unrevealed(step):
            changes["projected"] = Projected(kind="prediction", step=step)
        self.revise(
            lambda plan: self._resumed(plan).but(move=Move(at=time(), step=step), **changes)
        )

    def project(self, projected: Projected) -> None:
        """If the projector has no window of its own, it is this one."""
        self.set(projected=projected)
        if not self.notice and not self.has_projector:
            self.tab = "Projector"

    def reveal(self, key: str) -> None:
        ends_a_wait = {"resumed": self.now} if key == self.awaited else {}
        self.revise(lambda plan: plan.but(revealed=sorted({*plan.revealed, key}), **ends_a_wait))

    def is_unrevealed(self, key: str) -> bool:
        return board.is_unrevealed(self.plan, self.exercises, key)

    def _resumed(self, plan: Plan) -> Plan:
        return plan.but(paused=False, resumed=self.now) if plan.paused else plan


def is_projector_window() -> bool:
    return st.query_params.get("view") == "projector"


def _view(room: Room) -> object:
    return room.state, room.reachable, room.first_read, room.version, time() // CLOCK_SECONDS
