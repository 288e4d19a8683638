"""From a file to a table, with a record of every choice made on the way."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from mlcore.data.tables.columns import cleaned, distinct_names, find_formats
from mlcore.data.tables.decoding import ENCODINGS
from mlcore.data.tables.delimited import SEPARATORS
from mlcore.data.tables.grid import Grid, check_size, take
from mlcore.data.tables.layout import Layout, and_more, find_table
from mlcore.data.tables.numerals import DECIMALS, TWO_WAYS, Numerals, scan
from mlcore.data.tables.opening import opened
from mlcore.data.tables.table import Source, Table
from mlcore.errors import InputError, quoted
from mlcore.limits import MAX_FILE_BYTES
from mlcore.progress import tracked

if TYPE_CHECKING:
    import pandas as pd

File = bytes | str | os.PathLike[str]


@dataclass(frozen=True, eq=False)
class ParsedTable:
    """A table, and what else was found in reading it. Its `source` says how it was read."""

    table: Table
    decimal: str  # that of most columns
    header_row: int | None  # its number in the file
    sheets: tuple[str, ...]
    skipped_rows: int  # titles, units, totals and footnotes; empty rows are not counted
    notes: tuple[str, ...]
    doubt: str | None  # Names a number such as 1,234 that only `decimal` can settle.
    doubtful_decimals: dict[str, str]  # Each column whose mark is open to choice, and why.
    _numerals: dict[str, Numerals]

    @cached_property
    def frame(self) -> "pd.DataFrame":
        from mlcore.data.tables.frames import to_frame

        return to_frame(self.table, self._numerals)


def read(
    data: File,
    *,
    name: str = "",
    sheet: str | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    decimal: str | Mapping[str, str] | None = None,
    header: bool | int | None = None,
) -> ParsedTable:
    """Read a path, or the bytes of the file called `name`. A choice left as None is worked out."""
    marks = decimal.values() if isinstance(decimal, Mapping) else [decimal]
    for what, choice, choices in (
        ("encoding", encoding, ENCODINGS),
        ("separator", separator, SEPARATORS),
        *(("decimal mark", mark, DECIMALS) for mark in marks),
    ):
        if choice is not None and choice not in list(choices):
            offered = ", ".join(map(repr, choices))
            raise InputError(f"The {what} cannot be {quoted(choice)}. Choose from {offered}.")
    if not isinstance(header, int | None):
        raise InputError(
            f"The header cannot be {quoted(header)}. Give True, False or a row number."
        )
    name = name or (Path(data).name if isinstance(data, str | os.PathLike) else "")
    asked = Source(name, encoding=encoding, separator=separator, sheet=sheet)
    grid, layout, source, texts, sheets = opened(_content(data), asked)
    grid = grid._replace(columns=[cleaned(cells) for cells in grid.columns])
    scans = [scan(cells) for cells in tracked(grid.columns)]
    if not layout or (source.format == "orange" and header not in (None, 1)):
        layout = find_table(grid, scans, header)
    table = _table(grid, layout, source)

    places = dict(zip(table.names, layout.names, strict=True))
    columns = {
        name: scans[at].take(layout.body)
        for name, at in places.items()
        if at not in layout.categorical
    }
    chosen = dict.fromkeys(places, decimal) if isinstance(decimal, str) else dict(decimal or {})
    exact = [  # These hold true numbers, whose point is a decimal point.
        name
        for name, column in columns.items()
        if places[name] not in texts and (column.are(TWO_WAYS).any() or "," not in column.marks)
    ]
    found = find_formats(table, columns, chosen | dict.fromkeys(exact, "."))
    notes = [*found.doubts, *_layout_notes(grid, layout), *found.notes]
    if not encoding and source.encoding and not source.encoding.startswith("utf"):
        notes.append(
            f"Read as {ENCODINGS[source.encoding]}. If letters look wrong, change the encoding."
        )
    used = [each.decimal for each in found.formats.values()]
    return ParsedTable(
        replace(table, formats=found.formats),
        decimal if isinstance(decimal, str) else max(DECIMALS, key=used.count),
        layout.header_row,
        sheets,
        len(layout.skipped),
        tuple(notes),
        next(iter(found.doubts), None),
        {name: why for name, why in found.marks.items() if name not in exact},
        {name: columns[name] for name in found.formats},
    )


def read_table(
    data: File,
    *,
    sheet: str | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    decimal: str | Mapping[str, str] | None = None,
    header: bool | int | None = None,
) -> "pd.DataFrame":
    """A table from bytes or a path. Where 1,234 could be read two ways, it asks for `decimal`."""
    reading = read(
        data, sheet=sheet, encoding=encoding, separator=separator, decimal=decimal, header=header
    )
    if reading.doubt:
        raise InputError(reading.doubt)
    return reading.frame


def _table(grid: Grid, layout: Layout, source: Source) -> Table:
    if not len(layout.body):
        raise InputError("The table has a header but no rows. Check that it was saved whole.")
    check_size(rows=len(layout.body), columns=len(layout.names))
    names = dict(zip(layout.names, distinct_names(layout.names.values()), strict=True))
    columns = {name: take(grid.columns[at], layout.body) for at, name in names.items()}
    source = replace(
        source,
        header=layout.header,
        places=tuple(names),
        label="" if layout.label is None else names[layout.label],
        no_features=tuple(names[at] for at in layout.no_features),
        last_row=int(grid.rows[-1]),
    )
    return Table(columns, grid.rows[layout.body], source=source)


def _layout_notes(grid: Grid, layout: Layout) -> list[str]:
    notes = []
    if aside := layout.aside:
        cell = next(filter(None, grid.columns[aside[0]].to_pylist()))
        notes.append(
            f"Left out, as it stands apart from the table: column {aside[0] + 1} ({quoted(cell)})"
            f"{and_more(len(aside))}."
        )
    if skipped := layout.skipped:
        numbers = ", ".join(f"{grid.rows[at]}" for at in skipped[:10]) + "…" * (len(skipped) > 10)
        text = quoted(" ".join(filter(None, grid.row(skipped[0]))))
        notes.append(f"Not data, but a title, header, total or footnote: row {numbers} ({text}).")
    if len(short := grid.rows[layout.body][grid.lengths[layout.body] <= max(layout.names)]):
        notes.append(
            f"Row {short[0]:,}{and_more(len(short))} ended early. The last cells count as missing."
        )
    return notes


def _content(data: File) -> bytes:
    if isinstance(data, str | os.PathLike):
        try:
            with Path(data).open("rb") as file:
                data = file.read(MAX_FILE_BYTES + 1)
        except (OSError, ValueError) as error:
            raise InputError(
                f"The file {quoted(data, 200)} cannot be opened. Check its path."
            ) from error
    if not isinstance(data, bytes | bytearray | memoryview):
        raise InputError("A table is read from a path, or from the bytes of a file.")
    if len(data) > MAX_FILE_BYTES:
        limit = MAX_FILE_BYTES // 2**20
        raise InputError(f"The file is over the limit of {limit} MB. Save fewer rows or columns.")
    return bytes(data)
