"""Reads pasted text as cells, and decides which columns of the sample table they belong in."""

from dataclasses import dataclass

from mlcore.data.spreadsheet import unguarded
from mlcore.errors import InputError, quoted
from mlcore.scene.table.sheet import Cells
from mlcore.typed_numbers import ambiguity, is_number
from mlcore.words import counted, listed


@dataclass(frozen=True)
class Pasted:
    rows: list[dict[int, str]]  # The text for each column of the table.
    notes: list[str]  # What was left out, or could have been read otherwise.


def read_pasted(text: str, header: Cells, column: int, texts: list[int]) -> Pasted:
    """Text pasted in `column` of a table with this header. No cell is dropped without a note.

    The columns `texts` hold ids or categories.
    """
    rows = _split(text, header, column)
    short = any(rows) and len(rows[0]) < len(header) - 1
    if column in texts and short and len(_named_columns(rows[0], header)) < 2:
        rows = _cells(text.strip("\r\n"), "\t")  # The commas or spaces are part of a name.
    if not any(rows):
        raise InputError("There is no text to paste.")
    if _names_a_column(rows, header, column):
        return _by_name(rows[0], rows[1:], header)
    return _by_position(rows, header, column, texts)


def _by_name(top: list[str], rows: list[list[str]], header: Cells) -> Pasted:
    if not rows:
        raise InputError("That is only a heading. Copy the rows below it too.")
    _check_width(max(map(len, rows)), top, "its heading names")
    columns, notes = _named_columns(top, header), []
    found = list(columns.values())
    if twice := [quoted(name) for to, name in enumerate(header) if found.count(to) > 1]:
        raise InputError(f"Nothing was pasted: the heading repeats {listed(twice)}.")
    others = [at for at in range(len(top)) if at not in columns]
    missing = [quoted(name) for to, name in enumerate(header[:-1]) if to not in found]
    if missing and (unknown := [quoted(top[at]) for at in others if top[at]]):
        raise InputError(
            f"Nothing was pasted: the heading has {listed(unknown)}, but not {listed(missing)}. "
            "Name each column as the table does, or copy the rows without their heading."
        )
    if not missing and len(header) - 1 not in found:
        # Numbers in front of the features, or a column with no name there, only count the rows.
        fitting = [at for at in others if at > max(columns) or (top[at] and _has_words(rows, at))]
        if len(fitting) == 1:
            columns[fitting[0]] = len(header) - 1
            notes.append(f"The classes are taken from {_column_name(top, fitting[0])}.")
    if left_out := [_column_name(top, at) for at in others if at not in columns]:
        notes.append(f"Left out, as the table has no such column: {listed(left_out)}.")
    placed = [{to: row[at] for at, to in columns.items() if at < len(row)} for row in rows]
    return Pasted(placed, notes)


def _by_position(rows: list[list[str]], header: Cells, column: int, texts: list[int]) -> Pasted:
    top, width, notes = rows[0], max(map(len, rows)), []
    start = 0 if width >= len(header) else column  # Whole rows go in whole, from any cell.
    _check_width(width, header[start:], "there is room for")
    features = len(header) - 1 - start  # from `start` on
    numbers = [cell for at, cell in enumerate(top[:features], start) if at not in texts]
    if len(rows) > 1 and _is_heading(numbers):
        rows = rows[1:]
        notes.append(f"Left out as a heading: {quoted(', '.join(top))}.")
    elif len(rows) > 1 and not top[0] and not texts and _is_heading(top[1:features]):
        raise InputError(
            "Nothing was pasted: the first column has no name, and may just count the rows. "
            "Copy the other columns without it."
        )
    elif width == 1 and features > 1 and all("," in row[0] and is_number(row[0]) for row in rows):
        one, two = top[0].replace(",", "."), top[0].replace(",", " and ")
        if len(rows) > 1:
            raise InputError(
                f"Nothing was pasted: {quoted(top[0])} could be one number ({one}) or two ({two}). "
                "Use a decimal point for one, or a semicolon between two."
            )
        if not ambiguity(top[0]):  # The cell's own message asks about that.
            notes.append(f"{quoted(top[0])} is read as one number, {one}.")
    return Pasted([dict(enumerate(row, start)) for row in rows], notes)


