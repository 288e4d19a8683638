"""The Code tab: a script that reproduces the scene."""

import streamlit as st

from mlcore.analysis.export import DATA_FILE, Export
from mlcore.analysis.model_code import Flavour
from mlcore.figures import markup
from mlcore.figures.blocks import finished_note
from pages.runtime.workspace import Workspace
from pages.tabs.run_commands import SCRIPT_FILE, commands
from pages.widgets import downloads, text
from pages.widgets.form import Form

_LIBRARIES: dict[Flavour, str] = {"sklearn": "scikit-learn", "mlcore": "mlcore"}


def show(workspace: Workspace) -> None:
    scene, fitted = workspace.scene, workspace.fitted()
    flavour, key = Form.of(workspace).remembered("library", scene.spec.flavours)
    export = Export(scene, fitted, flavour)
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
        if not export.inline:
            downloads.button("Download data", export.csv, DATA_FILE)
    text.show(finished_note(scene, fitted), *(markup.note(note, "warning") for note in notes))
    saved = "the script" if export.inline else "the script and the data"
    text.show(markup.paragraph(f"Download {saved}. In a terminal in that folder, run:", "quiet"))
    st.code("\n".join(commands(flavour)), None, wrap_lines=True)
    st.code(script, "python", height=max(200, 330 - 70 * len(notes)))
