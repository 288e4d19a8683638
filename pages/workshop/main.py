"""The workshop: a welcome, the exercises, and the hand-in."""

from contextlib import suppress
from functools import partial

import streamlit as st

from mlcore.errors import InputError
from mlcore.figures import markup
from mlcore.figures.markup import Html
from mlcore.rooms.records import ACTIVITIES
from mlcore.workshop.folder import served_exercises
from pages import playground
from pages.room import join, learner
from pages.room.activities import activity
from pages.room.seat import Seat, current_seat
from pages.runtime import guard, local_storage
from pages.widgets import text
from pages.workshop import hand_in, task, workshop_layout
from pages.workshop.course import HAND_IN, Course, current_course, go

_NO_SUCH_EXERCISE = "This workshop has no such exercise. Choose one below."
_NOT_NOW = "The facilitator has chosen other work for now. What you did there is kept."


def page() -> None:
    exercises, seat = served_exercises(), current_seat()
    workshop_layout.folder_faults(exercises)
    course, joining = None, False
    with st.container(key="course-faults"), guard.contained():
        if course := current_course(exercises):
            _take_input(course, st.query_params.get("step"))
            joining = _follow_room(course, seat)
    step = st.query_params.get("step")
    if step != HAND_IN:  # Before the drawing, so that work is stored even if a rerun is cut short.
        local_storage.mount()
    if course is None:
        text.show(markup.paragraph("Fetching your progress from this browser…", "quiet"))
    elif joining:
        join.show(course)
    elif seat.is_paused:
        learner.paused(seat)
    else:
        _step(course, seat, step)
    if course and local_storage.is_refused():
        hand_in.unsaved(course)
    learner.status(seat)
    if step == HAND_IN:  # After the drawing, since a download records who handed in.
        local_storage.mount()


def _take_input(course: Course, step: str | None) -> None:
    """This tab's input comes first, so that it is merged with other tabs' work."""
    task.take_unsent_answers()
    key = step if step in course.exercises else None
    if key and key not in course.recent[-1:]:
        course.recent = [*course.recent[-1:], key]
    for each in course.recent:
        course.workspace(each)  # An edit can arrive along with the click that leaves, or after it.
    if key and course.wants_check == key:
        course.check(key)
    course.wants_check = None
    if not (key and course.workspace(key).awaited):  # Or its edits are still to come.
        local_storage.catch_up(course.catch_up)
    hand_in.take_upload(course)


def _follow_room(course: Course, seat: Seat) -> bool:
    """Do what the facilitator asked, and report the work. True if the join screen is due."""
    seat.catch_up()
    if join.take_input(course, seat):
        return True
    if seat.is_taken and seat.room.id != seat.mine.room:  # It was taken just now.
        seat.catch_up()
    if step := seat.move_due():
        go(step)
        seat.moved()
        _take_input(course, step)
    seat.guide(course)
    seat.report(course, st.query_params.get("step"))
    return False


def _step(course: Course, seat: Seat, step: str | None) -> None:
    if step in course.order:
        _exercise(course, seat, step)
    elif step in seat.plan.activities:
        _bar(course, seat, step)
        activity(step).for_learner(seat)
    elif step == HAND_IN:
        _bar(course, seat, step)
        hand_in.show(course)
    else:
        known = step in course.exercises or step in ACTIVITIES
        _welcome(course, seat, _NOT_NOW if known else _NO_SUCH_EXERCISE if step else "")


def _exercise(course: Course, seat: Seat, key: str) -> None:
    workspace = course.workspace(key)
    _bar(course, seat, key)
    card, beside = workshop_layout.columns()
    with card, guard.contained():
        task.show(course, key)
    with beside:
        if course.awaits_reveal(key):
            playground.show_without_model(workspace, workshop_layout.UNTIL_REVEAL)
            if not course.is_guessing(key):  # Any sooner, and the fit would delay the question.
                with suppress(InputError):
                    workspace.fitted()  # So that Reveal finds it ready.
        elif course.is_guessing(key):
            playground.show_without_model(workspace, "The model appears once you have guessed.")
        else:
            playground.show(workspace)


def _bar(course: Course, seat: Seat, at: str) -> None:
    """Where the learner is in their track, with each exercise's mark."""
    exercises = course.exercises
    with st.container(horizontal=True, key="steps", vertical_alignment="center", gap="xsmall"):
        st.button("All exercises", on_click=partial(go, None))
        if at in exercises:
            track = exercises[at].track
            keys = course.tracks[track]
            where = Html("<b>{}</b>: {} of {} solved").format(track, course.solved(keys), len(keys))
            text.show(markup.paragraph(where))
            for key in keys:
                st.button(
                    f"{exercises.number(key)} {workshop_layout.MARKS[course.status(key)]}",
                    key=f"step-{key}",
                    type="primary" if key == at else "secondary",
                    on_click=partial(go, key),
                )
        if seat.is_taken:
            learner.activities(seat, at)
            learner.stuck_button(seat)
        elif at != HAND_IN:
            st.button("Hand in", on_click=partial(go, HAND_IN))


def _welcome(course: Course, seat: Seat, warning: str) -> None:
    exercises, following = course.exercises, course.following()
    kept = (
        "The facilitator sees your progress as you go, so there is nothing to send."
        if seat.is_taken
        else "There is no account: your progress stays in this browser until you join a room, "
        "or hand it in as a file."
    )
    with st.container(key="overview"):
        text.show(
            Html("<h1>Workshop</h1>"),
            markup.note(warning, "warning") if warning else "",
            markup.paragraph(
                "Short puzzles that you solve in the playground itself. Press Check to see how "
                f"you did, and take a hint whenever you like. {kept}"
            ),
        )
        with st.container(horizontal=True):
            if following != HAND_IN:
                title = text.label(exercises[following].title)
                label = f"{'Continue' if course.works else 'Start'}: {title}"
                st.button(label, type="primary", on_click=partial(go, following))
            st.button(
                "Hand in, restore or start over",
                type="primary" if following == HAND_IN and not seat.is_taken else "secondary",
                on_click=partial(go, HAND_IN),
            )
        learner.welcome(seat)
        if not course.order and seat.is_taken:
            text.show(markup.note("The facilitator has not chosen any exercises yet."))
        with st.container(key="tracks", gap="xsmall"):
            for track, keys in course.tracks.items():
                _track(course, track, keys, following in keys or len(course.tracks) <= 2)
        text.show(markup.paragraph("✗ not right yet   ✓ solved", "quiet"))


def _track(course: Course, track: str, keys: list[str], is_open: bool) -> None:
    heading = f"**{text.label(track)}**: {course.solved(keys)} of {len(keys)} solved"
    with st.expander(heading, is_open):
        for key in keys:
            title = f"{course.exercises.number(key)}\\. {text.label(course.exercises[key].title)}"
            label = f"{title} {workshop_layout.MARKS[course.status(key)]}".strip()
            st.button(label, key=f"open-{key}", type="tertiary", on_click=partial(go, key))
