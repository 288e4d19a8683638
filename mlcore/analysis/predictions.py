"""A fitted model's answers for the rows of a second table."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from mlcore.arrays import Indices, Mask, Matrix
from mlcore.data.new_rows import NewRows, Remark
from mlcore.data.spreadsheet import extended, text_rows, to_csv
from mlcore.data.tables.table import Table
from mlcore.errors import quoted
from mlcore.models.base import Classifier
from mlcore.models.batches import batches
from mlcore.progress import in_turn
from mlcore.scene.fitted import BATCH, Fitted
from mlcore.words import counted


@dataclass(frozen=True, eq=False)
class Predictions:
    """One entry for each row of `table`. An unusable row has slot −1 and NaN for its shares."""

    table: Table
    fitted: Fitted[Any]
    new: NewRows
    empty: Mask  # the rows that have no feature at all
    slots: Indices
    shares: Matrix  # by row, and class in the order of the model's `classes_`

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

    @property
    def notes(self) -> list[str]:
        """How the columns were read, and each remark with the first row that it is about."""
        notes = [*self.new.notes]
        for remark in self.new.remarks:
            if len(rows := np.flatnonzero(remark.rows & ~self.empty)):
                cell = self.table.columns[self.new.found[remark.feature]][rows[0]].as_py()
                example = f" has {quoted(cell)}" if cell else ""
                filled = remark.kind == "gap" and self.usable[rows].any()
                notes.append(
                    f"{remark.text}: {self._cited(rows, example)}."
                    + (f" {self._filling(remark)}" if filled else "")
                )
        if self.empty.any():
            notes.append(f"Every feature is missing: {self._cited(np.flatnonzero(self.empty))}.")
        return notes

    def shown_rows(self, count: int) -> Indices:
        """The first rows, where some are replaced by later ones that have a remark."""
        rows = np.arange(len(self.table))
        firsts = np.unique([remark.rows.argmax() for remark in self.new.remarks]).astype(np.intp)
        marked = firsts[: count // 2]
        return np.union1d(marked, np.setdiff1d(rows[:count], marked)[: count - len(marked)])

    def marks(self, row: int) -> dict[str, str]:
        """What is wrong in a row, by the table's column."""
        remarks = (remark for remark in self.new.remarks if remark.rows[row])
        return {self.new.found[remark.feature]: remark.text for remark in remarks}

    def note(self, row: int) -> str:
        if self.empty[row]:
            return "not predicted: every feature is missing"
        done = self.slots[row] >= 0
        said = "; ".join(
            remark.text + (", and was filled in" if done and remark.kind == "gap" else "")
            for remark in self.new.remarks
            if remark.rows[row]
        )
        return said if done else f"not predicted: {said}"

    def csv(self) -> bytes:
        """The table as it came, then the predicted class, each class's share and a note."""
        shares = [f"{self.fitted.spec.share_name} of {name}" for name in self.share_classes]
        more = f"predicted {self.fitted.samples.target}", *shares, "prediction note"
        return to_csv(extended(self.table.names, more), self._rows())

    def _rows(self) -> Iterator[list[object]]:
        classes = (*self.fitted.samples.classes, "")
        for row, cells in enumerate(text_rows(self.table)):
            yield [*cells, classes[self.slots[row]], *self.shares[row].tolist(), self.note(row)]

    def _cited(self, rows: Indices, example: str = "") -> str:
        first = f"row {self.table.rows[rows[0]]}{example}"
        return first if len(rows) == 1 else f"{first}, and {counted(len(rows) - 1, 'more row')}"

    def _filling(self, remark: Remark) -> str:
        if not self.new.is_category(remark.feature):
            return "The median of the training rows is used instead."
        return "A missing value counts as a category of its own."


def answers(fitted: Fitted[Any], X: Matrix) -> tuple[Indices, Matrix]:
    """Each row's slot, and its share for each class if the model gives any."""
    runs = batches(len(X), len(fitted.columns), BATCH)
    slots, shares = zip(*in_turn(lambda run: _answers(fitted, X[run]), runs), strict=True)
    return np.concatenate(slots), np.concatenate(shares)


def predict(
    fitted: Fitted[Any],
    table: Table,
    gaps: str = "fill",
    chosen: Collection[str] = (),
    ask: Callable[[Fitted[Any], Matrix], tuple[Indices, Matrix]] = answers,
) -> Predictions:
    """Only the columns that the model uses are looked for.

    `gaps` is the scene's setting, and `chosen` are the columns whose decimal mark the user chose.
    With `ask`, a server can have the answers worked out elsewhere.
    """
    features = [*dict.fromkeys(column.source for column in fitted.encoding.inputs)]
    new = NewRows(fitted.samples, fitted.train, len(table))
    new.take_table(table, features, chosen)
    missing, unusable = (
        sum((each.rows for each in new.remarks if each.kind == kind), np.zeros(len(table), int))
        for kind in ("gap", "unusable")
    )
    empty = missing == len(features)
    usable = ~empty & (unusable == 0) & ((missing == 0) | (gaps == "fill"))
    slots = np.full(len(table), -1)
    shares = np.full((len(table), len(fitted.slots) if fitted.spec.gives_shares else 0), np.nan)
    if usable.any():
        slots[usable], shares[usable] = ask(fitted, new.X[usable])
    return Predictions(table, fitted, new, empty, slots, shares)


def _answers(fitted: Fitted[Any], X: Matrix) -> tuple[Indices, Matrix]:
    """Our models answer with the class whose share is clearly largest, which saves asking twice."""
    model, inputs = fitted.model, fitted.inputs(X)
    shares = model.predict_proba(inputs) if fitted.spec.gives_shares else np.empty((len(X), 0))
    if fitted.threshold or not isinstance(model, Classifier):
        return np.asarray(model.predict(inputs)), shares
    slots: Indices = fitted.slots[shares.argmax(axis=1)]
    close = (shares > shares.max(axis=1, keepdims=True) - 1e-6).sum(axis=1) > 1
    if close.any():
        slots[close] = model.predict(inputs[close])
    return slots, shares
