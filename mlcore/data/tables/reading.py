"""From a file to a table, with a record of every choice made on the way."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path, PurePath
from typing import TYPE_CHECKING

from mlcore.data.tables import declared, delimited, workbook
from mlcore.data.tables.columns import cleaned, distinct_names, find_formats
from mlcore.data.tables.decoding import ENCODINGS, decode
from mlcore.data.tables.grid import Grid, gather, take, too_many
from mlcore.data.tables.layout import Layout, and_more, find_table
from mlcore.data.tables.numerals import DECIMALS, TWO_WAYS, scan
from mlcore.data.tables.table import Source, Table
from mlcore.errors import InputError, quoted
from mlcore.limits import MAX_COLUMNS, MAX_FILE_BYTES, MAX_ROWS
from mlcore.progress import tracked

if TYPE_CHECKING:
    import pandas as pd

File = bytes | str | os.PathLike[str]

# Each format's file endings, and how its content starts.
_FORMATS = {
    "xls": ("", rb"\xd0\xcf\x11\xe0"),
    "ods": ("", rb"(?s)PK\x03\x04.*(opendocument\.spreadsheet|content\.xml)"),
    "xlsx": ("", rb"PK\x03\x04"),
    "stata": (".dta", rb"<stata_dta>|[\x66-\x73][\x01\x02]\x01\x00"),
    "arff": (".arff", rb"(?i)(\xef\xbb\xbf)?(\s*+%.*+)*+\s*+@relation"),
    "libsvm": (".libsvm .svm .svmlight", rb"(#.*+\s++)*+\S+( qid:\d+)?([ \t]\d+:[-+.\de]+){2}"),
    "orange": (".tab", rb"(?!)"),
    "csv": (".csv .tsv", rb""),
}
_REFUSED = {
    "an SPSS file": (".sav .zsav .por", rb"\$FL[23]@"),
    "a JASP or jamovi file": (".jasp .omv", rb"(?!)"),
    "a SAS file": (".sas7bdat .xpt", rb"HEADER RECORD\*{7}"),
    "an R data file": (".rds .rda .rdata", rb"RD[XA][23]\n"),
    "a Parquet or Arrow file": (".parquet .feather .arrow", rb"PAR1\x15|ARROW1\0"),
    "another program's own file": (".mat .npy .npz .pkl .h5 .numbers .db .sqlite .mdb", rb"(?!)"),
    "a document": (".doc .docx .odt .ppt .pptx .rtf", rb"\{\\rtf"),
    "a PDF": (".pdf", rb"%PDF-"),
    "a compressed file": (".zip .gz .bz2 .xz .7z .rar", rb"\x1f\x8b"),
    "a picture": (".png .jpg .jpeg .gif", rb"\x89PNG|\xff\xd8\xff|GIF8[79]a"),
    "a web page or XML": (".html .htm .xml", rb"(?i)\s*<(!doctype|html|\?xml|table)"),
    "JSON": (".json .jsonl", rb'\s*(\[\s*)?\{\s*"'),
}


@dataclass(frozen=True, eq=False)
class ParsedTable:
    """A table and how it was read. A workbook has no encoding or separator, and text no sheet."""

    table: Table
    encoding: str | None
    separator: str | None
    decimal: str  # that of most columns
    header: bool
    header_row: int | None  # its number in the file
    sheet: str | None
    sheets: tuple[str, ...]
    skipped_rows: int  # titles, units, totals and footnotes; empty rows are not counted
    notes: tuple[str, ...]
    doubt: str | None  # Names a number such as 1,234 that only `decimal` can settle.
    doubtful_decimals: dict[str, str]  # Each column whose mark is open to choice, and why.

    @cached_property
    def frame(self) -> "pd.DataFrame":
        from mlcore.data.tables.frames import to_frame

        return to_frame(self.table)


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
    for what, choice, choices in (
        ("encoding", encoding, ENCODINGS),
        ("separator", separator, delimited.SEPARATORS),
        *(
            ("decimal mark", mark, DECIMALS)
            for mark in (decimal.values() if isinstance(decimal, Mapping) else [decimal])
        ),
    ):
        if choice is not None and choice not in list(choices):
            offered = ", ".join(map(repr, choices))
            raise InputError(f"The {what} cannot be {quoted(choice)}. Choose from {offered}.")
    if not isinstance(header, int | None):
        raise InputError(
            f"The header cannot be {quoted(header)}. Give True, False or a row number."
        )
    content = _content(data)
    name = name or (Path(data).name if isinstance(data, str | os.PathLike) else "")
    source = Source(name, format_of(content, name), encoding, separator)
    grid, layout, source, book = _open(content, source, sheet, header)
    scans = [scan(cells) for cells in tracked(grid.columns)]
    layout = layout or find_table(grid, scans, header)
    table = _table(grid, layout, source)

    body = layout.body
    rows = slice(body[0], body[-1] + 1) if body[-1] - body[0] < len(body) else body
    places = dict(zip(table.names, layout.names, strict=True))
    columns = {name: scans[at][rows] for name, at in places.items() if at not in layout.categorical}
    chosen = dict.fromkeys(places, decimal) if isinstance(decimal, str) else dict(decimal or {})
    exact = [  # These hold true numbers, whose point is a decimal point.
        name
        for name, column in columns.items()
        if source.format != "csv" and not (book and places[name] in book.texts)
        if column.are(TWO_WAYS).any() or not column.only(",").any()
    ]
    found = find_formats(table, columns, chosen | dict.fromkeys(exact, "."))
    notes = [*found.doubts, *_layout_notes(grid, layout), *found.notes]
    if not encoding and source.encoding and not source.encoding.startswith("utf"):
        notes.append(
            f"Read as {ENCODINGS[source.encoding]}. If letters look wrong, change the encoding."
        )
    marks = [each.decimal for each in found.formats.values()]
    return ParsedTable(
        replace(table, formats=found.formats),
        source.encoding,
        source.separator,
        decimal if isinstance(decimal, str) else max(DECIMALS, key=marks.count),
        layout.header,
        layout.header_row,
        source.sheet,
        book.names if book else (),
        len(layout.skipped),
        tuple(notes),
        next(iter(found.doubts), None),
        {name: why for name, why in found.marks.items() if name not in exact},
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


def format_of(data: bytes, name: str = "") -> str:
    """By the name's ending, or else by the content. A workbook is one whatever it is called."""
    ending, start = PurePath(name).suffix.lower(), data[:100_000]
    for kind, (endings, signature) in _REFUSED.items():
        if ending in endings.split() or re.match(signature, start.removeprefix(b"\xef\xbb\xbf")):
            raise InputError(
                f"This is {kind}, which cannot be read here. Save the table as CSV or xlsx."
            )
    named = [kind for kind, (endings, _) in _FORMATS.items() if ending in endings.split()]
    if named and not data.startswith(workbook.SIGNATURE):
        return named[0]
    return next(kind for kind, (_, signature) in _FORMATS.items() if re.match(signature, start))


