"""The neighbours on the plot: the ball through the k-th, and a line to each that votes."""

from functools import partial

import numpy as np

from mlcore.families.knn import regions
from mlcore.families.knn.why import KNN, explanation, verdict
from mlcore.figures import style
from mlcore.figures.answer import Answer
from mlcore.figures.blocks import threshold_rule
from mlcore.figures.maps import model_axes
from mlcore.figures.plane import KeyEntry, markers, path, spokes
from mlcore.figures.style import Trace
from mlcore.models.knn import Explanation
from mlcore.models.unit_ball import unit_ball
from mlcore.scene import sources
from mlcore.scene.scene import Scene


def answer(scene: Scene, fitted: KNN) -> Answer:
    why = explanation(scene, fitted)
    lines = spokes(scene, fitted.train[why.neighbors], "to the neighbours", 0.6)
    over = []
    if len(why.tied_rows):
        tied = sources.sample_points(scene, fitted.train[why.tied_rows[:200]])
        over.append(markers("tied", "tied in distance", tied, "diamond-open", 24))
    ball = _ball(scene, fitted, why)
    key = [KeyEntry("━", style.FITTED_LINE, "boundary")]
    if ball:
        key.append(KeyEntry("◌", "", "distance of the k-th neighbour"))
    says = (
        f"A stronger colour means a larger majority. {threshold_rule(fitted)}"
        if scene.shade
        else ""
    )
    images = partial(regions.images, scene, fitted)
    return Answer(why.label, verdict(fitted, why), [*ball, lines], over, key, says.strip(), images)


def _ball(scene: Scene, fitted: KNN, why: Explanation) -> list[Trace]:
    """Every place in the plot's plane that is as far from the query as the k-th neighbour."""
    across, up = model_axes(scene, fitted)
    x_axis, y_axis = sources.axes_of(scene)
    if across is None or up is None or x_axis.levels or y_axis.levels:
        return []
    centre = sources.query_of(scene)[list(scene.axes)]
    with np.errstate(all="ignore"):
        ball = unit_ball(fitted.model.p, 96) * why.radius * fitted.scaler.scale[[across, up]]
        x, y = (centre + ball).T
        outline = path([np.column_stack([x_axis.places(x), y_axis.places(y)])])
    trace = style.line(
        "distance of the k-th neighbour", outline["x"], outline["y"], style.INK, 1.5, "dot"
    )
    return [style.moving(trace, "ball") | {"fill": "toself", "fillcolor": "rgba(128,128,128,0.12)"}]
