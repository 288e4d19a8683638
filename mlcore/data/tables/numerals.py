"""Reads a column of cells as numbers, by the grammar in `typed_numbers`.

The grammar cares where digits stand, and not which they are. So it is asked once for each shape
in the column (`-11.1` stands for `-27.5` and `-40.0`), and Arrow converts the digits.
"""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from mlcore.arrays import Indices, Mask, Vector
from mlcore.data.tables.grid import Cells, content, levels, offsets, take
from mlcore.typed_numbers import Numeral, numeral

DECIMALS = {".": "Point (1.5)", ",": "Comma (1,5)"}

# What stands for no value. In a column of text, "None" and a dash are likelier to be answers.
UNKNOWN = frozenset(("", "?", "na", "n/a", "n.a.", "nan", "null", "<na>", "#n/a", "#nv", "\\n"))
NO_NUMBER = UNKNOWN | {"none", "missing", "-", "--", "–", "—", ".", "..", "#div/0!", "#value!"}
NO_NUMBER |= {"#ref!", "#num!", "#name?", "#null!"}

# What a cell is, as bits. POINT and COMMA say that it is a number with that decimal mark.
FILLED, WORD, POINT, COMMA, TWO_WAYS, NEGATIVE, UNGROUPED, ZERO_FIRST = (1 << n for n in range(8))
NUMBER = POINT | COMMA
MARKS = {".": POINT, ",": COMMA}

_LOOKALIKES = {"−": "-", "–": "-", "\xa0": " ", "\u202f": " ", "\u2009": " ", "’": "'"}
_LOOKALIKES |= dict(zip("０１２３４５６７８９．，－＋％￥", "0123456789.,-+%¥", strict=True))


@dataclass(frozen=True)
class Numerals:
    """A column, and what each of its cells is."""

    cells: Cells  # with a keyboard's digits and signs
    kinds: NDArray[np.uint8]
    unit: str

    def __getitem__(self, rows: slice | Indices) -> "Numerals":
        cells = self.cells[rows] if isinstance(rows, slice) else take(self.cells, rows)
        return Numerals(cells, self.kinds[rows], self.unit)

    def are(self, kind: int) -> Mask:
        return self.kinds & kind > 0

    def only(self, mark: str) -> Mask:
        """The cells that are numbers with this decimal mark, and not with the other."""
        return np.asarray(self.kinds & NUMBER == MARKS[mark])

    @property
    def marks(self) -> list[str]:
        """The decimal marks that the column proves it uses."""
        return [mark for mark in DECIMALS if self.only(mark).any()]

    def values(self, decimal: str) -> Vector:
        """NaN where there is no number. A cell that only the other mark fits is read with that."""
        values, raw = np.full(len(self.cells), np.nan), content(self.cells)
        for mark in DECIMALS:
            rows = self.are(MARKS[mark]) if mark == decimal else self.only(mark)
            if not rows.any():
                continue
            cells = self.cells if rows.all() else take(self.cells, np.flatnonzero(rows))
            for sign in (self.unit, *".,' ".replace(mark, ""), ","):
                if sign and sign.encode() in raw:
                    cells = pc.replace_substring(cells, sign, "." if sign == mark else "")
            if any(sign in raw for sign in b"+-("):
                cells = pc.ascii_trim(cells, "+-()")
            values[rows] = np.from_dlpack(cells.cast(pa.float64()))
        np.negative(values, out=values, where=self.are(NEGATIVE))
        values[np.isinf(values)] = np.nan
        return values

    def strays(self, values: Vector) -> Mask:
        """The cells that are neither a number nor missing. 1e999 is one."""
        return self.are(WORD | NUMBER) & np.isnan(values)


def scan(cells: Cells, unit: str | None = None) -> Numerals:
    """Look at every cell. If `unit` is None, it is the one that most of the numbers have."""
    raw = content(cells)
    for lookalike, plain in () if raw.isascii() else _LOOKALIKES.items():
        if lookalike.encode() in raw:
            cells = pc.replace_substring(cells, lookalike, plain)
    codes, shapes = levels(_shapes(cells))
    texts = shapes.to_pylist()
    found = [numeral(text) for text in texts]
    if unit is None:
        units = Counter({"": 0})
        for each, count in zip(found, np.bincount(codes).tolist(), strict=True):
            if each:
                units[each.unit] += count
        unit, count = units.most_common(1)[0]
        unit = unit if 2 * count > units.total() else ""  # A lone "5 cm" may be in another unit.
    kinds = [_kind(text, each, unit) for text, each in zip(texts, found, strict=True)]
    return Numerals(cells, np.array(kinds, np.uint8)[codes], unit)


def _shapes(cells: Cells) -> Cells:
    """The cells with 1 for each digit, but for a 0 that starts a run of digits."""
    raw, bounds = np.frombuffer(content(cells) + b" ", np.uint8), offsets(cells) - offsets(cells)[0]
    digit = raw - np.uint8(ord("0")) < 10
    follows = np.roll(digit, 1)
    follows[bounds] = False
    ones = digit & (follows | (raw != ord("0")))
    shapes = raw - (raw - np.uint8(ord("1"))) * ones.view(np.uint8)
    return Cells.from_buffers(len(cells), pa.py_buffer(bounds), pa.py_buffer(shapes))


def _kind(text: str, found: Numeral | None, unit: str) -> int:
    if not found or found.unit not in ("", unit) or not found.digits.isascii():
        return FILLED * bool(text) | WORD * (text.lower() not in NO_NUMBER)
    return (
        FILLED
        | sum(MARKS[mark] for mark in found.marks)
        | TWO_WAYS * found.two_ways
        | NEGATIVE * found.negative
        | UNGROUPED * bool(re.match(r"\d{4,}[.,]", found.digits))
        | ZERO_FIRST * bool(re.fullmatch(r"0\d+", text))
    )
