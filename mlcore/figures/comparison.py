"""The small plots of the comparison page: a map for each model, and where the maps differ."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from mlcore.arrays import Indices, Mask
from mlcore.figures.images import class_image, shaded_images
from mlcore.figures.maps import class_map
from mlcore.figures.plane import drawn_rows, markers, plane, query_trace
from mlcore.figures.style import Figure, Trace
from mlcore.scene import sources
from mlcore.scene.fitted import Fitted
from mlcore.scene.scene import Scene

MAP_SIZE = 320  # The plots are about half as wide as a playground's.
MOST_RINGS = 300
_GREY = 9  # The slot whose colour is neutral.
_MARGIN = {"l": 44, "r": 4, "t": 4, "b": 44}


@dataclass(frozen=True, eq=False)
class Map:
    """A model's answer at each pixel, as [y, x] slots and as a layout image."""

    slots: NDArray[np.uint8]
    image: dict[str, Any]

    @classmethod
    def of(cls, scene: Scene, fitted: Fitted[Any]) -> Self:
        size, slots = min(fitted.spec.map_side(fitted), MAP_SIZE), fitted.slots
        indices, nearest = class_map(scene, fitted, size), (np.arange(MAP_SIZE) + 0.5) * size
        pixels = (nearest / MAP_SIZE).astype(np.intp)  # So that all maps are of one size.
        image = class_image(indices, slots.tolist(), sources.view_of(scene))
        return cls(slots.astype(np.uint8)[indices[pixels][:, pixels]], image)


def model_figure(scene: Scene, chart: Map | None = None, answer: int | None = None) -> Figure:
    """The samples on a model's map, with the query in the colour of its answer."""
    return _small(scene, [chart.image] if chart else [], [query_trace(scene, slot=answer)])


def coarse_figure(scene: Scene, images: list[dict[str, Any]]) -> Figure:
    return _small(scene, images, [query_trace(scene)])


def disagreement(charts: Sequence[Map]) -> Mask:
    """The pixels at which the models do not all give the same answer."""
    return np.asarray(np.ptp([chart.slots for chart in charts], axis=0) > 0)


def disagreement_image(scene: Scene, charts: Sequence[Map]) -> dict[str, Any]:
    """Those pixels in hatched grey, which no class's region can be taken for."""
    y, x = np.ogrid[:MAP_SIZE, :MAP_SIZE]
    strength = np.where(disagreement(charts), np.where((x + y) % 10 < 6, 1.0, 0.5), 0.0)
    return shaded_images(np.zeros(1), strength[None], [_GREY], sources.view_of(scene))[0]


def disagreement_figure(scene: Scene, image: dict[str, Any], rows: Indices) -> Figure:
    """Faint samples, with a ring round those of `rows` that are drawn, unless they are too many."""
    samples = sources.samples_of(scene)
    rows = np.intersect1d(rows, drawn_rows(len(samples)))
    points = sources.sample_points(scene, rows if len(rows) <= MOST_RINGS else rows[:0])
    rings = markers("disputed", "disputed", points, "circle-open", 20 if len(rows) < 60 else 12)
    figure = _small(scene.but(pin=None), [image], [rings, query_trace(scene)])
    for trace in figure["data"]:
        if "customdata" in trace:
            trace["marker"]["opacity"] = np.where(
                np.isin(trace["customdata"], rows), 1, 0.25
            ).tolist()
    return figure


def _small(scene: Scene, images: list[dict[str, Any]], over: list[Trace]) -> Figure:
    figure = plane(scene, images, over=over, margin=_MARGIN, room=5)
    figure["layout"]["font"]["size"] = 10
    for trace in figure["data"]:
        if "marker" in trace:
            trace["marker"]["size"] = max(3, round(0.7 * trace["marker"]["size"]))
        elif trace.get("uid") == "pin":
            trace["line"]["width"] = 1.2
    return figure
