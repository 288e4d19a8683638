"""Texts that stay in the visitor's browser, across reloads, tabs and server restarts.

The browser writes a text only over the one that this tab last saw. If another tab has changed it,
the browser reports both versions instead, and waits for them to be merged here.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from pydantic import BaseModel

from pages.runtime import address, component, session


class _Report(BaseModel):
    visit: str
    number: int
    seen: dict[str, str] = {}  # What was in storage when this tab last read or wrote it.
    unsaved: dict[str, str] = {}  # This tab's texts that are not in storage yet.
    updates: dict[str, str] = {}  # What other tabs have stored since.
    refused: bool = False


@dataclass
class _State:
    initial: dict[str, str] | None = None
    changed: dict[str, str] = field(default_factory=dict)
    report: _Report | None = None
    merged: int = 0  # The number of the last report whose updates have been merged.
    wiped: bool = False


def _state() -> _State:
    return session.visit().states.of(_State)


def initial() -> dict[str, str] | None:
    """The tab's texts as this visit began, or None until it answers. They may be damaged."""
    return _state().initial


def is_refused() -> bool:
    """Is the browser's storage full or blocked? The texts then last only as long as the page."""
    report = _state().report
    return report is not None and report.refused


def receive(body: dict[str, Any]) -> None:
    state, report = _state(), _Report.model_validate(body)
    if report.visit != session.visit().id or state.wiped:
        return
    if state.initial is None:
        state.initial, state.changed = report.seen | report.unsaved, dict(report.unsaved)
    state.report = report


def catch_up(merge: Callable[[str, str | None, str], None]) -> None:
    """Call `merge(name, text before, text now)` for each text that another tab has changed.

    It should `put` the result, and be safe to repeat, since a newer rerun can interrupt it.
    """
    state = _state()
    if state.report and state.report.number != state.merged:
        for name, text in state.report.updates.items():
            merge(name, state.report.seen.get(name), text)
        state.merged = state.report.number


def merges() -> int:
    """A number that changes whenever `catch_up` has taken something in."""
    return _state().merged


def adopt(name: str, before: str | None, text: str) -> None:
    """A `merge` that keeps whichever text was stored last."""
    put(name, text)
    if (first := _state().initial) is not None:
        first[name] = text


def names() -> set[str]:
    return {*(_state().initial or ()), *_state().changed}


def get(name: str) -> str:
    """The text as this tab knows it, or "" if there is none."""
    state = _state()
    return state.changed.get(name, (state.initial or {}).get(name, ""))


def put(name: str, text: str) -> None:
    _state().changed[name] = text


def wipe() -> None:
    """Empty everything that the playground keeps in this browser, and on the server for it."""
    session.visit().states.drop(_State)
    _state().initial, _state().wiped = {}, True
    address.forget_scenes()


def mount() -> None:
    """Call this on every rerun of a page that uses local storage, after the last `put`."""
    state = _state()
    message = component.encode(
        "local_storage",
        visit=session.visit().id,
        merged=state.merged,
        items=state.changed,
        wiped=state.wiped,
    )
    component.mount(message, "local_storage")
