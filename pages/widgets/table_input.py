"""Takes a table from the visitor, as a file or pasted text, and shows how it was read."""

from functools import partial
from typing import TYPE_CHECKING, Any

import streamlit as st
from streamlit.typing import UploadedFile

from mlcore import words
from mlcore.figures import markup
from mlcore.figures.markup import Html
from mlcore.limits import MAX_COLUMNS, MAX_FILE_BYTES
from pages.runtime import internals, session
from pages.runtime.faults import ServerError
from pages.runtime.work import shared_tables
from pages.runtime.workspace import File, Workspace
from pages.widgets import text

if TYPE_CHECKING:  # It loads pyarrow, which a visit without a table never needs.
    from mlcore.formats.upload import Upload

PRIVACY = (
    "Your table is sent to the server that runs this app, which holds it in memory until a minute "
    "after you leave. No other visitor sees it."
)
_TITLES = {
    "encoding": "Encoding",
    "separator": "Separator",
    "decimal": "Decimal mark",
    "header": "Column names are in",
}
_PASTED = "Pasted cells"
_MARKS_SHOWN = 2  # With more doubtful columns, their choices go under Change.


class _Uploads(dict[str, "Upload"]):
    """The table that was given at each place."""


def table(
    workspace: Workspace, place: str, kept: bool = True, asks: bool = True
) -> "Upload | None":
    """The table that was given at this place. Until there is one, this asks for it.

    One that is `kept` outlasts a reload and a restart. Unless it `asks`, the caller settles any
    doubtful decimal mark.
    """
    uploads = workspace.states.of(_Uploads)
    if place in workspace.files and place not in uploads:
        _read(workspace, place, workspace.files[place])
    upload = uploads.get(place)
    if upload and (busy := _lack_of_memory(upload)):
        text.show(markup.note(busy, "warning"))
        upload = None
        if place not in workspace.files:  # One that is kept is tried again at the next rerun.
            release(workspace, place)
    if upload is None:
        _ask(workspace, place, kept)
    else:
        _heading(workspace, place, upload)
        _how_read(workspace, place, upload, asks)
    return upload


def _lack_of_memory(upload: "Upload") -> str:
    shared_tables.take_turn_for(upload.nbytes)
    try:
        _ = upload.reading
    except ServerError as error:
        return str(error)
    return ""


def release(workspace: Workspace, place: str) -> None:
    """Release the table, and the widgets whose callbacks hold it."""
    workspace.files.pop(place, None)
    workspace.read_as.pop(place, None)
    if workspace.states.of(_Uploads).pop(place, None) is not None:
        for name in ("sheet", *_TITLES, *(f"mark{at}" for at in range(MAX_COLUMNS))):
            session.unsync(f"{place}-{name}")


def _ask(workspace: Workspace, place: str, kept: bool) -> None:
    take = partial(_take, workspace, place, kept)
    st.file_uploader(
        "A CSV, TSV or text file, a workbook (xlsx, xls, ods), or ARFF, libsvm, Stata or Orange",
        max_upload_size=MAX_FILE_BYTES // 2**20,
        key=session.synced(f"{place}-file", None, take),
    )
    with st.form(f"{place}-form", border=False):
        key = session.synced(f"{place}-paste", "", take)
        st.text_area("Or paste cells from a spreadsheet", height=110, key=key)
        st.form_submit_button("Read the pasted cells")


def _take(workspace: Workspace, place: str, kept: bool, given: UploadedFile | str | None) -> None:
    if isinstance(given, UploadedFile):
        file = File(given.name, given.getvalue())
        internals.free_upload(given)
    else:
        file = File("", (given or "").encode(errors="replace"))
    file = shared_tables.one_copy(file)
    if kept:
        workspace.files[place] = file
    _read(workspace, place, file)
    session.unsync(f"{place}-file")
    session.unsync(f"{place}-paste")


def _read(workspace: Workspace, place: str, file: File) -> None:
    upload = workspace.states.of(_Uploads)[place] = shared_tables.upload_of(file)
    for name, value in workspace.read_as.get(place, {}).items():
        if name in upload.choices:
            upload.choose(name, value)


