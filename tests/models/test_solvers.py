from itertools import pairwise
from math import inf, log

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import expit

from mlcore import LogisticRegression
from mlcore.models.messages import SEPARATED
from mlcore.models.numerics import fitting

X_D, Y_D = np.repeat([[0.0], [1.0]], 4, axis=0), np.array([1, 0, 0, 0, 1, 1, 1, 0])


def numbers(model):
    return [[*s.weights.flat, s.loss, s.objective, s.gradient_norm] for s in model.steps_]


def random_line(seed, noise):
    random = np.random.RandomState(seed)
    while True:
        line, X = random.uniform(-1, 1, 3), random.randn(200, 2)
        side = X @ line[:2] + line[2] > 0
        if 0.1 <= side.mean() <= 0.9:
            return X, side ^ (random.permutation(200) < 200 * noise), random


@pytest.mark.parametrize("solver", ["newton", "plain"])
def test_the_log_is_newtons(solver):
    model = LogisticRegression(solver=solver).fit(X_D, Y_D)
    expected = [(0, 0), (-1, 2), (-1.096339, 2.192678), (-1.098611, 2.197222)]
    assert_allclose([step.weights for step in model.steps_[:4]], expected, atol=1e-6)
    assert [step.iteration for step in model.steps_[:3]] == [0, 1, 2]
    assert [step.step_length for step in model.steps_[:3]] == [None, 1, 1]
    changes = [None, inf, pytest.approx(0.096339**2, rel=1e-4)]
    assert [step.change for step in model.steps_[:3]] == changes
    assert model.textbook_stop_ == 3  # (0.002272 / 1.096339)² = 4e-6
    assert model.steps_[-1].gradient_norm < 1e-15


@pytest.mark.parametrize("l2", [0, 0.01])
@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize(
    ("rows", "features", "offset"), [(100, 2, 0), (100, 2, 300), (9000, 12, 0), (5000, 30, 0)]
)
def test_each_row_follows_from_the_derivatives_in_the_users_units(
    rows, features, offset, classes, l2
):
    random = np.random.RandomState(0)
    X = random.randn(rows, features)
    y = (X[:, :1] * np.arange(classes) + random.gumbel(size=(rows, classes))).argmax(axis=1)
    model = LogisticRegression(l2=l2).fit(X + offset, y)
    assert len(model.steps_) > 4
    for before, after in pairwise(model.steps_):
        gradient, hessian = model.derivatives(before.weights)
        expected = after.step_length * np.linalg.solve(hessian, gradient)
        moved = (before.weights - after.weights).ravel()
        assert_allclose(moved, expected, atol=1e-5 * np.abs(expected).max() + 1e-9)
        assert before.gradient_norm == pytest.approx(np.linalg.norm(gradient) / rows, abs=1e-10)
        assert after.loss == pytest.approx(model.loss_at(after.weights))


def test_a_step_that_overshoots_is_halved_until_the_loss_falls():
    model = LogisticRegression().fit(X_D, Y_D, start=[0, 5])
    start, first = model.steps_[:2]
    assert first.step_length < 1
    assert model.loss_at(2 * first.weights - start.weights) > start.loss > first.loss
    assert_allclose(model.weights_, [-log(3), log(9)], rtol=1e-12)


def test_the_log_would_show_a_step_that_went_up(monkeypatch):
    monkeypatch.setattr(fitting._Newton, "_goes_up", lambda *_: False)  # No step is halved.
    start, first = LogisticRegression(max_iter=1).fit(X_D, Y_D, start=[0, 5]).steps_
    scores = first.weights[0] + first.weights[1] * X_D[:, 0]
    assert first.loss == pytest.approx(np.mean(np.logaddexp(0, scores) - Y_D * scores))
    assert first.loss > start.loss


