"""What the sample table holds besides the scene, and what each edit in it does to a desk."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from mlcore.errors import InputError
from mlcore.scene import sources
from mlcore.scene.settings import Scene
from mlcore.scene.sheet import Draft, Sheet
from mlcore.scene.table_edits import TABLE_EDITS, RestoreDrafts, TableEdit, TypeCell, UndoInTable
from pages.parts.desk import Desk

MAX_DRAFT_STEPS = 20


@dataclass
class TableState:
    edits: int = 0  # How many this visit has had. Before the first, the browser has the drafts.
    table: tuple[str, ...] = ()  # Where the drafts were typed.
    drafts: Sequence[Draft] = ()
    # The rest holds only while the samples have this digest.
    digest: str = ""
    earlier_drafts: list[Sequence[Draft]] = field(default_factory=list)
    said: str = ""
    refused: bool = False
    # The digest and drafts on the other side of the last paste or deletion, for Undo and Redo.
    other_side: tuple[str, Sequence[Draft]] | None = None

    def drafts_for(self, scene: Scene) -> Sequence[Draft]:
        return self.drafts if self.table == table_of(scene) else ()


def table_of(scene: Scene) -> tuple[str, ...]:
    """Typing belongs to one kind of data, with one header."""
    samples = sources.samples_of(scene)
    return scene.data, *samples.names, samples.target


def state_of(desk: Desk) -> TableState:
    state: TableState = desk.state.setdefault("table", TableState())
    digest = sources.samples_of(desk.scene).digest
    if state.digest != digest:
        other_side, state.other_side = state.other_side, None
        if other_side and other_side[0] == digest:
            state.drafts, state.other_side = other_side[1], (state.digest, state.drafts)
        state.digest, state.earlier_drafts, state.said = digest, [], ""
    return state


def perform(desk: Desk, kind: str, body: dict[str, Any]) -> None:
    state = state_of(desk)
    state.edits += 1
    try:
        edit = TABLE_EDITS[kind].of(body)
        if state.edits == 1:
            state.table, state.drafts = edit.table, edit.drafts
        said, refused = _apply(desk, state, edit), False
    except InputError as error:
        said, refused = str(error), True
    state = state_of(desk)
    state.said, state.refused = said, refused


def _apply(desk: Desk, state: TableState, edit: TableEdit) -> str:
    if isinstance(edit, RestoreDrafts):
        return state.said
    if isinstance(edit, UndoInTable):
        if state.earlier_drafts:
            state.drafts = state.earlier_drafts.pop()
        else:
            desk.undo()
        return ""
    if edit.table != table_of(desk.scene):
        raise InputError("The data changed before your last edit arrived, so it was not made.")
    before = state.drafts_for(desk.scene)
    sheet = Sheet(desk.scene, before)
    changes, said = edit.changes(sheet)
    scene, state.drafts = sheet.edited(changes)
    state.table, state.other_side = edit.table, None
    desk.open(scene)
    if state_of(desk).digest == sheet.samples.digest:
        if list(before) != state.drafts:
            state.earlier_drafts = [*state.earlier_drafts, before][-MAX_DRAFT_STEPS:]
    elif not isinstance(edit, TypeCell):
        state.other_side = sheet.samples.digest, before
    return said
