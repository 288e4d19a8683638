"""Reads a column of text cells as numbers, however its writer spells them."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from mlcore.arrays import Indices, Mask, Vector
from mlcore.data.tables.grid import Cells, codes, content, is_filled, matches, offsets
from mlcore.data.tables.thousands import Bytes, ungrouped
from mlcore.limits import MAX_CLASSES

DECIMALS = {".": "Point (1.5)", ",": "Comma (1,5)"}

# What stands for no value. In a column of text, "None" and a dash are likelier to be answers.
UNKNOWN = frozenset(("", "?", "na", "n/a", "n.a.", "nan", "null", "<na>", "#n/a", "#nv", "\\n"))
_NO_NUMBER = UNKNOWN | {"none", "missing", "-", "--", "–", "—", ".", "..", "#div/0!", "#value!"}
_NO_NUMBER |= {"#ref!", "#num!", "#name?", "#null!"}

_UNIT = r"[$€£¥₹%‰]|°[CF]?|zł|kr|USD|EUR|GBP|[kcmµ]?m|[kmµ]?g|m[lL]|ms|min|lbs?|km/h|mph|years"
_LOOKALIKES = {"−": "-", "–": "-", "\xa0": " ", "\u202f": " ", "\u2009": " ", "’": "'"}
_LOOKALIKES |= dict(zip("０１２３４５６７８９．，－＋", "0123456789.,-+", strict=True))
_GROUPS = ".,' "
_SAMPLE = 40
_EXACT_DIGITS = 15  # A longer number may be a code that no float can hold.


def _spelling(mark: str, group: str) -> str:
    grouped = "|".join(rf"[1-9]\d{{0,2}}(?:{each}\d{{3}})+" for each in (group, " ", "'"))
    lakhs = rf"[1-9]\d?(?:{group}\d\d)+{group}\d{{3}}"
    return rf"[-+]?(?:(?:\d+|{grouped}|{lakhs})(?:{mark}\d*)?|{mark}\d+)(?:[eE][-+]?\d+)?"


_SPELLINGS = {".": _spelling(r"\.", ","), ",": _spelling(",", r"\.")}
_NUMBER = {mark: re.compile(spelling, re.ASCII) for mark, spelling in _SPELLINGS.items()}
_ANY_NUMBER = re.compile(
    rf"\(?-?(?:[$€£¥₹] ?)?(?:{'|'.join(_SPELLINGS.values())})(?: ?(?:{_UNIT}))?[-)]?",
    re.ASCII,
)
_WITH_UNIT = re.compile(rf"[-(]*([$€£¥₹]).*|.*[\d.] ?({_UNIT})\)?")
_NO_NUMBERS = pa.array(sorted(_NO_NUMBER))
_PLAIN = str.maketrans(_LOOKALIKES)


def is_number(cell: str) -> bool:
    """Whether one cell looks like a number."""
    plain = cell if cell.isascii() else cell.translate(_PLAIN)
    return len(plain) < 100 and bool(_ANY_NUMBER.fullmatch(plain))


def is_word(cell: str) -> bool:
    """Whether one cell is neither a number nor a sign that one is missing."""
    return cell.lower() not in _NO_NUMBER and not is_number(cell)


@dataclass(frozen=True)
class Numerals:
    """A column's value under each decimal mark. Most cells, such as 2,5, can mean only one."""

    values: dict[str, Vector]  # NaN where there is no number
    strays: Mask  # cells that are neither a number nor missing
    marks: frozenset[str]  # the decimal marks that the column proves it uses
    unit: str = ""

    @cached_property
    def two_ways(self) -> Mask:
        """The cells like 1,234."""
        point, comma = self.values.values()
        if point is comma:
            return np.zeros(len(point), dtype=bool)
        return np.asarray((point != comma) & ~np.isnan(point))

    @property
    def is_mostly_numbers(self) -> bool:
        """True of measurements with slips in them, but not of levels such as 2, 4 and "more"."""
        if not self.strays.any():
            return not np.isnan(self.values["."]).all()
        numbers, strays = self.values["."][~np.isnan(self.values["."])], self.strays.sum()
        varied = len(np.unique(numbers)) > min(MAX_CLASSES, len(numbers) / 2)
        return bool(len(numbers) > strays and (varied or len(numbers) >= 9 * strays))


