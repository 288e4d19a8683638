"""Writes changed samples back into the user's table. Every other cell keeps its spelling."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mlcore.arrays import Indices, Labels, Vector
from mlcore.data.samples import MISSING, Column, Samples
from mlcore.data.table_samples import assembled, in_natural_order, means_missing
from mlcore.data.tables.grid import Cells
from mlcore.data.tables.table import NumberFormat, Table
from mlcore.errors import InputError, quoted


def rewritten(
    old: Samples, table: Table, kept: Indices, new: Samples, ids: Sequence[str] | None = None
) -> Samples:
    """Samples with the values of `new`, derived from a changed copy of `old`'s table.

    The first rows of `new` are the rows `kept` of `old`, and any others are added.
    """
    if taken := [name for name in new.classes if name and name in old.no_label]:
        raise InputError(f"{quoted(taken[0])} marks a row with no label. Choose another name.")
    added = len(new) - len(kept)
    places = np.append(old.origin[kept], len(table) + np.arange(added))
    changes = {old.target: _differing(old.labels[kept], new.labels)}
    if ids is not None:
        was = table.columns[old.named_by].take(old.origin[kept]).to_pylist()
        changes[old.named_by] = _differing(np.array(was, dtype=object), np.array(ids, dtype=object))
    for at, (before, after) in enumerate(zip(old.columns, new.columns, strict=True)):
        changes[after.source] = _new_cells(table, before, old.X[kept, at], after, new.X[:, at])

    stay = np.ones(len(table) + added, dtype=bool)
    stay[np.setdiff1d(old.origin, places)] = False
    if any(changes.values()) or not stay.all():
        cells = {
            name: _with_cells(column, added, places, changes.get(name, {})).filter(stay)
            for name, column in table.columns.items()
        }
        rows = np.append(table.rows, table.rows.max(initial=0) + 1 + np.arange(added))[stay]
        table = replace(table, columns=cells, rows=rows, source=replace(table.source, edited=True))
    return assembled(table, old.target, new.classes, new.columns, old.no_label)


def with_values(
    old: Samples,
    table: Table,
    kept: Indices,
    rows: Sequence[Sequence[float | str]],
    y: Indices,
    classes: tuple[str, ...],
) -> Samples:
    """`rewritten`, from rows of any id, then numbers and levels, with "" for a gap."""
    X, columns = np.empty((len(rows), len(old.columns))), [*old.columns]
    for at, column in enumerate(old.columns):
        values = [row[at - len(columns)] for row in rows]
        if column.levels:
            columns[at], X[:, at] = _with_levels(table, column, [*map(str, values)])
        else:
            X[:, at] = [np.nan if value == "" else value for value in values]
    new = replace(old, X=X, y=y, classes=classes, columns=tuple(columns))
    ids = [str(row[0]) for row in rows] if old.named_by else None
    return rewritten(old, table, kept, new, ids)


def _with_levels(table: Table, column: Column, texts: Sequence[str]) -> tuple[Column, list[int]]:
    """The category with just the levels that these cells have, and each cell's place in them."""
    known = set(column.levels) - {MISSING}
    texts = [MISSING if text not in known and means_missing(text) else text for text in texts]
    levels = in_natural_order(table, column.source, [*set(texts) - {MISSING}])
    levels += [MISSING] if MISSING in texts else []
    codes = {level: code for code, level in enumerate(levels)}
    return replace(column, levels=tuple(levels) or column.levels), [codes[text] for text in texts]


def _new_cells(
    table: Table, before: Column, old: Vector, after: Column, new: Vector
) -> dict[int, str]:
    if after.levels:
        changed = _differing(_level_names(before, old), _level_names(after, new))
        return {row: "" if level == MISSING else level for row, level in changed.items()}
    same = (old == new[: len(old)]) | (np.isnan(old) & np.isnan(new[: len(old)]))
    rows = [*np.flatnonzero(~same).tolist(), *range(len(old), len(new))]
    written = table.formats.get(after.source, NumberFormat())
    pattern = _pattern(table.columns[after.source], written.unit) if rows else ""
    return {row: _spelt(float(new[row]), written.decimal, pattern) for row in rows}


def _level_names(column: Column, codes: Vector) -> Labels:
    return np.array(column.levels, dtype=object)[codes.astype(np.intp)]


def _differing(old: Labels, new: Labels) -> dict[int, str]:
    rows = [*np.flatnonzero(old != new[: len(old)]).tolist(), *range(len(old), len(new))]
    return {row: new[row] for row in rows}


def _pattern(cells: Cells, unit: str) -> str:
    """Where the column puts its unit, such as "$#" or "# kg"."""
    if unit and pc.any(pc.starts_with(cells, unit)).as_py():
        return f"{unit}#"
    return f"# {unit}" if pc.any(pc.ends_with(cells, f" {unit}")).as_py() else f"#{unit}"


def _spelt(value: float, decimal: str, pattern: str) -> str:
    if np.isnan(value):
        return ""
    digits = repr(abs(value)).removesuffix(".0").replace(".", decimal)
    return ("-" if value < 0 else "") + pattern.replace("#", digits, 1)


def _with_cells(cells: Cells, added: int, places: Indices, texts: Mapping[int, str]) -> Cells:
    """The column with `added` empty cells, and then these texts, each at its row's place."""
    take = np.minimum(np.arange(len(cells) + added), len(cells))
    take[places[list(texts)]] = len(cells) + 1 + np.arange(len(texts))
    try:
        new = pa.array(["", *texts.values()], cells.type)
    except UnicodeEncodeError:
        raise InputError("That text holds half of a character. Type it again.") from None
    return pa.concat_arrays([cells, new]).take(take)
