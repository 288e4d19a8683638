"""Which features? A bar for each, which plots it. `static/importance.js` is the other half."""

from functools import partial

from mlcore.analysis.importance import importance
from mlcore.figures import markup
from mlcore.figures.blocks import finished_note
from mlcore.figures.glossary import explained
from mlcore.figures.importance import bars, meaning, verdict
from pages.runtime import component, edit_queue
from pages.runtime.workspace import Workspace
from pages.widgets import text

_CAUTION = explained(
    "Correlated features hide each other: shuffle one, and the model still has the other. The "
    "bars show what this model uses, not what causes the label."
)


def show(workspace: Workspace) -> None:
    scene, fitted = workspace.scene, workspace.fitted()
    found = fitted.memo("importance", (), partial(importance, scene, fitted))
    free = scene.shows("axes") and scene.axes[0] != scene.axes[1]
    click = " Click a bar to plot that feature." if free else ""
    text.show(finished_note(scene, fitted), markup.paragraph(verdict(found) + click))
    message = component.encode(
        "importance",
        bars=bars(found),
        axes=scene.axes,
        ack=edit_queue.acknowledged(),
        workspace=workspace.name if free else None,
    )
    component.mount(message, f"{workspace.name}-importance")
    text.show(
        markup.paragraph(explained(meaning(found)), "quiet"), markup.paragraph(_CAUTION, "quiet")
    )
