"""Tells a file's format, and opens it as a grid of cells."""

import re
from collections.abc import Container
from dataclasses import replace
from pathlib import PurePath
from typing import NamedTuple

from mlcore.data.tables import declared, delimited, workbook
from mlcore.data.tables.decoding import decode
from mlcore.data.tables.grid import Grid
from mlcore.data.tables.layout import Layout
from mlcore.data.tables.table import Source
from mlcore.errors import InputError

_PAIR = rb"([ \t]++(qid|\d++):[-+.\de]++)"
_SHORT = rb"([-+.\d]++%b?\s++)" % _PAIR  # a libsvm row that is too short to tell by
# Each format's file endings, and how its content starts.
_FORMATS = {
    "xls": ("", rb"\xd0\xcf\x11\xe0"),
    "ods": ("", rb"(?s)PK\x03\x04.*(opendocument\.spreadsheet|content\.xml)"),
    "xlsx": ("", rb"PK\x03\x04"),
    "stata": (".dta", rb"<stata_dta>|[\x66-\x73][\x01\x02]\x01\x00"),
    "arff": (".arff", rb"(?i)(\xef\xbb\xbf)?(\s*+%.*+)*+\s*+@relation"),
    "libsvm": (".libsvm .svm .svmlight", rb"(#.*+\s++)*+%b{0,20}\S+%b{2}" % (_SHORT, _PAIR)),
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


class Opened(NamedTuple):
    grid: Grid
    layout: Layout | None  # if the format declares it
    source: Source
    texts: Container[int] = ()  # The columns whose numbers are text, so that 1.234 may be 1,234.
    sheets: tuple[str, ...] = ()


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


def opened(data: bytes, chosen: Source) -> Opened:
    """`chosen` has the file's name, and any encoding, separator or sheet that was asked for."""
    source = Source(chosen.name, format_of(data, chosen.name))
    if data.startswith(workbook.SIGNATURE):
        book = workbook.read_sheet(data, chosen.sheet)
        grid = delimited.parse(book.cells, ",", book.width)
        return Opened(grid, None, replace(source, sheet=book.name), book.texts, book.names)
    if source.format == "stata":
        return Opened(*declared.read_stata(data), source)
    text, encoding = decode(data, chosen.encoding)
    if b"\r" in text:
        text = re.sub(rb"\r(?!\n)", b"\n", text).replace(b"\r", b"")
    text = text.replace(b"\0", b"").rstrip(b"\x1a")  # fixed-width padding, and DOS's end of file
    if reader := {"arff": declared.read_arff, "libsvm": declared.read_libsvm}.get(source.format):
        return Opened(*reader(text), replace(source, encoding=encoding))
    grid, separator = delimited.split(text, chosen.separator)
    layout = declared.orange_layout(grid, named=source.format == "orange")
    size = len(text) - delimited.count(text, '"') - delimited.count(text, "\n")
    source = Source(source.name, "orange" if layout else "csv", encoding, separator, size=size)
    return Opened(grid, layout, source, () if layout else range(len(grid.columns)))
