"""What a model predicts at every pixel of a rectangle."""

import math
from contextlib import suppress
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlcore.arrays import Vector
from mlcore.errors import InputError, quoted
from mlcore.models.base import Classifier
from mlcore.models.batches import batches
from mlcore.models.fast.plane import Plane
from mlcore.models.fast.tiles import MOST_CLASSES, TiledMap
from mlcore.models.inputs import as_matrix
from mlcore.models.knn import KNNClassifier
from mlcore.models.ranking import agree
from mlcore.progress import tracked

MAX_SIZE = 8192


def pixel_centres(low: float, high: float, size: int) -> Vector:
    """The middles of `size` equal steps from `low` to `high`."""
    if isinstance(size, bool) or not isinstance(size, Integral) or not 1 <= size <= MAX_SIZE:
        raise InputError(f"size is {quoted(size)}. Give a whole number from 1 to {MAX_SIZE}.")
    low, high = _checked_range((low, high))
    return low + (np.arange(size) + 0.5) * ((high - low) / size)


def decision_map(
    model: Classifier,
    x_range: tuple[float, float],
    y_range: tuple[float, float],
    size: int = 512,
    *,
    axes: tuple[int | None, int | None] = (0, 1),
    through: Any = None,
) -> NDArray[np.integer[Any]]:
    """The prediction at each pixel's centre, as [y, x] indices into `classes_`, with y rising.

    `axes` are the features along x and y; None is an axis that the model does not use. Any other
    features keep the values that they have in the point `through`.
    """
    model._check_fitted()
    xs, ys = (pixel_centres(*_checked_range(ends), size) for ends in (x_range, y_range))
    x_axis, y_axis = _checked_axes(axes, model.n_features_in_)
    plane = Plane(
        xs[:1] if x_axis is None else xs,
        ys[:1] if y_axis is None else ys,
        x_axis,
        y_axis,
        _checked_point(through, model.n_features_in_, {x_axis, y_axis} - {None}),
    )
    image = np.broadcast_to(_paint(model, plane), (size, size))
    return image.astype(np.min_scalar_type(len(model.classes_) - 1), order="C")


def _paint(model: Classifier, plane: Plane) -> NDArray[np.integer[Any]]:
    if isinstance(model, KNNClassifier) and len(model.classes_) <= MOST_CLASSES:
        if model.threshold_ and agree(np.asarray(model.threshold_), np.ones(())):
            return np.zeros((1, 1), dtype=np.int8)  # Not even the whole vote is above it.
        with suppress(OverflowError):
            return TiledMap(model, plane).paint()
    pixels = np.empty(len(plane.ys) * len(plane.xs), dtype=np.int32)
    for batch in tracked(batches(len(pixels), model.n_features_in_ + len(model.classes_))):
        rows, columns = np.divmod(np.arange(batch.start, batch.stop), len(plane.xs))
        pixels[batch] = model.predict_index(plane.points(rows, columns))
    return pixels.reshape(len(plane.ys), -1)


def _checked_range(ends: Any) -> tuple[float, float]:
    try:
        low, high = map(float, ends)
    except (TypeError, ValueError, OverflowError):
        low = high = math.nan
    if not 0 < high - low < math.inf:
        raise InputError(f"The range is {quoted(ends)}. Give two finite numbers, the lower first.")
    return low, high


def _checked_axes(axes: Any, features: int) -> tuple[int | None, int | None]:
    if isinstance(axes, tuple | list) and len(axes) == 2:
        used = [axis for axis in axes if axis is not None]
        known = all(isinstance(axis, Integral) and 0 <= int(axis) < features for axis in used)
        if known and len(set(used)) == len(used):
            x_axis, y_axis = (None if axis is None else int(axis) for axis in axes)
            return x_axis, y_axis
    raise InputError(
        f"axes is {quoted(axes)}. Give two different features from 0 to {features - 1}, "
        "or None for an axis that the model does not use."
    )


def _checked_point(through: Any, features: int, plotted: set[int | None]) -> Vector:
    if through is None and len(plotted) < features:
        raise InputError(
            f"The model has {features} features, so the map is a slice. "
            "Give a point for it to pass through, as through=[...]."
        )
    point: Vector = np.zeros(features) if through is None else as_matrix([through], features)[0]
    return point
