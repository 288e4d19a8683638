"""The values that a sample takes when it is put at a place on the plot."""

from collections.abc import Sequence

import numpy as np

from mlcore.arrays import Mask, Matrix, Vector
from mlcore.scene import sources
from mlcore.scene.scene import Scene

# A missing value stays missing if it is dragged less than this share of the view along its axis.
DRAG_TOLERANCE = 0.02


def values_at(scene: Scene, points: Matrix) -> Matrix:
    """The two plotted values for each place. In a user's table, whole numbers stay whole."""
    return np.column_stack([_values(scene, side, points[:, side]) for side in (0, 1)])


def with_values_at(
    scene: Scene, X: Matrix, points: Matrix, sides: Sequence[bool] = (True, True)
) -> Matrix:
    """The rows, moved to these places along some `sides` of the plot."""
    X, values = X.copy(), values_at(scene, points)
    for side in range(len(set(scene.axes))):  # A table with a single column has no y.
        if sides[side]:
            X[:, scene.axes[side]] = values[:, side]
    return X


def is_at(scene: Scene, place: tuple[float, float]) -> Mask:
    """For each sample, and along x and along y: is it at this place, but for jitter or rounding?"""
    points, (x0, x1, y0, y1) = sources.sample_points(scene), sources.view_of(scene)
    gaps = np.isnan(sources.samples_of(scene).X[:, scene.axes])
    with np.errstate(over="ignore"):
        near = np.abs(points - place) <= DRAG_TOLERANCE * np.array([x1 - x0, y1 - y0])
    same = values_at(scene, points) == values_at(scene, np.array([place]))
    return np.asarray(same | (gaps & near))


def _values(scene: Scene, side: int, places: Vector) -> Vector:
    samples, axis = sources.samples_of(scene), sources.axes_of(scene)[side]
    values, known = axis.values(places), samples.X[:, scene.axes[side]]
    known = known[~np.isnan(known)]
    keeps_whole = samples.table is not None or axis.jittered
    whole = keeps_whole and len(known) > 0 and (np.floor(known) == known).all()
    if axis.shift is None:
        return np.rint(values) + 0.0 if whole else values
    if whole:  # A new zero would shift the whole axis.
        return np.maximum(np.rint(values), 0 if axis.shift else 1) + 0.0
    values = np.where(values < axis.shift / 1000, 0, values)
    return np.array([float(f"{value:.4g}") for value in values.tolist()])
