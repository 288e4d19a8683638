"""The exported lines that fit the neighbours, in either library."""

import math
from collections import Counter

import numpy as np

from mlcore import words
from mlcore.analysis.model_code import ModelCode, Script
from mlcore.arrays import Matrix
from mlcore.models.knn import KNNClassifier, tie_groups
from mlcore.progress import in_turn
from mlcore.scene import sources
from mlcore.scene.fitted import Fitted

PAST_K = 12  # How far past the k-th neighbour a distance tie is followed.
MANY_ROWS = 10_000  # From here on, a script that measured every distance would be slow.
_OVERFLOW = (
    "For {}, a distance to the power p is outside the range of a float, so this script may pick "
    "the wrong neighbours."
)
_CLASS = '''class NearestNeighbours(ClassifierMixin, BaseEstimator):
    """Stands in for KNeighborsClassifier, which would settle the ties in this data another way."""

    def __init__(self, k, p):
        self.k, self.p = k, p

    def fit(self, X, y):
        self.X_ = np.ascontiguousarray(X)
        self.classes_, self.y_ = np.unique(y, return_inverse=True)
        return self

    def nearest(self, distances):
        """The k nearest rows. Of rows that are as near to 12 digits, the earlier comes first."""
        reach = np.partition(distances, self.k - 1)[self.k - 1]
        rows = np.flatnonzero(distances <= 1.001 * reach)  # No other row needs sorting.
        rows = rows[np.argsort(distances[rows])]
        rank = np.cumsum(np.diff(distances[rows], prepend=0) > 1e-12 * distances[rows])
        return rows[np.lexsort((rows, rank))][: self.k]  # By rank, and then by row.

    def vote(self, point, X, y):
        """The winning class and each class's share. A tie goes to the nearest sample's class."""
        distances = cdist([point], X, "minkowski", p=self.p)[0]
        rows = self.nearest(distances)
{votes}
        shares = np.bincount(y[rows], votes, len(self.classes_)) / votes.sum()
        winner = next(c for c in y[rows] if shares[c] >= shares.max() * (1 - 1e-12))
        return self.classes_[winner], shares

    def votes(self, points):
{search}

    def predict(self, X):
        return np.array([winner for winner, _ in self.votes(X)])

    def predict_proba(self, X):
        return np.array([shares for _, shares in self.votes(X)])'''
_CLASS_IMPORTS = [
    "from scipy.spatial.distance import cdist",
    "from sklearn.base import BaseEstimator",
    "from sklearn.base import ClassifierMixin",
]

_EVERY_ROW = "        return [self.vote(point, self.X_, self.y_) for point in points]"
_SHORTLIST = '''\
        """For speed, equal points share one vote, and a rough search draws up a shortlist."""
        points, places = np.unique(points, axis=0, return_inverse=True)
        search = NearestNeighbors(n_neighbors=min(self.k + 200, len(self.X_)), p=self.p)
        found = []
        for point, rough, rows in zip(points, *search.fit(self.X_).kneighbors(points)):
            exact = cdist([point], self.X_[rows], "minkowski", p=self.p)[0]
            sure = np.allclose(rough, exact, atol=1e-6) and exact[-1] > 1.001 * exact[self.k - 1]
            rows = np.sort(rows) if sure else slice(None)
            found.append(self.vote(point, self.X_[rows], self.y_[rows]))
        return [found[place] for place in places.ravel()]'''

_VOTES = {
    "uniform": "        votes = np.ones(self.k)",
    "distance": """        near = distances[rows]  # Samples at distance 0 share the whole vote.
        votes = 1 / near if near.all() else np.where(near == 0, 1.0, 0.0)""",
}


