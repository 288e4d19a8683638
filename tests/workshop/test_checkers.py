"""A zoo of wrong and of differently right code, written as learners write it."""

import math
import statistics
from collections import Counter

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy.special import expit
from sklearn.datasets import load_iris
from sklearn.neighbors import KNeighborsClassifier

import mlcore
from mlcore.data.bundled import LECTURE_TEST_ROWS
from mlcore.workshop import check_knn, check_newton_step, check_step


def euclidean(X, q):
    return np.sqrt(((X - q) ** 2).sum(axis=1))


def commonest(labels):
    return Counter(labels).most_common(1)[0][0]


def knn(
    distance=euclidean,
    pick=lambda d, k: np.argsort(d)[:k],
    vote=commonest,
    answer=lambda vote, y, d, rows: vote(y[rows]),
    collect=np.array,
):
    class KNN:
        def __init__(self, k):
            self.k = k

        def fit(self, X, y):
            self.X, self.y = X, y

        def predict(self, queries):
            distances = [distance(self.X, q) for q in queries]
            return collect([answer(vote, self.y, d, pick(d, self.k)) for d in distances])

    return KNN


class PlainPython:
    def __init__(self, n_neighbors=5):
        self.n = n_neighbors

    def fit(self, X, y):
        print("fitting")
        self.rows = list(zip(X, y, strict=True))
        return self

    def predict(self, X):
        for q in X:
            ranked = sorted(self.rows, key=lambda row: math.dist(row[0], q))
            yield statistics.mode(label for _, label in ranked[: self.n])


RIGHT_CLASSES = {
    "fit returns None": knn(),
    "plain Python generator": PlainPython,
    "scikit-learn": KNeighborsClassifier,
    "ours": mlcore.KNNClassifier,
    "no square root": knn(distance=lambda X, q: ((X - q) ** 2).sum(axis=1)),
    "float32": knn(distance=lambda X, q: euclidean(X.astype("f4"), q.astype("f4"))),
    "argpartition": knn(pick=lambda d, k: np.argpartition(d, k - 1)[:k]),
    "radius": knn(pick=lambda d, k: d <= np.sort(d)[k - 1]),
    "bincount": knn(vote=lambda labels: np.bincount(labels).argmax()),
    "list": knn(collect=list),
    "Series": knn(collect=pd.Series),
    "objects": knn(collect=lambda labels: np.array(labels, dtype=object)),
    "column of floats": knn(collect=lambda labels: np.array(labels, dtype=float)[:, None]),
}


@pytest.mark.parametrize("cls", RIGHT_CLASSES.values(), ids=RIGHT_CLASSES)
def test_any_right_class_passes_in_silence(cls, capsys):
    result = check_knn(cls)
    assert result.passed is True, result
    assert capsys.readouterr().out == ""


def weighted(_, y, d, rows):
    return np.bincount(y[rows], 1 / (d[rows] + 1e-9)).argmax()


def by_position(_, y, d, rows):
    return np.argmax([np.sum(y[rows] == label) for label in np.unique(y)])


def by_range(_, y, d, rows):
    return np.argmax([np.sum(y[rows] == label) for label in range(len(set(y)))])


WRONG_CLASSES = [
    ("farthest", knn(pick=lambda d, k: np.argsort(d)[-k:])),
    ("k is ignored: only", knn(pick=lambda d, k: [d.argmin()])),
    ("k is ignored: 3", knn(pick=lambda d, k: np.argsort(d)[:3])),
    ("k is ignored: every", knn(pick=lambda d, k: np.argsort(d))),
    ("k + 1", knn(pick=lambda d, k: np.argsort(d)[: k + 1])),
    ("k − 1", knn(pick=lambda d, k: np.argsort(d)[: k - 1])),
    ("nearest sample is skipped", knn(pick=lambda d, k: np.argsort(d)[1 : k + 1])),
    ("Only the k-th", knn(pick=lambda d, k: [np.argsort(d)[k - 1]])),
    ("first k rows", knn(pick=lambda d, k: np.argsort(np.sort(d))[:k])),
    ("k is the number of samples", knn(pick=lambda d, k: np.argpartition(d, k)[:k])),
    ("only when k is 1", knn(pick=lambda d, k: np.argsort(d)[:k].squeeze())),
    ("Manhattan", knn(distance=lambda X, q: np.abs(X - q).sum(axis=1))),
    ("Manhattan", knn(distance=lambda X, q: np.sqrt((X - q) ** 2).sum(axis=1))),
    ("Chebyshev", knn(distance=lambda X, q: np.abs(X - q).max(axis=1))),
    ("Square each difference first", knn(distance=lambda X, q: (X - q).sum(axis=1) ** 2)),
    ("two features", knn(distance=lambda X, q: np.hypot(X[:, 0] - q[0], X[:, 1] - q[1]))),
    ("two features", knn(distance=lambda X, q: euclidean(X[:, :2], q[:2]))),
    ("row numbers", knn(answer=lambda _, y, d, rows: rows)),
    ("row numbers", knn(answer=lambda _, y, d, rows: rows[0])),
    ("row numbers", knn(answer=lambda vote, y, d, rows: vote(rows))),
    ("These are distances", knn(answer=lambda _, y, d, rows: d[rows])),
    ("These are distances", knn(answer=lambda _, y, d, rows: d.min())),
    ("neighbours' labels", knn(vote=list)),
    ("averaged", knn(vote=np.mean)),
    ("averaged", knn(vote=lambda labels: round(labels.mean()))),
    ("averaged", knn(vote=lambda labels: int(labels.mean()))),
    ("largest label", knn(vote=lambda labels: max(Counter(labels)))),
    ("count for more", knn(answer=weighted)),
    ("labels are 0, 1, 2", knn(answer=by_position)),
    ("labels are 0, 1, 2", knn(answer=by_range)),
    ("two classes", knn(vote=lambda labels: int(labels.sum() > len(labels) / 2))),
    ("one query only", knn(collect=lambda labels: labels[0])),
]


