import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.ensemble import (
    ExtraTreesClassifier,
    GradientBoostingClassifier,
    RandomForestClassifier,
)
from sklearn.tree import DecisionTreeClassifier

from mlcore import decision_map
from mlcore.models.any_classifier import AnyClassifier
from mlcore.models.decision_map import checked_grid
from mlcore.models.fast import tree_maps

MAKERS = {
    "tree": lambda count, depth: DecisionTreeClassifier(max_depth=depth),
    "forest": lambda count, depth: RandomForestClassifier(count, max_depth=depth),
    "extra": lambda count, depth: ExtraTreesClassifier(count, max_depth=depth),
    "boost": lambda count, depth: GradientBoostingClassifier(n_estimators=count, max_depth=depth),
}


def every_pixel(grid):
    return grid.points(*np.divmod(np.arange(grid.size), len(grid.xs)))


@pytest.mark.parametrize("kind", MAKERS)
@given(
    seed=st.integers(0, 10**6),
    count=st.integers(1, 6),
    depth=st.sampled_from([1, 3, None]),
    classes=st.integers(2, 4),
    axes=st.sampled_from([(0, 1), (2, 0), (None, 1), (1, None)]),
    threshold=st.sampled_from([0.5, 0.25, 0.6]),
    offset=st.sampled_from([0, 2**22]),  # There, float32 cannot tell neighbouring pixels apart.
)
def test_the_map_equals_predict(kind, seed, count, depth, classes, axes, threshold, offset):
    random = np.random.default_rng(seed)
    X, y = random.integers(0, 6, (40, 3)) + float(offset), np.arange(40) % classes
    estimator = MAKERS[kind](count, depth).set_params(random_state=0)
    model = AnyClassifier(estimator, threshold).fit(X, y)
    ends, through = (offset - 0.125, offset + 5.875), X[0] + 0.5  # Pixels lie exactly on cuts.
    grid = checked_grid(model, ends, ends, 24, axes, through)
    assert model.predict_grid(grid) is not None
    expected = model.predict(every_pixel(grid)).reshape(grid.shape)
    assert (decision_map(model, ends, ends, 24, axes=axes, through=through) == expected).all()


@pytest.mark.parametrize("classes", [2, 3])
def test_running_totals_are_the_staged_scores(classes):
    X = np.random.default_rng(0).normal(size=(60, 2))
    model = GradientBoostingClassifier(n_estimators=4).fit(X, np.arange(60) % 7 % classes)
    grid = checked_grid(model, (-2, 2), (-2, 2), 16, (0, 1), None)
    trees, values, start = tree_maps.boosting_terms(model)
    totals = tree_maps.running_totals(trees, values, grid, len(start) * np.arange(1, 5))
    staged = model.staged_decision_function(every_pixel(grid))
    for total, scores in zip(totals, staged, strict=True):
        assert total.reshape(len(start), -1).T + start == pytest.approx(scores)


@pytest.fixture(scope="module")
def large_forest():
    X = np.random.default_rng(0).normal(size=(4_000, 2))
    return RandomForestClassifier(120, random_state=0).fit(X, np.arange(4_000) % 10)


@pytest.mark.parametrize("counts", [[1], [120], [1, 2, 60, 119], [*range(1, 121)]])
def test_a_large_forests_votes_are_those_of_its_first_trees(large_forest, counts):
    grid = checked_grid(large_forest, (-2, 2), (-2, 2), 12, (0, 1), None)
    votes = np.cumsum([tree.predict_proba(every_pixel(grid)) for tree in large_forest], axis=0)
    totals = tree_maps.vote_totals([tree.tree_ for tree in large_forest], grid, counts)
    for count, total in zip(counts, totals, strict=True):
        np.testing.assert_allclose(total.reshape(10, -1).T, votes[count - 1], atol=1e-9)


def test_a_large_forests_map_takes_less_memory_than_the_forest(large_forest):
    own = sum(tree.tree_.node_count * (64 + 8 * 10) for tree in large_forest)
    tracemalloc.start()
    decision_map(large_forest, (-3, 3), (-3, 3), 64)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < own / 2
