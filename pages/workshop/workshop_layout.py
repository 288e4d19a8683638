"""The frame that the workshop's pages share: a card of text beside the real playground."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mlcore.figures import markup
from mlcore.figures.markup import Html
from mlcore.workshop.exercise import Exercise
from mlcore.workshop.folder import Exercises
from mlcore.workshop.grading import Status, Verdict, at_start
from pages.widgets import text
from pages.widgets.prose import rendered

MARKS: dict[Status, str] = {"blank": "", "wrong": "✗", "right": "✓"}
UNTIL_REVEAL = "The model appears when the answer is revealed."
_VERDICTS: dict[Status, tuple[str, markup.Tone]] = {
    "blank": ("Nothing to check yet.", "info"),
    "wrong": ("Not yet.", "warning"),
    "right": ("Right!", "success"),
}


def folder_faults(exercises: Exercises) -> None:
    """Say what is wrong with the folder of exercises, if anything."""
    if exercises.faults:
        lead = "Some exercises could not be read, and are left out."
        text.show(markup.note(Html("<br>").join([lead, *exercises.faults[:10]]), "error"))


def columns() -> tuple[DeltaGenerator, DeltaGenerator]:
    """The card and the playground. On a narrow screen the card comes first."""
    frame = st.container(key="exercise")
    return frame.container(key="card", gap="xsmall"), frame.container(key="scene", gap=None)


def prose(exercise: Exercise, markdown: str, kind: str = "") -> Html:
    """An exercise's own text, with its values filled in."""
    return rendered(at_start(exercise).filled(markdown), kind)


def verdict_note(verdict: Verdict, stale: bool = False, whose: str = "your") -> Html:
    """`stale` means that the attempt has changed since."""
    lead, tone = _VERDICTS[verdict.status]
    if stale:
        lead, tone = f"At {whose} last check:", "info"
    body = Html("<b>{} {}</b> {}").format(MARKS[verdict.status], lead, verdict.message)
    return markup.note(body, tone)
