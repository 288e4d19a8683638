"""The facilitator's screen in a room: a line about the room, and a tab for each job."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import streamlit as st

from mlcore import words
from mlcore.figures import markup
from mlcore.figures.markup import Html
from mlcore.rooms import board
from mlcore.rooms.records import ACTIVITIES, SCENE
from pages.room import live_board, marks, ownership, predictions, projector, settings
from pages.room.activities import activity
from pages.room.host import Host
from pages.runtime import guard, session
from pages.widgets import text

_OUT_OF_REACH = (
    "The rooms' database does not answer, so this is the room as it last was. Learners can "
    "continue, and the board is updated as soon as the database is back."
)
_IN_A_REAL_ROOM = {
    "Send a scene": "Everyone gets their own copy of any scene, to play with.",
    "Collect": "Each learner adds a few points, and the class has a data set of its own.",
    "Challenge": "Everyone tunes a model, and a leaderboard ranks them on test points they never "
    "see.",
}


def show(host: Host) -> None:
    live_board.take_presses(host)
    host.catch_up()
    rows = board.rows(host.room, host.exercises, host.now)
    screens: dict[str, Callable[[Host], None]] = {
        "Board": partial(live_board.show, rows=rows),
        **_OTHER_TABS,
    }
    with st.container(key="room", gap="xsmall"):
        _heading(host, rows)
        with st.container(key="room-notice"):
            if says := host.notice or ("" if host.room.reachable else _OUT_OF_REACH):
                text.show(markup.note(says, "error"))
        titles = list(screens)
        key = session.synced("room-tab", host.tab, partial(setattr, host, "tab"))
        tabs = st.tabs(titles, default=host.tab, key=key, on_change="rerun")
        with tabs[titles.index(host.tab)], guard.contained():
            screens[host.tab](host)


def open_button() -> None:
    def open_room() -> None:
        st.query_params.clear()
        ownership.owner().wants = "open"

    st.button("Open a room", key="open-a-room", type="primary", on_click=open_room)


def _heading(host: Host, rows: list[board.Row]) -> None:
    needs = [row.need for row in rows]
    facts = [words.counted(len(needs), "made-up learner" if host.is_sample else "learner")]
    if count := needs.count("stuck") + needs.count("struggling"):
        facts.append(f"{count} may need help")
    line = Html("<h1>{}</h1> <span>{}</span>").format(host.title, ", ".join(facts))
    if host.has_projector:
        showing = Html(' <span class="quiet showing">On the projector: {}</span>')
        line += showing.format(projector.summary(host))
    with st.container(horizontal=True, vertical_alignment="center", key="room-heading"):
        text.show(line)
        settings.switch(host, "paused", "Pause", host.pause)
        settings.switch(host, "hide_names", "Hide names")
        if host.is_sample:
            st.button("Close the sample", type="tertiary", on_click=st.query_params.clear)
            open_button()


@dataclass
class _Activities:
    open: str = SCENE


def _activities(host: Host) -> None:
    if host.is_sample:
        lines = [Html("<b>{}.</b> {}").format(*each) for each in _IN_A_REAL_ROOM.items()]
        says = "These need real learners. Open a room to try them."
        text.show(*map(markup.paragraph, lines), markup.paragraph(says, "quiet"))
        return
    state = host.states.of(_Activities)
    st.segmented_control(
        "Activity",
        list(ACTIVITIES),
        default=state.open,
        required=True,
        format_func=(ACTIVITIES | {SCENE: "Send a scene"}).__getitem__,
        label_visibility="collapsed",
        key=session.synced("room-activity", state.open, partial(setattr, state, "open")),
    )
    activity(state.open).for_facilitator(host)


_OTHER_TABS: dict[str, Callable[[Host], None]] = {
    "Predictions": predictions.show,
    "Activities": _activities,
    "Projector": projector.show,
    "Marks": marks.show,
    "Settings": settings.show,
}
