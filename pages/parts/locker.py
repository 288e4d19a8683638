"""Texts that stay in the visitor's browser, across reloads, tabs and server restarts."""

from dataclasses import dataclass, field
from typing import Any

from pydantic import BaseModel

from pages.parts import address, component, session


class _Report(BaseModel):
    items: dict[str, str]


@dataclass
class _Locker:
    items: dict[str, str] | None = None
    changed: dict[str, str] = field(default_factory=dict)
    wipes: int = 0


def _locker() -> _Locker:
    locker: _Locker = session.visit().state.setdefault("locker", _Locker())
    return locker


def contents() -> dict[str, str] | None:
    """What the browser holds, or None until it has answered. It may be damaged or forged."""
    return _locker().items


def receive(body: dict[str, Any]) -> None:
    locker = _locker()
    locker.items = _Report.model_validate(body).items | locker.changed


def put(name: str, text: str) -> None:
    """Keep a text. Only names that were put are written, so two tabs can each keep their own."""
    locker = _locker()
    if locker.items is not None and locker.items.get(name) != text:
        locker.items[name] = locker.changed[name] = text


def wipe() -> None:
    """Empty everything that the playground keeps in this browser, and on the server for it."""
    locker = _locker()
    locker.items, locker.changed, locker.wipes = {}, {}, locker.wipes + 1
    address.forget_scenes()


def mount() -> None:
    """Call this on every rerun of a page that uses the locker, after the last `put`."""
    locker = _locker()
    message = component.encode(
        "locker",
        epoch=session.visit().epoch,
        asks=locker.items is None,
        items=locker.changed,
        wipes=locker.wipes,
    )
    component.mount(message, "locker")