@pytest.mark.parametrize("start", [(0, 5), (0, 900), (1e200, 0)])
def test_plain_newton_flies_off_with_a_finite_log(start):
    model = LogisticRegression(solver="plain").fit(X_D, Y_D, start)
    assert model.status_ == "diverged"
    assert "safeguarded" in model.reason_
    assert np.isfinite(numbers(model)).all()


@pytest.mark.parametrize("start", [(0, 50), (-900, 5000), (1e300, 1e300)])
def test_a_start_that_leaves_no_curvature_goes_back_to_zero_and_says_so(start):
    model = LogisticRegression().fit(X_D, Y_D, start)
    assert_allclose(model.weights_, [-log(3), log(9)], rtol=1e-12)
    assert any(step.restarted and not step.weights.any() for step in model.steps_)
    assert "back to zero" in model.remarks_[0]


def test_gradient_descent_is_the_textbooks_in_the_units_given():
    design, w = np.column_stack([np.ones(8), 3 * X_D + 2]), np.zeros(2)
    model = LogisticRegression(0.1, "gradient", 0.2, max_iter=20).fit(design[:, 1:], Y_D)
    for step in model.steps_[1:]:
        w = w - 0.2 * (design.T @ (expit(design @ w) - Y_D) / 8 + 0.1 * w * [0, 1])
        assert_allclose(step.weights, w, atol=1e-14)
        assert step.objective == pytest.approx(step.loss + 0.05 * w[1] ** 2)
        assert step.step_length == 0.2
    assert (model.status_, len(model.steps_)) == ("max_iter", 21)


def test_gradient_descent_reaches_the_optimum_in_the_end():
    model = LogisticRegression(solver="gradient", learning_rate=4, max_iter=999).fit(X_D, Y_D)
    assert model.status_ == "converged"
    assert_allclose(model.weights_, [-log(3), log(9)], rtol=1e-7)


def test_a_gradient_that_is_tiny_only_in_its_units_is_not_convergence():
    assert LogisticRegression(solver="gradient").fit(X_D * 1e-20, Y_D).status_ == "max_iter"


@pytest.mark.parametrize(("l2", "rate"), [(0, 100), (1, 10), (1e3, 1e50)])
def test_too_high_a_learning_rate_diverges_with_a_finite_log(l2, rate):
    model = LogisticRegression(l2, "gradient", rate).fit(X_D, Y_D)
    assert model.status_ == "diverged"
    assert "learning rate" in model.reason_
    assert np.isfinite(numbers(model)).all()


def test_the_log_cannot_be_edited():
    step = LogisticRegression().fit(X_D, Y_D).steps_[1]
    with pytest.raises(AttributeError):
        step.loss = 0
    with pytest.raises(ValueError, match="read-only"):
        step.weights[0] = 0


@pytest.mark.parametrize("noise", [0, 0.05, 0.3])
def test_two_thousand_random_lines_never_give_nan_or_a_rising_loss(noise):
    for seed in range(2000):
        X, y, random = random_line(seed, noise)
        for start in (None, random.randn(3) * 10 ** random.uniform(-1, 2)):
            model = LogisticRegression().fit(X, y, start)
            assert np.isfinite(numbers(model)).all()
            assert all(b.loss <= a.loss for a, b in pairwise(model.steps_))
            if noise:
                assert model.status_ == "converged"
                assert model.steps_[-1].gradient_norm < 1e-12
            else:
                assert (model.status_, model.score(X, y)) == ("separated", 1)
                assert len(model.steps_) < 40


def test_divergence_is_recorded_also_where_the_status_is_separated():
    X, y = [[-1], [0], [0], [0], [1]], [0, 0, 1, 1, 1]
    wild = LogisticRegression(solver="gradient", learning_rate=1000).fit(X, y)
    calm = LogisticRegression().fit(X, y)
    assert (wild.status_, wild.diverged_) == ("separated", True)
    assert (calm.status_, calm.diverged_) == ("separated", False)
    assert SEPARATED in calm.reason_
