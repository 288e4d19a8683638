"""A user's table as it came: every row, and every cell as it was written."""

import hashlib
import json
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from mlcore.arrays import Indices, Mask, Vector
from mlcore.data.tables.grid import Cells, content, levels, offsets, take
from mlcore.data.tables.numerals import scan


@dataclass(frozen=True)
class NumberFormat:
    """How a column's numbers are written."""

    decimal: str = "."
    unit: str = ""  # A currency sign or unit that the cells share, such as % or kg.


@dataclass(frozen=True)
class Source:
    """Where a table came from, with enough to find its cells in that file again."""

    name: str = ""  # The file's. Pasted cells and bytes have none.
    format: str = "csv"  # for any delimited text; or xlsx, xls, ods, arff, libsvm, stata, orange
    encoding: str | None = None
    separator: str | None = None
    sheet: str | None = None
    header: bool = True
    places: tuple[int, ...] = ()  # Each column's place in the file's rows, from 0.
    edited: bool = False  # Its cells are no longer those in the file.
    label: str = ""  # The column that the format itself declares to be the label, if any.
    no_features: tuple[str, ...] = ()  # Those that it declares to be no features.
    last_row: int = 0  # The number of the file's last filled row, which may be a footnote.
    size: int = 0  # Of delimited text: its bytes in UTF-8, less quotes and line ends.


class Numbers(NamedTuple):
    values: Vector  # NaN where there is none
    strays: Mask  # the cells that are neither a number nor missing


@dataclass(frozen=True, eq=False)
class Table:
    columns: dict[str, Cells]  # Text, without the spaces around it. An empty cell is "".
    rows: Indices  # Each row's number in the file, from 1, as a spreadsheet shows it.
    formats: dict[str, NumberFormat] = field(default_factory=dict)  # of the columns of numbers
    source: Source = Source()

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def names(self) -> list[str]:
        return list(self.columns)

    @property
    def nbytes(self) -> int:
        return sum(cells.nbytes for cells in self.columns.values())

    def text(self, rows: Indices | slice) -> list[list[str]]:
        """The cells of some rows."""
        places = np.arange(len(self))[rows]
        columns = (take(cells, places).to_pylist() for cells in self.columns.values())
        return [list(row) for row in zip(*columns, strict=True)]

    def numbers(self, name: str) -> Numbers:
        """A column as numbers, whether or not most of its cells are."""
        written = self.formats.get(name, NumberFormat())
        column = scan(self.columns[name], written.unit)
        values = column.values(written.decimal)
        return Numbers(values, column.strays(values))

    def levels(self, name: str) -> tuple[Indices, list[str]]:
        """Each row's place in a list of the column's different texts, and that list."""
        codes, texts = levels(self.columns[name])
        return codes, texts.to_pylist()

    @cached_property
    def digest(self) -> str:
        """A fingerprint of all that the table holds."""
        formats = {name: asdict(each) for name, each in self.formats.items()}
        about = json.dumps([self.names, formats, asdict(self.source)], sort_keys=True)
        digest = hashlib.sha256(about.encode() + self.rows.astype("<u4").tobytes())
        for cells in self.columns.values():
            digest.update(np.diff(offsets(cells)).astype("<u4").tobytes())
            digest.update(content(cells))
        return digest.hexdigest()