@pytest.mark.parametrize(("hint", "cls"), WRONG_CLASSES)
def test_each_knn_mistake_is_named_with_an_example_that_shows_it(hint, cls):
    result = check_knn(cls)
    assert result.passed is False and hint in result.hint, result
    *setup, last = [line for line in result.example.splitlines() if not line.startswith("#")]

    def replay(model):
        names = {"np": np, "KNN": model}
        exec("\n".join(setup), names)
        return np.ravel(eval(last, names)).tolist()

    right = replay(KNeighborsClassifier)
    assert result.summary.endswith(f"It should give {right}.")
    if "raises" in result.summary:
        with pytest.raises((IndexError, TypeError, ValueError)):
            replay(cls)
    else:
        assert replay(cls) != right


def test_failing_input_is_as_small_as_the_mistake_allows():
    for hint, k, shape in [("farthest", 1, (2, 1)), ("Manhattan", 1, (2, 2))]:
        cls = dict(WRONG_CLASSES)[hint]
        names = {"np": np, "KNN": cls}
        exec(check_knn(cls).example, names)
        assert (names["model"].k, names["model"].X.shape) == (k, shape)


def test_state_shared_between_models_is_named_however_often_it_is_checked():
    class OnTheClass(knn()):
        def fit(self, X, y):
            OnTheClass.X, OnTheClass.y = X, y

    class SharedK(knn()):
        def __init__(self, k):
            SharedK.k = k

    class SharedList(PlainPython):
        rows = []  # noqa: RUF012

        def fit(self, X, y):
            self.rows += zip(X, y, strict=True)

    for cls in [OnTheClass, SharedK, SharedList] * 2:
        assert "share their state" in check_knn(cls).hint


def test_a_second_fit_must_replace_the_first():
    class Hoarder(PlainPython):
        def fit(self, X, y):
            self.rows = [*getattr(self, "rows", []), *zip(X, y, strict=True)]

    assert "used again" in check_knn(Hoarder).summary


def test_overwriting_the_callers_arrays_fails_and_harms_no_later_check():
    class Centring(knn()):
        def fit(self, X, y):
            self.mean = X.mean(axis=0)
            X -= self.mean
            super().fit(X, y)

        def predict(self, queries):
            return super().predict(queries - self.mean)

    def in_place(X, t, w):
        w -= w - newton()(X, t, w)
        return w

    assert "changes the caller's X" in check_knn(Centring).summary
    assert "changes the caller's w" in check_newton_step(in_place).summary
    assert check_knn(knn()) and check_newton_step(newton())


def test_an_exception_is_reported_with_the_learners_own_line():
    def distance(X, q):
        return np.linalg.norm(X - q, axis=2)

    summary = check_knn(knn(distance=distance)).summary
    assert "AxisError" in summary and "`return np.linalg.norm(X - q, axis=2)`" in summary


ODDITIES = ["<b>a</b>", {}, [[1], [1, 2]], [], math.nan, [math.inf], 10**400, 1j, object()]


@pytest.mark.parametrize("odd", ODDITIES, ids=lambda odd: type(odd).__name__)
def test_odd_code_and_answers_get_a_verdict_that_stays_text(odd):
    results = [check_knn(odd), check_knn(knn(collect=lambda _: odd)), check_knn(object)]
    results += [check_newton_step(odd), check_newton_step(lambda X, t, w: odd)]
    for result in [*results, check_step("g", odd)]:
        assert result.status == "wrong" and str(result).startswith("✗ Not yet.")
        assert "<b>a" not in result._repr_html_()


def test_placeholders_are_not_called_wrong():
    def unwritten(*_):
        raise NotImplementedError

    for body in (unwritten, lambda *_: None, lambda *_: ...):
        assert check_knn(knn(vote=body)).status == check_newton_step(body).status == "blank"
    assert check_step("z", ...).status == "blank"


