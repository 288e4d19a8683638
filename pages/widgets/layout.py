"""Pieces of layout that pages share: the title, messages, lazy tabs, and dialogs."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import streamlit as st

from mlcore.figures import markup
from mlcore.figures.glossary import explained
from mlcore.figures.markup import Html
from pages.runtime import backup, edit_queue, guard, session
from pages.runtime.workspace import Workspace
from pages.widgets import notices, text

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


def intro(title: str, about: str = "", suggestion: str = "") -> None:
    """The page's title, what it shows, and what to try first."""
    with st.container(key="intro"):
        text.show(
            Html("<h1>{}</h1> ").format(title),
            markup.paragraph(explained(about), "about") if about else "",
            markup.paragraph(suggestion, "try") if suggestion else "",
        )


def notice(workspace: Workspace) -> None:
    """What no group of controls says. It has a place even when empty, so nothing is remounted."""
    with st.container(key="notice"):
        if says := notices.notice_for(workspace):
            text.show(markup.note(says, "warning"))
        if backup.current().would_lose(workspace):
            text.show(markup.note(_NOT_STORED, "error"))


class _LastOpen(dict[str, str]):
    """The tab that was last open in each group."""


def tabs(
    workspace: Workspace,
    groups: Mapping[str, Mapping[str, str]],
    show: Callable[[Workspace, str], None],
) -> None:
    """`groups` is as `mlcore.figures.tabs.grouped` gives. Only the open tab computes anything."""
    if not groups:
        return
    titles, last = list(groups), workspace.states.of(_LastOpen)
    title = next((each for each in titles if workspace.scene.tab in groups[each]), titles[0])
    inside = groups[title]
    name = last[title] = (
        workspace.scene.tab if workspace.scene.tab in inside else next(iter(inside))
    )

    def open_group(chosen: str) -> None:
        if names := groups.get(chosen):
            workspace.set(tab=last[chosen] if last.get(chosen) in names else next(iter(names)))

    key = session.synced(f"{workspace.name}-tab", title, open_group)
    containers = st.tabs(titles, default=title, key=key, on_change="rerun")
    with containers[titles.index(title)], guard.contained():
        if len(inside) > 1:
            _switch(workspace, title, inside, name)
        with st.container(key=f"tab-{name}"):
            show(workspace, name)


def _switch(workspace: Workspace, group: str, labels: Mapping[str, str], shown: str) -> None:
    def change(name: str | None) -> None:
        workspace.set(tab=name or shown)

    with st.container(key="tab-switch"):
        st.pills(
            group,
            list(labels),
            default=shown,
            required=True,
            format_func=labels.__getitem__,
            label_visibility="collapsed",
            key=session.synced(f"{workspace.name}-tab-inside", shown, change),
        )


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
