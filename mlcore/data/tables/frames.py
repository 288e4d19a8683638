"""Gives each column of a table a name and a type: whole numbers, decimals or text."""

import re
import unicodedata
from collections.abc import Sequence
from typing import Any, TypedDict

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from mlcore.arrays import Vector
from mlcore.data.spreadsheet import unguarded
from mlcore.data.tables import numerals
from mlcore.data.tables.grid import Cells, codes, content, is_filled, matches, offsets
from mlcore.data.tables.layout import Table, and_more, names_a_label
from mlcore.data.tables.spellings import Spellings, spellings_of
from mlcore.errors import quoted
from mlcore.limits import MAX_NAME_LENGTH
from mlcore.progress import tracked

UNNAMED = re.compile(r"column \d+")
_FIRST_COMBINING_BYTE = 0xCC  # In UTF-8, accents that stand apart from their letter start here.
LARGEST_WHOLE = 2**53  # Past it, a float no longer tells neighbouring whole numbers apart.


class Origin(TypedDict, total=False):
    """What a frame's `attrs` remember of its file, for the steps that come after reading."""

    header: bool
    decimals: dict[str, str]  # the decimal mark of each column of numbers that stayed text
    stray_rows: dict[str, int]  # the file's row with such a column's first word
    spellings: dict[str, Spellings]  # of each number column that could be the label


def build_frame(
    table: Table, separator: str | None, chosen: str | None
) -> tuple[pd.DataFrame, str, tuple[str, ...], str | None]:
    """The frame, its decimal mark, notes for the user, and any doubt about that mark."""
    names = _distinct(table.names)
    integers, parsed = {}, {}
    for name, cells in tracked(list(zip(names, table.columns, strict=True))):
        if (whole := numerals.plain_integers(cells)) is not None:
            integers[name] = whole
        elif found := numerals.numbers_in(cells):
            parsed[name] = found
    proven = [mark for numbers in parsed.values() for mark in numbers.marks]
    decimal = chosen or max(numerals.DECIMALS, key=proven.count)
    origin = Origin(header=table.header, decimals={}, stray_rows={}, spellings={})
    columns, notes, doubt = {}, list(table.notes), None
    named = [name for name in names if names_a_label(name, names)]
    labels = named or (names[-1:] if len(parsed) + len(integers) == len(names) > 1 else [])
    for name, cells in zip(names, table.columns, strict=True):
        if name not in parsed:
            columns[name] = integers[name] if name in integers else _text(cells)
            continue
        numbers = parsed.pop(name)
        # A sheet's true numbers say nothing about how its other columns were typed.
        evidence = numbers.marks or set(proven if separator else ())
        mark = chosen or (min(evidence) if len(evidence) == 1 else None)
        if mark is None and numbers.two_ways.any():
            at = int(numbers.two_ways.argmax())
            mark, sure = _likely_mark(cells[at].as_py(), numbers, separator)
            decimal = decimal if proven else mark
            if evidence or not sure:
                doubt = doubt or _doubt(name, cells[at], table.rows[at], numbers, at)
        mark = mark or decimal
        is_label = name in labels and (
            (name in named and name.lower() != "y") or _is_classes(numbers.values[mark])
        )
        columns[name] = _number_column(name, cells, numbers, mark, origin, is_label)
        if numbers.strays.any():
            at = int(numbers.strays.argmax())
            origin["stray_rows"][name] = int(table.rows[at])
            notes.append(stray_note(name, cells[at], table.rows[at], numbers.strays.sum()))
        if numbers.unit:
            notes.append(f"{quoted(name)} is read without its unit, {numbers.unit}.")
        if len(numbers.marks) > 1:
            notes.append(f"{quoted(name)} has both decimal points and decimal commas.")
    frame = pd.DataFrame(columns, copy=False)
    frame.attrs.update(origin.items())
    return frame, decimal, tuple([doubt, *notes] if doubt else notes), doubt


