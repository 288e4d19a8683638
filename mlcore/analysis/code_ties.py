"""The kNN class that an exported script uses where scikit-learn's would settle a tie otherwise."""

_CLASS = '''class NearestNeighbours:
    """Stands in for KNeighborsClassifier, which would settle the ties in this data another way."""

    def __init__(self, k, p):
        self.k, self.p = k, p

    def fit(self, X, y):
        self.X = X
        self.classes_, self.y = np.unique(y, return_inverse=True)

    def nearest(self, distances):
        """The k nearest rows. Of rows that are as near to 12 digits, the earlier comes first."""
        reach = np.partition(distances, self.k - 1)[self.k - 1]
        rows = np.flatnonzero(distances <= 1.001 * reach)  # No other row needs sorting.
        rows = rows[np.argsort(distances[rows])]
        rank = np.cumsum(np.diff(distances[rows], prepend=0) > 1e-12 * distances[rows])
        return rows[np.lexsort((rows, rank))][: self.k]  # By rank, and then by row.

    def vote(self, point):
        """The winning class and each class's share. A tie goes to the nearest sample's class."""
        distances = cdist([point], self.X, "minkowski", p=self.p)[0]
        rows = self.nearest(distances)
{votes}
        shares = np.bincount(self.y[rows], votes, len(self.classes_)) / votes.sum()
        winner = next(c for c in self.y[rows] if shares[c] >= shares.max() * (1 - 1e-12))
        return self.classes_[winner], shares

    def predict(self, X):
        return np.array([self.vote(point)[0] for point in X])

    def predict_proba(self, X):
        return np.array([self.vote(point)[1] for point in X])'''

_VOTES = {
    "uniform": "        votes = np.ones(self.k)",
    "distance": """        near = distances[rows]  # Samples at distance 0 share the whole vote.
        votes = 1 / near if near.all() else np.where(near == 0, 1.0, 0.0)""",
}


def neighbours_class(weights: str) -> str:
    return _CLASS.format(votes=_VOTES[weights])
