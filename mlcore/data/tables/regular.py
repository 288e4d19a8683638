"""The fast path for splitting text, in Arrow's compiled code, which works without the GIL.

It takes a piece only if every line is one row of one length, with no quote that Arrow and the
csv module would read differently. So the two agree on all that it accepts.
"""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from mlcore.arrays import Mask
from mlcore.data.tables.grid import WIDEST, Block, Cells

_SPACE, _NEWLINE = b" \n"
_ALL_TEXT = pyarrow.csv.ConvertOptions(
    column_types={f"f{place}": pa.string() for place in range(WIDEST)}, check_utf8=False
)


def regular_block(piece: bytes, separator: str, first_row: int) -> Block | None:
    """The rows in some whole lines, each with its line end; None unless they are regular."""
    mark, quotes = separator.encode(), b'"' in piece
    if separator == " ":
        squeezed = _single_spaced(piece)
        if quotes and squeezed != piece:
            return None
        piece = squeezed
    elif quotes and _has_spaced_quote(piece, mark):
        return None
    breaks = np.frombuffer(piece, np.uint8) == _NEWLINE
    lines = int(np.count_nonzero(breaks))
    width = piece.count(mark, 0, piece.find(b"\n")) + 1
    if width > WIDEST or lines * width > 2 * len(piece) or piece.startswith(b"\xef\xbb\xbf"):
        return None  # Arrow would fill empty lines with cells, and drop a byte order mark.
    columns = None if quotes else _cut(piece, separator, breaks, lines, width)
    if columns := columns or _parsed(piece, separator, lines):
        return Block(columns, first_row + np.arange(lines), np.full(lines, len(columns)))
    return None


def _cut(piece: bytes, separator: str, breaks: Mask, lines: int, width: int) -> list[Cells] | None:
    """Without quotes, every separator ends a cell. Finding them all at once beats a parser."""
    ends = np.flatnonzero(breaks | (np.frombuffer(piece, np.uint8) == ord(separator)))
    if len(ends) != lines * width or not breaks[ends[width - 1 :: width]].all():
        return None
    bounds = np.zeros(2 * len(ends) + 1, np.int32)  # of cells and separators, in turn
    bounds[1::2] = ends
    np.add(bounds[1::2], 1, bounds[2::2])
    texts = pa.StringArray.from_buffers(2 * len(ends), pa.py_buffer(bounds), pa.py_buffer(piece))
    places, firsts = (2 * np.arange(count, dtype=np.int32) for count in (width, lines))
    cells = pc.take(texts, (places[:, None] + firsts * width).ravel(), boundscheck=False)
    return [cells.slice(place * lines, lines) for place in range(width)]


def _parsed(piece: bytes, separator: str, lines: int) -> list[Cells] | None:
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(piece),
            pyarrow.csv.ReadOptions(
                autogenerate_column_names=True, use_threads=False, block_size=len(piece) + 1
            ),
            pyarrow.csv.ParseOptions(delimiter=separator, ignore_empty_lines=False),
            _ALL_TEXT,
        )
    except pa.ArrowInvalid:
        return None
    if len(table) != lines or "\n" in table.column(-1)[-1].as_py():
        return None  # A quoted cell runs over a line end.
    return [column.chunk(0) for column in table.columns]


def _has_spaced_quote(piece: bytes, mark: bytes) -> bool:
    """Whether a cell starts with spaces and then a quote, which Arrow would take as text."""
    codes = np.frombuffer(piece, np.uint8)
    if not ((codes[:-1] == _SPACE) & (codes[1:] == ord('"'))).any():
        return False
    return bool(re.search(rb'[\n%b] +"' % mark, b"\n" + piece))


def _single_spaced(piece: bytes) -> bytes:
    """One space for each run of spaces and tabs, and none at either end of a line."""
    codes = np.frombuffer(piece.replace(b"\t", b" "), np.uint8)
    space = codes == _SPACE
    spare = space & np.append(True, space[:-1] | (codes[:-1] == _NEWLINE))
    codes = codes[~spare] if spare.any() else codes
    spare = np.append((codes[:-1] == _SPACE) & (codes[1:] == _NEWLINE), False)
    return bytes(codes[~spare] if spare.any() else codes)
