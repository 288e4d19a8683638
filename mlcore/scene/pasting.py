"""Reads pasted text as cells, and decides which columns of the sample table they belong in."""

import csv
import io
from dataclasses import dataclass

from mlcore.data.spreadsheet import unguarded
from mlcore.errors import InputError, quoted
from mlcore.scene.sheet import Cells, is_number
from mlcore.scene.words import counted, listed


@dataclass(frozen=True)
class Pasted:
    rows: list[dict[int, str]]  # The text for each column of the table.
    left_out: str = ""  # A sentence, if anything was.


def read_pasted(text: str, header: Cells, column: int) -> Pasted:
    """Text pasted in `column` of a table with this header. No cell is dropped without a word."""
    rows = _split(text, len(header), in_last=column == len(header) - 1)
    width = max(map(len, rows), default=0)
    if not width:
        raise InputError("There is no text to paste.")
    top, left_out = rows[0], ""
    if columns := _named_columns(top, header):
        rows = rows[1:]
        _check_width(max(map(len, rows), default=0), top, "its heading names")
        if others := [quoted(name) for at, name in enumerate(top) if at not in columns]:
            left_out = f"Left out, as the table has no such column: {listed(others)}."
    else:
        start = 0 if width >= len(header) else column  # Whole rows go in whole, from any cell.
        _check_width(width, header[start:], "there is room for")
        columns = {at: start + at for at in range(width)}
        if len(rows) > 1 and _is_heading(top, header, start):
            rows, left_out = rows[1:], f"Left out as a heading: {quoted(', '.join(top))}."
    if not rows:
        raise InputError("That is only a heading. Copy the rows below it too.")
    placed = [{to: row[at] for at, to in columns.items() if at < len(row)} for row in rows]
    return Pasted(placed, left_out)


def _split(text: str, full_width: int, in_last: bool) -> list[list[str]]:
    from mlcore.data.tables.separators import find_separator  # Slow to import, and seldom needed.

    text = "\n".join(text.lstrip("\ufeff").splitlines()).strip("\n")
    separator = "\t" if "\t" in text else find_separator(text.encode(errors="replace"))
    rows = _cells(text, separator)
    if max(map(len, rows), default=0) < full_width and (
        in_last or all(is_number(line) for line in text.split("\n")[1:] or [text] if line)
    ):
        rows = _cells(text, "\t")  # The commas are decimal commas, or part of a class's name.
    if max(map(len, rows), default=0) == 1:
        return rows  # In a single column, a blank line is an empty cell, and keeps its place.
    return [row for row in rows if any(row)]


def _cells(text: str, separator: str) -> list[list[str]]:
    """The cells of each line, without columns on the right that are wholly empty."""
    lines = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    try:
        rows = [[unguarded(cell).strip() for cell in line] or [""] for line in lines]
    except csv.Error:
        raise InputError(
            f'Nothing was pasted: line {lines.line_num:,} has a stray quote (") or too long a cell.'
        ) from None
    width = max((at + 1 for row in rows for at, cell in enumerate(row) if cell), default=0)
    return [row[:width] for row in rows]


def _named_columns(top: list[str], header: Cells) -> dict[int, int]:
    """The table's column for each pasted one, if the top line names all of either."""
    theirs, ours = ([name.casefold() for name in names] for names in (top, header))
    columns = {theirs.index(name): to for to, name in enumerate(ours) if theirs.count(name) == 1}
    named = len(columns) > 1 and len(columns) in (len(top), len(header))
    return columns if named and not all(map(is_number, top)) else {}


def _is_heading(top: list[str], header: Cells, start: int) -> bool:
    """A heading has a word wherever a number belongs, while a row with a typo has just one."""
    over_numbers = top[: len(header) - 1 - start]
    if not over_numbers:
        return top[0].casefold() == header[-1].casefold()
    return all(cell[:1].isalpha() for cell in over_numbers)


def _check_width(width: int, names: Cells | list[str], limit: str) -> None:
    if width > len(names):
        raise InputError(
            f"Nothing was pasted: the text has {counted(width, 'column')}, but {limit} "
            f"{len(names)} ({listed([quoted(name) for name in names])}). "
            "Copy just those, or start with a line that names each column as the table does."
        )
