"""Finds the table in a grid: its header and rows, without titles, totals, footnotes or asides."""

import re
from dataclasses import dataclass, field

import numpy as np

from mlcore.arrays import Indices
from mlcore.data.label_names import Hint, hint_of
from mlcore.data.tables.asides import AVERAGE, TOTAL, side_columns
from mlcore.data.tables.grid import TOP, Grid, levels, take
from mlcore.data.tables.numerals import NUMBER, WORD, Numerals
from mlcore.errors import InputError

_UNITS = re.compile(r"[(\[].*[)\]]|[^A-Zxyz\d]{0,3}|°[CF]|[:-]+|units?", re.DOTALL)
_FOOT = 20  # Totals and footnotes are looked for in this many rows.


@dataclass
class Layout:
    """Where the table is in a grid, and what the file's format declares about its columns."""

    names: dict[int, str]  # for each column's place; empty if the file gives it none
    body: Indices  # the places of its rows
    header: bool = True
    header_row: int | None = None  # its number in the file
    label: int | None = None
    categorical: list[int] = field(default_factory=list)
    no_features: list[int] = field(default_factory=list)
    skipped: list[int] = field(default_factory=list)  # the places of titles, totals and the like
    aside: list[int] = field(default_factory=list)  # those of the columns beside the table


def and_more(count: int) -> str:
    """What follows the first of `count` examples in a message."""
    return f" and {count - 1:,} more" if count > 1 else ""


