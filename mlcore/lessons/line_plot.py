"""The samples under a line drawn by hand: each side in its class's colour, and mistakes ringed.

The page draws the line itself, so that it keeps up with the hand.
"""

from dataclasses import replace

import numpy as np

from mlcore.figures import style
from mlcore.figures.plane import KeyEntry, markers, sample_size
from mlcore.figures.playground import Plot
from mlcore.figures.style import Trace
from mlcore.lessons.drawn_line import Line, LineScore
from mlcore.scene import sources
from mlcore.scene.scene import Scene, View


def with_line(plot: Plot, scene: Scene, line: Line | None, score: LineScore | None) -> Plot:
    """A line has no answer for the star, so that is left out."""
    traces = [trace for trace in plot.figure["data"] if trace.get("uid") != "query"]
    if line is None or score is None:
        return replace(plot, figure=plot.figure | {"data": traces}, key=[])
    view, flipped = sources.view_of(scene), Line(start=line.end, end=line.start)
    sides = [_left_of(line, view, score.left), _left_of(flipped, view, score.right)]
    places, size = sources.sample_points(scene, score.wrong), sample_size(score.count) + 8
    rings = markers("wrong", "on the wrong side", places, "circle-open", size)
    return replace(
        plot,
        figure=plot.figure | {"data": [*sides, *traces, rings]},
        says=f"Your line leaves {len(score.wrong):,} of {score.count:,} on the wrong side.",
        key=[KeyEntry("◯", "", "on the wrong side")],
    )


def _left_of(line: Line, view: View, slot: int) -> Trace:
    """Walk round the view, keeping the corners on the left and the places where the line cuts."""
    x0, x1, y0, y1 = view
    corners = np.array([[x0, y0], [x1, y0], [x1, y1], [x0, y1], [x0, y0]])
    sides, outline = line.sides(corners).tolist(), []
    for at in range(4):
        here, there = sides[at], sides[at + 1]
        if here > 0:
            outline.append(corners[at])
        if (here > 0) != (there > 0):
            outline.append(corners[at] + (corners[at + 1] - corners[at]) * (here / (here - there)))
    x, y = np.reshape(outline, (-1, 2)).T.tolist()
    trace = style.line("side of your line", x, y, style.colour(slot), 0)
    return trace | {"uid": f"side{slot}", "fill": "toself", "fillcolor": f"{style.colour(slot)}26"}
