"""Pieces of layout that pages share: messages about the scene, lazy tabs, and dialogs."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import streamlit as st

from mlcore.scene.settings import TABS
from pages.parts import backup, guard, mail, session, text
from pages.parts.desk import Desk

Part = Callable[[Desk], None]
_NOT_STORED = (
    "This browser's storage is full or blocked, so a reload would lose these samples. "
    "To keep them, press Share and then Save scene."
)


def ready(desk: Desk) -> bool:
    """Show what is wrong with the link, if anything. False while saved work is on its way."""
    mail.hand_over(desk)
    with st.container(key=f"link-fault-{desk.name}"):
        if desk.link_fault:
            text.show(text.note(desk.link_fault, "error"))
        if desk.awaited:
            text.show(text.note("Fetching your work from this browser…"))
    return not desk.awaited


def notice(desk: Desk) -> None:
    """Why the last edit was refused. It has a place even when empty, so nothing is remounted."""
    with st.container(key="notice"):
        if desk.notice:
            text.show(text.note(desk.notice, "warning"))
        if backup.current().would_lose(desk):
            text.show(text.note(_NOT_STORED, "error"))


def tabs(desk: Desk, parts: Mapping[str, Part], titles: Mapping[str, str] = {}) -> None:
    """Tabs by their names in `TABS`. Only the open one computes anything."""
    names = {
        titles.get(name, TABS[name]): name for name in parts if desk.scene.shows(f"tab-{name}")
    }
    if not names:
        return
    shown = next(
        (title for title, name in names.items() if name == desk.scene.tab), next(iter(names))
    )
    key = session.synced(
        f"{desk.name}-tab", shown, lambda title: desk.set(tab=names.get(title, desk.scene.tab))
    )
    for title, tab in zip(
        names, st.tabs(list(names), default=shown, key=key, on_change="rerun"), strict=True
    ):
        if title == shown:
            with tab, guard.contained():
                parts[names[title]](desk)


def dialog_button(
    desk: Desk, title: str, body: Part, label: str | None = None, **more: Any
) -> None:
    """A button that opens a dialog, which stays until it is dismissed or `close_dialog` is called.

    A plain widget in `body` reruns the dialog alone.
    """

    def framed() -> None:
        with guard.watched("dialog-progress"), guard.contained():
            session.collect()
            body(desk)

    st.button(label or title, on_click=partial(setattr, desk, "dialog", title), **more)
    if desk.dialog == title:
        st.dialog(title, width="medium", on_dismiss=partial(setattr, desk, "dialog", ""))(framed)()


def close_dialog(desk: Desk) -> None:
    """Close the dialog, and redraw the whole page."""
    desk.dialog = ""
    st.rerun()
