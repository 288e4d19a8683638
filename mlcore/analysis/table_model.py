"""A scene's fitted model, as a user's own code would ask it: by column names and class names."""

import re
from copy import copy
from dataclasses import replace
from typing import Any, Self

import numpy as np
import pandas as pd
import pyarrow as pa

from mlcore.arrays import Labels, Matrix
from mlcore.data.encoding import medians
from mlcore.data.new_rows import NewRows, training_format
from mlcore.data.samples import MISSING, Samples
from mlcore.errors import InputError, quoted
from mlcore.models.base import Classifier
from mlcore.scene.fitted import fit
from mlcore.scene.scene import Scene


def class_values(samples: Samples) -> Labels:
    """Each slot's label: whole numbers or booleans if all are written as such, and else text."""
    names = list(filter(None, samples.classes))
    if all(re.fullmatch(r"0|-?[1-9][0-9]{0,17}", name) for name in names):
        return np.array([int(name or 0) for name in samples.classes])
    if set(names) <= {"True", "False"}:
        return np.array([name == "True" for name in samples.classes])
    return np.array(samples.classes, dtype=object)


class TableModel:
    """Fills, encodes and standardises rows as the page does, and hands them to `estimator`."""

    __sklearn_tags__ = Classifier.__sklearn_tags__

    def __init__(self, scene: Scene, features: list[str]) -> None:
        self.feature_names_in_ = np.array(features, dtype=object)
        self.n_features_in_ = len(features)
        self._learn(scene)
        self._original = self.fitted.samples, self.fitted.train  # New rows are read as these were.

    def __repr__(self) -> str:
        return f"<{self.estimator!r}, for rows of {', '.join(self.feature_names_in_)}>"

    def __sklearn_clone__(self) -> Self:
        return copy(self)

    def fit(self, X: Any, y: Any) -> Self:
        """Learn again from other rows of the same columns, as cross-validation does."""
        classes, slots = np.unique(np.ravel(y).astype(str), return_inverse=True)
        old, rows = self._original[0], self._encoded(X)
        columns = [*old.columns]
        fills = medians(rows, np.arange(len(rows)), range(len(columns)))
        for place, column in enumerate(columns):
            if column.levels and MISSING not in column.levels:
                columns[place] = replace(column, levels=(*column.levels, MISSING))
                fills[place] = len(column.levels)
        # Filling leaves each median as it was. With no table, the rows stay in the given order.
        rows = np.where(np.isnan(rows), fills, rows)
        samples = Samples(rows, slots, (*classes,), (*columns,), old.target)
        self._learn(self._scene.but(samples=samples, test=0, held=None, gaps="fill"))
        return self

    def predict(self, X: Any) -> Labels:
        return self._values[self.fitted.predict(self._encoded(X))]

    def predict_proba(self, X: Any) -> Matrix:
        """Each row's share for each of `classes_`."""
        return self.fitted.probabilities(self._encoded(X))[:, self._slots]

    def score(self, X: Any, y: Any) -> float:
        """The share of rows that are predicted correctly."""
        predicted, truth = self.predict(X).astype(str), np.ravel(y).astype(str)
        if len(truth) != len(predicted):
            raise InputError(f"There are {len(predicted):,} rows, but {len(truth):,} labels.")
        return float(np.mean(predicted == truth))

    def _learn(self, scene: Scene) -> None:
        self._scene, self.fitted = scene, fit(scene)
        self.estimator, self._values = self.fitted.estimator, class_values(self.fitted.samples)
        self._slots = self.fitted.slots[np.argsort(self._values[self.fitted.slots])]
        self.classes_ = self._values[self._slots]  # Sorted, as scikit-learn's tools expect.

    def _encoded(self, X: Any) -> Matrix:
        """A DataFrame's columns are found by name, and other rows are taken in order."""
        names = list(self.feature_names_in_)
        if not isinstance(X, pd.DataFrame):
            rows = X if isinstance(X, np.ndarray) else np.array(X, dtype=object)
            if rows.ndim != 2 or rows.shape[1] != len(names):
                raise InputError(f"Give a list of rows, each with its {', '.join(names)}.")
            X = pd.DataFrame(rows, columns=names).infer_objects()
        if missing := [name for name in names if name not in map(str, X.columns)]:
            raise InputError(f"These rows have no column called {quoted(missing[0])}.")
        if X.empty:
            raise InputError("There are no rows. A scene has test rows if its link has test=0.3.")
        new, given = NewRows(*self._original, len(X)), {str(name): each for name, each in X.items()}
        for name in names:
            self._take(new, name, given[name])
        if unusable := [remark for remark in new.remarks if remark.kind == "unusable"]:
            remark, row = unusable[0], int(unusable[0].rows.argmax())
            cell = quoted(given[remark.feature].iloc[row])
            raise InputError(f"{remark.text}: {cell}, in row {X.index[row]}.")
        for place, column in enumerate(self.fitted.samples.columns):
            if MISSING in column.levels:  # A refit may have met gaps that the table has not.
                new.X[np.isnan(new.X[:, place]), place] = column.levels.index(MISSING)
        return new.X

    def _take(self, new: NewRows, name: str, given: "pd.Series[Any]") -> None:
        given = given.infer_objects()
        if given.dtype.kind in "biuf" and not new.is_category(name):
            new.take_numbers(name, given.to_numpy(np.float64, na_value=np.nan))
            return
        codes, values = pd.factorize(given)
        cells = pa.array(["", *(str(value).strip() for value in values)]).take(codes + 1)
        as_written = all(isinstance(value, str) for value in values)
        decimal = training_format(self._original[0], name).decimal if as_written else "."
        new.take_cells(name, cells, decimal)
