"""Reads a column of new numbers in the unit of the training column."""

from dataclasses import dataclass, field

import numpy as np
import pyarrow.compute as pc

from mlcore.arrays import Labels, Mask, Vector
from mlcore.data.tables import numerals
from mlcore.data.tables.grid import Cells
from mlcore.words import number

LARGEST_FRACTION = 1.5  # A share can pass 100%, but seldom by much.


@dataclass
class Quantities:
    values: Vector  # NaN where there is none
    units: Labels  # What each cell carries, or "".
    strays: Mask  # the cells that are neither a number nor missing
    notes: list[str] = field(default_factory=list)  # Each follows the column's name.


def quantities(cells: Cells, decimal: str, unit: str) -> Quantities:
    """Cells may carry the training column's `unit`, or %, or one that is common among them."""
    values, units = np.full(len(cells), np.nan), np.full(len(cells), "", dtype=object)
    strays = np.ones(len(cells), dtype=bool)
    for tried in (unit, "%", None):
        if not len(rows := np.flatnonzero(strays)):
            break
        if tried is None and not unit:  # Among plain numbers, a lone "2 million" is a word.
            tried = numerals.scan(cells).unit
        found = numerals.scan(cells.take(rows), tried)
        values[rows] = read = found.values(decimal)
        strays[rows] = found.strays(read)
        carry = np.asarray(pc.match_substring(found.cells, found.unit))
        units[rows[carry & ~np.isnan(read)]] = found.unit
    return Quantities(values, units, strays)


def converted(new: Quantities, training: Vector, unit: str) -> Quantities:
    """5% and 0.05 are one quantity, and the training values show which way it is written there.

    The cells that are then in the training column's terms have its `unit`. Others keep their own.
    """
    values, units, notes = new.values.copy(), new.units.copy(), []
    sizes = np.abs(training[~np.isnan(training) & (training != 0)])
    percent, plain = units == "%", (units == "") & ~np.isnan(values)
    if not unit and percent.any():
        first = float(values[percent][0])
        if len(sizes) and np.quantile(sizes, 0.9) <= LARGEST_FRACTION:
            values[percent] = _shifted(values[percent], -2)
        notes.append(
            f"has percentages. Like the training values, {number(first)}% is read as "
            f"{number(values[percent][0], 6)}."
        )
        units[percent] = unit
    elif unit and plain.any():
        first = float(values[plain][np.argmax(values[plain] != 0)])
        if unit == "%" and _are_fractions(values[plain], sizes):
            values[plain] = _shifted(values[plain], 2)
        read = number(values[plain][np.argmax(values[plain] != 0)])
        notes.append(
            f"has no unit. Like the training values, {number(first, 6)} is read as "
            f"{read}{'' if unit == '%' else ' '}{unit}."
        )
        units[plain] = unit
    return Quantities(values, units, new.strays, notes)


def _are_fractions(values: Vector, percentages: Vector) -> bool:
    """Are they small, and nearer in size to the percentages once they are multiplied by 100?"""
    sizes = np.abs(values[values != 0])
    if not len(percentages) or not (sizes % 1).any() or sizes.max() > LARGEST_FRACTION:
        return False
    return bool(10 * np.median(sizes) < np.median(percentages))


def _shifted(values: Vector, places: int) -> Vector:
    """Times a power of ten, to the very float that a cell would give: 0.07 · 100 is not 7."""
    return np.array([float(f"{value * 10.0**places:.15g}") for value in values.tolist()])
