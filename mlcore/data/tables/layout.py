"""Finds the table in a grid: its header and rows, without titles, units, totals or footnotes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median_high

import numpy as np

from mlcore.arrays import Indices
from mlcore.data.tables.grid import TOP, Cells, Grid, is_filled, too_many
from mlcore.data.tables.numerals import is_number, is_word
from mlcore.errors import InputError, quoted
from mlcore.limits import MAX_COLUMNS, MAX_ROWS

_LABEL_NAME = re.compile(
    r"(?i)(class|label|target|outcome|species|diagnosis|variety|survived|churn|response)(e?s)?"
    r"|(class|target) ?(label|name|class|variable)|klasse|classe|clase"
)
_UNITS = re.compile(r"[(\[].*[)\]]|[^A-Zxyz\d]{0,3}|°[CF]|[:-]+|units?", re.DOTALL)
_TOTAL = re.compile(r"(?i)((grand )?totals?|totale|sum|summe|gesamt|suma|razem|合計):?")
_AVERAGE = re.compile(r"(?i)(mean|average|median|mittelwert|平均):?")
_FOOT = 10  # Totals and footnotes are looked for in this many rows.


@dataclass(frozen=True)
class Table:
    """The cells of a table's body. A column that the header does not name has an empty name."""

    names: list[str]
    columns: list[Cells]
    rows: Indices  # each row's number in the file
    header: bool
    skipped: int
    notes: list[str]


