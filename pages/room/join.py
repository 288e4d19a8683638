"""Joining a room, by its link or its code."""

from dataclasses import dataclass

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mlcore import words
from mlcore.errors import InputError
from mlcore.figures import markup
from mlcore.figures.markup import Html
from mlcore.rooms import entrance, keys, limits
from mlcore.workshop.handin import MAX_LEARNER_NAME
from pages.room.seat import Seat
from pages.runtime import session
from pages.widgets import text
from pages.workshop.course import HAND_IN, Course, go

_NAME, _CODE = "room-name", "room-code"
_WHAT_IS_SEEN = (
    "The facilitator will see your name, where you are in the workshop, and your work on the "
    "exercises: scenes, answers, guesses, hints and marks. They can put it on the projector. "
    f"The room keeps a copy until they delete it, or for {limits.KEPT_DAYS} days after its "
    "last use."
)


@dataclass
class _Door:
    code: str | None = None  # As it was typed, or as the link has it.
    room_id: str = ""
    fault: str = ""
    name: str | None = None  # Given, and not yet acted on.


def take_input(course: Course, seat: Seat) -> bool:
    """Look up the address's room, and join it if asked. True if the join screen is due."""
    door, code = session.visit().states.of(_Door), st.query_params.get("room")
    if code is None or _is_own(seat, code):
        door.code = door.name = None
        return False
    try:
        if code != door.code:
            tab, address = session.visit().id, st.context.ip_address or ""
            door.code, door.room_id, door.fault = code, "", ""
            door.room_id = entrance.find(code, tab, address)
        if door.name is not None and door.room_id:
            seat.join(course, door.room_id, door.name)
            door.code = door.name = None
            go(st.query_params.get("step"))
            return False
    except InputError as error:
        door.fault = str(error)
    door.name = None
    return True


def _is_own(seat: Seat, code: str) -> bool:
    try:
        return seat.is_taken and keys.code_of(seat.mine.room) == keys.read_code(code)
    except InputError:
        return False


def show(course: Course) -> None:
    door = session.visit().states.of(_Door)
    fault = markup.note(door.fault, "error") if door.fault else ""
    with st.container(key="overview"), st.container(key="join"):
        if door.room_id:
            text.show(Html("<h1>Join room {}</h1>").format(keys.code_of(door.room_id)))
            _name_form(course, door)
            text.show(fault, markup.paragraph(_WHAT_IS_SEEN))
            _earlier_work(course)
        else:
            text.show(Html("<h1>Join a room</h1>"))
            code_form(door.code or "")
            text.show(fault)
        st.button("Work without a room", type="tertiary", on_click=go, args=[None])


def _name_form(course: Course, door: _Door) -> None:
    def join() -> None:
        door.name = session.value(_NAME, "")

    with st.form("join-name", border=False), _row():
        st.text_input("Your name", course.identity.name, MAX_LEARNER_NAME, _NAME)
        st.form_submit_button("Join", type="primary", on_click=join)


def code_form(typed: str = "") -> None:
    door = session.visit().states.of(_Door)

    def find() -> None:
        door.code = None  # The same code is looked up again.
        st.query_params.from_dict({"room": session.value(_CODE, "")})

    with st.form("join-code", border=False), _row():
        st.text_input("Room code", typed[:200], 200, _CODE, autocomplete="off")
        st.form_submit_button("Find the room", on_click=find)


def _row() -> DeltaGenerator:
    return st.container(horizontal=True, vertical_alignment="bottom", wrap=False, key="join-row")


def _earlier_work(course: Course) -> None:
    if course.works:
        count = words.counted(len(course.works), "exercise")
        text.show(markup.note(f"This browser has work on {count}, which will count as yours."))
        st.button("That is not my work", on_click=go, args=[HAND_IN])
