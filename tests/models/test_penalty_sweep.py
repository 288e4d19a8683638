import numpy as np
import pytest

from mlcore import LogisticRegression
from mlcore.data.generators import generate
from mlcore.models.penalty_sweep import calls_by_l2

L2S = (0, 0.0001, 0.01, 1, 100)


@pytest.mark.parametrize("degree", [1, 3])
@pytest.mark.parametrize("pattern", ["line", "moons", "spirals"])
def test_penalties_fitted_together_answer_as_each_does_alone(pattern, degree):
    samples, queries = generate(pattern, 150, 0.2, 1), np.random.RandomState(0).randn(100, 2)
    calls = calls_by_l2(samples.X, samples.y == 1, queries, L2S, degree, np.log(0.3 / 0.7))
    assert list(calls) == list(L2S[1:])
    for l2, above in calls.items():
        model = LogisticRegression(l2, degree=degree, threshold=0.3).fit(samples.X, samples.y)
        assert above.tolist() == model.predict(queries).tolist()


def test_a_query_on_the_boundary_is_left_to_the_single_fit():
    X, t = np.array([[-1.0], [1.0]]), np.array([False, True])
    assert calls_by_l2(X, t, np.array([[0.5]]), L2S, 1, 0.0)
    assert not calls_by_l2(X, t, np.array([[0.5], [0.0]]), L2S, 1, 0.0)


@pytest.mark.parametrize("unit", [1e-200, 1e200])
def test_awkward_columns_are_left_to_the_single_fit(unit):
    samples = generate("line", 50, 0.2, 1)
    assert not calls_by_l2(samples.X * unit, samples.y == 1, samples.X, L2S, 1, 0.0)