class _Pattern:
    """What the table's rows are like, judged from the lower half of the top rows."""

    def __init__(self, top: list[list[str]], lengths: Indices) -> None:
        body = [row for row in top[len(top) // 2 :][-12:] if _filled(row) > 1] or top[-1:]
        self.rows = top
        self.filled = median_high(map(_filled, body))
        self.length = int(median_high(lengths[len(top) // 2 : len(top)]))
        self.numeric = [
            place
            for place, cells in enumerate(zip(*body, strict=True))
            if sum(map(is_number, cells)) > sum(map(is_word, cells))
        ]

    def numbers(self, row: list[str]) -> int:
        return sum(is_number(row[place]) for place in self.numeric)

    def words(self, row: list[str]) -> int:
        """How many of the cells that should hold a number hold a word."""
        return sum(is_word(row[place]) for place in self.numeric)

    def is_data(self, row: list[str]) -> bool:
        return _filled(row) >= self.filled and self.numbers(row) > self.words(row)

    def is_remark(self, row: list[str]) -> bool:
        """A title or footnote: words where the numbers go, or a lone word in a wide table."""
        lone = _filled(row) == 1 and self.filled > 2 and any(map(is_word, row))
        worded = lone or (self.words(row) > 0 and not self.numbers(row))
        return worded and not _recurring(row, [other for other in self.rows if other != row])

    def may_name(self, row: list[str]) -> bool:
        """Whether the row has words above most of the numbers, and is more than a lone title."""
        lone = _filled(row) == 1 and self.length > 1 and bool(row[0])
        wide = 2 * _filled(row) >= self.filled and not lone
        return wide and self.words(row) >= max(1, self.numbers(row))


def find_table(grid: Grid, header: bool | None) -> Table:
    """The table in the grid. If `header` is None, the top rows say whether it has one."""
    top = grid.text(0, TOP)
    pattern = _Pattern(top, grid.lengths)
    first, found = _first_row(top, grid.rows, pattern)
    header = found if header is None else header
    start = first + header
    if header and start < len(top) - 1 and _is_units(top[start], pattern):
        start += 1
    stop = _end(grid, start, pattern)
    if stop <= start:
        raise InputError("The table has a header but no rows. Check that it was saved whole.")
    if stop - start > MAX_ROWS:
        too_many("rows", MAX_ROWS)

    names = _header(top[first:], int(grid.lengths[first]), pattern) if header else []
    width = max([pattern.length, *(place + 1 for place, name in enumerate(names) if name)])
    names = (names + [""] * width)[:width]
    columns, rows = [cells[start:stop] for cells in grid.columns], grid.rows[start:stop]
    _check_no_overflow(columns[width:], rows, width)
    used = [place for place in range(width) if names[place] or is_filled(columns[place]).any()]
    if len(used) > MAX_COLUMNS:
        too_many("columns", MAX_COLUMNS)

    skipped = [*range(first), *range(first + header, start), *range(stop, len(grid.rows))]
    notes = [_skip_note(grid, skipped)] if skipped else []
    if len(short := rows[grid.lengths[start:stop] <= used[-1]]):
        notes.append(
            f"Row {short[0]:,}{and_more(len(short))} ended early. The last cells count as missing."
        )
    names, columns = [names[place] for place in used], [columns[place] for place in used]
    return Table(names, columns, rows, header, len(skipped), notes)


def names_a_label(name: str, names: Sequence[str]) -> bool:
    """Whether a column is called what labels are. Beside x, y is a coordinate."""
    if name.lower() == "y":
        return "x" not in map(str.lower, names)
    return bool(_LABEL_NAME.fullmatch(name.replace("_", " ")))


def _filled(row: list[str]) -> int:
    return len(row) - row.count("")


def _first_row(top: list[list[str]], rows: Indices, pattern: _Pattern) -> tuple[int, bool]:
    """Where the table starts, and whether that row is a header."""
    if not pattern.numeric:
        enough = pattern.filled - 1 if pattern.filled > 2 else pattern.filled
        first = next(at for at, row in enumerate(top) if _filled(row) >= enough)
        return first, 2 * _recurring(top[first], top[first + 1 :]) < _filled(top[first])

    def starts_data(at: int) -> bool:
        """A title may hold a number too, but then it is a comment or stands apart."""
        apart = rows[at + 1] > rows[at] + 1 and pattern.may_name(top[at + 1])
        comment = top[at][0] == "#" or top[at][0].startswith("# ")
        return pattern.is_data(top[at]) and not apart and not comment

    def merit(at: int) -> tuple[int, ...]:
        """Names fit the table, differ, do not recur and are no units. Then the last row wins."""
        row = top[at]
        fits = not any(row[pattern.length + (row[0] == "#") :])
        below_names = at - 1 in worded and rows[at - 1] + 1 == rows[at] and top[at - 1][0] != "#"
        units = below_names and not pattern.numbers(top[at - 1]) and _is_units(row, pattern)
        return fits, len(set(row) - {"", "#"}), -_recurring(row, top[data:]), not units, at

    data = next(filter(starts_data, range(len(top) - 1)), len(top) - 1)
    if _is_numbered_header(top[data], top[data + 1 :], pattern):
        return data, True
    if worded := [at for at in range(data) if pattern.may_name(top[at])]:
        return max(worded, key=merit), True
    return next((at for at in range(data) if not pattern.is_remark(top[at])), data), False


def _recurring(row: list[str], below: list[list[str]]) -> int:
    """How many of a row's words come again further down their column, as names seldom do."""
    return sum(
        is_word(cell) and any(other[place] == cell for other in below)
        for place, cell in enumerate(row)
    )


def _is_numbered_header(row: list[str], below: list[list[str]], pattern: _Pattern) -> bool:
    """A header such as 0, 1, 2, target, or one of years or wavelengths."""
    if not below or _recurring(row, below):
        return False
    if any(_LABEL_NAME.fullmatch(cell) for cell in row):
        return True
    places = [place for place in pattern.numeric if is_number(row[place])]
    if len(places) < 2 or not all(re.fullmatch("[0-9]{1,9}", row[place]) for place in places):
        return False
    steps = set(np.diff([int(row[place]) for place in places]).tolist())
    if len(steps) > 1 or min(steps) <= 0:
        return False
    # Data can count upwards too, so a short run must also be unlike the numbers below it.
    unlike = len(below) > 2 and all(
        len(other[place]) != len(row[place]) for other in below for place in places[:2]
    )
    return len(places) >= 6 or (unlike and len(places) >= 3) or pattern.words(row) > 0


def _is_units(row: list[str], pattern: _Pattern) -> bool:
    marks = all(cell in ("", "-") for cell in row) or pattern.is_remark(row)
    cells = [row[place] for place in pattern.numeric]
    return marks and any(cells) and all(map(_UNITS.fullmatch, cells))


def _header(rows: list[list[str]], length: int, pattern: _Pattern) -> list[str]:
    """The first row's names, each moved to stand over its own column."""
    row, *below = rows
    if row[0] == "#" and length == pattern.length + 1:  # numpy writes it as a comment.
        return row[1:]
    keys = [other[0] for other in below]
    keyed = len(set(keys)) == len(keys) and not any(
        re.search(r"^-?\d*[.,]\d+$", key) for key in keys
    )
    if length == pattern.length - 1 and keyed and any(other[length] for other in below):
        return ["", *row]  # R writes no name above its row names.
    return row


def _end(grid: Grid, start: int, pattern: _Pattern) -> int:
    """Where the body stops, short of any totals and footnotes."""
    stop = len(grid.rows)
    for row in reversed(grid.text(max(start + 1, stop - _FOOT), stop)):
        place, word = next((place, cell) for place, cell in enumerate(row) if cell)
        summary = _TOTAL.fullmatch(word) or (
            _AVERAGE.fullmatch(word) and (place in pattern.numeric or _filled(row) < pattern.filled)
        )
        total = summary and all(  # Unlike a sample, it has no word that a row above has.
            cells.index(cell, start).as_py() == stop - 1
            for cells, cell in zip(grid.columns, row, strict=True)
            if is_word(cell)
        )
        if not total and (_filled(row) == pattern.filled or not pattern.is_remark(row)):
            break
        stop -= 1
    return stop


def _check_no_overflow(beyond: list[Cells], rows: Indices, width: int) -> None:
    """A cell past the last column means that the cells before it may have slipped."""
    if beyond and (long := np.logical_or.reduce([is_filled(cells) for cells in beyond])).any():
        raise InputError(
            f"Row {rows[long][0]:,} has more cells than the table's {width:,} columns. "
            "Put quotes around a cell that holds the separator, or choose another separator."
        )


def _skip_note(grid: Grid, skipped: list[int]) -> str:
    text = " ".join(filter(None, grid.text(skipped[0], skipped[0] + 1)[0]))
    numbers = ", ".join(f"{grid.rows[at]}" for at in skipped[:10])
    if len(skipped) > 10:
        numbers += "…"
    return f"Left out as a title, units, total or footnote: row {numbers} ({quoted(text)})."


def and_more(count: int) -> str:
    """What follows the first of `count` examples in a message."""
    return f" and {count - 1:,} more" if count > 1 else ""
