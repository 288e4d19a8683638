"""Every family's fit, predictions, map and Tune, beside scikit-learn's, on one thread.

Ours start from the scene, so they include its encoding and scaling. The peer is handed rows that
are ready, and its Tune leaves out the sixth fit that gives ours the training accuracy.
"""

import warnings
from functools import partial
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from threadpoolctl import threadpool_limits

from benchmarks.scenes import sizes
from benchmarks.timing import Job, Race, race, table
from mlcore.analysis.tuning import sweep, tunable
from mlcore.families import FAMILIES
from mlcore.figures.maps import class_map
from mlcore.models.decision_map import pixel_centres
from mlcore.scene import sources
from mlcore.scene.fitted import Fitted, fit
from mlcore.scene.scene import Scene

SECONDS = 0.1
MAP_SIDE = 256


def run(quick: bool = False) -> dict[str, str]:
    races: dict[str, list[Race]] = {"fit": [], "predict": [], "map": [], "Tune": []}
    with threadpool_limits(1), warnings.catch_warnings(action="ignore"):
        for family in FAMILIES:
            for size, make in sizes(quick).items():
                for work, found in _races(make(family), f"{family}, {size}").items():
                    races[work].append(found)
    return {f"Every family: {work}": table(each) for work, each in races.items()}


def peer_of(fitted: Fitted[Any]) -> Any:
    """The same model in scikit-learn, unfitted, for the same precision or as many epochs."""
    spec: Any = fitted.spec
    rows = len(fitted.train)
    if spec.name == "knn":
        return KNeighborsClassifier(spec.k, p=spec.p)
    if spec.name == "logistic":
        inverse = 1 / (rows * spec.l2) if spec.l2 else np.inf
        return LogisticRegression(C=inverse, solver="newton-cholesky", tol=1e-8)
    if spec.name != "net":
        return clone(fitted.estimator)
    return MLPClassifier(
        (spec.units,) * spec.layers,
        spec.activation,
        alpha=rows * spec.l2,
        batch_size=rows,
        learning_rate_init=spec.rate,
        max_iter=spec.epochs,
        n_iter_no_change=spec.epochs,
        shuffle=False,
        random_state=0,
    )


def _races(scene: Scene, case: str) -> dict[str, Race]:
    fitted = fit(scene)
    X, y, peer = fitted.samples.X, fitted.samples.y, peer_of(fitted)
    Z, train, test = fitted.inputs(X), fitted.train, fitted.test
    x0, x1, y0, y1 = sources.view_of(scene)
    plane = np.dstack(np.meshgrid(pixel_centres(x0, x1, MAP_SIDE), pixel_centres(y0, y1, MAP_SIDE)))
    pixels = fitted.inputs(sources.from_plane(scene, plane.reshape(-1, 2)))
    jobs: dict[str, tuple[Job, Job]] = {
        "fit": (partial(fit, scene), partial(peer.fit, Z[train], y[train])),
        "predict": (partial(fitted.predict, X[test]), partial(peer.predict, Z[test])),
        "map": (partial(class_map, scene, fitted, MAP_SIDE), partial(peer.predict, pixels)),
    }
    found = {
        work: race(case, ours, {"scikit-learn": theirs}, SECONDS)
        for work, (ours, theirs) in jobs.items()
    }
    for name in [name for name in tunable(scene) if name != "degree"][:1]:  # The peer has none.
        tried = sweep(scene, name)
        (few, _), *folds = tried.parts
        peers = [peer_of(fit(scene.but(**{name: value}), few)) for value in tried.values]

        def theirs(peers: list[Any] = peers, folds: Any = folds) -> object:
            return [cross_val_score(each, Z, y, cv=folds) for each in peers]

        case = f"{case}: {len(peers)} values of {name}, on {tried.rows:,} rows"
        found["Tune"] = race(case, partial(sweep, scene, name), {"scikit-learn": theirs}, SECONDS)
    return found
