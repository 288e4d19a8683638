import json
import math

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from mlcore.models.knn import minkowski
from mlcore.models.unit_ball import unit_ball


@pytest.mark.parametrize("p", [0.25, 0.5, 1, 1.5, 2, 3, 20, math.inf])
@pytest.mark.parametrize("features", [1, 2, 9, 200])
def test_distances_equal_scipys_and_do_not_depend_on_the_batch(p, features):
    vectors = np.random.RandomState(0).randn(20, features)
    expected = cdist(vectors, np.zeros((1, features)), "minkowski", p=p)[:, 0]
    assert minkowski(vectors, 0, p) == pytest.approx(expected, rel=1e-13)
    batched = minkowski(np.asfortranarray(vectors.reshape(4, 5, -1)), 0, p)
    assert batched.ravel().tolist() == minkowski(vectors, 0, p).tolist()
    assert [minkowski(row[None], 0, p)[0] for row in vectors] == batched.ravel().tolist()


def test_php_ml_distance_suite(outside_cases):
    for case in json.loads((outside_cases / "phpml_suite.json").read_text())["distances"]:
        distance = minkowski(
            np.array(case["a"], float), np.array(case["b"], float), float(case["p"])
        )
        assert distance == pytest.approx(case["php_ml"], rel=1e-14)


@pytest.mark.parametrize("scale", [1e-300, 1, 1e300])
@pytest.mark.parametrize(("p", "expected"), [(0.5, 7 + 4 * 3**0.5), (1, 7), (2, 5), (1000, 4)])
def test_no_power_overflows_or_underflows(scale, p, expected):
    assert minkowski(np.array([3.0, -4]) * scale, 0, p) / scale == pytest.approx(
        expected, rel=1e-14
    )
    assert minkowski(np.zeros(2), 0, p) == 0


@pytest.mark.parametrize("p", [0.25, 0.5, 1, 2, 3, 10, 100, math.inf])
def test_unit_ball_is_closed_and_has_the_true_area(p):
    x, y = (ball := unit_ball(p)).T
    assert ball[0].tolist() == ball[-1].tolist()
    assert minkowski(ball, 0, p) == pytest.approx(1)
    area = 4 * math.gamma(1 + 1 / p) ** 2 / math.gamma(1 + 2 / p)
    assert (x[:-1] @ y[1:] - x[1:] @ y[:-1]) / 2 == pytest.approx(area, rel=0.01)
