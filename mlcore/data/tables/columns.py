"""Gives each column its name and, if it holds numbers, their decimal mark and unit."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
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
    """True of measurements with slips in them, but not of levels such as 2, 4 and "more"."""
    numbers, strays = map(np.count_nonzero, (column.are(NUMBER), column.are(WORD)))
    if not strays or numbers <= strays or (numbers >= 9 * strays and not column.unit):
        return bool(numbers > strays)
    different = len(take(column.cells, np.flatnonzero(column.are(NUMBER))).unique())
    return bool(different > min(MAX_CLASSES, numbers / 2))


def find_formats(table: Table, columns: dict[str, Numerals], chosen: Mapping[str, str]) -> Findings:
    """A column's decimal mark is the chosen one, or its own cells', or else the other columns'."""
    columns = {name: column for name, column in columns.items() if holds_numbers(column)}
    own = {name: column.marks for name, column in columns.items()}
    separator, found = table.source.separator, Findings()
    # A sheet's true numbers say nothing about how its other columns were typed.
    shown = [mark for marks in own.values() for mark in marks] if separator else []
    ungrouped = separator != "," and any(each.are(UNGROUPED).any() for each in columns.values())
    for name, column in columns.items():
        evidence, two_ways = set(own[name] or shown), column.are(TWO_WAYS)
        mark = max(DECIMALS, key=(own[name] or shown).count)
        if two_ways.any() and len(own[name]) != 1:
            at = int(two_ways.argmax())
            point, comma = (column.take(np.array([at])).values(each)[0] for each in DECIMALS)
            has_point = abs(point) < abs(comma)
            if len(evidence) == 1:  # Reading it as thousands needs a word, or else a question.
                remark = has_point == (mark == ",")
                ask = remark and ungrouped
            else:
                mark = "," if separator == ";" and not has_point else "."
                # Where points group thousands, files have semicolons, and 987 stands beside 1.234.
                hundreds = (np.abs(column.values(".")[~two_ways]) >= 100).any()
                sure = has_point and (separator == "," or (separator != ";" and not hundreds))
                remark = ask = bool(evidence) or not sure
            if remark:
                text = f"{_cited(table, name, at)} could be {point:g} or {comma:g}."
                found.marks[name] = text
                if name not in chosen and ask:
                    found.doubts.append(f"{text} Choose the decimal mark.")
                elif name not in chosen:
                    value = point if mark == "." else comma
                    found.notes.append(f"{text} It is read as {value:g}, as other columns suggest.")
        if len(own[name]) > 1:
            at = int(min(map(column.only, DECIMALS), key=np.count_nonzero).argmax())
            found.notes.append(
                f"{quoted(name)} has both decimal points and decimal commas: "
                f"see {_cited(table, name, at)}."
            )
            found.marks.setdefault(name, found.notes[-1])
        found.formats[name] = NumberFormat(chosen.get(name, mark), column.unit)
        if column.unit:
            found.notes.append(f"{quoted(name)} is read without its unit, {column.unit}.")
        may_overflow = "e" in column.shapes.lower()
        strays = column.strays(column.values(mark)) if may_overflow else column.are(WORD)
        if strays.any():
            at = int(strays.argmax())
            cell = table.columns[name][at]
            found.notes.append(stray_note(name, cell, table.rows[at], strays.sum()))
    return found


def stray_note(name: str, cell: object, row: int, count: int) -> str:
    return (
        f"{quoted(name)} holds numbers, but row {row:,} has {quoted(cell)}"
        f"{and_more(count)}. As a feature, such a cell counts as missing."
    )


def _cited(table: Table, name: str, at: int) -> str:
    return f"{quoted(table.columns[name][at])} in row {table.rows[at]:,} of {quoted(name)}"
