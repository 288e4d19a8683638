"""A scene's fitted model, as a user's own code would ask it: by column names and class names."""

from typing import Any

import numpy as np
import pandas as pd

from mlcore.arrays import Labels, Matrix
from mlcore.data.preparation import queries
from mlcore.errors import InputError
from mlcore.scene.fitted import Fitted


class TableModel:
    """Encodes and standardises rows as the page does, and hands them to `estimator`."""

    def __init__(self, fitted: Fitted[Any], features: list[str]) -> None:
        self.fitted, self.estimator = fitted, fitted.estimator
        self.classes_ = np.array(fitted.class_names, dtype=object)
        self.feature_names_in_ = np.array(features, dtype=object)
        self.n_features_in_ = len(features)

    def __repr__(self) -> str:
        return f"<{self.estimator!r}, for rows of {', '.join(self.feature_names_in_)}>"

    def predict(self, X: Any) -> Labels:
        """Each row's class name."""
        names = np.array(self.fitted.samples.classes, dtype=object)
        return names[self.fitted.predict(self._encoded(X))]

    def predict_proba(self, X: Any) -> Matrix:
        """Each row's share for each of `classes_`."""
        return self.fitted.probabilities(self._encoded(X))[:, self.fitted.slots]

    def score(self, X: Any, y: Any) -> float:
        """The share of rows that are predicted rightly."""
        predicted, truth = self.predict(X), np.ravel(y).astype(str)
        if not 0 < len(truth) == len(predicted):
            raise InputError(
                f"There are {len(predicted):,} rows and {len(truth):,} labels to score."
            )
        return float(np.mean(predicted == truth))

    def _encoded(self, X: Any) -> Matrix:
        """A DataFrame's columns are found by name, and other rows are taken in order."""
        names, columns = list(self.feature_names_in_), self.fitted.samples.columns
        if not isinstance(X, pd.DataFrame):
            rows = X if isinstance(X, np.ndarray) else np.array(X, dtype=object)
            if rows.ndim != 2 or rows.shape[1] != len(names):
                raise InputError(f"Give a list of rows, each with its {', '.join(names)}.")
            X = pd.DataFrame(rows, columns=names).infer_objects()
        encoded = np.zeros((len(X), len(columns)))
        places = [place for place, column in enumerate(columns) if column.source in names]
        encoded[:, places], usable, notes = queries(X, [columns[place] for place in places])
        if not usable.all():
            raise InputError(" ".join(notes))
        return encoded
