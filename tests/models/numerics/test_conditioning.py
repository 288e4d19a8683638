from itertools import pairwise
from math import log

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import linear_model
from sklearn.datasets import load_breast_cancer, load_wine, make_circles, make_moons

from mlcore import InputError, LogisticRegression

X_D, Y_D = np.repeat([[0.0], [1.0]], 4, axis=0), [1, 0, 0, 0, 1, 1, 1, 0]
AWKWARD = [0, 1, -1, 2, 0.1, 1e-300, 5e-324, 1e-30, 1e9, 1e9 + 1, 1e150, 1e300, -1e300, 1.7e308]


@pytest.mark.parametrize(
    ("scale", "offset"), [(1, 1e4), (1, -1e13), (1e300, 0), (1e-300, 0), (1e-8, 1), (1e7, 0)]
)
def test_units_change_nothing_but_the_units(scale, offset):
    model = LogisticRegression().fit(X_D * scale + offset, Y_D)
    assert model.coef_[0] * scale == pytest.approx(log(9))
    assert model.standard_errors_[1] * scale == pytest.approx((8 / 3) ** 0.5, rel=1e-3)


def test_twin_columns_share_their_effect_and_are_named():
    model = LogisticRegression().fit(pd.DataFrame({"cm": X_D[:, 0], "again": X_D[:, 0]}), Y_D)
    assert_allclose(model.weights_, [-log(3), log(3), log(3)])
    assert_allclose(model.standard_errors_, [(4 / 3) ** 0.5, np.nan, np.nan])
    assert model.collinear_ == ((1, 2),)
    assert "“cm” and “again” are collinear" in model.remarks_[0]


def test_a_constant_column_gets_no_weight():
    constant = [0.3, 0.1 + 0.2] * 4
    model = LogisticRegression().fit(np.column_stack([constant, X_D]), Y_D)
    assert_allclose(model.weights_, [-log(3), 0, log(9)])
    assert model.collinear_ == ((0, 1),)
    assert model.remarks_[0].startswith("Column 0 does not vary")


@pytest.mark.parametrize("classes", [2, 3])
def test_only_the_collinear_terms_lose_their_standard_errors(classes):
    random = np.random.RandomState(0)
    (a, b, free), y = random.randn(3, 200), random.randint(classes, size=200)
    one_hot = np.eye(3)[random.randint(3, size=200)]
    X = np.column_stack([a + 50, b, 3 * (a + 50) - b / 1000, free, one_hot])
    model, reduced = (
        LogisticRegression().fit(X, y),
        LogisticRegression().fit(X[:, [0, 1, 3, 4, 5]], y),
    )
    assert model.collinear_ == ((0, 5, 6, 7), (1, 2, 3))
    assert_allclose(model.standard_errors_[..., 4], reduced.standard_errors_[..., 3])
    assert np.isfinite(model.covariance_).sum() == (classes - 1) ** 2
    assert_allclose(model.predict_proba(X), reduced.predict_proba(X[:, [0, 1, 3, 4, 5]]))


def test_nearly_collinear_columns_are_fitted_in_full():
    random = np.random.RandomState(0)
    X, y = random.randn(100, 2), random.randint(2, size=100)
    mix = np.array([[1, 1], [0, 1e-8]])
    model = LogisticRegression().fit(X @ mix, y)
    assert model.collinear_ == ()
    assert_allclose(mix @ model.coef_, LogisticRegression().fit(X, y).coef_, atol=1e-6)


def test_the_penalty_shares_out_collinear_columns_in_the_users_units():
    X = np.column_stack([X_D, 5 * X_D + 1, np.full(8, 4)])
    oracle = linear_model.LogisticRegression(C=1 / 0.8, tol=1e-12).fit(X, Y_D)
    model = LogisticRegression(l2=0.1).fit(X, Y_D, start=[1, 1, -1, 1])
    assert_allclose(model.coef_, oracle.coef_[0], atol=1e-6)
    assert_array_equal(model.steps_[0].weights, [1, 1, -1, 1])


