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
    epoch: str
    number: int
    seen: dict[str, str] = {}  # What was in storage when this tab last read or wrote it.
    unsaved: dict[str, str] = {}  # This tab's texts that are not in storage yet.
    news: dict[str, str] = {}  # What other tabs have stored since.
    refused: bool = False


@dataclass
class _Locker:
    opening: dict[str, str] | None = None
    changed: dict[str, str] = field(default_factory=dict)
    report: _Report | None = None
    merged: int = 0  # The number of the last report whose news has been merged.
    wiped: bool = False


def _locker() -> _Locker:
    locker: _Locker = session.visit().state.setdefault("locker", _Locker())
    return locker


def opening() -> dict[str, str] | None:
    """The tab's texts as this visit began, or None until it answers. They may be damaged."""
    return _locker().opening


def is_refused() -> bool:
    """Is the browser's storage full or blocked? The texts then last only as long as the page."""
    report = _locker().report
    return report is not None and report.refused


def receive(body: dict[str, Any]) -> None:
    locker, report = _locker(), _Report.model_validate(body)
    if report.epoch != session.visit().epoch or locker.wiped:
        return
    if locker.opening is None:
        locker.opening, locker.changed = report.seen | report.unsaved, dict(report.unsaved)
    locker.report = report


def catch_up(merge: Callable[[str, str | None, str], None]) -> None:
    """Call `merge(name, text before, text now)` for each text that another tab has changed.

    It should `put` the result, and be safe to repeat, since a newer rerun can interrupt it.
    """
    locker = _locker()
    if locker.report and locker.report.number != locker.merged:
        for name, text in locker.report.news.items():
            merge(name, locker.report.seen.get(name), text)
        locker.merged = locker.report.number


def put(name: str, text: str) -> None:
    _locker().changed[name] = text


def wipe() -> None:
    """Empty everything that the playground keeps in this browser, and on the server for it."""
    session.visit().state["locker"] = _Locker(opening={}, wiped=True)
    address.forget_scenes()


def mount() -> None:
    """Call this on every rerun of a page that uses the locker, after the last `put`."""
    locker = _locker()
    message = component.encode(
        "locker",
        epoch=session.visit().epoch,
        merged=locker.merged,
        items=locker.changed,
        wiped=locker.wiped,
    )
    component.mount(message, "locker")
