"""The boundaries of the resampled models, and of their majority vote, for the main plot."""

import math
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlcore.analysis.resampling import Resamples
from mlcore.arrays import Matrix
from mlcore.figures import style
from mlcore.figures.contours import zero_lines
from mlcore.figures.plane import KeyEntry, Path, path
from mlcore.figures.playground import Plot, marked
from mlcore.figures.refit_maps import slot_map, usual_side
from mlcore.figures.style import Trace
from mlcore.progress import in_turn
from mlcore.scene import curve, sources
from mlcore.scene.scene import Scene, View

MAP_SECONDS = 1.5  # for all the maps, where each pixel has to be predicted
MOST_CORNERS = 25_000  # in the faint lines. More would slow every move of the star.
_TURN, _RUN = 0.3, 12  # A line keeps a corner each time that it turns or runs this far: rad, pixels


@dataclass(frozen=True)
class Lines:
    traces: list[Trace]
    key: list[KeyEntry]


def resampled_lines(scene: Scene, found: Resamples) -> Lines:
    view = sources.view_of(curve.as_drawn(scene))
    maps = np.array(in_turn(partial(slot_map, scene, side=_side(scene, found)), found.models))
    each = in_turn(lambda one: vote_boundary(one[None], view), list(maps))
    corners = np.cumsum([len(line["x"]) for line in each])
    drawn = each[: max(2, int((corners <= MOST_CORNERS).sum()))]
    traces = [
        style.line("another sample", line["x"], line["y"], style.INK, 1)
        | {"uid": f"resample{at}", "opacity": 0.2}
        for at, line in enumerate(drawn)
    ]
    vote = vote_boundary(maps, view)
    traces.append(style.line("average", vote["x"], vote["y"], style.INK, 3) | {"uid": "average"})
    count = f"{len(drawn)} of the {len(each)}" if len(drawn) < len(each) else len(each)
    kind = "fresh training sets" if found.pattern else "bootstraps"
    key = [KeyEntry("─", style.MUTED, f"{count} {kind}"), KeyEntry("━", "", "their average")]
    return Lines(traces, key)


def with_lines(plot: Plot, lines: Lines | None) -> Plot:
    """Any spokes from the star are left out, as they would look like boundaries."""
    data = [trace for trace in plot.figure["data"] if trace.get("uid") != "spokes"]
    plot = replace(plot, figure=plot.figure | {"data": data})
    return marked(plot, lines.traces, lines.key) if lines else plot


def _side(scene: Scene, found: Resamples) -> int:
    """A third of the usual, so that twenty maps are the work of about two."""
    side = max(usual_side(found.models) // 3, 24)
    if sources.is_linear(scene) and len(sources.features_of(scene)) <= 2:
        return side
    seconds = sum(scene.spec.prediction_seconds(m.fitted) for m in found.models if m.fitted)
    return min(side, max(int(math.sqrt(MAP_SECONDS / max(seconds, 1e-9))), 48))


def vote_boundary(maps: NDArray[Any], view: View) -> Path:
    """Where the most common class changes, among [model, y, x] maps. Pixel steps are blurred."""
    slots, (x0, x1, y0, y1) = np.flatnonzero(np.bincount(maps.ravel())), view
    if len(slots) < 2:
        return path([])
    shares = _blurred(np.array([(maps == slot).mean(axis=0) for slot in slots]))
    shares -= 1e-9 * slots[:, None, None]  # So that a band of tied votes has one edge, not two.
    second, first = np.sort(shares, axis=0)[-2:]
    leads = shares - np.where(shares == first, second, first)
    pixel = np.array([x1 - x0, y1 - y0]) / maps.shape[-1]
    centres = x0 + pixel[0] / 2, x1 - pixel[0] / 2, y0 + pixel[1] / 2, y1 - pixel[1] / 2
    lines = zero_lines(leads[:-1], centres)  # The last class borders only on those before it.
    return path([_simplified(line, pixel) for of_class in lines for line in of_class])


def _blurred(grids: Matrix) -> Matrix:
    """Each [grid, y, x] value as a mean of those around it, weighted 1, 2, 1 along each axis."""
    wide = np.pad(grids, ((0, 0), (1, 1), (1, 1)), mode="edge")
    wide = wide[:, :-2] + 2 * wide[:, 1:-1] + wide[:, 2:]
    return np.asarray(wide[..., :-2] + 2 * wide[..., 1:-1] + wide[..., 2:]) / 16


def _simplified(line: Matrix, pixel: Matrix) -> Matrix:
    """The line with fewer points where it is nearly straight."""
    steps = np.diff(line / pixel, axis=0) @ [1, 1j]
    turns = np.abs(np.angle(steps[1:] * steps[:-1].conj()))
    progress = np.cumsum(turns / _TURN + np.abs(steps[:-1]) / _RUN) // 1
    return line[np.r_[True, np.diff(progress, prepend=0) > 0, True]] if len(line) > 2 else line
