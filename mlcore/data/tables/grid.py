"""A file's cells as text in Arrow columns.

Arrays go into Arrow as buffers and come out through DLPack, as its other ways import pandas.
"""

from collections.abc import Iterable
from typing import NamedTuple, NoReturn, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from mlcore.arrays import Indices
from mlcore.errors import InputError

Cells: TypeAlias = pa.StringArray

TOP = 100  # Titles and the header are looked for in this many rows.


class Grid(NamedTuple):
    """All the rows that hold anything, padded to one width, with spaces trimmed off the cells."""

    columns: list[Cells]
    rows: Indices  # each row's number in the file
    lengths: Indices  # how many cells each row had

    def row(self, at: int) -> list[str]:
        return [cells[at].as_py() for cells in self.columns]


def too_many(what: str, limit: int) -> NoReturn:
    raise InputError(f"The table has more than {limit:,} {what}, which is the limit. Save fewer.")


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


def trimmed(cells: Cells) -> Cells:
    plain = codes(cells).view(np.int8).min(initial=127) > ord(" ")  # Past ASCII is negative here.
    return cells if plain else pc.utf8_trim_whitespace(cells)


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


def with_codes(cells: Cells, raw: NDArray[np.uint8], valid: pa.Buffer | None = None) -> Cells:
    """Cells of the same lengths, with other bytes in them."""
    bounds = pa.py_buffer(offsets(cells) - offsets(cells)[0])
    return Cells.from_buffers(len(cells), bounds, pa.py_buffer(raw), valid)


def content(cells: Cells) -> bytes:
    """The same as bytes: the quick way to ask whether any cell holds some character."""
    return codes(cells).tobytes()
