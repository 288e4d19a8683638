"""kNN's fit with predict, and its k sweep, beside scikit-learn. Each side has its usual threads.

Shapes are drawn at random, so that none is tuned to: 100 to 30,000 rows and 2 to 200 features,
both evenly by their logarithms, with 2 to 10 classes. `python -m benchmarks.neighbours 7` draws
others, from the seed 7.
"""

import sys
from functools import partial
from time import sleep

import numpy as np
from sklearn.model_selection import GridSearchCV, PredefinedSplit
from sklearn.neighbors import KNeighborsClassifier

from benchmarks.data import blobs
from benchmarks.timing import Job, Race, race, table
from mlcore import KNNClassifier, accuracy_by_k

Shape = tuple[int, int, int]  # rows, features and classes
MOST_QUERIES = 2_000
MOST_SWEPT = 10_000  # rows. The peer makes 125 searches.


def run(quick: bool = False, seed: int = 1) -> dict[str, str]:
    random = np.random.RandomState(seed)
    fits = [
        _fit(shape, int(random.choice([1, 3, 5, 10, 25])))
        for shape in _shapes(random, 6 if quick else 24, 30_000)
    ]
    sweeps = [_sweep(shape) for shape in _shapes(random, 3 if quick else 10, MOST_SWEPT)]
    return {
        "kNN fit and predict": table(fits),
        "Accuracy for 25 values of k, 5 folds": table(sweeps),
    }


def _shapes(random: np.random.RandomState, count: int, most_rows: int) -> list[Shape]:
    """One from each equal slice of both ranges, so that a few cases still cover them."""

    def spread(low: int, high: int) -> list[int]:
        places = (random.permutation(count) + random.rand(count)) / count
        return [round(low * (high / low) ** place) for place in places]

    return sorted(zip(spread(100, most_rows), spread(2, 200), spread(2, 10), strict=True))


def _fit(shape: Shape, k: int) -> Race:
    rows, features, classes = shape
    X, y = blobs(*shape)
    queries = blobs(min(rows // 3, MOST_QUERIES), features, classes, seed=1)[0]

    def peer(algorithm: str) -> object:
        return KNeighborsClassifier(k, algorithm=algorithm).fit(X, y).predict(queries)

    # With many rows and features, the trees are far behind and would take minutes.
    algorithms = ["brute", "kd_tree", "ball_tree"] if features <= 10 or rows <= 2000 else ["brute"]
    case = f"{rows:,} × {features}, {classes} classes, k={k}, {len(queries):,} queries"

    def ours() -> object:
        return KNNClassifier(k).fit(X, y).predict(queries)

    alone = {name: _alone(partial(peer, name)) for name in algorithms}
    return Race(case, _alone(ours), alone)


def _sweep(shape: Shape) -> Race:
    (X, y), ks, folds = blobs(*shape), range(1, 26), np.arange(shape[0]) % 5
    search = GridSearchCV(
        KNeighborsClassifier(), {"n_neighbors": ks}, cv=PredefinedSplit(folds), refit=False
    )
    ours, theirs = (
        _alone(partial(accuracy_by_k, X, y, ks, folds)),
        _alone(partial(search.fit, X, y)),
    )
    return Race("{:,} × {}, {} classes".format(*shape), ours, {"GridSearchCV": theirs})


def _alone(job: Job) -> float:
    """The best of a run of its own. In turns, one side's idle threads would spin on the other."""
    sleep(0.15)
    return race("", job, {}, 0.3).ours


if __name__ == "__main__":
    print(*run(seed=int(sys.argv[1])).values(), sep="\n\n")
