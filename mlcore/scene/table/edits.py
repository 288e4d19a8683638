"""Everything a person can do in the sample table, as values."""

from collections.abc import Mapping

from pydantic import Field, NonNegativeInt

from mlcore.errors import InputError, quoted
from mlcore.scene.edits import editable_samples
from mlcore.scene.settings import Frozen
from mlcore.scene.table.pasting import read_pasted
from mlcore.scene.table.sheet import Cells, Changes, Draft, Sheet
from mlcore.words import counted, listed


class TableEdit(Frozen):
    """Each edit says what the table showed, so that it means the same to a restarted server."""

    table: tuple[str, ...]  # The kind of data, then the header.
    drafts: tuple[Draft, ...] = ()
    count: int = 0  # of rows
    rows: dict[int, Cells] = Field({})  # Those acted on, by place. The blank row is not named.

    def changes(self, sheet: Sheet) -> tuple[Changes, str]:
        """The rows' new cells, and what to tell the user."""
        return {}, ""


class RestoreDrafts(TableEdit):
    """Changes nothing. It only gives the server the drafts that the browser has kept."""


class DeleteRows(TableEdit):
    def changes(self, sheet: Sheet) -> tuple[Changes, str]:
        return dict.fromkeys(sheet.find(self.rows, self.count)), ""


class _TextInCell(TableEdit):
    column: NonNegativeInt
    text: str

    def target(self, sheet: Sheet) -> tuple[int, Cells]:
        """The row's number and cells. If it has gone meanwhile, it comes back at the end."""
        seen = next(iter(self.rows.values()), sheet.blank)
        if not self.column < len(seen) == len(sheet.header):
            raise InputError("The table has no such cell.")
        found = sheet.find(self.rows, self.count)
        return (found[0], sheet.cells(found[0])) if found else (len(sheet), seen)


class TypeCell(_TextInCell):
    def changes(self, sheet: Sheet) -> tuple[Changes, str]:
        row, cells = self.target(sheet)
        return {row: _overwritten(cells, {self.column: self.text.strip()})}, ""


class PasteCells(_TextInCell):
    def changes(self, sheet: Sheet) -> tuple[Changes, str]:
        first, _ = self.target(sheet)
        pasted = read_pasted(self.text, sheet.header, self.column, sheet.texts)
        rows = range(first, first + len(pasted.rows))
        changes = {
            row: _overwritten(sheet.cells(row), texts)
            for row, texts in zip(rows, pasted.rows, strict=True)
        }
        said = []
        if old := [row for row in rows if row < len(sheet)]:
            said.append(f"Pasted over {_named(old, sheet)}. Undo brings back the old values.")
        if added := sum(any(changes[row]) for row in rows if row >= len(sheet)):
            said.append(f"Added {counted(added, 'row')}.")
        classes = editable_samples(sheet.edited(changes)[0]).classes
        if new := [quoted(name) for name in classes if name and name not in sheet.samples.classes]:
            said.append(f"New {'classes' if len(new) > 1 else 'class'}: {listed(new)}.")
        return changes, " ".join([*said, *pasted.notes])


TABLE_EDITS: dict[str, type[TableEdit]] = {
    edit.__name__: edit for edit in (RestoreDrafts, DeleteRows, TypeCell, PasteCells)
}


def _named(rows: list[int], sheet: Sheet) -> str:
    """Rows that follow one another: by their numbers, if all have one."""
    if any(row not in sheet.numbers for row in rows):
        return counted(len(rows), "row")
    first, last = sheet.cited(rows[0]), sheet.cited(rows[-1])
    return f"rows {first} to {last}" if len(rows) > 1 else f"row {first}"


def _overwritten(cells: Cells, texts: Mapping[int, str]) -> Cells:
    return tuple(texts.get(column, cell) for column, cell in enumerate(cells))
