"""The neighbours' plot: the map, the ball through the k-th neighbour, and who votes."""

from typing import Any

import numpy as np

from mlcore.figures import style
from mlcore.figures.maps import model_axes
from mlcore.figures.plane import markers, path, plane, query_trace
from mlcore.figures.style import Figure, Trace
from mlcore.models.knn import Explanation, KNNClassifier
from mlcore.models.unit_ball import unit_ball
from mlcore.scene import sources
from mlcore.scene.fitted import Fitted
from mlcore.scene.settings import Scene


def knn_figure(
    scene: Scene, fitted: Fitted[KNNClassifier], why: Explanation, image: dict[str, Any]
) -> Figure:
    query = sources.on_plane(scene, sources.query_of(scene)[None])[0]
    voters = sources.on_plane(scene, fitted.samples.X[fitted.train[why.neighbors]])
    spokes = path([np.array([query, voter]) for voter in voters])
    under = [
        *_ball(scene, fitted, why),
        style.line("to the neighbours", spokes["x"], spokes["y"], style.INK, 1.2)
        | {"uid": "spokes", "opacity": 0.6},
    ]
    over = []
    if len(why.tied_rows):
        tied = sources.on_plane(scene, fitted.samples.X[fitted.train[why.tied_rows[:200]]])
        over.append(markers("tied", "tied in distance", tied, "diamond-open", 24))
    answer = style.plain(fitted.samples.classes[why.label], 20) if scene.shows("answer") else ""
    return plane(scene, [image], under, [*over, query_trace(scene, answer, why.label)])


def _ball(scene: Scene, fitted: Fitted[KNNClassifier], why: Explanation) -> list[Trace]:
    """Every place in the plot's plane that is as far from the query as the k-th neighbour."""
    across, up = model_axes(scene, fitted)
    if across is None or up is None:
        return []
    centre = sources.query_of(scene)[list(scene.axes)]
    with np.errstate(all="ignore"):
        outline = path(
            [centre + unit_ball(scene.p, 96) * why.radius * fitted.scaler.scale[[across, up]]]
        )
    trace = style.line("as far as the k-th", outline["x"], outline["y"], style.INK, 1.5, "dot")
    return [trace | {"uid": "ball", "fill": "toself", "fillcolor": "rgba(128,128,128,0.12)"}]
