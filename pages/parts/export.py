"""The Code tab: a script that reproduces the scene."""

from functools import partial

import streamlit as st

from mlcore.scene import code_notes
from mlcore.scene.code import DATA_FILE, Export
from mlcore.scene.code_model import Library
from mlcore.scene.fitted import fit_key
from pages.parts import downloads, scores, text
from pages.parts.controls import Form
from pages.parts.desk import Desk
from pages.parts.run_commands import SCRIPT_FILE, commands

_LIBRARIES: dict[Library, str] = {"sklearn": "scikit-learn", "mlcore": "mlcore"}


def show(desk: Desk) -> None:
    scene, fitted = desk.scene, desk.fitted()
    library: Library = desk.state.get("library", "sklearn")
    export, notes = Export(scene, fitted), []
    if library == "sklearn":
        scored = partial(code_notes.score_notes, scene, fitted)
        notes = code_notes.query_notes(scene, fitted) + desk.memo("notes", fit_key(scene), scored)
    script = export.script(library, notes)
    says = "This script prints the answer at ★ and the scores."
    text.show(text.heading("Get the code"), text.paragraph(says, "quiet"))
    with st.container(horizontal=True, vertical_alignment="center"):
        st.segmented_control(
            "Library",
            list(_LIBRARIES),
            default=library,
            required=True,
            format_func=_LIBRARIES.__getitem__,
            label_visibility="collapsed",
            key=Form.of(desk).key("library", library, lambda to: desk.state.update(library=to)),
        )
        downloads.button("Download script", lambda: script, SCRIPT_FILE)
        if not export.inline:
            downloads.button("Download data", export.csv, DATA_FILE)
    text.show(scores.finished_note(desk), *(text.note(note, "warning") for note in notes))
    saved = "the script" if export.inline else "the script and the data"
    text.show(text.paragraph(f"Download {saved}. In a terminal in that folder, run:", "quiet"))
    st.code("\n".join(commands(library)), None, wrap_lines=True)
    st.code(script, "python", height=max(200, 330 - 70 * len(notes)))
