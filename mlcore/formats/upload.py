"""A file on its way in: its bytes, the user's choices about it, and what they give."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from mlcore import words
from mlcore.data.tables import DECIMALS, ENCODINGS, SEPARATORS, ParsedTable, read, workbook
from mlcore.errors import InputError
from mlcore.formats.column_choices import ColumnChoices
from mlcore.memo import Memo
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
        self._columns: ColumnChoices | None = None
        self._memo = Memo()

    def choose(self, name: str, value: Any) -> None:
        """Overrule how the file is read. Another sheet is another table, and starts afresh."""
        if name == "sheet":
            self.choices, self._columns = dict.fromkeys(self.choices), None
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
        """The names of the columns, and the top of the table as it was written."""
        table = self.table().table
        return table.names, [[cell[:100] for cell in row] for row in table.text(slice(count))]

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
