"""The decision map of any fitted scene, over its visible range."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlcore.arrays import Indices, Matrix, Vector
from mlcore.errors import InputError
from mlcore.figures.images import class_image, shaded_images
from mlcore.models.batches import batches
from mlcore.models.decision_map import checked_grid, classes_on, pixel_centres
from mlcore.models.pixel_grid import PixelGrid, top_two
from mlcore.progress import in_turn
from mlcore.scene import sources
from mlcore.scene.fitted import Fitted, fit_key
from mlcore.scene.plot_axes import Axis
from mlcore.scene.scene import Scene

_WORK = 1e9  # cells × training rows × inputs, for a map that has no quicker way
_BATCH = 1_000_000  # values


def map_key(scene: Scene) -> tuple[object, ...]:
    """Scenes with the same key have the same map. Moving the query across the plot keeps it."""
    slice_at = np.delete(sources.query_of(scene), scene.axes)
    plane = sources.view_of(scene), scene.axes, scene.log, scene.jitter
    return fit_key(scene), plane, slice_at.tobytes()


def model_axes(scene: Scene, fitted: Fitted[Any]) -> tuple[int | None, int | None]:
    """Which of the model's features run along x and y; None for one that it does not use."""
    across, up = (
        fitted.columns.index(column) if column in fitted.columns else None for column in scene.axes
    )
    return across, None if up == across else up


def class_map(scene: Scene, fitted: Fitted[Any], size: int) -> NDArray[Any]:
    """[y, x] indices into the model's classes, on the slice through the query."""
    if (grid := grid_of(scene, fitted, size)) is None:
        slots = on_map(scene, fitted, size, fitted.model.predict)
        return np.searchsorted(fitted.slots, slots).astype(np.uint8)
    return np.broadcast_to(classes_on(fitted.model, grid), (size, size)).astype(np.uint8)


def grid_of(scene: Scene, fitted: Fitted[Any], size: int) -> PixelGrid | None:
    """The map's pixels in the model's own inputs, unless an axis has bands or a log scale."""
    if not sources.is_linear(scene):
        return None
    x0, x1, y0, y1 = sources.view_of(scene)
    low, high = fitted.inputs(sources.from_plane(scene, np.array([[x0, y0], [x1, y1]]))).tolist()
    axes = model_axes(scene, fitted)
    x_range, y_range = ((0, 1) if axis is None else (low[axis], high[axis]) for axis in axes)
    if not all(0 < end - start < np.inf for start, end in (x_range, y_range)):
        raise InputError("This view is zoomed too far in or out to draw the background. Press Fit.")
    return checked_grid(fitted.model, x_range, y_range, size, axes, low)


def on_map(
    scene: Scene,
    fitted: Fitted[Any],
    size: int,
    ask: Callable[[Matrix], NDArray[Any]],
    quick: Callable[[PixelGrid], NDArray[Any]] | None = None,
) -> NDArray[Any]:
    """[..., y, x] values of `ask`, which takes rows of the model's inputs and gives [row, ...].

    It is asked once for each different row in view, up to 256 a side, or fewer on large data.
    `quick` gives the same [..., y, x] for a whole grid, and is used wherever there is one.
    """
    if quick and (grid := grid_of(scene, fitted, size)):
        values = quick(grid)
        return np.broadcast_to(values, (*values.shape[:-2], size, size))
    view, axes = sources.view_of(scene), sources.axes_of(scene)
    affordable = int(math.sqrt(_WORK / (len(fitted.train) * len(fitted.columns))))
    side = min(max(affordable, 48), 256)
    sides = list(zip(axes, (view[:2], view[2:]), strict=True))
    (xs, x_cells), (ys, y_cells) = (_cells(*each, size, size) for each in sides)
    if len(xs) * len(ys) > side**2:
        (xs, x_cells), (ys, y_cells) = (_cells(*each, size, side) for each in sides)
    x, y = np.meshgrid(xs, ys)
    points = np.column_stack([x.ravel(), y.ravel()])
    runs = batches(len(points), len(fitted.samples.columns), _BATCH)
    rows = in_turn(lambda run: fitted.in_batches(ask, sources.from_plane(scene, points[run])), runs)
    values = np.moveaxis(np.concatenate(rows), 0, -1)
    return np.asarray(values.reshape(*values.shape[:-1], *x.shape)[..., y_cells[:, None], x_cells])


def _cells(axis: Axis, ends: tuple[float, float], size: int, most: int) -> tuple[Vector, Indices]:
    """A place for each different value along an axis, up to `most`, and each pixel's place."""
    centres = pixel_centres(*ends, size)
    _, first, cell = np.unique(axis.values(centres), return_index=True, return_inverse=True)
    if len(first) <= most:
        return centres[first], cell
    return pixel_centres(*ends, most), np.arange(size) * most // size


def map_image(scene: Scene, fitted: Fitted[Any]) -> dict[str, Any]:
    """The map as a layout image."""
    indices = class_map(scene, fitted, fitted.spec.map_side(fitted))
    return class_image(indices, fitted.slots.tolist(), sources.view_of(scene))


def shaded_image(
    scene: Scene, fitted: Fitted[Any], predicted: NDArray[Any], shares: NDArray[Any]
) -> dict[str, Any]:
    """A map of [y, x] class indices, paler where the [class, y, x] shares are closer to a tie."""
    if len(shares) == 2:
        cut = fitted.threshold or 0.5
        lead = np.maximum((shares[1] - cut) / (1 - cut), (cut - shares[1]) / cut)
    else:
        lead = top_two(shares)[1]
    view = sources.view_of(scene)
    return shaded_images(predicted[None], lead[None].clip(0, 1), fitted.slots.tolist(), view)[0]
