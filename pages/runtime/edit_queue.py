"""Letters from the browser. Each is numbered, resent until acknowledged, and acted on once.

A component's value only ever holds its latest setting, so quick clicks would otherwise be lost.
"""

from dataclasses import dataclass, field
from typing import Any

from pydantic import BaseModel, Field, ValidationError

from pages.runtime import actions, address, backup, component, local_storage, session
from pages.runtime.workspace import Workspace

KEY = "mail"
MAX_LETTERS = 200  # in one delivery


class _Letter(BaseModel):
    n: int
    kind: str
    workspace: str = ""
    stroke: str | None = None
    body: dict[str, Any] = {}


class _Delivery(BaseModel):
    epoch: str
    letters: list[_Letter] = Field(max_length=MAX_LETTERS)
    stored: int = 0  # The last run whose news the browser has taken.
    refused: bool = False  # Its storage is full or blocked.


class _Content(BaseModel):
    id: str
    data: str | None


@dataclass
class _Box:
    read: int = 0
    waiting: list[_Letter] = field(default_factory=list)  # For workspaces that are not ready yet.


def _box() -> _Box:
    box: _Box = session.visit().state.setdefault("mail", _Box())
    return box


def acknowledged() -> int:
    """The number of the last letter read."""
    return _box().read


def receive() -> None:
    """Act on the letters that are new."""
    visit, box = session.visit(), _box()
    try:
        delivery = _Delivery.model_validate(session.value(KEY, {}).get("delivery"))
    except ValidationError:
        return
    if delivery.epoch != visit.epoch:  # Meant for a visit that has ended.
        return
    backup.current().confirm(delivery.stored, delivery.refused)
    for letter in delivery.letters:
        if letter.n > box.read:
            try:
                _read(letter, box)
            except ValidationError:
                pass
            except Exception:
                box.read = letter.n
                raise
            box.read = letter.n


def hand_over(workspace: Workspace) -> None:
    """Apply the edits that came for this workspace."""
    address.catch_up(workspace)
    if workspace.awaited:
        return
    box = _box()
    for letter in [letter for letter in box.waiting if letter.workspace == workspace.name]:
        box.waiting.remove(letter)
        actions.perform(workspace, letter.kind, letter.body, letter.stroke)


def hand_over_all() -> None:
    for workspace in list(session.visit().workspaces.values()):
        hand_over(workspace)


def reply() -> None:
    """Mount the part that sends the letters and minds the address bar."""
    visit = session.visit()
    told = backup.current().instructions() | address.instructions()
    message = component.encode(
        "keeper", epoch=visit.epoch, ack=acknowledged(), run=visit.runs, **told
    )
    component.mount(message, KEY)


def _read(letter: _Letter, box: _Box) -> None:
    if letter.kind == "resume":
        address.resume(backup.Resume.model_validate(letter.body))
    elif letter.kind == "content":
        content = _Content.model_validate(letter.body)
        backup.current().receive(content.id, content.data)
    elif letter.kind == "erased":
        backup.current().drop_tables()
    elif letter.kind == "locker":
        local_storage.receive(letter.body)
    else:
        box.waiting = [*box.waiting[1 - 5 * MAX_LETTERS :], letter]
