"""The board: every learner, those who need help first."""

from collections import Counter
from itertools import groupby

import streamlit as st

from mlcore import words
from mlcore.figures import markup
from mlcore.figures.markup import Html
from mlcore.rooms.board import NEEDS, Row
from mlcore.rooms.records import Projected
from pages.room import exercise_choice, invitation, learner_scene, predictions
from pages.room.host import Host
from pages.runtime import component, edit_queue, session
from pages.widgets import text

_BUTTON = Html(
    '<button type="button" id="{0}-{1}" data-press="{0}:{1}" aria-label="{2}: {3}">{2}</button>'
)
_LINE = Html(
    '<li><span class="who"><b><bdi>{}</bdi></b>, {}</span> <span class="quiet">{}</span> '
    '<span class="buttons">{}</span></li>'
)


def take_presses(host: Host) -> None:
    for action, _, key in (what.partition(":") for what in edit_queue.take_presses()):
        if key not in host.room.learners:
            continue
        if action == "show":
            learner_scene.choose(host, key)
        elif action == "project":
            host.project(
                Projected(kind="learner", member=key, step=learner_scene.step_of(host, key))
            )
        elif action == "helped":
            host.answer_call(key)


def show(host: Host, rows: list[Row]) -> None:
    if learner_scene.is_chosen(host):
        learner_scene.show(host)
        return
    _bring(host)
    with st.container(key="room-board"):
        with st.container():
            _learners(host, rows)
        with st.container(key="room-asked", gap="xsmall"):
            if (move := host.plan.move) and move.step in predictions.asked(host):
                predictions.poll(host, move.step)
        with st.container(key="room-progress"):
            _progress(host, rows)


def _bring(host: Host) -> None:
    if not (chosen := host.chosen):
        return
    with st.container(horizontal=True, gap="xsmall", key="room-bring"):
        choice = exercise_choice.choose(host, "room-step", chosen, lambda: chosen[0])

        def bring() -> None:
            session.collect()
            host.bring(choice.step)

        st.button("Bring everyone here", on_click=bring)


def _progress(host: Host, rows: list[Row]) -> None:
    """Each exercise that someone is on, or has solved."""
    here, results = Counter(row.step for row in rows if row.need != "away"), host.results()
    solved = {key: sum(each.solved([key]) for each in results) for key in host.chosen}
    lines = [
        markup.row([host.exercises.title(key), here[key] or "", count or ""])
        for key, count in solved.items()
        if here[key] or count
    ]
    if lines:
        header = ["Exercise", "Working on it", "Solved"]
        text.show(markup.table("Where the class is", header, lines, "roster"))


def _learners(host: Host, rows: list[Row]) -> None:
    if not rows and host.is_sample:
        text.show(markup.paragraph("The sample class has nobody left in it."))
        return
    if not rows:
        says = Html(
            "Nobody has joined yet. Send learners to <code>{}</code>, or show the Projector tab."
        )
        keep = "In Settings you can choose the exercises, and copy the room's secret link."
        text.show(
            markup.paragraph(says.format(invitation.link(host))), markup.paragraph(keep, "quiet")
        )
        return
    parts = []
    for need, group in groupby(rows, lambda row: row.need):
        lines = [_line(row) for row in group]
        section = Html('<section class="{}"><h2>{} <small>{}</small></h2><ul>{}</ul></section>')
        parts.append(section.format(need, NEEDS[need], len(lines), Html().join(lines)))
    page = Html('<div class="board">{}</div>').format(Html().join(parts))
    component.mount(component.encode("diagram", svg=str(page), says="The board"), "board")


def _line(row: Row) -> Html:
    time_there = words.counted(row.minutes, "minute") if row.minutes and row.need != "away" else ""
    actions = {"helped": "Helped"} if row.need == "stuck" else {}
    actions |= {"show": "Show", "project": "Project"}
    return _LINE.format(
        row.name,
        ", ".join(filter(None, [row.where, time_there, row.news])),
        ", ".join(filter(None, [f"{row.solved} solved", row.activity])),
        Html(" ").join(
            _BUTTON.format(action, row.member, label, row.name) for action, label in actions.items()
        ),
    )
