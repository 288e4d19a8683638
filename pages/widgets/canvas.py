"""The plot that can be drawn on. `static/canvas.js` is its browser side."""

from collections.abc import Sequence
from typing import Any

from mlcore import words
from mlcore.figures import style
from mlcore.figures.large_type import enlarged
from mlcore.figures.plane import KeyEntry, key_of
from mlcore.figures.style import Figure
from mlcore.scene import curve, sources
from mlcore.scene.edits import is_editable, next_class
from mlcore.scene.scene import DRAWING
from pages.runtime import component, edit_queue, presenting, session, table_state
from pages.runtime.workspace import Workspace

LONGEST_CHIP = 24  # Characters of a class's name on its button.


def canvas(
    workspace: Workspace,
    figure: Figure,
    says: str,
    key: Sequence[KeyEntry] = (),
    name: str = "canvas",
    **more: Any,
) -> None:
    """`says` is what the plot shows, in a sentence; `key` lists (mark, colour, meaning).

    With `bare=True` it is the plot alone, with no toolbar. `more` overrules the usual parts.
    """
    scene, visit = workspace.scene, session.visit()
    workspace.drawable = not more.get("bare")
    samples = sources.samples_of(scene)
    tools = [
        tool for tool in DRAWING if scene.shows(tool) and (is_editable(samples) or tool == "clear")
    ]
    short = style.told_apart(samples.classes, LONGEST_CHIP)
    classes = [
        {
            "slot": slot,
            "name": name,
            "short": short[slot],
            "colour": style.colour(slot),
            "glyph": style.glyph(slot),
        }
        for slot, name in enumerate(samples.classes)
        if name
    ]
    usual = {
        "visit": visit.id,
        "run": visit.runs,
        "name": name,
        "workspace": workspace.name,
        "ack": edit_queue.acknowledged(),
        "figure": enlarged(figure) if presenting.is_on() else figure,
        "says": says,
        "tools": ["query", *tools, "pan"] if scene.shows("query") else [*tools, "pan"],
        "classes": classes,
        "naming": scene.shows("naming"),
        "nextClass": next_class(samples),
        "count": words.counted(len(samples), "sample"),
        "key": [*key_of(curve.as_drawn(scene)), *key],
        "canUndo": table_state.can_undo(workspace),
        "canRedo": table_state.can_redo(workspace),
        "samples": samples.digest,
        "rows": len(samples),
    }
    component.mount(component.encode("canvas", **usual | more), name)
