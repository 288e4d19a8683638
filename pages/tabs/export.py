"""The Code tab: a script that reproduces the scene."""

from functools import partial

import streamlit as st

from mlcore.analysis import code_notes
from mlcore.analysis.code_model import Library
from mlcore.analysis.export import DATA_FILE, Export
from mlcore.figures import markup
from mlcore.scene.fitted import fit_key
from pages.runtime.workspace import Workspace
from pages.tabs import scores
from pages.tabs.run_commands import SCRIPT_FILE, commands
from pages.widgets import downloads, text
from pages.widgets.form import Form

_LIBRARIES: dict[Library, str] = {"sklearn": "scikit-learn", "mlcore": "mlcore"}


def show(workspace: Workspace) -> None:
    scene, fitted = workspace.scene, workspace.fitted()
    library: Library = workspace.state.get("library", "sklearn")
    export, notes = Export(scene, fitted), []
    if library == "sklearn":
        scored = partial(code_notes.score_notes, scene, fitted)
        notes = code_notes.query_notes(scene, fitted) + workspace.memo(
            "notes", fit_key(scene), scored
        )
    script = export.script(library, notes)
    says = "This script prints the answer at ★ and the scores."
    text.show(markup.heading("Get the code"), markup.paragraph(says, "quiet"))
    with st.container(horizontal=True, vertical_alignment="center"):
        st.segmented_control(
            "Library",
            list(_LIBRARIES),
            default=library,
            required=True,
            format_func=_LIBRARIES.__getitem__,
            label_visibility="collapsed",
            key=Form.of(workspace).key(
                "library", library, lambda to: workspace.state.update(library=to)
            ),
        )
        downloads.button("Download script", lambda: script, SCRIPT_FILE)
        if not export.inline:
            downloads.button("Download data", export.csv, DATA_FILE)
    text.show(scores.finished_note(workspace), *(markup.note(note, "warning") for note in notes))
    saved = "the script" if export.inline else "the script and the data"
    text.show(markup.paragraph(f"Download {saved}. In a terminal in that folder, run:", "quiet"))
    st.code("\n".join(commands(library)), None, wrap_lines=True)
    st.code(script, "python", height=max(200, 330 - 70 * len(notes)))
