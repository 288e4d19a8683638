"""Reads tables as people save them.

A file becomes a grid of text cells. The table is found in it, among titles and totals, and each
column of numbers gets a format that says how they are written.
"""

from mlcore.data.tables.decoding import ENCODINGS, header_lines
from mlcore.data.tables.delimited import SEPARATORS
from mlcore.data.tables.numerals import DECIMALS
from mlcore.data.tables.reading import ParsedTable, read, read_table

__all__ = [
    "DECIMALS",
    "ENCODINGS",
    "SEPARATORS",
    "ParsedTable",
    "header_lines",
    "read",
    "read_table",
]
