"""A table as the DataFrame that `read_table` returns: whole numbers, decimals and text."""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from mlcore.arrays import Vector
from mlcore.data.label_names import Hint, hint_of
from mlcore.data.tables.grid import Cells
from mlcore.data.tables.numerals import ZERO_FIRST, Numerals
from mlcore.data.tables.table import Table
from mlcore.limits import MAX_CLASSES
from mlcore.progress import tracked

LARGEST_WHOLE = 2**53  # Past it, a float no longer tells neighbouring whole numbers apart.


def to_frame(table: Table, numerals: dict[str, Numerals]) -> pd.DataFrame:
    names = table.names
    last = names[-1:] if len(numerals) == len(names) > 1 else []
    labels = [name for name in names if hint_of(name, names) >= Hint.CLASS] or last
    columns = {n: _column(table, n, numerals.get(n), n in labels) for n in tracked(names)}
    return pd.DataFrame(columns, copy=False)


def _column(table: Table, name: str, column: Numerals | None, may_be_label: bool) -> Any:
    """Floats or integers; or text, if either would lose a stray word, some digits or a label."""
    cells = table.columns[name]
    values = column.values(table.formats[name].decimal) if column else np.empty(0)
    if (
        not column
        or column.strays(values).any()
        or (may_be_label and _loses_label(table, name, values))
    ):
        return _text(cells)
    if (np.floor(values) < values).any():
        return values
    missing, large = np.isnan(values), np.abs(values) >= LARGEST_WHOLE
    long_ids = large.any() and pc.any(pc.ascii_is_decimal(cells.filter(large))).as_py()
    if long_ids or column.are(ZERO_FIRST).any():  # as in 007
        return _text(cells)
    if large.any():
        return values
    integers = np.where(missing, 0, values).astype(np.int64)
    return pd.arrays.IntegerArray(integers, missing) if missing.any() else integers


def _text(cells: Cells) -> Any:
    empty = pc.equal(cells, "")
    return (pc.if_else(empty, None, cells) if empty.true_count else cells).to_pandas()


def _loses_label(table: Table, name: str, values: Vector) -> bool:
    """Whether it looks like the label, and has classes such as NA, or 1.1 beside 1.10."""
    numbers, texts = np.unique(values[~np.isnan(values)]), table.levels(name)[1]
    recurring = 2 <= len(numbers) <= len(values) / 2 and (numbers % 1 == 0).all()
    is_label = recurring or (hint_of(name, table.names) >= Hint.CLASS and name.lower() != "y")
    return bool(is_label) and len(numbers) < len(set(texts) - {"", "?"}) <= 2 * MAX_CLASSES
