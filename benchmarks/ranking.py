"""Ranking kNN and logistic regression, beside scikit-learn doing the same nested search.

The peer gets the same rows, folds and values, and its usual solver at its usual, looser tolerance.
"""

import warnings
from functools import partial
from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler
from threadpoolctl import threadpool_limits

from benchmarks.timing import Race, race, table
from mlcore.analysis.ranking import Ranking
from mlcore.analysis.scoring import folds_of
from mlcore.analysis.tuning import Sweep, nested_sweep, sampled, tunings
from mlcore.arrays import Indices
from mlcore.data.samples import Column, Samples
from mlcore.families.knn import NearestNeighbours
from mlcore.families.logistic import Logistic
from mlcore.families.switching import opening
from mlcore.scene import sources
from mlcore.scene.changes import with_data
from mlcore.scene.scene import COMPARE, Scene

RANKED = (NearestNeighbours, Logistic)
ARGUMENTS = {
    "k": "model__n_neighbors",
    "p": "model__p",
    "degree": "terms__degree",
    "l2": "model__C",
}


def run(quick: bool = False) -> dict[str, str]:
    start = opening(COMPARE)
    cases = {"iris": with_data(start, "iris")}
    if not quick:
        cases |= {"moons, 200": start, "cancer": with_data(start, "cancer")}
        cases["100,000 × 30"] = with_data(start, "upload", _large_table())
    with warnings.catch_warnings(action="ignore"), threadpool_limits(1):  # lbfgs stops early.
        return {"Ranking": table([_race(case, scene) for case, scene in cases.items()])}


def _large_table() -> Samples:
    random = np.random.RandomState(0)
    X = random.randn(100_000, 30)
    y = X @ random.randn(30) / 3 + random.logistic(size=len(X)) > 0
    return Samples(X, y.astype(np.intp), ("a", "b"), tuple(Column(f"x{n}") for n in range(30)))


def _race(case: str, scene: Scene) -> Race:
    alone = [scene.with_model(family(standardise=sources.is_table(scene))) for family in RANKED]
    rows = Ranking(scene, RANKED).rows
    grids = [[nested_sweep(each, name, rows) for name in tunings(each.spec)] for each in alone]
    return race(case, partial(_ours, scene), {"GridSearchCV": partial(_peer, scene, grids)})


def _ours(scene: Scene) -> str:
    ranking = Ranking(scene, RANKED)
    for family in RANKED:
        ranking.add(scene, family)
    return ranking.verdict()


def _peer(scene: Scene, grids: list[list[Sweep]]) -> None:
    ranking, samples = Ranking(scene, RANKED), sources.samples_of(scene)
    X, y = samples.X, samples.y
    scale = ("scale", StandardScaler() if sources.is_table(scene) else "passthrough")

    def tuned(steps: list[Any], grid: list[Sweep], rows: Indices) -> Any:
        model, place = Pipeline([scale, *steps]), np.empty(len(y), np.intp)
        for ours in grid:
            name, values, some = ours.name, list(ours.values), sampled(scene, rows, ours.rows)
            place[some] = np.arange(len(some))
            folds = [(place[train], place[held]) for train, held in folds_of(scene, some)]
            if name == "l2":
                values = [1 / (l2 * len(folds[0][0])) if l2 else np.inf for l2 in values]
            search = GridSearchCV(model, {ARGUMENTS[name]: values}, cv=folds, refit=False)
            model.set_params(**search.fit(X[some], y[some]).best_params_)
        return model

    def peers() -> list[list[Any]]:
        terms = ("terms", PolynomialFeatures(1, include_bias=False))
        return [
            [("model", KNeighborsClassifier())],
            [terms, ("model", LogisticRegression(C=np.inf))],
        ]

    for steps, grid in zip(peers(), grids, strict=True):
        tuned(steps, grid, ranking.rows)
    for train, held in ranking.folds:
        for steps, grid in zip(peers(), grids, strict=True):
            tuned(steps, grid, train).fit(X[train], y[train]).score(X[held], y[held])
