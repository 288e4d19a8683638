import json
import pickle
import tracemalloc
from math import inf, log

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import expit
from sklearn import linear_model
from sklearn.datasets import load_iris
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from mlcore import InputError, LogisticRegression
from mlcore.progress import watched

# A quarter of the samples at 0 are of class 1, and three quarters of those at 1.
X_D, Y_D = np.repeat([[0.0], [1.0]], 4, axis=0), [1, 0, 0, 0, 1, 1, 1, 0]
BEST_D = [-log(3), log(9)]


def noisy(seed, rows=300, features=3, classes=2):
    random = np.random.RandomState(seed)
    X = random.randn(rows, features)
    scores = X @ random.randn(features, classes) / np.sqrt(features)
    y = (scores + random.gumbel(size=scores.shape)).argmax(axis=1)
    return X * 10 ** random.uniform(-1, 1, features) + random.randn(features), y


def peer(l2, rows):
    C = 1 / (rows * l2) if l2 else inf
    return linear_model.LogisticRegression(C=C, solver="newton-cholesky", tol=1e-12)


def test_published_tables_are_reproduced(outside_cases):
    tables = json.loads((outside_cases / "logistic_tables.json").read_text())
    assert len(tables) == 4
    for table in tables:
        model = LogisticRegression().fit(table["X"], table["y"])
        published, exact = table["published"], table["statsmodels"]
        assert_allclose(model.weights_, published["coef"], atol=10.0 ** -published["decimals"])
        assert_allclose(model.standard_errors_, published["se"], atol=1e-4)
        assert_allclose(model.weights_, exact["coef"], rtol=1e-10)
        assert_allclose(model.standard_errors_, exact["se"], rtol=1e-8)
        assert -model.steps_[-1].loss * len(table["y"]) == pytest.approx(exact["loglik"])


def test_there_is_no_hidden_penalty_or_scaling():
    model = LogisticRegression().fit(X_D, Y_D)
    assert type(model.intercept_) is float
    assert_allclose([model.intercept_, *model.coef_], BEST_D, rtol=1e-13)
    assert model.steps_[-1].loss == pytest.approx(0.562335, abs=1e-6)
    assert (model.status_, model.collinear_, model.remarks_) == ("converged", (), ())


@pytest.mark.parametrize("classes", [2, 3, 5])
@pytest.mark.parametrize(
    ("seed", "rows", "features"), [(0, 200, 1), (1, 300, 3), (2, 500, 8), (3, 4000, 26)]
)
def test_fit_equals_statsmodels(seed, rows, features, classes):
    X, y = noisy(seed, rows, features, classes)
    model = LogisticRegression().fit(X, y)
    oracle = (sm.Logit if classes == 2 else sm.MNLogit)(y, sm.add_constant(X)).fit(disp=False)
    assert_allclose(model.weights_, oracle.params.T, rtol=1e-9, atol=1e-10)
    assert_allclose(model.standard_errors_, oracle.bse.T, rtol=1e-7)
    assert_allclose(model.covariance_, oracle.cov_params(), rtol=1e-6, atol=1e-10)
    assert_array_equal(model.coef_, model.weights_[..., 1:])
    assert_array_equal(model.intercept_, model.weights_[..., 0])


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize("l2", [0, 1e-4, 0.1, 50])
@pytest.mark.parametrize("degree", [1, 3])
def test_fit_equals_scikit_learn(classes, l2, degree):
    X, y = noisy(degree, 600, 2, classes)
    terms = PolynomialFeatures(degree, include_bias=False).fit_transform(X)
    model, oracle = LogisticRegression(l2=l2, degree=degree).fit(X, y), peer(l2, 600).fit(terms, y)
    coef = oracle.coef_[0] if classes == 2 else oracle.coef_[1:] - oracle.coef_[0]
    assert_allclose(model.coef_, coef, atol=1e-6)
    assert_allclose(model.predict_proba(X), oracle.predict_proba(terms), atol=1e-8)
    assert_array_equal(model.predict(X), oracle.predict(terms))


