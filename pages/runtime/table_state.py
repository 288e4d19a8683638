"""What the sample table holds besides the scene, and what each edit in it does to a workspace."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from mlcore.errors import InputError
from mlcore.scene import sources
from mlcore.scene.edits import header_of
from mlcore.scene.scene import Scene
from mlcore.scene.table.edits import TABLE_EDITS, RestoreDrafts, TableEdit
from mlcore.scene.table.sheet import Draft, Sheet
from pages.runtime.workspace import Workspace

MAX_DRAFT_STEPS = 20


@dataclass(frozen=True)
class DraftStep:
    """The drafts that Undo or Redo brings back, once `top` is the next scene it would go to."""

    top: Scene | None
    with_scene: bool  # Whether the same edit changed the scene too.
    table: tuple[str, ...]
    drafts: Sequence[Draft]


# The past or the future, of the drafts and of the scene.
Side = tuple[list[DraftStep], list[Scene]]


@dataclass
class TableState:
    edits: int = 0  # How many this visit has had. Before the first, the browser has the drafts.
    table: tuple[str, ...] = ()  # Where the drafts were typed.
    drafts: Sequence[Draft] = ()
    past: list[DraftStep] = field(default_factory=list)
    future: list[DraftStep] = field(default_factory=list)
    # The rest holds only while the samples have this digest.
    digest: str = ""
    said: str = ""
    refused: bool = False

    def drafts_for(self, scene: Scene) -> Sequence[Draft]:
        return self.drafts if self.table == table_of(scene) else ()


def table_of(scene: Scene) -> tuple[str, ...]:
    """Typing belongs to one kind of data, with one header."""
    return scene.data, *header_of(sources.samples_of(scene))


def state_of(workspace: Workspace) -> TableState:
    state = workspace.states.of(TableState)
    digest = sources.samples_of(workspace.scene).digest
    if state.digest != digest:
        state.digest, state.said = digest, ""
    return state


def can_undo(workspace: Workspace) -> bool:
    scenes = workspace.history.past
    return bool(scenes) or _is_next(state_of(workspace).past, scenes)


def can_redo(workspace: Workspace) -> bool:
    scenes = workspace.history.future
    return bool(scenes) or _is_next(state_of(workspace).future, scenes)


def undo(workspace: Workspace) -> None:
    """Take back the last change, whether to the scene, the drafts or both."""
    state, history = state_of(workspace), workspace.history
    _move_step(state, workspace.undo, (state.past, history.past), (state.future, history.future))


def redo(workspace: Workspace) -> None:
    state, history = state_of(workspace), workspace.history
    _move_step(state, workspace.redo, (state.future, history.future), (state.past, history.past))


def perform(workspace: Workspace, kind: str, body: dict[str, Any]) -> None:
    state = state_of(workspace)
    state.edits += 1
    try:
        edit = TABLE_EDITS[kind].of(body)
        if state.edits == 1:
            state.table, state.drafts = edit.table, edit.drafts
        said, refused = _apply(workspace, state, edit), False
    except InputError as error:
        said, refused = str(error), True
    state = state_of(workspace)
    state.said, state.refused = said, refused


def _apply(workspace: Workspace, state: TableState, edit: TableEdit) -> str:
    if isinstance(edit, RestoreDrafts):
        return state.said
    if edit.table != table_of(workspace.scene):
        raise InputError("The data changed before your last edit arrived, so it was not made.")
    sheet = Sheet(workspace.scene, state.drafts_for(workspace.scene))
    changes, said = edit.changes(sheet)
    scene, drafts = sheet.edited(changes)
    with_scene = scene is not workspace.scene
    workspace.open(scene)
    if drafts != list(state.drafts_for(scene)):
        step = DraftStep(_top(workspace.history.past), with_scene, state.table, state.drafts)
        state.past, state.future = [*state.past, step][-MAX_DRAFT_STEPS:], []
        state.table, state.drafts = edit.table, drafts
    return said


def _move_step(
    state: TableState, move_scene: Callable[[], None], source: Side, other: Side
) -> None:
    if not _is_next(*source):
        move_scene()
        return
    (steps, _), (opposite_steps, opposite_scenes) = source, other
    step = steps.pop()
    if step.with_scene:
        move_scene()
    reverse = DraftStep(_top(opposite_scenes), step.with_scene, state.table, state.drafts)
    opposite_steps.append(reverse)
    state.table, state.drafts, state.said = step.table, step.drafts, ""
    state.edits += 1


def _is_next(steps: list[DraftStep], scenes: list[Scene]) -> bool:
    return bool(steps) and steps[-1].top is _top(scenes)


def _top(scenes: list[Scene]) -> Scene | None:
    return scenes[-1] if scenes else None
