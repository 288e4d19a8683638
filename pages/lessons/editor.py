"""The draft's page: edit, reorder and remove its steps, then play or download it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from mlcore.errors import InputError
from mlcore.families import FAMILIES
from mlcore.figures import markup
from mlcore.figures.markup import Html
from mlcore.formats import links
from mlcore.lessons.choices import control_titles
from mlcore.lessons.draft import Draft, Fields
from mlcore.lessons.lesson import MAX_CAPTION_LENGTH, MAX_TITLE_LENGTH
from pages.lessons import kept
from pages.lessons.player import go
from pages.runtime import session
from pages.widgets import downloads, text

HOLDS_TABLE = "The lesson's file holds your whole table, so anyone with the file can read it."
_KEPT = "The draft is kept in this browser. Download it to pass it on."
_IN_THE_TAB = "A draft with a table is kept only until this tab closes, so download it."
_EMPTY = "There are no steps yet. On a model's page, press Share, and choose Add to a lesson."


def show() -> None:
    draft = kept.draft()
    says = "" if draft.has_table else _KEPT if draft.steps else _EMPTY
    with st.container(key="lessons"):
        text.show(Html("<h1>Your lesson</h1>"), markup.paragraph(says))
        _buttons(draft)
        _notes(draft)
        name = session.synced("draft-title", draft.title, _rename)
        st.text_input("Title", draft.title, MAX_TITLE_LENGTH, name)
        for at, (key, step) in enumerate(draft.steps.items()):
            with st.container(border=True, gap="xsmall"):
                _order_buttons(key, step, at, len(draft.steps))
                _fields(key, step)


def _change(change: Callable[[Draft], Draft], undoable: bool = False) -> None:
    kept.keep_draft(change(kept.draft()), undoable)


def _rename(title: str) -> None:
    _change(lambda draft: replace(draft, title=title))


def _buttons(draft: Draft) -> None:
    before, empty = kept.draft_before(), not draft.steps
    with st.container(horizontal=True, gap="xsmall"):
        st.button("Play", on_click=partial(go, kept.DRAFT), type="primary", disabled=empty)
        downloads.button("Download", draft.write, "lesson.toml", disabled=empty)
        st.button("Remove all", on_click=partial(kept.keep_draft, Draft(), True), disabled=empty)
        st.button("Undo", on_click=partial(kept.keep_draft, before or draft), disabled=not before)
        st.button("All lessons", on_click=partial(go, None), type="tertiary")


def _notes(draft: Draft) -> None:
    with st.container(key="draft-notes"):
        if draft.has_table:
            text.show(markup.note(f"{HOLDS_TABLE} {_IN_THE_TAB}", "warning"))
        try:
            if draft.steps:
                kept.lesson(kept.DRAFT)
        except InputError as error:
            lines = ["Mend this before the lesson can be played.", *str(error).splitlines()]
            text.show(markup.note(Html("<br>").join(lines), "error"))


def _order_buttons(key: str, step: Fields, at: int, count: int) -> None:
    """Each is tied to its step and to its place, so a double click acts once."""
    page, _ = links.split_url(step["scene"])
    with st.container(horizontal=True, vertical_alignment="center", gap="small"):
        name = FAMILIES[page].title if page in FAMILIES else "Compare"
        text.show(markup.heading(f"Step {at + 1}: {name}"))
        for label, to in (("Up", at - 1), ("Down", at + 1)):
            move = partial(_change, partial(Draft.moved, key=key, to=to))
            off = to not in range(count)
            st.button(label, f"{label}-{key}-{at}", on_click=move, disabled=off, type="tertiary")
        remove = partial(_remove, key)
        st.button("Remove", f"remove-{key}", on_click=remove, type="tertiary")


def _remove(key: str) -> None:
    if key in kept.draft().steps:
        _change(lambda draft: draft.without(key), undoable=True)


def _fields(key: str, step: Fields) -> None:
    def synced(name: str, shown: Any) -> str:
        def edit(value: Any) -> None:
            _change(lambda draft: draft.with_fields(key, **{name: value}))

        return session.synced(f"draft-{key}-{name}", shown, edit)

    title, caption = step.get("title", ""), step["caption"]
    st.text_input("Heading", title, MAX_TITLE_LENGTH, synced("title", title))
    st.text_area("Caption", caption, 80, MAX_CAPTION_LENGTH, synced("caption", caption))
    titles = control_titles(links.split_url(step["scene"])[0])
    shown = [name for name in step.get("controls", ()) if name in titles]
    widget = synced("controls", shown)
    st.multiselect("Controls to show", titles, shown, titles.__getitem__, widget, select_all=False)
