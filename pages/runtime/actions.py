"""What an action in the browser, such as a stroke on the plot, does to a workspace."""

from typing import Any

from mlcore.errors import InputError
from mlcore.scene.edits import EDITS
from mlcore.scene.table.edits import TABLE_EDITS
from pages.runtime import table_state
from pages.runtime.workspace import Workspace


def perform(workspace: Workspace, kind: str, body: dict[str, Any], stroke: str | None) -> None:
    if kind == "Undo":
        table_state.undo(workspace)
    elif kind == "Redo":
        table_state.redo(workspace)
    elif kind in TABLE_EDITS and workspace.drawable:
        table_state.perform(workspace, kind, body)
    elif kind in (EDITS if workspace.drawable else ("Set", "Query", "FitView")):
        try:
            workspace.apply(EDITS[kind].of(body), stroke)
        except InputError as error:
            workspace.notice = str(error)
