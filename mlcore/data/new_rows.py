"""Reads new rows as the training table was read: with its columns, types, levels and units."""

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

import numpy as np

from mlcore.arrays import Indices, Mask, Matrix, Vector
from mlcore.data.remarks import folded
from mlcore.data.samples import MISSING, Samples
from mlcore.data.table_samples import means_missing
from mlcore.data.tables import numerals
from mlcore.data.tables.grid import Cells, content
from mlcore.data.tables.table import NumberFormat, Table
from mlcore.data.units import converted, quantities
from mlcore.errors import InputError, quoted
from mlcore.limits import MAX_CELLS
from mlcore.progress import tracked
from mlcore.typed_numbers import read_number
from mlcore.words import listed, number

FAR = 0.5  # of the training range, beyond either end of it


@dataclass(frozen=True, eq=False)
class Remark:
    """What is wrong with some cells of one feature."""

    feature: str
    rows: Mask
    kind: Literal["gap", "doubtful", "unusable"]
    says: str  # It follows the feature's name.

    @property
    def text(self) -> str:
        return f"{quoted(self.feature)} {self.says}"


class NewRows:
    """`X` has all the samples' columns, and is filled in one feature at a time. NaN is a gap."""

    def __init__(self, samples: Samples, train: Indices, count: int) -> None:
        if (cells := count * len(samples.columns)) > MAX_CELLS:
            raise InputError(
                f"{count:,} rows of {len(samples.columns):,} features make {cells:,} values, and "
                f"the limit is {MAX_CELLS:,}. Use fewer rows."
            )
        self._samples, self._train = samples, train
        self.found: dict[str, str] = {}  # The new table's column for each feature.
        self.X: Matrix = np.zeros((count, len(samples.columns)))
        self.remarks: list[Remark] = []
        self.notes: list[str] = []  # about whole columns

    def is_category(self, feature: str) -> bool:
        column = self._samples.columns[self._places(feature)[0]]
        return bool(column.levels) or column.level is not None

    def take_table(self, table: Table, features: Sequence[str], chosen: Collection[str]) -> None:
        """`chosen` are the table's columns whose decimal mark the user has chosen."""
        self.found = _matched(table, self._samples, features)
        if not table.source.header:
            order = sorted(features, key=lambda feature: table.names.index(self.found[feature]))
            self.notes.append(
                "The file has no header, so its features are taken to be "
                f"{listed([*map(quoted, order)], 12)}, in that order."
            )
        for feature, name in tracked(list(self.found.items())):
            decimal = table.formats.get(name, NumberFormat()).decimal
            if name not in chosen and not self.is_category(feature):
                decimal = self._decimal(feature, table, name)
            self.take_cells(feature, table.columns[name], decimal)

    def _decimal(self, feature: str, table: Table, name: str) -> str:
        """What the new file shows, or else the training column's mark, or else its size."""
        found = numerals.scan(table.columns[name])
        if not (two_ways := found.are(numerals.TWO_WAYS)).any():
            return min(found.marks, default=".")
        at = int(two_ways.argmax())
        cell = table.columns[name][at].as_py()
        if len(marks := found.marks or _marks_shown(table, cell)) == 1:
            return min(marks)
        readings = {mark: found.take(np.array([at])).values(mark)[0] for mark in numerals.DECIMALS}
        mark = _mark_written(self._samples, feature)
        if mark is None:
            sizes = np.abs(self._training(feature))
            usual = np.log(np.median(sizes[sizes > 0])) if (sizes > 0).any() else 0
            mark = min(readings, key=lambda each: abs(np.log(abs(readings[each])) - usual))
        self.notes.append(
            f"{quoted(feature)} has {quoted(cell)}. Like the training values, it is read as "
            f"{number(readings[mark])}."
        )
        return mark

    def take_cells(self, feature: str, cells: Cells, decimal: str = ".") -> None:
        if self.is_category(feature):
            self._take_levels(feature, cells)
            return
        unit = training_format(self._samples, feature).unit
        new = converted(quantities(cells, decimal, unit), self._training(feature), unit)
        self.notes += [f"{quoted(feature)} {note}" for note in new.notes]
        self._remark(feature, new.strays, "unusable", "is not a number")
        unusable = new.strays.copy()
        for other in sorted(set(new.units) - {"", unit}):
            rows = new.units == other
            if unit:
                says = f"is in {other}, but the training values are in {unit}"
                self._remark(feature, rows, "unusable", says)
                unusable |= rows
            else:
                says = f"is in {other}, and the training values name no unit"
                self._remark(feature, rows, "doubtful", says)
        self.take_numbers(feature, new.values, unusable)

    def take_numbers(self, feature: str, values: Vector, unusable: Mask | None = None) -> None:
        usable = np.ones(len(values), dtype=bool) if unusable is None else ~unusable
        self.X[:, self._places(feature)[0]] = values
        self._remark(feature, np.isinf(values), "unusable", "is not a finite number")
        self._remark(feature, np.isnan(values) & usable, "gap", "is missing")
        training = self._training(feature)
        if len(training := training[~np.isnan(training)]):
            low, high = float(training.min()), float(training.max())
            says = f"is far outside the training range, {number(low)} to {number(high)}"
            self._remark(feature, _far(values, low, high) & usable, "doubtful", says)

    def _take_levels(self, feature: str, cells: Cells) -> None:
        places, columns = self._places(feature), self._samples.columns
        levels = columns[places[0]].levels or [str(columns[at].level) for at in places]
        coded, find = cells.dictionary_encode(), _level_finder(levels)
        texts, rows = coded.dictionary.to_pylist(), np.asarray(coded.indices)
        codes = np.array([find(text) for text in texts], dtype=np.float64)[rows]
        gaps = np.array([means_missing(text) for text in texts])[rows] & np.isnan(codes)
        unseen = np.isnan(codes) & ~gaps
        if columns[places[0]].levels:
            codes[gaps] = levels.index(MISSING) if MISSING in levels else np.nan
            self.X[:, places[0]] = codes
            untrained = ~(np.isin(codes, self._training(feature)) | gaps | unseen)
            self._remark(feature, untrained, "doubtful", "has a level that no training row has")
        else:
            self.X[:, places] = codes[:, None] == np.arange(len(places))
        self._remark(feature, gaps, "gap", "is missing")
        self._remark(feature, unseen, "unusable", "has a level that the model has never seen")

    def _places(self, feature: str) -> list[int]:
        return [at for at, column in enumerate(self._samples.columns) if column.source == feature]

    def _training(self, feature: str) -> Vector:
        return self._samples.X[:, self._places(feature)[0]].take(self._train)

    def _remark(
        self, feature: str, rows: Mask, kind: Literal["gap", "doubtful", "unusable"], says: str
    ) -> None:
        if rows.any():
            self.remarks.append(Remark(feature, rows, kind, says))


