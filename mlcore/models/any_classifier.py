"""Lets a classifier from elsewhere stand in for one of ours."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from mlcore.arrays import Labels, Matrix, Vector
from mlcore.errors import InputError, quoted
from mlcore.models.base import Classifier
from mlcore.models.fast.estimator_maps import quick_map
from mlcore.models.pixel_grid import Integers, PixelGrid
from mlcore.progress import tracked

ROWS_AT_ONCE = 5_000  # A plain `predict` may build an array of queries × samples × features.


class AnyClassifier:
    """Adds `classes_` and a threshold to anything with `fit` and `predict`, and checks its answers.

    Whatever the estimator raises comes out as an `InputError` that says what and where.
    """

    __sklearn_tags__ = Classifier.__sklearn_tags__  # So that it can end a Pipeline.

    def __init__(self, estimator: Any, threshold: float = 0.5) -> None:
        self.estimator = estimator
        self.threshold = threshold

    def fit(self, X: Matrix, y: Labels) -> Self:
        self.classes_: Labels = np.unique(y)
        self.n_features_in_ = X.shape[1]
        with reported(type(self.estimator), "fit"):
            self.estimator.fit(X.copy(), y.copy())
        return self

    def predict(self, X: Matrix) -> Labels:
        uses_threshold = self.threshold != 0.5 and len(self.classes_) == 2
        if uses_threshold and hasattr(self.estimator, "predict_proba"):
            above = self.predict_proba(X)[:, 1].round(12) > self.threshold
            return self.classes_[above.astype(np.intp)]
        labels = self._ask("predict", X, ())
        if len(unknown := labels[~np.isin(labels, self.classes_)]):
            known = ", ".join(map(str, self.classes_))
            raise self._wrong("predict", f"{unknown[0]:g}", f"one of the labels in y: {known}")
        return labels.astype(self.classes_.dtype)

    def predict_proba(self, X: Matrix) -> Matrix:
        if not hasattr(self.estimator, "predict_proba"):
            raise InputError(f"{type(self.estimator).__name__} gives no probabilities.")
        shares = self._ask("predict_proba", X, (len(self.classes_),))
        if not ((shares >= 0).all() and np.allclose(shares.sum(axis=1), 1, atol=1e-4)):
            raise self._wrong("predict_proba", "other numbers", "shares that add up to 1 in a row")
        order = np.argsort(getattr(self.estimator, "classes_", self.classes_))
        return shares[:, order]

    def predict_grid(self, grid: PixelGrid) -> Integers | None:
        return quick_map(self.estimator, grid, self.threshold)

    def decision_function(self, X: Matrix) -> Vector:
        """For two classes, if the estimator has one."""
        return self._ask("decision_function", X, ())

    def _ask(self, method: str, X: Matrix, each: tuple[int, ...]) -> NDArray[np.float64]:
        """The estimator's answers, which must be numbers of the shape `each` for every row."""
        answers = np.empty((len(X), *each))
        for first in tracked(range(0, len(X), ROWS_AT_ONCE)):
            rows = np.array(X[first : first + ROWS_AT_ONCE])
            with reported(type(self.estimator), method):
                given = getattr(self.estimator, method)(rows)
                array = np.asarray(given)
            if array.dtype.kind not in "biuf":
                raise self._wrong(method, quoted(given), "a list or array of numbers")
            if array.shape not in ((len(rows), *each), (len(rows), *each, 1)):
                raise self._wrong(method, f"shape {array.shape}", f"shape {(len(rows), *each)}")
            answers[first : first + len(rows)] = array.reshape(len(rows), *each)
        return answers

    def _wrong(self, method: str, given: str, wanted: str) -> InputError:
        name = type(self.estimator).__name__
        return InputError(f"{name}.{method} gave {given}. It should give {wanted}.")


@contextmanager
def reported(kind: type, method: str) -> Iterator[None]:
    """An error in a method of this class becomes a message for the screen."""
    try:
        yield
    except (Exception, SystemExit) as error:
        code = getattr(getattr(kind, method, None), "__code__", None)
        from_sklearn = kind.__module__.startswith("sklearn.")
        what = described(error, code.co_filename if code and not from_sklearn else "")
        raise InputError(f"{kind.__name__}.{method} raised {what}") from error


def described(error: BaseException, file: str) -> str:
    """The kind of error, the last line of `file` that it passed through, and its message."""
    lines = [at.lineno for at in traceback.extract_tb(error.__traceback__) if at.filename == file]
    place = f" in {Path(file).name}, line {lines[-1]}" if lines else ""
    return f"{type(error).__name__}{place}: {str(error)[:500]}".removesuffix(": ")
