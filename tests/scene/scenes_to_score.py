"""Scenes that the tests of scores, sweeps, coefficients and exported code share."""

import numpy as np

from mlcore.data.samples import Column, Samples
from mlcore.data.table_samples import samples_from
from mlcore.data.tables.reading import read
from mlcore.families import FAMILIES
from mlcore.families.switching import of_family
from mlcore.scene.changes import with_data
from mlcore.scene.scene import Scene


def scene_of(page, data, samples=None, **settings):
    return with_data(Scene(models=[FAMILIES[page]()]), data, samples).but(**settings)


def under(scene, page, **settings):
    """The same data and scaling, under another family."""
    return scene.with_model(of_family(scene.spec, page)).but(**settings)


def drawn(page, X, y, **settings):
    return scene_of(page, "drawn", Samples(np.array(X), np.array(y), ("a", "b", "c")), **settings)


def from_frame(frame, label="y"):
    """The samples of a DataFrame, uploaded as a CSV file."""
    table = read(frame.to_csv(index=False).encode()).table
    return samples_from(table, label, [name for name in frame if name != label])


def with_a_text_feature(page, **settings):
    random = np.random.RandomState(0)
    size, town = random.standard_normal(90), np.arange(90) % 3
    y = size + town + random.logistic(size=90) > 1
    columns = (Column("size"), *(Column("town", level) for level in ("Ayr", "Bath", "Cork")))
    samples = Samples(np.column_stack([size, np.eye(3)[town]]), y, ("no", "yes"), columns)
    return scene_of(page, "upload", samples, **settings)


_SPREAD = np.random.RandomState(0).standard_normal((12, 2))
DEGENERATE = {
    "one sample": drawn("knn", [[0, 0]], [1]),
    "two samples": drawn("knn", [[0, 0], [1, 1]], [0, 1]),
    "one class": drawn("knn", _SPREAD, [1] * 12, test=0.3),
    "a class of one": drawn("knn", _SPREAD, [0] * 11 + [1]),
    "a third class of one": drawn("knn", _SPREAD, [0, 1] * 5 + [0, 2]),
    "a class only in the test": drawn("knn", _SPREAD, [0] + [1, 2] * 5 + [1], held=(0, 1, 2)),
    "a class not in the test": drawn("knn", _SPREAD, [0, 1] * 6, held=(0, 2)),
    "identical samples": drawn("knn", [[1, 1]] * 12, [0, 1] * 6, test=0.3, standardise=True),
    "huge values": drawn("knn", _SPREAD * 1e300, [0, 1] * 6, test=0.3, standardise=True),
    "tiny values": drawn("knn", _SPREAD * 1e-300, [0, 1] * 6, standardise=True, query=(0, 0)),
}
