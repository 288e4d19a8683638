"""A file on its way in: its bytes, the user's choices about it, and what they give."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from mlcore import words
from mlcore.analysis.axes import best_axes
from mlcore.data.preparation import Prepared, Proposal, prepare, propose
from mlcore.data.spreadsheet import cells
from mlcore.data.table_samples import samples_from
from mlcore.data.tables import DECIMALS, ENCODINGS, SEPARATORS, ParsedTable, read, workbook
from mlcore.errors import InputError, quoted
from mlcore.memo import Memo
from mlcore.scene.changes import with_data
from mlcore.scene.scene import Scene

CHOICES: dict[str, Mapping[Any, str]] = {
    "encoding": ENCODINGS,
    "separator": SEPARATORS,
    "decimal": DECIMALS,
    "header": {True: "Column names", False: "Data"},
}


class Upload:
    """The file is read once for each set of choices, whether or not that succeeds."""

    def __init__(self, name: str, content: bytes) -> None:
        self.name, self._content = name, content
        self.is_workbook = content.startswith(workbook.SIGNATURE)
        self.sheets: tuple[str, ...] = ()
        self.choices: dict[str, Any] = dict.fromkeys(("sheet", *CHOICES))  # None is automatic.
        self._picked: tuple[str, tuple[str, ...]] | None = None
        self._memo = Memo()

    def choose(self, name: str, value: Any) -> None:
        """Overrule how the file is read. Another sheet is another table, and starts afresh."""
        if name == "sheet":
            self.choices, self._picked = dict.fromkeys(self.choices), None
        self.choices[name] = value
        self._memo.clear()

    @property
    def reading(self) -> ParsedTable | None:
        return None if isinstance(self._outcome, str) else self._outcome

    @property
    def problem(self) -> str:
        """What must be settled before the table can be used, if anything."""
        return self._outcome if isinstance(self._outcome, str) else self._outcome.doubt or ""

    def first_rows(self, count: int) -> tuple[list[str], list[list[str]]]:
        """The names of the columns, and the top of the table as it was understood."""
        top = self.table().frame.head(count)
        return list(top.columns), [list(map(_written, row)) for row in cells(top)]

    def table(self) -> ParsedTable:
        """The reading, or an `InputError` that says why there is none."""
        if self.reading is None:
            raise InputError(self.problem)
        return self.reading

    @property
    def proposal(self) -> Proposal:
        return self._memo("proposal", (), lambda: propose(self.table().frame))

    @property
    def columns(self) -> tuple[str, tuple[str, ...]]:
        """The label and the features: the user's, as long as the table still has them."""
        picked = self._picked
        if picked and {picked[0], *picked[1]} <= set(self.table().frame.columns):
            return picked
        return self.proposal.label, self.proposal.features

    def pick_label(self, label: str) -> None:
        """The proposed label never becomes a feature unasked: it may give the new one away."""
        old, features = self.columns
        if old in self.proposal.features:
            features += (old,)
        self._picked = label, tuple(name for name in features if name != label)

    def pick_features(self, features: Sequence[str]) -> None:
        self._picked = self.columns[0], tuple(features)

    @property
    def left_out(self) -> dict[str, str]:
        """Why each column is not in use."""
        label, features = self.columns
        unused = (name for name in self.table().frame.columns if name not in (label, *features))
        return {name: self.proposal.left_out.get(name, "not chosen") for name in unused}

    @property
    def prepared(self) -> Prepared:
        """The samples, with their features in the file's order."""
        frame, (label, features) = self.table().frame, self.columns
        ordered = [name for name in frame.columns if name in features]
        return self._memo("prepared", (label, ordered), lambda: prepare(frame, label, ordered))

    def opened_in(self, scene: Scene) -> Scene:
        """The scene with this table as its data."""
        if self.problem:
            raise InputError(self.problem)
        samples = samples_from(self.table().table, *self.columns)
        return with_data(scene, "upload", samples).but(axes=best_axes(samples))

    @property
    def _outcome(self) -> ParsedTable | str:
        return self._memo("outcome", (), self._read)

    def _read(self) -> ParsedTable | str:
        try:
            reading = read(self._content, **self.choices)
        except InputError as error:
            if self.is_workbook and not self.sheets:  # Another sheet may hold the table.
                with suppress(InputError):
                    self.sheets = workbook.read_sheet(self._content, None)[2]
            return str(error)
        self.sheets = reading.sheets
        return reading


def how_read(reading: ParsedTable) -> str:
    """Such as "UTF-8, semicolon separator, decimal point (1.5), column names on top"."""
    parts = ["a workbook"]
    if reading.encoding and reading.separator:
        parts = [ENCODINGS[reading.encoding], f"{SEPARATORS[reading.separator].lower()} separator"]
    parts.append(f"decimal {DECIMALS[reading.decimal].lower()}")
    parts.append("column names on top" if reading.header else "no column names")
    if reading.skipped_rows:
        parts.append(f"{words.counted(reading.skipped_rows, 'row')} skipped")
    return ", ".join(parts)


def class_counts(prepared: Prepared) -> list[int]:
    """How many samples each class has."""
    return list(np.bincount(prepared.samples.y).tolist())


def rows_left_out(prepared: Prepared, most: int = 6) -> str:
    """A sentence that counts the incomplete rows by column; empty if there are none."""
    if not prepared.dropped:
        return ""
    worst = sorted(prepared.missing.items(), key=lambda item: -item[1])
    columns = words.listed([f"{quoted(name)} lacks {count:,}" for name, count in worst], most)
    total = words.counted(prepared.dropped + len(prepared.samples), "row")
    return f"{prepared.dropped:,} of {total} left out for missing values: {columns}."


def _written(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.12g}"
    return "" if value is None else str(value)[:100]
