"""Which samples are training rows and which are test rows, and how missing values are handled."""

from collections.abc import Sequence

import numpy as np

from mlcore.arrays import Indices, Mask, Matrix
from mlcore.data.encoding import medians
from mlcore.data.splits import held_samples, in_proportion, shuffled
from mlcore.scene.scene import Scene
from mlcore.scene.sources.samples import (
    features_of,
    samples_of,
)


def held_mask(scene: Scene) -> Mask:
    """Which samples are test rows. An edit stores them in `held`, so that the split stays."""
    samples = samples_of(scene)
    if scene.held is None and scene.test:
        split = scene.test, scene.split
        return samples.memo("split", split, lambda: held_samples(samples, *split)).copy()
    mask, held = np.zeros(len(samples), dtype=bool), scene.held or ()
    mask[samples.memo("held", held, lambda: np.array(held, dtype=np.intp))] = True
    return mask


def dropped_mask(scene: Scene) -> Mask:
    """Which samples are left out, at the user's wish, because a feature is missing."""
    samples = samples_of(scene)
    if scene.gaps == "fill":
        return np.zeros(len(samples), dtype=bool)
    return np.asarray(samples.gaps[:, features_of(scene)].any(axis=1))


def training_rows(scene: Scene) -> Indices:
    """The rows that the model learns from. Those of a user's table are shuffled."""
    return _in_use(scene, ~held_mask(scene))


def in_training_order(scene: Scene, rows: Indices) -> Indices:
    """These training rows, as a model is given them."""
    return in_proportion(samples_of(scene), rows, features_of(scene))


def held_rows(scene: Scene) -> Indices:
    """The test rows."""
    return _in_use(scene, held_mask(scene))


def _in_use(scene: Scene, these: Mask) -> Indices:
    rows = shuffled(samples_of(scene), scene.split)
    return rows[(these & ~dropped_mask(scene))[rows]]


def training_count(scene: Scene) -> int:
    return len(training_rows(scene))


def training_classes(scene: Scene) -> int:
    """How many classes have a training row."""
    return len(np.unique(samples_of(scene).y[training_rows(scene)]))


def split_key(scene: Scene) -> tuple[object, ...]:
    """Scenes of the same samples with the same key have the same training and test rows."""
    return scene.test, scene.split, scene.held, scene.gaps, scene.features


def filled(scene: Scene, X: Matrix, only: Sequence[int] | None = None) -> Matrix:
    """Rows, or `only` some of their columns, with missing values set to the training median."""
    samples = samples_of(scene)
    wanted = slice(None) if only is None else list(only)
    X = X[:, wanted]
    if samples.table is None or not (gaps := np.isnan(X)).any():
        return X
    columns = range(len(samples.columns))
    fills = samples.memo(
        "medians", split_key(scene), lambda: medians(samples.X, training_rows(scene), columns)
    )
    return np.where(gaps, fills[wanted], X)
