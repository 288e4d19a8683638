"""Splits text into cells. The csv module defines the result, and `regular` is its fast path."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import islice

from mlcore.data.tables.grid import TOP, Block, Grid, NumberedRow, blocks, join, too_many
from mlcore.data.tables.regular import regular_block
from mlcore.data.tables.separators import find_separator
from mlcore.errors import InputError
from mlcore.limits import MAX_COLUMNS, MAX_ROWS
from mlcore.progress import report

_MOST_LINES = 2**20  # a whole Excel sheet; empty lines count here
_LONGEST_LINE = 2**20
_PIECE = 2**21
_FOOT = 2_000  # The last bytes are a piece of their own, so that a footnote slows only them.
_DECLARED = re.compile(rb'"?sep=([\t;,| ])"?[;,]*\n', re.IGNORECASE)


def split(text: bytes, separator: str | None) -> tuple[Grid, str]:
    """The grid of cells in UTF-8 text with \\n line ends, and the separator between them."""
    if declared := _DECLARED.match(text):  # Excel's convention, on a first line of its own
        separator, text = separator or declared[1].decode(), text[declared.end() - 1 :]
    separator = separator or find_separator(text)
    return join(_blocks(text, separator)), separator


def _blocks(text: bytes, separator: str) -> Iterator[Block]:
    """The top rows, then a piece at a time: by the fast path wherever it will take one."""
    source = _Source(text, separator)
    top = list(islice(source.rows(len(text)), TOP))
    width = _aligned_width(top) if separator == "\t" else 0
    yield from blocks(_closed_up(row, width) for row in top)
    while (start := source.stream.tell()) < len(text):
        report(start / len(text))
        stop = text.rfind(b"\n", start, min(start + _PIECE, len(text) - _FOOT)) + 1
        block = regular_block(text[start:stop], separator, source.number) if stop else None
        if block and not 0 < width < len(block.columns):
            source.stream.seek(stop)
            source.advance(len(block.rows))
            yield block
        else:
            rows = source.rows(stop or start + _FOOT)
            yield from blocks(_closed_up(row, width) for row in rows)


class _Source:
    """Text that the csv module reads row by row, numbering them as a spreadsheet would."""

    def __init__(self, text: bytes, separator: str) -> None:
        self.stream, self.separator, self.number = io.BytesIO(text), separator, 1
        self._taken: list[str] = []

    def advance(self, rows: int) -> None:
        self.number += rows
        if self.number > _MOST_LINES + 1:
            too_many("rows", MAX_ROWS)

    def rows(self, stop: int) -> Iterator[NumberedRow]:
        """The rows that start before the byte `stop`, empty lines aside."""
        try:
            for cells in self._parse(self._lines(), strict=False):
                if len(self._taken) > 1:  # A stray quote must not swallow the rows below it.
                    next(self._parse(self._taken, strict=True))
                self._taken.clear()
                self.advance(1)
                if cells:
                    yield self.number - 1, cells
                if self.stream.tell() >= stop:
                    return
        except csv.Error as error:
            raise InputError(
                f'Row {self.number:,} has a quote (") that is never closed, or a very long cell. '
                "Mend that row, or choose another separator."
            ) from error

    def _lines(self) -> Iterator[str]:
        while raw := self.stream.readline(_LONGEST_LINE):
            if len(raw) == _LONGEST_LINE:
                too_many("columns", MAX_COLUMNS)
            line = raw.decode()
            if self.separator == " ":
                line = line.replace("\t", " ").strip(" \n") + "\n"
            self._taken.append(line)
            yield line

    def _parse(self, lines: Iterable[str], strict: bool) -> Iterator[list[str]]:
        return csv.reader(lines, delimiter=self.separator, skipinitialspace=True, strict=strict)


def _aligned_width(top: list[NumberedRow]) -> int:
    """The number of columns, if some row fills them all and has no spare tab; else 0."""
    width = max((len(cells) - cells.count("") for _, cells in top), default=0)
    return width if any(len(cells) == width and all(cells) for _, cells in top) else 0


def _closed_up(row: NumberedRow, width: int) -> NumberedRow:
    """People double a tab to line a column up. That shows as a full row with cells to spare."""
    number, cells = row
    if width and len(cells) > width == len(cells) - cells.count(""):
        return number, [cell for cell in cells if cell]
    return row
