"""Reads tables as people save them.

Text or a workbook becomes a grid of cells. Then the table is found among titles and totals, and
each of its columns becomes numbers or stays text.
"""

from mlcore.data.tables.decoding import ENCODINGS
from mlcore.data.tables.numerals import DECIMALS
from mlcore.data.tables.reading import ParsedTable, read, read_table
from mlcore.data.tables.separators import SEPARATORS

__all__ = ["DECIMALS", "ENCODINGS", "SEPARATORS", "ParsedTable", "read", "read_table"]