def test_identical_rows_give_the_share_of_each_class():
    model = LogisticRegression().fit(np.full((4, 2), 3.0), [0, 1, 1, 1])
    assert_allclose(model.predict_proba([[3, 3]]), [[0.25, 0.75]])


@pytest.mark.parametrize("rows", [2, 10])
def test_more_terms_than_rows_separate_any_labels(rows):
    X, y = np.random.RandomState(0).randn(rows, 2), np.arange(rows) % 2
    model = LogisticRegression(degree=6).fit(X, y)
    assert (model.status_, model.score(X, y)) == ("separated", 1)
    assert model.remarks_[0] == f"{rows} samples are too few to determine 28 weights."


def test_weights_that_rounding_would_spoil_are_refused():
    big = 1e9 + 1
    X = [[big, 0.1, big], [0, big, 0], [big, 0.1, 0.1], [big, 0.1, 0], [0, big, 0], [0.1, big, 0.1]]
    try:
        loss = LogisticRegression(degree=2).fit(X, [0, 1] * 3).steps_[-1].loss
    except InputError as refusal:
        assert "Standardise" in str(refusal)
    else:  # Which of the two happens depends on how the processor rounds.
        assert loss > log(2) / 3 - 1e-3  # Rows 1 and 4 are the same, but for their labels.


def curved_tables():
    turn, side = np.linspace(1, 10, 300), np.arange(300) % 2
    spirals = (turn * (2 * side - 1) * [np.cos(turn), np.sin(turn)]).T
    for noise in (0, 0.1, 0.3):
        yield make_moons(200, noise=noise, random_state=0)
        yield make_circles(200, noise=noise, factor=0.5, random_state=0)
        yield spirals + 5 * noise * np.random.RandomState(0).randn(300, 2), side
    for load in (load_wine, load_breast_cancer):
        X, y = load(return_X_y=True)
        yield X[:, :2], y
        yield X[:, [3, 4]], y


@pytest.mark.parametrize(("X", "y"), list(curved_tables()))
def test_degree_six_fits_as_well_unscaled_as_standardised(X, y):
    model = LogisticRegression(degree=6).fit(X, y)
    tame = LogisticRegression(degree=6).fit((X - X.mean(axis=0)) / X.std(axis=0), y)
    assert model.status_ == tame.status_ != "max_iter"
    assert model.loss_at(model.weights_) == pytest.approx(tame.steps_[-1].loss, abs=1e-5)


@settings(max_examples=400)
@given(
    X=arrays(
        float, st.tuples(st.integers(2, 7), st.integers(1, 3)), elements=st.sampled_from(AWKWARD)
    ),
    classes=st.integers(2, 3),
    start=st.sampled_from([0, 0, 1, -1e6]),
    model=st.builds(
        LogisticRegression,
        l2=st.sampled_from([0, 0, 1e-300, 1, 1e100]),
        solver=st.sampled_from(["newton", "newton", "plain", "gradient"]),
        degree=st.sampled_from([1, 1, 2]),
    ),
)
def test_degenerate_data_gives_a_finite_result_or_a_refusal(X, classes, start, model):
    y = np.arange(len(X)) % classes
    try:
        model.fit(X, y)
        model.fit(X, y, np.full(model.weights_.shape, start))
    except InputError as refusal:
        assert "to compute with" in str(refusal)
        return
    for step in model.steps_:
        assert np.isfinite([*step.weights.flat, step.objective, step.gradient_norm]).all()
    if model.solver == "newton":
        # Among such sizes, a start other than zero may not survive the change to Newton's units.
        steps = model.steps_[1:] if start else model.steps_
        assert all(b.objective <= a.objective for a, b in pairwise(steps))
    assert_allclose(model.predict_proba(X).sum(axis=1), 1)
    assert (model.standard_errors_ is None) == (model.status_ != "converged" or model.l2 > 0)
