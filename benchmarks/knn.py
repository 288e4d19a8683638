"""The kNN map, beside scikit-learn, on one thread."""

import math
from functools import partial
from itertools import product

import numpy as np
from scipy.spatial import cKDTree
from sklearn.neighbors import KNeighborsClassifier
from threadpoolctl import threadpool_limits

from benchmarks.data import blobs
from benchmarks.timing import Race, race, table
from mlcore import KNNClassifier, decision_map
from mlcore.arrays import Matrix
from mlcore.models.decision_map import pixel_centres

VOTES = [(2, 5), (3, 4), (4, 15), (10, 6)]  # classes and k
NORMS = [1, 2, 3, math.inf]


def run(quick: bool = False) -> dict[str, str]:
    """Section titles and their tables."""
    sizes = [6, 200, 2000] if quick else [6, 50, 200, 2000, 20_000]
    with threadpool_limits(1):
        maps = [
            # Norms rotate, so that each meets every size, weighting and number of classes.
            _map(count, min(classes, count), min(k, count - 1), NORMS[(i + j + w) % 4], weights)
            for (i, count), (j, (classes, k)), (w, weights) in product(
                enumerate(sizes), enumerate(VOTES), enumerate(["uniform", "distance"])
            )
            if not quick or (j + i) % 4 == w
        ]
        return {
            "kNN map, 512×512": table([against_learn for against_learn, _ in maps]),
            "kNN map, against cKDTree's search alone": table([tree for _, tree in maps]),
            "kNN map, 512×512, hard cases, k=5": _hard_maps(500 if quick else 5000),
        }


def _map(count: int, classes: int, k: int, p: float, weights: str) -> tuple[Race, Race]:
    X, y = blobs(count, 2, classes)
    ends = (X.min() - 0.5, X.max() + 0.5)
    grid = np.dstack(np.meshgrid(*[pixel_centres(*ends, 512)] * 2)).reshape(-1, 2)
    case = f"{count:,} samples, {classes} classes, k={k}, p={p}, {weights}"

    def ours() -> object:
        return decision_map(KNNClassifier(k, p, weights).fit(X, y), ends, ends)

    peers = {
        "scikit-learn": lambda: (
            KNeighborsClassifier(k, p=p, weights=weights).fit(X, y).predict(grid)
        ),
        "cKDTree": lambda: cKDTree(X).query(grid, k, p=p),
    }
    both = race(case, ours, peers, 0.3)
    # A slow peer uses up the race in one turn, which would time us only once, from a cold cache.
    best = min(both.ours, race(case, ours, {}, 0.1).ours)
    learn, tree = (Race(case, best, {name: both.peers[name]}) for name in peers)
    return learn, tree


def _hard_maps(count: int) -> str:
    """Our times alone, where ties or distance leave many samples about equally near."""
    X, y = blobs(count, 2, 3)
    cases: list[tuple[str, Matrix, float, list[float]]] = [
        ("zoomed out 100 times", X, 500, NORMS),
        ("a constant column", X * [1, 0], 5, [2, 10, 100, math.inf]),
        ("whole numbers", X.round(), 5, [1, math.inf]),
        ("all identical", X * 0, 5, [2]),
    ]
    lines = ["| Case | ours, ms |", "| --- | --- |"]
    for name, samples, reach, norms in cases:
        for p in norms:
            ends = (-reach, reach)
            paint = partial(decision_map, KNNClassifier(5, p).fit(samples, y), ends, ends)
            seconds = race(name, paint, {}, 0.1).ours
            lines.append(f"| {count:,} samples, {name}, p={p} | {seconds * 1000:,.1f} |")
    return "\n".join(lines)
