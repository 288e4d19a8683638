"""The facilitator's page: a live room, or the way to one, or a set of hand-in files."""

from functools import partial

import streamlit as st

from mlcore.errors import quoted
from mlcore.figures import markup
from mlcore.figures.markup import Html
from mlcore.rooms import limits
from mlcore.workshop.folder import Exercises, served_exercises
from pages.room import console, invitation, ownership, projector, sample
from pages.room.host import Host, is_projector_window
from pages.runtime import guard, local_storage
from pages.widgets import text
from pages.workshop import hand_in_files, workshop_layout
from pages.workshop.course import catch_up_elsewhere

_HOW_IT_GOES = {
    "1. Learners join": "Put the room's code on the projector. Any laptop or phone will do.",
    "2. You see who needs help": (
        "The board says who is stuck, for how long, and on which mistake. One click shows their "
        "scene."
    ),
    "3. You lead the class": (
        "Bring everyone to an exercise, ask for a prediction, collect a data set or set a "
        "challenge. The marks download as CSV."
    ),
}


def page() -> None:
    exercises, host = served_exercises(), None
    workshop_layout.folder_faults(exercises)
    with st.container(key="course-faults"), guard.contained():
        catch_up_elsewhere()
        host = sample.current_host(exercises) or ownership.current_host(exercises)
    local_storage.mount()
    if host is None and "room" in st.query_params and local_storage.initial() is None:
        text.show(markup.paragraph("Fetching your room from this browser…", "quiet"))
    elif host is None:
        _first_screen(exercises)
    elif host.room.state != "open":
        _absent(host)
    elif is_projector_window():
        projector.window(host)
    else:
        console.show(host)


def _first_screen(exercises: Exercises) -> None:
    own = ownership.owner()
    fault = own.fault
    if not fault and (code := st.query_params.get("room")):
        fault = f"This browser does not lead room {quoted(code)}. Open the room's secret link."
    with st.container(key="facilitator"):
        text.show(Html("<h1>Facilitator</h1>"), markup.note(fault, "error") if fault else "")
        ways = st.container(key="ways", horizontal=True, gap="large")
    with ways.container(gap="xsmall"):
        says = "Follow a class as it works through the exercises. Nobody needs an account."
        text.show(
            markup.heading("Teach a live room"), markup.paragraph(says), invitation.reach_note()
        )
        with st.container(horizontal=True, gap="xsmall"):
            console.open_button()
            see = partial(st.query_params.from_dict, sample.ADDRESS)
            st.button("See a sample class", on_click=see)
            for code in ownership.saved_rooms():
                back = partial(st.query_params.from_dict, {"room": code})
                st.button(f"Back to room {code}", key=f"back-{code}", on_click=back)
    if not hand_in_files.show(exercises, ways.container(gap="xsmall")):
        steps = Html().join(
            Html("<section>{}{}</section>").format(markup.heading(title), markup.paragraph(says))
            for title, says in _HOW_IT_GOES.items()
        )
        text.show(Html('<div class="how-it-goes">{}</div>').format(steps))


def _absent(host: Host) -> None:
    """The room is not in the database, or the database cannot say."""
    own, code = ownership.owner(), host.room.code
    missing = host.room.state == "missing" and host.room.reachable
    says = "The rooms' database does not answer. This page continues as soon as it does."
    if missing:
        says = (
            f"This server does not have this room. It is erased {limits.KEPT_DAYS} days after its "
            "last use, and some hosts lose it on a restart. If you open it again, it has the same "
            "code, and fills up as its learners come back."
        )
    with st.container(key="overview"):
        text.show(Html("<h1>Room {}</h1>").format(code), markup.note(own.fault or says, "warning"))
        with st.container(horizontal=True):
            if missing:
                reopen = partial(setattr, own, "wants", "reopen")
                st.button("Open it again", type="primary", on_click=reopen)
                st.button("Forget this room", on_click=partial(ownership.forget, code))
            st.button("Back", on_click=ownership.close)
