"""The view: the range of x and y that the plot shows."""

import numpy as np

from mlcore.scene.scene import MAX_COORDINATE, Scene, View
from mlcore.scene.sources.plane import axes_of, on_plane
from mlcore.scene.sources.query import query_of
from mlcore.scene.sources.samples import is_table, samples_of, stretch_of

PLANE_VIEW = (-3.6, 3.6, -3.6, 3.6)


def view_of(scene: Scene) -> View:
    """The visible range. The plot is square, so equal spans mean equal scales."""
    if scene.view is not None:
        return scene.view
    if is_table(scene):
        return view_of_all(scene)
    if scene.data == "example":
        return 0.0, 5.0, 0.0, 5.0
    return stretched_view(scene, PLANE_VIEW, stretch_of(scene))


def pinned_view(scene: Scene) -> View | None:
    """A table's usual view follows its samples and query, so it is fixed before they change."""
    return view_of(scene) if is_table(scene) else scene.view


def view_of_all(scene: Scene) -> View:
    """A range that holds every sample and the query, with a margin."""
    points = np.vstack([on_plane(scene, X) for X in (samples_of(scene).X, query_of(scene)[None])])
    points = points.clip(-MAX_COORDINATE / 4, MAX_COORDINATE / 4)
    low, high = points.min(axis=0), points.max(axis=0)
    centre, reach = (low + high) / 2, (high - low) * 0.58
    reach = np.where(reach > 0, reach, np.maximum(1.0, np.abs(centre) / 10))
    reach = np.maximum(reach, np.abs(centre) * 1e-10 + 1e-304)
    if not is_table(scene):
        units = np.array([stretch_of(scene), 1.0])[list(scene.axes)]
        reach = np.minimum(units * (reach / units).max(), MAX_COORDINATE / 2)
    for side, axis in enumerate(axes_of(scene)):
        if axis.levels:
            centre[side], reach[side] = (len(axis.levels) - 1) / 2, len(axis.levels) / 2
        elif axis.jittered:
            reach[side] = max(reach[side], (high - low)[side] / 2 + 0.5)
    (x0, y0), (x1, y1) = (centre - reach).tolist(), (centre + reach).tolist()
    return (*_tidy(x0, x1), *_tidy(y0, y1))


def _tidy(low: float, high: float) -> tuple[float, float]:
    """Round a range to a thousandth of its length, so that it reads well in a link."""
    decimals = 3 - int(np.floor(np.log10(high - low)))
    return round(low, decimals), round(high, decimals)


def stretched_view(scene: Scene, view: View, factor: float) -> View:
    """The view that shows the same points, once x is multiplied by `factor`."""
    x0, x1, y0, y1 = view
    if scene.axes[0] == 0:
        return rounded_product(x0, factor), rounded_product(x1, factor), y0, y1
    return x0, x1, rounded_product(y0, factor), rounded_product(y1, factor)


def rounded_product(coordinate: float, factor: float) -> float:
    """The product, without the last digits' rounding error, so that it reads well in a link."""
    return max(-MAX_COORDINATE, min(float(f"{coordinate * factor:.14g}"), MAX_COORDINATE))
