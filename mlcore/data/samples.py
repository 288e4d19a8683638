"""A labelled table of numbers: the form in which every kind of data reaches a scene."""

import hashlib
import json
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from mlcore import words
from mlcore.arrays import Indices, Labels, Mask, Matrix
from mlcore.errors import InputError, quoted
from mlcore.limits import MAX_CLASSES, MAX_COLUMNS, MAX_NAME_LENGTH, MAX_ROWS
from mlcore.memo import Memo

if TYPE_CHECKING:  # It loads pyarrow, which a visit without a table never needs.
    from mlcore.data.tables.table import Table

MISSING = "(missing)"  # The level of a category's gaps.
NO_LABEL = ("", "?")


@dataclass(frozen=True)
class Column:
    """A column of numbers, or a category, whose values are places in its `levels`.

    With a `level`, it is the 0/1 column for that level of the category `source`. A model's inputs
    are of that kind, and so are the samples of a table that was saved in format 1.
    """

    source: str
    level: str | None = None
    levels: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return self.source if self.level is None else f"{self.source} = {self.level}"

    @property
    def width(self) -> int:
        """How many inputs it gives a model, at most."""
        return len(self.levels) or 1

    def written(self, value: float, digits: int = 10) -> str:
        """A value in words."""
        if np.isnan(value):
            return MISSING
        return self.levels[int(value)] if self.levels else words.significant(value, digits)


PLANE = (Column("x"), Column("y"))


@dataclass(frozen=True, eq=False)
class Samples:
    """Immutable rows `X`, with `y` indexing `classes`.

    A class's place in `classes` fixes its colour and marker. A class may have no rows, and a
    removed class leaves an empty name behind, so that the others keep their places.

    Samples that come of a user's `table` keep it, and have NaN for a number that it lacks.
    """

    X: Matrix
    y: Indices
    classes: tuple[str, ...]
    columns: tuple[Column, ...] = PLANE
    target: str = "label"
    table: "Table | None" = None
    no_label: tuple[str, ...] = NO_LABEL  # A row of the table with such a label is no sample.
    origin: Indices = field(default_factory=lambda: np.arange(0))  # Each sample's row in the table.
    named_by: str = ""  # The table's column of names or ids, if it has one.
    memo: Memo = field(default_factory=Memo, init=False, repr=False)  # For what follows from them.

    def __post_init__(self) -> None:
        for name, dtype in (("X", np.float64), ("y", np.intp)):
            array = np.array(getattr(self, name), dtype=dtype, order="C")
            array.flags.writeable = False
            object.__setattr__(self, name, array)
        self._check_size()
        self._check_names()

    def _check_size(self) -> None:
        for count, limit, what in (
            (self.y.size, MAX_ROWS, "samples"),
            (len(self.columns), MAX_COLUMNS, "features"),
            (len(self.classes), MAX_CLASSES, "classes"),
        ):
            if count > limit:
                raise InputError(f"That makes {count:,} {what}, and the limit is {limit:,}.")
        if not self.columns or self.y.ndim != 1 or self.X.shape != (len(self), len(self.columns)):
            raise InputError("Every sample needs a label and one number for each feature.")
        if np.isinf(self.X).any() or (self.table is None and np.isnan(self.X).any()):
            raise InputError("Every value of a sample must be a finite number.")
        for column, values in zip(self.columns, self.X.T, strict=True):
            if column.levels and not np.isin(values, np.arange(len(column.levels))).all():
                raise InputError(f"A sample has a level that {quoted(column.name)} does not list.")

    def _check_names(self) -> None:
        classes = [name for name in self.classes if name]
        for names, what in ((classes, "class"), (self.names, "feature")):
            for name in names:
                if len(name) > MAX_NAME_LENGTH:
                    raise InputError(
                        f"The {what} name {quoted(name)} is over {MAX_NAME_LENGTH} characters."
                    )
                if names.count(name) > 1:
                    raise InputError(f"There is already a {what} called {quoted(name)}.")
        if not np.isin(self.y, [slot for slot, name in enumerate(self.classes) if name]).all():
            raise InputError("A sample belongs to a class that is not listed.")

    def __len__(self) -> int:
        return len(self.y)

    @property
    def names(self) -> list[str]:
        """The name of each column of `X`."""
        return [column.name for column in self.columns]

    @property
    def labels(self) -> Labels:
        """The class name of each row."""
        return np.array(self.classes, dtype=object)[self.y]

    @cached_property
    def gaps(self) -> Mask:
        """The places in `X` for which the table has no value."""
        codes = [c.levels.index(MISSING) if MISSING in c.levels else np.nan for c in self.columns]
        return np.asarray(np.isnan(self.X) | np.equal(self.X, codes))

    @cached_property
    def row_numbers(self) -> Indices:
        """How each row is cited: as in the user's file, or else from 0."""
        return np.arange(len(self)) if self.table is None else self.table.rows[self.origin]

    @property
    def unused(self) -> list[str]:
        """The table's columns that are neither the label nor a feature."""
        names = [] if self.table is None else self.table.names
        return [name for name in names if name not in (*self.names, self.target)]

    def id_of(self, row: int) -> str:
        """The row's name or id in the user's table, if it has one."""
        if self.table is None or not self.named_by:
            return ""
        return str(self.table.columns[self.named_by][int(self.origin[row])].as_py())

    def row_name(self, row: int) -> str:
        """Such as "632" or "632 (Barkworth, Mr. Algernon)"."""
        name = self.id_of(row)
        return f"{self.row_numbers[row]} ({name})" if name else str(self.row_numbers[row])

    @property
    def nbytes(self) -> int:
        return self.X.nbytes + self.y.nbytes + (self.table.nbytes if self.table else 0)

    @cached_property
    def digest(self) -> str:
        """A fingerprint of the content: equal samples, and only those, share it."""
        columns = [(column.source, column.level) for column in self.columns]
        digest = hashlib.sha256(json.dumps([self.classes, columns, self.target]).encode())
        if self.table is not None:  # The rest follows from it.
            levels = [column.levels for column in self.columns]
            digest.update(json.dumps([levels, self.no_label, self.table.digest]).encode())
            return digest.hexdigest()[:24]
        digest.update((self.X + 0.0).astype("<f8", copy=False).tobytes())  # + 0.0 folds −0 into 0.
        digest.update(self.y.astype(np.uint8).tobytes())
        return digest.hexdigest()[:24]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Samples) and self.digest == other.digest

    def __hash__(self) -> int:
        return hash(self.digest)