def _choose(workspace: Workspace, place: str, name: str, value: Any) -> None:
    if upload := workspace.states.of(_Uploads).get(place):
        upload.choose(name, value)
        workspace.read_as[place] = dict(upload.choices)


def _heading(workspace: Workspace, place: str, upload: "Upload") -> None:
    title = Html("<b>{}</b>").format(upload.name or _PASTED)
    if reading := upload.reading:
        rows, columns = len(reading.table), len(reading.table.names)
        title += f": {words.counted(rows, 'row')}, {words.counted(columns, 'column')}"
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        text.show(markup.paragraph(title))
        st.button("Choose another", f"{place}-release", on_click=partial(release, workspace, place))
    if len(upload.sheets) > 1 or (upload.is_workbook and not upload.sheets):
        sheet = reading.table.source.sheet if reading else upload.choices["sheet"]
        change = partial(_choose, workspace, place, "sheet")
        st.selectbox(
            "Sheet",
            upload.sheets,
            upload.sheets.index(sheet) if sheet in upload.sheets else None,
            accept_new_options=not upload.sheets,
            placeholder="Choose a sheet" if upload.sheets else "Type the name of another sheet",
            key=session.synced(f"{place}-sheet", sheet, change),
        )


def _how_read(workspace: Workspace, place: str, upload: "Upload", asks: bool) -> None:
    from mlcore.formats.upload import how_read

    reading, few = upload.reading, asks and len(upload.doubtful_decimals) <= _MARKS_SHOWN
    stuck = bool(upload.problem) and not (reading and (few or not asks))
    with st.container(key=f"{place}-problem", gap="xsmall"):
        if stuck:
            text.show(markup.note(upload.problem, "warning" if reading else "error"))
        elif few:
            _marks(workspace, place, upload)
    title = f"Read as {how_read(reading)}." if reading else ""
    with st.container(key=f"{place}-reading"):
        if not upload.options:
            text.show(markup.paragraph(title, "quiet"))
            return
        title = f"{title} Change" if reading else "Change how it is read"
        overruled = any(upload.chosen(name) != "Automatic" for name in upload.options)
        with st.expander(title, expanded=overruled or stuck, type="compact"):
            with st.container(horizontal=True, gap="xsmall"):
                for name in upload.options:
                    _choice(workspace, place, upload, name)
            if not few:
                _marks(workspace, place, upload)


def _choice(workspace: Workspace, place: str, upload: "Upload", name: str) -> None:
    values, shown = upload.options[name], upload.chosen(name)
    key = session.synced(
        f"{place}-{name}", shown, lambda title: _choose(workspace, place, name, values[title])
    )
    st.selectbox(_TITLES[name], list(values), list(values).index(shown), filter_mode=None, key=key)


def _marks(workspace: Workspace, place: str, upload: "Upload") -> None:
    """A choice of decimal mark for each doubtful column, beside the cell that raised the doubt."""
    from mlcore.data.tables import DECIMALS

    def change(column: str, mark: str | None) -> None:
        if mark:
            _choose(workspace, place, "decimal", upload.with_mark(column, mark))

    for at, (column, why) in enumerate(upload.doubtful_decimals.items()):
        mark = upload.marks.get(column)
        with text.beside(markup.note(why, "info" if mark else "warning")):
            st.segmented_control(
                f"Decimal mark of {text.label(column)}",
                list(DECIMALS),
                default=mark,
                required=True,
                format_func=DECIMALS.__getitem__,
                label_visibility="collapsed",
                key=session.synced(f"{place}-mark{at}", mark, partial(change, column)),
            )


def notes_box(notes: list[str]) -> Html:
    """What the reader noticed, in a box that scrolls if there is much."""
    lines = Html("<br>").join(filter(None, dict.fromkeys(notes)))
    box = Html('<div class="remarks" tabindex="0" role="region" aria-label="Remarks">{}</div>')
    return box.format(markup.note(lines)) if lines else lines
