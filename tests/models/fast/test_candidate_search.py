"""The candidate search, and the k sweep, equal the plain definition."""

from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from scipy.spatial import cKDTree

from mlcore import KNNClassifier, accuracy_by_k
from mlcore.models import knn
from mlcore.models.fast import euclidean_filter
from mlcore.models.fast.floats import raise_to
from mlcore.models.k_sweep import hits_by_k
from tests.models.fast.awkward import SEEDS, awkward, pick


@settings(max_examples=200)
@given(SEEDS)
def test_the_search_finds_the_neighbours_that_explain_does(seed):
    random = np.random.RandomState(seed)
    model, shape, place = awkward(random, [1, 7, 60, 400, 1500, 4500], [1, 2, 3, 8, 40, 130])
    raw = random.randn(7, model.n_features_in_)
    queries = np.vstack([place(np.vstack([raw, shape(raw), raw[:2] * 1e5])), model.X_[:3]])
    plain = [model.explain(query) for query in queries]
    with patch.object(knn, "LARGE", 0):
        ((rows, distances),) = model.nearest(queries)
    assert rows.tolist() == [why.neighbors.tolist() for why in plain]
    if model.by_distance_:
        assert distances[:, -1].tolist() == [why.radius for why in plain]
    assert model.predict(queries).tolist() == [why.label for why in plain]


@pytest.mark.parametrize("p", [1, 2])
def test_the_search_reaches_the_last_short_block_of_samples(p):
    X = np.random.RandomState(0).randn(16_390, 12)
    model = KNNClassifier(9, p).fit(X, X[:, 0] > 0)
    ((rows, _),) = model.nearest(X[-5:])
    assert rows.tolist() == [model.explain(query).neighbors.tolist() for query in X[-5:]]


@settings(max_examples=60)
@given(SEEDS)
def test_the_sweep_equals_a_fit_for_each_k(seed):
    model, _, _ = awkward(np.random.RandomState(seed), [8, 20], [1, 2, 5])
    X, y, ks, rule = model.X_, model.y_, [4, 1, 2, 7, 4], {"p": model.p, "weights": model.weights}

    def score(k, train, test, threshold=0.5):
        return (
            KNNClassifier(k, threshold=threshold, **rule)
            .fit(X[train], y[train])
            .score(X[test], y[test])
        )

    everyone, alone = slice(None), np.eye(len(X), dtype=bool)
    hits = hits_by_k(X, y, X, y, ks, threshold=model.threshold, **rule)
    assert hits.tolist() == [score(k, everyone, everyone, model.threshold) for k in ks]
    left_out = [np.mean([score(k, ~row, row) for row in alone]) for k in ks]
    assert accuracy_by_k(X, y, ks, **rule) == pytest.approx(left_out)


def test_the_sweep_keeps_rows_and_labels_together_over_several_batches():
    X = np.random.RandomState(0).randn(5000, 2)
    y = np.random.RandomState(1).randint(3, size=len(X))
    assert hits_by_k(X, y, X, y, [1]).tolist() == [1]
    nearest_other = cKDTree(X).query(X, 2)[1][:, 1]
    assert accuracy_by_k(X, y, [1]).tolist() == [np.mean(y[nearest_other] == y)]


@settings(max_examples=50)
@given(SEEDS)
def test_the_euclidean_filter_drops_no_neighbour(seed):
    random = np.random.RandomState(seed)
    drawn, shape, place = awkward(random, [400, 2500], [5, 12, 40])
    model = drawn.set_params(k=min(drawn.k, 5), p=pick(random, [2.01, 3, 4, 8]))
    raw = random.randn(7, model.n_features_in_)
    queries = np.vstack([place(np.vstack([raw, shape(raw), raw[:2] * 1e5])), model.X_[:3]])
    with patch.multiple(euclidean_filter, FEWEST_SAMPLES=euclidean_filter.SEEDS, MOST_KEPT=1):
        ((rows, _),) = model.fit(drawn.X_, drawn.y_).nearest(np.tile(queries, (3, 1)))
    assert rows.tolist() == 3 * [model.explain(query).neighbors.tolist() for query in queries]


@pytest.mark.parametrize("p", [4, 5, 7, 10, 50, 99, 100])
def test_whole_powers_by_multiplying_keep_their_digits(p):
    values = np.random.RandomState(p).uniform(0.01, 3, 1000)
    assert raise_to(values.copy(), p) == pytest.approx(values**p, rel=p * 2.3e-16, abs=0)
