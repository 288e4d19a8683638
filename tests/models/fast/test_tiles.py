"""The tiled map equals `predict` at every pixel."""

import math
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings

from mlcore import KNNClassifier, decision_map
from mlcore.models.decision_map import pixel_centres
from mlcore.models.fast import tile_lists, tiles
from tests.models.fast.awkward import SEEDS, awkward, pick


def check_a_map(seed, sizes=(1, 3, 16, 33, 48, 64)):
    random = np.random.RandomState(seed)
    model, shape, place = awkward(random, [1, 2, 6, 25, 150], [1, 2, 2, 2, 3, 6])
    features, size = model.n_features_in_, pick(random, sizes)
    axes = tuple([*range(features), None][i] for i in random.permutation(max(features, 2))[:2])
    reach = pick(random, [0.5, 4, 4, 4, 100, 1e5])
    shift = pick(random, [0, reach / size, random.randn()])  # The second puts pixels on samples.
    ends = place(np.array([-reach, reach]) + shift)
    through = place(shape(random.randn(1, features)))[0]

    points = np.tile(through, (size, size, 1))
    for axis, grid in zip(axes, np.meshgrid(*[pixel_centres(*ends, size)] * 2), strict=True):
        if axis is not None:
            points[:, :, axis] = grid
    expected = model.predict_index(points.reshape(-1, features)).reshape(size, size)
    assert np.array_equal(
        decision_map(model, ends, ends, size, axes=axes, through=through), expected
    )


@settings(max_examples=150)
@given(SEEDS)
def test_the_map_equals_predict_at_every_pixel(seed):
    check_a_map(seed)


@settings(max_examples=150)
@given(SEEDS)
def test_relative_bounds_and_tie_ranking_everywhere_change_no_pixel(seed):
    with patch.multiple(tiles, STALLED=0, SHORT=-math.inf, FEW=0):
        check_a_map(seed)


@pytest.mark.parametrize("weights", ["uniform", "distance"])
@pytest.mark.parametrize("p", [1, 10, 30, 100, math.inf])
@pytest.mark.parametrize("decimals", [1, 15])
def test_regions_tied_by_a_constant_column_equal_predict(decimals, p, weights):
    random = np.random.RandomState(0)
    X = np.column_stack([random.randn(400).round(decimals), np.zeros(400)])
    model = KNNClassifier(4, p, weights).fit(X, random.randint(3, size=400))
    check_a_view(model, (-2, 2), (1, 3), 48)


@settings(max_examples=40)
@given(SEEDS)
def test_many_small_steps_change_no_pixel(seed):
    with patch.object(tile_lists, "CELLS", 1 << 12):
        check_a_map(seed, [40, 70])


def check_a_view(model, x_range, y_range, size):
    grid = np.dstack(np.meshgrid(pixel_centres(*x_range, size), pixel_centres(*y_range, size)))
    image = decision_map(model, x_range, y_range, size)
    assert np.array_equal(image.ravel(), model.predict_index(grid.reshape(-1, 2)))


@settings(max_examples=30)
@given(SEEDS)
def test_larger_maps_with_many_classes_equal_predict(seed):
    random = np.random.RandomState(seed)
    X = (random.randn(pick(random, [20, 60, 200]), 2) * [1, 0.4]).round(pick(random, [1, 15]))
    p, weights = pick(random, [1, 1.5, 2, 3, 8]), pick(random, ["uniform", "distance"])
    model = KNNClassifier(random.randint(1, 20), p, weights)
    model.fit(X, random.randint(pick(random, [2, 3, 10, 64]), size=len(X)))
    check_a_view(model, (-6, 4), (-2, 5), pick(random, [130, 260]))


def test_a_chebyshev_chain_holds_though_relative_bounds_drop_its_links():
    # Rows 1 and 2 are nearest, but the later rows chain them to row 0, which therefore comes first.
    heights = np.r_[-6e-11, 0, 0, np.linspace(0, -6e-11, 200)]
    X = np.column_stack([np.linspace(-0.1, 0.1, len(heights)), heights])
    model = KNNClassifier(1, math.inf).fit(X, np.arange(len(X)) > 0)
    assert not model.predict([[0, 2.5]])[0]
    check_a_view(model, (-1, 1), (2, 3), 32)


@pytest.mark.parametrize(("k", "p", "decimals"), [(1, 2, 15), (6, math.inf, 15), (4, 1, 2)])
def test_many_samples_that_reach_past_the_view_equal_predict(k, p, decimals):
    random = np.random.RandomState(0)
    X = random.randn(20_000, 2).round(decimals)
    model = KNNClassifier(k, p).fit(X, random.randint(5, size=len(X)))
    check_a_view(model, (-1.5, 4), (-3, 1), 320)
