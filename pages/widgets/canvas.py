"""The plot that can be drawn on. `static/canvas.js` is its other half."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mlcore import words
from mlcore.figures import style
from mlcore.figures.plane import MAX_DRAWN
from mlcore.figures.style import Figure
from mlcore.scene import sources
from mlcore.scene.edits import is_editable, next_class
from mlcore.scene.scene import DRAWING, Scene
from pages.runtime import component, edit_queue, session, table_state
from pages.runtime.workspace import Workspace


def canvas(
    workspace: Workspace,
    figure: Figure,
    says: str,
    key: Sequence[tuple[str, str, str]] = (),
    name: str = "canvas",
    **more: Any,
) -> None:
    """`says` is what the plot shows, in a sentence; `key` lists (mark, colour, meaning).

    With `bare=True` it is the plot alone, with no toolbar.
    """
    scene = workspace.scene
    workspace.drawable = not more.get("bare")
    samples = sources.samples_of(scene)
    counts = np.bincount(samples.y, minlength=len(samples.classes)).tolist()
    tools = [
        tool for tool in DRAWING if scene.shows(tool) and (is_editable(samples) or tool == "clear")
    ]
    classes = [
        {
            "slot": slot,
            "name": name,
            "count": counts[slot],
            "colour": style.colour(slot),
            "glyph": style.glyph(slot),
        }
        for slot, name in enumerate(samples.classes)
        if name
    ]
    message = component.encode(
        "canvas",
        epoch=session.visit().epoch,
        run=session.visit().runs,
        name=name,
        workspace=workspace.name,
        ack=edit_queue.acknowledged(),
        figure=figure,
        says=says,
        tools=["query", *tools, "pan"] if scene.shows("query") else [*tools, "pan"],
        classes=classes,
        naming=scene.shows("naming"),
        nextClass=next_class(samples),
        count=words.counted(len(samples), "sample"),
        key=[*_key(scene), *key],
        canUndo=table_state.can_undo(workspace),
        canRedo=table_state.can_redo(workspace),
        samples=samples.digest,
        rows=len(samples),
        **more,
    )
    component.mount(message, name)


def _key(scene: Scene) -> list[tuple[str, str, str]]:
    """What the marks mean that all models share, and what the plot leaves out."""
    samples = sources.samples_of(scene)
    x0, x1, y0, y1 = sources.view_of(scene)
    points = sources.on_plane(scene, samples.X)
    outside = int(((points < (x0, y0)) | (points > (x1, y1))).any(axis=1).sum())
    held, flipped = int(sources.held_mask(scene).sum()), int(sources.flipped(scene).sum())
    entries = [
        (len(samples) > MAX_DRAWN, "", "", f"{MAX_DRAWN:,} drawn; the model uses all"),
        (outside, "", "", f"{outside:,} out of view"),
        (held, "○", "", f"{held:,} held out to test"),
        (flipped, "✕", "", f"{flipped:,} flipped"),
        (scene.data == "line", "╍", style.TRUE_LINE, "true line"),
    ]
    return [(mark, colour, meaning) for present, mark, colour, meaning in entries if present]
