"""The Lessons page: the list, the lesson that the address names, or the draft's editor."""

from functools import partial

import streamlit as st

from mlcore import words
from mlcore.errors import InputError, quoted
from mlcore.figures import markup
from mlcore.figures.markup import Html
from mlcore.lessons.reading import MAX_BYTES, shipped, shipped_files, shipped_headings
from pages.lessons import editor, kept, player
from pages.lessons.player import go
from pages.widgets import text

_INTRO = (
    "A lesson is a few captioned scenes. Step through it with the arrow keys or the buttons, and "
    "try the controls at every step."
)
_BUILD = (
    "To build one, set up a scene on any model's page, press Share, and choose Add to a lesson."
)
_NO_FILE = "This address stands for a lesson that this tab does not hold. Open its file below."


def page() -> None:
    key = st.query_params.get("lesson", "").strip().lower()
    if key in shipped_files():
        player.show(key, shipped(key))
    elif kept.workspace().awaited:
        text.show(markup.paragraph("Fetching your lessons from this browser…", "quiet"))
    else:
        _screen(key)


def _screen(key: str) -> None:
    kept.exchange_draft()
    if key == kept.EDIT:
        editor.show()
    elif key in (kept.OPENED, kept.DRAFT):
        _play_own(key)
    else:
        _list(f"There is no lesson called {quoted(key)}. Choose one below." if key else "")


def _play_own(key: str) -> None:
    try:
        lesson = kept.lesson(key)
    except InputError:  # Only a draft is kept with faults, and its editor shows them.
        editor.show()
        return
    if lesson:
        player.show(key, lesson, kept.version(key))
    else:
        _list(_NO_FILE)


def _list(warning: str) -> None:
    with st.container(key="lessons"):
        text.show(
            Html("<h1>Lessons</h1>"),
            markup.note(warning, "warning") if warning else "",
            markup.paragraph(_INTRO),
        )
        with st.container(key="lesson-cards"):
            for key, (title, summary, steps) in shipped_headings().items():
                _card(key, title, summary, steps)
        text.show(markup.heading("Your own lessons"), markup.paragraph(_BUILD))
        with st.container(key="own-lesson-cards"):
            if (draft := kept.draft()).steps:
                _card(kept.EDIT, draft.title, "Your draft: edit or play it.", len(draft.steps))
            if opened := kept.lesson(kept.OPENED):
                _card(kept.OPENED, opened.title, "The file that you opened.", len(opened.steps))
        _open_file()


def _card(key: str, title: str, summary: str, steps: int) -> None:
    with st.container(key=f"lesson-card-{key}", gap=None):
        st.button(text.label(title) or "Untitled", f"lesson-{key}", on_click=partial(go, key))
        text.show(
            markup.paragraph(summary), markup.paragraph(words.counted(steps, "step"), "quiet")
        )


def _open_file() -> None:
    if file := st.file_uploader("Open a lesson file", max_upload_size=MAX_BYTES // 2**20):
        try:
            kept.keep_opened(file.name, file.getvalue())
        except InputError as error:
            lines = [f"{quoted(file.name)} cannot be opened.", *str(error).splitlines()]
            text.show(markup.note(Html("<br>").join(lines), "error"))
        else:
            go(kept.OPENED)
            st.rerun()
