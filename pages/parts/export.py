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

SCRIPT_FILE = "playground.py"
_LIBRARIES: dict[Library, str] = {"sklearn": "scikit-learn", "mlcore": "mlcore"}
_NEEDS: dict[Library, str] = {
    "sklearn": "It needs scikit-learn 1.6 or later.",
    "mlcore": "It needs mlcore, which is installed with the playground.",
}


def show(desk: Desk) -> None:
    scene, fitted = desk.scene, desk.fitted()
    library: Library = desk.state.get("library", "sklearn")
    export, notes = Export(scene, fitted), []
    if library == "sklearn":
        scored = partial(code_notes.score_notes, scene, fitted)
        notes = code_notes.query_notes(scene, fitted) + desk.memo("notes", fit_key(scene), scored)
    script = export.script(library, notes)
    says = f"This script prints the answer at ★ and the scores. {_NEEDS[library]}"
    says += "" if export.inline else " Download the data too, and run it from that folder."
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
    st.code(script, "python", height=max(240, 420 - 70 * len(notes)))
