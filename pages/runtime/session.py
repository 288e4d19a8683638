"""All that the server holds for one browser tab. No other module touches session state.

Streamlit stops a rerun at any call into it when newer input arrives, and then never repeats a
callback. So input is not taken in callbacks: each rerun starts by comparing every widget with what
it last showed, which is safe to repeat. Reading the visit or a widget's value is no such call, so
a change that needs only those is never left half made.
"""

import secrets
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from mlcore.scene.scene import Scene
from pages.runtime import internals
from pages.runtime.states import States
from pages.runtime.workspace import Workspace


@dataclass
class _Widget:
    key: str
    shown: Any
    change: Callable[[Any], None]


@dataclass
class Visit:
    id: str = field(default_factory=lambda: secrets.token_hex(8))  # Tells a new visit apart.
    busy: threading.Lock = field(default_factory=threading.Lock)
    is_queued: bool = False  # Its rerun waits for a turn, and has not begun on the page.
    runs: int = 0
    page: str | None = None
    pages: dict[str, Any] = field(default_factory=dict)  # Each `st.Page`, by its path.
    workspaces: dict[str, Workspace] = field(default_factory=dict)
    states: States = field(default_factory=States)
    widgets: dict[str, _Widget] = field(default_factory=dict)
    keys_made: int = 0
    toast: str = ""  # Our own words, for the next rerun to show.
    # What each page still does in the reruns of other pages.
    meanwhile: dict[str, Callable[[], None]] = field(default_factory=dict)

    def workspace(self, name: str, start: Callable[[], Scene]) -> Workspace:
        if name not in self.workspaces:
            self.workspaces[name] = Workspace(name, start())
        return self.workspaces[name]

    def erase(self) -> None:
        """Empty everything in place, since Streamlit may still hold a callback that leads here."""
        for holder in (*self.workspaces.values(), *self.states, self):
            vars(holder).clear()


visits: dict[internals.Session, Visit] = {}  # Until `lifespan.py` closes them.


def visit() -> Visit:
    current: Visit | None = value("visit")
    if current is None:
        current = Visit()
        st.session_state["visit"] = visits[internals.Session()] = current
    return current


def value(key: str, default: Any = None) -> Any:
    """What the widget with this key holds."""
    return internals.read_state(key, default)


def stop_for_newer_input() -> None:
    """End this rerun here, if the user has done something since it began."""
    st.session_state.get("visit")


def synced(name: str, shown: Any, change: Callable[[Any], None]) -> str:
    """The key for a widget that starts at `shown`, and calls `change` with what the user sets.

    When the value changes from elsewhere, the widget gets a new key. The old value, which a slow
    browser may still be sending, then cannot pass for the user's.
    """
    current = visit()
    widget = current.widgets.get(name)
    if widget is None or widget.shown != shown:
        current.keys_made += 1
        key = f"{name}-{current.id}-{current.keys_made}"
        widget = current.widgets[name] = _Widget(key, shown, change)
    widget.change = change
    return widget.key


def unsync(name: str) -> None:
    """Stop listening to a widget."""
    visit().widgets.pop(name, None)


def take_last_value(key: str, value: Any) -> None:
    """Pass on what a synced widget held as it left the page, which Streamlit does not send."""
    for name, widget in list(visit().widgets.items()):
        if widget.key == key and widget.shown != value:
            unsync(name)
            widget.change(value)


def collect() -> None:
    """Pass on whatever the user has changed in a synced widget."""
    for widget in list(visit().widgets.values()):
        if (now := value(widget.key, widget.shown)) != widget.shown:
            widget.shown = now
            widget.change(now)
