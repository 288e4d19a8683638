"""What a room adds to a learner's screens."""

from functools import partial
from time import time
from typing import Literal

import streamlit as st

from mlcore.figures import markup
from mlcore.figures.markup import Html
from mlcore.rooms import keys
from mlcore.rooms.records import ACTIVITIES
from pages.room import join
from pages.room.seat import Seat
from pages.widgets import text
from pages.workshop.course import go

_OUT_OF_REACH = (
    "The room cannot be reached. You can continue: your work is sent as soon as it is back."
)
_NO_SPACE = "The room has no space for all your scenes. The facilitator still sees your marks."


def welcome(seat: Seat) -> None:
    """The way into a room, or which room the learner is in."""
    if not seat.is_taken:
        with st.expander("Join a room", key="join-a-room"):
            join.code_form()
        return
    says = Html("You are in room <b>{}</b> as <b><bdi>{}</bdi></b>.")
    with st.container(horizontal=True, vertical_alignment="center", key="in-room", gap="xsmall"):
        text.show(markup.paragraph(says.format(seat.room.code, seat.mine.name)))
        activities(seat, None)
        stuck_button(seat)
        _leave_button(seat)


def activities(seat: Seat, at: str | None) -> None:
    """The way to whatever the facilitator has started."""
    for step in seat.plan.activities:
        kind: Literal["primary", "secondary"] = "primary" if step == at else "secondary"
        st.button(ACTIVITIES[step], key=f"step-{step}", type=kind, on_click=partial(go, step))


def stuck_button(seat: Seat) -> None:
    """Two buttons in one place, so that a double click cannot take the call back."""
    if not seat.is_taken:
        return
    if seat.mine.stuck:
        never_mind = partial(seat.save, stuck=0)
        st.button("No longer stuck", key="stuck-on", on_click=never_mind)
    else:
        st.button("I'm stuck", key="stuck-off", on_click=lambda: seat.save(stuck=time()))


def paused(seat: Seat) -> None:
    with st.container(key="paused", horizontal_alignment="center"):
        says = "The facilitator has paused the room. Your work is as you left it."
        text.show(Html('<h1 role="status">Paused</h1>'), markup.paragraph(says))
        _leave_button(seat)


def status(seat: Seat) -> None:
    """It goes last on the page, so it moves nothing."""
    says = seat.notice
    if seat.is_taken and not seat.is_live:
        says = _OUT_OF_REACH
    elif seat.is_taken and seat.member and 0 in seat.member.sizes.values():
        says = _NO_SPACE
    if says:
        with st.container(key="room-status", horizontal=True, vertical_alignment="center"):
            text.show(markup.note(says, "warning"))
            if seat.notice:
                st.button("OK", on_click=partial(setattr, seat, "notice", ""))


def _leave_button(seat: Seat) -> None:
    def leave() -> None:
        code = keys.code_of(seat.mine.room)
        seat.leave(f"You have left room {code}. It keeps the work that it has, and gets no more.")
        go(None)

    st.button("Leave the room", type="tertiary", on_click=leave)
