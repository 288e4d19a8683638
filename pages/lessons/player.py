"""Shows one step of a lesson. `static/lesson.js` has its Back and Next buttons, and their keys.

Each step has a workspace of its own, which starts afresh, so the playgrounds are left alone.
"""

from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from importlib import import_module

import streamlit as st

from mlcore.figures.markup import Html
from mlcore.lessons.draft import Draft
from mlcore.lessons.drawn_line import Line
from mlcore.lessons.lesson import Lesson, Step
from mlcore.lessons.reading import TOUR
from pages.lessons import kept, step_parts
from pages.runtime import address, backup, component, edit_queue, presenting, session
from pages.runtime.workspace import Workspace
from pages.widgets import share, stage, text

AFTER_THE_TOUR = (
    "That was the tour. Here are the same penguins, with every control: try **k** again. "
    "**Lessons**, in the menu, goes on from here."
)


@dataclass
class _Place:
    """Where the visitor is, and what they have done in this lesson."""

    lesson: object = None
    number: int = 1
    workspace: str = ""
    starts: int = 0
    guesses: dict[int, str] = field(default_factory=dict)
    line: Line | None = None


def go(key: str | None) -> None:
    """Go to a lesson's first step, or with None, to the list."""
    session.visit().states.of(_Place).lesson = None
    st.query_params.from_dict({"lesson": key} if key else {})


def show(key: str, lesson: Lesson, version: str = "") -> None:
    place = _place((address.arrivals(), key, version), len(lesson.steps))
    _take_presses(place, key, lesson)
    step = lesson.steps[place.number - 1]
    workspace = _workspace(place, step)
    guess = place.guesses.get(place.number)
    with_model = step.model and (guess is not None or not step.prediction)
    presenting.offer()
    compared = step.start.is_comparison and with_model
    parts = stage.frame(wide=compared)
    with parts.plot:
        if compared:
            import_module("pages.compare").show(workspace)
        else:
            step_parts.plot(workspace, step, with_model, place.line)
    with parts.text:
        _heading(key, lesson, workspace.scene != step.start, partial(_leave, place))
        step_parts.caption(workspace, step)
    with parts.foot:
        _buttons(key, lesson, place.number)
    with parts.side:
        step_parts.prediction(workspace, step, guess, partial(_guess, place, place.number))
        step_parts.scores(workspace, step, with_model, place.line)
        if with_model and not compared:
            stage.controls(workspace, workspace.scene)


def _place(lesson: object, steps: int) -> _Place:
    """The address gives the step only on arrival. After that, Streamlit's copy of it is stale."""
    place = session.visit().states.of(_Place)
    if place.lesson != lesson:
        _leave(place)
        place.number = _within(st.query_params.get("step", ""), steps)
        place.lesson, place.guesses, place.line = lesson, {}, None
    return place


def _within(number: str, steps: int) -> int:
    return min(max(int(number[:9]), 1), steps) if number.isdecimal() else 1


def _take_presses(place: _Place, key: str, lesson: Lesson) -> None:
    """A press names the step that it wants, so one that is repeated does no harm."""
    for press in edit_queue.take_presses(f"lesson:{key}:"):
        action, _, value = press.split(":", 2)[2].partition(":")
        if action == "step" and (number := _within(value, len(lesson.steps))) != place.number:
            _leave(place)
            place.number = number
        elif action == "list":
            go(None)
            st.rerun()
        elif action == "open":
            if key == TOUR:
                session.visit().toast = AFTER_THE_TOUR
            share.go_to(_workspace(place, lesson.steps[place.number - 1]).scene.but(hide=()))
    for press in edit_queue.take_presses("line:"):
        with suppress(ValueError):
            place.line = Line.model_validate_json(press.removeprefix("line:"))


def _guess(place: _Place, number: int, choice: str) -> None:
    place.guesses.setdefault(number, choice)


def _workspace(place: _Place, step: Step) -> Workspace:
    """A new name for each start, so that a late edit cannot reach another step."""
    if not place.workspace:
        place.starts += 1
        place.workspace = f"{backup.STEP_PREFIX}{place.number}-{place.starts}"
    return session.visit().workspace(place.workspace, lambda: step.start)


def _leave(place: _Place) -> None:
    """Forget the step's workspace, and the widgets that hold it."""
    visit = session.visit()
    visit.workspaces.pop(place.workspace, None)
    for name in [name for name in visit.widgets if name.startswith(backup.STEP_PREFIX)]:
        session.unsync(name)
    place.workspace = ""


def _heading(key: str, lesson: Lesson, is_changed: bool, reset: partial[None]) -> None:
    with st.container(key="lesson-heading", horizontal=True, vertical_alignment="center"):
        text.show(Html('<h1 class="lesson-title">{}</h1>').format(lesson.title))
        if is_changed:
            st.button("Reset", "reset-step", on_click=reset, type="tertiary")
        if key == kept.DRAFT:
            st.button("Edit", on_click=partial(go, kept.EDIT), type="tertiary")
        elif key == kept.OPENED and st.button("Edit a copy", type="tertiary"):
            kept.keep_draft(Draft.of(lesson), undoable=True)
            go(kept.EDIT)
            st.rerun()
        if session.visit().page != TOUR:
            st.button("All lessons", on_click=partial(go, None), type="tertiary")
        text.show(presenting.BUTTON)


def _buttons(key: str, lesson: Lesson, number: int) -> None:
    visit = session.visit()
    message = component.encode(
        "lesson",
        visit=visit.id,
        ack=edit_queue.acknowledged(),
        page=visit.page,
        lesson=key,
        link="" if visit.page == TOUR else f"lesson={key}&",
        step=number,
        titles=[step.title or "" for step in lesson.steps],
    )
    component.mount(message, "lesson-buttons")
