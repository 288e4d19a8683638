"""The part of the Share dialog for teachers: add this scene to a lesson, or present it."""

from dataclasses import dataclass

import streamlit as st

from mlcore import words
from mlcore.errors import InputError
from mlcore.figures import markup
from mlcore.lessons.choices import controls_of, usual_controls
from mlcore.lessons.lesson import MAX_CAPTION_LENGTH, MAX_TITLE_LENGTH
from pages.lessons import kept
from pages.lessons.editor import HOLDS_TABLE
from pages.runtime import presenting, session
from pages.runtime.workspace import Workspace
from pages.widgets import layout, text


@dataclass
class _Added:
    count: int = 0  # Each gives the form new keys, which empties it.


def show(workspace: Workspace) -> None:
    kept.workspace()  # Only now, in a rerun of the whole page, can the browser be asked for it.
    top = st.container(horizontal=True, wrap=False)
    box = top.expander("Add to a lesson", key="add-to-lesson", on_change="rerun")
    if box.open:
        with box:
            _form(workspace)
    if workspace.name == session.visit().page and top.button("Present (F)", type="tertiary"):
        presenting.switch(True)
        layout.close_dialog(workspace)


def _form(workspace: Workspace) -> None:
    if kept.workspace().awaited:
        text.show(markup.paragraph("Fetching your draft from this browser…", "quiet"))
        return
    kept.exchange_draft()
    scene, added = workspace.scene, workspace.states.of(_Added)
    offered = workspace.memo("lesson controls", scene, lambda: controls_of(scene))
    with st.form(f"add-step-{added.count}", border=False, enter_to_submit=False):
        title = st.text_input("Heading (optional)", max_chars=MAX_TITLE_LENGTH)
        caption = st.text_area("Caption", max_chars=MAX_CAPTION_LENGTH, height=80)
        usual = usual_controls(scene, offered)
        controls = st.multiselect(
            "Controls to show", list(offered), usual, offered.__getitem__, select_all=False
        )
        if scene.data == "upload":
            text.show(markup.note(HOLDS_TABLE, "warning"))
        pressed = st.form_submit_button("Add this scene")
    if pressed and not caption.strip():
        text.show(markup.note("Write a caption first: what should people notice here?", "warning"))
    elif pressed:
        _add(workspace, title=title, controls=controls, caption=caption)
    if steps := len(kept.draft().steps):
        text.show(markup.note(f"Your lesson has {words.counted(steps, 'step')}.", "success"))
        if st.button("Edit, play or download it"):
            workspace.dialog = ""
            st.switch_page(session.visit().pages["lessons"], query_params={"lesson": kept.EDIT})


def _add(workspace: Workspace, **fields: object) -> None:
    try:
        kept.keep_draft(kept.draft().with_scene(workspace.scene, **fields))
    except InputError as error:
        text.show(markup.note(str(error), "error"))
    else:
        workspace.states.of(_Added).count += 1
        st.rerun()  # Of the whole page, which has the browser keep the draft.
