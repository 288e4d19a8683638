"""The button for a table of one's own, and the dialog that turns it into samples."""

from typing import TYPE_CHECKING

import streamlit as st

from mlcore import words
from mlcore.errors import InputError, quoted
from mlcore.figures import markup
from mlcore.figures.markup import Html
from mlcore.scene import sources
from pages.runtime import backup, session
from pages.runtime.workspace import ERASED, Workspace
from pages.widgets import layout, table_input, text

if TYPE_CHECKING:
    from mlcore.formats.upload import Upload

TITLE = "Use your own table"
FIRST_ROWS = 4
_PLACE = "upload"


def button(workspace: Workspace) -> None:
    """The file is held only while the dialog is open."""
    if workspace.dialog != TITLE:
        table_input.release(workspace, _PLACE)
    layout.dialog_button(workspace, TITLE, _dialog, "Upload")


def _dialog(workspace: Workspace) -> None:
    with st.container(key="upload", gap="xsmall"):
        upload = table_input.table(workspace, _PLACE, kept=False)
        if upload is None:
            shape = "One row for each sample, and one column for the class to predict."
            text.show(markup.paragraph(f"{shape} {table_input.PRIVACY}", "quiet"))
            _erase_button(workspace)
        elif upload.reading:
            _first_rows(upload)
            _columns(upload)
            _finish(workspace, upload, ready=_summary(upload) and not upload.problem)


def _erase_button(workspace: Workspace) -> None:
    about = "Removes all that you uploaded from this browser and the server."
    if st.button("Erase my tables", help=about):
        backup.current().erase_tables()
        workspace.notice = ERASED
        layout.close_dialog(workspace)


def _first_rows(upload: "Upload") -> None:
    names, rows = upload.first_rows(FIRST_ROWS)
    text.show(markup.table("The first rows", names, map(markup.row, rows)))


def _columns(upload: "Upload") -> None:
    names, (label, features) = list(upload.table().frame.columns), upload.columns
    with st.container(horizontal=True, gap="xsmall"):
        key = session.synced(f"{_PLACE}-label", label, upload.pick_label)
        st.selectbox("Label: what to predict", names, names.index(label), width=190, key=key)
        others = [name for name in names if name != label]
        key = session.synced(f"{_PLACE}-features", list(features), upload.pick_features)
        st.multiselect("Features: what to predict it from", others, features, wrap=True, key=key)


def _summary(upload: "Upload") -> bool:
    """Say what the choices give. False if they give no samples."""
    from mlcore.formats.upload import class_counts, rows_left_out

    notes = [note for note in upload.table().notes if note != upload.problem]
    unused = [f"{quoted(name)} ({why})" for name, why in upload.left_out.items()]
    left_out = _line("Columns left out", words.listed(unused, 8))
    try:
        prepared = upload.prepared
    except InputError as error:
        text.show(left_out, table_input.notes_box(notes), markup.note(str(error), "error"))
        return False
    samples = prepared.samples
    classes = Html(" ").join(
        Html('<span class="class-count">{} <span class="quiet">({:,})</span></span>').format(
            markup.class_tag(samples, slot), count
        )
        for slot, count in enumerate(class_counts(prepared))
    )
    encoded = [
        f"{quoted(name)} ({len(group)})" for name, group in sources.level_groups(samples).items()
    ]
    if len(samples.classes) == 1:
        notes.insert(0, "Every row has the same label, so there is nothing to tell apart.")
    missing = rows_left_out(prepared, len(prepared.missing))
    text.show(
        _line(words.counted(len(samples.classes), "class", "classes"), classes),
        left_out,
        _line("Text becomes a 0/1 column for each value (one-hot)", words.listed(encoded)),
        table_input.notes_box([missing, *notes, *prepared.notes]),
    )
    return True


def _line(title: str, body: str) -> Html:
    return markup.paragraph(Html("<b>{}:</b> {}").format(title, body)) if body else Html()


def _finish(workspace: Workspace, upload: "Upload", ready: bool) -> None:
    from mlcore.formats.upload import rows_left_out

    with st.container(horizontal=True, vertical_alignment="center", key="upload-end"):
        use = st.button("Use this table", type="primary", disabled=not ready)
        about = workspace.scene.about("remember")
        remember = st.checkbox(about.title, help=about.help)
    lasts = "erase it, here under Upload" if remember else "close this tab or leave this site"
    says = f"It stays until you {lasts}, and enters a link only if you ask."
    text.show(markup.paragraph(says, "quiet"))
    if use:
        workspace.open(upload.opened_in(workspace.scene).but(remember=remember))
        workspace.notice = rows_left_out(upload.prepared)
        layout.close_dialog(workspace)