def _split(text: str, header: Cells, column: int) -> list[list[str]]:
    from mlcore.data.tables import delimited  # Slow to import, and seldom needed.

    text = "\n".join(text.lstrip("\ufeff").splitlines()).strip("\n")
    lines = text.split("\n")
    separator = "\t" if "\t" in text else delimited.find_separator(text.encode(errors="replace"))
    last = lines[-1].split()
    if separator != "\t" and len(last) >= len(header) and all(map(is_number, last[:-1])):
        separator = " "  # A line or two are too few for `find_separator` to tell.
    rows = _cells(text, separator)
    if 0 < max(map(len, rows), default=0) < len(header):
        named = len(_named_columns(rows[0], header))
        if column == len(header) - 1:
            one_column = named < 2  # The commas or spaces are part of a class's name.
        else:  # The commas are decimal commas.
            numbers = all(is_number(line) for line in lines[1:] or lines if line)
            one_column = numbers and (not named or len(rows[0]) == 1)
        if one_column:
            rows = _cells(text, "\t")
    if max(map(len, rows), default=0) == 1:
        return rows  # In a single column, a blank line is an empty cell, and keeps its place.
    return [row for row in rows if any(row)]


def _cells(text: str, separator: str) -> list[list[str]]:
    """The cells of each line, without columns on the right that are wholly empty."""
    from mlcore.data.tables import delimited

    if not text.replace(separator, "").replace('"', "").strip():
        return []
    try:
        grid = delimited.split(text.encode(errors="replace"), separator)[0]
    except InputError as error:
        raise InputError(f"Nothing was pasted. {error}") from None
    rows = [[""] for _ in range(grid.rows[-1])]
    for at, number in enumerate(grid.rows):
        rows[number - 1] = [unguarded(cell).strip() for cell in grid.row(at)[: grid.lengths[at]]]
    width = max((at + 1 for row in rows for at, cell in enumerate(row) if cell), default=0)
    return [row[:width] for row in rows]


def _named_columns(top: list[str], header: Cells) -> dict[int, int]:
    """The table's column for each cell that names one. Capitals count only between equal names."""
    exact = {name: to for to, name in enumerate(header)}
    ours = {name.casefold(): to for name, to in exact.items()} | exact
    names = (name if name in ours else name.casefold() for name in top)
    return {at: ours[name] for at, name in enumerate(names) if name in ours}


def _names_a_column(rows: list[list[str]], header: Cells, column: int) -> bool:
    """Is the top line a heading with a name of ours, and not a row whose class is called "x"?"""
    top, last = rows[0], len(header) - 1
    columns = _named_columns(top, header)
    names = sum(not is_number(top[at]) for at in columns)
    if names != 1:
        return names > 1
    if len(top) > 1:
        return not any(is_number(cell) for at, cell in enumerate(top) if at not in columns)
    if column == last and columns[0] != last and _has_words(rows[1:], 0):
        return False  # It is a column of classes, and the first happens to be a feature's name.
    return len(rows) > 1


def _is_heading(over_numbers: list[str]) -> bool:
    """A heading has a word wherever a number belongs, while a row with a typo has just one."""
    return bool(over_numbers) and all(cell[:1].isalpha() for cell in over_numbers)


def _has_words(rows: list[list[str]], at: int) -> bool:
    return any(at < len(row) and row[at] and not is_number(row[at]) for row in rows)


def _column_name(top: list[str], at: int) -> str:
    return quoted(top[at]) if top[at] else f"column {at + 1}"


def _check_width(width: int, names: Cells | list[str], limit: str) -> None:
    if width > len(names):
        raise InputError(
            f"Nothing was pasted: the text has {counted(width, 'column')}, but {limit} "
            f"{len(names)} ({listed([quoted(name) for name in names])}). "
            "Copy just those, or start with a line that names each column as the table does."
        )