def _number_column(
    name: str, cells: Cells, numbers: numerals.Numerals, mark: str, origin: Origin, is_label: bool
) -> Any:
    """Floats or integers; or text, if either would lose a stray word, some digits or a label."""
    values = numbers.values[mark]
    whole = _is_whole(values)
    spellings = spellings_of(cells, values)
    loses_label = is_label and spellings and spellings["rows"]
    if loses_label or numbers.strays.any() or (whole and _is_code(cells, values)):
        origin["decimals"][name] = mark
        return _text(cells)
    if spellings:
        origin["spellings"][name] = spellings
    return _integers(values) if whole else values


def _doubt(name: str, cell: object, row: int, numbers: numerals.Numerals, at: int) -> str:
    point, comma = (f"{values[at]:g}" for values in numbers.values.values())
    return (
        f"{quoted(cell)} in row {row:,} of {quoted(name)} could be {point} or {comma}. "
        "Choose the decimal mark."
    )


def stray_note(name: str, cell: object, row: int, count: int) -> str:
    return (
        f"{quoted(name)} holds numbers, but row {row:,} has {quoted(cell)}"
        f"{and_more(count)}. As a feature, such a cell counts as missing."
    )


def _likely_mark(cell: str, numbers: numerals.Numerals, separator: str | None) -> tuple[str, bool]:
    """The decimal mark when only cells like `cell` have one, and whether that is safe to say."""
    if "," in cell:
        return ("," if separator == ";" else "."), False
    # Where points group thousands, files have semicolons, and 987 stands beside 1.234.
    hundreds = (np.abs(numbers.values["."][~numbers.two_ways]) >= 100).any()
    return ".", separator == "," or (separator != ";" and not hundreds)


def _distinct(header: Sequence[str]) -> list[str]:
    names: list[str] = []
    for place, cell in enumerate(header, start=1):
        base = " ".join(_clean(cell).split())[: MAX_NAME_LENGTH - 10] or f"column {place}"
        name, copy = base, 1
        while name in names:
            copy += 1
            name = f"{base} ({copy})"
        names.append(name)
    return names


def _clean(cell: str) -> str:
    return unicodedata.normalize("NFC", unguarded(cell))


def _text(cells: Cells) -> Any:
    raw = content(cells)
    if b"'" in raw or (not raw.isascii() and codes(cells).max() >= _FIRST_COMBINING_BYTE):
        coded = cells.dictionary_encode()
        levels = [_clean(level) for level in coded.dictionary.to_pylist()]
        if levels != coded.dictionary.to_pylist():
            cells = pa.array(levels, pa.string()).take(coded.indices)
    filled = is_filled(cells)
    return (cells if filled.all() else pc.if_else(filled, cells, None)).to_pandas()


def _is_code(cells: Cells, values: Vector) -> bool:
    """Whether digits would be lost in a number: 007, or a very long id."""
    bounds = offsets(cells)
    lengths = np.diff(bounds)
    starts = np.minimum(bounds[:-1], bounds[-1] - 1) - bounds[0]  # The last cells may be empty.
    zero_first = codes(cells).take(starts.astype(np.intp)) == ord("0")
    suspects = zero_first & (lengths > 1)
    if lengths.max() > 15:
        suspects |= np.abs(values) >= LARGEST_WHOLE
    return bool(suspects.any() and matches(cells.filter(suspects), r"\d+").any())


def _is_whole(values: Vector) -> bool:
    return not any((np.floor(part) < part).any() for part in (values[:100], values))


def _is_classes(values: Vector) -> bool:
    """A few whole numbers that recur."""
    return _is_whole(values) and 2 <= len(np.unique(values[~np.isnan(values)])) <= len(values) / 2


def _integers(values: Vector) -> Any:
    if max(np.fmax.reduce(values), -np.fmin.reduce(values)) >= LARGEST_WHOLE:
        return values.copy()
    missing = np.isnan(values)
    if not missing.any():
        return values.astype(np.int64)
    return pd.arrays.IntegerArray(np.where(missing, 0, values).astype(np.int64), missing)