def test_penalised_softmax_does_not_depend_on_the_reference_class():
    X, y = load_iris(return_X_y=True)
    one, other = (LogisticRegression(l2=0.05).fit(X, labels) for labels in (y, 2 - y))
    assert_allclose(one.predict_proba(X), other.predict_proba(X)[:, ::-1], atol=1e-12)


@pytest.mark.parametrize("settings", [{"l2": 0.1}, {"max_iter": 2}, {"solver": "gradient"}])
def test_standard_errors_are_withheld_when_they_are_not_valid(settings):
    model = LogisticRegression(**settings).fit(X_D, Y_D)
    assert model.standard_errors_ is None
    assert model.covariance_ is None


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("l2", [0, 0.3])
def test_derivatives_match_finite_differences(classes, l2):
    X, y = noisy(5, 40, 2, classes)
    model = LogisticRegression(l2=l2, degree=2).fit(X / X.std(axis=0), y)
    weights = np.random.RandomState(0).randn(model.weights_.size) / 5

    def summed(w):
        slopes = w.reshape(classes - 1, -1)[:, 1:]
        if classes > 2:
            slopes = np.vstack([0 * slopes[0], slopes])
            slopes -= slopes.mean(axis=0)
        return 40 * (model.loss_at(w) + l2 / 2 * (slopes**2).sum())

    def slope(f):
        return [(f(weights + h) - f(weights - h)) / 2e-6 for h in 1e-6 * np.eye(len(weights))]

    gradient, hessian = model.derivatives(weights)
    assert_allclose(gradient, slope(summed), rtol=1e-6, atol=1e-6)
    assert_allclose(hessian, slope(lambda w: model.derivatives(w)[0]), rtol=1e-6, atol=1e-6)


def test_models_work_in_pipelines_and_cross_validation():
    X, y = load_iris(return_X_y=True)
    ours = make_pipeline(StandardScaler(), LogisticRegression(l2=0.01))
    theirs = make_pipeline(StandardScaler(), peer(0.01, 120))
    for scoring in ("accuracy", "neg_log_loss"):
        scores = [cross_val_score(each, X, y, scoring=scoring) for each in (ours, theirs)]
        assert_allclose(*scores, atol=1e-7)


@pytest.mark.parametrize(("threshold", "expected"), [(0.2, "bb"), (0.5, "ab"), (0.8, "aa")])
def test_threshold_is_on_the_second_class(threshold, expected):
    model = LogisticRegression(threshold=threshold).fit(X_D, ["ab"[t] for t in Y_D])
    assert "".join(model.predict([[0], [1]])) == expected


def test_hand_set_weights_replace_the_fitted_ones():
    model = LogisticRegression(degree=2).fit(*noisy(0, features=1))
    assert_allclose(model.decision_function([[2], [3]], [1, 2, -1]), [1, -2])
    assert_allclose(model.predict_proba([[2]], [1, 2, -1]), [[expit(-1), expit(1)]])


def test_scores_along_gives_every_iterate_its_own_log_odds():
    X, y = noisy(0, classes=3)
    model = LogisticRegression(degree=2).fit(X, y)
    scores = model.scores_along(X, [step.weights for step in model.steps_])
    design = PolynomialFeatures(2).fit_transform(X)
    assert scores.shape == (len(model.steps_), 300, 3)
    assert not scores[..., 0].any()
    assert_allclose(scores[..., 1:], [design @ step.weights.T for step in model.steps_], atol=1e-9)
    assert model.scores_along(X, []).shape == (0, 300, 3)
    assert model.predict(np.empty((0, 3))).shape == (0,)


def test_overflowing_scores_keep_their_sign():
    model = LogisticRegression(degree=6).fit(*noisy(0, features=1))
    far = [[1e300], [-1e300], [0]]
    assert_array_equal(model.predict_proba(far, [0, 0, 0, 0, 0, 1, -1])[:, 1], [0, 0, 0.5])
    assert_array_equal(model.predict_proba(far, [0, 0, 0, 0, -1e308, 1e308, 0])[:, 1], [1, 0, 0.5])


