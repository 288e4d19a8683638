"""The plots of the iris walk-through."""

from collections.abc import Sequence

import numpy as np

from mlcore.arrays import Indices
from mlcore.figures.plane import markers, plane, query_trace, spokes
from mlcore.figures.style import Figure
from mlcore.scene import sources
from mlcore.scene.scene import Scene


def flower_figure(scene: Scene, joined: Indices | None = None, wrong: Sequence[int] = ()) -> Figure:
    """The star, with a line to each of the rows `joined`, and a cross on each `wrong` one."""
    points = sources.on_plane(scene, sources.samples_of(scene).X)
    rows = np.arange(0) if joined is None else joined
    lines = spokes(scene, rows, "distances", 0.7 if len(rows) <= 30 else 0.16)
    crosses = markers("wrong", "misclassified", points[list(wrong)], "x-thin-open", 18)
    return plane(scene, under=[lines], over=[query_trace(scene), crosses])
