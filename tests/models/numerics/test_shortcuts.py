import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from mlcore import LogisticRegression
from mlcore.models.logistic_algorithm import Objective, design_matrix
from mlcore.models.numerics.blocks import InBlocks
from mlcore.models.numerics.conjugate_gradients import ConjugateGradients
from mlcore.models.numerics.fitting import Problem
from mlcore.models.numerics.single_precision import SinglePrecision
from mlcore.progress import watched


def table(rows, features, classes, correlation=0.0):
    random = np.random.RandomState(0)
    X = np.sqrt(1 - correlation) * random.randn(rows, features)
    X += np.sqrt(correlation) * random.randn(rows, 1)
    scores = X @ random.randn(features, classes) / np.sqrt(features)
    return X, (scores + random.gumbel(size=scores.shape)).argmax(axis=1)


@pytest.mark.parametrize("l2", [0, 0.01])
@pytest.mark.parametrize("correlation", [0, 0.7, 0.9999])
@pytest.mark.parametrize("shape", [(3000, 50, 2), (2000, 20, 4), (20_000, 11, 2)])
def test_the_log_equals_that_of_exact_newton_to_the_digits_shown(shape, correlation, l2):
    X, y = table(*shape, correlation)
    model = LogisticRegression(l2=l2).fit(X, y)
    weights = np.zeros(model.weights_.size)
    for step in model.steps_:
        gradient, hessian = model.derivatives(weights)
        assert_allclose(step.weights.ravel(), weights, atol=1e-5 * np.abs(weights).max())
        slope = np.linalg.norm(gradient) / len(X)
        assert step.gradient_norm == pytest.approx(slope, rel=0.01, abs=2e-15)
        weights = weights - np.linalg.solve(hessian, gradient)


def test_most_steps_of_a_large_fit_need_no_new_hessian(monkeypatch):
    calls, hessian = [], SinglePrecision.hessian
    monkeypatch.setattr(
        SinglePrecision, "hessian", lambda *given: calls.append(1) or hessian(*given)
    )
    model = LogisticRegression().fit(*table(3000, 50, 3))
    assert 0 < len(calls) < len(model.steps_) / 2


def objectives(kind, seed, rows, terms, classes, penalised):
    """The textbook's objective and a shortcut's, on the same random table, and some weights."""
    random = np.random.RandomState(seed)
    design = design_matrix(random.randn(rows, terms - 1), 1)
    t = np.eye(classes)[:, random.randint(classes, size=rows)]
    weights = random.randn(classes - 1, terms) / np.sqrt(terms)
    penalty = random.randn(3 if penalised else 0, weights.size) / 10
    return Objective(design, t, penalty), kind(design, t, penalty), weights


def assert_near(found, expected, share):
    assert_allclose(found, expected, atol=share * np.abs(expected).max())


TABLES = st.tuples(
    st.integers(0, 2**31),
    st.sampled_from([1000, 17_000]),
    st.sampled_from([2, 5, 20]),
    st.sampled_from([2, 3, 6]),
    st.booleans(),
)


@settings(max_examples=40)
@given(TABLES, st.sampled_from([0, 1, 30, 1000]))
def test_blocks_give_the_textbooks_sums(case, size):
    plain, fast, weights = objectives(InBlocks, *case)
    with np.errstate(all="ignore"):
        expected, found = plain.at(size * weights), fast.at(size * weights)
    assert found.objective == pytest.approx(expected.objective, rel=1e-12)
    assert_near(found.gradient, expected.gradient, 1e-12)
    assert_near(fast.hessian(found), plain.hessian(expected), 1e-12)


@settings(max_examples=40)
@given(TABLES, st.sampled_from([0, 1]), st.sampled_from([0, 20]))
def test_single_precision_gives_the_textbooks_hessian_to_five_digits(case, size, certainty):
    plain, fast, weights = objectives(SinglePrecision, *case)
    weights *= size
    weights[0, 0] += certainty
    assert fast.single is not None
    assert_near(fast.hessian(fast.at(weights)), plain.hessian(plain.at(weights)), 1e-5)


@settings(max_examples=40)
@given(TABLES, st.sampled_from([1e-2, 1e-4]), st.sampled_from([0, 12]))
def test_conjugate_gradients_give_the_textbooks_step_to_four_digits(case, moved, certainty):
    plain, fast, weights = objectives(ConjugateGradients, *case)
    weights[0, 0] += certainty
    fast.newton_step(fast.at((1 + moved) * weights))  # This leaves the earlier Hessian.
    expected = plain.newton_step(plain.at(weights))
    assume(expected is not None)
    assert_near(fast.newton_step(fast.at(weights)), expected, 1e-4)


@pytest.mark.parametrize("solver", ["newton", "gradient"])
@pytest.mark.parametrize("degree", [1, 2])
@pytest.mark.parametrize("kind", ["far", "collinear", "separated"])
def test_the_shortcuts_change_no_result_on_awkward_data(monkeypatch, kind, degree, solver):
    random = np.random.RandomState(0)
    X, y = random.randn(300, 3) + 1000, random.randint(0, 2, 300)
    if kind == "collinear":
        X[:, 1] = X[:, 0]
    if kind == "separated":
        X[:, 1] = (X[:, 1] > 1001) * y
    rate = 1e-14  # Descent is stable, so rounding does not grow.

    def results():
        model = LogisticRegression(0, solver, rate, degree).fit(X, y)
        errors = model.standard_errors_
        numbers = [step.loss for step in model.steps_], *model.derivatives(0 * model.weights_)
        return (model.reason_, model.collinear_), [*numbers, [] if errors is None else errors]

    words, numbers = results()
    monkeypatch.setattr(Problem, "is_large", True)
    fast_words, fast_numbers = results()
    assert fast_words == words
    for found, expected in zip(fast_numbers, numbers, strict=True):
        assert_allclose(found, expected, rtol=1e-6)


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("marked", [1, 200])
def test_a_few_separated_rows_in_a_large_table_are_still_found(classes, marked):
    X, y = table(3000, 40, classes)
    X[:, 0] = 0
    X[np.flatnonzero(y == 1)[-marked:], 0] = 1
    assert LogisticRegression().fit(X, y).status_ == "separated"


def test_a_large_fit_reports_before_its_first_step():
    X, y = table(3000, 40, 2)
    heard = []
    with watched(heard.append):
        LogisticRegression(max_iter=1, l2=1).fit(X + 1000, y)
    assert heard[0] == 0
    assert heard == sorted(heard)
