"""The Code tab: a script that reproduces the scene."""

import streamlit as st

from mlcore import words
from mlcore.analysis.export import Export
from mlcore.analysis.model_code import Flavour
from mlcore.errors import quoted
from mlcore.figures import markup
from mlcore.figures.blocks import finished_note
from pages.runtime.workspace import Workspace
from pages.tabs.run_commands import SCRIPT_FILE, commands
from pages.widgets import downloads, text
from pages.widgets.form import Form

_LIBRARIES: dict[Flavour, str] = {"sklearn": "scikit-learn", "mlcore": "mlcore"}
_STARTS = ("From your own file", "From a clean copy")


def show(workspace: Workspace) -> None:
    scene, fitted = workspace.scene, workspace.fitted()
    form = Form.of(workspace)
    flavour, key = form.remembered("library", scene.spec.flavours)
    start, start_key = form.remembered("start from", _STARTS)
    export = Export(scene, fitted, flavour, from_copy=start == _STARTS[1])
    script, notes = export.text(), export.notes
    says = "This script prints the answer at ★ and the scores."
    text.show(markup.heading("Get the code"), markup.paragraph(says, "quiet"))
    with st.container(horizontal=True, vertical_alignment="center"):
        if len(scene.spec.flavours) > 1:
            st.segmented_control(
                "Library",
                scene.spec.flavours,
                default=flavour,
                required=True,
                format_func=_LIBRARIES.__getitem__,
                label_visibility="collapsed",
                key=key,
            )
        downloads.button("Download script", lambda: script, SCRIPT_FILE)
        for each in export.downloads:
            downloads.button(f"Download {each.what}", each.content, each.name)
    if export.obstacle:
        says = f"{export.obstacle}, so the script starts from a clean copy of the table."
        text.show(markup.note(says))
    elif fitted.samples.table is not None:
        st.radio(
            "Start from",
            _STARTS,
            _STARTS.index(start),
            key=start_key,
            horizontal=True,
            label_visibility="collapsed",
        )
    text.show(finished_note(scene, fitted), *(markup.note(note, "warning") for note in notes))
    saved = words.listed(["the script", *(f"the {each.what}" for each in export.downloads)])
    if export.own_file:
        saved += f" to the folder of {quoted(export.own_file, 200)}"
    text.show(markup.paragraph(f"Download {saved}. In a terminal in that folder, run:", "quiet"))
    st.code("\n".join(commands(export.libraries)), None, wrap_lines=True)
    st.code(script, "python", height=max(200, 330 - 70 * len(notes)))
