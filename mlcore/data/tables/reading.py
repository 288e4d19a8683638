"""From a file to a DataFrame, with a record of every choice made on the way."""

import os
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from mlcore.data.tables import delimited, numerals, workbook
from mlcore.data.tables.decoding import ENCODINGS, decode
from mlcore.data.tables.frames import build_frame
from mlcore.data.tables.layout import find_table
from mlcore.data.tables.numerals import DECIMALS
from mlcore.data.tables.separators import SEPARATORS
from mlcore.data.tables.table import NumberFormat, Table
from mlcore.data.tables.table import Source as TableSource
from mlcore.errors import InputError, quoted
from mlcore.limits import MAX_FILE_BYTES

Source = bytes | str | os.PathLike[str]


@dataclass(frozen=True, eq=False)
class ParsedTable:
    """A table and how it was read. A workbook has no encoding or separator, and text no sheet."""

    table: Table
    frame: pd.DataFrame
    encoding: str | None
    separator: str | None
    decimal: str
    header: bool
    sheet: str | None
    sheets: tuple[str, ...]
    skipped_rows: int  # titles, units, totals and footnotes; empty rows are not counted
    notes: tuple[str, ...]
    doubt: str | None  # Names a number such as 1,234 that only `decimal` can settle.


def read(
    data: Source,
    *,
    sheet: str | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    header: bool | None = None,
) -> ParsedTable:
    """Read bytes or a path. A choice left as None is made from the file."""
    for what, choice, choices in (
        ("encoding", encoding, ENCODINGS),
        ("separator", separator, SEPARATORS),
        ("decimal mark", decimal, DECIMALS),
    ):
        if choice is not None and choice not in choices:
            offered = ", ".join(map(repr, choices))
            raise InputError(f"The {what} cannot be {quoted(choice)}. Choose from {offered}.")
    content = _content(data)
    guessed = encoding is None
    if content.startswith(workbook.SIGNATURE):
        grid, sheet, sheets = workbook.read_sheet(content, sheet)
        encoding = separator = None
    else:
        text, encoding = decode(content, encoding)
        grid, separator = delimited.split(text, separator)
        sheet, sheets = None, ()
    table = find_table(grid, header)
    frame, decimal, notes, doubt = build_frame(table, separator, decimal)
    if guessed and encoding in ("cp1252", "cp932"):  # Short files can fit either.
        notes += (f"Read as {ENCODINGS[encoding]}. If letters look wrong, change the encoding.",)
    names = list(frame.columns)
    found = {
        name: numerals.numbers_in(cells) for name, cells in zip(names, table.columns, strict=True)
    }
    formats = {
        name: NumberFormat(min(each.marks) if len(each.marks) == 1 else decimal, each.unit)
        for name, each in found.items()
        if each
    }
    source = TableSource(
        "", "csv" if separator else "xlsx", encoding, separator, sheet, table.header
    )
    return ParsedTable(
        Table(dict(zip(names, table.columns, strict=True)), table.rows, formats, source),
        frame,
        encoding,
        separator,
        decimal,
        table.header,
        sheet,
        sheets,
        table.skipped,
        notes,
        doubt,
    )


def read_table(
    data: Source,
    *,
    sheet: str | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    header: bool | None = None,
) -> pd.DataFrame:
    """A CSV, TSV, whitespace-separated or xlsx table, from bytes or a path.

    Where the file does not say whether 1,234 is about one or about a thousand, this asks for
    `decimal` rather than guess.
    """
    reading = read(
        data, sheet=sheet, encoding=encoding, separator=separator, decimal=decimal, header=header
    )
    if reading.doubt:
        raise InputError(reading.doubt)
    return reading.frame


def _content(data: Source) -> bytes:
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
        raise InputError(
            f"The file is over the limit of {MAX_FILE_BYTES // 2**20} MB. "
            "Save fewer rows or columns."
        )
    return bytes(data)
