"""What an action in the browser, such as a stroke on the plot, does to a desk."""

from typing import Any

from mlcore.errors import InputError
from mlcore.scene.edits import EDITS
from mlcore.scene.table_edits import TABLE_EDITS
from pages.parts import table_state
from pages.parts.desk import Desk


def perform(desk: Desk, kind: str, body: dict[str, Any], stroke: str | None) -> None:
    if kind == "Undo":
        table_state.undo(desk)
    elif kind == "Redo":
        table_state.redo(desk)
    elif kind in TABLE_EDITS and desk.drawable:
        table_state.perform(desk, kind, body)
    elif kind in (EDITS if desk.drawable else ("Set", "Query", "Fit")):
        try:
            desk.apply(EDITS[kind].of(body), stroke)
        except InputError as error:
            desk.notice = str(error)
