"""Converts between a row's values and its place on the plot."""

import numpy as np

from mlcore.arrays import Indices, Matrix, Vector
from mlcore.data.seeds import Use, stream
from mlcore.scene.plot_axes import Axis, axis_of
from mlcore.scene.scene import Scene
from mlcore.scene.sources.query import query_of
from mlcore.scene.sources.samples import is_table, samples_of
from mlcore.scene.sources.split import filled

JITTER = 0.3  # of the step between two whole numbers, either way


def axes_of(scene: Scene) -> tuple[Axis, Axis]:
    """How the two plotted columns lie on the plot."""
    if not is_table(scene):
        return Axis(), Axis()
    samples = samples_of(scene)
    across, up = (axis_of(samples, at, at in scene.log, scene.jitter) for at in scene.axes)
    if scene.axes[0] == scene.axes[1]:  # The table has a single column.
        up = Axis(piled=True, jittered=scene.jitter)
    return across, up


def is_linear(scene: Scene) -> bool:
    """Is a place on the plot simply the values of the two plotted columns?"""
    return all(axis.is_linear for axis in axes_of(scene))


def on_plane(scene: Scene, X: Matrix) -> Matrix:
    """Where rows fall on the plot. A table with a single column lies along y = 0."""
    (x, y), (x_axis, y_axis) = filled(scene, X, scene.axes).T, axes_of(scene)
    y = y_axis.places(y) if scene.axes[0] != scene.axes[1] else np.zeros(len(X))
    return np.column_stack([x_axis.places(x), y])


def from_plane(scene: Scene, points: Matrix) -> Matrix:
    """The rows at these places on the plot: the features not plotted take the query's values."""
    X, (x_axis, y_axis) = np.tile(query_of(scene), (len(points), 1)), axes_of(scene)
    X[:, scene.axes[1]] = y_axis.values(points[:, 1])
    X[:, scene.axes[0]] = x_axis.values(points[:, 0])
    return X


def sample_points(scene: Scene, rows: Indices | slice = slice(None)) -> Matrix:
    """Where these samples are drawn, with any jitter."""
    samples = samples_of(scene)
    points = on_plane(scene, samples.X[rows])
    if not scene.jitter:
        return points
    # By row number, so that erasing a row of a table leaves the others where they are.
    shifts = stream(0, Use.JITTER).uniform(-JITTER, JITTER, (4096, 2)).round(3)
    shifts = shifts[samples.row_numbers[rows] % len(shifts)]
    return np.asarray(points + shifts * [axis.jittered for axis in axes_of(scene)])


def query_point(scene: Scene) -> Vector:
    """Where the query is drawn: on its sample, for as long as it has that one's plotted values."""
    point: Vector = on_plane(scene, query_of(scene)[None])[0]
    if scene.row is not None:
        row = np.array([scene.row])
        if (on_plane(scene, samples_of(scene).X[row])[0] == point).all():
            point = sample_points(scene, row)[0]
    return point
