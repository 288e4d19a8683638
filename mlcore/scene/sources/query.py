"""The query: the point whose class the model is asked to predict."""

import numpy as np

from mlcore.arrays import Vector
from mlcore.data.samples import Samples
from mlcore.data.splits import shuffled
from mlcore.scene.scene import MAX_COORDINATE, Scene
from mlcore.scene.sources.samples import is_table, level_groups, samples_of, stretch_of
from mlcore.scene.sources.split import filled


def query_of(scene: Scene) -> Vector:
    """The point being asked about. In a table it starts at each column's middle value.

    A pattern's useless features are 0, their mean, unless the scene's query gives them too.
    """
    samples = samples_of(scene)
    if not is_table(scene):
        usual = (3.0, 2.0) if scene.data == "example" else (0.5 * stretch_of(scene), 0.5)
        given = scene.query or usual
        return np.array([*given, *[0.0] * (len(samples.columns) - len(given))])
    if scene.query is not None:
        return np.array(scene.query)
    return samples.memo("middle", (), lambda: _middle(samples)).copy()


def row_values(scene: Scene, row: int) -> Vector:
    """A sample as a query."""
    return np.asarray(
        filled(scene, samples_of(scene).X[[row]])[0].clip(-MAX_COORDINATE, MAX_COORDINATE)
    )


def _middle(samples: Samples) -> Vector:
    """Each number's median, and each category's most common level."""
    step = 1 + len(samples) // 2000  # At most 2,000 rows are used.
    X = samples.X[shuffled(samples, 0)[::step]]
    query = np.zeros(len(samples.columns))
    for place, column in enumerate(samples.columns):
        if len(values := X[~np.isnan(X[:, place]), place]):
            if column.levels:
                query[place] = np.bincount(values.astype(np.intp)).argmax()
            else:
                query[place] = np.quantile(values, 0.5, method="lower")
    for group in level_groups(samples).values():
        query[group] = np.arange(len(group)) == X[:, group].sum(axis=0).argmax()
    return query.clip(-MAX_COORDINATE, MAX_COORDINATE)
