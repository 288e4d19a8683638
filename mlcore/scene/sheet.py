"""The samples as cells of text, and the edit that a person's typing in them amounts to."""

import math
import re
import unicodedata
from collections.abc import Collection, Mapping, Sequence
from itertools import zip_longest

from mlcore.data.samples import Samples
from mlcore.errors import InputError, quoted
from mlcore.scene.edits import Rewrite, Row, rows_of
from mlcore.scene.words import listed

Cells = list[str]
Typed = Mapping[str, object]  # A column's number, as text, to what is now in it.


def read_number(text: str) -> float:
    """A number as people type it: `2.08`, `2,08`, `−2.08` or in full-width digits."""
    plain = unicodedata.normalize("NFKC", text).strip().replace("−", "-")
    if re.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}", plain):
        either = f"{plain.replace(',', '')} or {plain.replace(',', '.')}"
        raise InputError(f"{quoted(text)} could be {either}. Type one of those.")
    plain = plain.replace(",", ".")
    if not re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", plain):
        raise InputError(f"{quoted(text)} is not a number.")
    if not math.isfinite(value := float(plain)):
        raise InputError(f"{quoted(text)} is too large a number.")
    return value


class Sheet:
    """Frozen `cells`, and what the changes made to them so far have done to the samples.

    A row with a mistake is named in `faults`. Until it is mended, its sample keeps its last good
    values, and a new row waits. Waiting rows carry over from the sheet `before`.
    """

    def __init__(self, samples: Samples, before: "Sheet | None" = None) -> None:
        self.header = [*samples.names, samples.target]
        rows = rows_of(samples)
        drafts = before.drafts if before and before.header == self.header else []
        self.cells = [
            [*(repr(value).removesuffix(".0") for value in values), label] for values, label in rows
        ] + drafts
        self.faults: list[str] = []
        self.drafts: list[Cells] = []
        self._applied: list[Row | None] = [*rows, *[None] * len(drafts)]
        self._before = self._applied
        self._originals = rows
        self._added: list[Cells] = []
        self.update({}, [], [])

    def update(
        self, edited: Mapping[int, Typed], added: Sequence[Typed], deleted: Collection[int]
    ) -> Rewrite:
        """Take all the changes since the sheet was made, and return what is new among them."""
        gone, blank = set(deleted), [""] * len(self.header)
        new_cells = [self._typed(blank, typed) for typed in added]
        frozen = len(self.cells)
        last_good = self._applied[:frozen] + self._follow(new_cells)
        self.faults, self.drafts = [], []
        rows: list[Row | None] = []
        shown = 0
        for index, cells in enumerate([*self.cells, *new_cells]):
            shown += index not in gone
            if index in gone:
                rows.append(None)
            elif index < len(self._originals) and index not in edited:
                rows.append(self._originals[index])
            else:
                cells = self._typed(cells, edited.get(index, {})) if index < frozen else cells
                rows.append(self._row(cells, shown - 1, last_good[index]))
        pairs = enumerate(zip_longest(self._applied, rows))
        changes = tuple((index, old, new) for index, (old, new) in pairs if old != new)
        self._before, self._applied, self._added = self._applied, rows, new_cells
        return Rewrite(changes=changes)

    def refuse(self) -> None:
        """The last update's edit was not made, so the next must include it again."""
        self._applied = self._before

    def _follow(self, new_cells: list[Cells]) -> list[Row | None]:
        """The last good values of each added row. Deleting one shifts those after it."""
        known = self._applied[len(self.cells) :]
        if len(new_cells) >= len(self._added):
            return [*known, *[None] * len(new_cells)][: len(new_cells)]
        by_cells = dict(zip(map(tuple, self._added), known, strict=False))
        return [by_cells.get(tuple(cells)) for cells in new_cells]

    def _typed(self, cells: Cells, typed: Typed) -> Cells:
        texts = (typed.get(str(column), cell) for column, cell in enumerate(cells))
        return ["" if text is None else str(text).strip() for text in texts]

    def _row(self, cells: Cells, number: int, last_good: Row | None) -> Row | None:
        if not any(cells):
            return None
        if self._is_heading(cells):
            self.faults.append(f"Row {number} looks like a heading, so it is left out.")
            return None
        try:
            return self._parsed(cells)
        except InputError as error:
            meanwhile = "It keeps its last values" if last_good else "It is left out"
            self.faults.append(f"Row {number}{error} {meanwhile} until then.")
            if not last_good:
                self.drafts.append(cells)
            return last_good

    def _is_heading(self, cells: Cells) -> bool:
        """Pasted rows often bring theirs: a word in every cell, where a typo has only one."""
        words = [cell[:1].isalpha() for cell in cells]
        return all(words) and (len(cells) > 2 or cells[0].casefold() == self.header[0].casefold())

    def _parsed(self, cells: Cells) -> Row:
        values = []
        for name, cell in zip(self.header[:-1], cells, strict=False):
            try:
                values.append(read_number(cell) if cell else math.nan)
            except InputError as error:
                raise InputError(f", column {quoted(name)}: {error} Please mend it.") from None
        if missing := [
            quoted(name) for name, cell in zip(self.header, cells, strict=True) if not cell
        ]:
            raise InputError(f" still needs {listed(missing)}.")
        return tuple(values), cells[-1]
