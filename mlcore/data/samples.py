"""A labelled table of numbers: the form in which every kind of data reaches a scene."""

import hashlib
import json
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from mlcore.arrays import Indices, Labels, Matrix
from mlcore.errors import InputError, quoted
from mlcore.limits import MAX_CLASSES, MAX_COLUMNS, MAX_NAME_LENGTH, MAX_ROWS
from mlcore.memo import Memo


@dataclass(frozen=True)
class Column:
    """A number column, or the 0/1 column for one `level` of the text column `source`."""

    source: str
    level: str | None = None

    @property
    def name(self) -> str:
        return self.source if self.level is None else f"{self.source} = {self.level}"


PLANE = (Column("x"), Column("y"))


@dataclass(frozen=True, eq=False)
class Samples:
    """Immutable rows `X`, with `y` indexing `classes`.

    A class's place in `classes` fixes its colour and marker. A class may have no rows, and a
    removed class leaves an empty name behind, so that the others keep their places.
    """

    X: Matrix
    y: Indices
    classes: tuple[str, ...]
    columns: tuple[Column, ...] = PLANE
    target: str = "label"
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
        if not np.isfinite(self.X).all():
            raise InputError("Every value of a sample must be a finite number.")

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
    def digest(self) -> str:
        """A fingerprint of the content: equal samples, and only those, share it."""
        columns = [(column.source, column.level) for column in self.columns]
        digest = hashlib.sha256(json.dumps([self.classes, columns, self.target]).encode())
        digest.update((self.X + 0.0).astype("<f8", copy=False).tobytes())  # + 0.0 folds −0 into 0.
        digest.update(self.y.astype(np.uint8).tobytes())
        return digest.hexdigest()[:24]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Samples) and self.digest == other.digest

    def __hash__(self) -> int:
        return hash(self.digest)