class _Rows:
    """How each row compares with its columns. Matrices have a line for each column."""

    def __init__(self, grid: Grid, columns: list[Numerals]) -> None:
        kinds = np.array([column.kinds for column in columns])
        self.aside = side_columns(columns[: int(np.median(grid.lengths))])
        kinds[self.aside] = 0
        self.grid, self.columns, self.places = grid, columns, np.flatnonzero(kinds.any(axis=0))
        kinds = kinds if len(self.places) == len(grid.rows) else kinds[:, self.places]
        self.is_filled, number, word = kinds > 0, kinds & NUMBER > 0, kinds & WORD > 0
        self.in_file, self.lengths = grid.rows[self.places], grid.lengths[self.places]
        self.filled = self.is_filled.sum(axis=0)
        body = np.flatnonzero(self.filled >= min(2, self.filled.max()))
        body = body[min(len(body) // 2, TOP) :]  # surely below any titles
        self.usual_filled, self.usual_length = (
            int(np.sort(each[body])[len(body) // 2]) for each in (self.filled, self.lengths)
        )
        self.numeric = np.flatnonzero(number.sum(axis=1) > word[:, body[0] :].sum(axis=1))
        # For each row: its numbers, the words that stand where numbers go, and all its words.
        self.numbers, self.strays = number[self.numeric].sum(axis=0), word[self.numeric].sum(axis=0)
        self.words = word.sum(axis=0)
        # Its words that come again in their column, and those that do not, though the others do.
        self.recurring, self.odd = np.zeros((2, len(self.places)), int)
        for place, rows in enumerate(map(np.flatnonzero, word)):
            codes = levels(take(grid.columns[place], self.places[rows]))[0]
            again = np.bincount(codes)[codes] > 1
            self.recurring[rows] += again
            self.odd[rows] += ~again & (place in self.numeric or 2 * again.sum() >= len(rows) - 2)
        # Whether more empty rows come before it than before most.
        steps = np.diff(self.in_file, prepend=self.in_file[0] - 1)
        self.apart = steps > np.sort(steps)[(len(steps) - 1) // 2]

    def cells(self, at: int) -> list[str]:
        row = self.grid.row(self.places[at])
        return [cell if self.is_filled[place, at] else "" for place, cell in enumerate(row)]

    def is_wordy(self, at: int) -> bool:
        """It has words, but no number and no word that another row has."""
        return bool(self.words[at] and not self.numbers[at] and not self.recurring[at])

    def may_name(self, at: int) -> bool:
        """It has words above most of the numbers, and is more than a lone title."""
        lone = self.filled[at] == 1 and self.usual_length > 1 and self.is_filled[0, at]
        if lone or 2 * self.filled[at] < self.usual_filled:
            return False
        if not len(self.numeric):
            return bool(2 * self.recurring[at] < self.filled[at])
        return bool(self.strays[at] >= max(1, self.numbers[at])) and not self._has_level(at)

    def _has_level(self, at: int) -> bool:
        """Its word among numbers, as in 2, 4, "more", is also in rows that are no copies of it."""
        if self.recurring[at] < self.words[at]:
            return False
        cells = self.cells(at)
        others = (row for row in map(self.cells, np.flatnonzero(self.strays)[:20]) if row != cells)
        return any(row[place] == cells[place] != "" for row in others for place in self.numeric)

    def is_unlike_data(self, at: int) -> bool:
        """Most of its cells, dashes aside, are unlike the others in their column."""
        said = self.filled[at] - self.cells(at).count("-")
        return not said or (self.is_wordy(at) and bool(2 * self.odd[at] > said))


def find_table(grid: Grid, columns: list[Numerals], header: bool | int | None) -> Layout:
    """`header` is whether the table has one, or its row's number, or None to find out."""
    rows = _Rows(grid, columns)
    if header is None or isinstance(header, bool):
        first, found = _first_row(rows)
        has_header = found if header is None else header
    elif header in rows.in_file:
        first, has_header = rows.in_file.tolist().index(header), True
    else:
        raise InputError(f"Row {header:,} is empty or past the end. Choose another header row.")
    start = first + has_header
    while has_header and start < len(rows.places) - 1 and _continues_header(rows, first, start):
        start += 1
    body = np.arange(start, _end(rows, start))
    names = _names(rows, first, start, chosen=type(header) is int) if has_header else []
    if has_header:  # Files that were joined end to end repeat it.
        alike = body[rows.recurring[body] == rows.words[first]] if rows.strays[first] else body[:0]
        alike = alike[rows.numbers[alike] == rows.numbers[first]][:TOP]
        body = body[~np.isin(body, [at for at in alike if rows.cells(at) == rows.cells(first)])]

    width = max([rows.usual_length, *(place + 1 for place, name in enumerate(names) if name)])
    if len(long := body[rows.is_filled[width:, body].any(axis=0)]):
        raise InputError(
            f"Row {rows.in_file[long[0]]:,} has more cells than the table's {width:,} columns. "
            "Put quotes around a cell that holds the separator, or choose another separator."
        )
    names += [""] * width
    used = {at: names[at] for at in range(width) if names[at] or rows.is_filled[at, body].any()}
    skipped = np.delete(rows.places, np.append(body, first) if has_header else body).tolist()
    header_row = int(rows.in_file[first]) if has_header else None
    return Layout(
        used, rows.places[body], has_header, header_row, skipped=skipped, aside=rows.aside
    )


def _first_row(rows: _Rows) -> tuple[int, bool]:
    """Where the table starts, and whether that row is a header."""
    last = min(TOP, len(rows.places)) - 1

    def is_comment(at: int) -> bool:
        return rows.cells(at)[0].partition(" ")[0] == "#"

    def is_data(at: int) -> bool:
        """A title may hold a number too, but then it is a comment or stands apart."""
        if not len(rows.numeric):
            return bool(rows.filled[at] >= rows.usual_filled - (rows.usual_filled > 2))
        full = rows.filled[at] >= rows.usual_filled and rows.numbers[at] > rows.strays[at]
        return full and not is_comment(at) and not (rows.apart[at + 1] and rows.may_name(at + 1))

    def merit(at: int) -> tuple[int, ...]:
        """Names fit the table, differ, and are no units or data. Then the last row wins."""
        cells = rows.cells(at)
        fits = not any(cells[rows.usual_length + (cells[0] == "#") :])
        units = all(_UNITS.fullmatch(cells[place]) for place in rows.numeric)
        above = [
            other for other in named if other < at and not rows.apart[other + 1 : at + 1].any()
        ]
        below = any(not rows.numbers[other] and not is_comment(other) for other in above)
        sample = rows.strays[at] < rows.filled[at] and not rows.is_unlike_data(at)
        return (
            fits,
            min(len(set(cells) - {"", "#"}), rows.words[at]),
            not (below and (units or sample)),
            at,
        )

    data = next(filter(is_data, range(last)), last)
    named = [at for at in range(data + (not len(rows.numeric))) if rows.may_name(at)]
    if _is_numbered_header(rows, data) and not (named and _fills_gaps(rows, named[-1], data)):
        return data, True
    if named:
        return max(named, key=merit), True
    titles = (rows.is_wordy(at) and (rows.strays[at] or rows.filled[at] == 1) for at in range(data))
    return next((at for at, title in enumerate(titles) if not title), data), False


def _is_numbered_header(rows: _Rows, at: int) -> bool:
    """A header such as 0, 1, 2, target, or one of years or wavelengths."""
    if at == len(rows.places) - 1 or rows.recurring[at]:
        return False
    cells = rows.cells(at)
    places = [place for place in rows.numeric if re.fullmatch("[0-9]{1,9}", cells[place])]
    steps = set(np.diff([int(cells[place]) for place in places]).tolist())
    labelled = any(hint_of(cell, cells) >= Hint.CLASS for cell in cells)
    if len(places) < rows.numbers[at] or len(steps) != 1 or min(steps) <= 0:
        return rows.numbers[at] > 0 and labelled
    # Data can count upwards too, so a short run must also be unlike the numbers below it.
    below = [rows.cells(other) for other in range(at + 1, min(TOP, len(rows.places)))]
    unlike = len(below) > 2 and all(len(r[p]) != len(cells[p]) for r in below for p in places[:2])
    return len(places) >= 6 or (unlike and len(places) >= 3) or labelled or rows.strays[at] > 0


def _fills_gaps(rows: _Rows, upper: int, lower: int) -> bool:
    """Under merged cells, a row names the columns that have no name, and has gaps of its own."""
    above, below = rows.is_filled[:, upper], rows.is_filled[:, lower]
    spanned = (~above & below)[above.argmax() :].any() and (above & ~below).any()
    return bool(spanned and lower == upper + 1 and not rows.recurring[lower])


def _continues_header(rows: _Rows, first: int, at: int) -> bool:
    """Whether a row holds more names, or units."""
    cells = [rows.cells(at)[place] for place in rows.numeric]
    years = sum(bool(re.fullmatch(r"(19|20)\d\d", cell)) for cell in cells)
    if _fills_gaps(rows, first, at) and years == rows.numbers[at]:
        return True
    bracketed = all(cell[:1] in "([" for cell in cells) and rows.is_wordy(at)
    return any(cells) and (bracketed or rows.is_unlike_data(at))


def _names(rows: _Rows, first: int, start: int, chosen: bool) -> list[str]:
    """The header's names, each moved to stand over its own column."""
    names, length = rows.cells(first), rows.lengths[first]
    if names[0] == "#" and length == rows.usual_length + 1:  # numpy writes it as a comment.
        return names[1:]
    if length == rows.usual_length - 1 and rows.is_filled[length, start:].any():
        keys = take(rows.grid.columns[0], rows.places[start:]).to_pylist()
        if len(set(keys)) == len(keys) and not re.search(r"(?m)^-?\d*[.,]\d+$", "\n".join(keys)):
            return ["", *names]  # R writes no name above its row names.
    if start > first + 1 and not chosen:
        lower = rows.cells(first + 1)
        gaps = [not name and bool(other) for name, other in zip(names, lower, strict=True)]
        merged = [gap or after for gap, after in zip(gaps, [*gaps[1:], False], strict=True)]
        names = [lower[at] or name if merged[at] else name for at, name in enumerate(names)]
    if first and rows.filled[first - 1] > 1 and not (rows.apart[first] or rows.numbers[first - 1]):
        upper = rows.cells(first - 1)
        names = [name or upper[at] for at, name in enumerate(names[:length])]
    return names


def _end(rows: _Rows, start: int) -> int:
    """Where the body stops, short of any totals and footnotes."""
    stop = len(rows.places)
    for at in range(stop - 1, max(start, stop - _FOOT), -1):
        place, cell = next((place, cell) for place, cell in enumerate(rows.cells(at)) if cell)
        sparse = rows.filled[at] < rows.usual_filled
        summary = AVERAGE.fullmatch(cell) and (sparse or place in rows.numeric)
        remark = sparse and rows.apart[at] and rows.strays[at] > rows.numbers[at]
        among_data = not sparse and stop > at + 1 and place not in rows.numeric
        total = TOTAL.fullmatch(cell) and not (among_data and not _has_sum(rows, start, at))
        if remark or ((summary or total) and not rows.recurring[at]):
            stop = at
        elif not (sparse and rows.is_wordy(at)):
            break
        elif rows.strays[at] or rows.apart[at] or _is_prose(rows, cell, place, slice(start, at)):
            stop = at  # A lone id or name is none of these: it is a row with blanks.
        elif stop == at + 1 < len(rows.places) and rows.lengths[at] == 1:
            stop = at  # the heading of the footnotes
    return stop


def _has_sum(rows: _Rows, start: int, at: int) -> bool:
    """Whether a row has the sum of some column above it."""
    columns = (rows.columns[place].take(rows.places[start : at + 1]) for place in rows.numeric)
    values = (column.values(min(column.marks, default=".")) for column in columns)
    return any(np.isclose(np.nansum(each[:-1]), each[-1], rtol=0.01) for each in values)


def _is_prose(rows: _Rows, cell: str, place: int, above: slice) -> bool:
    """Whether a cell reads as a remark does, and unlike the cells above it."""
    places = rows.places[above][rows.filled[above] > 1]
    others = take(rows.grid.columns[place], places).to_pylist()
    marked = re.compile(r"^\W|[:：]|\w\w\w\w\.$").search
    longer = cell.count(" ") > 1 + max((other.count(" ") for other in others), default=0)
    return longer or bool(marked(cell) and not any(map(marked, others)))
