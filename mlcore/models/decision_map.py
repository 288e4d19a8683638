"""What any fitted classifier predicts at every pixel of a rectangle.

A model that knows a quicker way offers `predict_grid(grid: PixelGrid)`. That returns [y, x] indices
into its `classes_`, equal to `predict` at every pixel, or None to be asked pixel by pixel.
Where rounding could decide a pixel, it may give -1, and `predict` is asked there.
"""

import math
from functools import partial
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlcore.arrays import Vector
from mlcore.errors import InputError, quoted
from mlcore.models.base import Classifier
from mlcore.models.fast.estimator_maps import quick_map
from mlcore.models.inputs import as_matrix
from mlcore.models.pixel_by_pixel import at_pixels, column_names
from mlcore.models.pixel_grid import UNSURE, Integers, PixelGrid

MAX_SIZE = 8192


def pixel_centres(low: float, high: float, size: int) -> Vector:
    """The middles of `size` equal steps from `low` to `high`."""
    if isinstance(size, bool) or not isinstance(size, Integral) or not 1 <= size <= MAX_SIZE:
        raise InputError(f"size is {quoted(size)}. Give a whole number from 1 to {MAX_SIZE}.")
    return low + (np.arange(size) + 0.5) * ((high - low) / size)


def decision_map(
    model: Any,
    x_range: tuple[float, float],
    y_range: tuple[float, float],
    size: int = 512,
    *,
    axes: tuple[int | None, int | None] = (0, 1),
    through: Any = None,
) -> NDArray[np.integer[Any]]:
    """The prediction at each pixel's centre, as [y, x] indices into `classes_`, with y rising.

    For a model without `classes_`, they index the sorted labels that it predicts in this map.
    `axes` are the features along x and y; None is an axis that the model does not use. Any other
    features keep the values that they have in the point `through`.
    """
    if isinstance(model, type) or not hasattr(model, "predict"):
        raise InputError(f"The model is {quoted(model)}. Give a fitted model, with predict(X).")
    if isinstance(model, Classifier):
        model._check_fitted()
    image = classes_on(model, checked_grid(model, x_range, y_range, size, axes, through))
    highest = len(model.classes_) - 1 if hasattr(model, "classes_") else image.max()
    if image.shape != (size, size):
        image = np.broadcast_to(image, (size, size))
    return np.require(image, np.min_scalar_type(highest), ["C", "W"])


def classes_on(model: Any, grid: PixelGrid) -> Integers:
    """[y, x] indices, by the quickest exact way that there is for this model."""
    quick = model.predict_grid if hasattr(model, "predict_grid") else partial(quick_map, model)
    image: Integers | None = quick(grid)
    if image is None:
        return at_pixels(model, grid, np.arange(grid.size)).reshape(grid.shape)
    if image.min() == UNSURE:
        unsure = np.flatnonzero(image == UNSURE)
        image.flat[unsure] = at_pixels(model, grid, unsure)
    return image


def checked_grid(
    model: Any, x_range: Any, y_range: Any, size: int, axes: Any, through: Any
) -> PixelGrid:
    xs, ys = (pixel_centres(*_checked_range(ends), size) for ends in (x_range, y_range))
    features = getattr(model, "n_features_in_", None)
    point = None if through is None else _checked_point(model, through, features)
    if features is None and point is not None:
        features = len(point)
    x_axis, y_axis = _checked_axes(axes, features or 2)
    if point is None:
        plotted = {x_axis, y_axis} - {None}
        point = np.zeros(features or (1 if plotted == {0} else 2))
        if len(plotted) < len(point):
            raise InputError(
                f"The model has {len(point)} features, so the map is a slice. "
                "Give a point for it to pass through, as through=[...]."
            )
    if x_axis is None:
        xs = xs[:1]
    if y_axis is None:
        ys = ys[:1]
    return PixelGrid(xs, ys, x_axis, y_axis, point)


def _checked_point(model: Any, through: Any, features: int | None) -> Vector:
    """Numbers, or any values for a model that was fitted on a table and may encode its text."""
    names = column_names(model)
    if names is None:
        return np.asarray(as_matrix([through], features)[0])
    point = np.asarray(through, dtype=object)
    if point.shape != (len(names),):
        raise InputError(f"through must have one value for each of the {len(names)} features.")
    return point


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
