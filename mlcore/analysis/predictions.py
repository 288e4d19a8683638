"""A fitted model's answers for the rows of a second table."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from mlcore.arrays import Indices, Mask, Matrix
from mlcore.data.preparation import queries
from mlcore.data.spreadsheet import cells, to_csv
from mlcore.models.base import Classifier
from mlcore.scene.fitted import Fitted

UNUSABLE = "not predicted: a feature is missing or has an unknown value"


@dataclass(frozen=True, eq=False)
class Predictions:
    """One entry for each row of `frame`. An unusable row has slot −1 and NaN for its shares."""

    frame: pd.DataFrame
    fitted: Fitted[Any]
    slots: Indices
    shares: Matrix  # by row, and class in the order of the model's `classes_`
    notes: list[str]

    @property
    def usable(self) -> Mask:
        return self.slots >= 0

    @property
    def share_classes(self) -> list[str]:
        """The class of each column of `shares`. A model that gives none has no columns."""
        return self.fitted.class_names[: self.shares.shape[1]]

    @property
    def counts(self) -> dict[int, int]:
        """How many rows each slot was given, where that is any."""
        slots, counts = np.unique(self.slots[self.usable], return_counts=True)
        return dict(zip(slots.tolist(), counts.tolist(), strict=True))

    def csv(self) -> bytes:
        """The table as it came, then the predicted class, each class's share and a note."""
        shares = [f"{self.fitted.spec.share_name} of {name}" for name in self.share_classes]
        header = list(self.frame.columns)
        for name in (f"predicted {self.fitted.samples.target}", *shares, "prediction note"):
            while name in header:
                name += " (new)"
            header.append(name)
        return to_csv(header, self._rows())

    def _rows(self) -> Iterator[list[object]]:
        classes = self.fitted.samples.classes
        for row, slot, shares in zip(cells(self.frame), self.slots, self.shares, strict=True):
            label, note = (classes[slot], None) if slot >= 0 else (None, UNUSABLE)
            yield [*row, label, *shares.tolist(), note]


def predict(fitted: Fitted[Any], frame: pd.DataFrame) -> Predictions:
    """Only the columns that the model uses are looked for."""
    used = [fitted.samples.columns[index] for index in fitted.columns]
    # A level that has no column in the model, such as the reference level, is still a known one.
    wanted = {column.source for column in used}
    columns = [column for column in fitted.samples.columns if column.source in wanted]
    X, usable, notes = queries(frame, columns)
    slots = np.full(len(X), -1)
    shares = np.full((len(X), len(fitted.slots) if fitted.spec.gives_shares else 0), np.nan)
    if usable.any():
        places = np.array([columns.index(column) for column in used])
        inputs = fitted.scaler.transform(X[np.ix_(usable, places)])
        if fitted.spec.gives_shares:
            shares[usable] = fitted.model.predict_proba(inputs)
        slots[usable] = _answers(fitted, inputs, shares[usable])
    return Predictions(frame, fitted, slots, shares, notes)


def _answers(fitted: Fitted[Any], inputs: Matrix, shares: Matrix) -> Indices:
    """Our models answer with the class whose share is clearly largest, which saves asking twice."""
    if fitted.threshold or not isinstance(fitted.model, Classifier):
        return np.asarray(fitted.model.predict(inputs))
    slots: Indices = fitted.slots[shares.argmax(axis=1)]
    ask = (shares > shares.max(axis=1, keepdims=True) - 1e-6).sum(axis=1) > 1
    if ask.any():
        slots[ask] = fitted.model.predict(inputs[ask])
    return slots
