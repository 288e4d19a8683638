"""The workshop: a welcome, the exercises, and the hand-in."""

from functools import partial

import streamlit as st

from mlcore.workshop import library
from pages.parts import bench, course, guard, hand_in, locker, task, text
from pages.parts.course import HAND_IN, Course, go
from pages.parts.desk import Desk
from pages.parts.text import Html


def page() -> None:
    exercises = library.current()
    bench.opening(exercises)
    step, mine, desk = course.step(), None, None
    with st.container(key="course-faults"), guard.contained():
        mine = course.current(exercises)
        desk = _take_input(mine, step) if mine else None
    if step != HAND_IN:  # Before the drawing, so that work is stored even if a rerun is cut short.
        locker.mount()
    if mine is None:
        text.show(text.paragraph("Fetching your progress from this browser…", "quiet"))
    elif step and desk:
        _exercise(mine, step, desk)
    elif step == HAND_IN:
        _bar(mine, None)
        hand_in.show(mine)
    else:
        _welcome(mine, lost=step is not None)
    if mine and locker.is_refused():
        hand_in.unsaved(mine)
    if step == HAND_IN:  # After the drawing, since a download records who handed in.
        locker.mount()


def _take_input(mine: Course, step: str | None) -> Desk | None:
    """This tab's input comes first, so that it is merged with other tabs' work."""
    exercises = mine.library.exercises
    for key in {mine.last_step, step}:  # An edit can arrive along with the click that leaves.
        if key in exercises:
            mine.desk(key)
    mine.last_step = step
    if step in exercises and mine.wants_check == step:
        mine.check(step)
    mine.wants_check = None
    if not (step in exercises and mine.desk(step).awaited):  # Or its edits are still to come.
        locker.catch_up(mine.catch_up)
    hand_in.take_upload(mine)
    return mine.desk(step) if step in exercises else None


def _exercise(mine: Course, key: str, desk: Desk) -> None:
    _bar(mine, key)
    card, stage = bench.columns()
    with card, guard.contained():
        task.show(mine, key)
    with stage:
        if mine.is_guessing(key):
            bench.samples_only(desk, "The model appears once you have guessed.")
        else:
            bench.playground(desk)


def _bar(mine: Course, at: str | None) -> None:
    """Where the learner is in their track, with each exercise's mark."""
    exercises = mine.library
    with st.container(horizontal=True, key="steps", vertical_alignment="center", gap="xsmall"):
        st.button("All exercises", on_click=partial(go, None))
        if at is None:
            return
        track = exercises.exercises[at].track
        keys = exercises.tracks[track]
        where = Html("<b>{}</b>: {} of {} solved").format(track, mine.solved(keys), len(keys))
        text.show(text.paragraph(where))
        for key in keys:
            st.button(
                f"{exercises.number(key)} {bench.MARKS[mine.status(key)]}",
                key=f"step-{key}",
                type="primary" if key == at else "secondary",
                on_click=partial(go, key),
            )
        st.button("Hand in", on_click=partial(go, HAND_IN))


def _welcome(mine: Course, lost: bool) -> None:
    exercises, following = mine.library, mine.following()
    with st.container(key="sheet"):
        text.show(
            Html("<h1>Workshop</h1>"),
            text.note("This workshop has no such exercise. Choose one below.", "warning") * lost,
            text.paragraph(
                "Short puzzles that you solve in the playground itself. Press Check to hear how "
                "you did, and take a hint whenever you like. There is no account: your progress "
                "stays in this browser until you hand it in as a file."
            ),
        )
        with st.container(horizontal=True):
            if following != HAND_IN:
                title = text.label(exercises.exercises[following].title)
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
        text.show(text.paragraph("○ not attempted   ✗ not right yet   ✓ solved", "quiet"))


def _track(mine: Course, track: str, keys: list[str]) -> None:
    text.show(
        text.heading(track), text.paragraph(f"{mine.solved(keys)} of {len(keys)} solved", "quiet")
    )
    for key in keys:
        mark, title = bench.MARKS[mine.status(key)], text.label(mine.library.exercises[key].title)
        label = f"{mark} {mine.library.number(key)}. {title}"
        st.button(label, key=f"open-{key}", type="tertiary", on_click=partial(go, key))
