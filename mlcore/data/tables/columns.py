"""Gives each column its name and, if it holds numbers, their decimal mark and unit."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

import numpy as np

from mlcore.data.spreadsheet import unguarded
from mlcore.data.tables.grid import Cells, cells_of, codes, content, levels, take
from mlcore.data.tables.layout import and_more
from mlcore.data.tables.numerals import DECIMALS, NUMBER, TWO_WAYS, UNGROUPED, WORD, Numerals
from mlcore.data.tables.table import NumberFormat, Table
from mlcore.errors import quoted
from mlcore.limits import MAX_CLASSES, MAX_NAME_LENGTH

UNNAMED = re.compile(r"column \d+")
_FIRST_COMBINING_BYTE = 0xCC  # In UTF-8, accents that stand apart from their letter start here.


@dataclass
class Findings:
    formats: dict[str, NumberFormat] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    marks: dict[str, str] = field(default_factory=dict)  # why a column's mark is open to choice
    doubts: list[str] = field(default_factory=list)  # those of them that must be settled


def distinct_names(header: Iterable[str]) -> list[str]:
    names: list[str] = []
    for place, cell in enumerate(cleaned(cells_of(header)).to_pylist(), start=1):
        name = base = " ".join(cell.split())[: MAX_NAME_LENGTH - 10] or f"column {place}"
        copy = 1
        while name in names:
            copy += 1
            name = f"{base} ({copy})"
        names.append(name)
    return names


def cleaned(cells: Cells) -> Cells:
    """With accents joined to their letters, and without the apostrophes that our downloads add."""
    raw = content(cells)
    if b"'" not in raw and (raw.isascii() or codes(cells).max() < _FIRST_COMBINING_BYTE):
        return cells
    places, texts = levels(cells)
    plain = (unicodedata.normalize("NFC", unguarded(text)) for text in texts.to_pylist())
    return take(cells_of(plain), places)


def holds_numbers(column: Numerals) -> bool:
    """True of measurements with typing errors, but not of levels such as 2, 4 and "more"."""
    numbers, strays = map(np.count_nonzero, (column.are(NUMBER), column.are(WORD)))
    if not strays or numbers <= strays or (numbers >= 9 * strays and not column.unit):
        return bool(numbers > strays)
    different = len(take(column.cells, np.flatnonzero(column.are(NUMBER))).unique())
    return bool(different > min(MAX_CLASSES, numbers / 2))


def find_formats(table: Table, columns: dict[str, Numerals], chosen: Mapping[str, str]) -> Findings:
    """A column's decimal mark is the chosen one, or its own cells', or else the other columns'."""
    columns = {name: column for name, column in columns.items() if holds_numbers(column)}
    separator, found = table.source.separator, Findings()
    # A sheet's true numbers say nothing about how its other columns were typed.
    shown = [mark for column in columns.values() for mark in column.marks if separator]
    ungrouped = separator != "," and any(each.are(UNGROUPED).any() for each in columns.values())
    for name, column in columns.items():
        own, two_ways = column.marks, column.are(TWO_WAYS)
        mark = max(DECIMALS, key=(own or shown).count)
        if two_ways.any() and len(own) != 1:
            at = int(two_ways.argmax())
            value = {each: column.take(np.array([at])).values(each)[0] for each in DECIMALS}
            sign = "." if abs(value["."]) < abs(value[","]) else ","  # the one in the cell
            doubt = f"{_cited(table, name, at)} could be {value['.']:g} or {value[',']:g}."
            if len(set(own or shown)) != 1:
                mark, sure = _likely_mark(column, sign, separator)
                is_open = ask = bool(own or shown) or not sure
            else:  # The other columns decide, unless they show that thousands are not grouped.
                is_open = sign != mark
                ask = is_open and ungrouped
            if is_open:
                found.marks[name] = doubt
            if ask and name not in chosen:
                found.doubts.append(f"{doubt} Choose the decimal mark.")
            elif is_open and name not in chosen:
                found.notes.append(f"{doubt} Judging by the other columns, it is {value[mark]:g}.")
        if len(own) > 1:
            rarer = _cited(table, name, min(map(column.only, own), key=np.count_nonzero).argmax())
            found.notes.append(f"A column has both decimal points and decimal commas: see {rarer}.")
            found.marks.setdefault(name, found.notes[-1])
        found.formats[name] = NumberFormat(chosen.get(name, mark), column.unit)
        found.notes += _notes(table, name, column)
    return found


def _likely_mark(column: Numerals, sign: str, separator: str | None) -> tuple[str, bool]:
    """The decimal mark when only cells like 1,234 have one, and whether that is safe to say."""
    if sign == "," and set(column.unit) & set("¥円元₩원"):  # There, a comma only ever groups.
        return ".", True
    if sign == ",":
        return "," if separator == ";" else ".", False
    # Where points group thousands, files have semicolons, and 987 stands beside 1.234.
    hundreds = (np.abs(column.values(".")[~column.are(TWO_WAYS)]) >= 100).any()
    return ".", separator == "," or (separator != ";" and not hundreds)


def _notes(table: Table, name: str, column: Numerals) -> Iterator[str]:
    if column.unit:
        yield f"{quoted(name)} is read without its unit, {column.unit}."
    may_overflow = "e" in column.shapes.lower()
    strays = column.strays(column.values(".")) if may_overflow else column.are(WORD)
    if len(rows := np.flatnonzero(strays)):
        yield stray_note(name, table.columns[name][rows[0]], table.rows[rows[0]], len(rows))


def stray_note(name: str, cell: object, row: int, count: int) -> str:
    return (
        f"{quoted(name)} holds numbers, but row {row:,} has {quoted(cell)}"
        f"{and_more(count)}. As a feature, such a cell counts as missing."
    )


def _cited(table: Table, name: str, at: int | np.intp) -> str:
    return f"{quoted(table.columns[name][at])} in row {table.rows[at]:,} of {quoted(name)}"
