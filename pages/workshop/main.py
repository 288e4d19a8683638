"""The workshop: a welcome, the exercises, and the hand-in."""

from functools import partial

import streamlit as st

from mlcore.figures import markup
from mlcore.figures.markup import Html
from mlcore.workshop.folder import served_exercises
from pages import playground
from pages.runtime import guard, local_storage
from pages.runtime.workspace import Workspace
from pages.widgets import text
from pages.workshop import course, hand_in, task, workshop_layout
from pages.workshop.course import HAND_IN, Course, go

_NO_SUCH_EXERCISE = "This workshop has no such exercise. Choose one below."


def page() -> None:
    exercises = served_exercises()
    workshop_layout.folder_faults(exercises)
    step, mine, workspace = st.query_params.get("step"), None, None
    with st.container(key="course-faults"), guard.contained():
        mine = course.current(exercises)
        workspace = _take_input(mine, step) if mine else None
    if step != HAND_IN:  # Before the drawing, so that work is stored even if a rerun is cut short.
        local_storage.mount()
    if mine is None:
        text.show(markup.paragraph("Fetching your progress from this browser…", "quiet"))
    elif step and workspace:
        _exercise(mine, step, workspace)
    elif step == HAND_IN:
        _bar(mine, None)
        hand_in.show(mine)
    else:
        _welcome(mine, lost=step is not None)
    if mine and local_storage.is_refused():
        hand_in.unsaved(mine)
    if step == HAND_IN:  # After the drawing, since a download records who handed in.
        local_storage.mount()


def _take_input(mine: Course, step: str | None) -> Workspace | None:
    """This tab's input comes first, so that it is merged with other tabs' work."""
    key = step if step in mine.exercises else None
    for each in filter(None, {mine.last_exercise, key}):
        mine.workspace(each)  # An edit can arrive along with the click that leaves.
    if key and mine.wants_check == key:
        mine.check(key)
    mine.last_exercise, mine.wants_check = key, None
    if not (key and mine.workspace(key).awaited):  # Or its edits are still to come.
        local_storage.catch_up(mine.catch_up)
    hand_in.take_upload(mine)
    return mine.workspace(key) if key else None


def _exercise(mine: Course, key: str, workspace: Workspace) -> None:
    _bar(mine, key)
    card, beside = workshop_layout.columns()
    with card, guard.contained():
        task.show(mine, key)
    with beside:
        if mine.is_guessing(key):
            playground.show_without_model(workspace, "The model appears once you have guessed.")
        else:
            playground.show(workspace)


def _bar(mine: Course, at: str | None) -> None:
    """Where the learner is in their track, with each exercise's mark."""
    exercises = mine.exercises
    with st.container(horizontal=True, key="steps", vertical_alignment="center", gap="xsmall"):
        st.button("All exercises", on_click=partial(go, None))
        if at is None:
            return
        track = exercises[at].track
        keys = exercises.tracks[track]
        where = Html("<b>{}</b>: {} of {} solved").format(track, mine.solved(keys), len(keys))
        text.show(markup.paragraph(where))
        for key in keys:
            st.button(
                f"{exercises.number(key)} {workshop_layout.MARKS[mine.status(key)]}",
                key=f"step-{key}",
                type="primary" if key == at else "secondary",
                on_click=partial(go, key),
            )
        st.button("Hand in", on_click=partial(go, HAND_IN))


def _welcome(mine: Course, lost: bool) -> None:
    exercises, following = mine.exercises, mine.following()
    with st.container(key="overview"):
        text.show(
            Html("<h1>Workshop</h1>"),
            markup.note(_NO_SUCH_EXERCISE, "warning") if lost else "",
            markup.paragraph(
                "Short puzzles that you solve in the playground itself. Press Check to hear how "
                "you did, and take a hint whenever you like. There is no account: your progress "
                "stays in this browser until you hand it in as a file."
            ),
        )
        with st.container(horizontal=True):
            if following != HAND_IN:
                title = text.label(exercises[following].title)
                label = f"{'Continue' if mine.works else 'Start'}: {title}"
                st.button(label, type="primary", on_click=partial(go, following))
            st.button(
                "Hand in, restore or start over",
                type="primary" if following == HAND_IN else "secondary",
                on_click=partial(go, HAND_IN),
            )
        with st.container(horizontal=True, key="tracks", gap="medium"):
            for track, keys in exercises.tracks.items():
                with st.container(border=True, gap=None):
                    _track(mine, track, keys)
        text.show(markup.paragraph("○ not attempted   ✗ not right yet   ✓ solved", "quiet"))


def _track(mine: Course, track: str, keys: list[str]) -> None:
    text.show(
        markup.heading(track),
        markup.paragraph(f"{mine.solved(keys)} of {len(keys)} solved", "quiet"),
    )
    for key in keys:
        title = text.label(mine.exercises[key].title)
        label = f"{workshop_layout.MARKS[mine.status(key)]} {mine.exercises.number(key)}. {title}"
        st.button(label, key=f"open-{key}", type="tertiary", on_click=partial(go, key))