def newton(
    sigmoid=expit,
    gradient=lambda X, z, t: X.T @ (z - t),
    hessian=lambda X, z: X.T @ np.diag(z * (1 - z)) @ X,
    update=lambda w, H, g: w - np.linalg.solve(H, g),
):
    def newton_step(X, t, w):
        z = sigmoid(X @ w)
        return update(w, hessian(X, z), gradient(X, z, t))

    return newton_step


def reweighted_least_squares(X, t, w):
    z = expit(X @ w)
    root = np.sqrt(z * (1 - z))
    return np.linalg.lstsq(X * root[:, None], root * (X @ w) + (t - z) / root)[0]


def by_statsmodels(X, t, w):
    model = sm.Logit(t, X)
    return w - np.linalg.solve(model.hessian(w), model.score(w))


MEAN_GRADIENT = {"gradient": lambda X, z, t: X.T @ (z - t) / len(t)}
MEAN_HESSIAN = {"hessian": lambda X, z: (X.T * z * (1 - z)) @ X / len(z)}

RIGHT_STEPS = [
    newton(),
    newton(**MEAN_GRADIENT, **MEAN_HESSIAN),
    newton(update=lambda w, H, g: list(w - np.linalg.pinv(H) @ g)),
    newton(update=lambda w, H, g: w - np.linalg.inv(H + 1e-6 * np.eye(len(w))) @ g),
    reweighted_least_squares,
    by_statsmodels,
]


@pytest.mark.parametrize("function", RIGHT_STEPS)
def test_any_right_newton_step_passes(function):
    result = check_newton_step(function)
    assert result.passed is True, result


WRONG_STEPS = [
    ("sign", newton(update=lambda w, H, g: w + np.linalg.solve(H, g))),
    ("sign", newton(gradient=lambda X, z, t: X.T @ (t - z))),
    ("R is missing", newton(hessian=lambda X, z: X.T @ X)),
    ("wrong diagonal", newton(hessian=lambda X, z: (X.T * z) @ X)),
    ("gradient descent", newton(update=lambda w, H, g: w - g)),
    ("gradient descent", newton(**MEAN_GRADIENT, update=lambda w, H, g: w - 0.01 * g)),
    ("inverted element by element", newton(update=lambda w, H, g: w - H**-1 @ g)),
    ("inverted element by element", newton(update=lambda w, H, g: w - g / H)),
    ("written @", newton(update=lambda w, H, g: w - np.linalg.inv(H) * g)),
    ("not by its inverse", newton(update=lambda w, H, g: w - H @ g)),
    ("a mean", newton(**MEAN_GRADIENT)),
    ("a mean", newton(**MEAN_HESSIAN)),
    ("This is the step", newton(update=lambda w, H, g: np.linalg.solve(H, g))),
    ("This is the step", newton(update=lambda w, H, g: -np.linalg.solve(H, g))),
    ("unchanged", newton(update=lambda w, H, g: w)),
    ("not the length", newton(update=lambda w, H, g: w - np.linalg.solve(H, g) / 2)),
    ("in a column", newton(update=lambda w, H, g: (w - np.linalg.solve(H, g))[:, None])),
    ("reversed", newton(sigmoid=lambda a: 1 / (1 + np.exp(a)))),
    ("only when w is 0", newton(hessian=lambda X, z: X.T @ X / 4)),
    ("two weights", newton(gradient=lambda X, z, t: np.array([sum(z - t), X[:, 1] @ (z - t)]))),
    ("already begins with a column of ones", lambda X, t, w: newton()(np.c_[t * 0 + 1, X], t, w)),
]


@pytest.mark.parametrize(("hint", "function"), WRONG_STEPS)
def test_each_newton_mistake_is_named_with_a_small_example(hint, function):
    result = check_newton_step(function)
    assert result.passed is False and hint in result.hint, result
    names = {"np": np, "newton_step": by_statsmodels}
    exec(result.example, names)
    right = by_statsmodels(names["X"], names["t"], names["w"])
    assert result.summary.endswith(f"It should give {(right.round(4) + 0.0).tolist()}.")
    assert len(names["t"]) <= 3


def test_a_notebook_step_names_the_mistake_and_the_first_wrong_number():
    test = load_iris().data[list(LECTURE_TEST_ROWS)]
    leaky = check_step("Z_test", (test - test.mean(axis=0)) / test.std(axis=0))
    assert "own mean" in leaky.hint and leaky.summary.startswith("Z_test[0, 0] is")
    assert check_step("accuracy", 42 / 45).passed
    assert "the count" in check_step("accuracy", 42).hint
    assert "shape (2, 2)" in check_step("H", [1, 2]).summary
    assert "R is missing" in check_step("H", [[8, 4], [4, 4]]).hint
    with pytest.raises(mlcore.InputError, match="Choose from Z_train"):
        check_step("zed", 1)