def plain_integers(cells: Cells) -> NDArray[np.int64] | None:
    """The fast path for a full column of whole numbers, each in its plainest spelling."""
    try:
        cells[:100].cast(pa.int64())  # Arrow reads on past a fault, so it gets a few cells first.
        read = cells.cast(pa.int64()).buffers()[1]
    except pa.ArrowInvalid:
        return None
    values, raw, bounds = np.frombuffer(read, np.int64, len(cells)), codes(cells), offsets(cells)
    lengths, starts = np.diff(bounds), np.subtract(bounds[:-1], bounds[0], dtype=np.intp)
    if raw.min() < ord("0"):
        starts += values < 0
    plain = (raw.take(starts) > ord("0")) | (lengths == 1)  # not 007, +7, -0 or 0x7
    return values if plain.all() and lengths.max() <= _EXACT_DIGITS else None


def numbers_in(cells: Cells) -> Numerals | None:
    """The column as numbers, if that is what it holds."""
    sample = _sample(cells)
    # A look at a few cells spares a column of words the full reading.
    if all(map(is_word, sample[:5])) and sum(map(is_word, sample)) > 0.8 * len(sample):
        return None
    numbers = parse(cells, sample)
    return numbers if numbers.is_mostly_numbers else None


def parse(cells: Cells, sample: list[str] | None = None) -> Numerals:
    """Read every cell. None of them may be null."""
    sample = sample or _sample(cells)
    return _parse_plain(cells, sample) or _parse_any(cells, sample)