def _open(
    data: bytes, source: Source, sheet: str | None, header: int | None
) -> tuple[Grid, Layout | None, Source, workbook.Sheet | None]:
    """The file's cells, and their layout if the format declares it."""
    plain = Source(source.name, source.format)
    if data.startswith(workbook.SIGNATURE):
        book = workbook.read_sheet(data, sheet)
        return gather(book.rows), None, replace(plain, sheet=book.name), book
    if source.format == "stata":
        return *declared.read_stata(data), plain, None
    text, encoding = decode(data, source.encoding)
    if reader := {"arff": declared.read_arff, "libsvm": declared.read_libsvm}.get(source.format):
        return *reader(text), replace(plain, encoding=encoding), None
    rows, separator = delimited.split(text, source.separator)
    grid = gather(rows)
    layout = (
        declared.orange_layout(grid, source.format == "orange") if header in (None, 1) else None
    )
    size = len(text.encode().translate(None, b'"\r\n'))
    return (
        grid,
        layout,
        Source(source.name, "orange" if layout else "csv", encoding, separator, size=size),
        None,
    )


def _table(grid: Grid, layout: Layout, source: Source) -> Table:
    if not len(layout.body):
        raise InputError("The table has a header but no rows. Check that it was saved whole.")
    if len(layout.body) > MAX_ROWS:
        too_many("rows", MAX_ROWS)
    if len(layout.names) > MAX_COLUMNS:
        too_many("columns", MAX_COLUMNS)
    names = dict(zip(layout.names, distinct_names(layout.names.values()), strict=True))
    columns = {name: cleaned(take(grid.columns[at], layout.body)) for at, name in names.items()}
    label = "" if layout.label is None else names[layout.label]
    source = replace(
        source, header=layout.header, places=tuple(names), label=label, last_row=int(grid.rows[-1])
    )
    return Table(columns, grid.rows[layout.body], source=source)


def _layout_notes(grid: Grid, layout: Layout) -> list[str]:
    notes = list(layout.notes)
    if skipped := layout.skipped:
        numbers = ", ".join(f"{grid.rows[at]}" for at in skipped[:10]) + "…" * (len(skipped) > 10)
        text = quoted(" ".join(filter(None, grid.row(skipped[0]))))
        notes.append(f"Left out as a title, header, total or footnote: row {numbers} ({text}).")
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
