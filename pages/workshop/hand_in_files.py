"""Hand-ins that are read without a room: graded again, and kept only by the tab."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator
from streamlit.typing import UploadedFile

from mlcore import progress, words
from mlcore.errors import InputError
from mlcore.families import pages
from mlcore.families.switching import opening
from mlcore.figures import markup
from mlcore.figures.markup import Html
from mlcore.workshop import roster
from mlcore.workshop.folder import Exercises
from mlcore.workshop.handin import MAX_HAND_IN_BYTES
from mlcore.workshop.marks import Result
from mlcore.workshop.roster import MAX_HAND_INS, Learner
from pages.runtime import session
from pages.runtime.workspace import File, Workspace
from pages.widgets import downloads, layout, text
from pages.workshop import results, review

_TABLES: dict[str, Callable[[Exercises, list[Result]], None]] = {
    "Learners": results.marks,
    "Most common mistakes": results.mistakes,
    "Predictions": results.predictions,
}
_SCENE = "One learner's scene"


@dataclass
class _HandIns:
    """Files go by Streamlit's id for them."""

    clears: int = 0  # Part of the upload box's key, so that each Clear all empties the box.
    in_box: set[str] = field(default_factory=set)
    graded: dict[str, Learner | str] = field(default_factory=dict)


def show(exercises: Exercises, beside: DeltaGenerator) -> bool:
    """The upload box goes in `beside`, and the results below. True if there are any."""
    workspace = session.visit().workspace("facilitator", lambda: opening(pages()[0]))
    if not layout.ready(workspace):
        return False
    with beside:
        says = "Each file is graded again here, and nothing is kept once you close this tab."
        text.show(markup.heading("Or read hand-in files"), markup.paragraph(says))
        box = f"hand-ins-{session.visit().id}-{workspace.states.of(_HandIns).clears}"
        _take(workspace, session.value(box))
        st.file_uploader(
            "Hand-ins",
            accept_multiple_files=True,
            key=box,
            max_upload_size=MAX_HAND_IN_BYTES // 2**20,
            label_visibility="collapsed",
        )
    graded = _graded(exercises, workspace)
    if not graded:
        return False
    good = [each for each in graded.values() if isinstance(each, Learner)]
    learners = workspace.memo("learners", tuple(graded), partial(roster.gathered, exercises, good))
    _summary(
        exercises, workspace, learners, [each for each in graded.values() if isinstance(each, str)]
    )
    if learners:
        tabs = st.tabs([*_TABLES, _SCENE], key="results", on_change="rerun")
        for tab, table in zip(tabs, [*_TABLES.values(), None], strict=True):
            if tab.open:
                with tab:
                    if table:
                        table(exercises, _results(exercises, learners))
                    else:
                        review.show(exercises, learners)
    return True


def _results(exercises: Exercises, learners: list[Learner]) -> list[Result]:
    return [each.result(exercises) for each in learners]


def _take(workspace: Workspace, files: list[UploadedFile] | None) -> None:
    """Follow what is put in the box and taken out of it.

    `files` is None for a new box, as after a visit to another page. Earlier files then stay.
    """
    in_box = {file.file_id: file for file in files or ()}
    state = workspace.states.of(_HandIns)
    if files is not None:
        for taken_out in state.in_box - in_box.keys():
            workspace.files.pop(taken_out, None)
    state.in_box = set(in_box)
    new = [file for file_id, file in in_box.items() if file_id not in workspace.files]
    if len(workspace.files) + len(new) > MAX_HAND_INS:
        text.show(markup.note(f"Only the first {MAX_HAND_INS:,} files are graded.", "error"))
    for file in new[: max(MAX_HAND_INS - len(workspace.files), 0)]:
        workspace.files[file.file_id] = File(file.name, file.getvalue())


def _graded(exercises: Exercises, workspace: Workspace) -> dict[str, Learner | str]:
    """Each file's marks, or what is wrong with it. An interrupted batch carries on later."""
    graded = workspace.states.of(_HandIns).graded
    for taken_out in graded.keys() - workspace.files.keys():
        del graded[taken_out]

    def grade(file_id: str) -> None:
        file = workspace.files[file_id]
        try:
            graded[file_id] = roster.graded(exercises, file.name, file.content)
        except InputError as error:
            graded[file_id] = f"{file.name}: {error}"

    progress.in_turn(grade, [file_id for file_id in workspace.files if file_id not in graded])
    return graded


def _clear(workspace: Workspace) -> None:
    state = workspace.states.of(_HandIns)
    state.clears, state.in_box, state.graded = state.clears + 1, set(), {}
    workspace.files.clear()
    workspace.memo.clear()


def _summary(
    exercises: Exercises, workspace: Workspace, learners: list[Learner], bad: list[str]
) -> None:
    files = words.counted(sum(len(each.files) for each in learners), "hand-in")
    with st.container(horizontal=True, vertical_alignment="center"):
        text.show(markup.heading(f"{words.counted(len(learners), 'learner')}, from {files}"))
        downloads.button(
            "Download CSV",
            lambda: roster.roster_csv(exercises, _results(exercises, learners)),
            "workshop.csv",
        )
        st.button("Clear all", on_click=partial(_clear, workspace))
    with st.container(key="left-out", gap="xsmall"):
        if unknown := sorted(set().union(*(each.unknown for each in learners))):
            told = "These exercises are not in this workshop, so they are not graded"
            text.show(markup.note(f"{told}: {words.listed(unknown)}.", "warning"))
        if bad:
            files = words.counted(len(bad), "file is", "files are")
            lines = Html("<br>").join([Html("<b>{} left out.</b>").format(files), *bad])
            box = Html('<div class="scroll" tabindex="0">{}</div>')
            text.show(box.format(markup.note(lines, "error")))
