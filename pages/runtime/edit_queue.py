"""Actions from the browser. Each is numbered, resent until acknowledged, and acted on once.

A component's value only ever holds its latest setting, so quick clicks would otherwise be lost.
"""

from dataclasses import dataclass, field
from typing import Any

from pydantic import BaseModel, Field, ValidationError

from mlcore.errors import InputError
from mlcore.scene.curve_edits import from_plot
from mlcore.scene.edits import EDITS
from mlcore.scene.table.edits import TABLE_EDITS
from pages.runtime import address, backup, component, local_storage, session, table_state
from pages.runtime.workspace import Workspace

KEY = "sync"
MAX_ACTIONS = 200  # in one batch
MAX_WAITING = 5 * MAX_ACTIONS
_EDITS_WITHOUT_DRAWING = ("Set", "Query", "AskRow", "FitView")


class _Action(BaseModel):
    n: int
    kind: str
    workspace: str = ""
    stroke: str | None = None
    body: dict[str, Any] = {}


class _Batch(BaseModel):
    visit: str
    actions: list[_Action] = Field(max_length=MAX_ACTIONS)
    stored: int = 0  # The last run whose updates the browser has taken.
    refused: bool = False  # Its storage is full or blocked.


class _Content(BaseModel):
    id: str
    data: str | None


@dataclass
class _Queue:
    read: int = 0
    waiting: list[_Action] = field(default_factory=list)  # For workspaces that are not ready yet.
    pressed: list[str] = field(default_factory=list)


def _queue() -> _Queue:
    return session.visit().states.of(_Queue)


def acknowledged() -> int:
    """The number of the last action read."""
    return _queue().read


def take_presses(prefix: str = "") -> list[str]:
    """The `data-press` of each button in our own HTML that was pressed since the last call."""
    queue = _queue()
    taken = [what for what in queue.pressed if what.startswith(prefix)]
    queue.pressed = [what for what in queue.pressed if not what.startswith(prefix)]
    return taken


def receive() -> None:
    """Act on the actions that are new."""
    visit, queue = session.visit(), _queue()
    try:
        batch = _Batch.model_validate(session.value(KEY, {}).get("batch"))
    except ValidationError:
        return
    if batch.visit != visit.id:  # Meant for a visit that has ended.
        return
    backup.current().confirm(batch.stored, batch.refused)
    for action in batch.actions:
        if action.n > queue.read:
            try:
                _read(action, queue)
            except ValidationError:
                pass
            except Exception:  # Not `finally`: an action that a rerun interrupts is read again.
                queue.read = action.n
                raise
            queue.read = action.n


def apply(workspace: Workspace) -> None:
    """Apply the edits that came for this workspace."""
    address.catch_up(workspace)
    if workspace.awaited:
        return
    queue = _queue()
    for action in [action for action in queue.waiting if action.workspace == workspace.name]:
        queue.waiting.remove(action)
        _perform(workspace, action)


def apply_all() -> None:
    for workspace in list(session.visit().workspaces.values()):
        apply(workspace)


def reply() -> None:
    """Mount the part that sends the actions and updates the address bar."""
    visit = session.visit()
    instructions = backup.current().instructions() | address.instructions()
    message = component.encode(
        "sync", visit=visit.id, ack=acknowledged(), run=visit.runs, **instructions
    )
    component.mount(message, KEY)


def _perform(workspace: Workspace, action: _Action) -> None:
    kind = action.kind
    if kind == "Undo":
        table_state.undo(workspace)
    elif kind == "Redo":
        table_state.redo(workspace)
    elif kind == "frames":
        workspace.frames_wanted = str(action.body.get("stamp"))
    elif kind == "tile" and not _is_of_other_page(workspace):
        workspace.tile_pressed = action.body
    elif kind in TABLE_EDITS and workspace.drawable:
        table_state.perform(workspace, kind, action.body)
    elif kind in (EDITS if workspace.drawable else _EDITS_WITHOUT_DRAWING):
        try:
            workspace.apply(from_plot(EDITS[kind].of(action.body), workspace.scene), action.stroke)
        except InputError as error:
            workspace.notice = str(error)


def _is_of_other_page(workspace: Workspace) -> bool:
    """Does it belong to a page other than the one on screen?"""
    visit = session.visit()
    return workspace.name in visit.pages and workspace.name != visit.page


def _read(action: _Action, queue: _Queue) -> None:
    if action.kind == "resume":
        address.resume(backup.Resume.model_validate(action.body))
    elif action.kind == "content":
        content = _Content.model_validate(action.body)
        backup.current().receive(content.id, content.data)
    elif action.kind == "erased":
        backup.current().drop_tables()
    elif action.kind == "local_storage":
        local_storage.receive(action.body)
    elif action.kind == "press":
        queue.pressed = [*queue.pressed, str(action.body.get("what"))][-MAX_ACTIONS:]
    else:
        queue.waiting = [*queue.waiting, action][-MAX_WAITING:]
