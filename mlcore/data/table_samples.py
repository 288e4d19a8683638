"""Derives samples from a user's table, which they keep."""

import re
from collections.abc import Collection, Mapping, Sequence
from weakref import WeakValueDictionary

import numpy as np

from mlcore.arrays import Indices, Matrix, Vector
from mlcore.data.samples import MISSING, NO_LABEL, Column, Samples
from mlcore.data.tables.numerals import UNKNOWN
from mlcore.data.tables.table import Table
from mlcore.errors import InputError, quoted
from mlcore.limits import MAX_CELLS, MAX_CLASSES, MAX_COLUMNS
from mlcore.progress import tracked

_NAMING = re.compile(r"(?i).*name.*")

# Equal samples are one object, so a class that opens one table holds it once.
_in_use: WeakValueDictionary[object, Samples] = WeakValueDictionary()


def samples_from(
    table: Table,
    label: str,
    features: Sequence[str],
    categories: Collection[str] | None = None,
    no_label: Sequence[str] = NO_LABEL,
) -> Samples:
    """A sample for each row whose label is not one of the texts `no_label`.

    Features are numbers, but for `categories`. Left out, those are the columns of text.
    """
    if unknown := [name for name in (label, *features) if name not in table.columns]:
        raise InputError(f"The table has no column called {quoted(unknown[0])}.")
    if label in features:
        raise InputError(f"{quoted(label)} is the label, so it cannot be a feature too.")
    if not features:
        raise InputError("Choose at least one feature: a column to predict the label from.")
    rows = _labelled(table, label, no_label)
    if not len(rows):
        raise InputError(f"{quoted(label)} is missing in every row. Choose another label.")
    classes = _levels(table, label, rows)
    if len(classes) > MAX_CLASSES:
        raise InputError(
            f"{quoted(label)} has {len(classes):,} different values, and the limit is "
            f"{MAX_CLASSES} classes. Choose a column of categories as the label."
        )
    if categories is None:
        categories = table.columns.keys() - table.formats.keys()
    columns = [
        _category(table, name, rows) if name in categories else Column(name)
        for name in table.names
        if name in features
    ]
    return assembled(table, label, in_natural_order(table, label, classes), columns, no_label)


def assembled(
    table: Table,
    label: str,
    classes: Sequence[str],
    columns: Sequence[Column],
    no_label: Sequence[str],
) -> Samples:
    """The samples with just these classes and columns, as a saved scene lists them."""
    key = table.digest, label, tuple(classes), tuple(columns), tuple(no_label)
    if (samples := _in_use.get(key)) is not None:
        return samples
    rows = _labelled(table, label, no_label)
    _check_size(len(rows), columns)
    X: Matrix = np.empty((len(rows), len(columns)))
    for place, column in enumerate(tracked(columns)):
        X[:, place] = values_of(table, column)[rows]
    slots = {name: slot for slot, name in enumerate(classes)}
    y = _looked_up(table, label, slots, -1)[rows].astype(np.intp)
    unused = [name for name in table.names if name not in (label, *(c.source for c in columns))]
    named_by = _naming_column(table, unused)
    samples = Samples(
        X, y, tuple(classes), tuple(columns), label, table, tuple(no_label), rows, named_by
    )
    return _in_use.setdefault(key, samples)


def values_of(table: Table, column: Column) -> Vector:
    """Each row's number, or the place of its level. NaN is a gap, or a level that is not listed."""
    if not column.levels:
        return table.numbers(column.source).values
    codes: dict[str, float] = {level: code for code, level in enumerate(column.levels)}
    if MISSING in codes:
        gaps = filter(means_missing, table.levels(column.source)[1])
        codes = dict.fromkeys(gaps, codes[MISSING]) | codes
    return _looked_up(table, column.source, codes, np.nan)


def means_missing(text: str) -> bool:
    return text.lower() in UNKNOWN or text == MISSING


def in_natural_order(table: Table, name: str, levels: Sequence[str]) -> list[str]:
    """Numbers by size, then words by the alphabet, with "type 2" before "type 10"."""
    comma = name in table.formats and table.formats[name].decimal == ","

    def key(level: str) -> tuple[float, list[object], str]:
        text = level.replace(",", ".") if comma else level
        plain = re.fullmatch(r"[-+]?[0-9]*\.?[0-9]+(e[-+]?[0-9]+)?", text)
        parts = re.split(r"([0-9]{1,18})", level.casefold())
        words = [int(part) if at % 2 else part for at, part in enumerate(parts)]
        return float(text) if plain else np.inf, words, level

    return sorted(levels, key=key)


def _labelled(table: Table, label: str, no_label: Sequence[str]) -> Indices:
    return np.flatnonzero(_looked_up(table, label, dict.fromkeys(no_label, 0), 1))


def _looked_up(table: Table, name: str, values: Mapping[str, float], other: float) -> Vector:
    codes, texts = table.levels(name)
    return np.array([values.get(text, other) for text in texts], dtype=np.float64)[codes]


def _levels(table: Table, name: str, rows: Indices) -> list[str]:
    """The texts that some of these rows have."""
    codes, texts = table.levels(name)
    return [texts[code] for code in np.flatnonzero(np.bincount(codes[rows]))]


def _category(table: Table, name: str, rows: Indices) -> Column:
    """Gaps share one last level. NA is a level of its own among codes, such as EU or APAC."""
    texts = _levels(table, name, rows)
    levels = [text for text in texts if not means_missing(text)]
    if "NA" in texts and any(re.fullmatch("(?!NO$|YES$)[A-Z]{2,5}", text) for text in levels):
        levels.append("NA")
    if len(levels) <= MAX_COLUMNS:  # More are refused, and would be slow to sort.
        levels = in_natural_order(table, name, levels)
    return Column(name, levels=(*levels, MISSING) if len(levels) < len(texts) else tuple(levels))


def _check_size(rows: int, columns: Sequence[Column]) -> None:
    count = sum(column.width for column in columns)
    if count > MAX_COLUMNS:
        widest = max(columns, key=lambda column: column.width)
        raise InputError(
            f"That makes {count:,} features, as each different text becomes one, and the limit "
            f"is {MAX_COLUMNS}. Leave out {quoted(widest.name)}."
        )
    if rows * count > MAX_CELLS:
        raise InputError(
            f"{rows:,} rows of {count:,} features make {rows * count:,} values, and the limit "
            f"is {MAX_CELLS:,}. Use fewer rows or features."
        )


def _naming_column(table: Table, unused: Sequence[str]) -> str:
    """The column that best tells the rows apart: a name, or else an id."""
    variety = {name: len(table.columns[name][:1000].unique()) for name in unused}
    varied = [name for name in unused if variety[name] > min(len(table), 1000) / 4]
    codes = [
        name
        for name in varied
        if name not in table.formats or all(map(str.isdigit, table.columns[name][:9].to_pylist()))
    ]
    return max(codes, key=lambda name: (bool(_NAMING.fullmatch(name)), variety[name]), default="")
