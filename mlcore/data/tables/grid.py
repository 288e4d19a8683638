"""A sheet as text cells in Arrow columns, whichever kind of file it came from."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, zip_longest
from typing import Any, NoReturn, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from mlcore.arrays import Indices, Mask
from mlcore.errors import InputError
from mlcore.limits import MAX_COLUMNS, MAX_ROWS

Cells: TypeAlias = pa.StringArray
NumberedRow = tuple[int, Sequence[Any]]  # its number in the file, and its cells

TOP = 100  # Titles and the header are looked for in this many rows.
WIDEST = 2 * MAX_COLUMNS  # Empty columns do not count towards the limit.
_BATCH = 2_000
_FREE_PADDING = 2_000_000  # cells; past it, short rows would cost far more memory than they fill


@dataclass(frozen=True)
class Block:
    """Neighbouring rows, as they were split."""

    columns: list[Cells]
    rows: Indices  # each row's number in the file
    lengths: Indices  # how many cells each row had


@dataclass(frozen=True)
class Grid(Block):
    """All the rows that hold anything, padded to one width, with spaces trimmed off the cells."""

    def text(self, start: int, stop: int) -> list[list[str]]:
        """Some rows as lists."""
        columns = (cells[start:stop].to_pylist() for cells in self.columns)
        return [list(row) for row in zip(*columns, strict=True)]


def too_many(what: str, limit: int) -> NoReturn:
    raise InputError(f"The table has more than {limit:,} {what}, which is the limit. Save fewer.")


def blocks(
    rows: Iterable[NumberedRow], as_text: Callable[[Sequence[Any]], Cells] | None = None
) -> Iterator[Block]:
    """Gather rows a batch at a time, so that few cells are ever Python objects at once."""
    filled = (_narrowed(row) for row in rows if row[1].count("") < len(row[1]))
    while batch := list(islice(filled, _BATCH)):
        numbers, cells = zip(*batch, strict=True)
        columns = [
            as_text(column) if as_text else pa.array(column, pa.string())
            for column in zip_longest(*cells, fillvalue="")
        ]
        yield Block(columns, np.array(numbers), np.array([len(row) for row in cells]))


def _narrowed(row: NumberedRow) -> NumberedRow:
    number, cells = row
    if len(cells) <= WIDEST:
        return row
    if cells[WIDEST:].count("") < len(cells) - WIDEST:
        too_many("columns", MAX_COLUMNS)
    return number, cells[:WIDEST]


def join(source: Iterable[Block]) -> Grid:
    """Stack blocks into a grid, and stop at the first that passes the limit."""
    parts, count, cells, width, widest_row = [], 0, 0, 0, 0
    for part in map(_without_empty_rows, source):
        parts.append(part)
        count += len(part.rows)
        if count > MAX_ROWS + TOP:
            too_many("rows", MAX_ROWS)
        cells += int(part.lengths.sum())
        if part.lengths.max(initial=0) > width:
            width, widest_row = part.lengths.max(), part.rows[part.lengths.argmax()]
        if count * width > 4 * cells + _FREE_PADDING:
            raise InputError(
                f"Row {widest_row:,} has far more cells than most. Give all rows the same columns."
            )
    if not count:
        raise InputError("There is nothing in this table. Check that it was saved with its rows.")
    columns = []
    while any(part.columns for part in parts):  # Popping frees each piece once it is copied.
        pieces = [p.columns.pop(0) if p.columns else pa.repeat("", len(p.rows)) for p in parts]
        columns.append(_trimmed(pa.concat_arrays(pieces)))
    rows = np.concatenate([part.rows for part in parts])
    return Grid(columns, rows, np.concatenate([part.lengths for part in parts]))


def _without_empty_rows(block: Block) -> Block:
    keep = np.zeros(len(block.rows), dtype=bool)
    for cells in block.columns:
        keep |= is_filled(_trimmed(cells))
        if keep.all():
            return block
    columns = [cells.filter(keep) for cells in block.columns]
    return Block(columns, block.rows[keep], block.lengths[keep])


def _trimmed(cells: Cells) -> Cells:
    raw = codes(cells)
    plain = raw.view(np.int8).min(initial=127) > ord(" ")  # Bytes past ASCII are negative here.
    return cells if plain else pc.utf8_trim_whitespace(cells)


def offsets(cells: Cells) -> Indices:
    """Where each cell starts in the column's buffer, and where the last ends."""
    return np.frombuffer(cells.buffers()[1], np.int32, len(cells) + 1, 4 * cells.offset)


def codes(cells: Cells) -> NDArray[np.uint8]:
    """The bytes of all the cells, end to end, without a copy."""
    bounds = offsets(cells)
    return np.frombuffer(cells.buffers()[2] or b"", np.uint8)[bounds[0] : bounds[-1]]


def content(cells: Cells) -> bytes:
    """The same as bytes: the quick way to ask whether any cell holds some character."""
    return codes(cells).tobytes()


def is_filled(cells: Cells) -> Mask:
    bounds = offsets(cells)
    return bounds[1:] > bounds[:-1]


def matches(cells: Cells, pattern: str) -> Mask:
    """Which cells match a regular expression (in RE2's syntax) from end to end."""
    found = pc.match_substring_regex(cells, f"^(?:{pattern})$")
    return np.asarray(found.fill_null(False))
