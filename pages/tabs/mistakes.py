"""The test rows of a table that the model gets wrong with most confidence."""

from functools import partial

from mlcore.analysis.rows import confident_mistakes
from mlcore.figures import rows
from mlcore.figures.blocks import finished_note
from pages.runtime.workspace import Workspace
from pages.widgets import text


def show(workspace: Workspace) -> None:
    scene, fitted = workspace.scene, workspace.fitted()
    mistakes = fitted.memo("mistakes", (), partial(confident_mistakes, fitted))
    text.show(finished_note(scene, fitted), rows.mistakes_table(scene, fitted, mistakes))
