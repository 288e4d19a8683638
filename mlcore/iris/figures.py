"""The plots of the iris walk-through."""

from collections.abc import Sequence

import numpy as np

from mlcore.arrays import Indices
from mlcore.figures import style
from mlcore.figures.plane import markers, path, plane, query_trace
from mlcore.figures.style import Figure
from mlcore.scene import sources
from mlcore.scene.scene import Scene


def flower_figure(scene: Scene, joined: Indices | None = None, wrong: Sequence[int] = ()) -> Figure:
    """The star, with a line to each of the rows `joined`, and a cross on each `wrong` one."""
    points = sources.on_plane(scene, sources.samples_of(scene).X)
    star = sources.on_plane(scene, sources.query_of(scene)[None])[0]
    ends = points[:0] if joined is None else points[joined]
    spokes = path([np.array([star, end]) for end in ends])
    lines = style.line("distances", spokes["x"], spokes["y"], style.INK, 1.2)
    crosses = markers("wrong", "misclassified", points[list(wrong)], "x-thin-open", 18)
    return plane(
        scene,
        under=[style.moving(lines, "spokes") | {"opacity": 0.7 if len(ends) <= 30 else 0.16}],
        over=[query_trace(scene), crosses],
    )