def training_format(samples: Samples, feature: str) -> NumberFormat:
    return (samples.table.formats if samples.table else {}).get(feature, NumberFormat())


def _mark_written(samples: Samples, feature: str) -> str | None:
    """The training column's decimal mark. A workbook, or a column of bare digits, shows none."""
    if samples.table is None or not samples.table.source.separator:
        return None
    written = content(samples.table.columns[feature])
    return training_format(samples, feature).decimal if b"." in written or b"," in written else None


def _marks_shown(table: Table, cell: str) -> frozenset[str]:
    """The decimal marks that the rest of the file shows, for a column of cells like this one."""
    text, separator = table.source.format == "csv", table.source.separator
    if "," not in cell and (not text or (separator == "," and len(table.names) > 1)):
        return frozenset(".")
    others = (numerals.scan(table.columns[name]).marks for name in table.formats if text)
    return frozenset().union(*others)


def _matched(table: Table, samples: Samples, features: Sequence[str]) -> dict[str, str]:
    """The table's column for each feature: by name, or by place if it has no header."""
    if not table.source.header:
        whole = samples.table.names if samples.table else []
        for names in (features, [name for name in whole if name != samples.target], whole):
            if len(names) == len(table.names):
                return {feature: table.names[names.index(feature)] for feature in features}
    found = {}
    for feature in features:
        alike = [name for name in table.names if folded(name) == folded(feature)]
        if feature in alike:
            found[feature] = feature
        elif len(alike) > 1:
            raise InputError(f"Several columns could be {quoted(feature)}. Keep only one of them.")
        elif alike and alike[0] not in features:
            found[feature] = alike[0]
    if absent := [quoted(feature) for feature in features if feature not in found]:
        raise InputError(
            f"The file has no column called {listed(absent, 10)}. "
            "Give it a header that names every feature."
        )
    return found


def _level_finder(levels: Sequence[str]) -> Callable[[str], float]:
    """A text's place among the levels, or NaN. 1.0 finds 1, if no other level is that number."""
    exact = {level: code for code, level in enumerate(levels) if level != MISSING}
    alike: dict[float | str, float] = {}
    for level, code in exact.items():
        alike[_meaning(level)] = np.nan if _meaning(level) in alike else code

    def find(text: str) -> float:
        if text in exact or means_missing(text):
            return exact.get(text, np.nan)
        return alike.get(_meaning(text), np.nan)

    return find


def _meaning(text: str) -> float | str:
    """A spreadsheet respells numbers, and writes True as TRUE."""
    with suppress(InputError):
        return read_number(text)
    return text.lower() if text.lower() in ("true", "false") else text


def _far(values: Vector, low: float, high: float) -> Mask:
    """Well past an end of the range, or under a hundredth of its start, as grams are of tonnes."""
    margin = FAR * high - FAR * low
    tiny = (values > 0) & (values < low / 100)
    return np.asarray((values < low - margin) | (values > high + margin) | tiny)