def code(script: Script) -> ModelCode:
    fitted, model = script.fitted, script.fitted.model
    too_few = model.k > min(map(len, script.trained_on))
    k = f"min({model.k}, {script.row_count})" if too_few else model.k
    p = "np.inf" if model.p == math.inf else repr(model.p).removesuffix(".0")
    settings = f'{k}, p={p}, weights="{model.weights}"'
    if script.flavour == "mlcore":
        lines = [f"model = mlcore.KNNClassifier(k={settings})", script.fit_call()]
        return ModelCode(["import mlcore"], lines)

    if _ties_are_certain(fitted):
        at_query = scored = Counter(tie=1)
    else:
        at_query = _hard_cases(fitted, sources.query_of(script.scene)[None])
        scored = fitted.memo("hard cases", (), lambda: _scored_cases(script))
    notes = [_OVERFLOW.format("the query")] if at_query["overflow"] else []
    if count := scored["overflow"]:
        noun = "test sample" if script.tested else "cross-validated sample"
        notes.append(_OVERFLOW.format(words.counted(count, noun)))
    if at_query["tie"] or scored["tie"]:
        lines = [f"model = NearestNeighbours(k={k}, p={p})", script.fit_call()]
        imports, search = _CLASS_IMPORTS, _EVERY_ROW
        if len(fitted.train) >= MANY_ROWS:
            imports = [*imports, "from sklearn.neighbors import NearestNeighbors"]
            search = _SHORTLIST
        own_class = _CLASS.format(votes=_VOTES[model.weights], search=search)
        return ModelCode(imports, lines, notes, own_class)
    if model.p == 2 and not fitted.spec.standardise:  # Its other way loses digits far from 0.
        settings += ', algorithm="kd_tree"'
    lines = [f"model = KNeighborsClassifier(n_neighbors={settings})", script.fit_call()]
    return ModelCode(["from sklearn.neighbors import KNeighborsClassifier"], lines, notes)


def _ties_are_certain(fitted: Fitted[KNNClassifier]) -> bool:
    """Many rows of categories alone, where a search for a tie would only cost time and memory."""
    columns = fitted.samples.columns
    many = len(fitted.train) >= MANY_ROWS and fitted.model.p <= 2
    return many and all(columns[place].levels for place in fitted.columns)


def _scored_cases(script: Script) -> Counter[str]:
    X = script.fitted.samples.X
    return sum(in_turn(lambda each: _hard_cases(each[0], X[each[1]]), script.scored()), Counter())


def _hard_cases(fitted: Fitted[KNNClassifier], X: Matrix) -> Counter[str]:
    """How often these rows meet a "tie" that could matter, and how many meet an "overflow".

    On those rows, scikit-learn's neighbours could answer otherwise than ours.
    """
    model, counts = fitted.model, Counter[str]()
    k, p = model.k_, model.p_
    wider = KNNClassifier(min(k + PAST_K, len(model.X_)), p, "distance")  # for exact distances
    wider.fit(model.X_, model.y_)
    for rows, distances in wider.nearest(fitted.inputs(X)):
        vote = model.vote(rows[:, :k], distances[:, :k])
        if fitted.threshold is None:
            counts["tie"] += int((vote.leaders.sum(axis=1) > 1).sum())
        if model.by_distance_:  # scikit-learn may find an equal sample not quite at 0.
            counts["tie"] += int((distances[:, 0] == 0).sum())
        groups = tie_groups(distances)
        tied = groups == groups[:, k - 1 : k]
        mixed = (tied & (model.y_[rows] != model.y_[rows[:, k - 1 : k]])).any(axis=1)
        unseen = tied[:, -1] & (wider.k_ < len(model.X_))
        counts["tie"] += int((tied[:, k:].any(axis=1) & (mixed | unseen)).sum())
        if p != math.inf:
            voting = distances[:, :k]
            digits = np.log10(voting, out=np.zeros(voting.shape), where=voting > 0)
            counts["overflow"] += int((p * np.abs(digits) > 300).any(axis=1).sum())
        if counts["tie"] and p <= 2 and len(model.X_) >= MANY_ROWS:
            break  # One tie is enough, and values whose squares overflow get a note of their own.
    return counts
