"""What each column of a table holds, and whether it would make a poor feature.

Nothing here depends on the order of the rows.
"""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow.compute as pc

from mlcore.arrays import Indices, Vector
from mlcore.data.samples import NO_LABEL, Column
from mlcore.data.table_samples import means_missing
from mlcore.data.tables.columns import UNNAMED
from mlcore.data.tables.table import Table
from mlcore.limits import MAX_CLASSES, MAX_NAME_LENGTH, MAX_PROPOSED_LEVELS

MOSTLY = 0.8  # A column with a larger share of gaps is not proposed.
_ID_NAME = re.compile(
    r"(?i:(.*[\W_])?(id|uuid)|(id|row|case|sample|record|serial)[\W_]*(no|nr|num|number)\.?"
    r"|id[\W_].*|unnamed: \d+|rownames|.*(编号|序号|編號|番号|번호))|.*[a-z](Id|ID)"
)
_COUNTER_NAME = re.compile(r"(?i)[#№]|n[or°º]\.?|lp\.?|index|row|obs|number|case|sample")
_MEASURE_NAME = re.compile(r"[xy]\d?|(?i:(.*[\W_])?(age|hours?|dose|score|size)([\W_].*)?)")
_DATE_NAME = re.compile(r"(?i)(.*[\W_])?(date|datetime|timestamp|datum)([\W_].*)?")
_DATE = (
    r"^((\d{4}[-/.年]\d\d?[-/.月]\d\d?日?|\d\d?[-/.]\d\d?[-/.]\d\d(\d\d)?"
    r"|\d\d?[- ][A-Za-z]{3,9}[- ]\d\d(\d\d)?|[A-Za-z]{3,9}\.? \d\d?, \d{4})([ T]\d.*)?"
    r"|\d\d?:\d\d(:\d\d)?)$"
)


@dataclass(frozen=True, eq=False)
class Profile:
    table: Table
    name: str

    @property
    def is_numeric(self) -> bool:
        return self.name in self.table.formats

    @property
    def values(self) -> Vector:
        """The different numbers, in order."""
        return self._tally[0]

    @cached_property
    def is_whole(self) -> bool:
        return bool((np.floor(self.values) == self.values).all())

    @cached_property
    def texts(self) -> dict[str, int]:
        """How many rows have each text."""
        codes, texts = self.table.levels(self.name)
        return dict(zip(texts, np.bincount(codes, minlength=len(texts)).tolist(), strict=True))

    @cached_property
    def classes(self) -> dict[str, int]:
        """The size of each class, if this were the label. Empty if there would be too many."""
        if self.is_numeric and len(self.values) > MAX_CLASSES:
            return {}
        sizes = {text: size for text, size in self.texts.items() if text not in NO_LABEL}
        return sizes if len(sizes) <= MAX_CLASSES else {}

    @cached_property
    def counts(self) -> Indices:
        """How many rows have each value, as a feature."""
        if self.is_numeric:
            return self._tally[1]
        return np.array([n for text, n in self.texts.items() if not means_missing(text)], np.intp)

    @property
    def width(self) -> int:
        """How many inputs it gives a model, at most."""
        return 1 if self.is_numeric else len(self.texts)

    @cached_property
    def objection(self) -> str:
        """Why the column would make a poor feature; empty if it would not."""
        rows, distinct, present = len(self.table), len(self.counts), self.counts.sum()
        if not distinct:
            return "empty"
        if distinct == 1 and present == rows > 1:
            return "constant"
        if _ID_NAME.fullmatch(self.name) and distinct > min(MAX_CLASSES, present / 2):
            return "id"
        if reason := self._number_objection() if self.is_numeric else self._text_objection():
            return reason
        return "mostly missing" if rows - present > MOSTLY * rows else ""

    @property
    def is_named_as_counter(self) -> bool:
        """pandas and R leave the column of their index without a name."""
        unnamed = self.table.source.header and UNNAMED.fullmatch(self.name)
        return bool(unnamed or _COUNTER_NAME.fullmatch(self.name))

    @property
    def _is_first(self) -> bool:
        return self.name == self.table.names[0]

    @cached_property
    def _tally(self) -> tuple[Vector, Indices, int]:
        """The different numbers, the rows that have each, and the words among them."""
        numbers = self.table.numbers(self.name)
        values, counts = np.unique(numbers.values[~np.isnan(numbers.values)], return_counts=True)
        return values, counts, int(numbers.strays.sum())

    def _number_objection(self) -> str:
        values, counts, strays = self._tally
        if strays > max(1, counts.sum() / 9):
            return "numbers mixed with words"
        if len(values) < 3 or not self.is_whole or values[0] < 0 or values[-1] > 1e30:
            return ""
        if _DATE_NAME.fullmatch(self.name) and values[0] > 10_000:
            return "date"
        if _MEASURE_NAME.fullmatch(self.name) or self.table.formats[self.name].unit:
            return ""
        return "row number" if self._counts_rows() else "id" if self._is_number_id() else ""

    def _counts_rows(self) -> bool:
        """A run of whole numbers, each used equally often. A short one may be a measurement."""
        values, counts = self.values, self.counts
        if values[-1] - values[0] != len(values) - 1 or counts.min() < counts.max():
            return False
        if counts[0] > 1:  # The whole table was repeated.
            return self._is_first and values[0] <= 1 and len(values) >= 30
        if self.is_named_as_counter:
            return True
        from_one, from_any = (6, 10) if self._is_first else (20, 50)
        return len(values) >= (from_one if values[0] <= 1 else from_any)

    def _is_number_id(self) -> bool:
        """Numbers that avoid each other as no measurements would, or that look like codes."""
        values, rows = self.values, int(self.counts.sum())
        if rows < 10 or len(values) <= 0.9 * rows:
            return False
        # Of n measurements spread over a range r, at least about n² / 2r pairs are equal.
        quarter, three_quarters = np.quantile(values, [0.25, 0.75])
        expected = rows**2 / (4 * (three_quarters - quarter))
        if expected >= (8 if self._is_first else 25) + 20 * (rows - len(values)):
            return True
        if not (values % 10).any():  # Amounts are often round.
            return False
        cells = self.table.columns[self.name]
        digits = pc.min_max(pc.utf8_length(cells)).as_py()
        if digits["min"] == digits["max"] and pc.all(pc.utf8_is_digit(cells)).as_py():
            padded = values[0] < 10 ** (min(digits["min"], 30) - 1)
            if padded or (digits["min"] >= 7 and values[-1] < 1.1 * values[0]):
                return True
            if digits["min"] >= 6 and self._is_first:
                return True
        # A file without a header shows an id only by its size.
        keyed = self.is_named_as_counter or (not self.table.source.header and values[0] >= 1e4)
        return bool(keyed) and self._is_first and rows >= 20

    def _text_objection(self) -> str:
        texts = self.table.columns[self.name].unique()
        distinct, present = len(self.counts), self.counts.sum()
        if 2 * pc.sum(pc.match_substring_regex(texts, _DATE)).as_py() > distinct:
            return "date"
        if len(Column(self.name, max(self.texts, key=len)).name) > MAX_NAME_LENGTH:
            return "free text"
        if distinct > MAX_PROPOSED_LEVELS or (present > 5 and distinct > 0.8 * present):
            spaced = pc.sum(pc.match_substring(texts, " ")).as_py()
            if 2 * spaced > distinct and 2 * distinct > present:
                return "free text"
            return "id" if distinct == present else f"{distinct:,} different texts"
        return ""
