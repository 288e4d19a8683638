"""Turns a table into samples."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from mlcore.arrays import Indices, Mask, Matrix
from mlcore.data.fields import Field, fields_of
from mlcore.data.proposal import Proposal, propose
from mlcore.data.samples import Column, Samples
from mlcore.data.tables.layout import and_more
from mlcore.errors import InputError, quoted
from mlcore.limits import MAX_CELLS, MAX_CLASSES, MAX_COLUMNS

__all__ = ["Prepared", "Proposal", "prepare", "propose"]


@dataclass(frozen=True)
class Prepared:
    """The complete rows of a table as samples, and an account of the others."""

    samples: Samples
    dropped: int
    missing: dict[str, int]  # A row that lacks two values counts under both columns.
    notes: tuple[str, ...]


def prepare(frame: pd.DataFrame, label: str, features: Sequence[str]) -> Prepared:
    """Samples with a 0/1 column for each level of a text feature, from the complete rows."""
    fields = fields_of(frame)
    features = list(dict.fromkeys(features))
    if unknown := [name for name in (label, *features) if name not in fields]:
        raise InputError(f"The table has no column called {quoted(unknown[0])}.")
    if label in features:
        raise InputError(f"{quoted(label)} is the label, so it cannot be a feature too.")
    if not features:
        raise InputError("Choose at least one feature: a column to predict the label from.")
    target, chosen = fields[label], [fields[name] for name in features]

    gaps = {f.name: np.isnan(f.numbers) if f.is_numeric else f.answers[0] < 0 for f in chosen}
    gaps[label] = target.labels[0] < 0
    keep = ~np.logical_or.reduce(list(gaps.values()))
    missing = {name: int(gap.sum()) for name, gap in gaps.items() if gap.any()}
    if not keep.any():
        worst = max(missing, key=missing.__getitem__)
        raise InputError(
            f"Every row lacks a value; {quoted(worst)} lacks {missing[worst]:,}. "
            "Choose other columns."
        )

    classes = _used(*target.labels, keep)
    if len(classes) > MAX_CLASSES:
        raise InputError(
            f"{quoted(label)} has {len(classes):,} different values, and the limit is "
            f"{MAX_CLASSES} classes. Choose a column of categories as the label."
        )
    values = _values(target, keep)
    classes = _in_natural_order(classes, values)
    columns = _columns(chosen, keep)
    X = _encoded(fields, columns, keep)
    y = _places(*target.labels, classes)[keep]
    notes = [note for field in chosen if field.is_numeric for note in field.stray_notes()]
    notes += _doubtful_classes(target, keep, values)
    samples = Samples(X, y, tuple(classes), columns, label)
    return Prepared(samples, int((~keep).sum()), missing, (*notes, *_lookalikes(target, chosen)))


def _folded(text: str) -> str:
    return re.sub(r"[\s_]+", "", unicodedata.normalize("NFKC", text).casefold()).removesuffix(".")


def _rows(mask: Mask) -> str:
    return "1 row" if mask.sum() == 1 else f"{mask.sum():,} rows"


def _used(codes: Indices, levels: list[str], rows: Mask) -> list[str]:
    """The levels that some of these rows have."""
    return [levels[code] for code in np.flatnonzero(np.bincount(codes[rows]))]


def _places(codes: Indices, levels: list[str], wanted: Sequence[str]) -> Indices:
    """Where each row's level stands in `wanted`, or −1."""
    place = {level: at for at, level in enumerate(wanted)}
    return np.array([*(place.get(level, -1) for level in levels), -1])[codes]


def _in_natural_order(levels: list[str], values: dict[str, float]) -> list[str]:
    """Numbers by size, then words by the alphabet, with "type 2" before "type 10"."""

    def key(level: str) -> tuple[float, list[object], str]:
        plain = re.fullmatch(r"[-+]?[0-9]*\.?[0-9]+(e[-+]?[0-9]+)?", level)
        parts = re.split(r"([0-9]{1,18})", level.casefold())
        words = [int(part) if at % 2 else part for at, part in enumerate(parts)]
        return values.get(level, float(level) if plain else np.inf), words, level

    return sorted(levels, key=key)


def _columns(chosen: list[Field], keep: Mask) -> tuple[Column, ...]:
    levels = {f.name: _used(*f.answers, keep) for f in chosen if not f.is_numeric}
    count = len(chosen) - len(levels) + sum(map(len, levels.values()))
    if count > MAX_COLUMNS:
        widest = max(chosen, key=lambda field: len(levels.get(field.name, ())))
        raise InputError(
            f"That makes {count:,} features, as each different text becomes one, and the limit "
            f"is {MAX_COLUMNS}. Leave out {quoted(widest.name)}."
        )
    _check_cells(int(keep.sum()), count)
    return tuple(
        Column(field.name, level)
        for field in chosen
        for level in ([None] if field.is_numeric else _in_natural_order(levels[field.name], {}))
    )


def _check_cells(rows: int, columns: int) -> None:
    if rows * columns > MAX_CELLS:
        raise InputError(
            f"{rows:,} rows of {columns:,} features make {rows * columns:,} values, and the limit "
            f"is {MAX_CELLS:,}. Use fewer rows or features."
        )


def _encoded(fields: dict[str, Field], columns: Sequence[Column], rows: Mask) -> Matrix:
    X = np.empty((int(rows.sum()), len(columns)), order="F")
    for place, column in enumerate(columns):
        field = fields[column.source]
        if column.level is None:
            X[:, place] = field.numbers[rows]
        else:
            codes, levels = field.levels
            X[:, place] = column.level in levels and codes[rows] == levels.index(column.level)
    return X


def _values(target: Field, keep: Mask) -> dict[str, float]:
    """The number that each class stands for, in a label column of numbers."""
    if not target.is_numeric:
        return {}
    codes, levels = target.labels
    numbers = np.full(len(levels), np.nan)
    numbers[codes[keep]] = target.numbers[keep]
    return {levels[code]: numbers[code] for code in np.flatnonzero(~np.isnan(numbers))}


def _doubtful_classes(target: Field, keep: Mask, values: dict[str, float]) -> list[str]:
    """Name the classes that may be gaps, and two that are one number."""
    notes = []
    gaps = np.isnan(target.numbers) & ~target.strays if values else target.answers[0] < 0
    if marks := _used(*target.labels, keep & gaps):
        notes.append(
            f"{quoted(target.name)} has {quoted(marks[0])}{and_more(len(marks))} as a class, in "
            f"{_rows(keep & gaps)}. If that means “missing”, empty those cells in the file."
        )
    seen: dict[float, str] = {}
    for level, value in values.items():
        if (other := seen.setdefault(value, level)) != level:
            return [
                *notes,
                _kept_apart(target, other, level, "are one number but count as two classes"),
            ]
    return notes


def _kept_apart(field: Field, first: str, second: str, how: str) -> str:
    return (
        f"{quoted(field.name)} has both {quoted(first)} and {quoted(second)}, which {how}. "
        "If they are the same, spell them alike in the file."
    )


def _lookalikes(target: Field, chosen: list[Field]) -> list[str]:
    """Name levels that differ only as a slip of the keyboard would make them."""
    notes = []
    for field in (target, *(field for field in chosen if not field.is_numeric)):
        seen: dict[str, str] = {}
        for level in field.levels[1]:
            if (other := seen.setdefault(_folded(level), level)) != level:
                notes.append(_kept_apart(field, other, level, "count as different"))
                break
    return notes
