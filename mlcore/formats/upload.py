"""An uploaded file: its bytes, the user's choices about reading it, and the table they give."""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property, partial
from typing import Any

from mlcore import words
from mlcore.data.tables import (
    DECIMALS,
    ENCODINGS,
    SEPARATORS,
    ParsedTable,
    header_lines,
    read,
    workbook,
)
from mlcore.data.tables.opening import format_of
from mlcore.errors import InputError
from mlcore.formats.column_choices import ColumnChoices
from mlcore.memo import Memo
from mlcore.scene.scene import Scene

HEADER_ROWS = 50  # The rows that are offered as the header.
_TEXT = ("encoding", "separator", "decimal", "header")
_WORKBOOK = "a workbook", ("decimal", "header")
# What each format is called, and what is open to choice in reading it.
_FORMATS = {
    "csv": ("", _TEXT),
    "orange": ("an Orange table", _TEXT),
    "arff": ("ARFF", ("encoding",)),
    "libsvm": ("libsvm", ()),
    "stata": ("a Stata file", ()),
    **dict.fromkeys(("xlsx", "xls", "ods"), _WORKBOOK),
}


class Upload:
    """The file is read once for each set of choices, whether or not that succeeds.

    `choices` has `read`'s keywords, with None for automatic. Its `decimal` is one mark for the
    whole file, or a mark for each of some columns.
    """

    def __init__(
        self, name: str, content: bytes, reader: Callable[..., ParsedTable] | None = None
    ) -> None:
        """A `reader` takes the choices, and gives what `read` would."""
        self.name, self._content = name, content
        self._reader = reader or partial(read, content, name=name)
        self.is_workbook = content.startswith(workbook.SIGNATURE)
        self.sheets: tuple[str, ...] = ()
        self.choices: dict[str, Any] = dict.fromkeys(("sheet", *_TEXT))
        self._columns: ColumnChoices | None = None
        self._memo = Memo()

    @property
    def nbytes(self) -> int:
        return len(self._content)

    def choose(self, name: str, value: Any) -> None:
        """Overrule how the file is read. Another sheet is another table, and starts afresh."""
        if name == "sheet":
            self.choices, self._columns = dict.fromkeys(self.choices), None
        self.choices[name] = value
        self._memo.clear()

    @cached_property
    def options(self) -> dict[str, dict[str, Any]]:
        """For each choice that the file's format leaves open, its values by their titles."""
        try:
            open_choices = _FORMATS[format_of(self._content, self.name)][1]
        except InputError:
            return {}
        options: dict[str, dict[str, Any]] = {
            "encoding": self._encodings() if "encoding" in open_choices else {},
            "separator": {title: value for value, title in SEPARATORS.items()},
            "decimal": {title: value for value, title in DECIMALS.items()},
            "header": {"No row": False, **{f"Row {n}": n for n in range(1, HEADER_ROWS + 1)}},
        }
        return {name: {"Automatic": None, **options[name]} for name in open_choices}

    def chosen(self, name: str) -> str:
        """The title of what was chosen, among the `options`."""
        value = self.choices[name]
        if value is True and self.reading:  # Older workspaces say only that there is a header.
            value = self.reading.header_row
        return next((t for t, each in self.options[name].items() if each == value), "Automatic")

    @property
    def marks(self) -> dict[str, str]:
        """The decimal mark of each column for which the user has chosen one."""
        decimal = self.choices["decimal"]
        if isinstance(decimal, str) and self.reading:
            return dict.fromkeys(self.reading.table.names, decimal)
        return decimal if isinstance(decimal, dict) else {}

    def with_mark(self, column: str, mark: str) -> dict[str, str]:
        """The choice of `decimal` that changes this column alone."""
        return self.marks | {column: mark}

    @property
    def doubtful_decimals(self) -> dict[str, str]:
        """For each column whose decimal mark is open to choice, a sentence that names a cell."""
        if (reading := self.reading) is None:
            return {}
        return {
            column: next((note for note in reading.notes if note.startswith(why)), why)
            for column, why in reading.doubtful_decimals.items()
        }

    @property
    def notes(self) -> list[str]:
        """What else the reader noticed."""
        told = set(self.doubtful_decimals.values())
        return [note for note in self.table().notes if note not in told]

    @property
    def reading(self) -> ParsedTable | None:
        return None if isinstance(self._outcome, str) else self._outcome

    @property
    def problem(self) -> str:
        """What must be settled before the table can be used, if anything."""
        if isinstance(self._outcome, str):
            return self._outcome
        return self._outcome.doubt or ""

    def table(self) -> ParsedTable:
        """The reading, or an `InputError` that says why there is none."""
        if self.reading is None:
            raise InputError(self.problem)
        return self.reading

    @property
    def columns(self) -> ColumnChoices:
        """The label and the features: the user's, as long as the table still has them."""
        table = self.table().table
        if self._columns is None:
            self._columns = ColumnChoices(table)
        elif self._columns.table is not table:
            self._columns = self._columns.on(table)
        return self._columns

    def pick_label(self, label: str) -> None:
        self.columns.pick_label(label)

    def opened_in(self, scene: Scene) -> Scene:
        """The scene with this table as its data. An unclear label must be picked first."""
        if self.problem:
            raise InputError(self.problem)
        return self.columns.opened_in(scene)

    def _encodings(self) -> dict[str, str]:
        """The encodings that fit the file. Each title shows a line as that encoding reads it."""
        lines = header_lines(self._content)
        return {f"{ENCODINGS[name]}: {' '.join(lines[name].split())}": name for name in lines}

    @property
    def _outcome(self) -> ParsedTable | str:
        return self._memo("outcome", (), self._read)

    def _read(self) -> ParsedTable | str:
        try:
            reading = self._reader(**self.choices)
        except InputError as error:
            if self.is_workbook and not self.sheets:  # Another sheet may hold the table.
                with suppress(InputError):
                    self.sheets = workbook.read_sheet(self._content, None).names
            return str(error)
        self.sheets = reading.sheets
        return reading


def how_read(reading: ParsedTable) -> str:
    """Such as "UTF-8, semicolon separator, decimal point (1.5), column names in row 1"."""
    source = reading.table.source
    title, open_choices = _FORMATS[source.format]
    parts = [title] if title else []
    if source.encoding and "encoding" in open_choices:
        parts.append(ENCODINGS[source.encoding])
    if source.separator:
        parts.append(f"{SEPARATORS[source.separator].lower()} separator")
    if "decimal" in open_choices:
        parts.append(f"decimal {DECIMALS[reading.decimal].lower()}")
    if "header" in open_choices:
        row = reading.header_row
        parts.append(f"column names in row {row:,}" if row else "no column names")
    if reading.skipped_rows:
        parts.append(f"{words.counted(reading.skipped_rows, 'row')} skipped")
    return ", ".join(parts)
