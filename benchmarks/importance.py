"""Permutation importance beside scikit-learn's, with the same rows and repeats, on one thread."""

from functools import partial

import numpy as np
from sklearn.inspection import permutation_importance
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from threadpoolctl import threadpool_limits

from benchmarks.timing import Race, race, table
from mlcore.analysis.importance import importance
from mlcore.data.samples import Column, Samples
from mlcore.families import FAMILIES
from mlcore.scene.changes import with_data
from mlcore.scene.fitted import fit
from mlcore.scene.scene import Scene

PEERS = {"knn": partial(KNeighborsClassifier, 3), "logistic": LogisticRegression}
SHAPES = [(150, 4), (900, 8), (569, 30)]
BIG_SHAPES = [(10_000, 10), (2_000, 200), (100_000, 30)]


def run(quick: bool = False) -> dict[str, str]:
    shapes = SHAPES if quick else SHAPES + BIG_SHAPES
    with threadpool_limits(1):
        races = [_race(family, *shape, 0.1 if quick else 4) for family in PEERS for shape in shapes]
    return {"Permutation importance": table(races)}


def _race(family: str, rows: int, features: int, seconds: float) -> Race:
    """The peer is handed rows that are already standardised, which is in its favour."""
    random = np.random.RandomState(0)
    X = random.randn(rows, features)
    y = (X[:, 0] + X[:, 1] + random.randn(rows) > 0).astype(np.intp)
    samples = Samples(X, y, ("a", "b"), tuple(Column(f"x{at}") for at in range(features)))
    scene = with_data(Scene(models=(FAMILIES[family](),)), "upload", samples)
    fitted = fit(scene)
    found, Z = importance(scene, fitted), fitted.inputs(X)
    peer, test = PEERS[family]().fit(Z[fitted.train], y[fitted.train]), fitted.test[: found.rows]
    return race(
        f"{family}, {rows:,} × {features}: {found.rows:,} rows, {found.repeats} shuffles",
        partial(importance, scene, fitted),
        {
            "scikit-learn": partial(
                permutation_importance, peer, Z[test], y[test], n_repeats=found.repeats
            )
        },
        seconds,
    )
