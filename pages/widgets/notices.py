"""Why an edit was refused, or what it replaced. It is said where the user acted."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import streamlit as st

from mlcore.figures import markup
from pages.runtime import guard
from pages.runtime.workspace import Workspace
from pages.widgets import text


@dataclass
class _Places:
    drawing: str = ""  # The group whose controls are being drawn.
    acted: str = ""  # The group of the control that was last used,
    notice: str = ""  # and the notice that this brought.


@contextmanager
def group(workspace: Workspace, name: str) -> Iterator[None]:
    """A group of controls. A notice that one of them causes appears at its foot."""
    places = workspace.states.of(_Places)
    with st.container(key=f"{name}-group", gap="xsmall"):
        places.drawing = name
        try:
            with guard.contained():
                yield
        finally:
            places.drawing = ""
        if says := notice_for(workspace, name):
            with st.container(key=f"notice-{name}"):
                text.show(markup.note(says, "warning"))


def placed(workspace: Workspace, change: Callable[[Any], None]) -> Callable[[Any], None]:
    """`change`, for a control of the group that is being drawn."""
    places = workspace.states.of(_Places)
    name = places.drawing

    def act(value: Any) -> None:
        before = workspace.notice
        change(value)
        if workspace.notice is not before:
            places.acted, places.notice = name, workspace.notice

    return act


def notice_for(workspace: Workspace, name: str = "") -> str:
    """What this group has to say. With no name, what is to be said beside the plot."""
    places = workspace.states.of(_Places)
    place = places.acted if places.notice is workspace.notice else ""
    return workspace.notice if place == name else ""
