"""With a single feature, a family can draw its probability upwards, in place of a second feature.

The scene's `view` and `axes` still describe the plane, which the other pages draw.
"""

import numpy as np

from mlcore.arrays import Matrix, Vector
from mlcore.scene import sources
from mlcore.scene.scene import Scene

ROWS_DEPTH = 0.2  # The room under 0 for a row of samples of each class.


def is_drawn(scene: Scene) -> bool:
    if scene.is_comparison or not scene.spec.draws_curve or not sources.is_table(scene):
        return False
    return len(sources.features_of(scene)) == 1


def across(scene: Scene) -> Scene:
    """The scene with its single feature on the first axis."""
    (column,), (first, second) = sources.features_of(scene), scene.axes
    if column == first:
        return scene
    view = scene.view[2:] + scene.view[:2] if scene.view and column == second else None
    return scene.but(axes=(column, first if column == second else second), view=view)


def as_drawn(scene: Scene) -> Scene:
    """For drawing only: where there is a curve, one column across and probabilities in view."""
    if not is_drawn(scene):
        return scene
    scene = across(scene)
    view = *sources.view_of(scene)[:2], float(heights(scene).min()) - 0.08, 1.08
    return scene.but(axes=scene.axes[:1] * 2, view=view)


def heights(scene: Scene) -> Vector:
    """The height of each class's samples: 0 and 1 for two classes, otherwise rows below 0."""
    samples = sources.samples_of(scene)
    trained = np.unique(samples.y[sources.training_rows(scene)])
    pair = trained if len(trained) > 1 else np.flatnonzero([*map(bool, samples.classes)])
    rest = np.setdiff1d(np.arange(len(samples.classes)), pair if len(pair) == 2 else [])
    places = np.zeros(len(samples.classes))
    places[pair[-1:]] = 1
    places[rest] = -ROWS_DEPTH * (1 + np.arange(len(rest))) / max(len(rest), 4)
    return places


def sample_points(scene: Scene) -> Matrix:
    """Where the samples are on the page's plot, whether it is a curve or a plane."""
    if not is_drawn(scene):
        return sources.sample_points(scene)
    x = sources.sample_points(across(scene))[:, 0]
    return np.column_stack([x, heights(scene)[sources.samples_of(scene).y]])
