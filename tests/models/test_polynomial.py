import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.preprocessing import PolynomialFeatures

from mlcore.models.logistic_algorithm import design_matrix
from mlcore.models.polynomial import term_count, term_names


@pytest.mark.parametrize("features", [1, 2, 4])
@pytest.mark.parametrize("degree", [1, 2, 6])
def test_terms_are_scikit_learns_in_the_same_order(features, degree):
    X = np.random.RandomState(0).randn(5, features)
    expected = PolynomialFeatures(degree).fit_transform(X)
    assert_allclose(design_matrix(X, degree), expected)
    assert term_count(features, degree) == expected.shape[1] - 1


def test_terms_are_named_as_on_a_blackboard():
    assert term_names(["x", "y"], 3) == ["x", "y", "x²", "x·y", "y²", "x³", "x²·y", "x·y²", "y³"]
    assert term_names(["x"], 12)[-1] == "x¹²"