def peak_megabytes(job):
    tracemalloc.start()
    try:
        job()
        return tracemalloc.get_traced_memory()[1] / 2**20
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("solver", ["newton", "gradient"])
def test_a_large_fit_holds_its_terms_once(solver):
    """They take 77 MB, and 39 in single precision."""
    random = np.random.RandomState(0)
    X, y = random.randn(100_000, 100) + 1000, random.randint(0, 2, 100_000)
    model = LogisticRegression(solver=solver, max_iter=10)
    assert peak_megabytes(lambda: model.fit(X, y).standard_errors_) < 140


def test_prediction_never_holds_all_the_terms():
    model = LogisticRegression(degree=6, l2=1).fit(*noisy(0, 50, 4))
    queries = np.ones((100_000, 4))  # Their 209 terms would take 160 MB.
    assert peak_megabytes(lambda: model.predict(queries)) < 30


@pytest.mark.parametrize(
    ("rows", "features", "degree", "message"),
    [
        (10, 200, 6, "98,619,368,491 weights.*1,000.*lower the degree"),
        (60_000, 6, 6, "423 MB.*200"),
    ],
)
def test_oversized_fits_are_refused_before_they_allocate(rows, features, degree, message):
    X, y = np.ones((rows, features)), np.arange(rows) % 2

    def refuse():
        with pytest.raises(InputError, match=message):
            LogisticRegression(degree=degree).fit(X, y)

    assert peak_megabytes(refuse) < 5


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *[("l2", value) for value in (-1, inf, np.nan, "1", None)],
        *[("degree", value) for value in (0, 1.5, 10**9)],
        ("solver", "lbfgs"),
        ("learning_rate", 0),
        ("threshold", 2),
        ("max_iter", -1),
    ],
)
def test_a_bad_setting_is_named(name, value):
    with pytest.raises(InputError, match=f"^{name} is"):
        LogisticRegression(**{name: value}).fit(X_D, Y_D)


@pytest.mark.parametrize("start", [[0], [0, np.nan], "ab", [[0], [0, 1]], [[0], [1]]])
def test_bad_weights_are_refused(start):
    with pytest.raises(InputError, match="2 finite numbers"):
        LogisticRegression().fit(X_D, Y_D, start)


def test_one_class_is_refused_and_the_earlier_fit_stays():
    model = LogisticRegression().fit(X_D, Y_D)
    with pytest.raises(InputError, match="another class"):
        model.fit([[1, 2], [3, 4]], ["a", "a"])
    assert_array_equal(model.predict([[0], [1]]), [0, 1])


@pytest.mark.parametrize("method", ["predict", "predict_proba", "loss_at", "derivatives"])
def test_an_unfitted_model_says_so(method):
    with pytest.raises(InputError, match="not been fitted"):
        getattr(LogisticRegression(), method)([[0]])


def test_a_fit_is_not_changed_by_later_edits_to_its_data_or_settings():
    X, start = X_D.copy(), np.zeros(2)
    model = LogisticRegression().fit(X, Y_D, start)
    X[:], start[:] = 7, 7
    model = pickle.loads(pickle.dumps(model.set_params(degree=3, l2=1)))
    # Each group has 4 × ¼ × ¾ of information about its log-odds.
    assert_allclose(model.standard_errors_**2, [4 / 3, 8 / 3])
    assert_array_equal(model.steps_[0].weights, [0, 0])


def test_columns_are_matched_by_name():
    X, y = noisy(0)
    frame = pd.DataFrame(X, columns=["a", "b", "c"])
    model = LogisticRegression().fit(frame, y)
    assert_allclose(model.predict_proba(frame[["c", "a", "b"]]), model.predict_proba(X))


@pytest.mark.parametrize("solver", ["newton", "plain", "gradient"])
def test_a_fit_reports_progress_and_can_be_stopped(solver):
    shares = []

    def listen(done):
        shares.append(done)
        if done > 0.2:
            raise TimeoutError

    with watched(listen), pytest.raises(TimeoutError):
        LogisticRegression(solver=solver).fit(*noisy(0, classes=3))
    assert shares == sorted(shares)
