"""A file's cells as text in Arrow columns.

`pa.array` and `to_numpy` import pandas, which costs 30 MB. These functions do without them.
"""

from collections.abc import Iterable
from typing import NamedTuple, TypeAlias

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from mlcore.arrays import Indices
from mlcore.errors import InputError
from mlcore.limits import MAX_CELLS, MAX_COLUMNS, MAX_ROWS, MAX_UNPACKED_BYTES

Cells: TypeAlias = pa.StringArray

TOP = 100  # Titles and the header are looked for in this many rows.
_MOST = {
    "rows": MAX_ROWS,
    "columns": MAX_COLUMNS,
    "cells": MAX_CELLS,
    "characters": MAX_UNPACKED_BYTES,
}


class Grid(NamedTuple):
    """All the rows that hold anything, padded to one width, with spaces trimmed off the cells."""

    columns: list[Cells]
    rows: Indices  # each row's number in the file
    lengths: Indices  # how many cells each row had

    def row(self, at: int) -> list[str]:
        return [cells[at].as_py() for cells in self.columns]


def check_size(**counts: int) -> None:
    for what, count in counts.items():
        if count > (limit := _MOST[what]):
            raise InputError(
                f"The table has more than {limit:,} {what}, which is the limit. Save fewer."
            )


def cells_of(texts: Iterable[str]) -> Cells:
    encoded = [text.encode(errors="replace") for text in texts]
    bounds = np.cumsum([0, *map(len, encoded)], dtype=np.int32)
    return Cells.from_buffers(len(encoded), pa.py_buffer(bounds), pa.py_buffer(b"".join(encoded)))


def take(cells: Cells, rows: Indices) -> Cells:
    """Some rows' cells: without a copy, if they follow one another."""
    if len(rows) and rows[-1] - rows[0] == len(rows) - 1 and (rows[1:] > rows[:-1]).all():
        return cells.slice(rows[0], len(rows))
    places = pa.py_buffer(np.ascontiguousarray(rows, np.int64))
    return cells.take(pa.Array.from_buffers(pa.int64(), len(rows), [None, places]))


def levels(cells: Cells) -> tuple[Indices, Cells]:
    """Each cell's place among the different texts, and those texts."""
    coded = cells.dictionary_encode()
    return np.from_dlpack(coded.indices).astype(np.intp), coded.dictionary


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