def _sample(cells: Cells) -> list[str]:
    """Some filled cells, from all over the column."""
    filled = is_filled(cells)
    cells = cells if filled.all() else cells.filter(filled)
    return list(cells.take(np.arange(0, len(cells), len(cells) // _SAMPLE + 1)).to_pylist())


def _all_digits(raw: Bytes) -> bool:
    return bool(raw[:100].min() >= ord("0") and raw.min() >= ord("0") and raw.max() <= ord("9"))


def _missing(cells: Cells) -> Mask:
    """Only a cell that does not end in a digit needs looking up."""
    missing, raw = ~is_filled(cells), codes(cells)
    if len(raw) and not _all_digits(raw):
        last = raw.take(np.subtract(offsets(cells)[1:], offsets(cells)[0] + 1, dtype=np.intp))
        if len(rows := np.flatnonzero(last - np.uint8(ord("0")) > 9)):
            missing[rows] |= np.asarray(pc.is_in(pc.ascii_lower(cells.take(rows)), _NO_NUMBERS))
    return missing


def _floats(raw: Bytes, bounds: Indices, present: Mask, mark: str) -> Vector:
    """Arrow's reading of the `present` cells, and NaN for the rest. It may raise ArrowInvalid."""
    if mark == ",":
        raw = raw + (raw == ord(",")).view(np.uint8) * np.uint8(ord(".") - ord(","))
    valid = None if present.all() else pa.py_buffer(np.packbits(present, bitorder="little"))
    buffers = pa.py_buffer(bounds), pa.py_buffer(raw)
    is_count = len(raw) and _all_digits(raw) and np.diff(bounds).max() <= 9  # quicker to read
    cells = pa.StringArray.from_buffers(len(present), *buffers, valid)
    read = cells.cast(pa.uint32() if is_count else pa.float64()).buffers()[1]
    values = np.frombuffer(read, np.uint32 if is_count else np.float64, len(present))
    values = values.astype(np.float64, copy=False)
    if valid:
        values[np.flatnonzero(~present)] = np.nan
    return values


def _bytes_of(cells: Cells) -> tuple[Bytes, Indices]:
    bounds = offsets(cells)
    return codes(cells), bounds - bounds[0]


def _parse_plain(cells: Cells, sample: list[str]) -> Numerals | None:
    """The fast path, for a column that is written one way throughout, with no unit or word."""
    raw, present = content(cells), ~_missing(cells)
    signs = {sign for sign in _GROUPS if sign.encode() in raw}
    shown = signs & set(DECIMALS)
    proven = next(filter(None, map(_proven_mark, sample if shown else ())), None)
    readings = []
    for mark in [proven] if proven else DECIMALS if shown else ["."]:
        if (values := _plain_values(cells, present, mark, signs - {mark})) is None:
            return None
        readings.append(values)
    by_mark = dict(zip(DECIMALS, (readings[0], readings[-1]), strict=True))
    return Numerals(by_mark, np.zeros(len(cells), dtype=bool), frozenset(proven or ""))


def _proven_mark(cell: str) -> str | None:
    """The decimal mark, if the cell is a number with only one of them."""
    marks = [mark for mark in DECIMALS if len(cell) < 100 and _NUMBER[mark].fullmatch(cell)]
    return marks[0] if len(marks) == 1 else None


def _plain_values(cells: Cells, present: Mask, mark: str, groups: set[str]) -> Vector | None:
    """Each cell's value if `mark` is the decimal mark; None if a cell is not plainly a number."""
    raw, bounds = _bytes_of(cells)
    if groups:
        if len(groups) > 1 or (bare := ungrouped(raw, bounds, min(groups))) is None:
            return None
        raw = bare
    try:
        values = _floats(raw, bounds, present, mark)
    except pa.ArrowInvalid:
        return None
    return values if np.array_equal(np.isfinite(values), present) else None


def _parse_any(cells: Cells, sample: list[str]) -> Numerals:
    missing = _missing(cells)
    cells, unit = _bare(cells, sample)
    point, comma = (_values(cells, mark) for mark in DECIMALS)
    no_point, no_comma = np.isnan(point), np.isnan(comma)
    proofs = {".": no_comma & ~no_point, ",": no_point & ~no_comma}
    return Numerals(
        {".": np.where(no_point, comma, point), ",": np.where(no_comma, point, comma)},
        no_point & no_comma & ~missing,
        frozenset(mark for mark, proof in proofs.items() if proof.any()),
        unit,
    )


def _bare(cells: Cells, sample: list[str]) -> tuple[Cells, str]:
    """The cells with plain digits and a leading minus, less the unit that most of them have."""
    raw = content(cells)
    for lookalike, plain in () if raw.isascii() else _LOOKALIKES.items():
        if lookalike.encode() in raw:
            cells = pc.replace_substring(cells, lookalike, plain)
    numbers = [cell.translate(_PLAIN) for cell in sample if is_number(cell)]
    units = [match[1] or match[2] for match in map(_WITH_UNIT.fullmatch, numbers) if match]
    unit = max(sorted(set(units)), key=units.count, default="")
    # A lone "5 cm" among plain numbers may be in another unit than they are.
    unit = unit if 2 * units.count(unit) > len(numbers) else ""
    if unit:
        sign = unit.replace("$", r"\$")
        cells = pc.replace_substring_regex(cells, rf"^([-(]?){sign} ?| ?{sign}(\)?)$", r"\1\2")
    if b"(" in raw or np.asarray(pc.ends_with(cells, "-")).any():  # as accountants write a loss
        amount = r"(\d[\d.,' ]*)" if unit else r"(\d[\d.,' ]*[.,]\d+)"  # (1) may be a label.
        cells = pc.replace_substring_regex(cells, rf"^\({amount}\)$|^{amount}-$", r"-\1\2")
    return cells, unit


def _values(cells: Cells, mark: str) -> Vector:
    """Each cell's value if `mark` is the decimal mark; NaN if it is no number that way."""
    valid, raw = matches(cells, _SPELLINGS[mark]), content(cells)
    for group in _GROUPS.replace(mark, "") if valid.any() else "":
        if group.encode() in raw:
            cells = pc.replace_substring(cells, group, "")
    values = _floats(*_bytes_of(cells), valid, mark)
    return np.where(np.isinf(values), np.nan, values)
