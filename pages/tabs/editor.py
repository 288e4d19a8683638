"""The samples as a table to type and paste in. `static/table.js` is its browser side."""

from functools import partial

import streamlit as st

from mlcore.data.bundled import BUNDLED
from mlcore.figures import markup
from mlcore.formats import files
from mlcore.scene.edits import Reset, header_of, is_editable, rows_of
from mlcore.scene.scene import Scene
from mlcore.scene.sources import samples_of
from mlcore.scene.table.sheet import TOOLS, Sheet, text_columns
from mlcore.words import listed
from pages.runtime import component, edit_queue, guard, session
from pages.runtime.table_state import TableState, state_of, table_of
from pages.runtime.workspace import Workspace
from pages.widgets import downloads, text

FIRST_ROWS = 200  # of a table that is too large to edit


def show(workspace: Workspace) -> None:
    scene, lines = workspace.scene, []
    with guard.contained():
        state = state_of(workspace)
        # Streamlit does not send a large message again while it stays the same.
        key = state.digest, state.edits, state.said, scene.data, scene.hide
        component.mount(workspace.memo("table", key, partial(_message, workspace, state)), "table")
        lines.append(_hint(scene))
    with st.container(horizontal=True, gap="xsmall"):
        if scene.shows("clear") and scene.data != "upload":
            reset = partial(workspace.apply, Reset())
            st.button("Reset samples", on_click=reset, disabled=scene.samples is None)
        downloads.button("Download CSV", partial(files.samples_csv, scene), "samples.csv")
    if credit := BUNDLED.get(scene.data):
        lines.append(f"{credit.title}: {credit.credit}. {credit.licence}. {credit.changes}")
    text.show(*(markup.paragraph(line, "quiet") for line in lines))


def _message(workspace: Workspace, state: TableState) -> bytes:
    scene, samples = workspace.scene, samples_of(workspace.scene)
    sheet = Sheet(scene, state.drafts_for(scene)) if is_editable(samples) else None
    rows = rows_of(samples, None if sheet is not None else FIRST_ROWS)
    drafts, unfinished = ([], []) if sheet is None else ([*sheet.drafts.values()], sheet.messages())
    notes = [("warning" if state.refused else "info", state.said)] if state.said else []
    return component.encode(
        "table",
        visit=session.visit().id,
        workspace=workspace.name,
        ack=edit_queue.acknowledged(),
        digest=samples.digest,
        table=table_of(scene),
        header=header_of(samples),
        texts=text_columns(samples),
        numbers=samples.row_numbers[: len(rows)].tolist(),
        values=[values for values, _ in rows],
        labels=[label for _, label in rows],
        drafts=drafts if state.edits else None,
        notes=[*notes, *(("warning", message) for message in unfinished)],
        tools=[tool for tool in TOOLS if sheet is not None and scene.shows(tool)],
        private=scene.data == "upload",
    )


def _hint(scene: Scene) -> str:
    samples = samples_of(scene)
    if not is_editable(samples):
        return (
            f"These are the first {FIRST_ROWS} of {len(samples):,} samples, which are too many to "
            "edit here. The download has them all."
        )
    allowed = [action for tool, action in TOOLS.items() if scene.shows(tool)]
    if not allowed:
        return "The samples cannot be changed here."
    if len(allowed) < len(TOOLS):
        return f"Here you can only {listed(allowed)}."
    return (
        "Type in a cell, or paste rows from a spreadsheet. The blank row adds samples. "
        "To delete a row, click its number."
    ) + ("" if samples.table is None else " An empty cell is a missing value.")
