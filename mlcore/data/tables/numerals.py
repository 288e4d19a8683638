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
from mlcore.data.tables.grid import Cells, codes, content, levels, offsets, take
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

_NOT_PLAINLY_WORD = r"^(.{0,7}|\D{0,8}\d[-+.,' eE\d]*\D{0,12})$"
_LOOKALIKES = {"−": "-", "–": "-", "\xa0": " ", "\u202f": " ", "\u2009": " ", "’": "'"}
_LOOKALIKES |= dict(zip("０１２３４５６７８９．，－＋％￥", "0123456789.,-+%¥", strict=True))


@dataclass(frozen=True)
class Numerals:
    """A column, and what each of its cells is."""

    cells: Cells  # with a keyboard's digits and signs
    kinds: NDArray[np.uint8]
    unit: str
    shapes: str  # Those of its numbers, a line each: the quick way to look for a sign in them.

    def take(self, rows: Indices) -> "Numerals":
        return Numerals(take(self.cells, rows), self.kinds.take(rows), self.unit, self.shapes)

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
        values = np.full(len(self.cells), np.nan)
        for mark in DECIMALS:
            rows = self.are(MARKS[mark]) if mark == decimal else self.only(mark)
            if rows.any():
                np.copyto(values, self._sizes(rows, mark), where=rows)
        values[np.isinf(values)] = np.nan
        np.copysign(values, 0.5 - self.are(NEGATIVE), out=values)
        return values

    def _sizes(self, rows: Mask, mark: str) -> Vector:
        """Arrow's reading of these rows, once they hold only what it understands."""
        cells = self.cells
        for sign in filter(None, (self.unit, *".,' ".replace(mark, ""))):
            cells = pc.replace_substring(cells, sign, "") if sign in self.shapes else cells
        if re.search(r"[(+]|\d-", self.shapes):
            cells = pc.ascii_trim(cells, "+-()")
        raw = content(cells).replace(b",", b".") if mark == "," else codes(cells)
        valid = pa.py_buffer(np.packbits(rows, bitorder="little"))
        floats = _with_codes(cells, raw, valid).cast(pa.float64())
        return np.frombuffer(floats.buffers()[1], np.float64, len(cells))

    def strays(self, values: Vector) -> Mask:
        """The cells that are neither a number nor missing. 1e999 is one."""
        return self.are(WORD | NUMBER) & np.isnan(values)


def scan(cells: Cells, unit: str | None = None) -> Numerals:
    """Look at every cell. If `unit` is None, it is the one that most of the numbers have."""
    places, shapes = levels(_shapes(cells))
    raw = content(shapes)
    if not raw.isascii() and (lookalikes := _LOOKALIKES.keys() & set(raw.decode())):
        for lookalike in lookalikes:
            cells = pc.replace_substring(cells, lookalike, _LOOKALIKES[lookalike])
        return scan(cells, unit)
    asked: Indices = np.arange(len(shapes))
    if len(shapes) > 500:  # Names and ids have too many shapes to ask about one by one.
        unclear = pc.indices_nonzero(pc.match_substring_regex(shapes, _NOT_PLAINLY_WORD))
        asked = np.from_dlpack(unclear).astype(np.intp)
    found = {text: numeral(text) for text in take(shapes, asked).to_pylist()}
    units = Counter[str]()
    if any(each and each.unit for each in found.values()):
        for each, count in zip(found.values(), np.bincount(places)[asked].tolist(), strict=True):
            units.update({each.unit: count} if each else {})
    # A lone "5 cm" among plain numbers may be in another unit than they are.
    shared = (u for u, n in units.items() if (2 * n > units.total() if unit is None else u == unit))
    unit = next(shared, "")
    kinds = np.full(len(shapes), FILLED | WORD, np.uint8)
    kinds[asked] = [_kind(text, each, unit) for text, each in found.items()]
    return Numerals(cells, kinds.take(places), unit, "\n".join(filter(found.get, found)))


def _shapes(cells: Cells) -> Cells:
    """The cells with 1 for each digit, but for a 0 that starts a run of digits."""
    raw = codes(cells)
    digit = raw - np.uint8(ord("0")) < 10
    follows = np.append(False, digit)
    follows[np.subtract(offsets(cells), offsets(cells)[0], dtype=np.intp)] = False
    ones = digit & (follows[:-1] | (raw != ord("0")))
    return _with_codes(cells, raw - (raw - np.uint8(ord("1"))) * ones.view(np.uint8))


def _with_codes(cells: Cells, raw: object, valid: pa.Buffer | None = None) -> Cells:
    """Cells of the same lengths, with other bytes in them."""
    bounds = pa.py_buffer(offsets(cells) - offsets(cells)[0])
    return Cells.from_buffers(len(cells), bounds, pa.py_buffer(raw), valid)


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
