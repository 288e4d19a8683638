"""A table as the DataFrame that `read_table` returns: whole numbers, decimals and text."""

import re
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from mlcore.arrays import Vector
from mlcore.data.tables.layout import names_a_label
from mlcore.data.tables.numerals import ZERO_FIRST, scan
from mlcore.data.tables.table import Table
from mlcore.limits import MAX_CLASSES
from mlcore.progress import tracked

UNNAMED = re.compile(r"column \d+")
LARGEST_WHOLE = 2**53  # Past it, a float no longer tells neighbouring whole numbers apart.


def to_frame(table: Table) -> pd.DataFrame:
    return pd.DataFrame({name: _column(table, name) for name in tracked(table.names)}, copy=False)


def _column(table: Table, name: str) -> Any:
    """Floats or integers; or text, if either would lose a stray word, some digits or a label."""
    cells = table.columns[name]
    if written := table.formats.get(name):
        column = scan(cells, written.unit)
        values = column.values(written.decimal)
        missing, large = np.isnan(values), np.abs(values) >= LARGEST_WHOLE
        whole = not (np.floor(values) < values).any()
        code = column.are(ZERO_FIRST).any() or (  # 007, or a very long id
            large.any() and pc.any(pc.ascii_is_decimal(cells.filter(large))).as_py()
        )
        if not (
            column.strays(values).any() or (whole and code) or _loses_label(table, name, values)
        ):
            if not whole or large.any():
                return values
            integers = np.where(missing, 0, values).astype(np.int64)
            return pd.arrays.IntegerArray(integers, missing) if missing.any() else integers
    return pc.if_else(pc.equal(cells, ""), None, cells).to_pandas()


def _loses_label(table: Table, name: str, values: Vector) -> bool:
    """Whether it looks like the label, and has classes such as NA, or 1.1 beside 1.10."""
    named = [each for each in table.names if names_a_label(each, table.names)]
    last = table.names[-1:] if len(table.formats) == len(table.names) > 1 else []
    if name not in (named or last):
        return False
    numbers, texts = np.unique(values[~np.isnan(values)]), table.levels(name)[1]
    recurring = 2 <= len(numbers) <= len(values) / 2 and (numbers % 1 == 0).all()
    is_label = recurring or (name in named and name.lower() != "y")
    return bool(is_label) and len(numbers) < len(set(texts) - {"", "?"}) <= 2 * MAX_CLASSES
