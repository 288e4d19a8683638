"""Pieces of layout that pages share: messages about the scene, lazy tabs, and dialogs."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import streamlit as st

from mlcore.figures import markup
from pages.runtime import backup, edit_queue, guard, session
from pages.runtime.workspace import Workspace
from pages.widgets import text

Part = Callable[[Workspace], None]
_NOT_STORED = (
    "This browser's storage is full or blocked, so a reload would lose these samples. "
    "To keep them, press Share and then Save scene."
)


def ready(workspace: Workspace) -> bool:
    """Show what is wrong with the link, if anything. False while saved work is on its way."""
    edit_queue.apply(workspace)
    with st.container(key=f"link-fault-{workspace.name}"):
        if workspace.link_fault:
            text.show(markup.note(workspace.link_fault, "error"))
        if workspace.awaited:
            text.show(markup.note("Fetching your work from this browser…"))
    return not workspace.awaited


def notice(workspace: Workspace) -> None:
    """Why the last edit was refused. It has a place even when empty, so nothing is remounted."""
    with st.container(key="notice"):
        if workspace.notice:
            text.show(markup.note(workspace.notice, "warning"))
        if backup.current().would_lose(workspace):
            text.show(markup.note(_NOT_STORED, "error"))


def tabs(workspace: Workspace, parts: Mapping[str, Part], titles: Mapping[str, str]) -> None:
    """Tabs by their names. Only the open one computes anything."""
    names = {titles[name]: name for name in parts if workspace.scene.shows(f"tab-{name}")}
    if not names:
        return

    def change(title: str) -> None:
        workspace.set(tab=names.get(title, workspace.scene.tab))

    labels = list(names)
    shown = next((title for title in labels if names[title] == workspace.scene.tab), labels[0])
    key = session.synced(f"{workspace.name}-tab", shown, change)
    containers = st.tabs(labels, default=shown, key=key, on_change="rerun")
    with containers[labels.index(shown)], guard.contained():
        parts[names[shown]](workspace)


def dialog_button(
    workspace: Workspace, title: str, body: Part, label: str | None = None, **more: Any
) -> None:
    """A button that opens a dialog, which stays until it is dismissed or `close_dialog` is called.

    A plain widget in `body` reruns the dialog alone.
    """

    def framed() -> None:
        with guard.watched("dialog-progress"), guard.contained():
            session.collect()
            body(workspace)

    st.button(label or title, on_click=partial(setattr, workspace, "dialog", title), **more)
    if workspace.dialog == title:
        dismiss = partial(setattr, workspace, "dialog", "")
        st.dialog(title, width="medium", on_dismiss=dismiss)(framed)()


def close_dialog(workspace: Workspace) -> None:
    """Close the dialog, and redraw the whole page."""
    workspace.dialog = ""
    st.rerun()
