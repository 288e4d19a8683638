"""The dialogs that turn a table of one's own into samples: at its upload, and later."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import streamlit as st

from mlcore.analysis.table_notes import first_notice
from mlcore.data.samples import Samples
from mlcore.figures import markup
from pages.runtime import backup
from pages.runtime.work.memory import BUDGET
from pages.runtime.workspace import ERASED, Workspace
from pages.widgets import column_controls, layout, table_input, text

if TYPE_CHECKING:  # They load pyarrow, which a visit without a table never needs.
    from mlcore.data.tables.table import Table
    from mlcore.formats.column_choices import ColumnChoices
    from mlcore.formats.upload import Upload

TITLE = "Use your own table"
COLUMNS_TITLE = "Columns of your table"
FIRST_ROWS = 3
_BYTES_TO_SAVE = 4  # for each byte of a file, while its copy is on its way to the browser
_PLACE, _LATER = "upload", "columns"


@dataclass
class _Changes:
    """What the user has chosen under Columns and not yet applied, and for which samples."""

    samples: Samples | None = None
    choices: "ColumnChoices | None" = None


def button(workspace: Workspace) -> None:
    _release(workspace)
    layout.dialog_button(workspace, TITLE, _dialog, "Upload")


def columns_button(workspace: Workspace) -> None:
    """Only samples that keep their table have one."""
    _release(workspace)
    if _has_table(workspace):
        layout.dialog_button(workspace, COLUMNS_TITLE, _columns_dialog, "Columns")


def _has_table(workspace: Workspace) -> bool:
    samples = workspace.scene.samples
    return samples is not None and samples.table is not None


def _release(workspace: Workspace) -> None:
    """A file, and choices that are not yet applied, are held only while their dialog is open."""
    if workspace.dialog == COLUMNS_TITLE and not _has_table(workspace):
        workspace.dialog = ""
    if workspace.dialog != TITLE:
        table_input.release(workspace, _PLACE)
        column_controls.release(_PLACE)
    if workspace.dialog != COLUMNS_TITLE:
        changes = workspace.states.of(_Changes)
        changes.samples = changes.choices = None
        column_controls.release(_LATER)


def _dialog(workspace: Workspace) -> None:
    with st.container(key="upload", gap="xsmall"):
        upload = table_input.table(workspace, _PLACE, kept=False)
        if upload is None:
            column_controls.release(_PLACE)
            shape = "One row for each sample, and one column for the class to predict."
            text.show(markup.paragraph(f"{shape} {table_input.PRIVACY}", "quiet"))
            _erase_button(workspace)
        elif reading := upload.reading:
            _first_rows(reading.table)
            ready = column_controls.show(workspace, _PLACE, upload.columns, upload.notes)
            _finish(workspace, upload, ready and not upload.problem)


def _columns_dialog(workspace: Workspace) -> None:
    from mlcore.formats.column_choices import ColumnChoices

    changes, scene = workspace.states.of(_Changes), workspace.scene
    if changes.choices is None or changes.samples != scene.samples:
        changes.samples, changes.choices = scene.samples, ColumnChoices.of(scene)
    with st.container(key="upload", gap="xsmall"):
        _first_rows(changes.choices.table)
        ready = column_controls.show(workspace, _LATER, changes.choices)
        with st.container(horizontal=True, vertical_alignment="center", key="upload-end"):
            use = st.button("Use these columns", type="primary", disabled=not ready)
            text.show(markup.paragraph("The model keeps its settings. Undo goes back.", "quiet"))
    if use and ready:
        workspace.open(changes.choices.applied_to(scene))
        if (notice := first_notice(workspace.scene)) != first_notice(scene):
            workspace.notice = notice
        layout.close_dialog(workspace)


def _erase_button(workspace: Workspace) -> None:
    about = "Removes all that you uploaded from this browser and the server."
    if st.button("Erase my tables", help=about):
        backup.current().erase_tables()
        workspace.notice = ERASED
        layout.close_dialog(workspace)


def _first_rows(table: "Table") -> None:
    rows = [
        markup.row([number, *(cell[:100] for cell in cells)])
        for number, cells in zip(table.rows, table.text(slice(FIRST_ROWS)), strict=False)
    ]
    text.show(markup.table("The first rows", ["row", *table.names], rows))


def _finish(workspace: Workspace, upload: "Upload", ready: bool) -> None:
    with st.container(horizontal=True, vertical_alignment="center", key="upload-end"):
        use = st.button("Use this table", type="primary", disabled=not ready)
        about = workspace.scene.about("remember")
        remember = st.checkbox(about.title, help=about.help)
    lasts = "erase it, here under Upload" if remember else "close this tab or leave this site"
    says = f"It stays until you {lasts}, and enters a link only if you ask."
    text.show(markup.paragraph(says, "quiet"))
    if use and ready:
        with BUDGET.reserved(_BYTES_TO_SAVE * upload.nbytes):
            workspace.open(upload.opened_in(workspace.scene).but(remember=remember))
        workspace.notice = first_notice(workspace.scene)
        layout.close_dialog(workspace)
