"""A file's cells as text in Arrow columns.

Arrays go into Arrow as buffers and come out through DLPack, as its other ways import pandas.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple, NoReturn, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mlcore.arrays import Indices
from mlcore.errors import InputError
from mlcore.limits import MAX_COLUMNS, MAX_ROWS

Cells: TypeAlias = pa.StringArray
Row = tuple[int, Sequence[str]]  # its number in the file, and its cells

TOP = 100  # Titles and the header are looked for in this many rows.
_WIDEST = 2 * MAX_COLUMNS  # Empty columns do not count towards the limit.
_BLANK = re.compile(r"[\s\0\x1a]*")


class Grid(NamedTuple):
    """All the rows that hold anything, padded to one width, with spaces trimmed off the cells."""

    columns: list[Cells]
    rows: Indices  # each row's number in the file
    lengths: Indices  # how many cells each row had

    def row(self, at: int) -> list[str]:
        return [cells[at].as_py() for cells in self.columns]


def too_many(what: str, limit: int) -> NoReturn:
    raise InputError(f"The table has more than {limit:,} {what}, which is the limit. Save fewer.")


def gather(rows: Iterable[Row]) -> Grid:
    """Rows become columns a batch at a time, so that few cells are ever Python objects at once."""
    source, batches = _joined(rows), []
    numbers, lengths = np.empty((2, 0), np.intp)
    while batch := list(islice(source, 2_000)):
        where, counts, texts = zip(*batch, strict=True)
        numbers, lengths = np.append(numbers, where), np.append(lengths, counts)
        if len(numbers) > MAX_ROWS + TOP:
            too_many("rows", MAX_ROWS)
        if len(lengths) * lengths.max() > 4 * lengths.sum() + 2_000_000:  # Padding takes memory.
            raise InputError(
                f"Row {numbers[lengths.argmax()]:,} has far more cells than most. "
                "Give all rows the same columns."
            )
        batches.append(_columns(texts, np.array(counts)))
    if not batches:
        raise InputError("There is nothing in this table. Check that it was saved with its rows.")
    columns = [
        pa.concat_arrays([batch[min(place, len(batch) - 1)] for batch in batches])
        for place in range(lengths.max())
    ]
    return Grid(columns, numbers, lengths)


def _joined(rows: Iterable[Row]) -> Iterator[tuple[int, int, str]]:
    """Each filled row's number, its length, and its cells with a NUL between them."""
    for number, cells in rows:
        if len(cells) > _WIDEST and any(cells[_WIDEST:]):
            too_many("columns", MAX_COLUMNS)
        cells = cells[:_WIDEST] if len(cells) > _WIDEST else cells
        text = "\0".join(cells)
        if text.count("\0") >= len(cells):  # Fixed-width exports pad their text with it.
            text = "\0".join(cell.replace("\0", "") for cell in cells)
        if not _BLANK.fullmatch(text):
            yield number, len(cells), text


def _columns(texts: Sequence[str], lengths: Indices) -> list[Cells]:
    """The columns of some joined rows, and then an empty one."""
    text = "\0".join([*texts, ""])
    cells = pc.split_pattern(cells_of([text]), "\0").values
    if " " in text or not text.replace("\0", "").isprintable():
        cells = pc.utf8_trim_whitespace(cells)
    places, starts = np.arange(lengths.max() + 1)[:, None], lengths.cumsum() - lengths
    return [take(cells, at) for at in np.where(places < lengths, starts + places, len(cells) - 1)]


def cells_of(texts: Iterable[str]) -> Cells:
    encoded = [text.encode(errors="replace") for text in texts]
    bounds = np.cumsum([0, *map(len, encoded)], dtype=np.int32)
    return Cells.from_buffers(len(encoded), pa.py_buffer(bounds), pa.py_buffer(b"".join(encoded)))


def take(cells: Cells, rows: Indices) -> Cells:
    places = pa.py_buffer(np.ascontiguousarray(rows, np.int64))
    return cells.take(pa.Array.from_buffers(pa.int64(), len(rows), [None, places]))


def levels(cells: Cells) -> tuple[Indices, Cells]:
    """Each cell's place among the different texts, and those texts."""
    coded = cells.dictionary_encode()
    return np.from_dlpack(coded.indices).astype(np.intp), coded.dictionary


def offsets(cells: Cells) -> Indices:
    """Where each cell starts in the column's buffer, and where the last ends."""
    return np.frombuffer(cells.buffers()[1], np.int32, len(cells) + 1, 4 * cells.offset)


def content(cells: Cells) -> bytes:
    """The bytes of all the cells, end to end: the quick way to look for a character in them."""
    bounds = offsets(cells)
    return bytes(memoryview(cells.buffers()[2] or b"")[bounds[0] : bounds[-1]])
